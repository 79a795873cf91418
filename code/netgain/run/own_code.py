"""Which of the code that a study runs is the team's own, and which is netgain's as it was handed out."""

from collections.abc import Iterable
from pathlib import Path

from netgain.config.deciding import code_references
from netgain.config.study import FIRST_TEST_STAGE, SCRIPTS, STAGE_NAMES, Study
from netgain.data.starters import EARLIER_SCRIPTS, is_starter, source_digest
from netgain.data.team.source_files import imported_closure, locate, module_files

NETWORK_FILES = ("network.py", "train.py")
MODULES = "the team's module"  # their split function and transformer
FILE_OF = "the file of "  # and a config key. Ledgers know the team's code by these names, so they never change


def unchanged_starters(study: Study) -> tuple[str, ...]:
    """Those of `network.py` and `train.py` that the study trains with, and whose code is as netgain handed it out."""
    files = _network_files(study)
    for module in _named_files(study, "network.module"):  # which may be a copy of the starter
        files = {"network.py": module} | files
    return tuple(name for name, path in files.items() if is_starter(name, path))


def stage_script(study: Study, stage: str) -> Path:
    """The file that `python` was given, else the study's own script of that name, else netgain's."""
    name = f"{STAGE_NAMES[stage]}.py"
    script = study.script if study.script and study.script.name.startswith(stage) else study.code_file(name)
    is_outdated_copy = script != SCRIPTS / name and source_digest([script]) in EARLIER_SCRIPTS
    return SCRIPTS / name if is_outdated_copy else script


def is_own_script(study: Study, stage: str) -> bool:
    return not is_starter(f"{STAGE_NAMES[stage]}.py", stage_script(study, stage))


def network_sources(study: Study) -> list[Path]:
    """Every file that the network, its loss and its loop are made from."""
    return _with_imports(study, [*_network_files(study).values(), *_named_files(study, "network.")])


def baseline_sources(study: Study) -> list[Path]:
    return _with_imports(study, _named_files(study, "baselines."))


def script_sources(study: Study, stage: str) -> list[Path]:
    return _with_imports(study, [stage_script(study, stage)])


def own_code(study: Study) -> dict[str, str]:
    """A digest of each piece of the team's code that is part of a look. What is netgain's own has no entry."""
    files = {name: path for name, path in _network_files(study).items() if not is_starter(name, path)}
    for stage, name in STAGE_NAMES.items():
        if stage <= FIRST_TEST_STAGE and is_own_script(study, stage):  # later stages score no test rows
            files[f"{name}.py"] = stage_script(study, stage)
    for key, reference in code_references(study.config).items():
        if key != "features.transformer":
            files[FILE_OF + key] = locate(study.root, reference)[0]
    sources = {name: _with_imports(study, [path]) for name, path in files.items()}
    sources[MODULES] = module_files(study.root, study.config)
    return {name: source_digest(paths) for name, paths in sources.items() if paths}


def _network_files(study: Study) -> dict[str, Path]:
    is_replaced = "network.module" in code_references(study.config)
    return {name: study.code_file(name) for name in NETWORK_FILES if not (is_replaced and name == "network.py")}


def _named_files(study: Study, section: str) -> list[Path]:
    references = code_references(study.config)
    return [locate(study.root, references[key])[0] for key in references if key.startswith(section)]


def _with_imports(study: Study, paths: Iterable[Path]) -> list[Path]:
    return [file for path in paths if path.is_file() for file in imported_closure(study.root, path)]
