"""Which files make up the team's own code. The runner asks before it skips a stage, so nothing heavy is imported."""

import ast
from collections.abc import Iterator
from pathlib import Path

from netgain.config.schema import Config
from netgain.errors import UserError
from netgain.files import text_digest


def locate(root: Path, reference: str) -> tuple[Path, str]:
    """The file and the name in `path.py:name`."""
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name.isidentifier():
        raise UserError(f"The team's code must be named as path.py:name, but the config has {reference!r}.")
    path = (root / file).resolve()
    if not path.is_file():
        raise UserError(
            f"The config names {reference}, but there is no file {path}. Paths start at the config's folder."
        )
    return path, name


def short_reference(reference: str) -> str:
    """Without its folder, which differs between the study and its exported copy."""
    return Path(reference).name


def search_folders(root: Path, module: Path) -> list[Path]:
    """Where a module may expect to be run from: the study, its repository's root, or its own folder."""
    repository = [folder for folder in module.parents if (folder / ".git").exists() or (folder / "mkdocs.yml").exists()]
    return list(dict.fromkeys([root.resolve(), *repository[:1], module.parent]))


def module_files(root: Path, config: Config) -> list[Path]:
    """The modules that the config names, then the team's other files that those import."""
    files: list[Path] = []
    for reference in filter(None, (config.split.function, config.features.transformer)):
        module, _ = locate(root, reference)
        waiting = [module]
        while waiting:
            file = waiting.pop(0)
            if file not in files:
                files.append(file)
                waiting += _imported_files(file, search_folders(root, module))
    return files


def module_digest(root: Path, config: Config) -> str | None:
    """The same for the same code, wherever it lies and whatever its line ends."""
    sources = [file.read_text(encoding="latin-1") for file in module_files(root, config)]
    return text_digest("\0".join(sources)) if sources else None


def _imported_files(file: Path, folders: list[Path]) -> Iterator[Path]:
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError):
        return  # running the file reports this, with its line
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names, starts = [alias.name for alias in node.names], folders
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
            starts = list(file.parents)[node.level - 1 : node.level] if node.level else folders
        else:
            continue
        for name in names:
            if name.split(".")[0] != "netgain":
                yield from (path for start in starts for path in _files_on_the_way(start, name) if path.is_file())


def _files_on_the_way(folder: Path, dotted_name: str) -> Iterator[Path]:
    for step in dotted_name.split("."):
        yield folder / f"{step}.py"
        folder = folder / step
        yield folder / "__init__.py"
