"""What became of one question, and who is told along the way."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from invoice_cli.errors import Failure
from invoice_cli.tools import Call
from invoice_cli.tools.base import Json

if TYPE_CHECKING:
    from invoice_cli.figures import Figure


@dataclass
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0

    def add(self, input_tokens: int | None, *output_tokens: int | None) -> None:
        self.input_tokens += input_tokens or 0
        self.output_tokens += sum(filter(None, output_tokens))


@dataclass
class Outcome:
    question: str
    provider: str | None = None
    model: str | None = None
    data: str | None = None
    answer: str | None = None
    failure: Failure | None = None
    figures: list["Figure"] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    requests: int = 0
    usage: Usage = field(default_factory=Usage)

    @property
    def exit_code(self) -> int:
        return self.failure.exit_code if self.failure else 0

    def as_json(self) -> Json:
        return {
            "status": self.failure.status if self.failure else "answered",
            "question": self.question,
            "answer": self.answer,
            "error": str(self.failure) if self.failure else None,
            "figures": [figure.as_json() for figure in self.figures],
            "calls": [vars(call) for call in self.calls],
            "requests": self.requests,
            "usage": vars(self.usage),
            "provider": self.provider,
            "model": self.model,
            "data": self.data,
        }


class Observer:
    """Hears what the loop does. This one ignores it all."""

    def called(self, call: Call) -> None:
        pass

    def corrected(self, problems: list[str]) -> None:
        pass

    def warn(self, message: str) -> None:
        pass

    def waiting(self, what: str) -> AbstractContextManager[object]:
        return nullcontext()
