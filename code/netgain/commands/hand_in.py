"""What makes a folder of a course repository run from a clean clone: the stages, the library, the pins, the Makefile.

`init` and `export` both write these. Every run calls `refresh`, so nothing heavy is imported.
"""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.base.files import file_digest, relative_path, write_bytes, write_text
from netgain.base.phrases import listed
from netgain.base.record import Record
from netgain.commands.wheel import STAGE_FILES, STARTER_FILES, Wheel, build_wheel, project_file
from netgain.config.study import SCRIPTS, Study
from netgain.data.team.source_files import named_files, own_code_files

WORKSPACE = ".netgain"  # at the repository's root: MkDocs would publish anything under docs/
NOTES = "notes.txt"  # MkDocs would build a .md file as a page
LEDGER = "ledger.json"
MANIFEST = ".export.json"
REQUIREMENTS = "requirements.txt"
LOOSE_LIBRARY = "code/netgain/"  # where a folder that has no wheel keeps the library
NEEDED_BY_A_CLONE = (
    *(MANIFEST, ".gitattributes", "Makefile", REQUIREMENTS, "config.yaml", NOTES, LEDGER),
    *("index.md", "report.html", "results.json", "code/", "data/", "figures/", "images/", "library/"),
)
CHECKOUT_TARGETS = ("new", "studies", "test", "bench", "install-dev")
HAND_IN_RULES = """\
# The environment and the artifacts stay out of docs/, in a folder that git ignores.
export PYTHONDONTWRITEBYTECODE := 1
install: {workspace}/.gitignore
{workspace}/.gitignore:
\t@mkdir -p $(@D) && echo '*' > $@
"""


