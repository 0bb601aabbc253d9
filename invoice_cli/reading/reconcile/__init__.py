"""Invoices, payments, credits and customers to one ledger, with every sum tied out."""
