"""How figures are written. These run on text without case or accents."""

import re

TYPOGRAPHY = {
    **dict.fromkeys(map(ord, "‐‑‒–—―−"), "-"),
    **dict.fromkeys([0xAD, 0x61C, 0x2060, 0xFEFF, *range(0x200B, 0x2010), *range(0x202A, 0x202F)], ""),
    **dict.fromkeys([*range(1, 9), *range(0xE000, 0xE00C)], " "),
}

UNITS = {
    word: kind
    for kind, words in {
        "percent": "%, percent, per cent, por ciento, pct",
        "days": "days, day, dias, dia, jours, tage, tagen, giorni, dagen, dies",
        "count": "invoices, invoice, facturas, factura, customers, customer, clients, client, clientes, cliente, "
        "payments, payment, pagos, pago, cobros, cobro, drafts, draft, borradores, borrador, debtors, deudores, "
        "rows, filas, records, registros, currencies, monedas, numbers, numeros",
    }.items()
    for word in words.split(", ")
}
_ADJECTIVE = r"(?:(?:open|overdue|unpaid|paid|outstanding|issued|other|more|late|calendar|otras|otros) )?"
_UNIT_WORDS = "|".join(sorted(UNITS, key=len, reverse=True))
UNIT = re.compile(rf"[ -]?{_ADJECTIVE}({_UNIT_WORDS})(?![a-z])")
FRAMES_A_NUMBER = re.compile(r"\b(?:top|first|last|next|past|por|primer[oa]s|ultim[oa]s|proxim[oa]s) $")
COUNTED_IN_CURRENCY = re.compile(rf" {_ADJECTIVE}(?:invoices|customers|clients|debtors|payments|drafts)\b")

NUMBER = re.compile(r"\d{1,3}(?:[ '’]\d{3}(?!\d|[.,]\d{3}[.,]))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*")
SCALES = {"k": 10**3, "mil": 10**3, "thousand": 10**3, "m": 10**6, "million": 10**6, "millones": 10**6}
SCALE = re.compile(r" ?(k|m|mil|thousand|million|millones)\b(?: de\b)?")
CENTS = ("cents", "centimos", "centavos")
PREFIX = re.compile(r"(?<![a-z])((?:[a-z]{1,2})?[$€£¥₹]|[a-z]{2,3}) ?[-+(]?$")
SUFFIX = re.compile(r"\)? ?((?:us|ca|au|nz|mx|jp)?[$€£¥₹](?:us\b)?|[a-zł]{2,8})(?![a-z])")
NOT_CURRENCIES = {"ALL", "TOP", "TRY", "IVA", "VAT", "TAX", "DUE", "AND", "FAC", "INV"}
_WHOLE = r"\d+(?![.,]?\d| ?(?:[$€£¥](?! ?\d)|%|eur|usd|gbp|dol|days|dias))"
MARKED_NUMBERS = re.compile(
    rf"(#|\b(?:invoice|factura|fra\.?)(?: (?:n[o°]?\.?|number|numero|num\.?))? |\b(?:invoices|facturas) )"
    rf"({_WHOLE}(?:(?:,|,? and| y) {_WHOLE})*)"
)
ONE_INVOICE = re.compile(r" (?:invoice|payment|customer)\b")
LEADS_TO_A_QUANTITY = re.compile(r"\b(?:in|owes?|debe|has|paid|total) $")
ROW_START = re.compile(r"\n[ |\x03•-]*$")
CODE = re.compile(r"(?<![^\W_])([a-z]+)((?:[-/][a-z]+)*[-/])?(?(2)\d|\d\d)(?:[a-z\d]|[-/](?=[a-z]*\d))*")

