"""Figures of the error analysis."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.report.cells import condition_text
from netgain.report.language import _
from netgain.report.text import number, percent
from netgain.results.analysis import AnalysisResult, Subgroup
from netgain.results.baselines import BaselinesResult
from netgain.results.pipeline import PipelineResult

MOST_SUBGROUPS = 10
MOST_COLUMNS = 15


def subgroups(figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, analysis: AnalysisResult) -> None:
    task, groups = pipeline.task, list(analysis.subgroups[:MOST_SUBGROUPS])
    if analysis.worst_relative and analysis.worst_relative not in groups:
        groups.append(analysis.worst_relative)
    if analysis.relative_error and groups:
        axes, beside = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
        _relative_errors(beside, groups, analysis.relative_error)
    else:
        axes = figure.subplots()
    labels = [
        f"{style.short(one.column, 30)}\n{style.short(condition_text(one.condition), 26)} (n = {number(one.rows)})"
        for one in groups
    ]
    rows = style.name_rows(figure, axes, labels or [_("none is large enough")], inches=0.4)
    axes.tick_params(axis="y", labelsize=9)
    scale, colour = 100 if task.is_classification else 1, style.model_colour(analysis.beside)
    for row, group in zip(rows, groups, strict=False):
        axes.plot([scale * group.error.low, scale * group.error.high], [row, row], color=style.BLUE)
        axes.plot(scale * group.error.mean, row, "o", color=style.BLUE, clip_on=False)
        if not (group.of_target and task.is_classification):  # there, thresholds decide who errs less
            axes.plot(scale * group.baseline_error, row + 0.22, "D", color=colour, markersize=5, clip_on=False)
    axes.plot([], [], "o-", color=style.BLUE, label=_("network, 95%% interval"))
    axes.plot([], [], "D", color=colour, label=style.short(wording.model_labels(baselines)[analysis.beside]))
    axes.axvline(scale * analysis.error, color=style.INK, linestyle=":", label=_("network, all rows"))
    error = _("Error rate (%%)") if task.is_classification else f"MAE ({style.short(task.target, 20)})"
    axes.set(xlabel=error, ylabel=_("Subgroup, with its rows"), xlim=(0, None))
    axes.locator_params(axis="x", nbins=4 if analysis.relative_error else 6)
    style.legend(figure, axes)


def _relative_errors(axes: Axes, groups: Sequence[Subgroup], overall: float) -> None:
    shares = [group.relative_error for group in groups]
    bars = axes.barh(range(len(groups)), [100 * (share or 0) for share in shares], height=0.5, color=style.BLUE)
    labels = ["–" if share is None else percent(share) for share in shares]
    axes.bar_label(bars, labels, padding=3, fontsize=8, bbox={"color": "white", "pad": 1})
    axes.axvline(100 * overall, color=style.INK, linestyle=":")
    axes.set(xlabel=_("MAE, in %% of the\nmean target"), xlim=(0, 140 * max(overall, *filter(None, shares), 0)))
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="y", visible=False)


def importance(figure: Figure, pipeline: PipelineResult, analysis: AnalysisResult) -> None:
    """Beside netgain's own strengths. The team's EDA appears only if they gave its ranking."""
    measured = {one.column: (one.mean, one.std) for one in analysis.importance}
    measured |= {one.name: (one.mean, one.std) for one in analysis.engineered}
    names = sorted(measured, key=lambda name: -measured[name][0])[:MOST_COLUMNS]
    strengths = {column.name: 100 * column.strength for column in pipeline.columns}
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    rows = style.name_rows(figure, left, [style.short(name, 24) for name in names], inches=0.28)
    columns = [row for row in rows if names[row] in strengths]
    for chosen, hatch, label in (
        (columns, None, _("importance, ± std over shuffles")),
        ([row for row in rows if row not in columns], "///", _("an engineered feature's")),
    ):
        if chosen:
            means, deviations = zip(*(measured[names[row]] for row in chosen), strict=True)
            left.barh(
                chosen, means, xerr=deviations, color=style.BLUE, hatch=hatch, edgecolor="white", lw=0, label=label
            )
    worsens = _("Worsening of validation %(metric)s\nwhen shuffled", metric=wording.metric_label(pipeline))
    left.set(xlabel=worsens, ylabel=_("Column"))
    left.locator_params(axis="x", nbins=4)

    ranks = {one.column: one.strength_rank for one in analysis.importance}
    bars = right.barh(columns, [strengths[names[row]] for row in columns], color=style.SKY)
    bars.set_label(_("strength, measured by netgain"))
    right.bar_label(bars, [_("rank %(rank)s", rank=ranks[names[row]]) for row in columns], padding=3, fontsize=8)
    right.set(xlabel=_("Strength by\nitself (%%)"), xlim=(0, 1.4 * max(*strengths.values(), 1)))
    right.locator_params(axis="x", nbins=4)
    right.grid(axis="y", visible=False)
    if analysis.eda:
        listed = {column.name: str(column.eda_rank) for column in analysis.eda.columns}
        team = right.secondary_yaxis("right")
        team.set_yticks(rows, [listed.get(name, "–") for name in names])
        team.tick_params(length=0)
        team.spines["right"].set_visible(False)
        team.set_ylabel(_("Rank in the team's EDA"))
    style.legend(figure, left, right)
