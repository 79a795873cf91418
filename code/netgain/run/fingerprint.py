"""Digests of what a result depends on besides its study: the code, its dependencies and the processor."""

import os
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

from netgain.base.files import files_digest, text_digest
from netgain.config.deciding import deciding_keys, flat
from netgain.config.study import LIBRARY, SCRIPTS, STAGE_NAMES, Study
from netgain.run.own_code import network_sources, script_sources

DEPENDENCIES = (
    *("numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "torch", "catboost"),
    *("charset-normalizer", "liac-arff", "python-calamine"),
    *("matplotlib", "jinja2", "markdown-it-py"),
)


def script_path(stage: str) -> Path:
    return SCRIPTS / f"{STAGE_NAMES[stage]}.py"


def _library_files(*suffixes: str) -> list[Path]:
    paths = (path for path in LIBRARY.rglob("*") if path.suffix in suffixes and path.parent != SCRIPTS)
    return sorted(paths, key=Path.as_posix)


@cache
def code_digest() -> str:
    return files_digest(_library_files(".py"))


@cache
def templates_digest() -> str:
    return files_digest(_library_files(".j2", ".css", ".po"))


@cache
def dependencies_digest() -> str:
    return text_digest(" ".join(metadata.version(name) for name in DEPENDENCIES))


def software_digest(study: Study) -> str:
    """Of all that computes a result: the library, the stage scripts, the network, its loop and the dependencies.

    Which keys are written counts too: should writing out a value in use move a result, that is a revision.
    """
    scripts = [path for stage in STAGE_NAMES for path in script_sources(study, stage)]
    code = code_digest() + files_digest([*scripts, *network_sources(study)]) + dependencies_digest()
    return text_digest(code + " ".join(sorted(flat(deciding_keys(study.config)))))[:16]


@cache
def machine_signature() -> str:
    """Equal signatures mean the same arithmetic, to the last bit."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().split("\n\n")[0].splitlines() if cpuinfo.exists() else []
    wanted = ("vendor_id", "cpu family", "model", "CPU implementer", "CPU part")
    # Where the system does not name its processor, only the same computer is sure to round alike.
    processor = [line for line in lines if line.startswith(wanted)] or [platform.processor(), platform.node()]
    kernels = ("ATEN_CPU_CAPABILITY", "OPENBLAS_CORETYPE", "NPY_DISABLE_CPU_FEATURES", "MKL_CBWR")
    forced = [os.environ.get(name, "") for name in kernels]
    system = [platform.system(), platform.machine(), *platform.libc_ver(), *platform.python_version_tuple()[:2]]
    return text_digest(" ".join([*system, *processor, *forced, dependencies_digest()]))[:16]
