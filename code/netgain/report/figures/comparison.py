"""Figures that set models side by side."""

from matplotlib.figure import Figure

from netgain.base.task import METRICS
from netgain.report import style, wording
from netgain.report.language import _
from netgain.report.text import difference, upper_first
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult, Interval
from netgain.results.pipeline import PipelineResult


def gaps(figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, evaluation: EvaluationResult) -> None:
    """The trivial model gets a panel of its own, since on its scale the gaps that matter would vanish."""
    labels, best = wording.model_labels(baselines), evaluation.decision.best_baseline
    others = [settings.name for settings in evaluation.decision.baselines if settings.name != "dummy"]
    places = wording.score_places(pipeline.criterion.metric, evaluation)
    remarks = {"dummy": _("(on its own scale)"), best: _("(best baseline)")}
    top, bottom = figure.subplots(2, height_ratios=[1, len(others)])
    for axes, names in ((top, ["dummy"]), (bottom, others)):
        ticks = [f"{style.short(labels[name])}\n{remarks.get(name, '')}".strip() for name in names]
        for row, name in zip(style.name_rows(figure, axes, ticks), names, strict=True):
            gap, colour = evaluation.gaps[name], style.model_colour(name)
            axes.plot([gap.low, gap.high], [row, row], color=colour, linewidth=3)
            axes.plot(gap.mean, row, "o", color=colour, markersize=8)
        values = [_gap_text(evaluation.gaps[name], places) for name in names]
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(names)), values)
        right.tick_params(length=0)
        right.spines["right"].set_visible(False)
        axes.axvline(0, color=style.INK, linewidth=1, label=_("no difference"))
        axes.locator_params(axis="x", nbins=6)
        if best in names:
            axes.axvline(evaluation.required_gap, color=style.RED, linestyle="--")
    bottom.plot([], [], "o-", color=style.INK, linewidth=3, label=_("gap, with its 95%% interval"))
    bottom.plot([], [], "--", color=style.RED, label=_("the criterion's margin"))
    part, metric = wording.scored_rows(evaluation.draft), wording.metric_label(pipeline)
    gap_in = _("Gap in %(metric)s on the %(part)s rows", metric=metric, part=part)
    bottom.set_xlabel(gap_in + "\n" + _("(right of zero, the network is better)"))
    figure.supylabel(_("Baseline"), fontsize=10)
    figure.set_figheight(2.7 + 0.6 * len(others))
    style.legend(figure, bottom)


def _gap_text(gap: Interval, places: int) -> str:
    mean, low, high = (style.minus(difference(value, places)) for value in (gap.mean, gap.low, gap.high))
    return mean + "\n" + _("%(low)s to %(high)s", low=low, high=high)


def baselines(figure: Figure, pipeline: PipelineResult, result: BaselinesResult) -> None:
    learners = [baseline for baseline in result.baselines if baseline.settings.name != "dummy"]
    axes, labels = figure.subplots(), wording.model_labels(result)
    rows = style.name_rows(figure, axes, [style.short(labels[one.settings.name]) for one in learners], inches=0.5)
    for row, baseline in zip(rows, learners, strict=True):
        name = baseline.settings.name
        scores = [trial.score for trial in result.trials if trial.settings.name == name]
        axes.scatter(scores, [row] * len(scores), facecolors="none", edgecolors=style.model_colour(name), s=45)
        axes.scatter(baseline.score, row, color=style.model_colour(name), marker="D", s=70, zorder=3)
    axes.scatter([], [], facecolors="none", edgecolors=style.INK, label=_("a setting that was tried"))
    axes.scatter([], [], color=style.INK, marker="D", label=_("the one that was kept"))
    metric = wording.metric_label(pipeline)
    if METRICS[pipeline.criterion.metric].higher_is_better:
        label = _("Validation %(metric)s (higher is better)", metric=metric)
    else:
        label = _("Validation %(metric)s (lower is better)", metric=metric)
    axes.set(xlabel=upper_first(label), ylabel=_("Baseline"))
    axes.set_title(_("Without the trivial model, which would stretch the scale"), loc="left")
    axes.locator_params(axis="x", nbins=7)
    style.legend(figure, axes)
