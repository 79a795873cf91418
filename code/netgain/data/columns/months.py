"""Month names in other languages than English, from Babel's copy of the Unicode locale data."""

import re
import unicodedata
from functools import cache

import pyarrow as pa

LANGUAGES = "pt es fr de it nl ca ro pl cs ru uk el tr hu sv da nb fi id".split()  # noqa: SIM905
# 02/abr/2021, 2 de abril de 2021, abril 2021
NAMED_MONTH = r"^(\D{2,15}, )?(\d{1,4}\D{0,5}\pL{3}\D{0,15}|\pL{3}\D{0,15}(\d\d?\D{1,2})?)\d{2,4}(\D|$)"
_ENGLISH = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAY = re.compile(r"^\D+, ")
_WORD = re.compile(r"[\s./,-]*([^\W\d_]+)[\s./,-]*")
_FILLERS = ("de", "del", "d", "of", "er", "o", "as", "um", "г", "r")  # noqa: RUF001


def find_months(values: pa.Array) -> dict[str, int]:
    """The month names of the language that knows most of these values' words; none if English does."""
    step = max(1, len(values) // 500)
    texts = (_WEEKDAY.sub("", value) for value in values[::step].to_pylist())
    words = {_plain(word) for text in texts for word in _WORD.findall(text)}
    if words <= {*_month_names("en"), "am", "pm"}:
        return {}
    best = max(("en", *LANGUAGES), key=lambda language: len(words & _month_names(language).keys()))
    return {} if best == "en" else _month_names(best)


def in_english(values: pa.Array, months: dict[str, int]) -> pa.Array:
    """`02/abr/2021` and `2 de abril de 2021` become `02 Apr 2021` and `2 Apr 2021`."""

    @cache
    def translated(found: str, word: str) -> str:
        month = months.get(_plain(word))
        return f" {_ENGLISH[month - 1]} " if month else " " if _plain(word) in _FILLERS else found

    if not months:
        return values
    texts = (_WEEKDAY.sub("", value) for value in values.to_pylist())
    english = (_WORD.sub(lambda match: translated(match[0], match[1]), text) for text in texts)
    return pa.array([" ".join(text.split()) for text in english], values.type)


@cache
def _month_names(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    names = {
        _plain(name): month
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for month, text in get_month_names(width, context, language).items()
        for name in _WORD.findall(text)[-1:]
    }
    starts = {(name[:3], month) for name, month in names.items()}
    return {start: month for start, month in sorted(starts) if sum(start == other for other, _ in starts) == 1} | names


def _plain(word: str) -> str:
    """Without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(c))
