"""Figures that set models side by side."""

from matplotlib.figure import Figure

from netgain.report import style, wording
from netgain.report.text import difference, number
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.task import METRICS


def gaps(figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, evaluation: EvaluationResult) -> None:
    """The trivial model gets a panel of its own, since on its scale the gaps that matter would vanish."""
    labels, best = wording.model_labels(baselines), evaluation.decision.best_baseline
    others = [settings.name for settings in evaluation.decision.baselines if settings.name != "dummy"]
    places = wording.score_places(pipeline.criterion.metric, evaluation)
    top, bottom = figure.subplots(2, height_ratios=[1, len(others)])
    for axes, names in ((top, ["dummy"]), (bottom, others)):
        ticks = [labels[name] + ("\n(best baseline)" if name == best else "") for name in names]
        for row, name in zip(style.name_rows(figure, axes, ticks), names, strict=True):
            gap, colour = evaluation.gaps[name], style.model_colour(name)
            axes.plot([gap.low, gap.high], [row, row], color=colour, linewidth=3)
            axes.plot(gap.mean, row, "o", color=colour, markersize=8)
        values = [
            "{}\n{} to {}".format(*(difference(value, places) for value in (gap.mean, gap.low, gap.high)))
            for gap in (evaluation.gaps[name] for name in names)
        ]
        right = axes.secondary_yaxis("right")
        right.set_yticks(range(len(names)), values)
        right.tick_params(length=0)
        right.spines["right"].set_visible(False)
        axes.axvline(0, color=style.INK, linewidth=1, label="no difference")
        axes.locator_params(axis="x", nbins=6)
        if best in names:
            axes.axvline(evaluation.required_gap, color=style.RED, linestyle="--")
    bottom.plot([], [], "o-", color=style.INK, linewidth=3, label="gap, with its 95% interval")
    bottom.plot([], [], "--", color=style.RED, label="the criterion's margin")
    rows = wording.scored_rows(evaluation.draft)
    bottom.set_xlabel(f"Gap in {rows} {wording.metric_label(pipeline)} (right of zero: the network is better)")
    figure.supylabel("Baseline", fontsize=10)
    figure.set_figheight(2.5 + 0.6 * len(others))
    style.legend(figure, bottom)


def baselines(figure: Figure, pipeline: PipelineResult, result: BaselinesResult) -> None:
    learners = [baseline for baseline in result.baselines if baseline.settings.name != "dummy"]
    axes = figure.subplots()
    rows = style.name_rows(figure, axes, [baseline.label for baseline in learners], inches=0.5)
    for row, baseline in zip(rows, learners, strict=True):
        name = baseline.settings.name
        scores = [trial.score for trial in result.trials if trial.settings.name == name]
        axes.scatter(scores, [row] * len(scores), facecolors="none", edgecolors=style.model_colour(name), s=45)
        axes.scatter(baseline.score, row, color=style.model_colour(name), marker="D", s=70, zorder=3)
    axes.scatter([], [], facecolors="none", edgecolors=style.INK, label="a setting that was tried")
    axes.scatter([], [], color=style.INK, marker="D", label="the one that was kept")
    metric, trivial = METRICS[pipeline.criterion.metric], result.named("dummy")
    better = "higher" if metric.higher_is_better else "lower"
    axes.set(xlabel=f"Validation {metric.label} ({better} is better)", ylabel="Baseline")
    axes.set_title(f"The trivial model ({trivial.label}) scores {number(trivial.score)}", loc="left")
    style.legend(figure, axes)
