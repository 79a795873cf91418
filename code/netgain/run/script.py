"""Running a stage's script, and showing a team their own lines when it fails."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from netgain.base.errors import UserError
from netgain.config.study import LIBRARY, Study
from netgain.data.team.errors import explained
from netgain.run.own_code import is_own_script, script_sources, stage_script


def call_script(study: Study, stage: str) -> None:
    script, sources = stage_script(study, stage).resolve(), script_sources(study, stage)
    names: dict[str, Any] = {"__name__": f"stage_{stage}", "__file__": str(script)}
    try:
        with _siblings_importable(script, sources[1:]):
            # An import might use bytecode from before an edit.
            exec(compile(script.read_bytes(), script, "exec"), names)
            if "main" not in names:
                raise UserError(f"{script} has no `main(study)`. Start from a copy of netgain's stage {stage}.")
            names["main"](study)
    except (UserError, MemoryError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        # In a clone, the team edits netgain's own script. A failure is theirs if it did not happen in the library.
        in_library = any(Path(frame.filename).is_relative_to(LIBRARY) for frame in frames)
        if in_library and (isinstance(error, OSError) or not is_own_script(study, stage)):
            raise
        raise explained(error, script.name, lambda filename: Path(filename).resolve() in sources) from error


@contextmanager
def _siblings_importable(script: Path, siblings: list[Path]) -> Iterator[None]:
    """As under `python script.py`. They are read afresh for each stage, and leave no __pycache__."""
    if not siblings:
        yield
        return
    saved, known = (sys.path, sys.dont_write_bytecode), set(sys.modules)
    sys.path, sys.dont_write_bytecode = [str(script.parent), *sys.path], True
    try:
        yield
    finally:
        sys.path, sys.dont_write_bytecode = saved
        for name in set(sys.modules) - known:
            if vars(sys.modules[name]).get("__file__") in set(map(str, siblings)):
                del sys.modules[name]
