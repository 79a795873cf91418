"""Figures of a regressor on the evaluated rows."""

import numpy as np
from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult


def predicted(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    _draw(figure, pipeline, evaluation, as_residuals=False)


def residuals(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    _draw(figure, pipeline, evaluation, as_residuals=True)


def _draw(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult, *, as_residuals: bool) -> None:
    assert evaluation.regression
    sample, means = evaluation.regression.sample, evaluation.regression.calibration
    x, ends = np.array(sample.x), np.array([min(sample.x), max(sample.x)])
    rows = f"a {wording.scored_rows(evaluation.draft)} row"
    axes = figure.subplots()
    size, opacity = (10, 0.4) if len(x) > 200 else (30, 0.8)
    axes.scatter(x, sample.y - x * as_residuals, s=size, color=style.BLUE, alpha=opacity, linewidths=0, label=rows)
    axes.plot(ends, ends * (not as_residuals), color=style.INK, linewidth=1, label="a perfect prediction")
    mean_y = np.array(means.y) - np.array(means.x) * as_residuals
    axes.plot(means.x, mean_y, "o-", color=style.RED, markersize=4, label="mean by range of the prediction")
    name = style.short(pipeline.task.target, 26)
    axes.set(xlabel=f"Predicted {name}", ylabel=f"Actual − predicted {name}" if as_residuals else f"Actual {name}")
    figure.set_figheight(4.6)
    style.thousands(axes)
    style.legend(figure, axes)
