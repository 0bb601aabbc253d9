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
_YEARLY = frozenset("year yearly annual annually annum p anual ano annuel jahr jahrlich annuo anno".split())
_PERIODS = "month week day quarter mes semana dia mois semaine jour monat woche tag mese settimana giorno".split()
_NOT_YEARLY = re.compile(
    r"\b(?:monthly|weekly|daily|quarterly|mensu|mensal|mensil|semanal|diari|monatlich|wochentlich|taglich|pcm\b"
    r"|(?:a|al|ao|cada|chaque|each|every|im|ogni|par|per|por|pro) "
    rf"(?:{'|'.join(_PERIODS)})\b"
    r"(?! (?:late|ago|overdue)))"
    r"|/ ?(?:mo|me|we|day|dia|jour|tag)"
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
    padded, names_a_shorter_period = ["", *said, "", ""], _NOT_YEARLY.search(fold(question))
    for at, word in enumerate(said):
        before, _, after, later = padded[at : at + 4]
        readings = () if re.match(r"0\d", word) else number_readings(word).values()  # 0042 is an invoice
        if after in _PERCENT or before in _RATE or len(said) == 1:
            if later in _YEARLY or not (names_a_shorter_period or later in _PERIODS):
                yield from (("rate", number) for number in readings)
        elif before in _FEE | _PLUS or after in _FEE:
            yield from (("fee", number) for number in readings)


def _is_money(word: str) -> bool:
    return word in CURRENCY_NAMES or word in SHARED_CURRENCY_NAMES or word.upper() in COMMON_CURRENCIES
