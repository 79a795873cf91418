"""From the target column's text to a task, and to the numbers that the models learn."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.phrases import counted, examples, listed, share, yaml_text
from netgain.base.task import Task
from netgain.config.data import DataConfig
from netgain.data.columns import Schema, fold, infer_schema
from netgain.data.columns.letter_case import case_clashes, case_may_matter
from netgain.data.columns.text import MISSING_WORDS, STRING, Distinct, as_arrow, setting_for
from netgain.data.task_inference import MAX_CLASSES, MIN_CLASS_ROWS, infer_task, pile_up

NO_VALUE = re.compile(rf"{MISSING_WORDS}|^(unknown|[-+]?inf(inity)?|[-+]?[\d.]+e\+?\d\d+)$")
BOUND = re.compile(r"^[<>≤≥]|\d ?\+$")  # <1.0 and 90+ say where the value lies
FEW_STRAYS = 0.01  # so small a share of other unreadable targets are slips, and are left out with a note
PUNCTUATION = " .,;'\""


@dataclass(frozen=True)
class Target:
    task: Task
    reason: Fact | None  # how the task was inferred, unless the config states it
    config: DataConfig
    schema: Schema  # of the target column alone
    keys: tuple[float | str, ...] = ()  # what identifies each of `task.classes`, whatever its spelling
    metric_reason: Fact | None = None  # why the default metric is not the usual one

    @property
    def notes(self) -> list[Fact]:
        """Doubts about how the target was read."""
        return list(self.schema.notes) + [
            Fact.of(
                "missing_word_as_class",
                target=self.task.target,
                label=label,
                setting=f'data.labels: {{{yaml_text(label)}: ""}}',
            )
            for label in self.task.classes
            if re.match(MISSING_WORDS, label) and fold(label) not in ("none", "-")
        ]

    def encode(self, cells: pd.DataFrame) -> np.ndarray:
        """The target of these rows, as `netgain.base.task` describes it."""
        labels, keys = _labels_and_keys(cells, self.config, self.schema)
        if not self.task.is_classification:
            if keys.hasnans:
                raise UserError(
                    f"The target {self.task.target} is a number in the training rows, but the test rows have "
                    f"{listed(labels[keys.isna()].unique(), 3)}. Correct them, or list them under data.missing."
                )
            return keys.to_numpy(float)
        y = pd.Index(self.keys).get_indexer(pd.Index(keys))
        if (y < 0).any():
            raise UserError(_unknown_labels(labels[y < 0], self.task, self.config.labels))
        return y.astype(np.int64)

    def numbers(self, cells: pd.DataFrame) -> np.ndarray:
        """A numeric target as the table has it, before any cut into classes."""
        return _parse(_renamed(cells, self.config), self.schema).to_numpy(float)

    def strata(self, y: np.ndarray) -> np.ndarray | None:
        """Classes numbered as scikit-learn sorts the raw labels: a stratified split draws its rows in that order."""
        if not self.task.is_classification:
            return None
        return np.argsort(_sorted_order(self.keys, self.task.classes))[y]


def labelled_rows(
    cells: pd.DataFrame, config: DataConfig, *, is_test: pd.Series | None = None
) -> tuple[pd.DataFrame, list[Fact]]:
    """The rows that have a usable target, with their index unchanged, and a note on the others."""
    sides = [cells] if is_test is None else [cells[~is_test], cells[is_test]]  # test rows decide nothing for others
    usable = pd.concat(_has_target(side, config) for side in sides if len(side)).loc[cells.index]
    if not usable.any():
        raise UserError(f"The target {config.target} has no value in any row. Check data.target and data.missing.")
    if usable.all():
        return cells, []
    values = cells.loc[~usable, config.target].dropna().value_counts().index
    note = Fact.of("rows_without_target", rows=(~usable).sum(), target=config.target, examples=examples(values))
    return cells[usable], [note]


def fit_target(cells: pd.DataFrame, config: DataConfig) -> Target:
    """Decide the task, the classes and the positive one from these labelled rows."""
    text = _renamed(cells, config)
    schema = _infer_schema(cells, config, strict=True)
    values = _parse(text, schema)
    is_numeric = pd.api.types.is_float_dtype(values)
    if not is_numeric and (config.bins or config.task == "regression"):
        words = text[pd.to_numeric(text, errors="coerce").isna()].value_counts().index
        raise UserError(
            f"{'data.bins' if config.bins else 'Regression'} needs a numeric target, but {config.target} holds "
            f"{listed(words, 3) or 'categories'}. Give each a number under data.labels, list those that mean missing "
            "under data.missing, or remove that key."
        )
    stated = config.task or ("classification" if config.bins or config.positive is not None else None)
    name, reason = (stated, None) if stated else infer_task(values, config.target, schema.columns[0].unit)
    if name == "regression":
        if values.nunique() < 2:
            raise UserError(_one_value(config.target, text.iloc[0], len(text)))
        metric_reason = pile_up(values, config.target)
        task = Task(kind="regression", target=config.target, piles_up=metric_reason is not None)
        return Target(task, reason, config, schema, metric_reason=metric_reason)

    if not is_numeric:
        _require_clear_case(text, config)
    classes = _count_classes(*_labels_and_keys(cells, config, schema))
    _check_classes(classes, config, is_numeric and not config.bins)
    if len(classes) == 2 and _positive(classes, config) == 0:
        classes = classes[::-1]
    task = Task(kind="binary" if len(classes) == 2 else "multiclass", target=config.target, classes=classes["label"])
    return Target(task, reason, config, schema, tuple(classes.index))


def _has_target(cells: pd.DataFrame, config: DataConfig) -> pd.Series:
    labels, keys = _labels_and_keys(cells, config, _infer_schema(cells, config, strict=False))
    _require_readable(_renamed(cells, config), keys.isna(), config)
    return labels.notna() & keys.notna()


def _require_readable(text: pd.Series, unread: pd.Series, config: DataConfig) -> None:
    """Rows with `<1.0` or `DNF` are the lowest or the slowest, so leaving them out would change the question."""
    counts = text[unread].value_counts()
    counts = counts[[not NO_VALUE.match(label) for label in counts.index]] if len(counts) else counts
    if counts.sum() <= FEW_STRAYS * len(text) and not any(BOUND.search(label) for label in counts.index):
        return
    kept = [f"{yaml_text(old)}: {yaml_text(new)}" for old, new in config.labels.items()]
    keep, leave_out = (
        ", ".join([*kept, *(f"{yaml_text(label)}: {new}" for label in counts.index[:20])]) for new in ("NUMBER", '""')
    )
    raise UserError(
        f"The target {config.target} is a number, but {counted(int(counts.sum()), 'row')} "
        f"({share(counts.sum(), len(text))}) hold {listed(counts.index, 3)}, and leaving them out could bias every "
        "score. To keep them, put a value in place of each NUMBER, such as half of a detection limit:\n"
        f"  data.labels: {{{keep}}}\nTo leave them out:\n  data.labels: {{{leave_out}}}"
    )


def _require_clear_case(text: pd.Series, config: DataConfig) -> None:
    if setting_for(config.target, config.match_case) is not None:
        return
    clashes = case_clashes(Distinct.of(as_arrow(text)))
    if clashes and _per_spelling(text, fold).nunique() > 1:
        name = yaml_text(config.target)
        raise UserError(
            f"In the target {config.target}, {listed(clashes[0])} differ only in case. If they are different classes, "
            f"set data.match_case: {{{name}: true}}. If they are one, set data.match_case: {{{name}: false}}."
        )


def _renamed(cells: pd.DataFrame, config: DataConfig) -> pd.Series:
    bins = set(map(fold, _bin_names(config.bins))) if config.bins else set()
    labels = {old: new for old, new in config.labels.items() if fold(old) not in bins}
    return _rename(cells[config.target], labels, setting_for(config.target, config.match_case))


def _rename(text: pd.Series, labels: dict[str, str], match_case: bool | None = False) -> pd.Series:
    """Renaming `yes` renames `YES` too, but renaming `Cm7` leaves `CM7` alone in a table that has both."""
    if not labels:
        return text
    spellings, by_key = set(text.dropna().unique()), {fold(old): old for old in labels}

    def renamed(label: str) -> str | None:
        old = label if label in labels else by_key.get(fold(label))
        if old is None:
            return label
        both_occur = old in spellings and fold(old, match_case=True) != fold(label, match_case=True)
        is_another = both_occur and (case_may_matter([old, label]) if match_case is None else match_case)
        return label if is_another else labels[old].strip() or None

    return _per_spelling(text, renamed)


def _per_spelling(text: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    codes, spellings = pd.factorize(text)
    changed = pd.array([*map(change, spellings.tolist()), None], dtype=STRING)  # code -1 is missing
    return pd.Series(changed[codes], index=text.index, name=text.name)


def _infer_schema(cells: pd.DataFrame, config: DataConfig, *, strict: bool) -> Schema:
    text = _renamed(cells, config)
    schema = infer_schema(text.to_frame(), config, strict=False)
    column, stated = schema.columns[0], config
    if column.padded and (config.bins or config.task == "regression"):
        config = config.model_copy(update={"types": {config.target: "number"}})
    if len(column.levels) == 1 and text.nunique() > 1 and setting_for(config.target, config.match_case) is None:
        only_case_tells = bool(case_clashes(Distinct.of(as_arrow(text))))
        config = config.model_copy(update={"match_case": {config.target: only_case_tells}})
    if schema.notes or config is not stated:  # the other columns may settle what 1,234 means
        return infer_schema(cells.assign(**{config.target: text}), config, names=[config.target], strict=strict)
    return schema


def _parse(text: pd.Series, schema: Schema) -> pd.Series:
    """Finite numbers if the target is numeric, else its text as classes are compared."""
    values = schema.parse(text.to_frame())[0].iloc[:, 0]
    key = schema.columns[0].level_key
    return values if pd.api.types.is_float_dtype(values) else _per_spelling(text, key)


def _labels_and_keys(cells: pd.DataFrame, config: DataConfig, schema: Schema) -> tuple[pd.Series, pd.Series]:
    """Each row's class as it is written, and as it is compared."""
    text = _renamed(cells, config)
    keys = _parse(text, schema)
    if not config.bins or not pd.api.types.is_float_dtype(keys):
        return text, keys
    labels = _rename(pd.Series(_bin_names(config.bins)), config.labels)
    first_with_label = np.array([labels.tolist().index(label) for label in labels.tolist()], dtype=float)
    position = np.searchsorted(config.bins, keys, side="left")
    return labels.iloc[position].set_axis(text.index), keys.mask(keys.notna(), first_with_label[position])


