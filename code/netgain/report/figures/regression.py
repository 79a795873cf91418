"""Figures of a regressor on the evaluated rows."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.report.language import _
from netgain.report.text import number
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult

MARKED_ROWS = 5


def predicted(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    axes, name = figure.subplots(), style.short(pipeline.task.target, 26)
    _draw(axes, evaluation, lambda actual, predicted: actual)
    axes.set(xlabel=_("Predicted %(target)s", target=name), ylabel=_("Actual %(target)s", target=name))
    figure.set_figheight(4.8)
    style.legend(figure, axes, columns=2)


def residuals(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    """Where the target stays away from zero, a second panel shows whether errors merely grow in proportion to it."""
    is_relative = "mape" in evaluation.models["network"].metrics
    panels = figure.subplots(2 if is_relative else 1, sharex=True, squeeze=False)[:, 0]
    _draw(panels[0], evaluation, lambda actual, predicted: actual - predicted)
    panels[0].set_ylabel(_("Residual: actual − predicted"))
    if is_relative:
        _draw(panels[1], evaluation, lambda actual, predicted: 100 * (actual - predicted) / np.abs(actual))
        panels[1].set_ylabel(_("Residual, in %% of the actual"))
        if np.abs(panels[1].get_ylim()).max() > 300:  # a tiny actual value would flatten all the other rows
            _squeeze_beyond_100(panels[1])
    panels[-1].set_xlabel(_("Predicted %(target)s", target=style.short(pipeline.task.target, 40)))
    figure.set_figheight(6.4 if is_relative else 4.8)
    figure.align_ylabels()
    style.legend(figure, panels[0], columns=2)


def _squeeze_beyond_100(axes: Axes) -> None:
    axes.set_yscale("symlog", linthresh=100, linscale=2)
    axes.autoscale(axis="y")  # for margins on the new scale
    low, high = axes.get_ylim()
    ticks = [tick for size in (0, 50, *10 ** np.arange(2, 13)) for tick in {-size, size} if low <= tick <= high]
    axes.set_yticks(ticks, [number(tick).replace("-", "−") for tick in ticks])
    axes.set_ylabel(_("Residual, in %% of the actual\n(logarithmic beyond ±100)"))


def _draw(axes: Axes, evaluation: EvaluationResult, height: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> None:
    """`height` places a row by its actual and its predicted value."""
    assert evaluation.regression
    sample, means = evaluation.regression.sample, evaluation.regression.calibration
    x, y = np.array(sample.x), np.array(sample.y)
    size, opacity = (10, 0.4) if len(x) > 200 else (30, 0.8)
    row = _("a %(part)s row", part=wording.scored_rows(evaluation.draft))
    axes.scatter(x, height(y, x), s=size, color=style.BLUE, alpha=opacity, linewidths=0, label=row)
    worst = np.argsort(-np.abs(y - x), kind="stable")[:MARKED_ROWS]
    largest = _("the %(count)s largest errors", count=len(worst))
    axes.scatter(x[worst], height(y, x)[worst], s=80, facecolors="none", edgecolors=style.INK, label=largest)
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, height(ends, ends), color=style.INK, linewidth=1, label=_("a perfect prediction"))
    mean = height(np.array(means.y), np.array(means.x))
    axes.plot(means.x, mean, "o-", color=style.RED, markersize=4, label=_("mean by range of the prediction"))
    axes.locator_params(axis="x", nbins=7)
