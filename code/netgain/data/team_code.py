"""Running the team's own Python as it would run in their hands, and saying clearly when it fails."""

import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from netgain.data.team_files import locate, search_folders
from netgain.errors import UserError

T = TypeVar("T")

PACKAGE = "netgain_team"  # their folder is imported under this name, so that `from . import sibling` works too


class TeamCode:
    """One `path.py:name` of the config."""

    def __init__(self, root: Path, key: str, reference: str) -> None:
        self.label = f"{key} ({reference})"
        self.path, self.name = locate(root, reference)
        self.folders = search_folders(root, self.path)
        self.working_folder = self.folders[0]

    def call(self) -> Any:
        """Import the module and call the function, from the first folder in which its relative paths are found."""
        failures = []
        for folder in self.folders:
            self.working_folder = folder
            try:
                return self.run(self._import_and_call)
            except UserError as error:
                if not isinstance(error.__cause__, OSError):
                    raise
                failures.append(error)
        raise UserError(f"{failures[0]} It was tried from {', '.join(map(str, self.folders))}.")

    def run(self, action: Callable[[], T]) -> T:
        try:
            with self._as_a_script():
                return action()
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            raise UserError(self._explain(error)) from error

    def _import_and_call(self) -> Any:
        package = importlib.util.module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
        package.__path__ = [str(self.path.parent)]
        sys.modules[PACKAGE] = package
        module = importlib.import_module(f"{PACKAGE}.{self.path.stem}")
        if not hasattr(module, self.name):
            own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise UserError(
                f"{self.label}: the file has no {self.name}. It defines: {', '.join(own) or 'no function'}."
            )
        named = getattr(module, self.name)
        if not callable(named):
            return named
        try:
            inspect.signature(named).bind()
        except TypeError as error:
            raise UserError(
                f"{self.label} is called with no arguments ({error}). Give them defaults, or add a function that "
                "calls it and name that one."
            ) from None
        return named()

    @contextmanager
    def _as_a_script(self) -> Iterator[None]:
        """Their folders on the import path, no __pycache__ left in them, and nothing of theirs left in this process."""
        saved = sys.path, sys.argv, sys.dont_write_bytecode
        known_modules = set(sys.modules)
        sys.path = [*map(str, reversed(self.folders)), *sys.path]
        sys.argv, sys.dont_write_bytecode = [str(self.path)], True
        importlib.invalidate_caches()
        os.environ["MPLBACKEND"] = "agg"  # an EDA's plt.show() must not wait for a person
        # Code that forgets `random_state` draws from the global generator, and would differ on every run.
        random_state = np.random.get_state()  # noqa: NPY002
        np.random.seed(0)  # noqa: NPY002
        try:
            with chdir(self.working_folder):
                yield
        finally:
            theirs = [name for name in set(sys.modules) - known_modules if self._is_their_module(name)]
            for name in theirs:
                del sys.modules[name]
            sys.path, sys.argv, sys.dont_write_bytecode = saved
            np.random.set_state(random_state)  # noqa: NPY002

    def _is_their_module(self, name: str) -> bool:
        top = name.split(".")[0]
        spec = getattr(sys.modules.get(top), "__spec__", None)
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        return top == PACKAGE or (top != "netgain" and any(Path(place).parent in self.folders for place in places))

    def _explain(self, error: BaseException) -> str:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if self._is_their_file(frame.filename)]
        where = f" in {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
        if isinstance(error, ModuleNotFoundError):
            return (
                f"{self.label} imports {error.name}{where}, which is neither installed nor beside it. Install its "
                f"package ({sys.executable} -m pip install NAME) and add it to requirements.txt, or remove the import."
            )
        return f"{self.label} failed{where}: {type(error).__name__}: {str(error).strip().rstrip('.')}."

    def _is_their_file(self, filename: str) -> bool:
        path = Path(filename)
        return any(path.is_relative_to(folder) for folder in self.folders) and not _is_installed(path)


@contextmanager
def files_read() -> Iterator[list[Path]]:
    """Yield a list that afterwards holds the data files which were opened for reading, and not written, meanwhile."""
    files: list[Path] = []
    opened: dict[Path, bool] = {}
    _listeners().append(opened)
    try:
        yield files
    finally:
        _listeners().pop()
    files += sorted(path for path, written in opened.items() if not written and _is_data(path))


@cache
def _listeners() -> list[dict[Path, bool]]:
    """An audit hook cannot be removed, so there is one for the whole process."""
    listeners: list[dict[Path, bool]] = []

    def note_open(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and listeners and not isinstance(arguments[0], int):
            path = Path(os.fsdecode(arguments[0])).absolute()
            listeners[-1][path] = listeners[-1].get(path, False) or bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))

    sys.addaudithook(note_open)
    return listeners


def _is_installed(path: Path) -> bool:
    libraries = (Path(os.__file__).parent, Path(__file__).parents[1])
    return "site-packages" in path.parts or any(path.is_relative_to(library) for library in libraries)


def _is_data(path: Path) -> bool:
    """Libraries open files of their own as they load: fonts, time zones, caches."""
    of_system = path.parts[1:2] in [("proc",), ("sys",), ("etc",), ("dev",)] or path.is_relative_to("/usr/share")
    of_library = _is_installed(path) or "matplotlib" in path.parts or path.suffix in (".py", ".pyc")
    return not of_system and not of_library and path.is_file()
