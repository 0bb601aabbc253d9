"""Options that several commands share. They stay text here, so that `Settings` reads flags and variables alike."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

import typer

Command = TypeVar("Command", bound=Callable[..., int])


def _option(metavar: str, text: str, choices: Iterable[str] = (), kind: Any = str) -> Any:
    complete = (lambda: list(choices)) if choices else None
    return Annotated[kind | None, typer.Option(metavar=metavar, help=text, autocompletion=complete)]


DATA = {
    "data": _option("FILE", "Your invoices: JSON, CSV, TSV or XLSX. Default: a sample."),
    "today": _option("DATE", "The day to answer for, as 2026-12-31."),
    "currency": _option("CODE", "The currency of a file that names none."),
    "date_order": _option("dmy|mdy", "How to read 03/04/2026.", ["dmy", "mdy"]),
    "decimal": _option("point|comma", "How to read 1.234.", ["point", "comma"]),
    "column": _option("FIELD=HEADER", "Which column holds a field. Repeatable.", kind=list[str]),
    "sheet": _option("NAME", "Which sheet of a workbook to read."),
    "env_file": _option("FILE", "Read settings from this file instead of ./.env, and trust its base URL."),
}
Provider = _option("NAME", "openai, gemini or gemini-interactions.", ["openai", "gemini", "gemini-interactions"])
MODEL = {
    "provider": Provider,
    "model": _option("NAME", "Default: gpt-6-luna or gemini-3.5-flash-lite."),
    "base_url": _option("URL", "Another server that speaks the provider's API."),
    "max_turns": _option("N", "Most requests for one question. Default: 6."),
    "timeout": _option("SECONDS", "Longest wait for one request. Default: 30."),
}

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Drop the trace, but not warnings or errors.")]
NoCheck = Annotated[bool, typer.Option("--no-check", help="Print answers without checking their figures.")]


def with_options(shared: dict[str, Any]) -> Callable[[Command], Command]:
    """Shows Typer the shared options in place of a command's `**flags`."""

    def declare(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for name, annotation in shared.items()
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ |= shared
        return command

    return declare
