"""How a table's numbers relate to those of the invoices in other tables."""

from invoice_cli.reading.mapping import Mapping
from invoice_cli.reading.propose.impressions import field_notions, notions
from invoice_cli.reading.propose.vocabulary import read_header


def known_numbers(invoice_lists: list[Mapping]) -> set[str]:
    return {str(cell) for mapping in invoice_lists for cell in mapping.column("number").values}


def share_known(mapping: Mapping, invoice_lists: list[Mapping]) -> float:
    """How many of its numbers, from 0 to 1, are those of invoices elsewhere."""
    numbers = set(map(str, mapping.column("number").values))
    known = known_numbers(invoice_lists) | numbers_by_id(mapping, invoice_lists).keys()
    return len(numbers & known) / max(1, len(numbers))


def is_laid_out_like(mapping: Mapping, invoice_lists: list[Mapping]) -> bool:
    return any(other.table.header == mapping.table.header for other in invoice_lists)


def numbers_by_id(mapping: Mapping, invoice_lists: list[Mapping]) -> dict[str, str]:
    """A database's payments name an invoice by its id, which is not the number that it was issued under."""
    found: dict[str, str] = {}
    if "id" not in field_notions(mapping, "number"):
        return found
    for other in invoice_lists:
        for column in other.table.columns:
            if notions(column.header) - {"invoice"} == {"id"} and read_header(column.header).is_understood:
                found |= zip(map(str, column.cells), map(str, other.column("number").cells), strict=True)
    return found
