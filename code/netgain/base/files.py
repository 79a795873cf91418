"""Writing files so that an interrupted run leaves the old one or the new one, never half of either."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from netgain.base.errors import UserError

PARTIAL = ".partial-"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(PARTIAL + path.name)
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as temporary:
        temporary.write_bytes(content)


def write_together(contents: Mapping[Path, bytes]) -> None:
    """All or none, so that a full disk cannot leave new figures beside the old text."""
    with ExitStack() as renames:
        for path, content in contents.items():
            renames.enter_context(atomic(path)).write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def relative_path(path: Path, start: Path = Path()) -> str:
    """With forward slashes. No relative path leads to another drive of Windows, so that one is absolute."""
    try:
        return Path(os.path.relpath(path, start)).as_posix()
    except ValueError:
        return path.absolute().as_posix()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def files_digest(paths: Iterable[Path]) -> str:
    """Of the files' contents in the order given. A file that is absent counts too."""
    return text_digest(" ".join(file_digest(path) if path.is_file() else "absent" for path in paths))


def as_path(given: object) -> Path:
    if not isinstance(given, str | Path):
        raise UserError(f"Name the folder or file by its path, not by a value of the type {type(given).__name__}.")
    path = Path(given)
    return path.expanduser() if path.parts[:1] == ("~",) else path
