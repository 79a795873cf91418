"""The figures of a comparison's results."""

import math
import textwrap

import numpy as np
from matplotlib.figure import Figure

from netgain.compare.analysis import by_setting
from netgain.compare.results import LABELS, ModelResult, TableResult
from netgain.models.scratch.base import grouped
from netgain.report import style

MOST_PANELS = 12


def axis_label(table: TableResult) -> str:
    unit = "" if table.dataset.task.is_classification else f", in units of {style.short(table.dataset.task.target)}"
    return f"{LABELS[table.metric]}{unit}"


def colour(model: ModelResult) -> str:
    return style.model_colour("network" if model.is_network else model.candidate.family)


def draw_scores(figure: Figure, table: TableResult) -> None:
    scores, leads = figure.subplots(1, 2, sharey=True)
    labels = [style.short(model.label, 40) for model in table.models.values()]
    rows = style.name_rows(figure, scores, labels)
    for row, (name, model) in zip(rows, table.models.items(), strict=True):
        scores.errorbar(table.mean(name), row, xerr=table.std(name), fmt="o", color=colour(model))
        scores.plot(model.tuning.mean(), row - 0.25, "v", color=colour(model), markerfacecolor="white", markersize=5)
        if name not in ("dummy", "linear"):  # the trivial model's gap would squeeze all the others
            lead = table.lead(name, "linear")
            leads.errorbar(lead.mean, row, xerr=lead.high - lead.mean, fmt="s", color=colour(model), capsize=3)
    held_out = "held-out rows" + ("" if table.is_holdout else ", mean ± std")
    scores.plot([], [], "o" if table.is_holdout else "o-", color=style.INK, label=held_out)
    scores.plot([], [], "v", color=style.INK, markerfacecolor="white", label="tuning rows")
    scores.plot([], [], "s-", color=style.INK, label="lead, with its 95% interval")
    scores.set_xlabel(textwrap.fill(axis_label(table), 36))
    leads.axvline(0, color=style.model_colour("linear"), linewidth=1)
    leads.set_xlabel(textwrap.fill(f"lead over {style.short(table.models['linear'].label)}", 36))
    leads.grid(axis="y", visible=False)
    leads.tick_params(left=False)
    for axes in (scores, leads):
        axes.locator_params(axis="x", nbins=5)
    style.legend(figure, scores)


def draw_confusions(figure: Figure, table: TableResult) -> None:
    names, classes = [name for name in table.models if name != "dummy"], table.dataset.task.classes
    columns = min(len(names), 3 if len(classes) <= 8 and len(names) != 4 else 2)
    rows = math.ceil(len(names) / columns)
    figure.set_figheight(0.9 + rows * (1.3 + 0.13 * min(len(classes), 15)) + (0.8 if rows == 1 else 0))
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes, name in zip(panels, names, strict=False):
        style.draw_confusion(axes, table.confusion(name), classes)
        if colorbar := axes.images[0].colorbar:
            colorbar.remove()  # one serves all panels
        axes.set(xlabel="", ylabel="")
        axes.set_title(textwrap.fill(style.short(table.models[name].label, 50), 26), fontsize=9.5)
        axes.tick_params(labelsize=8)
        if len(classes) * max(map(len, classes)) > 66 / columns:
            axes.tick_params(axis="x", labelrotation=25, labelrotation_mode="xtick")
        for text in axes.texts:
            text.set_fontsize(min(float(text.get_fontsize()), 9))
    for axes in panels[len(names) :]:
        axes.set_visible(False)
    figure.colorbar(panels[0].images[0], ax=panels, label="Share of the actual class", shrink=1 / rows**0.5, aspect=25)
    figure.supxlabel("Predicted class", fontsize=10)
    figure.supylabel("Actual class", fontsize=10)


def setting_panels(model: ModelResult) -> list[list[int]]:
    """The last option that varies runs along each panel, the one before it makes the lines, and the rest the panels."""
    settings, rest = model.candidate.settings, model.candidate.varied[:-2]
    return grouped(range(len(settings)), lambda index: tuple(settings[index].get(option) for option in rest))


def draw_settings(figure: Figure, table: TableResult, name: str) -> None:
    candidate, fixed = table.models[name].candidate, by_setting(table, name)
    *others, along = candidate.varied
    values, groups = candidate.values(along), setting_panels(table.models[name])
    columns = min(len(groups), 3)
    rows = math.ceil(len(groups) / columns)
    figure.set_figheight(1.7 + 2.9 * rows)
    panels = figure.subplots(rows, columns, squeeze=False, sharey=True).ravel()

    def named(index: int, options: list[str]) -> str:
        return ", ".join(f"{option} {candidate.settings[index].get(option)}" for option in options)

    for axes, group in zip(panels, groups, strict=False):
        for number, line in enumerate(grouped(group, lambda index: named(index, others[-1:]))):
            x = [values.index(candidate.settings[index].get(along)) for index in line]
            y = [fixed.mean(str(index)) for index in line]
            label = style.short(named(line[0], others[-1:]) or candidate.label)
            axes.plot(x, y, marker="osD^v"[number % 5], color=style.PALETTE[number % len(style.PALETTE)], label=label)
        for rival, dashes in (("linear", "--"), ("dummy", ":")):
            axes.axhline(table.mean(rival), color=style.INK, ls=dashes, lw=1, label=table.models[rival].label)
        axes.set_xticks(np.arange(len(values)), [str(value) for value in values])
        axes.set(xlabel=along, title=textwrap.fill(named(group[0], others[:-1]), 28))
    for axes in panels[::columns]:
        axes.set_ylabel(textwrap.fill(f"held-out {axis_label(table)}", 36))
    for axes in panels[len(groups) :]:
        axes.set_visible(False)
    style.legend(figure, panels[0], columns=4)
