"""Figures of a classifier on the evaluated rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult, Line
from netgain.results.pipeline import PipelineResult

_LINES = ("-", "--", ":", "-.")


def confusion(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    assert evaluation.classes
    axes = figure.subplots()
    figure.set_figheight(min(3.2 + 0.25 * len(pipeline.task.classes), 8))
    style.draw_confusion(axes, np.array(evaluation.classes.confusion), pipeline.task.classes)
    axes.set_title(f"Counts of {wording.scored_rows(evaluation.draft)} rows", loc="left")


def roc_pr(figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, evaluation: EvaluationResult) -> None:
    details = evaluation.classes
    assert details
    left, right = figure.subplots(1, 2)
    for axes, lines in ((left, details.roc), (right, details.precision_recall)):
        if pipeline.task.kind == "binary":
            _draw_models(axes, lines, baselines)
        else:
            _draw_classes(axes, lines, {scores.label: scores.rows for scores in details.per_class})
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    for line in right.lines:  # as steps, whose area is the average precision
        line.set_drawstyle("steps-pre")
    left.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", label="chance")
    if pipeline.task.kind == "binary":
        right.axhline(
            details.per_class[1].rows / sum(c.rows for c in details.per_class), color=style.GREY, linestyle=":"
        )
    rows = wording.scored_rows(evaluation.draft)
    left.set(xlabel="False positive rate", ylabel="True positive rate", title=f"ROC, {rows} rows")
    right.set(xlabel="Recall", ylabel="Precision", title=f"Precision-recall, {rows} rows")
    figure.set_figheight(4.6)
    style.legend(figure, left, columns=4)


def threshold(figure: Figure, _: PipelineResult, evaluation: EvaluationResult) -> None:
    assert evaluation.classes and evaluation.classes.cost_curve
    curve, chosen = evaluation.classes.cost_curve, evaluation.models["ensemble"].thresholds[0]
    axes = figure.subplots()
    axes.plot(curve.x, curve.y, color=style.BLUE, label="seeds' average")
    axes.axvline(chosen, color=style.RED, linestyle="--", label=f"chosen threshold, {chosen:.3f}")
    axes.set(xlabel="Threshold on the positive class's probability", ylabel="Cost per validation row", ylim=(0, None))
    figure.set_figheight(3.5)
    style.legend(figure, axes)


def calibration(
    figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, evaluation: EvaluationResult
) -> None:
    assert evaluation.classes
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", label="perfect")
    _draw_models(axes, evaluation.classes.calibration, baselines, marker="o")
    rows = wording.scored_rows(evaluation.draft)
    which, outcome = ("positive", "positive") if pipeline.task.kind == "binary" else ("predicted", "right")
    axes.set(xlabel=f"Mean probability of the {which} class", ylabel=f"Share of {rows} rows that are {outcome}")
    style.legend(figure, axes, columns=4)


def _draw_models(axes: Axes, lines: dict[str, Line], baselines: BaselinesResult, marker: str = "") -> None:
    labels = wording.model_labels(baselines)
    for name, line in lines.items():
        if name not in ("dummy", "plain_linear"):
            dashes = "-" if name in ("network", "ensemble") else "--"
            colour = style.model_colour(name)
            axes.plot(line.x, line.y, dashes, marker=marker, markersize=4, color=colour, label=labels[name])


def _draw_classes(axes: Axes, lines: dict[str, Line], sizes: dict[str, int]) -> None:
    """The largest classes, as many as there are colours."""
    largest = sorted(lines, key=lambda label: -sizes[label])[: len(style.PALETTE)]
    for index, label in enumerate(label for label in lines if label in largest):
        line, dashes = lines[label], _LINES[index % len(_LINES)]
        axes.plot(line.x, line.y, dashes, color=style.PALETTE[index], label=f"class {style.short(label, 16)}")
