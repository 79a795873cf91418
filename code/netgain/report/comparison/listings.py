"""The results as `results.csv`, and as the text log of each fold."""

import re
from collections.abc import Mapping

import pandas as pd

from netgain.compare.candidates import options_of
from netgain.compare.results import TableResult, Trial, metrics_of
from netgain.models.scratch.backprop import BackpropOptions
from netgain.report.comparison.wording import LABELS
from netgain.report.text import one_line

Line = dict[tuple[str, str], str]  # each key is a column's two lines of heading

KEY_COLUMNS = ("dataset", "model", "setting", "fold")
FOLD_HEADING = "Run (fold) #:"
LOSSES = {"squared_error": "squared error, (target - output)^2 / 2", "cross_entropy": "cross-entropy"}
STOPS = {"cap": "fixed", "early_stopping": "stopped early", "plateau": "plateau", "diverged": "diverged"}
LOG_PREFACE = """\
Each fold lists every setting that was refitted on its training rows. * marks the one that the fold chose, on a part of
those training rows; the other lines are descriptive.
Epochs:  how many ran: the fixed number, or fewer if training ended on a plateau or was stopped early.
Rate:    with 1/t, t is the epoch's number.
Error:   that output node's {losses}, as a mean over the training rows at the end of the epoch.
Quality: on the fold's held-out rows.
Time:    the processor seconds that this network took to train, on its own."""
_SECONDS = re.compile(r" +[\d.]+ s$", re.MULTILINE)


def results_csv(tables: Mapping[str, TableResult]) -> str:
    """A row for each setting that was scored on a fold's held-out rows.

    No cell can be a spreadsheet's formula: each text starts with a checked name, and none comes from a table or label.
    """
    rows = [
        dict(zip(KEY_COLUMNS, (dataset, name, model.name_of(trial.settings), number + 1), strict=True))
        | {metric: table.in_fold(number, trial, metric) for metric in metrics_of(table.dataset.task)}
        | {
            "tuning_score": trial.tuning_score,
            "chosen": int(trial is fold.chosen),
            "diverged": int(trial.diverged),
            "still_improving": int(trial.training is not None and trial.training.still_improving),
            "rows": len(trial.scores),
        }
        for dataset, table in tables.items()
        for name, model in table.models.items()
        for number, fold in enumerate(model.folds)
        for trial in model.in_order(fold)
    ]
    frame = pd.DataFrame(rows)
    columns = sorted(frame, key=lambda column: column not in (*KEY_COLUMNS, *LABELS))
    return frame[columns].to_csv(index=False, float_format="%.6g", lineterminator="\n")


def fold_log(title: str, tables: list[TableResult], focus: str) -> str:
    losses = dict.fromkeys(LOSSES[one.loss] for table in tables for one in table.models[focus].trainings)
    folds = [_fold_text(table, focus, number) for table in tables for number in range(len(table.dataset.folds))]
    return "\n\n".join([one_line(title), LOG_PREFACE.format(losses=" or ".join(losses)), *folds]) + "\n"


def without_times(log: str) -> str:
    return _SECONDS.sub("", log)


def _fold_text(table: TableResult, focus: str, number: int) -> str:
    dataset, task, model = table.dataset, table.dataset.task, table.models[focus]
    rows, fold = dataset.folds[number], model.folds[number]
    metrics = ("precision", "recall", "f1", "accuracy") if task.is_classification else metrics_of(task)
    others = [option for option in model.varied if option not in ("epochs", "learning_rate", "hidden")]

    def quality(trial: Trial) -> Line:
        return {("", LABELS[metric]): f"{table.in_fold(number, trial, metric):.4f}" for metric in metrics}

    lines, n_nodes = [], 0
    for trial in model.in_order(fold):
        assert trial.training and trial.training.design
        training, options = trial.training, options_of(trial.settings)
        line = {
            ("", ""): "*" * (trial is fold.chosen),
            ("", "Epochs"): f"{training.steps[-1]} ({STOPS[training.stopped]})",
            ("Learning", "rate"): str(
                options.get("learning_rate", BackpropOptions.model_fields["learning_rate"].default)
            ),
            ("Hidden", "nodes"): "-".join(map(str, trial.training.design.sizes[1:-1])) or "0",
        } | {("", option): str(options[option]) for option in others}
        for node, errors in enumerate(training.node_losses, start=1):
            for when, error in zip(("first", "last"), errors, strict=True):
                line[f"Error @ node {node}", f"{when} epoch"] = f"{error:.5f}".replace("nan", "-")
        lines.append(line | quality(trial) | {("Training", "time"): f"{training.seconds:.2f} s"})
        n_nodes = max(n_nodes, len(training.node_losses))
    rivals = [
        {("", "For comparison"): one_line(other.label)} | quality(other.folds[number].chosen)
        for other in table.models.values()
        if other is not model
    ]
    outputs = (task.classes or (task.target,))[-n_nodes:]
    nodes = " ".join(f"Node {node} is {one_line(label)}." for node, label in enumerate(outputs, start=1))
    sizes = f"{dataset.name}: {len(rows.train):,} training rows, {len(rows.held_out):,} held out."
    return f"{FOLD_HEADING} {number + 1}\n{sizes} {nodes}\n\n{_aligned(lines)}\n{_aligned(rivals)}"


def _aligned(lines: list[Line]) -> str:
    columns = [[*key, *(line.get(key, "-") for line in lines)] for key in max(lines, key=len)]
    padded = [[cell.rjust(max(map(len, column))) for cell in column] for column in columns]
    return "\n".join("  ".join(cells).rstrip() for cells in zip(*padded, strict=True))
