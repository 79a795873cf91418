"""Predicting new rows with a study's saved models, on the original labels or scale."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.phrases import counted
from netgain.base.task import Task
from netgain.config.deciding import same_decisions
from netgain.config.reading import ReadingConfig
from netgain.config.study import Study
from netgain.data.columns import match_column
from netgain.data.reading import Table, read_table, table_from_frame
from netgain.data.source import file_name
from netgain.evaluation.conformal import rows_needed
from netgain.evaluation.metrics import class_probabilities, predicted_labels
from netgain.evaluation.predictions import TRIVIAL
from netgain.serving.contents import describe_contents
from netgain.serving.saved_model import LabelType, SavedModel, data_digest, model_folder, read_card

if TYPE_CHECKING:
    from netgain.serving.estimator import TrainedEstimator

SHIP = "ship"  # the model that the report recommends


@dataclass(frozen=True)
class Prediction:
    task: Task
    values: np.ndarray  # (rows,) labels as the table spells them, or numbers on the original scale
    probabilities: dict[str, np.ndarray]  # by label; empty for regression
    notes: tuple[str, ...]  # on what was changed on reading, or is new to the model
    ends: tuple[np.ndarray, np.ndarray] | None = None  # of each row's prediction interval, if one was asked for

    def to_frame(self) -> pd.DataFrame:
        """The target's column, then its interval or each class's probability (of two, the positive one's)."""
        if self.ends:
            name = f"predicted_{self.task.target}" if self.task.target in ("low", "high") else self.task.target
            return pd.DataFrame({name: self.values, "low": self.ends[0], "high": self.ends[1]})
        shown = self.task.classes[1:] if self.task.kind == "binary" else self.task.classes
        probabilities = {f"probability_{label}": self.probabilities[label] for label in shown}
        return pd.DataFrame({self.task.target: self.values, **probabilities})


@dataclass(frozen=True)
class Predictor:
    saved: SavedModel
    doubts: tuple[str, ...]  # why this may not be the model that the user has in mind

    def __repr__(self) -> str:
        card = self.saved.card
        kind, columns = "draft" if card.draft else "final", counted(len(self.saved.schema.names), "column")
        return f"<netgain model of {card.task.target} from {columns}: {card.ship}, {kind}>"

    def __deepcopy__(self, memo: object) -> "Predictor":
        """Tools copy an estimator. A copy of its model would not keep an unpacked file's folder in place."""
        return self

    @property
    def contents(self) -> tuple[str, ...]:
        """What the model holds of the training data, and which of the team's code it runs."""
        return describe_contents(self.saved)

    def estimator(self, model: str = SHIP) -> "TrainedEstimator":
        """One of the models as a fitted scikit-learn estimator, which takes the table's own columns."""
        from netgain.serving.estimator import Classifier, Regressor

        name = self.saved.card.ship if model == SHIP else model
        self.saved.open(name)
        return (Classifier if self.saved.card.task.is_classification else Regressor)(self, name)

    def predict(
        self, rows: pd.DataFrame | str | Path, model: str = SHIP, *, interval: float | None = None
    ) -> pd.DataFrame:
        """One row for each row of a frame or file, with a frame's own index. `model` may be `network` or a baseline.

        For regression, `interval=0.9` adds the columns `low` and `high`, which should hold 90% of the actual values.
        """
        prediction = self.predict_table(self.read(rows), model, interval=interval)
        for note in prediction.notes:
            warnings.warn(note, stacklevel=2)
        frame = replace(prediction, values=self.typed(prediction.values)).to_frame()
        return frame.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else frame

    def typed(self, values: np.ndarray) -> np.ndarray:
        """Predicted labels in the type that the table had them in. Numbers of a regression stay as they are."""
        card = self.saved.card
        if not card.task.is_classification:
            return values
        return pd.Series(values).map(typed_labels(card.task.classes, card.label_type)).to_numpy()

    def read(self, rows: pd.DataFrame | str | Path) -> Table:
        # How values are read is fixed at training. How the file is written may be stated later, as messages ask.
        stated = self.saved.study.config.data.model_dump(include={"encoding", "separator"}, exclude_none=True)
        config = ReadingConfig.model_validate(self.saved.card.reading | stated)
        if isinstance(rows, pd.DataFrame):
            return table_from_frame(rows, config, name="The frame")
        if not isinstance(rows, str | Path):
            raise UserError(
                f"Give the rows as a DataFrame with named columns or as a path, not as {type(rows).__name__}."
            )
        return read_table(str(rows), config, root=Path.cwd(), expected=self.saved.schema.names, every_row=True)

    def predict_table(
        self, table: Table, model: str, *, check_units: bool = True, interval: float | None = None
    ) -> Prediction:
        card, schema = self.saved.card, self.saved.schema.model_copy(update={"for_new_rows": check_units})
        model = card.ship if model == SHIP else model
        try:
            frame, changes = schema.parse(table.cells)
        except UserError as error:
            has_columns = all(match_column(table.cells.columns, name) for name in schema.names)
            if has_columns or not self.saved.study.config.split.function:
                raise
            raise UserError(
                f"{error} If split.function makes such a column, add it to these rows in the same way, or move that "
                "step into the transformer."
            ) from None
        scores = self.saved.scores(frame, model)
        unseen = [
            f"Column {name!r}: {counted(count, 'row')} with a level that training never saw."
            for name, count in schema.unseen(frame).items()
        ]
        missing = [
            f"Column {name!r}: {counted(int(count), 'missing value')}, where training had none."
            for name, count in frame[list(card.complete_columns)].isna().sum().items()
            if count
        ]
        notes = (*map(str, (*table.notes, *changes)), *unseen, *missing)
        task = card.task
        ends = None if interval is None else self._interval(scores, model, interval)
        if not task.is_classification:
            return Prediction(task, scores, {}, notes, ends)
        labels = np.array(task.classes, dtype=object)[predicted_labels(task, scores, card.thresholds[model])]
        probabilities = dict(zip(task.classes, class_probabilities(scores).T, strict=True))
        return Prediction(task, labels, probabilities, notes)

    def _interval(self, predicted: np.ndarray, model: str, level: float) -> tuple[np.ndarray, np.ndarray]:
        if (task := self.saved.card.task).is_classification:
            raise UserError(
                f"An interval is for a numeric target, but {task.target} holds classes. Leave it out: the "
                "probabilities say how sure each prediction is."
            )
        if not isinstance(level, float | np.floating) or not 0 < level < 1:
            raise UserError(f"The interval's level must lie between 0 and 1, such as 0.9 for 90%, but is {level!r}.")
        residuals = self.saved.residuals(model)
        if (rows := len(residuals.sizes)) < rows_needed(level):
            raise UserError(
                f"An interval at level {level} needs {rows_needed(level):,} validation rows, but the study has "
                f"{rows:,}. Ask for at most {1000 * rows // (rows + 1) / 1000}."
            )
        return residuals.interval(predicted, level)


def typed_labels(classes: tuple[str, ...], stored: LabelType | None = None) -> dict[str, object]:
    """Each label as a bool, an int or a float, if all of them are one. Codes such as `007` stay text."""
    spellings: dict[str, Callable[[str], object]] = {
        r"(?i)true|false": lambda label: label.lower() == "true",
        r"[-+]?(0|[1-9][0-9]{0,17})": float if stored == "float" else int,
        r"[-+]?((0|[1-9][0-9]{0,14})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{2})?": float,
    }
    for pattern, convert in () if stored == "text" else spellings.items():
        if all(re.fullmatch(pattern, label) for label in classes) and len(set(map(convert, classes))) == len(classes):
            return {label: convert(label) for label in classes}
    return {label: label for label in classes}


def open_predictor(study: Study) -> Predictor:
    """The final model, else the draft's; but only one of the table and target that the config names now."""
    studies = [replace(study, draft=draft) for draft in (False, True)]
    found = [SavedModel(s, read_card(model_folder(s))) for s in studies if (model_folder(s) / "model.json").exists()]
    if not found:
        raise UserError(
            "This study has no trained model yet. `make all` (netgain run) saves the final one, and `make draft` "
            "(netgain run --draft) one that leaves the test rows unopened."
        )
    config = study.config
    names = [file_name(name) for name in (config.data.path, (config.split.function or "").rpartition(":")[0]) if name]
    fitting = [m for m in found if m.card.table in names and match_column([m.card.task.target], config.data.target)]
    if not fitting:
        raise UserError(
            f"The saved model predicts {found[0].card.task.target} from {found[0].card.table}, but the config now "
            f"names {config.data.target} in {names[0]}. Train on that with `netgain run`, or restore the config."
        )
    digest = data_digest(study)
    current = [model for model in fitting if digest in (None, model.card.data_digest)]
    chosen = (current or fitting)[0]
    doubts = []
    if chosen.card.draft:
        other = "the final one was trained on other data" if len(found) > 1 else "there is no final one yet"
        doubts.append(f"This is the draft's model, as {other}.")
    if not current:
        doubts.append(f"The data of {chosen.card.table} has changed since this model was trained.")
    if not same_decisions(chosen.card.settings, config):
        doubts.append("This model was trained with other settings than the config has now.")
    if chosen.card.ship == TRIVIAL:
        doubts.append(
            "No model was shown to beat the trivial one, which is therefore the default. Rely on none of them."
        )
    return Predictor(chosen, tuple(doubts))
