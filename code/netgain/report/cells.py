"""A table's values, and the conditions that define a subgroup, in the report's language."""

from netgain.report.language import _, joined, marks
from netgain.results.analysis import Cell, Condition

YEARS = range(1800, 2101)  # these get no thousands mark


def cell_text(value: Cell) -> str:
    return _cells(value)[0]


def condition_text(condition: Condition) -> str:
    if condition.kind in ("missing", "rare"):
        return cell_text(None) if condition.kind == "missing" else _("(rare values)")
    values = _cells(*condition.values)
    if condition.kind == "levels":
        return joined(values, "or")
    low, high = values
    span = low if low == high else _("%(low)s to %(high)s", low=low, high=high)
    if condition.kind == "words":
        return _("1 word") if span == "1" else _("%(span)s words", span=span)
    return span


def _cells(*values: Cell) -> list[str]:
    pattern = ".15g" if all(value in YEARS for value in values) else ",.15g"
    return [
        _("(missing)") if value is None else value if isinstance(value, str) else marks(format(value, pattern))
        for value in values
    ]
