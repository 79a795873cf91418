"""Parquet files and workbooks store a repeated text once and empty cells not at all, so a small one can be huge.

These checks measure the table that reading would make, without making it.
"""

import io
import re
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from netgain.data.limits import check_bytes, check_shape

_SHARED_TEXT = re.compile(rb"<si[ >].*?</si>|<si/>", re.DOTALL)
_SHARED_TEXT_USED = re.compile(rb't="s"[^>]*>\s*<v>(\d{1,9})<')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>\s*<[vfi]')


def check_parquet(content: bytes, name: str) -> None:
    from pyarrow.parquet import ParquetFile

    about = ParquetFile(pa.BufferReader(content)).metadata
    check_shape(about.num_rows, about.num_columns, name)
    chunks = [about.row_group(g).column(c) for g in range(about.num_row_groups) for c in range(about.num_columns)]
    check_bytes(sum(chunk.total_uncompressed_size for chunk in chunks), name)
    check_bytes(sum(8 * chunk.num_values for chunk in chunks), name)  # a cell may hold a list

    texts = sorted({chunk.path_in_schema for chunk in chunks if chunk.physical_type.endswith("BYTE_ARRAY")})
    repeated = {chunk.path_in_schema for chunk in chunks if chunk.has_dictionary_page}
    file = ParquetFile(pa.BufferReader(content), read_dictionary=[path for path in texts if path in repeated])
    size = 0
    for batch in file.iter_batches(2048, columns=texts) if texts else ():
        size += sum(map(_bytes_written_out, batch.columns))
        check_bytes(size, name)


def _bytes_written_out(values: pa.Array) -> int:
    if isinstance(values, pa.DictionaryArray):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices), min_count=0).as_py())
    if isinstance(values, pa.StructArray):
        return sum(map(_bytes_written_out, values.flatten()))
    return _bytes_written_out(values.values) if pa.types.is_nested(values.type) else int(values.nbytes)


def check_workbook(content: bytes, name: str) -> None:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_bytes(sum(entry.file_size for entry in archive.infolist()), name)
    shared = b"".join(archive.read(part) for part in archive.namelist() if part.endswith("sharedStrings.xml"))
    lengths = np.array([*(text.end() - text.start() for text in _SHARED_TEXT.finditer(shared)), 0])
    size = 0
    for part in archive.namelist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
            continue
        last_row = last_column = 0
        with archive.open(part) as sheet:
            while xml := sheet.read(1 << 22):
                size += int(
                    lengths.take(np.array(list(map(int, _SHARED_TEXT_USED.findall(xml))), int), mode="clip").sum()
                )
                if cells := _FILLED_CELL.findall(xml):
                    last_row = max(last_row, int(cells[-1][1]))
                    last_column = max(last_column, *map(_column_number, {letters for letters, _ in cells}))
                check_bytes(size, name)
                check_shape(last_row, last_column, name)


def _column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
