"""`netgain predict`: a CSV file of predictions for new rows."""

from pathlib import Path

from netgain.commands.submission import fill_submission
from netgain.config.reading import ReadingConfig
from netgain.console import say
from netgain.data.reading import read_table
from netgain.data.source import locate
from netgain.errors import UserError
from netgain.evaluation.predictor import open_predictor
from netgain.files import atomic
from netgain.models.baselines import FAMILIES
from netgain.models.saved import NETWORK, SavedModel, opened_files
from netgain.phrases import counted
from netgain.results.evaluation import EvaluationResult
from netgain.study import Study


def predict(study: Study, file: str, out: Path, model: str | None, like: Path | None) -> None:
    _refuse_to_overwrite(out, study, [locate(file, Path.cwd()), *([like] if like else [])])
    name = model or NETWORK
    predictor = open_predictor(study)
    table = predictor.read(file)
    sample = like and read_table(str(like), ReadingConfig(header=True), root=Path.cwd())
    prediction = predictor.predict_table(table, name)
    if sample:
        frame, filled = fill_submission(sample, table, prediction, study.config.data.positive is not None)
    else:
        frame, filled = prediction.to_frame(), []
    with atomic(out) as path:
        frame.to_csv(path, index=sample is None, index_label="row", lineterminator="\n")

    say(f"Wrote {counted(len(frame), 'prediction')} of {prediction.task.target} to {out}.")
    used = _describe(predictor.saved, name)
    for note in (used, *predictor.doubts, *_advice(predictor.saved, name), *filled, *prediction.notes):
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
    label = "average of the seeds' networks" if name == NETWORK else FAMILIES[name].label(card.task)
    threshold = card.thresholds[name]
    rule = "" if threshold is None else f" It answers {card.task.classes[1]} above a probability of {threshold:.3g}."
    return f"Model: {label}, from the {'draft' if card.draft else 'final run'} on {card.table}.{rule}"


def _advice(saved: SavedModel, name: str) -> list[str]:
    if not (saved.study.folder("05") / "result.json").exists():
        return []
    ship = saved.study.load(EvaluationResult).ship
    if ship == "dummy":
        return ["The report found no model better than the trivial one, so do not rely on these predictions."]
    if ship == name:
        return []
    label = "the network" if ship == NETWORK else FAMILIES[ship].label(saved.card.task)
    return [f"The report says to ship {label} instead: use --model {ship}."]
