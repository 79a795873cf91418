"""The whole of `config.yaml`."""

import re
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from netgain.base.errors import UserError
from netgain.base.task import METRICS, METRICS_BY_KIND, Criterion, Task
from netgain.config.baselines import BaselinesConfig
from netgain.config.data import DataConfig, SplitConfig
from netgain.config.evaluation import AnalysisConfig, CostsConfig, EvaluationConfig
from netgain.config.network import FeaturesConfig, NetworkConfig, SearchConfig, TrainingConfig
from netgain.config.section import Section


class GoalConfig(Section):
    metric: str | None = None
    """The main metric. If absent: `roc_auc` (binary), `macro_f1` (multiclass) or `mae` (`rmse` if mostly 0)."""
    margin: str = "1%"
    """How far the network must beat the best baseline: relative with `%`, else in the metric's units."""

    @field_validator("metric")
    @classmethod
    def _known_metric(cls, metric: str | None) -> str | None:
        if metric is not None and metric not in METRICS:
            raise ValueError(f"must be one of {', '.join(METRICS)}")
        return metric

    @field_validator("margin")
    @classmethod
    def _number_or_percentage(cls, margin: str) -> str:
        match = re.fullmatch(r"(\d{1,12}(?:\.\d*)?|\.\d+)(e-?\d{1,2})? ?(%?)", margin.strip().lower())
        if not match:
            raise ValueError("must be a number that is not negative, such as 0.01, or a percentage, such as 1%")
        return f"{float(match[1] + (match[2] or '')):.12g}{match[3]}"

    def criterion(self, task: Task) -> Criterion:
        allowed = METRICS_BY_KIND[task.kind]
        if self.metric not in (None, *allowed):
            raise UserError(
                f"goal.metric must suit a {task.kind} task ({', '.join(allowed)}), but is {self.metric}. "
                f"Change it, or remove it to use {task.default_metric}."
            )
        relative = self.margin.endswith("%")
        return Criterion(
            metric=self.metric or task.default_metric,
            margin=float(self.margin.removesuffix("%")) / (100 if relative else 1),
            relative=relative,
            is_default="margin" not in self.model_fields_set,
        )


class ReportConfig(Section):
    table: str | None = None
    """The table that this section describes. While `data.path` names another, `title` and `dataset` are left out."""
    title: str | None = None
    """The report's title; made from the table and the target if absent."""
    dataset: str | None = None
    """Where the table comes from, as a URL or a citation."""
    team: tuple[str, ...] = ()
    """The team's names."""
    ai_use: str = ""
    """How AI was used, for the front matter."""
    language: Literal["en", "pt"] = "en"
    """The language of the report and its figures: English or Brazilian Portuguese."""
    worked_example: bool = False
    """Whether the report says that this table was used to develop netgain's defaults."""


class OutputConfig(Section):
    artifacts: str = "artifacts"
    """The folder for what stages hand to each other."""
    figures: str = "figures"
    """The folder for the final report's figures."""
    report: str = "docs/projects/{task}"
    """The final report's folder; `{task}` is `classification` or `regression`."""
    ledger: str = "docs/projects/ledger.json"
    """The record of the criterion and of every look at the test rows."""
    notes: str = "docs/projects/notes.md"
    """The team's own words, merged into the report."""
    snippets: str | None = None
    """The code folder's path from a MkDocs repository's root. If given, the report includes the code from there."""


class Config(Section):
    format: int = 1
    """The version of this file's format."""
    seed: int = Field(default=42, ge=0, lt=2**32)
    """Fixes the split and every random choice after it."""
    workers: int | None = Field(default=None, ge=1)
    """How many processes train side by side; all cores if absent. It never changes a result."""
    scheduler: str | None = None
    """A Dask scheduler's address. If given, jobs run on its workers."""
    device: Literal["cpu", "cuda"] = "cpu"
    """Where the network trains. Without a GPU, `cuda` gives way to the processor, and the run says so."""
    data: DataConfig
    split: SplitConfig = SplitConfig()
    goal: GoalConfig = GoalConfig()
    costs: CostsConfig = CostsConfig()
    features: FeaturesConfig = FeaturesConfig()
    baselines: BaselinesConfig = BaselinesConfig()
    network: NetworkConfig = NetworkConfig()
    training: TrainingConfig = TrainingConfig()
    search: SearchConfig = SearchConfig()
    evaluation: EvaluationConfig = EvaluationConfig()
    analysis: AnalysisConfig = AnalysisConfig()
    report: ReportConfig = ReportConfig()
    output: OutputConfig = OutputConfig()

    @model_validator(mode="after")
    def _has_rows(self) -> Self:
        if self.data.path is None and self.split.function is None:
            raise ValueError("`data.path` is required, unless `split.function` returns the rows. Add it.")
        return self
