"""The report's figures, in reading order. Each is drawn from stage results alone, so `verify` can draw it again."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from netgain.record import StageResult
from netgain.results.baselines import BaselinesResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study
from netgain.task import Kind

_CLASSIFICATION: tuple[Kind, ...] = ("binary", "multiclass")


@dataclass(frozen=True)
class Plot:
    name: str
    title: str
    stage: str
    module: str  # its function `name` draws it, from the results of stage 00, of stage 01 if `labelled`, and of `stage`
    labelled: bool = False
    kinds: tuple[Kind, ...] = ("binary", "multiclass", "regression")


PLOTS = (
    Plot("gaps", "The network's lead over each baseline", "05", "comparison", labelled=True),
    Plot("target", "The target in the training rows", "00", "table"),
    Plot("ranking", "What each column says about the target by itself", "00", "table"),
    Plot("baselines", "The baselines on validation", "01", "comparison"),
    Plot("architecture", "The starting network", "02", "network"),
    Plot("curves", "Training and validation loss of the starting network", "03", "network"),
    Plot("regularizers", "Each regularizer against none", "04", "tuning"),
    Plot("search", "The search: one point for each configuration", "04", "tuning", labelled=True),
    Plot("threshold", "The cost of each threshold on validation", "05", "classes", kinds=("binary",)),
    Plot("final_curves", "Training and validation loss of the final networks", "05", "network"),
    Plot("confusion", "Confusion matrix of the seeds' average", "05", "classes", kinds=_CLASSIFICATION),
    Plot("roc_pr", "ROC and precision-recall curves", "05", "classes", labelled=True, kinds=_CLASSIFICATION),
    Plot("calibration", "Can the scores be read as probabilities?", "05", "classes", True, _CLASSIFICATION),
    Plot("predicted", "Predicted against actual", "05", "regression", kinds=("regression",)),
    Plot("residuals", "Residuals against predictions", "05", "regression", kinds=("regression",)),
    Plot("subgroups", "The subgroups with the largest error", "06", "errors"),
    Plot("importance", "Permutation importance beside the EDA's ranking", "06", "errors"),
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
        draw_figure(figure, stages, study.folder(result.stage))


def draw_figure(figure: Numbered, stages: Mapping[str, StageResult], folder: Path) -> None:
    from netgain.report.style import figure_file

    plot = figure.plot
    draw = getattr(importlib.import_module(f"{__name__}.{plot.module}"), plot.name)
    needed = dict.fromkeys(["00", *(["01"] if plot.labelled else []), plot.stage])
    with figure_file(folder / figure.file_name, f"Figure {figure.number}. {plot.title}") as canvas:
        draw(canvas, *(stages[stage] for stage in needed))
