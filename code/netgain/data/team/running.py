"""Running the team's own Python as it would run in their hands."""

import importlib.util
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from netgain.base.errors import UserError
from netgain.data.team.errors import explained
from netgain.data.team.source_files import locate, search_folders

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
        """Import the module, and call the function with no arguments."""
        return self._from_any_folder(self._import_and_call)

    def load(self) -> Any:
        """Import the module, and return the class or function."""
        return self._from_any_folder(self._import)

    def _from_any_folder(self, action: Callable[[], T]) -> T:
        """From the first folder in which the module's relative paths are found."""
        failures = []
        for folder in self.folders:
            self.working_folder = folder
            try:
                return self.run(action)
            except UserError as error:
                if not isinstance(error.__cause__, OSError):
                    raise
                failures.append(error)
        raise UserError(f"{failures[0]}\nIt was tried from {', '.join(map(str, self.folders))}.")

    def run(self, action: Callable[[], T]) -> T:
        try:
            with self.as_a_script():
                return action()
        except UserError:
            raise
        except (Exception, SystemExit) as error:
            raise explained(error, self.label, self._is_their_file) from error

    def _import(self) -> Any:
        package = importlib.util.module_from_spec(ModuleSpec(PACKAGE, None, is_package=True))
        package.__path__ = [str(self.path.parent)]
        sys.modules[PACKAGE] = package
        module = importlib.import_module(f"{PACKAGE}.{self.path.stem}")
        if not hasattr(module, self.name):
            own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
            raise UserError(
                f"{self.label}: the file has no {self.name}. It defines: {', '.join(own) or 'no function'}."
            )
        return getattr(module, self.name)

    def _import_and_call(self) -> Any:
        named = self._import()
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
    def as_a_script(self) -> Iterator[None]:
        """Their folders on the import path, no __pycache__ left in them, and nothing of theirs left in this process."""
        saved = sys.path, sys.argv, sys.dont_write_bytecode
        known_modules = set(sys.modules)
        sys.path = [*map(str, reversed(self.folders)), *sys.path]
        sys.argv, sys.dont_write_bytecode = [str(self.path)], True
        importlib.invalidate_caches()
        backend = os.environ.get("MPLBACKEND")  # a notebook needs its own again afterwards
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
            os.environ.pop("MPLBACKEND", None)
            os.environ.update({} if backend is None else {"MPLBACKEND": backend})
            np.random.set_state(random_state)  # noqa: NPY002

    def _is_their_module(self, name: str) -> bool:
        top = name.split(".")[0]
        spec = getattr(sys.modules.get(top), "__spec__", None)
        places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
        return top == PACKAGE or (top != "netgain" and any(Path(place).parent in self.folders for place in places))

    def _is_their_file(self, filename: str) -> bool:
        path = Path(filename)
        return any(path.is_relative_to(folder) for folder in self.folders) and not is_installed(path)


def is_installed(path: Path) -> bool:
    libraries = (Path(os.__file__).parent, Path(__file__).parents[2])
    is_package = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)  # Debian's and Colab's have the second
    return is_package or any(path.is_relative_to(library) for library in libraries)
