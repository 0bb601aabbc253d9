"""The account of a refusal, or of a call that failed. Of the model's text it quotes only a plain invoice number."""

import re

from invoice_cli.answers.describe import lacking
from invoice_cli.answers.page import Page
from invoice_cli.layout import one_line
from invoice_cli.tools.decline import Refusal
from invoice_cli.tools.results import ToolError

_is_plain_number = re.compile(r"[\w/#-]{1,30}").fullmatch


def write_failure(page: Page, error: ToolError) -> None:
    page.write(_cause(page, error), _suggestion(page, error))


def write_refusal(page: Page, refusal: Refusal) -> None:
    page.write(page.say(f"decline.{refusal.reason}"))


def _cause(page: Page, error: ToolError) -> str:
    code, facts = error.code, error.facts
    if code == "invoice_not_found":
        return _not_found(page, error)
    if code == "not_in_file":
        return lacking(page, [facts["missing"]])
    for name in ("undated", "unknown"):
        if name in facts:
            return page.say(f"error.{name}", list=page.numbers(facts[name], facts[f"{name}_count"]))
    if facts.get("held"):
        held = [f"{page.cite(row, 'invoice_number')} ({page.cite(row, 'reason')})" for row in facts["held"]]
        return page.say("error.held", list=", ".join(held))
    if code == "paid_exceeds_total" and facts:
        return page.say("error.more_than_owed", facts)
    if "half_year" in facts:
        return page.say("interest.rate_missing", facts)
    if code == "nothing_to_chase" and "why" in facts:
        return page.word(f"letter.{facts['why']}")
    if facts.get("covered"):
        return page.say("error.covered")
    return page.say(f"error.{code}" if page.language.has(f"error.{code}") else "error.other")


def _not_found(page: Page, error: ToolError) -> str:
    if "issue_date" in error.facts:
        return page.say("error.dated_later", error.facts)
    requested = error.facts["requested"]
    if not _is_plain_number(requested):
        return page.say("error.invoice_not_found")
    return page.say("error.number_not_found", requested=requested)


def _suggestion(page: Page, error: ToolError) -> str:
    facts = error.facts
    names = [one_line(name) for name in facts.get("candidates") or facts.get("currencies") or () if name]
    names += [page.cite_value("invoice_number", number) for number in facts.get("near_matches", ())]
    if not names:
        return ""
    count = facts.get("matched", len(names))
    choices = page.few(names, str, count, len(names)) if count > len(names) else page.word("word.or").join(names)
    return page.say("error.did_you_mean", list=choices)
