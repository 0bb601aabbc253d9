"""Model-labelled answers about the sample, and the check's verdict on each. `python -m tests.answers` scores them."""

import json
from datetime import date
from functools import cache
from pathlib import Path

from invoice_cli import prompt
from invoice_cli.figures import Evidence, check
from invoice_cli.reading import Source, load
from invoice_cli.tools import books_for_model, dispatch

FILES = sorted(Path(__file__).parent.glob("*.jsonl"))


@cache
def sample():
    return books_for_model(load(Source()), date(2027, 1, 1))


def read(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def problems(answer, question="", calls=(), books=None):
    books = books or sample()
    made = [*prompt.look_up(books, question), *(dispatch(books, *call) for call in calls)]
    figures = check(answer, Evidence().adding(question, made), books)
    return [figure.complaint for figure in figures if figure.problem]


def is_judged_rightly(case):
    return bool(problems(case["answer"], case["question"], case.get("calls", ()))) != (case["label"] == "right")
