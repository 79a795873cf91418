"""Columns whose numbers carry more than one unit, or one unit in several spellings."""

import re
import unicodedata

import numpy as np
import pyarrow.compute as pc

from netgain.base.fact import Fact
from netgain.base.phrases import examples, quoted
from netgain.data.columns.finding import FEW_LEVELS, fits
from netgain.data.columns.numbers import CURRENCY, WrittenNumbers
from netgain.data.columns.text import Distinct, matches

# Each unit's power of ten among those of its kind.
METRIC = (
    {"mg": -3, "g": 0, "gr": 0, "kg": 3, "t": 6},
    {"mm": -3, "cm": -2, "m": 0, "km": 3},
    {"cm2": -4, "m2": 0, "ha": 4, "km2": 6},
    {"ml": -3, "cl": -2, "l": 0, "m3": 3},
    {"kb": 3, "mb": 6, "gb": 9, "tb": 12},
)
_ENDING = r"^[-+]?[\d.,]+ ?(?P<ending>%|\pL[\pL/.]{0,11}[23²³]?)$"


def find_endings(filled: Distinct) -> dict[str, int]:
    """For `500 g` beside `1.2 kg`, or `1 ano` beside `2 anos`: each ending's power of ten, the commonest one first.

    Empty if the numbers all end alike, or in units that cannot be converted.
    """
    is_bare, has_ending = matches(filled.values, r"^[-+]?[\d.,]+$"), matches(filled.values, _ENDING)
    if not has_ending.any() or not fits(filled, is_bare | has_ending):
        return {}
    ending = _endings(filled)
    if not 2 <= len(set(ending[is_bare | has_ending])) <= FEW_LEVELS:
        return {}
    rows = {str(text): filled.count(ending == text) for text in np.unique(ending[has_ending])}
    stems = {text: _stem(text) for text in sorted(rows, key=lambda text: -rows[text])}
    first = next(iter(stems.values()))
    powers = next((kind for kind in METRIC if first in kind), {first: 0})
    if not set(stems.values()) <= powers.keys():
        return {}
    endings = {text: powers[stem] - powers[first] for text, stem in stems.items()}
    if is_bare.any():  # `40` beside `22%` has lost its unit, but `0.4` has not, and `12B` beside `12` is an address
        sizes = np.abs(WrittenNumbers(filled.values, endings=endings).read(".", grouped=False))
        bare, marked = (np.median(np.nan_to_num(sizes[chosen])) for chosen in (is_bare, has_ending))
        is_a_unit = first == "%" or len(powers) > 1 or len(first) > 2
        if not (is_a_unit and marked / 10 < bare < marked * 10):
            return {}
    return endings


def mixed_units(name: str, filled: Distinct) -> Fact | None:
    """A note for a column such as `5 lb`, `1.2 kg`, which is left a category."""
    if len(filled.values) <= FEW_LEVELS or not fits(filled, matches(filled.values, _ENDING)):
        return None
    return Fact.of("mixed_units", column=name, endings=examples(sorted(set(_endings(filled).tolist()) - {""})))


def mixed_currencies(filled: Distinct) -> str:
    """Why amounts such as `R$ 30` and `US$ 30` cannot be one column of numbers. `$` alone may be any dollar."""
    signs = set(pc.extract_regex(filled.values, f"(?P<sign>{CURRENCY})").drop_null().field("sign").unique().to_pylist())
    if any(sign[1:].endswith("$") for sign in signs):
        signs.discard("$")
    if len(signs) < 2:
        return ""
    return (
        f"its amounts are in several currencies ({quoted(sorted(signs))}). Convert them to one, or set its type in "
        "data.types: number to ignore the signs, or category."
    )


def _endings(filled: Distinct) -> np.ndarray:
    return np.array(pc.extract_regex(filled.values, _ENDING).field("ending").to_pylist(), dtype=str)


def _stem(unit: str) -> str:
    """What `Kg.` and `kg` have in common, and `m²` and `m2`, and `mês` and `meses`."""
    plain = re.sub(r"[\u0300-\u036f.]", "", unicodedata.normalize("NFKD", unit.casefold()))
    return re.sub(r"(?<=\w\w)[es]+$", "", plain)