class Manifest(Record):
    """What netgain last wrote into the folder."""

    format: Literal[1] = 1
    files: dict[str, str] = {}  # a path in the folder, and its digest
    edited_stages: tuple[str, ...] = ()  # those among the files that are the team's own versions

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        """Without a readable one, every file that differs counts as edited."""
        try:
            found = cls.model_validate_json((folder / MANIFEST).read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()
        inside = [name for name in found.files if (folder / name).resolve().is_relative_to(folder.resolve())]
        return found.model_copy(update={"files": {name: found.files[name] for name in inside}})

    def write(self, folder: Path) -> None:
        write_text(folder / MANIFEST, self.model_dump_json(indent=1) + "\n")

    def is_edited(self, folder: Path, name: str) -> bool:
        return (folder / name).is_file() and file_digest(folder / name) != self.files.get(name)


def course_repository(folder: Path) -> Path | None:
    """The MkDocs repository that holds this folder, if any."""
    places = (folder.resolve(), *folder.resolve().parents)
    return next((place for place in places if any(place.glob("mkdocs.y*ml"))), None)


def output_section(repo: Path, folder: Path) -> dict[str, str]:
    return {
        "artifacts": f"{_workspace(repo, folder)}/{folder.name}",
        "figures": "figures",
        "report": ".",
        "ledger": LEDGER,
        "notes": NOTES,
        "snippets": (folder / "code").relative_to(repo).as_posix(),
    }


def netgain_files(repo: Path, folder: Path, wheel: Wheel) -> dict[str, bytes]:
    """Those that are the same for every study, by their path in the folder."""
    attributes = "# Files are compared by content, so a checkout must not change their line ends.\n* -text\n"
    return {f"code/{name}": (SCRIPTS / name).read_bytes() for name in STAGE_FILES} | {
        f"library/{wheel.file_name}": wheel.content,
        "Makefile": _makefile(_workspace(repo, folder)).encode(),
        ".gitattributes": attributes.encode(),
    }


def requirements(study: Study, wheel: Wheel, written: str = "") -> str:
    """What is `written` already, then netgain's pins, the library, and the packages that the team's code imports."""
    pin = f"--find-links library\nnetgain=={wheel.version}\n"  # pip looks for that folder beside the file
    text = written.rstrip("\n") + "\n" if written.strip() else ""
    if pin not in text:
        text = re.sub(r"(?m)^(--find-links library|netgain==.*)\n", "", text)
        lines = project_file(REQUIREMENTS).read_text(encoding="utf-8").splitlines()
        have = _packages(text)
        text += "".join(f"{line}\n" for line in lines if not text or _packages(line) - have) + "\n" + pin
    absent = _imported_packages([*named_files(study.root, study.config), *own_code_files(study)], _packages(text))
    return text + "".join(f"{name}=={metadata.version(name).partition('+')[0]}\n" for name in sorted(absent))


def gitignore(further: Iterable[str] = ()) -> str:
    """`further` are paths in the folder that a clone needs too."""
    lines = ["# A rule further up, such as data/ or *.csv, must not keep these out of a clone."]
    for entry in sorted({*NEEDED_BY_A_CLONE, *("".join(path.partition("/")[:2]) for path in further)}):
        name = re.sub(r"([][*?\\ ])", r"\\\1", entry)
        lines += [f"!/{name}", *([f"!/{name}**"] if name.endswith("/") else [])]
    return "\n".join([*lines, "", "__pycache__/", ".ipynb_checkpoints/", ".DS_Store", ".env"]) + "\n"


def reaches_a_clone(path: Path, repo: Path) -> bool:
    """Whether the repository holds the file, and git does not ignore it."""
    if not path.is_relative_to(repo):
        return False
    command = ["git", "-C", str(repo), "check-ignore", "--quiet", str(path)]
    return not shutil.which("git") or subprocess.run(command, capture_output=True, check=False).returncode != 0


def write_starter(root: Path) -> list[Path]:
    """Give the study netgain's network and loop, unless it has its own. Return the files that were written."""
    absent = [root / "code" / name for name in STARTER_FILES if not (root / "code" / name).exists()]
    for path in absent:
        write_bytes(path, (SCRIPTS / path.name).read_bytes())
    return absent


def refresh(study: Study) -> None:
    """Keep a hand-in folder's stages, library and pins those that run now. What the team has edited stays."""
    folder, repo = study.root.resolve(), course_repository(study.root)
    if repo is None or not (folder / MANIFEST).exists():
        return
    last, wheel = Manifest.read(folder), build_wheel()
    refuse_edited_library(folder, last)
    wanted = {
        name: content
        for name, content in netgain_files(repo, folder, wheel).items()
        if name not in last.edited_stages and not last.is_edited(folder, name)
    }
    libraries = [name for name in last.files if name.startswith((LOOSE_LIBRARY, "library/"))]
    stale = [name for name in libraries if name != f"library/{wheel.file_name}"]
    pins = folder / REQUIREMENTS
    is_theirs = last.is_edited(folder, REQUIREMENTS)
    written = pins.read_text(encoding="utf-8-sig") if pins.exists() and (is_theirs or not stale) else ""
    wanted[REQUIREMENTS] = requirements(study, wheel, written).encode()

    changing = [name for name in wanted if not (folder / name).exists() or (folder / name).read_bytes() != wanted[name]]
    if not (repo / WORKSPACE / ".gitignore").exists():
        write_text(repo / WORKSPACE / ".gitignore", "*\n")
    replaced = study.artifacts / "replaced"
    if stale:
        say(f"Updating this folder's library and unedited stages. The old ones go to {relative_path(replaced)}.")
    for name in (*changing, *stale):
        if stale and (folder / name).exists():
            write_bytes(replaced / name, (folder / name).read_bytes())
        if name in wanted:
            write_bytes(folder / name, wanted[name])
    remove_files(folder, stale)
    write_starter(folder)
    files = {name: digest for name, digest in last.files.items() if name not in stale}
    files |= {name: file_digest(folder / name) for name in wanted if not (is_theirs and name == REQUIREMENTS)}
    if files != last.files:
        last.model_copy(update={"files": files}).write(folder)


def refuse_edited_library(folder: Path, last: Manifest) -> None:
    """Left in place, it would be imported instead of the wheel. Removed, the edit would be lost."""
    names = [path.relative_to(folder).as_posix() for path in sorted((folder / LOOSE_LIBRARY).rglob("*"))]
    if edited := [name for name in names if name.endswith((".py", ".j2", ".css")) and last.is_edited(folder, name)]:
        raise UserError(
            f"Nothing was written, as the library in {folder} was edited: {listed(edited, 10)}. It would be replaced "
            "by a wheel. Move what you want to keep into code/network.py or code/train.py, delete those files, and "
            "try again. Or work on in that folder, with `make`."
        )


def remove_files(folder: Path, names: Iterable[str]) -> None:
    """With the folders that this empties."""
    for name in names:
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            if name.startswith(LOOSE_LIBRARY):
                shutil.rmtree(folder / parent / "__pycache__", ignore_errors=True)
            with suppress(OSError):
                (folder / parent).rmdir()


def _workspace(repo: Path, folder: Path) -> str:
    return Path(os.path.relpath(repo / WORKSPACE, folder)).as_posix()


def _makefile(workspace: str) -> str:
    """The project's own, less the targets that need its checkout."""
    paragraphs = project_file("Makefile").read_text(encoding="utf-8").strip().split("\n\n")
    text = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.partition(":")[0] not in CHECKOUT_TARGETS)
    text = re.sub(r"(?m)^VENV \?= .*", f"VENV ?= {workspace}/venv", text)
    return f"{text}\n\n{HAND_IN_RULES.format(workspace=workspace)}"


def _imported_packages(files: list[Path], known: set[str]) -> set[str]:
    """The installed packages that these files import, other than the `known` ones."""
    modules = set()
    for path in files:
        with suppress(SyntaxError, ValueError):  # running the file reports this, with its line
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    modules |= {alias.name.partition(".")[0] for alias in node.names}
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    modules.add(node.module.partition(".")[0])
    modules -= known | sys.stdlib_module_names | {path.stem for path in files}
    installed = metadata.packages_distributions() if modules else {}
    return _packages("\n".join(package for name in modules for package in installed.get(name, ()))) - known


def _packages(pins: str) -> set[str]:
    return {re.sub(r"[-_.]+", "-", name).lower() for name in re.findall(r"(?m)^\w[\w.-]*", pins)}
