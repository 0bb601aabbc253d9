"""Which rows of a single column of amounts are money in. The balances decide, then the direction, then the user."""

from collections.abc import Mapping
from itertools import product

from invoice_cli.reading.bank.balances import Balances, Line
from invoice_cli.reading.doubts import examples
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.view import View

SIGNS = {"in": 1, "out": -1}
BLANK = "(blank)"  # how an answer names an empty cell
_MOST_WORDS_TRIED, _MOST_ASKED = 3, 12


def ask_signs(view: View, inquiry: Inquiry, problem: str, other: str) -> str:
    """Offers the signs as written or this `other` way, which serves meanwhile."""
    ways = {way: way if way == other else None for way in ("reversed", "direction")}
    inquiry.ask("signs", view, "", count=1, problem=problem, **ways)
    return other


class Signs:
    def __init__(self, lines: list[Line], balances: Balances, view: View, inquiry: Inquiry) -> None:
        self._written = {line: line.amount for line in lines}
        self._balances, self._view, self._inquiry = balances, view, inquiry

    def apply(self, words: Mapping[Line, str], senses: Mapping[str, int], *, may_be_a_card: bool) -> None:
        """`words` is what the direction column says of each line, and `senses` the signs of those that are known."""
        stated = {line: senses[word] for line, word in words.items() if word in senses}
        way = self._inquiry.answer("signs", self._view)
        if way is None and any(amount < 0 for amount in self._written.values()):
            way = self._way_of_signed(stated, may_be_a_card)
        if way in ("as_written", "reversed"):
            self._set({}, 1 if way == "as_written" else -1)
        elif words:
            self._by_direction(words, senses)
        else:
            self._by_balances(may_be_a_card)

    def _way_of_signed(self, stated: dict[Line, int], may_be_a_card: bool) -> str:
        if self._ties({}) and not self._all_disagree(stated):
            return self._way_of_a_card() if may_be_a_card and not stated else "as_written"
        if any(sign * self._written[line] < 0 for line, sign in stated.items()):
            if self._ties(stated):
                return "direction"
            problem = f"the signs of its amounts disagree with {self._view.header('direction')!r}"
            return ask_signs(self._view, self._inquiry, problem, "direction")
        if stated:
            return "as_written"
        if self._balances.can_prove and not self._balances.gaps(-1):
            return ask_signs(
                self._view, self._inquiry, "its balance falls by each positive amount, as a card's may", "reversed"
            )
        return self._way_of_a_card() if may_be_a_card else "as_written"

    def _all_disagree(self, stated: dict[Line, int]) -> bool:
        """As on a card, whose balance rises with each charge."""
        return bool(stated) and all(sign * self._written[line] < 0 for line, sign in stated.items())

    def _way_of_a_card(self) -> str:
        problem = "nothing shows that its positive amounts are deposits, and not a card's charges"
        return ask_signs(self._view, self._inquiry, problem, "reversed")

    def _by_direction(self, words: Mapping[Line, str], senses: Mapping[str, int]) -> None:
        unknown = sorted(set(words.values()) - set(senses))
        guesses = product((1, -1), repeat=len(unknown)) if len(unknown) <= _MOST_WORDS_TRIED else ()
        tables = [{**senses, **dict(zip(unknown, signs, strict=True))} for signs in guesses]
        readings = [{line: table[word] for line, word in words.items()} for table in tables]
        fitting = list(filter(self._ties, readings)) if unknown else readings
        if len(fitting) == 1:
            self._set(fitting[0])
            return
        shown = self._balances.signs()
        learnt = {words[line]: sign for line, sign in shown.items()} | dict(senses)
        column = self._view.column("direction")
        for word in sorted(set(words.values()) - set(learnt))[:_MOST_ASKED]:
            others = "" if word else f", and the other rows have {examples(column.values)}"
            named = {"word": word or BLANK, "shown": examples([word]) if word else "a blank", "others": others}
            self._inquiry.ask("direction-word", self._view, "", count=1, header=column.header, **named)
        self._set({line: senses.get(word) or shown.get(line) or learnt.get(word, 1) for line, word in words.items()})

    def _by_balances(self, may_be_a_card: bool) -> None:
        shown = self._balances.signs()
        if -1 in shown.values():
            self._set(shown | {line: self._said_of(line) for line in self._written if line not in shown})
        elif may_be_a_card and self._way_of_a_card() == "reversed":
            self._set({}, -1)

    def _said_of(self, line: Line) -> int:
        row = f"{line.amount} on {line.date}"
        said = self._inquiry.choices.answer("signs", row)
        if not said and len(self._inquiry.doubts) < _MOST_ASKED:
            self._inquiry.ask("row-sign", self._view, self._view.table.row_place(line.row), row=row)
        return -1 if said == "reversed" else 1

    def _ties(self, signs: Mapping[Line, int]) -> bool:
        self._set(signs)
        ties = self._balances.can_prove and not self._balances.gaps()
        self._set({})
        return ties

    def _set(self, signs: Mapping[Line, int], otherwise: int = 1) -> None:
        for line, amount in self._written.items():
            line.amount = abs(amount) * signs[line] if line in signs else amount * otherwise
