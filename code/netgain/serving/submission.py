"""A competition's submission: the sample's columns and rows, with predictions in place of its placeholders."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.phrases import counted, quoted, yaml_text
from netgain.base.task import Task
from netgain.data.columns import fold, match_column
from netgain.data.reading import Table
from netgain.serving.predictor import Prediction
from netgain.serving.yes_no import affirmative


def fill_submission(
    sample: Table, table: Table, prediction: Prediction, positive: str | None
) -> tuple[pd.DataFrame, list[str]]:
    """The submission, and notes on how the sample was understood. `positive` is the config's data.positive."""
    task = prediction.task
    cells = table.cells if table.as_written is None else table.as_written
    if sample.cells.shape[1] > 1:
        sample = replace(sample, cells=sample.cells.dropna(how="all"))
    if len(cells) != len(sample.cells):  # the empty rows that a spreadsheet leaves are not asked for
        cells = cells.dropna(how="all")
    if by_class := _class_columns(sample, cells, task):
        answers = {name: prediction.probabilities[label] for name, label in by_class.items()}
        what = f"The probability of each class goes into its own column: {quoted(answers, 10)}."
    else:
        name = _answer_column(sample, cells, task)
        values, kind = _answer(sample.cells[name], prediction, positive)
        answers, what = {name: values}, f"Column {name!r} holds {kind}."

    ids = {name: own for name in sample.cells if name not in answers and (own := match_column(cells.columns, name))}
    ids = ids or _renamed_id(sample.cells.drop(columns=list(answers)), cells)
    rows, how = _match_rows(sample, cells, ids, table.name)
    submission = sample.cells.copy()
    for name, values in answers.items():
        submission[name] = values[cells.index[rows]]
    return submission, [what, how]


def _class_columns(sample: Table, cells: pd.DataFrame, task: Task) -> dict[str, str]:
    """Each class's column, named as the class or, like `Status_D`, ending in it. Empty unless every class has one."""
    spare = [name for name in sample.cells if not match_column(cells.columns, name)]
    found: dict[str, str] = {}
    for label in sorted(task.classes, key=len, reverse=True):  # so that `high` does not take `p_very_high`
        named = [name for name in sample.cells if _names(name, label, task)]
        named += [name for name in spare if _ends_in(name, label, task)]
        name = next((name for name in named if name not in found), None)
        if name is None:
            return {}
        found[name] = label
    return found


def _names(text: str, label: str, task: Task) -> bool:
    """Case counts only where it tells this class from another, as in `Cm7` and `CM7`."""
    match_case = sum(fold(other) == fold(label) for other in task.classes) > 1
    return fold(text, match_case=match_case) == fold(label, match_case=match_case)


def _ends_in(name: str, label: str, task: Task) -> bool:
    return any(_names(name[mark.end() :], label, task) for mark in re.finditer(r"[\s_.=:-]", name))


def _answer_column(sample: Table, cells: pd.DataFrame, task: Task) -> str:
    """The one named as the target; else the one that is neither in the new rows nor, by being first, their id."""
    if named := match_column(sample.cells.columns, task.target):
        return named
    spare = [name for name in sample.cells if not match_column(cells.columns, name)]
    if len(spare) == 2 and spare[0] == sample.cells.columns[0] and sample.cells[spare[0]].is_unique:
        spare = spare[1:]
    if len(spare) != 1:
        per_class = f", or one for each class ({quoted(task.classes, 10)})" if task.is_classification else ""
        raise UserError(
            f"{sample.name} must have one column for the predictions{per_class}, but its columns are "
            f"{quoted(sample.cells.columns, 10)}. Name that column {task.target!r}."
        )
    return spare[0]


