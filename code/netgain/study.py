"""A study: a folder with a `config.yaml`, and where each of its files lives."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from netgain.config.schema import Config, GoalConfig
from netgain.errors import UserError
from netgain.files import write_text
from netgain.record import StageResult
from netgain.task import Task
from netgain.workers import Workers

R = TypeVar("R", bound=StageResult)

STAGE_NAMES = {
    "00": "00_pipeline",
    "01": "01_baselines",
    "02": "02_network",
    "03": "03_training",
    "04": "04_tuning",
    "05": "05_evaluation",
    "06": "06_error_analysis",
    "07": "07_conclusion",
}
FIRST_TEST_STAGE = "05"


@dataclass(frozen=True)
class Study:
    root: Path
    config: Config
    draft: bool = False  # validation rows stand in for test rows
    reopen: str | None = None  # the user's reason for another look at the test rows
    other_files: bool = False  # --set points at other files than config.yaml does, so it may spend no new look
    written_goal: GoalConfig | None = None  # config.yaml's own, which a --set for one draft does not replace
    workers: Workers = field(default_factory=Workers)

    @property
    def artifacts(self) -> Path:
        return self.root / self.config.output.artifacts

    @property
    def sealed_folder(self) -> Path:
        """Stage 00 puts the test rows here, and only the ledger takes them out."""
        return self.artifacts / "sealed"

    @property
    def ledger_path(self) -> Path:
        return self.root / self.config.output.ledger

    @property
    def notes_path(self) -> Path:
        return self.root / self.config.output.notes

    @property
    def figures_folder(self) -> Path:
        return self.artifacts / "draft" / "figures" if self.draft else self.root / self.config.output.figures

    def report_folder(self, task: Task) -> Path:
        if self.draft:
            return self.artifacts / "draft"
        return self.final_report_folders[task.name]

    @property
    def final_report_folders(self) -> dict[str, Path]:
        """By the task's name, as a report of either kind may be there."""
        pattern = self.config.output.report
        return {name: self.root / pattern.replace("{task}", name) for name in ("classification", "regression")}

    def folder(self, stage: str) -> Path:
        """A stage's artifacts. A draft keeps its own from stage 05 on, so it never disturbs the final ones."""
        parent = self.artifacts / "draft" if self.draft and stage >= FIRST_TEST_STAGE else self.artifacts
        return parent / STAGE_NAMES[stage]

    def relative(self, path: Path) -> str:
        """A path as the config would spell it."""
        return Path(os.path.relpath(path, self.root)).as_posix()

    def save(self, result: StageResult) -> None:
        write_text(self.folder(result.stage) / "result.json", result.model_dump_json())

    def load(self, kind: type[R]) -> R:
        path = self.folder(kind.stage) / "result.json"
        try:
            return kind.model_validate_json(path.read_bytes())
        except ValidationError:
            raise UserError(f"{path} is damaged, or from another version. `netgain run` writes it again.") from None
