"""Figures of the training rows."""

import numpy as np
from matplotlib.figure import Figure

from netgain.report import style
from netgain.report.language import _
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
    axes.bar_label(bars, [f"{number(n)} ({percent(n / pipeline.rows.train)})" for n in counts], padding=4)
    axes.set(xlabel=_("Training rows"), ylabel=style.short(pipeline.task.target, 20), xlim=(0, counts.max() * 1.3))
    axes.locator_params(axis="x", nbins=6, integer=True)
    style.legend(figure, axes)


def _histogram(figure: Figure, summary: NumericTarget, name: str) -> None:
    axes = figure.subplots()
    axes.stairs(summary.counts, summary.edges, fill=True, color=style.SKY, label=_("training rows"))
    axes.axvline(summary.median, color=style.INK, label=_("median: %(value)s", value=number(summary.median)))
    axes.axvline(summary.mean, color=style.RED, linestyle="--", label=_("mean: %(value)s", value=number(summary.mean)))
    axes.set(xlabel=name, ylabel=_("Training rows"))
    axes.locator_params(axis="x", nbins=7)
    style.legend(figure, axes)


def ranking(figure: Figure, pipeline: PipelineResult) -> None:
    columns = pipeline.columns[:MOST_ROWS]
    axes = figure.subplots()
    rows = style.name_rows(figure, axes, [style.short(column.name) for column in columns], inches=0.26)
    strengths = np.array([100 * column.strength for column in columns])
    for kind, colour, label in (
        ("number", style.SKY, _("numeric column")),
        ("category", style.PURPLE, _("categorical column")),
        ("date", style.RED, _("date column")),
        ("text", style.YELLOW, _("text column")),
    ):
        if chosen := [row for row in rows if columns[row].kind == kind]:
            bars = axes.barh(chosen, strengths[chosen], color=colour, label=label)
            axes.bar_label(bars, [number(strength, 1) for strength in strengths[chosen]], padding=3)
    axes.set_xlabel(_("Strength: share of the target's variation explained (%%)"))
    axes.set_xlim(0, max(strengths.max() * 1.1, 1))
    is_whole = len(columns) == len(pipeline.columns)
    axes.set_ylabel(_("Column") if is_whole else _("The %(shown)s strongest columns", shown=len(columns)))
    style.legend(figure, axes, columns=4)


def _shown(shown: int, total: int) -> str:
    if shown == total:
        return _("rows, with their share")
    return _("rows of the %(shown)s largest of %(total)s classes", shown=shown, total=number(total))
