"""`netgain.start`: `netgain init` for a DataFrame or a path."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import write_table

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.base.phrases import quoted
from netgain.commands.init import StudyExists, create_study
from netgain.commands.python_study import as_overrides
from netgain.config.loading import load_study
from netgain.config.reading import ReadingConfig
from netgain.data.columns import match_column
from netgain.data.reading import read_table, table_from_frame
from netgain.data.team.source_files import code_references, short_reference

FRAME_FILE = "table.parquet"


def start_study(table: object, target: object, folder: Path, settings: Mapping[str, Any]) -> Path:
    """The path of the study's config.yaml."""
    if not isinstance(table, pd.DataFrame | str | Path):
        raise UserError(f"Give the table as a DataFrame or as a path, not as {type(table).__name__}.")
    if pd.api.types.is_list_like(target):
        raise UserError(f"Give the target as the name of one of the table's columns, not as {type(target).__name__}.")
    overrides, is_frame = as_overrides(settings), isinstance(table, pd.DataFrame)
    with TemporaryDirectory() as temporary:
        file = Path(temporary, FRAME_FILE) if is_frame else table
        if isinstance(table, pd.DataFrame):
            _write_frame(table, str(target), Path(file))
        try:
            config_path = create_study(str(file), str(target), folder, overrides, keep_table=is_frame)
        except StudyExists as existing:
            if other := _what_differs(existing.config_path, str(file), str(target), overrides):
                raise UserError(f"{existing} That study has {other}. `netgain.open` opens it as it is.") from None
            say(f"Opened the study that {existing.config_path} already describes.")
            return existing.config_path
    say("Work with .draft(), which leaves the test rows unseen. Leave .run() until every choice is made.")
    return config_path


def _write_frame(frame: pd.DataFrame, target: str, path: Path) -> None:
    """As the text that `predict` also makes of a frame. Only the target keeps its type, for predictions to have it."""
    cells = table_from_frame(frame, ReadingConfig(), name="The frame").cells
    columns = {name: pa.array(values) for name, values in cells.items()}
    if (name := match_column(cells.columns, target)) is not None:
        labels = frame.iloc[:, cells.columns.get_loc(name)]
        if pd.api.types.infer_dtype(labels.dropna().astype(object)) in ("boolean", "integer", "floating"):
            columns[name] = pa.array(labels, from_pandas=True)
    write_table(pa.table(columns), path)


def _what_differs(config_path: Path, file: str, target: str, overrides: list[str]) -> str | None:
    study = load_study(config_path)
    data = study.config.data
    if not match_column([data.target], target):
        return f"the target {data.target!r}"
    given = read_table(file, data, root=Path.cwd(), expected=[target])
    if not data.path or given.digest != read_table(data.path, data, root=study.root, expected=[target]).digest:
        return "another table"

    # The config spells a path from its own folder, so of a path only the last part is compared.
    paths = {"split.file", *code_references(study.config)}
    keys = []
    for override in overrides:
        key, changed = override.partition("=")[0], load_study(config_path, [override]).config
        if key in paths:
            before, after = ({"split.file": c.split.file, **code_references(c)} for c in (study.config, changed))
            is_same = short_reference(before[key] or "") == short_reference(after.get(key) or "")
        else:
            is_same = changed.model_dump() == study.config.model_dump()
        keys += [] if is_same else [key]
    return f"another value of {quoted(keys)}" if keys else None
