"""Figures of the starting network."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from netgain.report import style, wording
from netgain.report.figures.layers import draw_layers
from netgain.report.language import N_, _, ngettext
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import Architecture, NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult

MOST_DRAWN_LAYERS = 6
MOST_DRAWN_STEPS = 40
ROLE_COLOURS = {N_("input"): style.GREY, N_("with parameters"): style.BLUE, N_("without parameters"): style.RED}


def architecture(figure: Figure, pipeline: PipelineResult, network: NetworkResult) -> None:
    seen = network.architecture
    encoding = _("“%(name)s” encoding", name=network.settings.encoding)
    inputs = ngettext("%(num)s input", "%(num)s inputs", seen.inputs) + "\n" + encoding
    if not seen.is_perceptron or len(seen.widths) > MOST_DRAWN_LAYERS:
        _steps(figure, seen, inputs)
        return
    captions = [inputs]
    for layer in seen.layers[:-1]:
        if layer.kind == "Linear":
            captions.append(ngettext("%(num)s unit", "%(num)s units", layer.units))
        else:
            captions[-1] += f"\n{wording.step(layer)}"
    logits = ngettext("%(num)s logit", "%(num)s logits", pipeline.task.n_outputs)
    captions.append(logits if pipeline.task.is_classification else _("1 linear unit"))
    axes = draw_layers(figure, [seen.inputs, *seen.widths, pipeline.task.n_outputs], captions)
    axes.set_xlabel(_("Fully connected layers, %(parameters)s", parameters=_parameters(seen.parameters)))
    if len(captions) > 5:
        axes.tick_params(axis="x", labelsize=7.5)


def _parameters(count: int) -> str:
    return ngettext("%(num)s parameter", "%(num)s parameters", count)


def _steps(figure: Figure, seen: Architecture, inputs: str) -> None:
    """A network that is too deep or no plain chain: a box for each step, and an arrow for each result that it takes."""
    layers, axes = seen.layers[:MOST_DRAWN_STEPS], figure.subplots()
    figure.set_figheight(1.3 + 0.42 * (len(layers) + 1))
    boxes = [(inputs.replace("\n", ", "), "input")]
    for layer in layers:
        name = f" ({style.short(layer.name, 20)})" if layer.name else ""
        size = f", {_parameters(layer.parameters)}" if layer.parameters else ""
        role = "with parameters" if layer.parameters else "without parameters"
        values = ngettext("%(num)s value", "%(num)s values", layer.units)
        boxes.append((f"{wording.step(layer)}{name}: {values}{size}", role))
    for role, colour in ROLE_COLOURS.items():
        if rows := [row for row, box in enumerate(boxes) if box[1] == role]:
            axes.barh(rows, 2, height=0.56, left=-1, color=colour, alpha=0.35, label=_(role))
    for row, (text, _role) in enumerate(boxes):
        axes.text(0, row, text, ha="center", va="center", fontsize=9)

    for row, layer in enumerate(layers, start=1):
        for source in layer.sources:
            arrow = {"arrowstyle": "-|>", "color": style.INK, "shrinkA": 0, "shrinkB": 0}
            if source == row - 1:
                axes.annotate("", (0, row - 0.28), (0, source + 0.28), arrowprops=arrow)
            else:  # around the boxes in between; the further, the wider
                side = 1.1 + 0.4 * (row - source) / len(layers)
                axes.plot([1, side, side], [source + 0.12, source + 0.12, row - 0.12], color=style.INK, linewidth=1)
                axes.annotate("", (1, row - 0.12), (side, row - 0.12), arrowprops=arrow)
    label = _("The steps of one row's forward pass, %(parameters)s", parameters=_parameters(seen.parameters))
    if len(layers) < len(seen.layers):
        label += "\n" + _("(the first %(shown)s of %(total)s)", shown=len(layers), total=len(seen.layers))
    axes.set_xlabel(label)
    axes.set(xlim=(-1.55, 1.55), ylim=(len(layers) + 0.5, -0.5), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    style.legend(figure, axes)


def curves(figure: Figure, pipeline: PipelineResult, training: TrainingResult) -> None:
    history = training.curves
    epochs = np.arange(1, len(history.train_loss) + 1)
    marker = "o" if len(epochs) <= 40 else None
    axes = figure.subplots()
    axes.plot(epochs, history.train_loss, "--", color=style.GREY, marker=marker, markersize=3, label=_("training"))
    axes.plot(epochs, history.validation_loss, color=style.BLUE, marker=marker, markersize=3, label=_("validation"))
    best, last = history.best_epoch, history.stop_epoch
    axes.plot(best, min(history.validation_loss), "o", color=style.INK, label=_("best epoch: %(epoch)s", epoch=best))
    end = _("early stop: %(epoch)s", epoch=last) if history.stopped_early else _("epoch limit: %(epoch)s", epoch=last)
    axes.axvline(last, color=style.RED, linestyle=":", label=end)
    if history.overfits_from is not None:
        axes.axvspan(history.overfits_from, history.stop_epoch, color=style.RED, alpha=0.08, label=_("overfitting"))
    axes.set(xlabel=_("Epoch"), ylabel=_("Loss"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    style.legend(figure, axes, columns=5)


def final_curves(figure: Figure, pipeline: PipelineResult, evaluation: EvaluationResult) -> None:
    axes = figure.subplots()
    for seed, history in enumerate(evaluation.curves):
        epochs = np.arange(1, history.stop_epoch + 1)
        labels = (_("training, one line a seed"), _("validation, one line a seed"), _("best epoch"))
        training, validation, best = labels if seed == 0 else (None, None, None)
        axes.plot(epochs, history.train_loss, "--", color=style.GREY, linewidth=1, label=training)
        axes.plot(epochs, history.validation_loss, color=style.BLUE, linewidth=1, label=validation)
        axes.plot(history.best_epoch, min(history.validation_loss), "o", color=style.INK, markersize=4, label=best)
    axes.set(xlabel=_("Epoch"), ylabel=_("Loss"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.set_figheight(3.6)
    style.legend(figure, axes)
