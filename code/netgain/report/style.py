"""The one look that every figure shares."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from netgain.files import atomic

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, YELLOW = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
    "#F0E442",
)
GREY, INK = "#8C8C8C", "#222222"
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK, YELLOW)
MODEL_COLOURS = {
    "dummy": GREY,
    "plain_linear": "#F3CF80",
    "linear": ORANGE,
    "boosting": GREEN,
    "forest": PURPLE,
    "sklearn_mlp": SKY,
    "network": BLUE,
    "ensemble": BLUE,
}
WIDTH = 8.0  # inches

_STYLE = {
    "font.size": 10,
    "text.parse_math": False,  # a column named $x$ is not a formula
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.formatter.useoffset": False,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.fontsize": 9,
}


@contextmanager
def figure_file(path: Path, title: str, *, height: float = 4.2) -> Iterator[Figure]:
    """Yield an empty figure under its title, and save it when the block ends."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the bundled font keeps figures alike on every machine
        figure = Figure(figsize=(WIDTH, height), dpi=130)
        figure.set_layout_engine("constrained", w_pad=0.1)
        canvas = FigureCanvasAgg(figure)
        figure.suptitle(textwrap.fill(title, 78), x=0.01, ha="left", fontweight="bold", fontsize=11.5)
        yield figure
        with atomic(path) as temporary:  # the canvas lays out and draws once; `savefig` would draw twice
            canvas.print_png(temporary, metadata={"Software": None})


def legend(figure: Figure, axes: Axes, *, columns: int = 3) -> None:
    """Below the plot, where it covers nothing."""
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns)


def model_colour(name: str) -> str:
    return MODEL_COLOURS.get(name, RED)


def short(text: str, width: int = 28) -> str:
    """One line of at most `width` characters that keeps both ends, as names often differ only at one."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    text = text if len(text) <= width else f"{text[: width - 9]}…{text[-8:]}"
    return f" {text}" if text.startswith("_") else text  # matplotlib hides such a label from the legend


def name_rows(figure: Figure, axes: Axes, labels: Sequence[str], *, inches: float = 0.32) -> np.ndarray:
    """Make the y axis a list of `labels` from the top down, fit the figure's height, and return their positions."""
    positions = np.arange(len(labels))
    figure.set_figheight(max(3.0, 1.7 + inches * len(labels)))
    axes.set_yticks(positions, labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.grid(axis="y", visible=False)
    return positions


def thousands(axes: Axes) -> None:
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value, 12) + 0:,.8g}"))


def draw_confusion(axes: Axes, counts: np.ndarray, labels: Sequence[str]) -> None:
    """`counts` is (actual, predicted). A cell is shaded by its share of the row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.figure.colorbar(image, ax=axes, label="Share of the actual class")
    ticks = range(0, len(labels), 1 + len(labels) // 30)
    names = [short(labels[tick], 18) for tick in ticks]
    slanted = len(names) * (1 + max(map(len, names))) > 55
    axes.set_xticks(ticks, names, rotation=90 if slanted else 0)
    axes.set_yticks(ticks, names)
    axes.set(xlabel="Predicted class", ylabel="Actual class")
    axes.grid(visible=False)
    if len(labels) <= 15:
        for (row, column), value in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.55 else INK
            size = 11 if len(labels) <= 8 else 7
            axes.text(column, row, f"{value:,.0f}", ha="center", va="center", color=colour, fontsize=size)
