"""From delimited text to a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.csv

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import examples
from netgain.data.columns.text import matches
from netgain.data.limits import MAX_BYTES, check_shape
from netgain.data.reading.grid import TEXT, Grid, grid_from_rows, stripped

SEPARATORS = "\t;,|"  # of two that fit equally well the earlier wins: `1,5;2,5` holds two numbers
SAMPLE_LINES = 60
_QUOTED = r'"[^"]*"'


def read_delimited(text: str, separator: str | None, skip: int, name: str, notes: list[Fact]) -> Grid:
    check_shape(text.count("\n"), 1, name)
    if skip:  # blanked, so that lines keep their numbers and a stray quote in them does no harm
        text = "\n" * min(skip, text.count("\n")) + "".join(text.split("\n", skip)[skip:])
    if declared := re.match(r'"?sep=([ -~\t])"?\n', text):  # Excel's own convention
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    separator = separator or _sniff(text)
    if separator == " ":
        text = "\n".join("\t".join(re.findall(rf"{_QUOTED}|\S+", line)) for line in text.split("\n"))
        separator = "\t"
    if not _is_well_quoted(text, separator):  # Arrow would drop the odd quotes in silence
        return grid_from_rows(_rows(_keep_inner_quotes(text, separator, notes), separator, name), name)
    return _read_rectangle(text, separator, name) or grid_from_rows(_rows(text, separator, name), name)


def _is_well_quoted(text: str, separator: str) -> bool:
    """Whether every field that opens with a quotation mark also closes with one, and doubles those between."""
    end = rf"\x{ord(separator):02x}\n"
    field = rf' *(("[^"]*")+ *|[^" {end}][^{end}]*)?'
    return '"' not in text or bool(matches(pa.array([text], TEXT), rf"^{field}([{end}]{field})*$")[0])


def _keep_inner_quotes(text: str, separator: str, notes: list[Fact]) -> str:
    """Quote `"a "b" c"` and `"Big" Joe` properly. With a separator inside, a field's end is unclear, so it is left."""
    end = rf"\x{ord(separator):02x}\n"
    kept: list[str] = []

    def requote(field: re.Match[str]) -> str:
        if field["odd"] is None:
            return field[0]
        value = field["odd"].rstrip()
        kept.append(value[1:-1] if value.endswith('"') else value)
        return '"' + kept[-1].replace('"', '""') + '"'

    text = re.sub(rf'(?<![^{end}]) *(?:(?:"[^"]*")++ *(?![^{end}])|(?P<odd>"[^"{end}]*"[^{end}]*))', requote, text)
    if kept:
        notes.append(Fact.of("inner_quotes", count=len(kept), examples=examples(kept)))
    return text


def _sniff(text: str) -> str:
    """The sniffer sees only the separators outside quotes: apostrophes and titles mislead it."""
    lines = [line for line in re.sub(_QUOTED, "x", text[:500_000]).split("\n") if line.strip()][:SAMPLE_LINES]
    outlines = [outline for line in lines if (outline := re.sub(f"[^{SEPARATORS}]+", "", line))]
    aligned = [line for line in lines if re.match(r"\s*[-+.\d]+ +[-+.\d]+( |$)|\S+( +[-+.\d]+){2}( |$)", line)]
    if len(aligned) > len(lines) / 2 and not any(outline.strip("\t") for outline in outlines[len(outlines) // 2 :]):
        return " "
    if not outlines:
        return ","
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    try:
        return sniffer.sniff("\n".join(outlines), SEPARATORS).delimiter
    except csv.Error:  # rows differ in length; ask about a typical one, and let the layout name the odd ones
        weights = Counter(outlines)
        return sniffer.sniff(max(weights, key=lambda line: weights[line] * len(line)), SEPARATORS).delimiter


def _read_rectangle(text: str, separator: str, name: str) -> Grid | None:
    """Arrow is several times faster than the `csv` module, but needs one row a line and all rows equally long."""
    text = text.rstrip("\n") + "\n"
    first = text[: text.index("\n")]
    if not first or f'{separator} "' in text or f'{separator}  "' in text:
        return None
    width, height = re.sub(_QUOTED, "", first).count(separator) + 1, text.count("\n")
    check_shape(height, width, name)
    names = [str(i) for i in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT)),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != height:
        return None
    fields = np.full(height, width)
    if "\n\n" in text:  # Arrow pads a blank line to a row of empty cells
        fields[[not line for line in text.split("\n")[:-1]]] = 0
    return Grid([stripped(column) for column in table.columns], np.arange(1, height + 1), fields)


def _rows(text: str, separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_BYTES)
    text = re.sub(rf'" +(?={re.escape(separator)}|\n|$)', '"', text)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")  # StringIO takes four bytes a letter
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise UserError(
            f"{name}, line {line}: a quotation mark opens a field, but none closes it at the field's end. "
            'Close it, and write a quotation mark inside a quoted field twice ("").'
        ) from None
