"""Known books, saved in many shapes with one disturbance, give their true totals or a doubt. Never another figure."""

# ruff: noqa: E501
# A language reads best on one line.

import csv
import json
import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest

from invoice_cli.ledger.position import positions
from invoice_cli.ledger.totals import add_up
from invoice_cli.reading import Source, load
from invoice_cli.reading.doubts import Doubts

TODAY = date(2027, 1, 1)
FIELDS = ("number", "customer", "issued", "due", "total", "paid", "balance", "status")
LANGUAGES = [
    ("Invoice No,Client,Date,Due Date,Total,Paid,Balance,Status", "Open,Partial,Paid,Void", "Payments"),
    ("invoice_id,customer_name,issued_at,due_on,amount,amount_paid,amount_remaining,state", "unpaid,part paid,settled,cancelled", "Receipts"),
    ("Nº Factura,Cliente,Fecha,Vto.,Importe,Cobrado,Pendiente,Estado", "Pendiente,Parcial,Cobrada,Anulada", "Cobros"),
    ("Facture,Client,Date,Échéance,Total TTC,Réglé,Solde,Statut", "En retard,Partiel,Payée,Annulée", "Règlements"),
    ("Rechnungsnr.,Kunde,Datum,Fällig am,Betrag,Bezahlt,Offen,Status", "Offen,Teilbezahlt,Bezahlt,Storniert", "Zahlungen"),
    ("Fatura,Cliente,Emissão,Vencimento,Valor,Recebido,Saldo,Situação", "Aberto,Parcial,Pago,Anulado", "Recebimentos"),
    ("Fattura,Cliente,Data,Scadenza,Totale,Incassato,Residuo,Stato", "Scaduta,Parziale,Pagata,Annullata", "Incassi"),
    ("Factuurnr,Klant,Datum,Vervalt,Bedrag,Betaald,Openstaand,Status", "Open,Deels betaald,Voldaan,Geannuleerd", "Betalingen"),
]  # fmt: skip
UNKNOWN = ["Xylo", "Zorp 2", "Set against", "Knocked back"]


@dataclass
class Books:
    chance: random.Random
    header: dict
    words: dict
    payments_name: str
    rows: list = field(default_factory=list)
    others: dict = field(default_factory=dict)  # more tables, by name
    footer: list = field(default_factory=list)
    owed: Decimal = Decimal(0)

    def an_open_row(self):
        return self.chance.choice([row for row in self.rows if row["status"] == self.words["open"]])

    def table(self, rows):
        return [list(self.header.values()), *([row.get(name, "") for name in self.header] for row in rows)]

    def lower_balance(self, row, amount):
        row["balance"] -= amount
        self.owed -= amount


def known_books(chance):
    names, words, payments_name = chance.choice(LANGUAGES)
    statuses = dict(zip(("open", "partial", "paid", "void"), words.split(","), strict=True))
    dropped = chance.choice([None, "paid", "balance"])
    header = [pair for pair in zip(FIELDS, names.split(","), strict=True) if pair[0] != dropped]
    chance.shuffle(header)
    books = Books(chance, dict(header), statuses, payments_name)
    for number in range(chance.randint(4, 12)):
        status = "open" if number < 2 else chance.choice(list(statuses))
        issued, total = (
            date(2026, chance.randint(1, 12), chance.randint(13, 28)),
            Decimal(chance.randint(5000, 900_000)) / 100,
        )
        paid = {"paid": total, "partial": round(total / 3, 2)}.get(status, Decimal(0))
        customer = chance.choice(["Alder", "Peña SL", "Birch & Co"])
        values = (
            f"F-{100 + number}",
            customer,
            issued,
            issued + timedelta(30),
            total,
            paid,
            total - paid,
            statuses[status],
        )
        books.rows.append(dict(zip(FIELDS, values, strict=True)))
        books.owed += 0 if status == "void" else total - paid
    return books


def nothing(books):
    pass


def a_harmless_column(books):
    books.header["extra"] = books.chance.choice(["Project", "Hours", "Notes", "Postcode"])
    for row in books.rows:
        row["extra"] = books.chance.choice(["", "Web", "12"])


