"""Who a letter is from, whom it goes to, and how they like their letters."""

import re
from decimal import Decimal
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from invoice_cli.language import Code
from invoice_cli.ledger.interest_terms import InterestSettings
from invoice_cli.ledger.records import Ledger

MOST_DAYS_TO_PAY = 365
_ADDRESS = r"[A-Za-z0-9_][A-Za-z0-9._%+'&-]*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"


def addresses_in(text: str | None) -> list[str]:
    """Only plain addresses on the first line, so that nothing in a cell can become another header."""
    first_line = next(iter((text or "").strip().splitlines()), "")
    found = [word.removeprefix("mailto:") for word in re.split(r"[\s,;/<>()]+", first_line)]
    return list(dict.fromkeys(word for word in found if re.fullmatch(_ADDRESS, word)))


def recipients(ledger: Ledger, customer: str | None) -> list[str]:
    return addresses_in(ledger.contact_of(customer).email)


class LetterSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The `[letters]` table of `invoice.toml`."""

    sender: str = ""
    email: str = ""
    address: str = ""
    signature: str = ""
    payment_details: str = ""
    language: Code | None = None
    pay_within_days: Annotated[int, Meta(ge=0, le=MOST_DAYS_TO_PAY)] = 10
    minimum: Decimal = Decimal(0)  # no letter for less, in whatever currency is owed
    template: str = ""  # its file
    languages: dict[str, Code] = {}  # by customer
    cc: str | list[str] = ""
    attachments: str = ""  # the folder of invoice copies

    def __post_init__(self) -> None:
        if not self.minimum.is_finite() or self.minimum < 0:
            raise ValueError("`minimum` must be an amount of zero or more")
        if self.cc and len(self.copied_to()) < max(1, str(self.cc).count("@")):
            raise ValueError("`cc` must be email addresses")

    def copied_to(self) -> list[str]:
        return addresses_in(self.cc if isinstance(self.cc, str) else ", ".join(self.cc))


class Letterhead(LetterSettings, frozen=True):
    """The table, and what is loaded beside it."""

    template_text: str = ""
    interest: InterestSettings = InterestSettings()
    unknown_names: tuple[str, ...] = ()  # in `languages`: each fits no customer, or several

    def for_customers_of(self, ledger: Ledger) -> "Letterhead":
        """With each customer named as the books do, however the user typed it."""
        named, unknown = {}, []
        for typed, code in self.languages.items():
            if len(names := ledger.names.matching(typed)) == 1:
                named[names[0]] = code
            else:
                unknown.append(typed)
        return replace(self, languages=named, unknown_names=tuple(unknown))