def _answer(placeholders: pd.Series, prediction: Prediction, positive: str | None) -> tuple[np.ndarray, str]:
    """What the sample's placeholders suggest: `0` may be a label, but `0.0` and `0.5` are probabilities."""
    task = prediction.task
    if not task.is_classification:
        return prediction.values, "values on the original scale"
    shown = placeholders.dropna().drop_duplicates()
    numbers = pd.to_numeric(shown.str.replace(",", "."), errors="coerce")
    are_probabilities = bool(len(shown)) and numbers.between(0, 1).all()
    if task.kind == "binary" and are_probabilities and not shown.isin(task.classes).all():
        label = _class_meant(str(placeholders.name), task, positive)
        return prediction.probabilities[label], f"the probability of {label}, as the sample's numbers are not labels"
    hint = " (for probabilities, put 0.5 into the sample)" if task.kind == "binary" else ""
    strays = [text for text in shown if not any(_names(text, label, task) for label in task.classes)]
    unlike = f", although the sample has {quoted(strays)}" if len(strays) else ""
    return prediction.values, f"labels as in the training rows{unlike}{hint}"


def _class_meant(column: str, task: Task, positive: str | None) -> str:
    """Whose probability a single column asks for. Not simply the rarer class's: that would turn the ranking around."""
    longest_first = sorted(task.classes, key=len, reverse=True)
    named = [label for label in longest_first if _names(column, label, task)]
    if positive is not None:
        named += [label for label in task.classes if _names(positive, label, task)]
    else:
        if not match_column([column], task.target):
            named += [label for label in longest_first if _ends_in(column, label, task)]
        named += filter(None, [affirmative(*task.classes)])
    if not named:
        first, second = map(yaml_text, task.classes)
        raise UserError(
            f"The sample's column {column!r} asks for a probability, but not of which class: {quoted(task.classes)}. "
            f"Add --set data.positive={first} or --set data.positive={second} to this command."
        )
    return named[0]


def _renamed_id(sample: pd.DataFrame, cells: pd.DataFrame) -> dict[str, str]:
    """A column of each file that holds the same ids, each once, under another name. Their orders may differ."""
    for name in sample if len(sample) == len(cells) else ():
        wanted = _keys(sample[[name]]).sort_values()
        for own in cells if wanted.is_unique else ():
            if wanted.equals(_keys(cells[[own]]).sort_values()):
                return {name: own}
    return {}


def _match_rows(sample: Table, cells: pd.DataFrame, ids: dict[str, str], name: str) -> tuple[np.ndarray, str]:
    """(sample rows,) the position of each among the new rows."""
    if not ids:
        if len(cells) != len(sample.cells):
            raise UserError(
                f"{sample.name} has {counted(len(sample.cells), 'row')} and {name} has {len(cells):,}, and they share "
                "no column to match them by. Give their id columns the same name."
            )
        return np.arange(len(cells)), "Rows are matched by position, as the two files share no id column."

    wanted, given = _keys(sample.cells[list(ids)]), _keys(cells[list(ids.values())])
    renamed = [own for wanted_name, own in ids.items() if not match_column([own], wanted_name)]
    how = f"Rows are matched by {quoted(ids)}" + (f", which has the values of {quoted(renamed)}." if renamed else ".")
    if wanted.equals(given):
        return np.arange(len(cells)), how
    if given.has_duplicates:
        raise UserError(
            f"{name} has more than one row with {quoted(ids)} {quoted(given[given.duplicated()].unique())}, so the "
            f"rows of {sample.name} cannot be matched. Remove the repeats, or put both files in the same order."
        )
    rows = given.get_indexer(wanted)
    if (rows < 0).any():
        raise UserError(
            f"{sample.name} asks for {counted(int((rows < 0).sum()), 'row')} that {name} lacks: {quoted(ids)} "
            f"{quoted(wanted[rows < 0])}. Check that the two files belong together."
        )
    unasked = len(cells) - len(np.unique(rows))
    return rows, how + (f" Left out for not being in the sample: {counted(unasked, 'row')}." if unasked else "")


def _keys(ids: pd.DataFrame) -> pd.Index:
    """Ids are compared as text, as long ones do not fit a float; only `7.0` counts as `7`."""
    columns = [column.fillna("").str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True) for _, column in ids.items()]
    return pd.Index([", ".join(values) for values in zip(*columns, strict=True)])
