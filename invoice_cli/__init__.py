"""Ask about invoices from the command line."""

__version__ = "0.4.0"
