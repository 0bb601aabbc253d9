"""Money, invoices, periods and totals. Pure: nothing here reads, writes or prints."""
