"""The figures of a comparison."""

import math
import textwrap
from collections.abc import Mapping
from itertools import chain

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.base.phrases import counted
from netgain.base.task import Task
from netgain.compare.results import ModelResult, TableResult, each_model
from netgain.compare.training import Training
from netgain.models.scratch.feedforward import Design
from netgain.report import style
from netgain.report.comparison.wording import LABELS, MEASURES
from netgain.report.figures.layers import draw_layers
from netgain.results.network import ACTIVATIONS

LONG = 200  # steps. Most of a longer training happens in its first few, so its axis is logarithmic
MOST_PANELS = 9


def draw_network(figure: Figure, design: Design, task: Task) -> None:
    inputs, *hidden, outputs = design.sizes
    output = ACTIVATIONS.get(design.output, design.output)
    captions = [f"{counted(size, 'hidden node')}\n{ACTIVATIONS[design.activation]}" for size in hidden]
    captions = [counted(inputs, "input node"), *captions, f"{counted(outputs, 'output node')}\n{output}"]
    draw_layers(figure, design.sizes, captions, (task.classes or (task.target,))[-outputs:])


def draw_leads(figure: Figure, tables: Mapping[str, TableResult]) -> None:
    """A panel for each table. The trivial model is left out, as its gap would squeeze all the others."""
    labels = {name: one.label for name, one in each_model(tables).items() if name not in ("dummy", "linear")}
    panels = _panels(figure, len(tables), min(len(tables), 4), 1.1 + 0.21 * len(labels), sharey=True)
    for axes, (title, table) in zip(panels, tables.items(), strict=True):
        axes.axvline(0, color=style.model_colour("linear"), label="the linear model")
        for row, name in enumerate(labels):
            if model := table.models.get(name):
                lead, fill = table.lead(name, "linear"), "white" if model.still_improving else None
                margins = [[lead.mean - lead.low], [lead.high - lead.mean]]
                axes.errorbar(lead.mean, row, xerr=margins, fmt="o", ms=4, color=style.INK, mfc=fill)
        axes.set_yticks(range(len(labels)), [style.short(label, 40) for label in labels.values()], fontsize=8.5)
        axes.set(title=title, xlabel=f"lead in {LABELS[table.dataset.metric]}", ylim=(len(labels) - 0.4, -0.6))
        axes.locator_params(axis="x", nbins=3, steps=[1, 2, 3, 5, 10])
        axes.tick_params(axis="x", labelsize=8)
    panels[0].plot([], [], "o-", color=style.INK, label="lead, with its 95% interval")
    panels[0].plot([], [], "o-", color=style.INK, mfc="white", label="still improving in some fold")
    style.legend(figure, panels[0])


def draw_settings(figure: Figure, model: ModelResult, measure: str) -> None:
    """A panel for each value of the first option, and a line for each setting of the rest; or the chosen fits alone."""
    options = [option for option in model.varied if option != "epochs"]
    in_panel, in_line = (options[:1], options[1:]) if len(options) > 1 else ([], options)
    lines: dict[str, dict[str, list[Training]]] = {}
    for one in model.by_setting.values() if model.has_all_settings and options else ():
        panel = lines.setdefault(model.name_of(one.usual, in_panel) if in_panel else "", {})
        label = model.name_of(one.usual, in_line)
        # Of settings that differ only in their epochs, the longest shows all.
        panel[label] = max(panel.get(label, one.trainings), one.trainings, key=lambda own: len(own[0].steps))
    is_legible = 0 < len(lines) <= MOST_PANELS and max(map(len, lines.values())) <= len(style.PALETTE)
    draw_curves(figure, lines if is_legible else {"": {model.label: model.trainings}}, measure)


def draw_curves(figure: Figure, lines: Mapping[str, Mapping[str, list[Training]]], measure: str) -> None:
    """`lines` holds each fold's training, by panel and by label. Each line is their median."""
    labels = list(dict.fromkeys(label for own in lines.values() for label in own))
    colours = {label: style.PALETTE[index % len(style.PALETTE)] for index, label in enumerate(labels)}
    longest = max(one.steps.max(initial=0) for own in lines.values() for one in chain(*own.values()))
    scale = "log" if longest > LONG else "linear"
    panels = _panels(figure, len(lines), 2 if len(lines) == 4 else min(len(lines), 3), 2.8)
    for axes, (title, own) in zip(panels, lines.items(), strict=True):
        highest = 0.0
        for label, trainings in own.items():
            finished = [one for one in trainings if len(one.steps) and one.stopped != "diverged"]
            if not finished:
                continue
            steps = max((one.steps[one.steps > 0] for one in finished), key=len)
            if len(steps) > LONG:  # so many points would hide the dashes
                steps = np.unique(np.geomspace(steps[0], steps[-1], 60).round())
            for side, dashes in enumerate(("-", "--")):
                # A fold that has ended keeps its last value.
                median = np.median([np.interp(steps, one.steps, one.curves[measure][:, side]) for one in finished], 0)
                axes.plot(steps, median, dashes, color=colours[label], lw=1.2, marker="." if len(steps) == 1 else "")
                highest = np.nanmax([highest, median[0]])
        name = MEASURES[trainings[0].loss if measure == "loss" else measure]
        axes.set(title=textwrap.fill(title, 28), xlabel=trainings[0].unit, ylabel=name, xscale=scale)
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.xaxis.set_minor_formatter("")
        if axes.get_ylim()[1] > 2 * highest > 0:  # a loss that runs away would flatten all the others
            axes.set_ylim(0, 2 * highest)
    for label, colour in colours.items():
        panels[0].plot([], [], color=colour, label=style.short(label, 44))
    panels[0].plot([], [], "-", color=style.GREY, label="training rows")
    panels[0].plot([], [], "--", color=style.GREY, label="rows not trained on")
    style.legend(figure, panels[0])


def draw_confusions(figure: Figure, table: TableResult) -> None:
    names, classes = [name for name in table.models if name != "dummy"], table.dataset.task.classes
    columns = min(len(names), 3 if len(classes) <= 8 and len(names) != 4 else 2)
    panels = _panels(figure, len(names), columns, 1.3 + 0.13 * min(len(classes), 15))
    for axes, name in zip(panels, names, strict=True):
        style.draw_confusion(axes, table.confusion(name), classes)
        axes.set_title(textwrap.fill(style.short(table.models[name].label, 50), 26), fontsize=9.5)
        axes.tick_params(labelsize=8)
        if len(classes) * max(map(len, classes)) > 66 / columns:
            axes.tick_params(axis="x", labelrotation=25, labelrotation_mode="xtick")
        for text in axes.texts:
            text.set_fontsize(min(float(text.get_fontsize()), 9, 440 / (columns * len(classes) * len(text.get_text()))))
    figure.supxlabel("Predicted class", fontsize=10)
    figure.supylabel("Actual class", fontsize=10)


def _panels(figure: Figure, count: int, columns: int, inches: float, *, sharey: bool = False) -> list[Axes]:
    rows = math.ceil(count / columns)
    figure.set_figheight(1.4 + rows * inches)
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=sharey).ravel())
    for axes in panels[count:]:
        axes.set_visible(False)
    return panels[:count]
