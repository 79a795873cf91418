"""What a person sees on the terminal."""

import os
import shlex
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO, TypeVar

T = TypeVar("T")

NOTEBOOK = "NETGAIN_NOTEBOOK"  # set for a command that a cell started
PROGRESS_SECONDS = 5


def say(text: str = "", *, file: TextIO | None = None) -> None:
    """Print text that may come from the user's table; control characters in it cannot drive the terminal."""
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text), file=file, flush=True)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[" ".join(str(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  " + "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def shell_word(text: str) -> str:
    """Quoted for the user's shell. Those of Windows both take double quotes, which no path there can hold."""
    if sys.platform != "win32":
        return shlex.quote(text)
    return text if all(c.isalnum() or c in "\\/:._-" for c in text) else f'"{text}"'


def in_kernel() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def in_notebook() -> bool:
    """Also in a command that a cell started: `!netgain` may have a terminal there, but nobody can type in it."""
    is_inherited = NOTEBOOK in os.environ or "JPY_PARENT_PID" in os.environ
    return is_inherited or "backend_inline" in os.environ.get("MPLBACKEND", "") or in_kernel()


def is_interactive() -> bool:
    return not in_notebook() and sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str) -> bool:
    """No unless a person answers yes, but yes for a script. `make all | tee log` asks on standard error."""
    if in_notebook():  # "Run all" is no decision
        return False
    screen = next((stream for stream in (sys.stdout, sys.stderr) if stream.isatty()), None)
    if screen is None or sys.stdin is None or not sys.stdin.isatty():
        return True
    print(f"{question} [y/N] ", end="", file=screen, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def progress(items: Iterable[T], *, total: int, description: str) -> Iterator[T]:
    """Yield the items, behind a progress bar if this is a terminal. A notebook gets a line now and then."""
    if in_notebook():
        last = time.monotonic()
        for done, item in enumerate(items, start=1):
            if time.monotonic() - last > PROGRESS_SECONDS:
                say(f"  {description}: {done} of {total}")
                last = time.monotonic()
            yield item
        return
    if not sys.stdout.isatty():
        yield from items
        return
    from rich.markup import escape
    from rich.progress import track

    yield from track(items, total=total, description=f"  {escape(description)}", transient=True)
