"""Figures of the regularizers and the search."""

from collections.abc import Callable, Sequence, Set

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from netgain.base.task import METRICS
from netgain.report import style, wording
from netgain.report.language import _
from netgain.report.text import exact, number, upper_first
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import TuningResult

FEW_EPOCHS = 12
_LOOKS = {
    "none": (style.INK, "-"),
    "gate_penalty": (style.GREEN, "-"),
    "weight_decay": (style.BLUE, "--"),
    "dropout": (style.SKY, "-"),
    "batch_norm": (style.RED, "-."),
    "layer_norm": (style.PURPLE, ":"),
}


def regularizers(figure: Figure, pipeline: PipelineResult, tuning: TuningResult) -> None:
    """The seeds' mean curves show how each one trains; the seeds' best losses, whether it differs by more than luck."""
    results = [result for result in tuning.regularizers if result.validation_curves]
    left, right = figure.subplots(1, 2, width_ratios=[2, 1], sharey=True)
    values: list[float] = []
    later: list[float] = []  # of a short run, which has too few points to lose any
    for place, result in enumerate(results):
        (colour, line), shared = _LOOKS[result.name], min(map(len, result.validation_curves))
        mean = np.mean([curve[:shared] for curve in result.validation_curves], axis=0)
        left.plot(np.arange(1, shared + 1), mean, line, color=colour, label=wording.regularizer_name(result.name))
        right.plot([place] * len(result.losses), result.losses, "o-", color=colour, markersize=5, linewidth=1)
        values.extend(mean)
        later.extend(mean[2:] if shared <= FEW_EPOCHS else ())
    if results:  # the first epochs' high losses would flatten the differences that matter
        losses = [loss for result in results for loss in result.losses]
        top = max(np.quantile(values, 0.8), *losses, *later)
        room = 0.1 * (top - min(losses)) or 0.01
        left.set_ylim(min(losses) - room, top + 3 * room)
    left.set(xlabel=_("Epoch"), ylabel=_("Validation loss"), title=_("Mean of the seeds"))
    left.xaxis.set_major_locator(MaxNLocator(integer=True))
    right.set(xlabel=_("Regularizer"), xticks=[], xlim=(-0.6, len(results) - 0.4), title=_("Each seed at its best"))
    style.legend(figure, left)


def search(figure: Figure, pipeline: PipelineResult, tuning: TuningResult) -> None:
    trials = [trial for trial in tuning.trials if trial.score is not None]
    encodings = [encoding.name for encoding in pipeline.encodings]
    scores = np.array([trial.score for trial in trials])
    chosen = np.arange(len(trials)) == wording.search_row(tuning, tuning.finalists[0].settings)
    rates, sizes = [trial.settings.learning_rate for trial in trials], [trial.parameters for trial in trials]
    panels: dict[str, Sequence[float]] = {
        wording.axis_name("encoding"): [encodings.index(trial.settings.encoding) for trial in trials],
        wording.axis_name("learning_rate"): rates,
        _("parameters"): sizes,
    }
    by_encoding, by_rate, by_size = row = figure.subplots(1, 3, sharey=True)
    for axes, (name, values) in zip(row, panels.items(), strict=True):
        axes.scatter(values, scores, color=style.BLUE, alpha=0.55, label=_("a configuration"))
        winner = np.array(values)[chosen], scores[chosen]
        axes.scatter(*winner, color=style.RED, marker="*", s=170, label=_("the best on new seeds, which was chosen"))
        axes.set(xlabel=upper_first(name), ymargin=0.08)
    by_encoding.set_xticks(range(len(encodings)), encodings, rotation=30 if len(encodings) > 3 else 0)
    _log_axis(by_rate, set(rates) if len(set(rates)) <= 3 else {min(rates), max(rates)}, exact)
    _log_axis(by_size, {min(sizes), max(sizes)}, number)
    label = upper_first(_("Validation %(metric)s", metric=wording.metric_label(pipeline)))
    better = _("(higher is better)") if METRICS[pipeline.criterion.metric].higher_is_better else _("(lower is better)")
    by_encoding.set(ylabel=f"{label}\n{better}", xlim=(-0.5, len(encodings) - 0.5))
    if scores.min() > 0 and scores.max() > 2 * scores.min():  # or one bad configuration would flatten the rest
        by_encoding.set_yscale("log")
        by_encoding.yaxis.set(major_locator=MaxNLocator(7), major_formatter=style.Ticks(), minor_locator=NullLocator())
    style.legend(figure, by_encoding)


def _log_axis(axes: Axes, ticks: Set[float], write: Callable[[float], str]) -> None:
    axes.set_xscale("log")
    axes.set_xticks(sorted(ticks), list(map(write, sorted(ticks))))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.margins(x=0.15)
