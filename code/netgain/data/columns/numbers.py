"""Numbers as people write them: `1,234.5`, `1.234,5`, `12%`, `$30`, `(7)`, `€1.5M`."""

import re
import unicodedata
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.data.columns.text import matches

Mark = Literal[".", ","]

CURRENCY = r"(?:[A-Z]{0,2}\$|\p{Sc})"
ACCOUNTING_ZERO = rf"^{CURRENCY}[\s\x{{a0}}]*-$|^-[\s\x{{a0}}]*{CURRENCY}$"  # how a spreadsheet shows 0 among amounts
_EXPONENT = r"([eE][-+]?\d+)?"
_WITH_POINT = rf"^[-+]?(((\d+\.?\d*|\.\d+){_EXPONENT})|[1-9]\d{{0,2}}(,\d\d)*(,\d{{3}})+(\.\d*)?|(?i:inf|infinity))$"
_WITH_COMMA = rf"^[-+]?((\d+(,\d+)?|,\d+){_EXPONENT}|[1-9]\d{{0,2}}(\.\d{{3}})+(,\d*)?|(?i:inf|infinity))$"
EITHER_WAY = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"  # a thousand and more, or one and a bit

# Each rewrites one habit into the plain spelling.
_REWRITES = (
    (r"^\((.+)\)$", r"-\1"),  # accountants' negatives
    (rf"^([-+]?) ?{CURRENCY} ?| ?{CURRENCY}$", r"\1"),
    (r"^([^-]+)-$", r"-\1"),
    (r"^([-+]?\d{1,3})[ '](\d{3})(?:[ '](\d{3}))?(?:[ '](\d{3}))?([.,]\d+)?$", r"\1\2\3\4\5"),
)
_SUFFIXES = {
    "e3": "[kK]|mil|thousand",
    "e6": "[mM]|MM|mn|mi|million|milh[ãa]o|milh[õo]es",
    "e9": "[bB]|bn|bi|billion|bilh[ãa]o|bilh[õo]es",
    "e12": "T|tn|trillion",
}
_SIGNS = str.maketrans("\u2212\u2013\u2019", "--'")


def plain_numbers(values: pa.Array) -> np.ndarray | None:
    """The values as floats if every one is spelled as a program writes it, which is the common and fast case."""
    try:
        values.slice(0, 50).cast(pa.float64())  # a failing cast is slow, so fail on few
        return values.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None


class WrittenNumbers:
    """Distinct values, and what each would mean with a decimal point and with a decimal comma (NaN if nothing)."""

    def __init__(
        self, values: pa.Array, unit: str = "", *, suffixes: bool = False, endings: dict[str, int] | None = None
    ) -> None:
        text, exponents = _to_ascii(values), []
        for ending, power in (endings or {}).items():
            pattern = rf"(?i)(\d) ?{re.escape(unicodedata.normalize('NFKC', ending))}$"
            exponents.append((f"e{power}", matches(text, pattern)))
            text = pc.replace_substring_regex(text, pattern, r"\1")
        if unit:
            text = pc.utf8_trim_whitespace(pc.replace_substring(text, unicodedata.normalize("NFKC", unit), ""))
        percent = matches(text, r"^[^eEiI]+%$")
        text = pc.if_else(percent, pc.utf8_rtrim(text, " %"), text)
        exponents.append(("e-2", percent))
        for exponent, suffix in _SUFFIXES.items() if suffixes else ():
            exponents.append((exponent, matches(text, _with_suffix(suffix))))
            text = pc.replace_substring_regex(text, _with_suffix(suffix), r"\1\2")
        if matches(text, r"[^-+.,\d]|-$").any():
            for pattern, replacement in _REWRITES:
                text = pc.replace_substring_regex(text, pattern, replacement)
        self.with_point = _to_floats(pc.replace_substring(text, ",", ""), matches(text, _WITH_POINT), exponents)
        swapped = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
        self.with_comma = _to_floats(swapped, matches(text, _WITH_COMMA), exponents)
        self.either_way = matches(text, EITHER_WAY)
        self.has_point = matches(text, r"\.")
        self.needs_point = ~np.isnan(self.with_point) & np.isnan(self.with_comma)
        self.needs_comma = np.isnan(self.with_point) & ~np.isnan(self.with_comma)
        self.is_number = ~np.isnan(self.with_point) | self.needs_comma

    @staticmethod
    def has_suffix(values: pa.Array) -> np.ndarray:
        return matches(pc.utf8_trim_whitespace(_to_ascii(values)), _with_suffix("|".join(_SUFFIXES.values())))

    def read(self, decimal: Mark, *, grouped: bool | np.ndarray) -> np.ndarray:
        """A value that can mean one thing only means that. `grouped` says that points separate thousands."""
        use_comma = self.needs_comma
        if decimal == ",":
            use_comma = use_comma | (self.either_way & (grouped | ~self.has_point))
        return np.where(use_comma, self.with_comma, self.with_point)


def _with_suffix(suffix: str) -> str:
    return rf"^([^eE]*\d) ?(?:{suffix})((?: ?{CURRENCY})?\)?)$"


def _to_ascii(values: pa.Array) -> pa.Array:
    """Full-width digits, no-break spaces and typographic minus signs become the plain ones."""
    if pc.all(pc.string_is_ascii(values), min_count=0).as_py():
        return values
    plain = [unicodedata.normalize("NFKC", value).translate(_SIGNS) for value in values.to_pylist()]
    return pa.array(plain, values.type)


def _to_floats(text: pa.Array, valid: np.ndarray, exponents: list[tuple[str, np.ndarray]]) -> np.ndarray:
    text = text.filter(valid)
    for exponent, where in exponents:
        if where.any():  # an exponent gives exactly 0.123 for 12.3%, which a division does not
            text = pc.if_else(where[valid], pc.replace_substring_regex(text, r"^([^eE]+)$", rf"\1{exponent}"), text)
    numbers = np.full(len(valid), np.nan)
    numbers[valid] = text.cast(pa.float64()).to_numpy()
    return numbers
