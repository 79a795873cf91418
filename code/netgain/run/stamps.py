"""What each stage depends on, and whether it is up to date. Only contents count, never modification times."""

import json
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from netgain.base.errors import UserError
from netgain.base.files import file_digest, files_digest, text_digest, write_text
from netgain.base.record import Record
from netgain.config.study import Study
from netgain.data.source import locate
from netgain.data.team.source_files import module_files
from netgain.report.notes import notes_files
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.run import drafts, fingerprint, ledger, own_code


@dataclass(frozen=True)
class Stage:
    title: str
    sections: tuple[str, ...]  # of the config; those of the stages that it rests on count too
    reads: tuple[str, ...]


STAGES = {
    "00": Stage("pipeline", ("seed", "data", "split", "goal", "features"), ()),
    "01": Stage("baselines", ("baselines", "costs"), ("00",)),
    "02": Stage("network", ("network", "training", "device"), ("00",)),
    "03": Stage("training", ("costs",), ("00", "02")),
    "04": Stage("tuning", ("search", "costs"), ("00", "02")),
    "05": Stage("evaluation", ("evaluation",), ("00", "01", "04")),
    "06": Stage("error analysis", ("analysis",), ("00", "01", "05")),
    "07": Stage("conclusion", ("report", "output"), ("00", "01", "02", "03", "04", "05", "06")),
}


def rests_on(stage: str) -> list[str]:
    """The stage itself, those that it reads, and those that they read, in order."""
    return sorted({stage, *(earlier for read in STAGES[stage].reads for earlier in rests_on(read))})


class Stamp(Record):
    """Written when a stage has finished."""

    inputs: dict[str, str]  # a description, and the digest of what it describes
    outputs: dict[str, str]  # a path from the study's folder, and its digest


def stage_inputs(study: Study, stage: str) -> dict[str, str]:
    written = study.config.model_dump(mode="json", exclude_unset=True)
    sections = [section for name in rests_on(stage) for section in STAGES[name].sections]
    inputs = {f"the config's `{key}`": text_digest(json.dumps(written.get(key), sort_keys=True)) for key in sections}
    inputs["its script"] = files_digest(own_code.script_sources(study, stage))
    if "01" in rests_on(stage):
        inputs["the code of `baselines.custom`"] = files_digest(own_code.baseline_sources(study))
    if "02" in rests_on(stage):
        inputs["the code of the network or its loop"] = files_digest(own_code.network_sources(study))
    inputs["the library's code"] = fingerprint.code_digest()
    inputs["a dependency's version"] = fingerprint.dependencies_digest()
    if stage == "00" and (function := study.config.split.function):
        from netgain.data.team.split import returned_digest

        inputs["what the split function returns"] = returned_digest(study.root, function)
    for earlier in STAGES[stage].reads:
        stamp = read_stamp(study, earlier)
        inputs[f"stage {earlier}'s output"] = text_digest(" ".join(stamp.outputs.values()) if stamp else "")
    return inputs | _other_inputs(study, stage)


def _other_inputs(study: Study, stage: str) -> dict[str, str]:
    digest = files_digest
    if stage == "00":
        config = study.config
        sources = [] if config.split.function else filter(None, (config.data.path, config.split.file))
        opened = [study.root / path for path in _listed(study.folder("00") / "inputs.json")]
        return {
            "the data": digest([*(locate(source, study.root) for source in sources), *opened]),
            "the team's module": digest(module_files(study.root, config)),
        }
    if stage == "05" and not study.draft:
        return {"the ledger": "" if study.reopen and _search_disagreed(study) else _look_digest(study)}
    if stage == "07":
        return {
            "the notes": digest(notes_files(study.notes_path)),
            "a template": fingerprint.templates_digest(),
            "the ledger": digest([study.ledger_path]) + _look_digest(study),
        } | _listed_drafts(study)
    return {}


def _listed_drafts(study: Study) -> dict[str, str]:
    return {"the list of drafts": text_digest("".join(d.model_dump_json() for d in drafts.drafts_in_report(study)))}


def _look_digest(study: Study) -> str:
    """Empty unless the study repeats a look that has a result."""
    look = ledger.recorded_look(study, study.load(PipelineResult))
    return text_digest(look.model_dump_json()) if look and look.outcomes else ""


def _search_disagreed(study: Study) -> bool:
    """Then a reason to look again has a new decision to test."""
    try:
        return study.load(EvaluationResult).search_disagrees
    except (FileNotFoundError, UserError):
        return False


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
    # The inputs that a stage settles itself: the look or draft that it records, and the files that a module opens.
    if stage == "05" or (study.folder(stage) / "inputs.json").exists():
        inputs = inputs | _other_inputs(study, stage)
    if stage == "07":
        inputs = inputs | _listed_drafts(study)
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
