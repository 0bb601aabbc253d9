"""What each column of a statement holds. It is only proposed, until `setup` saves it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from invoice_cli.notation import is_currency_code
from invoice_cli.reading.bank.bank_words import field_of, has_word_for, meaning_of
from invoice_cli.reading.cells.amounts import try_amount
from invoice_cli.reading.cells.dates import is_date
from invoice_cli.reading.fields import BANK_FIELDS
from invoice_cli.reading.formats.table import Cell, Column, Table, written_header
from invoice_cli.reading.looks import amount_in, is_amount
from invoice_cli.reading.propose.kinds import kind_of
from invoice_cli.reading.questions import Inquiry
from invoice_cli.reading.reading import Reading
from invoice_cli.reading.view import View

_SAMPLE = 50
_COMPACT_DATE = re.compile(r"20[0-4]\d(?:0[1-9]|1[0-2])[0-3]\d")
_MOST_DIRECTIONS, _MOST_NUMERIC = 3, 8


def is_list_of_invoices(table: Table) -> bool:
    """Read as a statement, the books would seem to pay themselves."""
    fields = {field_of(header)[0] for header in table.header}
    if {"money_in", "money_out"} <= fields:
        return False
    is_signed = any(_holds_amounts(column) and _has_negatives(column) for column in table.columns)
    has_text = any(has_word_for("reference", header) for header in table.header)
    return "books" in fields or ("invoice_number" in fields and not (is_signed and has_text))


def is_statement_table(table: Table) -> bool:
    """Whether it shows money going both ways, as no list of invoices or payments does."""
    proposal = _Proposal(table, {})
    single = proposal.single
    is_signed = "amount" in single and _has_negatives(single["amount"])
    goes_both_ways = is_signed or "money_out" in single or any(field_of(h)[0] == "direction" for h in table.header)
    has_text = "payer" in single or bool(proposal.references)
    return "date" in single and has_text and goes_both_ways and not is_list_of_invoices(table)


def is_of_transactions(table: Table) -> bool:
    fields = {field_of(header)[0] for header in table.header}
    has_dates = "date" in fields or any(map(_holds_dates, table.columns))
    return has_dates and (bool(fields & {"amount", "money_in"}) or any(map(_holds_amounts, table.columns)))


def better_header_row(table: Table) -> int | None:
    """A box about the account may be as wide as the table below it, but names no date and amount."""
    if _names_date_and_amount(table.header):
        return None
    rows = range(min(len(table), _SAMPLE))
    return next((table.row_numbers[row] for row in rows if _names_date_and_amount(table.row(row))), None)


def _names_date_and_amount(cells: Sequence[Cell]) -> bool:
    fields = {field_of(str(cell))[0] for cell in cells}
    return "date" in fields and bool(fields & {"amount", "money_in"}) and not any(map(is_amount, cells))


def propose_columns(view: View, said: Reading, inquiry: Inquiry) -> None:
    """Completes what the user has `said` of the table."""
    # Some of it may have been said while the table was taken for books.
    chosen = {header: name for name in BANK_FIELDS for header in said.columns.get(name, ())}
    proposal = _Proposal(view.table, chosen)
    columns = {name: (column.header,) for name, column in proposal.single.items()} | {
        "reference": tuple(column.header for column in proposal.references)
    }
    columns = {name: headers for name, headers in columns.items() if headers and said.columns.get(name) != ()}
    kept = replace(said, role="bank", columns={"ignore": said.columns.get("ignore", ())} | columns)
    view.reading = view.reading.with_changes(kept)
    for field, rivals in proposal.rivals.items():
        inquiry.ask("rival-amounts", view, field=field, candidates=rivals)


def ask_for_missing(view: View, inquiry: Inquiry) -> None:
    free = [*view.unnamed_columns(), *view.columns("reference")]
    numeric = [column.header for column in free if _holds_amounts(column)]
    if not view.has("date"):
        dated = [column.header for column in free if _holds_dates(column)]
        inquiry.ask("statement-column", view, field="date", candidates=dated or numeric)
    if not view.has("amount", "money_in"):
        inquiry.ask("statement-column", view, field="amount", candidates=numeric, numeric=numeric)
    if not view.has("payer", "reference"):
        inquiry.ask("statement-column", view, field="reference", candidates=[one.header for one in free if one.values])


class _Proposal:
    def __init__(self, table: Table, chosen: Mapping[str, str]) -> None:
        named = [(chosen.get(column.header), column) for column in table.columns]
        self.single = {name: column for name, column in named if name and name not in ("reference", "ignore")}
        self.references = [column for name, column in named if name == "reference"]
        self.rivals: dict[str, list[str]] = {}
        self._unchosen = [column for name, column in named if name is None]
        self._by_header()
        self._figures_by_values()
        self._words_by_values()
        self._texts()

    @property
    def _free(self) -> list[Column]:
        taken = {*self.single.values(), *self.references}
        return [column for column in self._unchosen if column not in taken]

    def _by_header(self) -> None:
        given, single = set(self.single), self.single
        for column in sorted(self._free, key=lambda column: (column.is_empty, field_of(column.header)[1])):
            name = field_of(column.header)[0]
            if name in BANK_FIELDS and not (name == "date" and _holds_currencies(column)):
                single.setdefault(name, column)
        if ("money_in" in given or {"money_in", "money_out"} <= set(single)) and "amount" not in given:
            single.pop("amount", None)  # beside those two, it has no sign or is in another currency
        for name in {"amount", "money_in"}.intersection(single) - given:
            alike = [
                one for one in self._unchosen if field_of(one.header) == field_of(single[name].header) and one.values
            ]
            if any(one.cells != other.cells for one, other in pairwise(alike)):
                self.rivals[name] = [column.header for column in alike]

    def _figures_by_values(self) -> None:
        single = self.single
        dated = list(filter(_holds_dates, self._free))
        if len(dated) == 1 or (dated and not written_header(dated[0].header)):
            single.setdefault("date", dated[0])
        numeric = list(filter(_holds_amounts, self._free))[:_MOST_NUMERIC]
        if "money_in" in single:
            # What is filled just where the money in is not.
            if len(others := [column for column in numeric if _alternate(single["money_in"], column)]) == 1:
                single.setdefault("money_out", others[0])
        elif "amount" not in single:
            signed = [column for column in numeric if _has_negatives(column) and not written_header(column.header)]
            # Beside other figures, it may be an overdrawn balance.
            if len(signed) == 1 and (numeric == signed or any(_is_running_balance(signed, one) for one in numeric)):
                single["amount"] = signed[0]
        elif numeric and single["amount"].is_empty and single["amount"] in self._unchosen:
            del single["amount"]  # the rows do not line up with the header
        sides = [single[name] for name in ("amount", "money_in", "money_out") if name in single]
        if len(balances := [one for one in numeric if one not in sides and _is_running_balance(sides, one)]) == 1:
            single.setdefault("balance", balances[0])

    def _words_by_values(self) -> None:
        """A direction or a status matters too much to be missed for its header."""
        single = self.single
        currencies = list(filter(_holds_currencies, self._free))
        if len(currencies) == 1 and not field_of(currencies[0].header)[0]:
            single.setdefault("currency", currencies[0])
        few = [one for one in [*self._free, single.get("kind")] if one and 0 < len(one.values) <= _SAMPLE]
        senses = {column: set(map(meaning_of, column.values)) for column in few}
        for column in few:
            if senses[column] <= {"booked", "not_booked"} and not has_word_for("reference", column.header):
                single.setdefault("status", column)
        amounts = single.get("amount") or (None if "money_out" in single else single.get("money_in"))
        if amounts is None or "direction" in single:
            return
        found = [column for column in few if senses[column] == {"in", "out"}]
        if "amount" in single and not _has_negatives(amounts):
            # A description may well be just "Fee".
            coded = [one for one in few if None not in senses[one] or not has_word_for("reference", one.header)]
            found += [column for column in coded if "out" in senses[column] or senses[column] == {"in"}]
            # Its words are unknown, so the balances will tell what they mean, or else the user.
            texts = {*self.references, *filter(_holds_text, self._free), *filter(None, [single.get("payer")])}
            unknown = [column for column in few if _may_be_direction(column) and texts - {column}]
            found += sorted(unknown, key=lambda column: len(column.text))
        if found:
            single["direction"] = found[0]

    def _texts(self) -> None:
        """Until both the payer and the reference are found by their headers, any text may hold either."""
        named = [one for one in self._free if has_word_for("reference", one.header) or _is_number_column(one)]
        if "payer" not in self.single or not (named or self.references):
            texts = [one for one in self._free if _holds_text(one) and not _is_of_something_else(one)]
            named = [column for column in self._free if column in named or column in texts]
        else:
            named += [column for column in self._free if not written_header(column.header) and _holds_text(column)]
        # One bank's word for the kind of entry is another's for its whole text.
        kind = self.single.get("kind")
        if kind and has_word_for("reference", kind.header) and (not named or re.search(r"\d", kind.text)):
            named.insert(0, self.single.pop("kind"))
        self.references += named


def _is_of_something_else(column: Column) -> bool:
    return has_word_for("other", column.header) or has_word_for("category", column.header)


def _is_number_column(column: Column) -> bool:
    return field_of(column.header)[0] == "invoice_number"


def _is_running_balance(sides: list[Column], balances: Column) -> bool:
    """In most rows it moves by the amount, whichever way they run."""
    rows = []
    for row, cell in enumerate(balances.cells[:_SAMPLE]):
        amount = next(filter(None, (amount_in(side.cells[row]) for side in sides)), None)
        if amount and (balance := amount_in(cell)):
            rows.append((abs(amount), balance))
    steps = [abs(after - before) in (one, other) for (one, before), (other, after) in pairwise(rows)]
    return sum(steps) * 3 > len(steps) * 2 > 2


def _alternate(first: Column, second: Column) -> bool:
    filled = [[bool(re.search("[1-9]", str(cell))) for cell in column.cells[:_SAMPLE]] for column in (first, second)]
    return any(filled[1]) and not any(one and other for one, other in zip(*filled, strict=True))


def _may_be_direction(column: Column) -> bool:
    field, count = field_of(column.header)[0], len(column.values) + column.has_blanks
    if field or has_word_for("reference", column.header):
        return field == "kind" and count > 1 and not re.search(r"\d\d", column.text)
    is_plain = all(re.fullmatch(r"\D{1,16}|\d", str(cell)) for cell in column.values) and not _holds_currencies(column)
    return is_plain and 1 < count <= _MOST_DIRECTIONS


def _has_negatives(column: Column) -> bool:
    return bool(re.search(r"[-(−–] ?\D{0,4}\d|\d ?(?:-|DR|Dr)$", column.text, re.MULTILINE))


def _holds_dates(column: Column) -> bool:
    return kind_of(column) == "dates" or bool(column.values and _COMPACT_DATE.fullmatch(str(column.values[0])))


def _holds_amounts(column: Column) -> bool:
    return kind_of(column) == "numbers" and not _holds_dates(column)


def _holds_currencies(column: Column) -> bool:
    return not column.is_empty and all(
        re.fullmatch("[A-Z]{3}", str(cell)) and is_currency_code(str(cell)) for cell in column.values[:_SAMPLE]
    )


def _holds_text(column: Column) -> bool:
    texts = (cell for cell in column.values[:_SAMPLE] if isinstance(cell, str) and re.search(r"\b[^\W\d]{2,}\b", cell))
    return not _holds_currencies(column) and any(not is_date(cell) and not try_amount(cell) for cell in texts)
