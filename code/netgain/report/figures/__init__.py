"""The report's figures, in reading order. Each is drawn from stage results alone, so `verify` can draw it again."""

import importlib
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from netgain.base.files import write_bytes
from netgain.base.record import StageResult
from netgain.base.task import Kind
from netgain.config.study import Study
from netgain.report.language import N_, _, using
from netgain.results.baselines import BaselinesResult
from netgain.results.pipeline import PipelineResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_BEYOND_LATIN = re.compile("[^\0-\u024f\u2010-\u2027\u2212\u2264\u2265]")  # and its dashes, quotes and signs
_CLASSIFICATION: tuple[Kind, ...] = ("binary", "multiclass")


@dataclass(frozen=True)
class Plot:
    name: str
    title: str  # in English; `_` translates it
    stage: str
    module: str  # its function `name` draws it, from the results of stage 00, of stage 01 if `labelled`, and of `stage`
    labelled: bool = False
    kinds: tuple[Kind, ...] = ("binary", "multiclass", "regression")


PLOTS = (
    Plot("gaps", N_("The network's lead over each baseline"), "05", "comparison", labelled=True),
    Plot("target", N_("The target in the training rows"), "00", "table"),
    Plot("ranking", N_("What each column says about the target by itself"), "00", "table"),
    Plot("baselines", N_("The baselines on validation"), "01", "comparison"),
    Plot("architecture", N_("The starting network"), "02", "network"),
    Plot("curves", N_("Training and validation loss of the starting network"), "03", "network"),
    Plot("regularizers", N_("Each regularizer against none"), "04", "tuning"),
    Plot("search", N_("The search: one point for each configuration"), "04", "tuning"),
    Plot("threshold", N_("The cost of each threshold on validation"), "05", "classes", kinds=("binary",)),
    Plot("final_curves", N_("Training and validation loss of the final networks"), "05", "network"),
    Plot("confusion", N_("Confusion matrix of the networks' ensemble"), "05", "classes", kinds=_CLASSIFICATION),
    Plot("roc_pr", N_("ROC and precision-recall curves"), "05", "classes", labelled=True, kinds=_CLASSIFICATION),
    Plot("calibration", N_("Can the scores be read as probabilities?"), "05", "classes", True, _CLASSIFICATION),
    Plot("predicted", N_("Predicted against actual"), "05", "regression", kinds=("regression",)),
    Plot("residuals", N_("Residuals against predictions"), "05", "regression", kinds=("regression",)),
    Plot("subgroups", N_("The subgroups with the largest error"), "06", "errors", labelled=True),
    Plot("importance", N_("Permutation importance of each column"), "06", "errors"),
)


@dataclass(frozen=True)
class Numbered:
    number: int
    plot: Plot

    @property
    def file_name(self) -> str:
        return f"fig{self.number:02}-{self.plot.name.replace('_', '-')}.png"


def figures_for(kind: Kind) -> list[Numbered]:
    return [Numbered(number, plot) for number, plot in enumerate((p for p in PLOTS if kind in p.kinds), start=1)]


def draw_figures(study: Study, result: StageResult) -> None:
    """Draw one stage's figures into its folder."""
    pipeline = result if isinstance(result, PipelineResult) else study.load(PipelineResult)
    stages = {"00": pipeline, result.stage: result}
    figures = [figure for figure in figures_for(pipeline.task.kind) if figure.plot.stage == result.stage]
    if any(figure.plot.labelled for figure in figures):
        stages["01"] = study.load(BaselinesResult)
    for figure in figures:  # not in the workers, where importing matplotlib would cost more than the drawing
        draw_figure(figure, stages, study.folder(result.stage), study.config.report.language)


def draw_figure(figure: Numbered, stages: Mapping[str, StageResult], folder: Path, language: str) -> None:
    from netgain.report.style import figure_file

    with using(language):
        title = _("Figure %(number)s. %(title)s", number=figure.number, title=_(figure.plot.title))
        with figure_file(folder / figure.file_name, title) as canvas:
            _draw(figure.plot, stages, canvas)


def collect_figures(study: Study, stages: Mapping[str, StageResult], kind: Kind, folder: Path) -> list[str]:
    """Copy the stages' figures into `folder`. A change of language reruns no stage, so it draws them again here."""
    from PIL import Image

    language = study.config.report.language
    for figure in figures_for(kind):
        drawn = study.folder(figure.plot.stage) / figure.file_name
        with Image.open(drawn) as image:
            if image.info.get("Language") == language:
                write_bytes(folder / figure.file_name, drawn.read_bytes())
            else:
                draw_figure(figure, stages, folder, language)
    return [figure.file_name for figure in figures_for(kind)]


def find_stand_ins(kind: Kind, stages: Mapping[str, StageResult]) -> dict[str, dict[str, str]]:
    """By figure, the names that its font cannot draw, each with what stands in for it."""
    text = "".join(_BEYOND_LATIN.findall("".join(result.model_dump_json() for result in stages.values())))
    if not text:  # spares most reports the import of matplotlib
        return {}
    from netgain.report import style

    found = {}
    for figure in () if style.can_draw(text) else figures_for(kind):
        with style.blank_figure(_(figure.plot.title)) as canvas:
            _draw(figure.plot, stages, canvas)
            found[figure.plot.name] = style.stand_ins()
    return found


def _draw(plot: Plot, stages: Mapping[str, StageResult], canvas: "Figure") -> None:
    from netgain.report.style import mark_ticks

    draw = getattr(importlib.import_module(f"{__name__}.{plot.module}"), plot.name)
    needed = dict.fromkeys(["00", *(["01"] if plot.labelled else []), plot.stage])
    draw(canvas, *(stages[stage] for stage in needed))
    mark_ticks(canvas)
