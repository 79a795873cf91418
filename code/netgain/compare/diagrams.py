"""The design as pictures: how the rows flow through a comparison, and what a network looks like."""

import textwrap
from itertools import pairwise

from matplotlib.figure import Figure

from netgain.config.compare import CompareConfig
from netgain.models.scratch.feedforward import Design
from netgain.phrases import counted
from netgain.report import style
from netgain.report.figures.layers import draw_layers
from netgain.report.wording import ACTIVATIONS
from netgain.task import Task


def draw_method(figure: Figure, config: CompareConfig) -> None:
    figure.set_figheight(3.9)
    axes = figure.subplots()
    axes.set_axis_off()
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
    inputs, *hidden, outputs = design.sizes
    activation = ACTIVATIONS.get(design.activation, design.activation)
    captions = [
        counted(inputs, "input node"),
        *(f"{counted(size, 'hidden node')}\n{activation}" for size in hidden),
        f"{counted(outputs, 'output node')}\n{design.output}",
    ]
    figure.set_figheight(3.9)
    draw_layers(figure, design.sizes, captions, (task.classes or (task.target,))[-outputs:])
