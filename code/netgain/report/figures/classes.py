"""Figures of a classifier on the evaluated rows."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.report.language import _
from netgain.report.text import number
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult, Line
from netgain.results.pipeline import PipelineResult

_LINES = ("-", "--", ":", "-.")
_DASHES = ("--", ":", "-.", "-")


def confusion(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    assert evaluation.classes
    axes = figure.subplots()
    figure.set_figheight(min(3.2 + 0.25 * len(pipeline.task.classes), 8))
    image = style.draw_confusion(axes, np.array(evaluation.classes.confusion), pipeline.task.classes)
    figure.colorbar(image, ax=axes, label=_("Share of the actual class"))
    axes.set(xlabel=_("Predicted class"), ylabel=_("Actual class"))
    axes.set_title(_("Counts of %(part)s rows", part=wording.scored_rows(evaluation.draft)), loc="left")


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
    left.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", label=_("chance"))
    if pipeline.task.kind == "binary":
        right.axhline(
            details.per_class[1].rows / sum(c.rows for c in details.per_class), color=style.GREY, linestyle=":"
        )
    part = wording.scored_rows(evaluation.draft)
    left.set(xlabel=_("False positive rate"), ylabel=_("True positive rate"), title=_("ROC, %(part)s rows", part=part))
    right.set(xlabel=_("Recall"), ylabel=_("Precision"), title=_("Precision-recall, %(part)s rows", part=part))
    figure.set_figheight(4.6)
    style.legend(figure, left, columns=4)


def threshold(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    assert evaluation.classes and evaluation.classes.cost_curve
    curve, chosen = evaluation.classes.cost_curve, evaluation.models["ensemble"].thresholds[0]
    axes, positive = figure.subplots(), style.short(pipeline.task.classes[1])
    axes.plot(curve.x, curve.y, color=style.BLUE, label=_("the networks' ensemble"))
    axes.axvline(
        chosen, color=style.RED, linestyle="--", label=_("chosen threshold: %(value)s", value=number(chosen, 3))
    )
    axes.set(xlabel=_("Threshold on the probability of %(label)s", label=positive), ylabel=_("Cost per validation row"))
    # With a rare class, calling every row that class costs so much that all other thresholds would look alike.
    trivial, at_chosen = min(curve.y[0], curve.y[-1]), float(np.interp(chosen, curve.x, curve.y))
    top = min(1.05 * max(curve.y), 3 * max(trivial, at_chosen)) or 1
    axes.set_ylim(0, top)
    if top < max(curve.y):
        axes.set_title(_("Higher costs, up to %(most)s, are off the scale", most=number(max(curve.y))), loc="left")
    figure.set_figheight(3.7)
    style.legend(figure, axes)


def calibration(
    figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, evaluation: EvaluationResult
) -> None:
    assert evaluation.classes
    axes = figure.subplots()
    highest = max(max(*line.x, *line.y) for line in evaluation.classes.calibration.values())  # low for a rare class
    axes.plot([0, highest], [0, highest], color=style.GREY, linestyle=":", label=_("perfect calibration"))
    _draw_models(axes, evaluation.classes.calibration, baselines, marker="o")
    part = wording.scored_rows(evaluation.draft)
    if pipeline.task.kind == "binary":
        axes.set_xlabel(_("Mean probability of the positive class"))
        axes.set_ylabel(_("Share of positive %(part)s rows", part=part))
    else:
        axes.set_xlabel(_("Mean probability of the predicted class"))
        axes.set_ylabel(_("Share of %(part)s rows that are right", part=part))
    style.legend(figure, axes, columns=4)


def _draw_models(axes: Axes, lines: dict[str, Line], baselines: BaselinesResult, marker: str = "") -> None:
    """Baselines without a colour of their own share one, and differ in their dashes."""
    labels = wording.model_labels(baselines) | {"ensemble": _("the networks' ensemble")}
    colours: list[str] = []
    for name, line in lines.items():
        if name not in ("dummy", "plain_linear"):
            colour = style.model_colour(name)
            dashes = "-" if name == "ensemble" else _DASHES[colours.count(colour) % len(_DASHES)]
            colours.append(colour)
            axes.plot(
                line.x,
                line.y,
                linestyle=dashes,
                marker=marker,
                markersize=4,
                color=colour,
                label=style.short(labels[name], 34),
            )


def _draw_classes(axes: Axes, lines: dict[str, Line], sizes: dict[str, int]) -> None:
    """The largest classes, as many as there are colours."""
    largest = sorted(lines, key=lambda label: -sizes[label])[: len(style.PALETTE)]
    for index, label in enumerate(label for label in lines if label in largest):
        line, dashes = lines[label], _LINES[index % len(_LINES)]
        name = _("class %(label)s", label=style.short(label, 16))
        axes.plot(line.x, line.y, dashes, color=style.PALETTE[index], label=name)
