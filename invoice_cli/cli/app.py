"""The `invoice` command. A subcommand's module is imported only when it runs, so `--help` waits for none."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from invoice_cli import __version__
from invoice_cli.cli.options import take_text_as_it_is
from invoice_cli.errors import UsageError, as_failure, did_you_mean
from invoice_cli.render import terminal

# Each is a module of `cli/commands`, but for `chase`, which is a tool. A docstring there may say more.
COMMANDS = {
    "setup": "Show how your books will be read, and save the answers.",
    "chase": "What to do today, and who is waiting.",
    "remind": "Write a draft for each customer who is due a reminder.",
    "sent": "Record that you have sent the drafts.",
    "note": "Record a note, a promise, a dispute or a hold.",
    "match": "Say which invoices the bank's deposits pay, and keep that.",
    "log": "Show what has been recorded.",
    "undo": "Take back what was recorded.",
    "ask": "Ask a model a question about your invoices.",
    "chat": "Ask questions that follow on from each other.",
    "run": "Run one tool, with no model or key.",
    "report": "Write the month-end report, or a customer's statement.",
    "tools": "List the tools, or show one's arguments.",
    "dry-run": "Try the tools, or see what a question would send.",
    "mcp": "Serve the tools over MCP on stdio.",
}
_SHORTCUTS = "`invoice TOOL` is short for `invoice run TOOL`. Only `ask` and `chat` need a key."


class _Commands(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        take_text_as_it_is(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        name = "run" if cmd_name == "chase" else cmd_name.replace("-", "_")
        command = getattr(import_module(f"invoice_cli.cli.commands.{name}"), name)
        command.help = command.help or COMMANDS[cmd_name]
        return command

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if (args[0] == "chase" or args[0] not in COMMANDS) and not ctx.resilient_parsing:
            _require_tool(args[0])
            args = ["tools", args[0]] if {"--help", "-h"} & set(args) else ["run", *args]
        return super().resolve_command(ctx, args)


def _require_tool(word: str) -> None:
    from invoice_cli.tools import TOOLS

    if word.replace("-", "_") not in TOOLS:
        raise UsageError(f"There is no command {word!r}.", did_you_mean(word, [*COMMANDS, *TOOLS]))


app = typer.Typer(
    cls=_Commands, epilog=_SHORTCUTS, rich_markup_mode=None, context_settings={"help_option_names": ["--help", "-h"]}
)


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """Ask about your invoices, chase the late ones, and match them to your bank."""
    if version:
        terminal.write(f"invoice {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help(), err=True)
        raise typer.Exit(UsageError.exit_code)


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
