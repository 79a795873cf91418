"""netgain as one wheel, for a hand-in. A checkout and an installed copy of the same code give the same bytes.

A build tool would have to be downloaded, so this writes the format itself: a zip file with a folder of metadata.
"""

import base64
import hashlib
import io
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from netgain.config.study import LIBRARY, SCRIPTS, STAGE_NAMES

STAGE_FILES = tuple(f"{name}.py" for name in STAGE_NAMES.values())
STARTER_FILES = ("network.py", "train.py")
PROJECT_FILES = ("LICENSE", "Makefile", "pyproject.toml", "requirements.txt")


@dataclass(frozen=True)
class Wheel:
    version: str  # ends in a digest of the contents, so that a pin admits no other code
    content: bytes

    @property
    def file_name(self) -> str:
        return f"netgain-{self.version}-py3-none-any.whl"


def project_file(name: str) -> Path:
    """Among the scripts once installed from a wheel, and above them in a checkout."""
    return SCRIPTS / name if (SCRIPTS / name).exists() else SCRIPTS.parent / name


def build_wheel() -> Wheel:
    paths = {
        f"netgain/{path.relative_to(LIBRARY).as_posix()}": path
        for path in LIBRARY.rglob("[!.]*")
        if path.is_file() and path.suffix != ".pyc" and path.parent != SCRIPTS
    }
    paths |= {f"netgain/stages/{name}": project_file(name) for name in (*STAGE_FILES, *STARTER_FILES, *PROJECT_FILES)}
    files = {name: paths[name].read_bytes() for name in sorted(paths)}

    project = tomllib.loads(files["netgain/stages/pyproject.toml"].decode())["project"]
    version = f"{project['version']}+g{hashlib.sha256(_record(files)).hexdigest()[:12]}"
    info = f"netgain-{version}.dist-info"
    files[f"{info}/METADATA"] = _lines(
        "Metadata-Version: 2.4",
        "Name: netgain",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"License-Expression: {project['license']}",
        "License-File: LICENSE",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in project["dependencies"]),
    )
    files[f"{info}/WHEEL"] = _lines(
        "Wheel-Version: 1.0", "Generator: netgain", "Root-Is-Purelib: true", "Tag: py3-none-any"
    )
    files[f"{info}/entry_points.txt"] = _lines("[console_scripts]", f"netgain = {project['scripts']['netgain']}")
    files[f"{info}/licenses/LICENSE"] = files["netgain/stages/LICENSE"]
    files[f"{info}/RECORD"] = _record(files) + _lines(f"{info}/RECORD,,")

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:  # not compressed, as zlib's versions differ in their output
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = 3, 0o100644 << 16  # a plain Unix file, also from Windows
            archive.writestr(entry, content)
    return Wheel(version, buffer.getvalue())


def _record(files: dict[str, bytes]) -> bytes:
    digests = {name: base64.urlsafe_b64encode(hashlib.sha256(files[name]).digest()).decode() for name in files}
    return _lines(*(f"{name},sha256={digests[name].rstrip('=')},{len(files[name])}" for name in files))


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
