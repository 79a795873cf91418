"""`results.json`: every number in the report, and nothing that depends on the clock or on where the study lies."""

import json
import re
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError, model_validator

from netgain.base.errors import UserError
from netgain.base.files import text_digest
from netgain.base.record import Record, StageResult
from netgain.config.evaluation import CostsConfig
from netgain.results import analysis_1, format_1
from netgain.results.analysis import AnalysisResult
from netgain.results.baselines import BaselinesResult
from netgain.results.drafts import ListedDraft
from netgain.results.evaluation import EvaluationResult, Interval, Spread
from netgain.results.ledger import TableHistory
from netgain.results.network import NetworkResult, TrainingResult
from netgain.results.pipeline import PipelineResult, Rows
from netgain.results.tuning import TuningResult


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
    conclusive: bool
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
    unchanged_starters: tuple[str, ...] = ("network.py", "train.py")  # those whose code the team has not changed
    drafts: tuple[ListedDraft, ...] = ()
    pipeline: PipelineResult
    baselines: BaselinesResult
    network: NetworkResult
    training: TrainingResult
    tuning: TuningResult
    evaluation: EvaluationResult
    analysis: AnalysisResult

    @model_validator(mode="before")
    @classmethod
    def _from_earlier_release(cls, content: Any) -> Any:
        try:
            content = analysis_1.migrate(content)
            return format_1.migrate(content) if "conclusive" not in content else content
        except (LookupError, TypeError, AttributeError) as error:
            raise ValueError(f"it lacks {error}") from None

    @property
    def stages(self) -> dict[str, StageResult]:
        return {value.stage: value for _, value in self if isinstance(value, StageResult)}

    def content_digest(self) -> str:
        return _checksum(self.model_dump(mode="json"))

    def to_json(self) -> str:
        """Indented, but with each list of numbers on one line."""
        text = json.dumps(self.model_dump(mode="json"), indent=1, ensure_ascii=False)
        return re.sub(r"\[\n[-+\de.,\s]+\]", lambda match: json.dumps(json.loads(match[0])), text) + "\n"


def matches_checksum(path: Path) -> bool:
    """By the file's own content, as reading an older one adds defaults to it."""
    content = json.loads(path.read_bytes())
    return bool(content.get("checksum") == _checksum(content))


def _checksum(content: dict[str, Any]) -> str:
    return text_digest(json.dumps({key: value for key, value in content.items() if key != "checksum"}))[:16]


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"])) or "its syntax"
        raise UserError(
            f"{path} is damaged at {where} ({problem['msg']}). Run the study again to rewrite it."
        ) from None
