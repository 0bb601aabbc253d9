"""One module for each command, holding a Typer app named `app`. A command returns its exit code."""
