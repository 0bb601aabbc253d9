"""The Typer commands. Wiring only: each imports its own work, so that `--help` waits for none of it."""

from typing import Annotated, Any

import typer

from invoice_cli import __version__
from invoice_cli.errors import UsageError, as_failure
from invoice_cli.options import DATA, MODEL, AsJson, NoCheck, Provider, Quiet, with_options
from invoice_cli.render import terminal

app = typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["--help", "-h"]})


def _tool_names() -> list[str]:
    from invoice_cli.tools import TOOLS

    return list(TOOLS)


Question = Annotated[list[str] | None, typer.Argument(metavar="QUESTION", help="`-` reads it from stdin.")]


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Ask about your invoices. Every figure in an answer is checked against the file before it is printed."""
    if version:
        terminal.write(f"invoice {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(UsageError.exit_code)


@app.command()
@with_options(DATA | MODEL)
def ask(
    question: Question = None,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="One question a line (`-` for stdin); JSON Lines out.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="Questions of a batch to ask at once.")] = 4,
    as_json: AsJson = False,
    quiet: Quiet = False,
    no_check: NoCheck = False,
    **flags: Any,
) -> int:
    """Ask a model a question about your invoices."""
    if batch is None:
        from invoice_cli.commands.ask import ask_one

        return ask_one(question or [], flags, as_json=as_json, quiet=quiet, check=not no_check)
    if question:
        raise UsageError("Give a question or --batch, not both.")
    from invoice_cli.commands.batch import ask_batch

    return ask_batch(batch, jobs, flags, quiet=quiet, check=not no_check)


@app.command()
@with_options(DATA | MODEL)
def chat(as_json: AsJson = False, quiet: Quiet = False, no_check: NoCheck = False, **flags: Any) -> int:
    """Ask questions that follow on from each other."""
    from invoice_cli.commands.chat import converse

    return converse(flags, as_json=as_json, quiet=quiet, check=not no_check)


@app.command()
@with_options(DATA)
def run(
    tool: Annotated[str, typer.Argument(metavar="TOOL", autocompletion=_tool_names, help="See `invoice tools`.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="NAME=VALUE...")] = None,
    as_json: AsJson = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")] = False,
    quiet: Quiet = False,
    **flags: Any,
) -> int:
    """Run one tool, with no model or key."""
    if as_json and as_csv:
        raise UsageError("Give --json or --csv, not both.")
    from invoice_cli.commands.run import run_tool

    return run_tool(tool, arguments or [], flags, "json" if as_json else "csv" if as_csv else "table")


@app.command()
@with_options(DATA | MODEL)
def dry_run(question: Question = None, as_json: AsJson = False, quiet: Quiet = False, **flags: Any) -> int:
    """Try the tools, or see what a question would send."""
    from invoice_cli.commands.dry_run import rehearse

    return rehearse(question, flags, as_json=as_json, quiet=quiet)


@app.command()
@with_options({"provider": Provider})
def tools(
    name: Annotated[str | None, typer.Argument(metavar="NAME", autocompletion=_tool_names)] = None,
    as_json: AsJson = False,
    **flags: Any,
) -> int:
    """List the tools, or show one's arguments."""
    from invoice_cli.commands.tools import show_tools

    return show_tools(name, flags, as_json=as_json)


@app.command()
@with_options(DATA)
def mcp(**flags: Any) -> int:
    """Serve the tools over MCP on stdio."""
    try:
        from invoice_cli.commands.mcp_server import serve
    except ModuleNotFoundError as error:
        advice = 'From the project\'s folder, install it with: pip install ".[mcp]"'
        raise UsageError(f"This needs the mcp extra ({error.name} is missing).", advice) from None
    return serve(flags)


def execute(arguments: list[str]) -> int:
    terminal.prepare()
    try:
        return int(app(arguments, prog_name="invoice", standalone_mode=False) or 0)
    except typer.TyperException as error:
        failure = as_failure(UsageError(error.format_message(), "See --help."))
    except (Exception, KeyboardInterrupt) as error:
        failure = as_failure(error)
    if arguments[:1] == ["ask"] and "--json" in arguments:
        from invoice_cli.outcome import Outcome

        terminal.write_json(Outcome("", failure=failure).as_json())
    terminal.fail(failure)
    return failure.exit_code
