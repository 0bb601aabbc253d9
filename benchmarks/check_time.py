"""Milliseconds that the figure check adds: in a fresh process, then over every labelled answer."""

import gc
import json
from datetime import date
from importlib import import_module
from pathlib import Path
from statistics import median
from time import perf_counter

from invoice_cli.reading import Source, load
from invoice_cli.tools import books_for_model, dispatch

gc.disable()  # as in `invoice ask`
books = books_for_model(load(Source()), date(2027, 1, 1))
lines = (Path(__file__).parents[1] / "tests/answers/tuning.jsonl").read_bytes().splitlines()
times = []
for case in map(json.loads, lines):
    calls = [dispatch(books, *call) for call in case["calls"]]
    start = perf_counter()
    figures = import_module("invoice_cli.figures")
    figures.check(case["answer"], figures.Evidence().adding(case["question"], calls), books)
    times.append((perf_counter() - start) * 1000)
print(times[0], median(times), max(times[1:]))
