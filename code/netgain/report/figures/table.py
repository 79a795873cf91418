"""Figures of the training rows."""

import numpy as np
from matplotlib.figure import Figure

from netgain.report import style
from netgain.report.text import number, percent
from netgain.results.pipeline import NumericTarget, PipelineResult

MOST_ROWS = 20


def target(figure: Figure, pipeline: PipelineResult) -> None:
    if pipeline.numeric_target:
        _histogram(figure, pipeline.numeric_target, style.short(pipeline.task.target, 60))
        return
    axes = figure.subplots()
    largest = np.sort(np.argsort(pipeline.class_counts, kind="stable")[::-1][:MOST_ROWS])
    counts = np.array(pipeline.class_counts)[largest]
    rows = style.name_rows(figure, axes, [style.short(pipeline.task.classes[index]) for index in largest])
    bars = axes.barh(rows, counts, color=style.SKY, label=_shown(len(rows), len(pipeline.class_counts)))
    axes.bar_label(bars, [f"{n:,} ({percent(n / pipeline.rows.train)})" for n in counts], padding=4)
    axes.set(xlabel="Training rows", ylabel=style.short(pipeline.task.target, 20), xlim=(0, counts.max() * 1.25))
    axes.xaxis.set_major_formatter("{x:,.7g}")
    style.legend(figure, axes)


def _histogram(figure: Figure, summary: NumericTarget, name: str) -> None:
    axes = figure.subplots()
    axes.stairs(summary.counts, summary.edges, fill=True, color=style.SKY, label="training rows")
    axes.axvline(summary.median, color=style.INK, label=f"median, {number(summary.median)}")
    axes.axvline(summary.mean, color=style.RED, linestyle="--", label=f"mean, {number(summary.mean)}")
    axes.set(xlabel=name, ylabel="Training rows")
    style.thousands(axes)
    style.legend(figure, axes)


def ranking(figure: Figure, pipeline: PipelineResult) -> None:
    columns = pipeline.columns[:MOST_ROWS]
    axes = figure.subplots()
    rows = style.name_rows(figure, axes, [style.short(column.name) for column in columns], inches=0.26)
    strengths = np.array([100 * column.strength for column in columns])
    for kind, colour in (("number", style.SKY), ("category", style.PURPLE), ("date", style.RED)):
        if chosen := [row for row in rows if columns[row].kind == kind]:
            axes.bar_label(
                axes.barh(chosen, strengths[chosen], color=colour, label=f"a {kind} column"), fmt="%.1f", padding=3
            )
    axes.set(xlabel="Share of the target's variation explained (%)", xlim=(0, max(strengths.max() * 1.1, 1)))
    axes.set_ylabel("Column" if len(columns) == len(pipeline.columns) else f"The {len(columns)} strongest columns")
    style.legend(figure, axes)


def _shown(shown: int, total: int) -> str:
    return "rows, with their share" if shown == total else f"rows of the {shown} largest of {total} classes"
