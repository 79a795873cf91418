"""The study's rows, from its file, its two files or the team's function."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.files import text_digest
from netgain.base.phrases import listed, yaml_list
from netgain.config.data import DataConfig, SplitConfig
from netgain.config.schema import Config
from netgain.data.columns import find_column, match_column
from netgain.data.reading import Table, read_table, table_from_frame
from netgain.data.source import file_name
from netgain.data.target import labelled_rows
from netgain.data.team.split import TeamSplit, call_split


@dataclass(frozen=True)
class StudyRows:
    name: str
    digest: str
    cells: pd.DataFrame  # text, of the rows that have a target; the index is `row`
    notes: tuple[Fact, ...]  # on what was dropped or changed
    data: DataConfig  # this and `split` spell column names as the table does
    split: SplitConfig
    given: pd.Series | None = None  # each row's part, where the user has decided it
    team: TeamSplit | None = None

    @property
    def features(self) -> list[str]:
        """The columns that the config leaves to the models."""
        others = {self.data.target, self.split.column, self.split.group, *self.data.drop}
        return [name for name in self.cells.columns if name not in others]


def read_rows(root: Path, config: Config) -> StudyRows:
    if config.split.function is not None:
        rows = _from_function(root, config, config.split.function)
    elif config.data.path is None:
        raise UserError("The config names no table. Set data.path, or split.function if your own module reads it.")
    else:
        table = read_table(config.data.path, config.data, root=root, expected=[config.data.target])
        rows = _from_table(table, config)
    if config.split.file is not None:
        rows = _with_test_file(rows, root, config.split.file)
    if rows.split.column is not None:
        rows = replace(rows, given=_parts_in_column(rows.cells[rows.split.column]))
    if not rows.features:
        raise UserError(f"{rows.name} has no column left to predict {rows.data.target} from. Check data.drop.")

    cells, notes = labelled_rows(rows.cells, rows.data, is_test=None if rows.given is None else rows.given == "test")
    if (time := rows.split.time) is not None and (undated := cells[time].isna()).any():
        notes.append(Fact.of("rows_without", rows=undated.sum(), column=time))
        cells = cells[~undated]
    given = None if rows.given is None else rows.given.loc[cells.index]
    return replace(rows, cells=cells, notes=(*rows.notes, *notes), given=given)


def _from_table(table: Table, config: Config) -> StudyRows:
    names, data = table.cells.columns, config.data
    target = find_column(names, data.target, key="data.target")
    drop = tuple(find_column(names, name, key="data.drop") for name in data.drop)
    keep = tuple(find_column(names, name, key="data.keep") for name in data.keep)
    by_rule = {rule: find_column(names, name, key=f"split.{rule}") for rule, name in config.split.columns.items()}
    for key, name in [*(("data.drop", name) for name in drop), *((f"split.{k}", name) for k, name in by_rule.items())]:
        if name == target:
            raise UserError(f"{key} names the target, {name}. Name another column.")
    data = data.model_copy(update={"target": target, "drop": drop, "keep": keep})
    return StudyRows(table.name, table.digest, table.cells, table.notes, data, config.split.model_copy(update=by_rule))


def _from_function(root: Path, config: Config, reference: str) -> StudyRows:
    team = call_split(root, reference, config.data.target)
    in_row_order = team.frame.sort_index()  # so that the digest does not depend on their shuffle
    name = file_name(config.data.path) if config.data.path else team.name  # the notes know the table by this name
    rows = _from_table(table_from_frame(in_row_order, config.data, name=name), config)
    names, types = rows.cells.columns, rows.data.types
    team = replace(team, frame=team.frame.set_axis(names, axis="columns"))
    types = team.column_types(for_transformer=config.features.transformer is not None) | types
    cells = rows.cells.set_axis(in_row_order.index).loc[team.frame.index]
    return replace(rows, cells=cells, data=rows.data.model_copy(update={"types": types}), given=team.parts, team=team)


def _with_test_file(rows: StudyRows, root: Path, file: str) -> StudyRows:
    """The test file's rows follow the table's, and so do their numbers."""
    train, target = rows.cells, rows.data.target
    test = read_table(file, rows.data.for_another_file(), root=root, expected=list(train.columns))
    found = {name: own for name in train.columns if (own := match_column(test.cells.columns, name)) is not None}
    if target not in found or test.cells[found[target]].isna().all():
        raise UserError(
            f"split.file ({test.name}) has no values of the target {target}, so nothing can be scored on it. If it is "
            f"a competition's test file, remove split.file, and after the run use: netgain predict {file} --out OUT.csv"
        )
    if absent := [name for name in train.columns if name not in found and name not in rows.data.drop]:
        raise UserError(
            f"split.file ({test.name}) lacks {listed(absent)}. Complete that file, or set data.drop: "
            f"{yaml_list([*rows.data.drop, *absent])}"
        )
    notes = [Fact.of("in_test_file", file=test.name, note=note) for note in test.notes]
    if extra := [name for name in test.cells.columns if name not in found.values()]:
        notes.append(Fact.of("only_in_test_file", file=test.name, columns=extra))
    aligned = pd.DataFrame({name: test.cells[own] for name, own in found.items()})
    return replace(
        rows,
        digest=text_digest(rows.digest + test.digest),
        cells=pd.concat([train, aligned], ignore_index=True),
        notes=(*rows.notes, *notes),
        given=pd.Series(["train"] * len(train) + ["test"] * len(aligned)),
    )


def _parts_in_column(column: pd.Series) -> pd.Series:
    parts = column.str.casefold()
    wrong = ~parts.isin(["train", "validation", "test"])
    if wrong.any():
        raise UserError(
            f"split.column ({column.name}) must say train, validation or test in every row, but in {wrong.sum():,} of "
            f"{len(column):,} it says {listed(column[wrong].fillna('nothing').unique(), 3)}. Correct those rows, or "
            "if the column holds groups, use split.group."
        )
    return parts
