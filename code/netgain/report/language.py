"""The report's language. Messages are written in English, and `locale/` holds their translations."""

import gettext as standard_gettext
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol, get_group_symbol

CATALOGS = Path(__file__).parent / "locale"
LOCALES = {"en": "en_GB", "pt": "pt_BR"}

_language = ContextVar("language", default="en")


@contextmanager
def using(language: str) -> Iterator[None]:
    """Outside such a block, as in the console, everything is English."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def current() -> str:
    return _language.get()


@cache
def _translations(language: str) -> standard_gettext.NullTranslations:
    translations = standard_gettext.NullTranslations()
    for path in sorted((CATALOGS / LOCALES[language]).glob("*.po")):
        compiled = io.BytesIO()
        write_mo(compiled, read_po(io.BytesIO(path.read_bytes())))
        translations.add_fallback(standard_gettext.GNUTranslations(io.BytesIO(compiled.getvalue())))
    return translations


def gettext(message: str, /, **values: object) -> str:
    """The message in the current language, with `values` in its `%(name)s` places. A percent sign is `%%`."""
    return _translations(current()).gettext(message) % values


def ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    """`%(num)s` is the count."""
    return _translations(current()).ngettext(singular, plural, count) % (values | {"num": marks(f"{count:,}")})


def pgettext(context: str, message: str, /, **values: object) -> str:
    """For English words that have more than one translation."""
    return _translations(current()).pgettext(context, message) % values


_ = gettext


def N_(message: str) -> str:
    """Marks a constant for the catalog. `_` translates it where it is used."""
    return message


def marks(number: str) -> str:
    """A number as Python formats it, such as `1,234.5`, with the language's decimal and thousands marks."""
    return number.translate(_marks(current()))


@cache
def _marks(language: str) -> dict[int, str]:
    return {ord("."): get_decimal_symbol(LOCALES[language]), ord(","): get_group_symbol(LOCALES[language])}


def joined(items: Sequence[str], word: Literal["and", "or"] = "and") -> str:
    return format_list(items, "or" if word == "or" else "standard", LOCALES[current()])