def _bin_names(bins: tuple[float, ...]) -> list[str]:
    edges = [f"{edge:.12g}" for edge in bins]
    return [f"<={edges[0]}", *(f"({low}, {high}]" for low, high in pairwise(edges)), f">{edges[-1]}"]


def _count_classes(labels: pd.Series, keys: pd.Series) -> pd.DataFrame:
    """A row for each class, in sorted order: its key as the index, its commonest spelling, and its size."""
    spellings = pd.DataFrame({"key": keys, "label": labels}).value_counts().rename("rows").reset_index()
    spellings = spellings.sort_values(["rows", "label"], ascending=[False, True])
    classes = spellings.groupby("key").agg(label=("label", "first"), rows=("rows", "sum"))
    return classes.iloc[_sorted_order(tuple(classes.index), tuple(classes["label"]))]


def _sorted_order(keys: tuple[float | str, ...], labels: tuple[str, ...]) -> np.ndarray:
    return np.argsort(labels if isinstance(keys[0], str) else keys, kind="stable")


def _check_classes(classes: pd.DataFrame, config: DataConfig, is_numeric: bool) -> None:
    target, rows = config.target, int(classes["rows"].sum())
    if len(classes) == 1:
        raise UserError(_one_value(target, classes["label"].iloc[0], rows))
    as_quantity = " If it is a quantity, set data.task: regression, or cut it with data.bins." if is_numeric else ""
    if len(classes) > min(MAX_CLASSES, max(10, rows / MIN_CLASS_ROWS)):
        raise UserError(
            f"The target {target} has {len(classes):,} different values in {rows:,} rows "
            f"({listed(classes['label'], 3)}), too many to be classes. Check data.target, or merge them with "
            f"data.labels.{as_quantity}"
        )
    small = classes[classes["rows"] < MIN_CLASS_ROWS]
    if len(small):
        sizes = listed(f"class {label} has {counted(n, 'row')}" for label, n in small.to_numpy())
        mapping = ", ".join(f'{yaml_text(label)}: ""' for label in small["label"])
        leave_out = f", or leave them out with data.labels: {{{mapping}}}" if len(classes) - len(small) > 1 else ""
        raise UserError(
            f"In the target {target}, {sizes} of {rows:,}, and a class needs {MIN_CLASS_ROWS} to be split into "
            f"training, validation and test rows. Add rows{leave_out}.{as_quantity}"
        )
    if len(classes) > 2 and config.positive is not None:
        raise UserError(
            f"data.positive is for a target with two classes, but {target} has {len(classes)}: "
            f"{listed(classes['label'])}. Remove it, or merge classes with data.labels."
        )