def rows_on_another_sheet(books):
    books.others[books.chance.choice(["2025", "Archive", "Sheet2"])] = books.table(books.rows[2:])
    del books.rows[2:]


def rows_told_twice(books):
    books.others["Export"] = books.table(books.rows[:2])


def a_payments_sheet(books):
    row = books.an_open_row()
    header = [books.header[name] for name in ("issued", "number", "total")]
    books.others[books.payments_name] = [header, [date(2026, 12, 29), row["number"], Decimal(20)]]
    books.owed -= 20


def a_totals_row(books):
    books.footer = [{"number": "Total", "total": sum(row["total"] for row in books.rows)}]


def a_column_of_deductions(books):
    books.header["extra"] = books.chance.choice([*UNKNOWN, "Rebate", "Credited", "Written off"])
    row = books.an_open_row()
    row["extra"] = Decimal("12.50")
    books.lower_balance(row, row["extra"])


def a_column_that_cancels(books):
    name, mark = books.chance.choice([("Xylo", "x"), ("Deleted", "yes"), ("Comment", "VOID"), ("Xylo", "Cancelled")])
    books.header["extra"] = name
    row = books.an_open_row()
    row["extra"] = mark
    books.owed -= row["total"]


def an_unknown_word_for_void(books):
    row = books.an_open_row()
    row["status"] = books.chance.choice([*UNKNOWN, "Open but scrapped"])
    books.owed -= row["total"]


def a_header_renamed(books):
    books.header[books.chance.choice(list(books.header))] = books.chance.choice(UNKNOWN)


def a_row_lost_above_its_total(books):
    a_totals_row(books)
    books.rows.remove(books.an_open_row())


def a_sheet_with_no_telling_name(books):
    a_payments_sheet(books)
    books.others = {"Sheet2": books.others[books.payments_name]}


MUST_READ = [nothing, a_harmless_column, rows_on_another_sheet, rows_told_twice, a_payments_sheet, a_totals_row]
MAY_ASK = [a_column_of_deductions, a_column_that_cancels, an_unknown_word_for_void, a_header_renamed]
MAY_ASK += [a_row_lost_above_its_total, a_sheet_with_no_telling_name]


def as_workbook(tables, folder, chance):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in tables.items():
        sheet = book.create_sheet(name)
        for row in [["My Firm"], []] * chance.randint(0, 1) + rows:
            sheet.append(row)
    book.save(folder / "books.xlsx")


def as_text_files(tables, folder, chance):
    separator, marks, day = chance.choice([(",", ",.", "%m/%d/%Y"), (";", ".,", "%d.%m.%Y"), ("\t", " ,", "%d %b %Y")])

    def written(cell):
        if isinstance(cell, Decimal):
            return f"{cell:,.2f}".translate(str.maketrans(",.", marks))
        return cell.strftime(day) if isinstance(cell, date) else cell

    for name, rows in tables.items():
        with (folder / f"{name}.csv").open(
            "w", newline="", encoding=chance.choice(["utf-8", "cp1252", "utf-16"])
        ) as file:
            csv.writer(file, delimiter=separator).writerows([list(map(written, row)) for row in rows])


def as_json(tables, folder, chance):
    lists = {name: [dict(zip(header, row, strict=True)) for row in rows] for name, (header, *rows) in tables.items()}
    (folder / "books.json").write_text(json.dumps(lists, default=str))


@pytest.mark.parametrize("disturb", MUST_READ + MAY_ASK, ids=lambda disturb: disturb.__name__)
def test_the_true_total_or_a_doubt(disturb):
    for seed in range(30):
        chance = random.Random(f"{disturb.__name__} {seed}")
        books = known_books(chance)
        disturb(books)
        folder = Path(str(seed))
        folder.mkdir()
        save = chance.choice([as_workbook, as_text_files] + [as_json] * (not books.footer))
        save({"Books": books.table(books.rows + books.footer), **books.others}, folder, chance)
        try:
            ledger = load(Source((folder,)))
        except Doubts as doubts:
            assert disturb in MAY_ASK, f"seed {seed}: {doubts}"
            continue
        sums = add_up(positions(ledger.invoices, TODAY, TODAY))
        assert (sums.unknown_balance_count, sums.outstanding) == (0, books.owed * 100), f"seed {seed}"
