"""Finds the names and figures in a text. Each find is masked, so that no digit is read twice."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from invoice_cli.figures import patterns
from invoice_cli.figures.spelled import spelled_numbers
from invoice_cli.notation import CURRENCY_NAMES, MONTHS, SHARED_CURRENCY_NAMES, is_currency_code, number_readings
from invoice_cli.text import fold

Day = tuple[int | None, int, int | None]  # year, month, day, where the text gives them
NAME, FIGURE, LABEL = "\x01", "\x02", "\x03"


@dataclass
class Names:
    invoices: set[str]
    customers: set[str]
    labels: set[str]
    in_full_only: set[str] = field(default_factory=set)

    def add_strangers(self, customers: list[str], answer: str, questions: str) -> None:
        """Customers that no result holds. One word names such a customer only if the user used it too."""
        written, asked = set(re.findall(r"\w+", fold(answer))), set(re.findall(r"\w+", fold(questions)))
        for name in customers:
            if (first := fold(name.partition(" ")[0])) in written and name not in self.customers:
                (self.customers if first in asked else self.in_full_only).add(name)


@dataclass
class Mention:
    kind: str  # as a fact's kind; "number" where nothing says what it counts
    start: int
    end: int
    text: str
    values: list[Decimal | Day | str]  # every way to read it
    currencies: frozenset[str] | None = None
    rounded_to: Decimal | None = None  # 100 for "14.8k"


@dataclass
class ScannedText:
    shown: str
    masked: str  # the same length, without case or accents
    mentions: list[Mention] = field(default_factory=list)

    def take(self, kind: str, start: int, end: int, values: list[Decimal | Day | str]) -> Mention:
        mention = Mention(kind, start, end, self.shown[start:end], values)
        self.mentions.append(mention)
        self.mask(start, end, NAME if kind in ("customer", "invoice_number") else FIGURE)
        return mention

    def mask(self, start: int, end: int, mark: str) -> None:
        self.masked = self.masked[:start] + mark * (end - start) + self.masked[end:]

    def find(self, phrase: str) -> Iterator[tuple[int, int]]:
        """Where the phrase stands by itself, and not inside a longer word, number or code."""
        start = self.masked.find(phrase)
        while phrase and start >= 0:
            end = start + len(phrase)
            before, after = self.masked[max(0, start - 2) : start], self.masked[end : end + 2]
            runs_on = phrase[-1].isdigit() and re.match(r"[-/.,]\d", after)
            runs_in = phrase[0].isdigit() and re.search(r"(?:\d[.,'’]|\w[-/]|[$€£¥])$", before)
            if not (before[-1:].isalnum() or after[:1].isalnum() or runs_on or runs_in):
                yield start, end
            start = self.masked.find(phrase, end)


def scan(text: str, names: Names) -> ScannedText:
    shown = _plain(text)
    scanned = ScannedText(shown, _lower(shown))
    _take_names(scanned, names)
    for match in patterns.LABELS.finditer(scanned.masked):
        scanned.mask(*match.span(), LABEL)
    _take_dates(scanned)
    for match in patterns.CODE.finditer(scanned.masked):
        written = shown[match.start() : match.end()]
        is_amount = currencies_named(match[1].upper()) and not match[2]
        if not is_amount and (written[0].isupper() or sum(map(str.isdigit, written)) > 2):
            scanned.take("invoice_number", *match.span(), [match[0]])
    for match in patterns.MARKED_NUMBERS.finditer(scanned.masked):
        for index, number in enumerate(re.finditer(r"\d+", match[2])):
            is_only_one = index == 0 and not match[1].endswith("s ")
            if is_only_one or number[0] in names.invoices:
                _take_invoice(scanned, match.start(2) + number.start(), number[0], names)
    for match in patterns.NUMBER.finditer(scanned.masked):
        _take_number(scanned, match, names)
    for start, end, value in spelled_numbers(scanned.masked):
        _take_spelled(scanned, start, end, Decimal(value))
    scanned.mentions.sort(key=lambda mention: mention.start)
    return scanned


def currencies_named(word: str) -> frozenset[str] | None:
    name = fold(word)
    if name in CURRENCY_NAMES:
        return frozenset({CURRENCY_NAMES[name]})
    is_code = (word.isupper() and word not in patterns.NOT_CURRENCIES) or name in ("eur", "usd", "gbp")
    if is_code and is_currency_code(word.upper()):
        return frozenset({word.upper()})
    return SHARED_CURRENCY_NAMES.get(name)


def ends_in(number: str, digits: str) -> bool:
    """Give or take leading zeros: FAC-0042 ends in 42."""
    return re.search(rf"(?<!\d)0*{digits.lstrip('0') or 0}$", number) is not None


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(patterns.TYPOGRAPHY)
    return re.sub(r"[*`]|(?<![^\W_])_+|_+(?![^\W_])", "", re.sub(r"(?<=\d)\*(?=\d)", " x ", text))


def _lower(text: str) -> str:
    return text.lower() if text.isascii() else "".join(fold(c)[:1] or " " for c in text)


def _take_names(scanned: ScannedText, names: Names) -> None:
    """Longest first, and in the shorter forms that people use: `Acme` for Acme Corp, `0042` for FAC-0042."""
    forms: dict[tuple[str, str, bool], list[Decimal | Day | str]] = defaultdict(list)
    for number in sorted(names.invoices):
        whole = _lower(_plain(number))
        endings = [whole[match.end() :] for match in re.finditer(r"[-/ ]", whole)]
        for form in [whole] * (not whole.isdigit()) + [e for e in endings if re.match(r"0\d\d|\d{4}[-/]\d{3}", e)]:
            forms["invoice_number", form, False].append(number)
    for customer in sorted(names.customers | names.in_full_only):
        parts = _lower(_plain(customer)).split()
        for length in range(min(2, len(parts)), len(parts) + 1):
            if re.search(r"[^\W\d]", form := " ".join(parts[:length]).rstrip(",.")):
                forms["customer", form, length == 1 and customer in names.in_full_only].append(customer)
        for word in set(re.findall(r"[^\W\d]{3,}|\d+[a-z]+\b|\b[a-z]+\d\w*", " ".join(parts))):
            if word not in patterns.COMMON_WORDS and word not in MONTHS and customer in names.customers:
                forms["customer", word, True].append(customer)
    for label in names.labels:
        if re.search(r"\d", label) and re.search(r"[^\W\d]", label):
            forms["label", _lower(_plain(label)), False] = []

    for (kind, form, needs_capital), values in sorted(forms.items(), key=lambda item: -len(item[0][1])):
        for start, end in scanned.find(form):
            written = scanned.shown[start:end]
            if kind == "label":
                scanned.mask(start, end, LABEL)
            elif not needs_capital or not (written == form or written[0].islower() or currencies_named(written)):
                scanned.take(kind, start, end, values)


def _take_dates(scanned: ScannedText) -> None:
    def month_mark(match: re.Match[str]) -> str:
        word = match[0]
        doubtful = word in patterns.ALSO_ORDINARY_WORDS and scanned.shown[match.start()].islower()
        if word not in MONTHS or (doubtful and not patterns.YEAR_FOLLOWS.match(scanned.masked, match.end())):
            return word
        return chr(patterns.FIRST_MONTH_MARK + MONTHS[word] - 1) * len(word)

    marked = re.sub(r"[a-z]{2,10}", month_mark, scanned.masked)
    for pattern in patterns.DATES if marked != scanned.masked else patterns.DATES[: patterns.NUMERIC_DATES]:
        for match in pattern.finditer(marked):
            if FIGURE in scanned.masked[match.start() : match.end()]:
                continue
            _take_date(scanned, match)


def _take_date(scanned: ScannedText, match: re.Match[str]) -> None:
    parts = {name: text for name, text in match.groupdict().items() if text}
    year = int(parts["year"]) + 2000 * (len(parts["year"]) == 2) if "year" in parts else None
    written = parts["month"]
    month = int(written) if written.isdigit() else ord(written[0]) - patterns.FIRST_MONTH_MARK + 1
    if "either" in parts:
        day = int(parts["either"])
        scanned.take("date", *match.span(), [(year, month, day), (year, day, month)])
    elif "other" in parts:  # "1-7 January": two days share the month
        first, second = sorted(("day", "other"), key=match.start)
        scanned.take("date", match.start(), match.end(first), [(year, month, int(parts[first]))])
        scanned.take("date", match.start(second), match.end(), [(year, month, int(parts[second]))])
    else:
        scanned.take("date", *match.span(), [(year, month, int(parts["day"]) if "day" in parts else None)])


def _take_spelled(scanned: ScannedText, start: int, end: int, value: Decimal) -> None:
    """Only where a unit or currency follows. "Top five", "the two" and "por ciento" state nothing."""
    if patterns.FRAMES_A_NUMBER.search(scanned.masked[max(0, start - 12) : start]):
        return
    if unit := patterns.UNIT.match(scanned.masked, end):
        scanned.take(patterns.UNITS[unit[1]], start, end, [value])
    elif (suffix := patterns.SUFFIX.match(scanned.masked, end)) and (named := currencies_named(suffix[1])):
        kind = "number" if patterns.COUNTED_IN_CURRENCY.match(scanned.masked, suffix.end()) else "amount"
        scanned.take(kind, start, suffix.end(), [value]).currencies = named


def _take_invoice(scanned: ScannedText, start: int, digits: str, names: Names) -> None:
    endings = [n for n in sorted(names.invoices) if ends_in(n, digits)]
    scanned.take(
        "invoice_number", start, start + len(digits), [digits] if digits in endings or not endings else [*endings]
    )


def _take_number(scanned: ScannedText, match: re.Match[str], names: Names) -> None:
    start, end = match.span()
    digits = "".join(str(unicodedata.digit(c, c)) for c in match[0])
    values = list(dict.fromkeys(number_readings(digits).values()))
    rounded_to = None
    if scale := patterns.SCALE.match(scanned.masked, end):
        if values and len(values[0].as_tuple().digits) > 1:
            rounded_to = Decimal(patterns.SCALES[scale[1]]).scaleb(min(int(v.as_tuple().exponent) for v in values))
        values, end = [value * patterns.SCALES[scale[1]] for value in values], scale.end()

    currencies = None
    window = max(0, start - 8)
    prefix = patterns.PREFIX.search(scanned.masked[window:start])
    if prefix and (currencies := currencies_named(scanned.shown[window + prefix.start(1) : window + prefix.end(1)])):
        start = window + prefix.start(1)
    kind = "number"
    if suffix := patterns.SUFFIX.match(scanned.masked, end):
        named = currencies_named(scanned.shown[suffix.start(1) : suffix.end(1)])
        # In "EUR 5 USD 7" and "in 2026 $7" the sign belongs to the next number.
        following = scanned.masked[suffix.end() : suffix.end() + 2]
        is_year = re.fullmatch(r"20\d\d", digits)
        leads_on = following[:1].isdigit() or ((currencies or is_year) and following.lstrip(" ")[:1].isdigit())
        if named and not leads_on:
            currencies, end = named & currencies if currencies is not None else named, suffix.end()
        elif suffix[1] in patterns.CENTS:
            values, kind = [value / 100 for value in values], "amount"
    if currencies is not None:
        kind = "amount"
        if digits.isdigit() and patterns.COUNTED_IN_CURRENCY.match(scanned.masked, end):
            kind, end = "number", match.end()  # "7 euro customers", "2026 euro invoices"
    elif kind == "number" and (unit := patterns.UNIT.match(scanned.masked, end)):
        kind = patterns.UNITS[unit[1]]
        end = unit.end() if kind in ("percent", "days") else end

    before = f"\n{scanned.masked[:start]}"[-20:]
    is_known = digits in names.invoices and (len(digits) > 2 or patterns.ROW_START.search(before))
    if kind in ("number", "count") and currencies is None and (is_known or re.fullmatch(r"0\d\d+", digits)):
        is_count = kind == "count" and not patterns.ONE_INVOICE.match(scanned.masked, end)
        if digits[0] == "0" or not (is_count or patterns.LEADS_TO_A_QUANTITY.search(before)):
            _take_invoice(scanned, start, digits, names)
            return
    mention = scanned.take(kind, start, end, [*values])
    mention.currencies, mention.rounded_to = currencies, rounded_to
