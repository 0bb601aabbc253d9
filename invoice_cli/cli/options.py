"""How a function becomes a command, and the options that several commands share."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, cast

import typer
from typer.core import TyperCommand
from typer.main import get_command

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print the rows as CSV.")]
Force = Annotated[bool, typer.Option("--force", help="Replace what is already there.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Drop the trace, but not warnings or errors.")]


class _Command(TyperCommand):
    shared: list[Any]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        take_text_as_it_is(self.get_params(ctx))
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        ctx.obj = {option.name: ctx.params.pop(option.name) for option in self.shared}
        return super().invoke(ctx)


def command(*groups: Callable[..., None]) -> Callable[[Callable[..., object]], TyperCommand]:
    """It also takes the options that these functions declare, and finds their values in `context.obj`, by name."""

    def build(function: Callable[..., object]) -> TyperCommand:
        built = _as_command(function)
        has_trace = any(option.name == "quiet" for option in built.params)
        all_groups = groups if has_trace else (*groups, _idle_quiet)
        built.shared = [option for group in all_groups for option in _as_command(group).params]
        built.params += built.shared
        return built

    return build


def _idle_quiet(quiet: Annotated[bool, typer.Option("--quiet", "-q", hidden=True)] = False) -> None:
    """Scripts may pass it to any command."""


def _as_command(function: Callable[..., object]) -> _Command:
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    app.command(cls=_Command)(function)
    return cast(_Command, get_command(app))


def take_text_as_it_is(parameters: list[Any]) -> None:
    """Typer loads pydantic to check that text is text, which is a third of a keyless command's time."""
    for parameter in parameters:
        parameter.process_value = partial(_text_or_checked, parameter)


def _text_or_checked(parameter: Any, context: Any, value: Any) -> Any:
    is_missing = parameter.required and not value
    if is_missing or (value is not None and parameter.type_descriptor.item_type is not str):
        return type(parameter).process_value(parameter, context, value)
    return list(value) if isinstance(value, tuple) else value
