"""A reminder, in words. Every figure in it comes from the ledger."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from string import Template
from typing import TYPE_CHECKING

from invoice_cli.language.letterhead import Letterhead
from invoice_cli.layout import one_line
from invoice_cli.ledger.chasing import Account, Debt
from invoice_cli.ledger.history import Tone
from invoice_cli.ledger.interest import Claim
from invoice_cli.ledger.money import Money, minor_digits
from invoice_cli.ledger.position import Position
from invoice_cli.ledger.records import Invoice

if TYPE_CHECKING:
    from invoice_cli.language.formats import Language

_is_code = re.compile("[A-Z]{3}").fullmatch
_NUMBERS_IN_SUBJECT = 3
_ENDINGS = {"final": ("already_paid", "final_closing"), "before_action": ("proof", "formal_closing")}
_PARAGRAPHS = "greeting opening invoices total_line copies message request payment closing signature".split()
PLACEHOLDERS = (*_PARAGRAPHS, "customer", "total", "pay_by", "payment_details", "sender")
_USUAL_TEMPLATE = "\n\n".join(f"${name}" for name in _PARAGRAPHS)


@dataclass
class Letter:
    language: "Language"
    account: Account
    name: str  # as they are greeted
    address: str
    number_of: Callable[[Invoice], str]  # as the customer knows it
    tone: Tone
    written_on: date
    pay_by: date
    message: str
    claims: list[Claim] = field(default_factory=list)  # of interest, one for each currency
    copied: list[Invoice] = field(default_factory=list)  # those with a copy attached
    wishes: str = ""  # the options that the user gave for it, to be kept with its draft

    @property
    def overdue(self) -> list[Position]:
        return [position for debt in self.account.owing for position in debt.overdue]

    def total(self, claims: Iterable[Claim]) -> str:
        """One amount for each currency, with what these claim."""
        claimed = {claim.currency: claim.total() for claim in claims}
        amounts = (debt.to_chase for debt in self.account.owing)
        return " + ".join(self.money(one.units + claimed.get(one.currency, 0), one.currency) for one in amounts)

    def money(self, units: int, currency: str | None) -> str:
        return _money_writer(self.language, currency, units < 0)(units)

    def say(self, name: str, **values: str) -> str:
        count = len(self.account.dunned)
        return self.language.fill(self.language.phrase(f"letter.{name}", count), lambda blank, _: values[blank])


def in_a_letter(language: "Language", money: Money) -> str:
    return _money_writer(language, money.currency, money.units < 0)(money.units)


@cache
def _money_writer(language: "Language", currency: str | None, is_negative: bool) -> Callable[[int], str]:
    """Babel is too slow to ask for each amount. It gives a bare sign only where readers would know the currency."""
    if not currency or not _is_code(currency):
        return lambda units: language.amount(Money(units, currency))
    from babel import numbers

    locale = language.phrase("letter.locale")
    before, after = re.split(r"1[.,]?0*", numbers.format_currency(-1 if is_negative else 1, currency, locale=locale))
    before += "\u00a0" if before[-1:].isalpha() else ""
    group, decimal = numbers.get_group_symbol(locale), numbers.get_decimal_symbol(locale)
    digits = minor_digits(currency)

    def write(units: int) -> str:
        whole, fraction = divmod(abs(units), 10**digits)
        grouped = f"{whole:,}".replace(",", group)
        return f"{before}{grouped}{decimal}{str(fraction).zfill(digits)}{after}" if digits else before + grouped + after

    return write


def placeholders_in(template: str) -> list[str]:
    return Template(template).get_identifiers()


def template_for(tone: Tone, letterhead: Letterhead) -> str:
    """The user's own words were not written for a letter before action."""
    return f"$heading\n\n{_USUAL_TEMPLATE}" if tone == "before_action" else letterhead.template_text or _USUAL_TEMPLATE


def write_letter(letter: Letter, letterhead: Letterhead) -> tuple[str, str]:
    """The subject and the body. A template may give its own subject on a first line of `Subject: …`."""
    subject, template = _subject(letter, letterhead.sender), template_for(letter.tone, letterhead)
    values = _values(letter, letterhead)
    if own := re.match(r"(?i)subject:(.*)\n*", template):
        subject, template = Template(own[1]).safe_substitute(values), template[own.end() :]
    body = Template(template).safe_substitute(values)
    return " ".join(subject.split()), re.sub(r"\n{3,}", "\n\n", body).strip()


def write_for_a_model(letter: Letter, letterhead: Letterhead) -> tuple[str, str]:
    """The usual letter, without anyone's contact or bank details. Nothing of the user's template is in it."""
    stand_ins = Letterhead(
        signature="[signature]" if letterhead.signature or letterhead.sender else "",
        payment_details="[payment details]" if letterhead.payment_details else "",
    )
    return write_letter(replace(letter, address=""), stand_ins)


def _subject(letter: Letter, sender: str) -> str:
    numbers = list(filter(None, (letter.number_of(position.invoice) for position in letter.overdue)))
    is_cut = len(numbers) > _NUMBERS_IN_SUBJECT
    named = ", ".join(numbers[:_NUMBERS_IN_SUBJECT]) + "..." if is_cut else letter.language.listed(numbers)
    what = letter.say("subject", numbers=one_line(named)).strip()
    subject = letter.say(f"{letter.tone}_subject", what=what)
    return letter.say("subject_from", subject=subject, sender=sender) if sender else subject


