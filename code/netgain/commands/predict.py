"""`netgain predict`: a CSV file of predictions for new rows."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.base.files import atomic
from netgain.base.phrases import counted
from netgain.config.reading import ReadingConfig
from netgain.config.study import Study
from netgain.data.reading import read_table
from netgain.data.source import locate
from netgain.evaluation.predictions import NETWORK
from netgain.report.sentences import model_name
from netgain.serving.portable import open_any
from netgain.serving.predictor import SHIP
from netgain.serving.saved_model import SavedModel, opened_files
from netgain.serving.submission import fill_submission


def predict(
    source: Path,
    overrides: Sequence[str],
    file: str,
    out: Path,
    model: str | None,
    like: Path | None,
    interval: float | None = None,
) -> None:
    """`source` is a study's folder or config, or a model's file."""
    if like and interval is not None:
        raise UserError("--like writes only the sample's columns, so --interval has no place there. Leave one out.")
    predictor = open_any(source, overrides)
    study = predictor.saved.study
    _refuse_to_overwrite(out, study, [source, locate(file, Path.cwd()), *([like] if like else [])])
    name = model or (NETWORK if like else SHIP)  # the assignment wants a competition's submission from the network
    name = predictor.saved.card.ship if name == SHIP else name
    table = predictor.read(file)
    as_sample = ReadingConfig(header=True, encoding=study.config.data.encoding)
    sample = like and read_table(str(like), as_sample, root=Path.cwd(), every_row=True)
    prediction = predictor.predict_table(table, name, interval=interval)
    if sample:
        frame, filled = fill_submission(sample, table, prediction, study.config.data.positive)
    else:
        frame, filled = prediction.to_frame(), []
    with atomic(out) as path, TemporaryDirectory() as folder:
        named = Path(folder) / out.name  # a .zip or .gz file keeps the name that it was written under
        frame.to_csv(named, index=sample is None, index_label="row", lineterminator="\n")
        shutil.copyfile(named, path)

    say(f"Wrote {counted(len(frame), 'prediction')} of {prediction.task.target} to {out}.")
    used = _describe(predictor.saved, name)
    for note in (used, *predictor.doubts, *filled, *prediction.notes):
        say(f"  {note}")


def _refuse_to_overwrite(out: Path, study: Study, inputs: list[Path]) -> None:
    if out.is_dir():
        raise UserError(f"--out must name a file, but {out} is a folder. Try {out / 'predictions.csv'}.")
    if ".csv" not in map(str.lower, out.suffixes):
        raise UserError(f"--out gets a CSV file, but is named {out.name}. Try {out.with_suffix('.csv')}.")
    data = [study.root / name for name in (study.config.data.path, study.config.split.file) if name]
    for path in (*inputs, *data, *opened_files(study)):
        if out.exists() and path.exists() and out.samefile(path):
            raise UserError(f"--out would overwrite {path}, which is an input. Name another file.")


def _describe(saved: SavedModel, name: str) -> str:
    card = saved.card
    label = model_name(name, card.task)
    text = f"Model: {label}, from the {'draft' if card.draft else 'final run'} on {card.table}."
    if (threshold := card.thresholds[name]) is not None:
        text += f" It answers {card.task.classes[1]} above a probability of {threshold:.3g}."
    if card.ship != "dummy":
        text += " It is the one to ship." if name == card.ship else " The report ships another: use --model ship."
    return text
