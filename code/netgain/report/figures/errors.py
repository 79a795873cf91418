"""Figures of the error analysis."""

from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.results.analysis import AnalysisResult
from netgain.results.pipeline import PipelineResult

MOST_SUBGROUPS = 10
MOST_COLUMNS = 15


def subgroups(figure: Figure, pipeline: PipelineResult, analysis: AnalysisResult) -> None:
    groups = analysis.subgroups[:MOST_SUBGROUPS]
    scale, error = (100, "Error rate (%)") if pipeline.task.is_classification else (1, "MAE")
    axes = figure.subplots()
    labels = [f"{style.short(group.column, 18)}: {style.short(group.label, 36)} ({group.rows:,})" for group in groups]
    rows = style.name_rows(figure, axes, labels or ["none is large enough"])
    for row, group in zip(rows, groups, strict=False):
        axes.plot([scale * group.error.low, scale * group.error.high], [row, row], color=style.BLUE)
        axes.plot(scale * group.error.mean, row, "o", color=style.BLUE)
        axes.plot(scale * group.baseline_error, row + 0.2, "x", color=style.INK)
    axes.plot([], [], "o-", color=style.BLUE, label="seeds' average, 95% interval")
    axes.plot([], [], "x", color=style.INK, label="best baseline")
    axes.axvline(scale * analysis.error, color=style.BLUE, linestyle=":", label="seeds' average, all rows")
    unit = "" if pipeline.task.is_classification else f" ({style.short(pipeline.task.target)})"
    axes.set(xlabel=error + unit, ylabel="Subgroup (rows)", xlim=(0, None))
    style.legend(figure, axes)


def importance(figure: Figure, pipeline: PipelineResult, analysis: AnalysisResult) -> None:
    columns = analysis.importance[:MOST_COLUMNS]
    strength = {column.name: 100 * column.strength for column in pipeline.columns}
    left, right = figure.subplots(1, 2, sharey=True)
    rows = style.name_rows(figure, left, [style.short(item.column) for item in columns], inches=0.26)
    means, deviations = [item.mean for item in columns], [item.std for item in columns]
    left.barh(rows, means, xerr=deviations, color=style.BLUE, label="the network's reliance, ± std over shuffles")
    left.set(xlabel=f"Validation {wording.metric_label(pipeline)}\nworsens by, when shuffled", ylabel="Column")
    left.locator_params(axis="x", nbins=4)
    bars = right.barh(rows, [strength[item.column] for item in columns], color=style.SKY, label="the column by itself")
    right.bar_label(bars, [f"rank {item.eda_rank}" for item in columns], padding=3, fontsize=8)
    right.set(xlabel="Target's variation explained\nin the EDA (%)", xlim=(0, 1.3 * max(*strength.values(), 1)))
    right.grid(axis="y", visible=False)
    figure.legend(loc="outside lower center", ncols=2)
