"""The command line: Typer wiring, settings, and one module for each command."""
