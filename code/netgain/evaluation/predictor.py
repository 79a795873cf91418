"""Predicting new rows with a study's saved models, on the original labels or scale."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from netgain.config.deciding import same_decisions
from netgain.config.reading import ReadingConfig
from netgain.data.columns import match_column
from netgain.data.reading import Table, read_table, table_from_frame
from netgain.data.source import file_name
from netgain.errors import UserError
from netgain.evaluation.metrics import class_probabilities, predicted_labels
from netgain.models.saved import NETWORK, SavedModel, data_digest, model_folder, read_card
from netgain.phrases import counted
from netgain.study import Study
from netgain.task import Task


@dataclass(frozen=True)
class Prediction:
    task: Task
    values: np.ndarray  # (rows,) labels as the table spells them, or numbers on the original scale
    probabilities: dict[str, np.ndarray]  # by label; empty for regression
    notes: tuple[str, ...]  # on what was changed on reading, or is new to the model

    def to_frame(self) -> pd.DataFrame:
        """The target's column, then the probability of each class; of the positive one only, if there are two."""
        shown = self.task.classes[1:] if self.task.kind == "binary" else self.task.classes
        probabilities = {f"probability_{label}": self.probabilities[label] for label in shown}
        return pd.DataFrame({self.task.target: self.values, **probabilities})


@dataclass(frozen=True)
class Predictor:
    saved: SavedModel
    doubts: tuple[str, ...]  # why this may not be the model that the user has in mind

    def predict(self, rows: pd.DataFrame | str | Path, model: str = NETWORK) -> pd.DataFrame:
        """One row for each row of a frame or file, with a frame's own index. `model` may name a baseline."""
        prediction = self.predict_table(self.read(rows), model)
        for note in prediction.notes:
            warnings.warn(note, stacklevel=2)
        frame = prediction.to_frame()
        return frame.set_axis(rows.index) if isinstance(rows, pd.DataFrame) else frame

    def read(self, rows: pd.DataFrame | str | Path) -> Table:
        config = ReadingConfig.model_validate(self.saved.card.reading)
        if isinstance(rows, pd.DataFrame):
            return table_from_frame(rows, config, name="The frame")
        if not isinstance(rows, str | Path):
            raise UserError(
                f"Give the rows as a DataFrame with named columns or as a path, not as {type(rows).__name__}."
            )
        return read_table(str(rows), config, root=Path.cwd(), expected=self.saved.schema.names)

    def predict_table(self, table: Table, model: str) -> Prediction:
        card, schema = self.saved.card, self.saved.schema
        try:
            frame, notes = schema.parse(table.cells)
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
        notes = (*table.notes, *notes, *unseen, *missing)
        task = card.task
        if not task.is_classification:
            return Prediction(task, scores, {}, notes)
        labels = np.array(task.classes, dtype=object)[predicted_labels(task, scores, card.thresholds[model])]
        probabilities = dict(zip(task.classes, class_probabilities(scores).T, strict=True))
        return Prediction(task, labels, probabilities, notes)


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
    return Predictor(chosen, tuple(doubts))
