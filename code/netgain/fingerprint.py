"""Digests of what a result depends on besides its study: the code, its dependencies and the processor."""

import os
import platform
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from netgain.files import file_digest, text_digest
from netgain.study import STAGE_NAMES

LIBRARY = Path(__file__).parent
# Beside the library in a checkout or a hand-in folder, and inside it once installed from a wheel.
SCRIPTS = LIBRARY / "stages" if (LIBRARY / "stages").is_dir() else LIBRARY.parent

DEPENDENCIES = (
    *("numpy", "scipy", "pandas", "pyarrow", "scikit-learn", "torch"),
    *("charset-normalizer", "liac-arff", "python-calamine"),
    *("matplotlib", "jinja2", "markdown-it-py"),
)


def script_path(stage: str) -> Path:
    return SCRIPTS / f"{STAGE_NAMES[stage]}.py"


def files_digest(paths: Iterable[Path]) -> str:
    """Of the files' contents in the order given. A file that is absent counts too."""
    return text_digest(" ".join(file_digest(path) if path.is_file() else "absent" for path in paths))


def _library_files(*suffixes: str) -> list[Path]:
    paths = (path for path in LIBRARY.rglob("*") if path.suffix in suffixes and path.parent != SCRIPTS)
    return sorted(paths, key=Path.as_posix)


@cache
def code_digest() -> str:
    return files_digest(_library_files(".py"))


@cache
def templates_digest() -> str:
    return files_digest(_library_files(".j2", ".css"))


@cache
def dependencies_digest() -> str:
    return text_digest(" ".join(metadata.version(name) for name in DEPENDENCIES))


def software_digest() -> str:
    """Of all that computes a result: the library, the stage scripts and the dependencies."""
    return text_digest(code_digest() + files_digest(map(script_path, STAGE_NAMES)) + dependencies_digest())[:16]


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
