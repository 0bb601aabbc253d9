"""Whose figure a text says it is, and what it calls it: from its sentence, its table row or its heading."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from invoice_cli.figures.mentions import FIGURE, LABEL, Mention, ScannedText, currencies_named
from invoice_cli.figures.roles import role_of_heading, roles_around, words_of
from invoice_cli.text import fold

_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_SALUTATION = re.compile(r"\W*(?:dear|hello|hi|hola|estimad[oa]s?)\b.{0,60}$")
_PRONOUN = re.compile(r" *(?:it has|it was|its|they|their|su|sus|debe|lleva)\b")
_SEMICOLON = re.compile(";")
_CLAUSE_END = re.compile(r"[,;]| (?:and|y|e|while|whereas|but|pero|mientras|vs|versus|followed|seguid[oa]) ")
_SOMETHING_ELSE = set(
    """last latest recent other others another next rest else remaining ultimo ultima reciente otro otra otros otras
    siguiente resto demas""".split()
)
NAME_KINDS = ("invoice_number", "customer")
Span = tuple[int, int]


@dataclass
class Scope:
    invoices: set[str] = field(default_factory=set)
    customers: set[str] = field(default_factory=set)
    roles: set[str] = field(default_factory=set)
    before: list[str] = field(default_factory=list)  # the words back to the previous figure
    after: list[str] = field(default_factory=list)
    subject: Mention | None = None  # the name that this figure directly follows in its clause
    is_rank: bool = False
    is_grand_total: bool = False  # "Total owed:" before anyone has been named
    setting: str = ""  # its sentence, or its row and its column's heading
    holders: set[str] = field(default_factory=set)  # the customers that an invoice number is put down to


def scopes(text: ScannedText, *, has_topic: bool) -> Iterator[tuple[Mention, Scope]]:
    """`has_topic` says that the questions may already have settled whom the answer is about."""
    for mention, scope in _line_scopes(text):
        has_topic = has_topic or bool(scope.invoices or scope.customers)
        is_label = scope.before[:1] == ["total"] and len(scope.before) <= 3
        scope.is_grand_total = not has_topic and (is_label or scope.after[:2] in (["in", "total"], ["en", "total"]))
        yield mention, scope


def _line_scopes(text: ScannedText) -> Iterator[tuple[Mention, Scope]]:
    heading: list[Mention] = []
    addressee: list[Mention] = []
    heading_indent = 0
    table_header: list[str] | None = None
    start = 0
    for line in text.masked.split("\n"):
        span = (start, start + len(line))
        start = span[1] + 1
        mentions = _inside(text.mentions, span)
        if line.count("|") >= 2:
            if table_header is None:
                table_header = text.shown[span[0] : span[1]].split("|")
            yield from _row_scopes(text, span, mentions, table_header)
            continue
        table_header = None
        names = [mention for mention in mentions if mention.kind in NAME_KINDS]
        indent = len(line) - len(line.lstrip()) + line.lstrip().startswith(("-", "•", LABEL))
        # "FAC-1:" owns the indented or bulleted lines under it.
        under = heading if indent > heading_indent and not names else []
        if _SALUTATION.match(line):
            addressee = names
        under = under or (addressee if not _named(names, "customer") else [])
        if indent <= heading_indent or names:
            is_heading = len(names) == len(mentions) and len(words_of(line)) < 9
            heading, heading_indent = (names if is_heading else []), indent
        last_named: list[Mention] = []
        for sentence in _split(text.masked, span, _SENTENCE_END):
            own = _inside(mentions, sentence)
            named = [mention for mention in own if mention.kind in NAME_KINDS]
            goes_on = not named and last_named and _PRONOUN.match(text.masked, sentence[0])
            for mention, scope in _sentence_scopes(text, sentence, own, last_named if goes_on else under):
                if goes_on and mention is own[0]:
                    scope.subject = last_named[0]
                yield mention, scope
            last_named = last_named if goes_on else named


def _sentence_scopes(
    text: ScannedText, sentence: Span, mentions: list[Mention], heading: list[Mention]
) -> Iterator[tuple[Mention, Scope]]:
    clauses = [(span, _inside(mentions, span)) for span in _split(text.masked, sentence, _CLAUSE_END)]
    for span, own in clauses:
        leaves_subject = not _SOMETHING_ELSE.isdisjoint(words_of(text.masked[span[0] : span[1]])[:4])
        low, high = next(part for part in _split(text.masked, sentence, _SEMICOLON) if span[1] <= part[1])
        neighbours = [others for (start, _), others in clauses if low <= start <= high]
        for index, mention in enumerate(own):
            scope = _worded_scope(text, mention, sentence, mentions)
            if index and own[index - 1].kind in NAME_KINDS:
                scope.subject = own[index - 1]
            for kind, owners in zip(NAME_KINDS, (scope.invoices, scope.customers), strict=True):
                near = _named(own, kind)
                # Where every name comes with its own figure, each figure is held to its own name.
                paired = all(_has_figure(others) for others in neighbours if _named(others, kind))
                if near and paired:
                    owners |= near
                elif near or not (leaves_subject and "remaining" not in scope.before):
                    owners |= _named(mentions + heading, kind)
            if _named(own + heading, "customer"):
                scope.holders = _named(mentions + heading, "customer")
            yield mention, scope


def _row_scopes(
    text: ScannedText, row: Span, mentions: list[Mention], header: list[str]
) -> Iterator[tuple[Mention, Scope]]:
    cells = _split(text.masked, row, re.compile(r"\|"))
    row_currencies = [named for a, b in cells if (named := currencies_named(text.shown[a:b].strip()))]
    for title, cell in zip(header + [""] * len(cells), cells, strict=False):
        title_words = words_of(fold(title))
        for mention in _inside(mentions, cell):
            is_label_and_value = sum(bool(name.strip()) for name in header) <= 2
            scope = _worded_scope(text, mention, row if is_label_and_value else cell, mentions)
            scope.invoices, scope.customers = (_named(mentions, kind) for kind in NAME_KINDS)
            scope.holders, scope.setting = scope.customers, fold(f"{title} {text.shown[row[0] : row[1]]}")
            scope.subject = next((m for k in NAME_KINDS for m in mentions if m.kind == k), None)
            scope.roles = scope.roles or role_of_heading(title_words, is_date=mention.kind == "date")
            scope.is_rank = (
                title.strip().lower() in ("#", "rank", "no", "no.", "pos", "puesto") and len(mention.text) < 3
            )
            if mention.kind == "number" and {"days", "dias"} & set(title_words) and not re.search(r"\d", title):
                mention.kind = "days"
            elif mention.kind == "number" and "%" in title:
                mention.kind = "percent"
            elif mention.kind == "number" and re.search(r"[.,]\d", mention.text):
                in_title = (currencies_named(word) for word in re.findall(r"[A-Z]{3}\b|[$€£¥]", title))
                mention.currencies = next(filter(None, [*in_title, *row_currencies]), None)
            yield mention, scope


def _worded_scope(text: ScannedText, mention: Mention, span: Span, mentions: list[Mention]) -> Scope:
    before = words_of(text.masked[span[0] : mention.start].rpartition(FIGURE)[2][-300:])
    after = words_of(text.masked[mention.end : span[1]].partition(FIGURE)[0][:100])
    earlier = [m for m in mentions if span[0] <= m.start < mention.start and m.kind not in NAME_KINDS]
    follows_amount = bool(earlier) and earlier[-1].kind != "date"
    roles = roles_around(before, after, is_date=mention.kind == "date", follows_amount=follows_amount)
    return Scope(roles=roles, before=before, after=after, setting=fold(text.shown[span[0] : span[1]]))


def _split(masked: str, span: Span, separator: re.Pattern[str]) -> list[Span]:
    edges = [span[0], *(edge for match in separator.finditer(masked, *span) for edge in match.span()), span[1]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _inside(mentions: list[Mention], span: Span) -> list[Mention]:
    return [mention for mention in mentions if span[0] <= mention.start < span[1]]


def _named(mentions: list[Mention], kind: str) -> set[str]:
    return {str(value) for mention in mentions if mention.kind == kind for value in mention.values}


def _has_figure(mentions: list[Mention]) -> bool:
    return any(mention.kind not in NAME_KINDS for mention in mentions)
