"""Figures of the starting network."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netgain.phrases import counted
from netgain.report import style, wording
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult

MOST_UNITS = 7


def architecture(figure: Figure, pipeline: PipelineResult, network: NetworkResult) -> None:
    settings = network.settings
    widths = [network.inputs, *settings.hidden, pipeline.task.n_outputs]
    heights = [np.arange(shown := min(width, MOST_UNITS)) - (shown - 1) / 2 for width in widths]
    # The middle unit of a wide layer gives way to dots.
    heights = [ys[ys != 0] if width > MOST_UNITS else ys for ys, width in zip(heights, widths, strict=True)]
    axes = figure.subplots()
    links = [[(x, a), (x + 1, b)] for x in range(len(widths) - 1) for a in heights[x] for b in heights[x + 1]]
    axes.add_collection(LineCollection(links, colors="#CCCCCC", linewidths=0.6, label="weight"))
    roles = [("input", style.GREY), *[("hidden unit", style.BLUE)] * len(settings.hidden), ("output", style.RED)]
    for x, (role, colour) in enumerate(roles):
        label = role if roles.index((role, colour)) == x else None
        axes.scatter([x] * len(heights[x]), heights[x], s=200, color=colour, zorder=2, label=label)
        if widths[x] > MOST_UNITS:
            axes.text(x, 0, "⋮", ha="center", va="center", fontsize=16)
    steps = [
        *([wording.REGULARIZERS[f"{settings.norm}_norm"]] if settings.norm != "none" else []),
        wording.ACTIVATIONS[settings.activation],
        *([f"dropout {settings.dropout:g}"] if settings.dropout else []),
    ]
    names = [
        f"{counted(network.inputs, 'input')}\n{settings.encoding} encoding",
        *("\n".join([counted(width, "unit"), *steps]) for width in settings.hidden),
        counted(widths[-1], "logit" if pipeline.task.is_classification else "linear unit"),
    ]
    axes.set_xticks(range(len(widths)), names)
    axes.set(yticks=[], xlim=(-0.4, len(widths) - 0.6), ylim=(-3.6, 3.6))
    axes.set_xlabel(f"Fully connected layers, {counted(network.parameters, 'parameter')}")
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    style.legend(figure, axes, columns=4)


def curves(figure: Figure, _: PipelineResult, training: TrainingResult) -> None:
    history = training.curves
    epochs = np.arange(1, len(history.train_loss) + 1)
    marker = "o" if len(epochs) <= 40 else None
    axes = figure.subplots()
    axes.plot(epochs, history.train_loss, "--", color=style.GREY, marker=marker, markersize=3, label="training")
    axes.plot(epochs, history.validation_loss, color=style.BLUE, marker=marker, markersize=3, label="validation")
    axes.axvline(history.best_epoch, color=style.INK, linestyle="--", label=f"best epoch, {history.best_epoch}")
    axes.axvline(history.stop_epoch, color=style.RED, linestyle=":", label=f"stopped, {history.stop_epoch}")
    if history.overfits_from is not None:
        axes.axvspan(history.overfits_from, history.stop_epoch, color=style.RED, alpha=0.08, label="overfitting")
    axes.set(xlabel="Epoch", ylabel="Loss, without dropout")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    style.legend(figure, axes, columns=5)


def final_curves(figure: Figure, _: PipelineResult, evaluation: EvaluationResult) -> None:
    axes = figure.subplots()
    for seed, history in enumerate(evaluation.curves):
        epochs, labels = np.arange(1, history.stop_epoch + 1), ("training", "validation", "best epoch")
        training, validation, best = labels if seed == 0 else (None, None, None)
        axes.plot(epochs, history.train_loss, "--", color=style.GREY, linewidth=1, label=training)
        axes.plot(epochs, history.validation_loss, color=style.BLUE, linewidth=1, label=validation)
        axes.plot(history.best_epoch, min(history.validation_loss), "o", color=style.INK, markersize=4, label=best)
    axes.set(xlabel="Epoch", ylabel="Loss, without dropout")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.set_figheight(3.6)
    style.legend(figure, axes)