def _values(letter: Letter, letterhead: Letterhead) -> dict[str, str]:
    say, customer, total = letter.say, one_line(letter.name), letter.total(letter.claims)
    pay_by, details = letter.language.date(letter.pay_by), letterhead.payment_details.strip()
    ending = _ENDINGS.get(letter.tone, ("already_paid", "closing"))
    copied = ", ".join(one_line(letter.number_of(invoice)) for invoice in letter.copied)
    blocks = (f"{letterhead.sender}\n{letterhead.address}", f"{customer}\n{letter.address}")
    return {
        "heading": "\n\n".join([*map(_postal, blocks), say("date_line", day=letter.language.date(letter.written_on))]),
        "greeting": say("greeting" if customer and letter.tone != "before_action" else "formal", customer=customer),
        "opening": say(f"{letter.tone}_opening"),
        "invoices": "\n".join(line for debt in letter.account.owing for line in _lines(letter, debt)),
        "total_line": "\n\n".join([*_claims(letter), say("total", total=total), *_overpayments(letter)]),
        "copies": letter.language.phrase("letter.copies", len(letter.copied)).format(numbers=copied) if copied else "",
        "message": " ".join(letter.message.split()),
        "request": " ".join([*_history(letter), say(f"{letter.tone}_request", pay_by=pay_by)]),
        "payment": f"{say('payment')}\n{details}" if details else "",
        "closing": "\n\n".join(map(say, ending)),
        "signature": letterhead.signature.strip() or letterhead.sender,
        "customer": customer,
        "total": total,
        "pay_by": pay_by,
        "payment_details": details,
        "sender": letterhead.sender,
    }


def _postal(address: str) -> str:
    return "\n".join(one_line(line.strip()) for line in address.splitlines() if line.strip())


def _lines(letter: Letter, debt: Debt) -> Iterator[str]:
    """A run may list 100,000 invoices, so the phrases are looked up once."""
    language = letter.language
    item, part_of = language.phrase("letter.item"), language.phrase("letter.part_of")
    money = _money_writer(language, debt.currency, False)
    for position in debt.overdue:
        invoice, overdue = position.invoice, position.overdue
        facts = [
            letter.number_of(invoice) or letter.say("unnumbered"),
            _fact(language, "dated", invoice.issue_date),
            invoice.order_number and _fact(language, "order", invoice.order_number),
            invoice.payment_reference and _fact(language, "reference", invoice.payment_reference),
            _fact(language, "due", position.due_date),
        ]
        line = item.format(what=one_line(", ".join(filter(None, facts))), amount=money(overdue))
        if overdue < invoice.total_cents:
            line += " " + part_of.format(total=money(invoice.total_cents))
        yield line
    for position in debt.credit_notes:
        what = letter.say("credit", number=one_line(letter.number_of(position.invoice))).strip()
        yield letter.say("item", what=what, amount=letter.money(-(position.balance or 0), debt.currency))


@cache
def _fact(language: "Language", name: str, value: date | str | None) -> str:
    text = language.date(value) if isinstance(value, date) else value
    return language.phrase(f"letter.{name}").format(value=text) if text else ""


def _claims(letter: Letter) -> Iterator[str]:
    """The debt, and then what it bears, with the working."""
    if not letter.claims:
        return
    language, say = letter.language, letter.say
    numbers = {p.invoice.invoice_number: one_line(letter.number_of(p.invoice)) for p in letter.overdue}
    yield say("debt", total=letter.total([]))
    for claim in letter.claims:
        lines = [say("interest", amount=letter.money(claim.interest(), claim.currency))]
        for spell in claim.spells:
            days = f"{language.date(spell.start, short=True)} – {language.date(spell.end, short=True)}"
            factors = (letter.money(spell.balance, claim.currency), language.percent(spell.rate), f"{spell.days}/365")
            lines.append(say("item", what=f"{numbers[spell.invoice_number]}, {days}", amount=" × ".join(factors)))
        if fees := claim.fees():
            lines += ["", say("fees", amount=letter.money(sum(fees.values()), claim.currency))]
            lines += [say("item", what=numbers[n], amount=letter.money(fee, claim.currency)) for n, fee in fees.items()]
        yield "\n".join(lines)
    source = letter.claims[0].terms.source
    yield f"{say('by_law', source=source) if source else say('by_contract')} {say('still_running')}"


def _overpayments(letter: Letter) -> Iterator[str]:
    """An overpayment is the customer's to direct, so it is mentioned and not deducted."""
    for debt in letter.account.owing:
        if debt.overpaid:
            yield letter.say("overpaid", amount=letter.money(debt.overpaid, debt.currency))


def _history(letter: Letter) -> Iterator[str]:
    step, language = letter.account.step, letter.language
    if step.sent_on:
        days = [letter.say("on_day", day=language.date(day)) for day in dict.fromkeys(step.sent_on)]
        yield letter.say("earlier", days=language.listed(days))
    if step.broken_promise:
        yield letter.say("broken_promise", day=language.date(step.broken_promise))
