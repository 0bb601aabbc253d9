"""All output: the terminal, the trace, tables and CSV."""
