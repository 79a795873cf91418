"""Which data files the team's code reads, so that an edit to one reruns stage 00 and `export` carries them."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any
from urllib.parse import unquote

from netgain.base.files import relative_path
from netgain.data.team.running import is_installed

# Libraries such as pyarrow open files in compiled code, unseen by Python. Their paths show in the arguments of these.
READER = re.compile(r"(read|scan)_\w+|(_filesystem_)?dataset|_stringify_path|(Parquet)?(File|Dataset)\.__init__")

Seen = dict[Path, int | None]  # a file, and when it had last been changed as it was first seen


@contextmanager
def files_read() -> Iterator[list[Path]]:
    """Yield a list that afterwards holds the data files which were opened meanwhile, and not changed."""
    files: list[Path] = []
    seen: Seen = {}
    tracer = sys.gettrace()
    _listeners().append(seen)
    sys.settrace(_note_call)
    try:
        yield files
    finally:
        sys.settrace(tracer)
        _listeners().pop()
    files += sorted(path for path, changed in seen.items() if _is_data(path) and changed == _last_change(path))


def relative_names(files: list[Path], root: Path) -> tuple[str, ...]:
    return tuple(dict.fromkeys(relative_path(file, root.resolve()) for file in files))


@cache
def _listeners() -> list[Seen]:
    """An audit hook cannot be removed, so there is one for the whole process."""
    listeners: list[Seen] = []

    def note_event(event: str, arguments: tuple[Any, ...]) -> None:
        if listeners and event in ("open", "sqlite3.connect") and not isinstance(arguments[0], int):
            name = os.fsdecode(arguments[0])
            _note(Path(unquote(re.sub(r"^file:(//)?|\?.*", "", name)) if name.startswith("file:") else name))

    sys.addaudithook(note_event)
    return listeners


def _note_call(frame: FrameType, event: str, argument: Any) -> None:
    code = frame.f_code
    if not _is_reader(code.co_qualname, code.co_filename):
        return
    source = next((frame.f_locals.get(name) for name in code.co_varnames[:2] if name != "self"), None)
    for name in source if isinstance(source, list | tuple) else [source]:
        if isinstance(name, str | Path) and name:
            with suppress(OSError, ValueError):  # the text may be a query or an address
                for path in Path(name).rglob("*") if Path(name).is_dir() else [Path(name)]:
                    _note(path)


@cache
def _is_reader(function: str, file: str) -> bool:
    return bool(READER.fullmatch(function)) and is_installed(Path(file))


def _note(path: Path) -> None:
    _listeners()[-1].setdefault(path.absolute(), _last_change(path))


def _last_change(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except (OSError, ValueError):
        return None


def _is_data(path: Path) -> bool:
    """Libraries open files of their own as they load: fonts, time zones, caches."""
    of_system = path.parts[1:2] in [("proc",), ("sys",), ("etc",), ("dev",)] or path.is_relative_to("/usr/share")
    of_library = is_installed(path) or "matplotlib" in path.parts or path.suffix in (".py", ".pyc")
    return not of_system and not of_library and _last_change(path) is not None and path.is_file()
