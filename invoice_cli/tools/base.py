"""How a tool is declared."""

from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar

from msgspec import Meta, Struct

from invoice_cli import limits
from invoice_cli.language import Code
from invoice_cli.tools.books import OpenBooks
from invoice_cli.tools.results import Row

Text = Annotated[str, Meta(max_length=limits.NAME_CHARS)]
Limit = Annotated[int, Meta(ge=1)]


class Arguments(Struct, forbid_unknown_fields=True, kw_only=True):
    answer_in: Code | None = None


Given = TypeVar("Given", bound=Arguments)
Result = TypeVar("Result", bound=Row)


class Tool(Generic[Given, Result]):
    """Name, description and arguments all come from the function, so each tool is declared once."""

    def __init__(
        self, function: Callable[[OpenBooks, Given], Result], example: str, rarely_needed: tuple[str, ...] = ()
    ) -> None:
        self.function, self.example = function, example
        self.rarely_needed = rarely_needed  # arguments that `ask` does not offer, to save their tokens
        self.name, self.description = function.__name__, " ".join((function.__doc__ or "").split())
        self.arguments: type[Arguments] = function.__annotations__["args"]

    def __call__(self, books: OpenBooks, args: Given) -> Result:
        return self.function(books, args)


AnyTool = Tool[Any, Any]


def tool(
    example: str, rarely_needed: tuple[str, ...] = ()
) -> Callable[[Callable[[OpenBooks, Given], Result]], Tool[Given, Result]]:
    return lambda function: Tool(function, example, rarely_needed)