def _one_value(target: str, value: str, rows: int) -> str:
    return (
        f"The target {target} has one value only, {value}, in all {rows:,} rows to learn from, so there is nothing to "
        "predict. Check data.target, data.labels and data.bins."
    )


def _positive(classes: pd.DataFrame, config: DataConfig) -> int:
    """The position of the positive class. Of two equally large ones it is the later, such as 1, True or yes."""
    if config.positive is None:
        return int(classes["rows"].iloc[1] <= classes["rows"].iloc[0])
    for match_case in (True, False):
        for position, label in enumerate(classes["label"]):
            if fold(config.positive, match_case=match_case) == fold(label, match_case=match_case):
                return position
    raise UserError(
        f"data.positive must be a class of {config.target} ({listed(map(yaml_text, classes['label']))}), "
        f"but is {yaml_text(config.positive)}."
    )


def _unknown_labels(labels: pd.Series, task: Task, renamed: dict[str, str]) -> str:
    """Only stray punctuation is guessed at: a merely similar label may be another class."""
    counts = labels.value_counts()
    by_core = {fold(label).strip(PUNCTUATION): label for label in task.classes}
    renamed = renamed | {old: by_core.get(fold(old).strip(PUNCTUATION), "") for old in counts.index[:20]}
    mapping = ", ".join(f"{yaml_text(old)}: {yaml_text(new)}" for old, new in renamed.items())
    found = listed(f"{yaml_text(str(label))} ({counted(rows, 'row')})" for label, rows in counts.items())
    return (
        f"The test rows' labels differ from the training rows': {task.target} has {found} there, but its classes are "
        f'{listed(map(yaml_text, task.classes))}. Map them under data: in the config, each to its class or to "" to '
        f"leave its rows out:\n  labels: {{{mapping}}}"
    )
