"""The results as `results.csv`, and as the text log of each fold."""

import csv
import io
import re
from collections.abc import Sequence

from netgain.compare.results import LABELS, Comparison, TableResult
from netgain.compare.trials import Training
from netgain.compare.wording import error_text
from netgain.report.text import one_line

KEY_COLUMNS = ("dataset", "model", "setting", "fold")
FOLD_HEADING = "Run (fold) #:"
LOG_PREFACE = """\
Each fold lists every setting that was refitted on its training rows. * marks the one that the fold chose, on a part of
those training rows; the other lines are descriptive.
Error:   the mean of (target - output)^2 at that output node, over the training rows, once the epoch has ended.
Quality: on the fold's held-out rows.
Time:    processor seconds up to that epoch. Networks train side by side in one array and share its time equally, so
         this column shows the cost of the epochs but not that of the hidden nodes."""
_SECONDS = re.compile(r" +[\d.]+ s$", re.MULTILINE)


def results_csv(comparison: Comparison) -> str:
    """A row for each setting that was scored on a fold's held-out rows.

    No cell can be a spreadsheet's formula: each text starts with a checked name, and none comes from a table or label.
    """
    metrics = list(dict.fromkeys(metric for table in comparison.tables.values() for metric in table.metrics))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*KEY_COLUMNS, *metrics, "tuning_score", "chosen", "diverged"])
    for dataset, table in comparison.tables.items():
        for name, model in table.models.items():
            settings = model.candidate.setting_names
            for number, fold in enumerate(model.folds, start=1):
                for index, trial in fold.trials.items():
                    scores = [*(trial.metrics.get(metric) for metric in metrics), fold.tuning_scores[index]]
                    cells = ["" if score is None else f"{score:.6g}" for score in scores]
                    flags = [int(index == fold.chosen), int(trial.diverged)]
                    writer.writerow([dataset, name, settings[index], number, *cells, *flags])
    return text.getvalue()


def fold_log(comparison: Comparison, focus: str) -> str:
    parts = [one_line(comparison.config.title), LOG_PREFACE]
    for table in comparison.tables.values():
        if focus in table.models:
            parts += [_fold_text(table, focus, number) for number in range(len(table.dataset.folds))]
    return "\n\n".join(parts) + "\n"


def without_times(log: str) -> str:
    return _SECONDS.sub("", log)


def _fold_text(table: TableResult, focus: str, number: int) -> str:
    dataset, model = table.dataset, table.models[focus]
    fold, rows = model.folds[number], dataset.folds[number]
    trainings = {index: trial.training for index, trial in fold.trials.items() if trial.training}
    nodes = max(len(training.first_errors) for training in trainings.values())
    quality = ("precision", "recall", "f1", "accuracy") if dataset.task.is_classification else table.metrics
    others = [option for option in model.candidate.varied if option not in ("epochs", "learning_rate", "hidden")]

    def scores(name: str, index: int) -> list[str]:
        metrics = table.models[name].folds[number].trials[index].metrics
        return [f"{metrics[metric]:.4f}" if metric in metrics else "-" for metric in quality]

    titles = [("", ""), ("", "Epochs"), ("Learning", "rate"), ("Hidden", "nodes"), *(("", name) for name in others)]
    titles += [(f"Error @ node {n}", f"{when} epoch") for n in range(1, nodes + 1) for when in ("first", "last")]
    titles += [*(("", LABELS[metric]) for metric in quality), ("Training", "time")]
    lines: list[Sequence[str]] = list(zip(*titles, strict=True))
    for index, training in trainings.items():
        setting = [str(value) for value in (training.epochs, training.learning_rate, training.hidden)]
        setting += [str(model.candidate.settings[index].get(option)) for option in others]
        mark, seconds = "*" * (index == fold.chosen), f"{training.seconds:.2f} s"
        lines.append([mark, *setting, *_errors(training, nodes), *scores(focus, index), seconds])
    rivals = [
        [one_line(other.label), *scores(name, other.folds[number].chosen)]
        for name, other in table.models.items()
        if name != focus
    ]
    outputs = (dataset.task.classes or (dataset.task.target,))[-nodes:]
    return "\n".join(
        [
            f"{FOLD_HEADING} {number + 1}",
            f"{dataset.name}: {len(rows.train):,} training rows, {len(rows.held_out):,} held out. "
            + "; ".join(f"Node {node} is {one_line(label)}" for node, label in enumerate(outputs, start=1)),
            "",
            *_aligned(lines),
            "",
            *_aligned([["For comparison", *(LABELS[metric] for metric in quality)], *rivals]),
        ]
    )


def _errors(training: Training, nodes: int) -> list[str]:
    cells = [
        error_text(error, 5) for pair in zip(training.first_errors, training.last_errors, strict=True) for error in pair
    ]
    return ["-"] * (2 * nodes - len(cells)) + cells


def _aligned(lines: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ["  ".join(cell.rjust(width) for cell, width in zip(line, widths, strict=True)).rstrip() for line in lines]
