"""The one look that every figure shares."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.image import AxesImage
from matplotlib.ticker import Formatter, ScalarFormatter
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from netgain.base.files import atomic
from netgain.report.language import current, marks
from netgain.report.text import number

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
_STAND_INS: ContextVar[dict[str, str]] = ContextVar("stand_ins")  # of the figure that is being drawn, by name


@contextmanager
def blank_figure(title: str, *, height: float = 4.2) -> Iterator[Figure]:
    """Yield an empty figure under its title."""
    previous = _STAND_INS.set({})
    try:
        with matplotlib.style.context(["default", _STYLE]):
            figure = Figure(figsize=(WIDTH, height), dpi=130)
            figure.set_layout_engine("constrained", w_pad=0.1)
            FigureCanvasAgg(figure)
            title = " ".join(map(_drawable, title.split()))
            figure.suptitle(textwrap.fill(title, 78), x=0.01, ha="left", fontweight="bold", fontsize=11.5)
            yield figure
    finally:
        _STAND_INS.reset(previous)


@contextmanager
def figure_file(path: Path, title: str, *, height: float = 4.2) -> Iterator[Figure]:
    """Yield an empty figure under its title, and save it when the block ends."""
    with blank_figure(title, height=height) as figure:
        yield figure
        canvas, about = FigureCanvasAgg(figure), PngInfo()
        canvas.draw()  # lays out and draws once; `savefig` would draw twice
        about.add_text("Language", current())
        with atomic(path) as temporary:  # without alpha and lightly compressed: half the time, and no larger
            image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            image.save(temporary, "PNG", pnginfo=about, compress_level=3)


def stand_ins() -> dict[str, str]:
    """The names that the current figure shows as `[1]`, `[2]` and so on, for its caption to explain."""
    return dict(_STAND_INS.get({}))


def can_draw(text: str) -> bool:
    """Only matplotlib's own font is used, so that figures are alike on every machine. It lacks many scripts."""
    return text.isascii() or all(ord(c) in _font_characters() for c in set(text) if c.isprintable())


@cache
def _font_characters() -> frozenset[int]:
    return frozenset(FT2Font(str(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))).get_charmap())


def _drawable(name: str) -> str:
    if can_draw(name):
        return name
    known = _STAND_INS.get({})
    return known.setdefault(name, f"[{len(known) + 1}]")


def legend(figure: Figure, *panels: Axes, columns: int = 3) -> None:
    """Below the plot, where it covers nothing, in as many of `columns` as fit."""
    handles = [handle for axes in panels for handle in axes.get_legend_handles_labels()[0]]
    for n_columns in range(columns, 0, -1):
        drawn = figure.legend(handles=handles, loc="outside lower center", ncols=n_columns)
        if n_columns == 1 or drawn.get_window_extent().width < 0.98 * figure.bbox.width:
            return
        drawn.remove()


def model_colour(name: str) -> str:
    return MODEL_COLOURS.get(name, RED)


def short(text: str, width: int = 28) -> str:
    """A name from the table, as every figure must show it: on one line of at most `width` characters, or as a stand-in.

    Both ends are kept, as names often differ only at one.
    """
    text = _drawable(" ".join("".join(c if c.isprintable() else " " for c in text).split()))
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


class Ticks(Formatter):
    """Numbers with the language's marks, and the same decimals along an axis."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self.format_ticks([x])[0]

    def format_ticks(self, values: list[float]) -> list[str]:
        largest = max(map(abs, values), default=0)
        places = next((p for p in range(8) if all(abs(round(v, p) - v) <= 1e-9 * largest for v in values)), None)
        if places is None or largest >= 1e10:
            return [minus(marks(f"{value if abs(value) > 1e-9 * largest else 0:.6g}")) for value in values]
        return [minus(number(value, places)) for value in values]


def mark_ticks(figure: Figure) -> None:
    """On every axis that shows plain numbers."""
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), ScalarFormatter):
                axis.set_major_formatter(Ticks())


def minus(text: str) -> str:
    return text.replace("-", "−")


def draw_confusion(axes: Axes, counts: np.ndarray, labels: Sequence[str]) -> AxesImage:
    """`counts` is (actual, predicted). A cell is shaded by its share of the row."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    ticks = range(0, len(labels), 1 + len(labels) // 30)
    names = [short(labels[tick], 18) for tick in ticks]
    slanted = len(names) * (1 + max(map(len, names))) > 55
    axes.set_xticks(ticks, names, rotation=90 if slanted else 0)
    axes.set_yticks(ticks, names)
    axes.grid(visible=False)
    if len(labels) <= 15:
        for (row, column), value in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.55 else INK
            size = 11 if len(labels) <= 8 else 7
            axes.text(column, row, number(value, 0), ha="center", va="center", color=colour, fontsize=size)
    return image
