"""Options that several commands share."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer
from typer.core import TyperCommand
from typer.main import get_command

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is already there.")]
# Scripts may pass it to any command, and these have no trace to drop.
AlwaysQuiet = Annotated[bool, typer.Option("--quiet", "-q", hidden=True)]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Drop the trace, but not warnings or errors.")]


def new_app() -> typer.Typer:
    return typer.Typer(add_completion=False, rich_markup_mode=None)


def with_options(*groups: Callable[..., None]) -> type[TyperCommand]:
    """A kind of command that also takes the options which these functions declare.

    The command finds their values in `context.obj`, by name.
    """
    shared = [option for group in groups for option in _options_of(group)]

    class Command(TyperCommand):
        def __init__(self, *, params: list[Any], **details: Any) -> None:
            super().__init__(params=[*params, *shared], **details)

        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            take_text_as_it_is(self.get_params(ctx))
            return super().parse_args(ctx, args)

        def invoke(self, ctx: Any) -> Any:
            ctx.obj = {option.name: ctx.params.pop(option.name) for option in shared}
            return super().invoke(ctx)

    return Command


def take_text_as_it_is(parameters: list[Any]) -> None:
    """Typer loads pydantic to check that text is text, which is a third of a keyless command's time."""
    for parameter in parameters:
        parameter.process_value = partial(_text_or_checked, parameter)


def _text_or_checked(parameter: Any, context: Any, value: Any) -> Any:
    is_missing = parameter.required and not value
    if is_missing or (value is not None and parameter.type_descriptor.item_type is not str):
        return type(parameter).process_value(parameter, context, value)
    return list(value) if isinstance(value, tuple) else value


def _options_of(group: Callable[..., None]) -> list[Any]:
    app = new_app()
    app.command()(group)
    return get_command(app).params
