"""`results.json`: every number in the report, and nothing that depends on the clock or on where the study lies."""

import json
import re
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from netgain.config.evaluation import CostsConfig
from netgain.errors import UserError
from netgain.evaluation import ledger
from netgain.files import text_digest
from netgain.fingerprint import machine_signature
from netgain.record import Record, StageResult
from netgain.results.analysis import AnalysisResult
from netgain.results.baselines import BaselinesResult
from netgain.results.evaluation import EvaluationResult, Interval, Spread
from netgain.results.ledger import TableHistory
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult, Rows
from netgain.results.tuning import TuningResult
from netgain.study import Study


class Results(Record):
    # The headline, for other programs.
    format: Literal[1] = 1
    task: str
    metric: str
    draft: bool
    looks: int
    rows: Rows
    test: dict[str, Spread]
    gaps: dict[str, Interval]
    best_baseline: str
    verdict: str
    criterion_met: bool
    ship: str
    # What `verify` needs: which processors must agree to the last bit, and whether the file was edited.
    machine: str
    checksum: str = ""
    # All that the report and its figures are made from.
    costs: CostsConfig
    resamples: int
    history: TableHistory
    look: int | None  # which of the history's looks this is, from 1; None for a draft
    pipeline: PipelineResult
    baselines: BaselinesResult
    network: NetworkResult
    training: TrainingResult
    tuning: TuningResult
    evaluation: EvaluationResult
    analysis: AnalysisResult

    @property
    def stages(self) -> dict[str, StageResult]:
        return {value.stage: value for _, value in self if isinstance(value, StageResult)}

    def content_digest(self) -> str:
        return text_digest(json.dumps(self.model_dump(mode="json", exclude={"checksum"}, exclude_unset=False)))[:16]

    def to_json(self) -> str:
        """Indented, but with each list of numbers on one line."""
        text = json.dumps(self.model_dump(mode="json"), indent=1, ensure_ascii=False)
        return re.sub(r"\[\n[-+\de.,\s]+\]", lambda match: json.dumps(json.loads(match[0])), text) + "\n"


def gather_results(study: Study) -> Results:
    pipeline, evaluation = study.load(PipelineResult), study.load(EvaluationResult)
    history = ledger.table_history(study, pipeline)
    look = None if study.draft else ledger.recorded_look(study, pipeline)
    metric = pipeline.criterion.metric
    baselines = [settings.name for settings in evaluation.decision.baselines]
    results = Results(
        task=pipeline.task.name,
        metric=metric,
        draft=study.draft,
        looks=len(history.looks),
        rows=pipeline.rows,
        test={name: evaluation.models[name].metrics[metric] for name in (*baselines, "network")},
        gaps={
            name: Interval(**evaluation.gaps[name].model_dump(include={"mean", "low", "high"})) for name in baselines
        },
        best_baseline=evaluation.decision.best_baseline,
        verdict=evaluation.verdict,
        criterion_met=evaluation.criterion_met,
        ship=evaluation.ship,
        machine=machine_signature(),
        costs=study.config.costs,
        resamples=study.config.evaluation.resamples,
        history=history,
        look=history.looks.index(look) + 1 if look else None,
        pipeline=pipeline,
        baselines=study.load(BaselinesResult),
        network=study.load(NetworkResult),
        training=study.load(TrainingResult),
        tuning=study.load(TuningResult),
        evaluation=evaluation,
        analysis=study.load(AnalysisResult),
    )
    return results.model_copy(update={"checksum": results.content_digest()})


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its syntax"
        raise UserError(
            f"{path} is damaged at {where} ({problem['msg']}). Run the study again to rewrite it."
        ) from None
