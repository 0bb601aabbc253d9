"""Books from a line of text. ` / ` separates rows, and `[Name]` starts a sheet or, with a suffix, a file."""

import csv
import re
from datetime import date
from pathlib import Path

import openpyxl


def write_books(text, folder="books"):
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    parts = re.split(
        r"(?:^| )\[([\w .&-]+)\] ", text if re.match(r"\[[\w .&-]+\] ", text) else f"[invoices.csv] {text}"
    )
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, body in zip(parts[1::2], parts[2::2], strict=True):
        lines = [line.strip() for line in body.split(" / ")]
        if "." in name:
            (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
            continue
        sheet = book.create_sheet(name)
        for row in csv.reader(lines):
            sheet.append(list(map(typed, row)))
    if book.sheetnames:
        book.save(folder / "books.xlsx")
    return folder


def typed(cell):
    if re.fullmatch(r"\d{4}-\d\d-\d\d", cell):
        return date.fromisoformat(cell)
    return float(cell) if re.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?", cell) else cell or None


def figures(totals, expected):
    """The figures that `expected` names, written as it is: `outstanding=100 paid=0`, with `;` between currencies."""
    names = [re.findall(r"(\w+)=", part) for part in expected.split("; ")]
    shown = [[f"{name}={str(row[name]).removesuffix('.00')}" for name in names[0]] for row in totals]
    return "; ".join(map(" ".join, shown))
