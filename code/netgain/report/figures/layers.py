"""A fully connected network as circles and lines."""

from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from netgain.report import style
from netgain.report.language import _

MOST_UNITS = 7  # drawn in one layer


def draw_layers(figure: Figure, widths: Sequence[int], captions: Sequence[str], outputs: Sequence[str] = ()) -> Axes:
    """Each layer has a width and a caption. `outputs` names the last layer's units, if there is room for them all."""
    axes, last = figure.subplots(), len(widths) - 1
    heights = [_heights(width) for width in widths]
    links = [
        [(x, start), (x + 1, end)] for x, layers in enumerate(pairwise(heights)) for start, end in product(*layers)
    ]
    axes.add_collection(LineCollection(links, colors="#CCCCCC", linewidths=0.6, label=_("weight")))
    roles = [(_("input"), style.GREY), *[(_("hidden unit"), style.BLUE)] * (last - 1), (_("output"), style.RED)]
    for x, (role, colour) in enumerate(roles):
        label = role if roles.index((role, colour)) == x else None
        axes.scatter([x] * len(heights[x]), heights[x], s=200, color=colour, zorder=2, label=label)
        if widths[x] > MOST_UNITS:
            axes.text(x, 0, "⋮", ha="center", va="center", fontsize=16)
    named = list(zip(heights[-1], outputs, strict=True)) if 0 < len(outputs) <= MOST_UNITS else []
    for height, name in named:
        axes.annotate(style.short(name, 18), (last, height), (14, 0), textcoords="offset points", va="center")
    axes.set_xticks(range(len(widths)), captions)
    axes.set(yticks=[], xlim=(-0.4, last + (0.75 if named else 0.4)), ylim=(-3.6, 3.6))
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    style.legend(figure, axes, columns=4)
    return axes


def _heights(width: int) -> np.ndarray:
    """From the top. The middle unit of a wide layer gives way to dots."""
    shown = min(width, MOST_UNITS)
    heights = (shown - 1) / 2 - np.arange(shown)
    return heights[heights != 0] if width > MOST_UNITS else heights