# Not followed by more digits, or by what would make it money, a share or a count.
_BARE = r"(?![.,]?\d| \d{3}(?:[.,]\d\d| ?€| eur)| ?(?:[$€£¥](?!\d)|%|eur|usd|gbp|jpy|kwd|dol))"
_EDGE = r"(?:30|60|90|91|120)"
LABELS = re.compile(
    "|".join(
        [
            r"(?m:^[ >#-]*\d{1,3}[.)] )|(?<= )\(?\d\)(?<![\d(]\d\))(?= )",  # list numbering
            r"\b[a-z]+(?:_[a-z\d]+)+\b",  # names of fields and periods
            rf"\b(?:top|first|last|next|past|primer[oa]s|ultim[oa]s|proxim[oa]s|week|semana)[ -]"
            rf"\d{{1,3}}{_BARE}(?![-/]\d| de )"
            r"(?= (?:[a-z]+ )?(?:day|dia|week|semana|month|mes|debtor|deudor|customer|client|invoice|factura|pa)"
            r"| ?[:(,.]| by| are| owe| acc)",
            rf"\b(?:20\d\d[- ]?)?(?:[qt][1-4]|[1-4]t|[hs][12])\b(?:[ /-](?:de |of )?20\d\d{_BARE})?",
            r"\b\d\.?(?:st|nd|rd|th|er|o|a|°) (?=quarter|trimestre|semestre|place|puesto|largest)",
            rf"(?<![\d.,/$€£-])(?:0|1|30|31|60|61|91) ?(?:-|to|a|and|y) ?{_EDGE}{_BARE}",
            rf"(?<![\d.,$€£]){_EDGE}(?: ?\+| (?:days |dias )?(?:or more|and over|or older|o mas|plus))",
            rf"(?:(?:(?:less|fewer) than|under|within|up to|hasta|menos de)[ -]|[>+≥<] ?){_EDGE}{_BARE}",
            rf"(?:over|than|beyond|mas de|superior a)[ -]{_EDGE}{_BARE}(?! days| dias)",
        ]
    )
)

# Month names are replaced by private-use characters first, which keeps these patterns small.
FIRST_MONTH_MARK = 0xE000
ALSO_ORDINARY_WORDS = {"may", "march", "mar", "marc", "marco", "out", "set", "ago", "ag", "des", "gen", "mag"}
YEAR_FOLLOWS = re.compile(r"\.?[ -](?:del? )?20\d\d\b")
_MONTH = r"(?P<month>[\ue000-\ue00b]+)"
_ORDINAL = r"(?:st|nd|rd|th|er|\.?o|°|\.)?"
_YEAR = rf"(?P<year>(?:19|20)\d\d){_BARE}"
_THEN_YEAR = rf"(?:(?:\.?,? (?:del? |of )?|[-/]){_YEAR})?"
_TO = r"(?: ?- ?| (?:to|al|a|and|y|through) (?:el |the )?)"
_START = r"(?<![\d$€£¥])(?<!\d[.,])"
NUMERIC_DATES = 5
DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?<![\d])(?P<year>\d{4})([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?)(?![\d/]|-\d(?!\d{3}-))",
        r"(?<![\d])(?P<either>\d\d?)([-/.]) ?(?P<month>\d\d?)\2 ?(?P<year>\d{4}|\d\d)(?![\d/]|[.,]\d)",
        r"(?<![\w/-])(?P<year>20\d\d)-(?P<month>0\d|1[0-2])(?![\d/-])",
        r"(?<![\w/])(?P<month>0?\d|1[0-2])/(?P<year>20\d\d)(?![\d/])",
        rf"(?<![\w/.,])(?P<either>[0-3]?\d)/(?P<month>[0-3]?\d)(?![\d/]|[.,]\d| {_ADJECTIVE}(?:invoices|facturas))",
        rf"{_START}(?:(?P<other>\d\d?){_ORDINAL}{_TO})?(?P<day>\d\d?){_ORDINAL}"
        rf"(?: (?:de |of |d['’])?|[-/])?{_MONTH}{_THEN_YEAR}",
        rf"{_MONTH}\.? (?:the )?(?P<day>\d\d?){_BARE}(?! {_ADJECTIVE}(?:invoices|days|payments|facturas|customers))"
        rf"(?:st|nd|rd|th)?(?:{_TO}(?P<other>\d\d?){_BARE}(?![a-z]*[ ][\ue000-\ue00b]| [a-z]+s\b)"
        rf"(?:st|nd|rd|th)?)?{_THEN_YEAR}",
        rf"{_MONTH}(?:\.?,? (?:del? |of )?|[-/]){_YEAR}",
    )
]

# Words of company names that do not, alone, name a customer.
COMMON_WORDS = set(
    """the and los las del ltd llc inc corp gmbh company group grupo total net new one all top first next open paid
    current invoice due bill balance best will please thank thanks credit payment date late you your factura saldo
    pago fecha""".split()
)
