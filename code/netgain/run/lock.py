"""One run at a time in a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from netgain.base.errors import UserError
from netgain.base.files import write_text


@contextmanager
def locked(artifacts: Path) -> Iterator[None]:
    """The operating system frees the lock when its process ends, so a killed run leaves nothing to clean up."""
    is_new = not artifacts.exists()
    artifacts.mkdir(parents=True, exist_ok=True)
    lock = FileLock(artifacts / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError(f"Another netgain run is working in {artifacts}. Wait for it to end, or stop it.") from None
    try:
        if is_new:
            write_text(artifacts / ".gitignore", "*\n")
        yield
    finally:
        lock.release()
