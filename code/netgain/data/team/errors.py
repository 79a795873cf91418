"""An exception in the team's own code, as one message with their lines of the traceback."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path

from netgain.base.errors import UserError


def explained(error: BaseException, label: str, is_theirs: Callable[[str], bool], line: str = "") -> UserError:
    """`is_theirs` is asked about file names. If no frame is theirs, `label` says what ran, and `line` where it is."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_theirs(frame.filename)]
    cause = str(error).strip()
    if isinstance(error, SyntaxError) and error.filename and is_theirs(error.filename):  # its line never ran
        frames.append(traceback.FrameSummary(error.filename, error.lineno, "<module>"))
        cause = error.msg
    who = "Your code" if frames or line.startswith(label) else label
    line = f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else line
    where = f" in {line}" if line else ""
    if isinstance(error, ModuleNotFoundError):
        return UserError(
            f"{who} imports {error.name}{where}, which is neither installed nor beside it. Install its package "
            f"({sys.executable} -m pip install NAME) and add it to requirements.txt, or remove the import."
        )
    headline = f"{who} failed{where}: {type(error).__name__}: {cause}"
    lines = [headline, *map(str.rstrip, traceback.format_list(frames)), *getattr(error, "__notes__", ())]
    return UserError("\n".join(lines))
