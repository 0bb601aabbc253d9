"""Arguments that only the user can give: a rate, a fee, a law, a letter's paragraph. A model may only pass them on."""

import re
from collections.abc import Iterator
from decimal import Decimal

from invoice_cli import language
from invoice_cli.notation import COMMON_CURRENCIES, CURRENCY_NAMES, SHARED_CURRENCY_NAMES, number_readings
from invoice_cli.text import fold, words
from invoice_cli.tools import Call

# The digits of an invoice number or a date stay in their word, and so are no number.
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*(?![.,/-]?\d)|[\w#]+(?:[-/.,]\d\w*)*|[%,;.?+]")
# What may stand between a number and the word that says what it is. A currency may too.
_LINKS = frozenset("a an al ao as at d de del di each im in is late of par per por pour pro von".split())
_PERCENT = frozenset("% percent pct cent ciento cento percento prozent".split())
_RATE = frozenset("rate tipo tasa taux zinssatz taxa tasso".split())
_NOT_YEARLY = frozenset(
    """month monthly week weekly day daily mes mensual semana semanal dia diario mois mensuel semaine jour monat
    monatlich woche tag mensal mese mensile settimana giorno""".split()
)
_FEE = frozenset(
    """fee fees fee_each charge compensation costs recargo gastos comision compensacion indemnizacion frais indemnite
    forfaitaire gebuhr mahngebuhr pauschale kosten custos encargos indenizacao spese penale commissione""".split()
)
_PLUS = frozenset("+ plus add adding mas zuzuglich mais piu".split())
_SET_OFF = re.compile(r"""(?=:(.+)|["“„«]([^"“”«»]+)["“”»]|(?<!\w)['‘](.+?)['’](?!\w))""", re.DOTALL)


def made_up(call: Call, questions: list[str]) -> list[str]:
    """The names of those that are in none of the conversation's questions."""
    if call.is_malformed:
        return []
    if call.tool == "reminder" and (paragraph := call.argument("message")):
        # Words lifted from the middle of a sentence may be ones that the user forbade.
        dictated = [words("".join(found)) for question in questions for found in _SET_OFF.findall(question)]
        return [] if words(str(paragraph)) in dictated else ["message"]
    if call.tool == "late_interest":
        typed = {found for question in questions for found in _rates_and_fees(question)}
        given = {name: call.argument(name) for name in ("rate", "fee", "fee_each")}
        names = [name for name, value in given.items() if value is not None and not _is_among(name, value, typed)]
        law = str(call.argument("law") or "")
        return names + (["law"] if law and not _names_country(law.strip().upper(), "\n".join(questions)) else [])
    return []


def _names_country(code: str, text: str) -> bool:
    """By its code, its name or its language's, with any ending: "UK", "Spain", "la ley española"."""
    names = []
    for locale in (language.load(own).locale for own in language.CODES):
        names.append(locale.territories.get("GB" if code == "UK" else code))
        names.append(locale.languages.get({"UK": "en", "IE": "ga"}.get(code, code.lower())))
    said = " " + " ".join(words(text))
    # In small letters the other codes are words: es, de, it.
    is_coded = code in re.findall(r"\w+", text.upper() if code == "UK" else text)
    return is_coded or any(" " + " ".join(words(name)).rstrip("o") in said for name in names if name)


def _is_among(name: str, value: object, typed: set[tuple[str, Decimal]]) -> bool:
    number = Decimal(str(value))
    return number.is_finite() and (name.removesuffix("_each"), number) in typed


def _rates_and_fees(question: str) -> Iterator[tuple[str, Decimal]]:
    """Each number that the words beside it call a yearly rate or a fee. One that is all of a reply is a rate."""
    said = [word for word in _TOKEN.findall(fold(question).rstrip(" .?")) if word not in _LINKS and not _is_money(word)]
    padded = ["", "", *said, "", ""]
    for at, word in enumerate(said):
        earlier, before, _, after, later = padded[at : at + 5]
        readings = number_readings(word).values()
        if after in _PERCENT or before in _RATE or len(said) == 1:
            if _NOT_YEARLY.isdisjoint((earlier, before, after, later)):
                yield from (("rate", number) for number in readings)
        elif before in _FEE | _PLUS or after in _FEE:
            yield from (("fee", number) for number in readings)


def _is_money(word: str) -> bool:
    return word in CURRENCY_NAMES or word in SHARED_CURRENCY_NAMES or word.upper() in COMMON_CURRENCIES
