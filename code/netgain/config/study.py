"""A study: a folder with a `config.yaml`, and where each of its files lives."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from netgain.base.errors import UserError
from netgain.base.files import relative_path, write_text
from netgain.base.jobs import InTurn, Workers
from netgain.base.record import StageResult
from netgain.base.task import Task
from netgain.config.schema import Config, GoalConfig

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

LIBRARY = Path(__file__).parents[1]
# netgain's own stages, network and loop: beside the library in a checkout, and inside it once installed from a wheel.
SCRIPTS = LIBRARY / "stages" if (LIBRARY / "stages").is_dir() else LIBRARY.parent


@dataclass(frozen=True)
class Study:
    root: Path
    config: Config
    draft: bool = False  # validation rows stand in for test rows
    reopen: str | None = None  # the user's reason for another look at the test rows
    confirmed: bool = False  # --yes: the first look needs no question
    script: Path | None = None  # the file that `python` was given, which replaces the stage whose number it bears
    set_keys: tuple[str, ...] = ()  # if --set made this a draft, and only by keys that config.yaml leaves open: those
    other_files: bool = False  # --set points at other files than config.yaml does, so it may spend no new look
    written_goal: GoalConfig | None = None  # config.yaml's own, if a --set replaces it for one draft
    workers: Workers = field(default_factory=InTurn)  # the runner gives each stage a pool of processes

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

    def code_file(self, name: str) -> Path:
        """A stage's script, `network.py` or `train.py`: the one in the study's own `code/`, else netgain's."""
        own = self.root / "code" / name
        return own if own.is_file() else SCRIPTS / name

    def relative(self, path: Path) -> str:
        """A path as the config would spell it."""
        return relative_path(path, self.root)

    def save(self, result: StageResult) -> None:
        write_text(self.folder(result.stage) / "result.json", result.model_dump_json())

    def load(self, kind: type[R]) -> R:
        path = self.folder(kind.stage) / "result.json"
        try:
            return kind.model_validate_json(path.read_bytes())
        except ValidationError:
            raise UserError(f"{path} is damaged, or from another version. `netgain run` writes it again.") from None
