"""What a person sees on the terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO, TypeVar

T = TypeVar("T")


def say(text: str = "", *, file: TextIO | None = None) -> None:
    """Print text that may come from the user's table; control characters in it cannot drive the terminal."""
    print("".join(c if c.isprintable() or c == "\n" else " " for c in text), file=file, flush=True)


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[" ".join(str(cell).split()) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  " + "  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def confirm(question: str) -> bool:
    """No unless a person answers yes, and yes if nobody is there. `make all | tee log` asks on standard error."""
    screen = next((stream for stream in (sys.stdout, sys.stderr) if stream.isatty()), None)
    if screen is None or sys.stdin is None or not sys.stdin.isatty():
        return True
    print(f"{question} [y/N] ", end="", file=screen, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def progress(items: Iterable[T], *, total: int, description: str) -> Iterator[T]:
    """Yield the items, behind a progress bar if this is a terminal."""
    if not sys.stdout.isatty():
        yield from items
        return
    from rich.markup import escape
    from rich.progress import track

    yield from track(items, total=total, description=f"  {escape(description)}", transient=True)
