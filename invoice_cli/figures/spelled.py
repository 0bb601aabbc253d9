"""Numbers written as English or Spanish words."""

import re
from collections.abc import Iterator

_SERIES = (
    (1, 1, "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"),
    (16, 1, "sixteen seventeen eighteen nineteen"),
    (20, 10, "twenty thirty forty fifty sixty seventy eighty ninety"),
    (1, 1, "un/una/uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis"),
    (17, 1, "diecisiete dieciocho diecinueve veinte veintiun/veintiuna veintidos veintitres veinticuatro"),
    (25, 1, "veinticinco veintiseis veintisiete veintiocho veintinueve"),
    (30, 10, "treinta cuarenta cincuenta sesenta setenta ochenta noventa"),
    (100, 100, "cien/ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos ochocientos"),
    (900, 100, "novecientos"),
)
_VALUES = {
    word: first + step * index
    for first, step, words in _SERIES
    for index, forms in enumerate(words.split())
    for word in forms.split("/")
}
_THOUSANDS = ("thousand", "mil")


def spelled_numbers(text: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and value of each. "One" alone is left out, since it is as often an article."""
    runs: list[list[re.Match[str]]] = []
    for word in re.finditer(r"[a-z]+", text):
        if word[0] in _VALUES or word[0] in (*_THOUSANDS, "hundred"):
            if runs and _continues(runs[-1][-1], word):
                runs[-1].append(word)
            else:
                runs.append([word])
    for run in runs:
        if (value := _value([word[0] for word in run])) > 1:
            yield run[0].start(), run[-1].end(), value


def _continues(last: re.Match[str], word: re.Match[str]) -> bool:
    """`Hundred and five` and `treinta y dos` are each one number; `two and three` is not."""
    gap = word.string[last.end() : word.start()]
    return gap in (" ", "-") or (gap in (" and ", " y ") and _VALUES.get(last[0], 100) >= 30)


def _value(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word in _THOUSANDS:
            total, group = total + (group or 1) * 1000, 0
        else:
            group = (group or 1) * 100 if word == "hundred" else group + _VALUES[word]
    return total + group
