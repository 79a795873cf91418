"""Archives, workbooks and Parquet. A file's content tells its format, whatever its name says."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import quoted
from netgain.config.reading import ReadingConfig
from netgain.data.columns.text import match_column
from netgain.data.limits import check_bytes, check_shape
from netgain.data.reading.arff import read_arff
from netgain.data.reading.decoding import decode
from netgain.data.reading.delimited import read_delimited
from netgain.data.reading.grid import Grid, cell_text, grid_from_rows
from netgain.data.reading.unpacked_size import check_parquet, check_workbook

_COMPRESSED: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_WORKBOOK_PARTS = {"[Content_Types].xml", "content.xml"}
_DAMAGED = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_NOT_A_TABLE = re.compile(r'\s*(<[!?]?(doctype|html|xml)|\[?\s*\{\s*"|%PDF)', re.IGNORECASE)


def read_file(path: Path, config: ReadingConfig, name: str, notes: list[Fact]) -> Grid | pd.DataFrame:
    """A frame from a format that names its columns, and otherwise a grid whose header is still to be found."""
    try:
        content = _unpack(path, config.sheet, name, notes)
    except _DAMAGED as error:
        raise UserError(f"{name} cannot be read ({error}). Check the file, or get it again.") from None
    if content.startswith((_ZIP, _OLD_EXCEL)):
        return _read_workbook(content, config.sheet, name, notes)
    if content.startswith(_PARQUET) and b"\0" in content:
        return _read_parquet(content, name)
    text = decode(content, config, name, notes)
    del content
    if text.startswith("version https://git-lfs"):
        raise UserError(f"{name} is a Git LFS pointer, not the table itself. Run `git lfs pull`.")
    if _NOT_A_TABLE.match(text[:1000]) or len(re.findall("[\x01-\x08]", text[:1000])) > 5:
        raise UserError(f"{name} is not a table that netgain reads. Save it as CSV, Excel, Parquet or ARFF.")
    if re.search(r"(?im)^[ \t]*@(relation|attribute)\s", text[:100_000]):
        return read_arff(text, name, notes)
    return read_delimited(text, config.separator, config.skip or 0, name, notes)


def _unpack(path: Path, member: str | None, name: str, notes: list[Fact]) -> bytes:
    check_bytes(path.stat().st_size, name)
    content = path.read_bytes()
    for signature, open_compressed in _COMPRESSED.items():
        if content.startswith(signature):
            content = _read_within_limit(open_compressed(io.BytesIO(content)), name)
    if content.startswith(_ZIP):
        archive = zipfile.ZipFile(io.BytesIO(content))
        if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
            sizes = {
                entry.filename: entry.file_size
                for entry in archive.infolist()
                if not entry.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", entry.filename)
            }
            chosen = _choose(sizes, member, "file", name, notes)
            check_bytes(sizes[chosen], name)
            content = _read_within_limit(archive.open(chosen), name)
    if content.startswith(_ZIP):
        check_workbook(content, name)
    return content


def _read_within_limit(file: Any, name: str) -> bytes:
    """A small archive can unpack to any size, so stop as soon as it is too much."""
    chunks, size, lines = [], 0, 0
    with file:
        while chunk := file.read(1 << 22):
            chunks.append(chunk)
            size += len(chunk)
            lines += 0 if chunks[0].startswith((_ZIP, _PARQUET)) else chunk.count(b"\n")
            check_bytes(size, name)
            check_shape(lines, 1, name)
    return b"".join(chunks)


def _choose(sizes: dict[str, int], wanted: str | None, what: str, name: str, notes: list[Fact]) -> str:
    """The sheet or archived file that is asked for, or else the one beside which the others are mere remarks."""
    if wanted is not None:
        if (found := match_column(sizes, wanted)) is None:
            raise UserError(f"data.sheet is {wanted!r}, but {name} holds the {what}s {quoted(sizes, 20)}.")
        return found
    ranked = sorted((part for part in sizes if sizes[part]), key=lambda part: -sizes[part])
    if not ranked:
        raise UserError(f"{name} is empty.")
    largest, *others = ranked
    if others and sizes[largest] < 10 * sizes[others[0]]:
        raise UserError(f"{name} holds the {what}s {quoted(ranked, 20)}. Name one in data.sheet.")
    if others:
        notes.append(Fact.of("largest_part", part=what, chosen=largest, others=others))
    return largest


def _read_workbook(content: bytes, wanted: str | None, name: str, notes: list[Fact]) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in workbook.sheet_names}
    except (CalamineError, OSError) as error:
        raise UserError(f"{name} cannot be read as a workbook ({error}). Save it again, or as CSV.") from None
    sizes = {title: sheet.height * sheet.width for title, sheet in sheets.items()}
    sheet = sheets[_choose(sizes, wanted, "sheet", name, notes)]
    check_shape(sheet.height, sheet.width, name)
    rows = sheet.to_python(preserve_errors=True)
    texts = ([cell_text(getattr(cell, "value", cell)) for cell in row] for row in rows)  # an error has a `value`
    return grid_from_rows(enumerate(texts, start=sheet.start[0] + 1 if sheet.start else 1), name)


def _read_parquet(content: bytes, name: str) -> pd.DataFrame:
    from pyarrow.parquet import ParquetFile

    try:
        check_parquet(content, name)
        frame = ParquetFile(pa.BufferReader(content)).read().to_pandas(integer_object_nulls=True)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(f"{name} cannot be read as Parquet ({error}). Check the file, or get it again.") from None
    return frame.reset_index(allow_duplicates=True) if any(frame.index.names) else frame
