"""What happens to a question, on stderr: each call as it is made, then where each figure came from."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from invoice_cli.errors import Unverified
from invoice_cli.outcome import Observer, Outcome
from invoice_cli.render import terminal
from invoice_cli.text import compact_json, excerpt
from invoice_cli.tools import Call
from invoice_cli.tools.base import Json

if TYPE_CHECKING:
    from invoice_cli.figures.facts import Fact

_HEADLINE_AMOUNTS = ("collected", "closing_balance", "outstanding")
_MOST_SOURCES = 12


class Trace(Observer):
    def __init__(self, *, quiet: bool) -> None:
        self._quiet = quiet

    def called(self, call: Call) -> None:
        if not self._quiet:
            _show_call(call)
            terminal.note(("  " + _gist(call.result), "dim" if call.result["ok"] else "red"))

    def corrected(self, problems: list[str]) -> None:
        if not self._quiet:
            terminal.note(("Asking for a correction. ", "yellow"), (excerpt("; ".join(problems), 300), "dim"))

    def warn(self, message: str) -> None:
        terminal.warn(message)

    def waiting(self, what: str) -> AbstractContextManager[object]:
        return terminal.spinner(what, shown=not self._quiet)

    def conclude(self, outcome: Outcome) -> None:
        if isinstance(outcome.failure, Unverified):
            _show_rejection(outcome)
        elif not self._quiet:
            sources = list(dict.fromkeys(_source(figure.source) for figure in outcome.figures if figure.source))
            sources = [source for source in sources if source]
            for source in sources[:_MOST_SOURCES]:
                terminal.note((f"  {source}", "green"))
            if more := sources[_MOST_SOURCES:]:
                terminal.note((f"  and {len(more)} more, all checked; --json lists them", "green"))
        if outcome.failure:
            terminal.fail(outcome.failure)
        if outcome.requests and not self._quiet:
            requests = f"{outcome.requests} request{'s' * (outcome.requests > 1)}"
            tokens = f"{outcome.usage.input_tokens:,} tokens in, {outcome.usage.output_tokens:,} out"
            terminal.note((f"{outcome.model}: {requests}, {tokens}", "dim"))


def _show_call(call: Call) -> None:
    arguments = str(call.arguments)
    if isinstance(call.arguments, dict):
        given = {name: value for name, value in call.arguments.items() if value is not None}
        arguments = " ".join(f"{name}={compact_json(value)}" for name, value in given.items())
    terminal.note(("> ", "dim"), (excerpt(call.tool), "bold cyan"), (f" {excerpt(arguments, 300)}".rstrip(), ""))


def _gist(result: Json) -> str:
    if not result["ok"]:
        return explain(result)
    if "record_count" in result:
        return f"{result['record_count']} records ({result['layout']}), {result['left_out_count']} rows left out"
    return ", ".join(_headlines(result)) or "nothing matched"


def _headlines(result: Json) -> Iterator[str]:
    if result.get("status"):
        yield result["status"]
    if result.get("matched"):
        yield f"{result['matched']} rows{' (cut short)' if result['truncated'] else ''}"
    previous = ""
    for row in result.get("totals", [result]):
        name = next(name for name in _HEADLINE_AMOUNTS if name in row)
        label, previous = "" if name == previous else name.replace("_", " "), name
        yield f"{label} {row[name] or 'unknown'} {row['currency'] or ''}".strip()
    if result.get("due_date"):
        yield f"due {result['due_date']}"


def explain(failed: Json) -> str:
    """A tool's error, with whatever it suggests instead."""
    choices = failed.get("near_matches") or failed.get("candidates") or failed.get("currencies")
    suggestion = f" Did you mean {' or '.join(map(str, choices))}?" if choices else ""
    return f"{failed['error']}: {failed['message']}{suggestion}"


def _source(fact: "Fact") -> str:
    if fact.kind == "invoice_number":
        return ""
    unit = {"amount": f" {fact.currency or ''}".rstrip(), "percent": "%", "days": " days"}.get(fact.kind, "")
    if fact.source in ("question", "today"):
        return f"{fact.shown}{unit}: {'your question' if fact.source == 'question' else 'today'}"
    return f"{fact.shown}{unit}: {fact.invoice or fact.customer or fact.source}, {fact.field}"


def _show_rejection(outcome: Outcome) -> None:
    for figure in outcome.figures:
        if figure.problem:
            terminal.note(("failed: ", "red"), (figure.complaint, ""))
    for call in outcome.calls:
        _show_call(call)
        terminal.note((f"  {compact_json(call.result)}", ""))
