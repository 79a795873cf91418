"""What each stage depends on, and whether it is up to date. Only contents count, never modification times."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from netgain import fingerprint
from netgain.data.source import locate
from netgain.data.team_files import module_files
from netgain.evaluation import ledger
from netgain.files import file_digest, text_digest, write_text
from netgain.record import Record
from netgain.report.notes import notes_files
from netgain.results.pipeline import PipelineResult
from netgain.study import Study


@dataclass(frozen=True)
class Stage:
    title: str
    sections: tuple[str, ...]  # of the config; those of the stages that it reads count too
    reads: tuple[str, ...]


STAGES = {
    "00": Stage("pipeline", ("seed", "data", "split", "goal", "features"), ()),
    "01": Stage("baselines", ("baselines", "costs"), ("00",)),
    "02": Stage("network", ("network", "training", "device"), ("00", "01")),
    "03": Stage("training", (), ("00", "01", "02")),
    "04": Stage("tuning", ("search",), ("00", "01", "02", "03")),
    "05": Stage("evaluation", ("evaluation",), ("00", "01", "02", "03", "04")),
    "06": Stage("error analysis", ("analysis",), ("00", "01", "02", "03", "04", "05")),
    "07": Stage("conclusion", ("report", "output"), ("00", "01", "02", "03", "04", "05", "06")),
}


class Stamp(Record):
    """Written when a stage has finished."""

    inputs: dict[str, str]  # a description, and the digest of what it describes
    outputs: dict[str, str]  # a path from the study's folder, and its digest


def stage_inputs(study: Study, stage: str) -> dict[str, str]:
    written = study.config.model_dump(mode="json", exclude_unset=True)
    sections = [section for name in (stage, *STAGES[stage].reads) for section in STAGES[name].sections]
    inputs = {f"the config's `{key}`": text_digest(json.dumps(written.get(key), sort_keys=True)) for key in sections}
    inputs["its script"] = file_digest(fingerprint.script_path(stage))
    inputs["the library's code"] = fingerprint.code_digest()
    inputs["a dependency's version"] = fingerprint.dependencies_digest()
    for earlier in STAGES[stage].reads:
        stamp = read_stamp(study, earlier)
        inputs[f"stage {earlier}'s output"] = text_digest(" ".join(stamp.outputs.values()) if stamp else "")
    return inputs | _other_inputs(study, stage)


def _other_inputs(study: Study, stage: str) -> dict[str, str]:
    digest = fingerprint.files_digest
    if stage == "00":
        config = study.config
        sources = [] if config.split.function else filter(None, (config.data.path, config.split.file))
        opened = [study.root / path for path in _listed(study.folder("00") / "inputs.json")]
        return {
            "the data": digest([*(locate(source, study.root) for source in sources), *opened]),
            "the team's module": digest(module_files(study.root, config)),
        }
    if stage == "05" and not study.draft:
        look = ledger.recorded_look(study, study.load(PipelineResult))
        return {"the ledger": text_digest(look.decision.model_dump_json() if look and look.outcomes else "")}
    if stage == "07":
        return {
            "the notes": digest(notes_files(study.notes_path)),
            "a template": fingerprint.templates_digest(),
            "the ledger": digest([study.ledger_path]),
        }
    return {}


def why_stale(study: Study, stage: str, inputs: dict[str, str]) -> str | None:
    """The reason to run a stage, or None if it is up to date."""
    stamp = read_stamp(study, stage)
    if stamp is None:
        return "no result yet"
    changed = [name for name, digest in inputs.items() if stamp.inputs.get(name) != digest]
    if changed:
        causes = [name for name in changed if not name.startswith("stage")] or changed[-1:]
        return f"{' and '.join(causes)} changed"
    for path, digest in stamp.outputs.items():
        if not (study.root / path).is_file() or file_digest(study.root / path) != digest:
            return f"{path} is missing or was altered"
    return None


def write_stamp(study: Study, stage: str, inputs: dict[str, str]) -> None:
    """`inputs` are from before the stage ran, so that an edit made meanwhile still counts as a change."""
    folders = [study.folder(stage), *([study.sealed_folder] if stage == "00" else [])]
    paths = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    paths += [study.root / path for path in _listed(study.folder(stage) / "published.json")]
    outputs = {study.relative(path): file_digest(path) for path in paths}
    # The two inputs that a stage settles itself: the look that it records, and the files that a team's module opens.
    if stage == "05" or (study.folder(stage) / "inputs.json").exists():
        inputs = inputs | _other_inputs(study, stage)
    write_text(stamp_path(study, stage), Stamp(inputs=inputs, outputs=outputs).model_dump_json(indent=1))


def read_stamp(study: Study, stage: str) -> Stamp | None:
    try:
        return Stamp.model_validate_json(stamp_path(study, stage).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def stamp_path(study: Study, stage: str) -> Path:
    return study.folder(stage) / ".stamp.json"


def _listed(path: Path) -> list[str]:
    try:
        return list(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return []
