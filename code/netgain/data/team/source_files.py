"""Which files make up the team's own code. The runner asks before it skips a stage, so nothing heavy is imported."""

import ast
from collections.abc import Iterator
from pathlib import Path

from netgain.base.errors import UserError
from netgain.base.files import text_digest
from netgain.config import deciding
from netgain.config.schema import Config
from netgain.config.study import STAGE_NAMES, Study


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


def code_references(config: Config) -> dict[str, str]:
    """Each `path.py:name` of the config, by its dotted key. A new one is added to `deciding.CODE_KEYS`."""
    function = {"split.function": config.split.function} if config.split.function else {}
    return function | deciding.code_references(config)


def imported_closure(root: Path, path: Path) -> list[Path]:
    """One of the team's files, then their other files that it imports, directly or not."""
    files = [path.resolve()]
    folders = search_folders(root, files[0])
    for file in files:  # the list grows as it is walked
        files += [found for found in dict.fromkeys(_imported_files(file, folders)) if found not in files]
    return files


def module_files(root: Path, config: Config) -> list[Path]:
    """The modules that make the team's rows and features, each followed by the team's other files that it imports."""
    references = filter(None, (config.split.function, config.features.transformer))
    modules = [locate(root, reference)[0] for reference in references]
    return list(dict.fromkeys(file for module in modules for file in imported_closure(root, module)))


def named_files(root: Path, config: Config) -> list[Path]:
    """Every module that the config names, and the team's other files that those import."""
    modules = [locate(root, reference)[0] for reference in code_references(config).values()]
    return list(dict.fromkeys(file for module in modules for file in imported_closure(root, module)))


def own_code_files(study: Study) -> list[Path]:
    """The stages, network and loop that the study has in its own `code/`, and the team's files that those import."""
    paths = [study.code_file(f"{name}.py") for name in (*STAGE_NAMES.values(), "network", "train")]
    own = [path for path in paths if path.parent == study.root / "code"]
    return list(dict.fromkeys(file for path in own for file in imported_closure(study.root, path)))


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
