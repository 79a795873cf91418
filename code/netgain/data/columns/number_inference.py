"""Whether a column holds numbers, and with which decimal mark, unit and suffixes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.base.fact import Fact
from netgain.data.columns.finding import FEW_LEVELS, MOST, Finding, as_category, fits
from netgain.data.columns.numbers import ACCOUNTING_ZERO, CURRENCY, EITHER_WAY, WrittenNumbers
from netgain.data.columns.schema import Column
from netgain.data.columns.text import Distinct, all_match, matches
from netgain.data.columns.units import find_endings, mixed_currencies

FEW_WORDS = 5  # so few words among many numbers are reasons why the number is missing
_NUMBER_AND_UNIT = re.compile(r"[-+]?[\d.,]+ ?([^\W\d][^\d]{0,11}|°[CF]?)")
_NUMBER_AND_POWER = re.compile(r"[-+]?[\d.,' ]*\d ?([^\d\s.,]{0,8}(?:m|ft|in)\^?[23²³])")  # 110 m2, 4 kg/m³
_NUMBER_AND_CODE = re.compile(r"-?([A-Z]{3}|Rs\.?|kr\.?|Fr\.) ?[-\d.,'’\s]+\w{0,2}|[-\d.,'’\s]+\w{0,2} ([A-Z]{3})")
_CLOCK_DIGITS = r"^([01]\d|2[0-4])[0-5]\d([0-5]\d)?$"


def as_plain_number(name: str, values: pa.Array) -> Finding:
    column = Column(name=name, kind="number")
    with_point = values.filter(pc.match_substring(values, "."))
    if not len(with_point):
        return Finding(column)
    if all_match(with_point, EITHER_WAY):
        likely = _point_is_likely(values, with_point)
        return Finding(column, unclear_number=with_point[0].as_py(), point_is_likely=likely, unclear_point=True)
    return Finding(column, mark=".")


def as_written_number(name: str, filled: Distinct, whole: Distinct, *, forced: bool, basic: bool) -> Finding | None:
    unit, suffixes = "", False
    if forced or len(filled.values) > FEW_LEVELS:
        unit = "" if basic else _currency_code(filled) or _shared_unit(filled, _NUMBER_AND_POWER)
        suffixes = not basic and _has_suffixes(filled, unit)
        unit = unit if unit or suffixes else _shared_unit(filled, _NUMBER_AND_UNIT)
    may_have_units = forced or len(filled.values) > FEW_LEVELS or matches(filled.values, "%$").any()
    endings = find_endings(filled) if may_have_units and not (basic or suffixes) else {}
    unit = next(iter(endings), unit)
    dash_is_zero = not basic and bool(matches(filled.values, ACCOUNTING_ZERO).any())
    column = Column(name=name, kind="number", unit=unit, suffixes=suffixes, endings=endings, dash_is_zero=dash_is_zero)
    written = column.written(filled.values)
    is_number = written.is_number
    share = filled.count(is_number) / len(filled.codes)
    many_numbers = is_number.sum() > FEW_LEVELS
    few_words = (~is_number).sum() <= (FEW_WORDS if share > 0.5 else 1)
    if not (share >= 0.99 or (many_numbers and (share >= MOST or few_words)) or (forced and share > 0)):
        if share <= 0.5 or (share < 0.8 and (~is_number).sum() > FEW_LEVELS):  # codes, such as ticket numbers
            return None
        note = Fact.of("mostly_numbers", column=name, share=share, examples=filled.examples(~is_number))
        return as_category(name, whole, note)

    points, commas = filled.count(written.needs_point), filled.count(written.needs_comma)
    unclear = filled.values.filter(written.either_way)
    return Finding(
        column,
        doubt="" if basic or forced else mixed_currencies(filled),
        mark="," if commas > points else "." if points else None,
        unclear_number=unclear[0].as_py() if len(unclear) else "",
        point_is_likely=_point_is_likely(
            unclear if suffixes or any(endings.values()) else filled.values.filter(is_number), unclear
        ),
        unclear_point=bool((written.has_point & ~np.isnan(written.with_comma)).any()),
        note=_unit_note(column),
    )


def _unit_note(column: Column) -> Fact | None:
    if column.suffixes:
        return Fact.of("suffixes", column=column.name)
    if any(column.endings.values()):
        return Fact.of("units_converted", column=column.name, unit=column.unit)
    return Fact.of("unit_removed", column=column.name, unit=column.unit) if column.unit else None


def has_leading_zeros(values: pa.Array) -> bool:
    return bool(matches(values.filter(pc.starts_with(values, "0")), r"^0\d+$").any())


def are_codes(filled: Distinct) -> bool:
    """Leading zeros mark a code, unless they only pad a month, a time such as 0530, or amounts to one width."""
    digits = matches(filled.values, r"^\d+$")
    if not fits(filled, digits) or matches(filled.values, r"\d[.,]\d").any():
        return False
    values = filled.values.filter(digits)
    padded = matches(filled.values, r"^0\d+$")
    width = pc.utf8_length(filled.values).to_numpy()
    if filled.count(digits & (width < width[padded].min())) > 2 * filled.count(padded):
        return False  # a stray 007 among 7 and 12
    if all_match(values, r"^\d\d?$"):
        return len(values) <= np.ptp(values.cast(pa.int64()).to_numpy()) / 2
    if len(values) > FEW_LEVELS and all_match(values, _CLOCK_DIGITS) and not matches(values, "^0").all():
        return False
    seldom_repeat = len(values) > max(50, len(filled.codes) / 2)
    return not (seldom_repeat and fits(filled, matches(filled.values, "^0")))


def _point_is_likely(numbers: pa.Array, unclear: pa.Array) -> bool:
    """Decimals are either padded, and then `850` is `850.000`, or they are not, and then none ends in 0."""
    beside_whole_numbers = matches(numbers, r"^[^.,]*[1-9][^.,]*$").any()
    if matches(unclear, ",").any():
        return bool(beside_whole_numbers and matches(unclear, r",\d\d0").any())
    return not beside_whole_numbers


def _shared_unit(filled: Distinct, number_and_unit: re.Pattern[str]) -> str:
    """`kg` if nearly every value ends in it."""
    found = number_and_unit.fullmatch(_commonest(filled))
    if found and fits(filled, pc.ends_with(filled.values, found[1]).to_numpy(zero_copy_only=False)):
        return found[1]
    return ""


def _currency_code(filled: Distinct) -> str:
    """`CHF` if nearly every value has it. Other letters before a number make a code."""
    found = _NUMBER_AND_CODE.fullmatch(_commonest(filled))
    code = (found[1] or found[2]) if found else ""
    if not code or not fits(filled, matches(filled.values, re.escape(code))):
        return ""
    from babel.numbers import is_currency

    return code if not code.isupper() or is_currency(code) else ""


def _has_suffixes(filled: Distinct, unit: str) -> bool:
    """Whether `K`, `M` and `B` multiply. They do not in `300 K`, in `110m`, or beside other letters, as in `12A`."""
    values = pc.replace_substring(filled.values, unit, "") if unit else filled.values
    suffixed = WrittenNumbers.has_suffix(values)
    if not suffixed.any():
        return False
    if unit or matches(values, CURRENCY).any():
        return True
    other_letters = matches(values, r"\d ?\pL{1,3}$") & ~suffixed
    if filled.count(other_letters) > filled.count(suffixed) / 10 or all_match(values, r"\d K$"):
        return False
    if matches(values, r"\d{3} ?m$").sum() > matches(values, r"\d ?m$").sum() / 2:
        return False  # 800m beside 5k is a race
    return bool(matches(values.filter(suffixed), r"\d ?([kKM]|bn|mn|mil|[mb]illion|[mb]ilh\pL+)$|[.,]\d+B$").any())


def _commonest(filled: Distinct) -> str:
    return str(filled.values[int(filled.counts.argmax())].as_py())
