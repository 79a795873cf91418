"""A copy of some of the team's code, which can travel to another machine and stay with a saved model."""

import inspect
import os
import re
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from pydantic import Field

from netgain.base.errors import UserError
from netgain.base.files import write_bytes
from netgain.base.record import Record
from netgain.data.team.errors import explained
from netgain.data.team.running import TeamCode
from netgain.data.team.source_files import imported_closure, locate, search_folders

# By content: the code as it runs in this process, its class or function, and the folder that a copy was unpacked to.
_loaded: dict[str, tuple[TeamCode, Any, TemporaryDirectory[str] | None]] = {}
_their_files: set[str] = set()
_one_at_a_time = threading.RLock()  # their code shares the working folder and the random generators


class CodeCopy(Record):
    key: str  # of the config, or the file's own name
    reference: str  # `path.py:name`, among `files`
    files: dict[str, str]  # the module and those that it imports, each byte as one Latin-1 character
    folder: str  # where `files` lay, from the study's folder or else their repository's; "." if in neither
    # Paths on this machine, which no saved file holds.
    root: Path | None = Field(default=None, exclude=True)  # the study's folder
    source: Path | None = Field(default=None, exclude=True)  # where `files` may still lie

    @classmethod
    def of(cls, root: Path, key: str, reference: str) -> Self:
        path, name = locate(root, reference)
        paths = imported_closure(root, path)
        top = Path(os.path.commonpath([file.parent for file in paths]))
        files = {file.relative_to(top).as_posix(): file.read_bytes().decode("latin-1") for file in paths}
        start = next((folder for folder in search_folders(root, path) if top.is_relative_to(folder)), top)
        folder = top.relative_to(start).as_posix()
        return cls(key=key, reference=f"{next(iter(files))}:{name}", files=files, folder=folder, root=root, source=top)

    def found_in(self, root: Path, references: Mapping[str, str]) -> Self:
        """`references` are the config's, by key. Only they tell where code outside the study lies."""
        source = root / self.folder
        if self.key in references:
            module = (root / references[self.key].rpartition(":")[0]).resolve()
            source = module.parent.joinpath(*[".."] * self._depth)
        return self.model_copy(update={"root": root, "source": source.resolve()})

    @property
    def file_name(self) -> str:
        return Path(self.reference.rpartition(":")[0]).name

    @property
    def label(self) -> str:
        return self.key if self.key == self.file_name else f"{self.key} ({self.reference})"

    def load(self) -> Any:
        return self._open()[1]

    def line(self, function: Any = None, pattern: str = "", otherwise: str = "") -> str:
        """Where a function of theirs starts, or its last line that matches. For any other, where the named code is."""
        named = self.load()
        start = _line_in(named.__init__ if inspect.isclass(named) else named, "")
        return _line_in(function, pattern) or otherwise or start or self.file_name

    @contextmanager
    def running(self) -> Iterator[None]:
        """An exception in the block becomes a message with the team's own lines of the traceback."""
        with _one_at_a_time, self._open()[0].as_a_script():
            try:
                yield
            except (UserError, MemoryError):
                raise
            except (Exception, SystemExit) as error:
                raise explained(error, self.label, is_theirs, self.line()) from error

    def _open(self) -> tuple[TeamCode, Any, TemporaryDirectory[str] | None]:
        content = f"{self.root} {self.source} {self.model_dump_json()}"  # each study runs it from its own folder
        with _one_at_a_time:
            if content not in _loaded or not self._is_in(_loaded[content][0].path.parents[self._depth]):
                _loaded[content] = self._import()
        return _loaded[content]

    def _import(self) -> tuple[TeamCode, Any, TemporaryDirectory[str] | None]:
        """From the team's own files while those are unchanged, so that messages name them and their paths work."""
        unpacked = None
        if self.root and self.source and self._is_in(self.source):
            root, top = self.root, self.source
        else:
            unpacked = TemporaryDirectory()
            # Under the names of its folders, as `own/net.py` may say `from own.blocks import Block`.
            root = Path(unpacked.name).resolve()
            top = root.joinpath(*(part for part in self.folder.split("/") if part.isidentifier()))
            for name, text in self.files.items():
                if not (top / name).resolve().is_relative_to(top):
                    raise UserError(f"The saved code of {self.label} is damaged: it names the file {name}.")
                write_bytes(top / name, text.encode("latin-1"))
        _their_files.update(str(top / name) for name in self.files)
        code = TeamCode(root, self.key, str(top / self.reference))
        code.label = self.label
        if unpacked:
            code.folders += [folder for folder in top.parents if root in folder.parents]
        return code, code.load(), unpacked

    @property
    def _depth(self) -> int:
        return self.reference.count("/")

    def _is_in(self, top: Path) -> bool:
        paths = {top / name: text for name, text in self.files.items()}
        return all(path.is_file() and path.read_bytes().decode("latin-1") == text for path, text in paths.items())


def is_theirs(filename: str) -> bool:
    return filename in _their_files


def running_line() -> str:
    """The innermost line of theirs that is being run, if any."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_stack(inspect.currentframe())]
    return next((f"{Path(file).name}, line {line}" for file, line in places if is_theirs(file)), "")


def _line_in(function: Any, pattern: str) -> str:
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None or not is_theirs(code.co_filename):
        return ""
    lines, start = inspect.getsourcelines(code)
    matches = [start + index for index, line in enumerate(lines) if pattern and re.search(pattern, line)]
    return f"{Path(code.co_filename).name}, line {matches[-1] if matches else start}"
