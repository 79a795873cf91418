"""Weka's ARFF. liac-arff reads it, once the lines are brought into the plain form that it knows."""

import csv
import re
from collections.abc import Iterable

import pandas as pd

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import quoted
from netgain.data.columns.text import STRING
from netgain.data.limits import check_shape
from netgain.data.reading.grid import grid_from_rows

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))\s*(.+)""", re.IGNORECASE)
_QUOTED = r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")"""
_COMMENT = re.compile(rf"""{_QUOTED}|(?<![^\s'"}}])%.*""")  # the sign in `12%` starts none
_GAP = re.compile(rf"{_QUOTED}|(?<=[^\s,])\s+(?=[^\s,])")
_WEIGHT = re.compile(r"(?<=[^\s,])\s*(?:,\s*)?\{\s*[-+.\deE]+\s*\}$")


def read_arff(text: str, name: str, notes: list[Fact]) -> pd.DataFrame:
    import arff

    check_shape(text.count("\n"), 1, name)
    lines = [(_COMMENT.sub(r"\1", line) if "%" in line else line).strip() for line in text.split("\n")]
    start = next((i + 1 for i, line in enumerate(lines) if line.lower().startswith("@data")), len(lines))
    names, declarations = _plain_declarations(lines[:start])
    check_shape(len(lines) - start, len(names), name)
    data = [_WEIGHT.sub("", line) if line.endswith("}") else line for line in lines[start:]]
    if weighted := sum(plain != line for plain, line in zip(data, lines[start:], strict=True)):
        notes.append(Fact.of("instance_weights", rows=weighted))
    data = [line if line.startswith("{") else _with_commas(line) for line in data]  # a sparse row is `{0 5, 2 x}`

    decoder = arff.ArffDecoder()
    try:
        plain = ["@relation table", *declarations, *data]
        rows: Iterable[list] = decoder.decode(plain, return_type=arff.DENSE_GEN)["data"]
        grid = grid_from_rows(enumerate(rows), name)
    except (arff.ArffException, ValueError, IndexError, OverflowError, csv.Error) as error:
        line = min(decoder._current_line - 1, len(lines))  # the library puts no line in errors of the data section
        cause = {
            arff.BadNominalValue: "holds a level that its @attribute line does not declare",
            arff.BadDataFormat: f"does not have the {len(names)} values that the @attribute lines declare",
        }.get(type(error), "is not valid ARFF here; check its quotes, and that @data follows the @attribute lines")
        raise UserError(f"{name}, line {line}: {quoted([lines[line - 1]])} {cause}.") from None
    frame = pd.DataFrame(
        {i: pd.array(column, STRING) for i, column in enumerate(grid.columns)}, columns=range(len(names))
    )
    return frame.set_axis(names, axis=1)


def _plain_declarations(lines: list[str]) -> tuple[list[str], list[str]]:
    """Take the names out, and declare all but levels as text: liac-arff refuses dates and rounds `integer` values."""
    names, plain = [], list(lines)
    for i, line in enumerate(lines):
        if line.lower().startswith("@relation"):
            plain[i] = ""
        elif attribute := _ATTRIBUTE.fullmatch(line):
            names.append((attribute[1] or attribute[2] or attribute[3] or "").replace("\\'", "'"))
            levels = re.match(r"\{(.*)\}", attribute[4])
            plain[i] = f"@attribute a{i} " + (f"{{{_with_commas(levels[1].strip())}}}" if levels else "string")
        elif line.lower().startswith("@attribute"):
            plain[i] = "@attribute"  # so that the library refuses this line too
    return names, plain


def _with_commas(values: str) -> str:
    """Weka also takes tabs and spaces between values."""
    return _GAP.sub(lambda match: match[1] or ",", values) if " " in values or "\t" in values else values
