"""Figures of the regularizers and the search."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from netgain.report import style, wording
from netgain.results.baselines import BaselinesResult
from netgain.results.pipeline import PipelineResult
from netgain.results.tuning import TuningResult

_COLOURS = (style.INK, style.BLUE, style.SKY, style.RED, style.PURPLE)
_LINES = ("-", "--", "-", "-.", ":")


def regularizers(figure: Figure, _: PipelineResult, tuning: TuningResult) -> None:
    axes = figure.subplots()
    for result, colour, line in zip(tuning.regularizers, _COLOURS, _LINES, strict=False):
        if curve := result.validation_curve:
            label = f"{wording.REGULARIZERS[result.name]}, rate {result.best.settings.learning_rate:g}"
            axes.plot(np.arange(1, len(curve) + 1), curve, line, color=colour, label=label)
            axes.plot(np.argmin(curve) + 1, min(curve), "o", color=colour)
    axes.plot([], [], "o", color=style.GREY, label="best epoch")
    axes.set(xlabel="Epoch", ylabel="Validation loss")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    style.legend(figure, axes)


def search(figure: Figure, pipeline: PipelineResult, baselines: BaselinesResult, tuning: TuningResult) -> None:
    trials = [trial for trial in tuning.trials if trial.score is not None]
    encodings = [encoding.name for encoding in pipeline.encodings]
    scores = np.array([trial.score for trial in trials])
    chosen = np.array(
        [wording.searched(trial.settings) == wording.searched(tuning.finalists[0].settings) for trial in trials]
    )
    panels: dict[str, list[float]] = {
        "Encoding": [encodings.index(trial.settings.encoding) for trial in trials],
        "Learning rate": [trial.settings.learning_rate for trial in trials],
        "Parameters": [trial.parameters for trial in trials],
    }
    row = figure.subplots(1, 3, sharey=True)
    best = baselines.named(baselines.best)
    for axes, (name, values) in zip(row, panels.items(), strict=True):
        axes.scatter(values, scores, color=style.BLUE, alpha=0.55, label="a configuration")
        axes.scatter(
            np.array(values)[chosen], scores[chosen], color=style.RED, marker="*", s=170, label="the search's winner"
        )
        axes.axhline(best.score, color=style.model_colour(baselines.best), linestyle="--", label=best.label)
        axes.set_xlabel(name)
        if name != "Encoding":
            ticks = sorted(
                set(values) if name == "Learning rate" and len(set(values)) <= 4 else {min(values), max(values)}
            )
            axes.set_xscale("log")
            axes.set_xticks(ticks, [f"{tick:,.7g}" for tick in ticks])
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.margins(x=0.15)
    row[0].set_xticks(range(len(encodings)), encodings, rotation=30 if len(encodings) > 3 else 0)
    row[0].set(ylabel=f"Validation {wording.metric_label(pipeline)}", xlim=(-0.5, len(encodings) - 0.5))
    if scores.min() > 0 and scores.max() > 2 * scores.min():  # or one bad configuration would flatten the rest
        row[0].set_yscale("log")
        row[0].yaxis.set(major_locator=MaxNLocator(7), major_formatter="{x:,.6g}", minor_formatter=NullFormatter())
    style.legend(figure, row[0])
