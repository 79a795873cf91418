"""A study in Python or in a notebook.

Each run is the `netgain run` command in a process of its own. A notebook has already started its numerical libraries
on several threads, which would round otherwise than the command does, and `verify` would then fail.
"""

import html
import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

from netgain.base.console import NOTEBOOK, in_kernel, in_notebook, is_interactive
from netgain.base.errors import UserError
from netgain.base.failures import as_user_errors
from netgain.base.files import as_path
from netgain.config.loading import load_study
from netgain.config.study import LIBRARY


class Result(SimpleNamespace):
    """The top-level keys of `results.json` as attributes, and the `folder` that holds the report."""

    def __repr__(self) -> str:
        kind = "Draft" if self.draft else "Final report"
        verdict = self.verdict if self.conclusive else "inconclusive"
        return f"<{kind} in {self.folder}: verdict {verdict}, ship {self.ship}>"

    def show(self) -> None:
        """Display the report under the cell, in a frame that keeps its style apart from the notebook's."""
        from IPython.display import display

        # A link to a section would otherwise load the notebook's own page into the frame.
        page = (self.folder / "report.html").read_text(encoding="utf-8").replace('href="#', 'href="about:srcdoc#')
        frame = f'<iframe sandbox title="Report" style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}">'
        display({"text/html": f"{frame}</iframe>", "text/plain": repr(self)}, raw=True)


@dataclass(frozen=True)
class PythonStudy:
    config_path: Path

    def __repr__(self) -> str:
        return f"<netgain study in {self.folder}>"

    @property
    def folder(self) -> Path:
        return self.config_path.parent

    def draft(self, settings: Mapping[str, Any] | None = None) -> Result:
        """Run with validation rows standing in for the test rows. `settings` hold for this draft only."""
        return self._run("--draft", *(f"--set={override}" for override in as_overrides(settings or {})))

    def run(self, *, yes: bool = False, reopen: str | None = None) -> Result:
        """Write the final report. In a notebook the first look needs `yes=True`; a later one needs its reason."""
        if yes not in (True, False) or not isinstance(reopen, str | None):
            raise UserError(
                '`yes` is True or False, and `reopen` is your reason in words, as in reopen="fixed a leak".'
            )
        return self._run(*(["--yes"] if yes else []), *([f"--reopen={reopen}"] if reopen else []))

    def save(self, file: str | Path) -> None:
        """Write the trained models as one file for `netgain.load`."""
        from netgain.commands.save import save

        with as_user_errors():
            save(load_study(self.config_path), as_path(file))

    def _run(self, *options: str) -> Result:
        with as_user_errors(), TemporaryDirectory() as temporary:
            pointer = Path(temporary, "report")
            _command("run", f"--config={self.config_path}", f"--report-path-to={pointer}", *options)
            folder = Path(pointer.read_text(encoding="utf-8"))
            result = Result(**json.loads((folder / "results.json").read_bytes()), folder=folder)
        if in_kernel():
            result.show()
        return result


def as_overrides(settings: Mapping[str, Any]) -> list[str]:
    """Each as `--set` takes it. A key is dotted, or is a section with its keys inside."""
    if not isinstance(settings, Mapping):
        raise UserError(f'Give the settings as a dictionary, as in {{"training.epochs": 50}}, not as {settings!r:.60}.')
    dotted: dict[str, Any] = {}
    for key, value in settings.items():
        is_section = isinstance(value, Mapping) and "." not in str(key)
        dotted |= {f"{key}.{name}": item for name, item in value.items()} if is_section else {key: value}
    return [f"{key}={json.dumps(value, ensure_ascii=False, default=_plain)}" for key, value in dotted.items()]


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _command(*arguments: str) -> None:
    """Show what the command prints as it comes, and raise its message if it fails."""
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"} | ({NOTEBOOK: "1"} if in_notebook() else {})
    if (LIBRARY.parent / "network.py").exists():  # a checkout, which may be importable only in this process
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, (str(LIBRARY.parent), os.getenv("PYTHONPATH"))))
    command = [sys.executable, "-P", "-m", "netgain", *arguments]
    screen = None if is_interactive() else subprocess.PIPE  # on a terminal, the command asks its own question
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary, Path(temporary, "errors").open("w+b") as errors:
        with subprocess.Popen(command, stdout=screen, stderr=errors, env=environment) as process:
            try:
                for line in process.stdout or ():
                    print(line.decode(errors="replace").rstrip("\r\n"), flush=True)
                process.wait()
            finally:
                process.kill()  # after an interrupt, it must not go on to open the test rows
        errors.seek(0)
        said = errors.read().decode(errors="replace").replace("\r\n", "\n")
    warned, *message = re.split(r"(?m)^netgain: ", said, maxsplit=1)
    print(warned, end="", file=sys.stderr)
    if process.returncode and message:
        raise UserError(message[0].rstrip())
    if process.returncode:
        raise RuntimeError(f"netgain ended with status {process.returncode}. Run again: finished work is kept.")
