"""Figures of the starting network."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netgain.phrases import counted
from netgain.report import style, wording
from netgain.report.figures.layers import draw_layers
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult


def architecture(figure: Figure, pipeline: PipelineResult, network: NetworkResult) -> None:
    settings = network.settings
    widths = [network.inputs, *settings.hidden, pipeline.task.n_outputs]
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
    axes = draw_layers(figure, widths, names)
    axes.set_xlabel(f"Fully connected layers, {counted(network.parameters, 'parameter')}")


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
