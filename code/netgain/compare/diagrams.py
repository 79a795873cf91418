"""The design as pictures: how the rows flow through a comparison, and what a network looks like."""

import textwrap
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from netgain.config.compare import CompareConfig
from netgain.models.scratch.feedforward import Design
from netgain.report import style
from netgain.report.wording import ACTIVATIONS
from netgain.task import Task

MOST_NODES = 7  # drawn in one layer


def draw_method(figure: Figure, config: CompareConfig) -> None:
    axes = _canvas(figure, 3.9)
    axes.set(xlim=(-0.5, 3.5), ylim=(-0.45, 2.45))
    split = f"{config.folds} stratified folds, each held out in turn"
    boxes = {
        "read": (0, 2, "Read the table and label its rows", style.GREY),
        "split": (0, 1, f"Hold out {config.holdout:.0%} of the rows" if config.holdout else split, style.GREY),
        "train": (1, 2, "Training rows: fill gaps, scale, encode", style.BLUE),
        "tune": (2, 2, f"Fit every setting on {1 - config.tuning:.0%} of them", style.BLUE),
        "choose": (3, 2, f"Choose the best on the other {config.tuning:.0%}", style.BLUE),
        "refit": (3, 1, "Refit it on all the training rows", style.BLUE),
        "held": (1, 0, "Held-out rows: encode as training decided", style.ORANGE),
        "score": (3, 0, "Score, and compare with simpler models", style.ORANGE),
    }
    patches = {}
    for name, (x, y, text, colour) in boxes.items():
        frame = {"boxstyle": "round,pad=0.5", "facecolor": (colour, 0.15), "edgecolor": colour}
        label = axes.text(x, y, textwrap.fill(text, 18), ha="center", va="center", fontsize=9.5, bbox=frame)
        patches[name] = label.get_bbox_patch()
    paths = (("read", "split", "train", "tune", "choose", "refit", "score"), ("split", "held", "score"))
    for start, end in (step for path in paths for step in pairwise(path)):
        arrow = {"arrowstyle": "-|>", "color": style.INK, "patchA": patches[start], "patchB": patches[end]}
        axes.annotate("", boxes[end][:2], boxes[start][:2], arrowprops=arrow, zorder=4)


def draw_network(figure: Figure, design: Design, task: Task) -> None:
    axes = _canvas(figure, 3.9)
    last = len(design.sizes) - 1
    axes.set(xlim=(-0.45, last + 0.75), ylim=(-MOST_NODES / 2 - 1.6, MOST_NODES / 2))
    heights = []
    for layer, size in enumerate(design.sizes):
        shown = min(size, MOST_NODES)
        y = (shown - 1) / 2 - np.arange(shown)
        if size > MOST_NODES:
            y = np.delete(y, MOST_NODES // 2)
            axes.text(layer, 0, "⋮", ha="center", va="center", fontsize=14)
        heights.append(y)
        colour = style.GREY if layer == 0 else style.ORANGE if layer == last else style.BLUE
        axes.plot(np.full(len(y), layer), y, "o", color=colour, markersize=15, zorder=3)
        role = "input" if layer == 0 else "output" if layer == last else "hidden"
        function = "" if layer == 0 else design.output if layer == last else design.activation
        caption = f"{size:,} {role} node{'s' * (size > 1)}\n{ACTIVATIONS.get(function, function)}"
        axes.text(layer, -MOST_NODES / 2 - 0.3, caption, ha="center", va="top")
    for layer, (below, above) in enumerate(pairwise(heights)):
        for ends in product(below, above):
            axes.plot((layer, layer + 1), ends, color=style.GREY, linewidth=0.5)
    names = (task.classes or (task.target,))[-design.sizes[-1] :]
    if len(names) <= MOST_NODES:
        for height, name in zip(heights[-1], names, strict=True):
            axes.annotate(style.short(name, 18), (last, height), (14, 0), textcoords="offset points", va="center")


def _canvas(figure: Figure, height: float) -> Axes:
    figure.set_figheight(height)
    axes = figure.subplots()
    axes.set_axis_off()
    return axes
