"""The study's data and the team's own code: where the hand-in folder finds each, and what they need installed."""

import ast
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from netgain.data import source, team_files
from netgain.errors import UserError
from netgain.models.saved import opened_files
from netgain.report.results import Results
from netgain.study import Study


@dataclass(frozen=True)
class Inputs:
    copies: dict[str, Path]  # a path in the hand-in folder, and the file that is copied there
    keys: dict[tuple[str, str], str]  # a config key, as section and name, and its new value
    snippets: str  # the code folder's path from the repository's root


def place_inputs(study: Study, repo: Path, folder: Path) -> Inputs:
    """Tables are copied and URLs stay. The team's files stay too if the repository has them, and are copied if not."""
    config, root = study.config, study.root.resolve()
    copies: dict[str, Path] = {}
    keys = {}
    tables = {
        ("data", "path"): None if config.split.function else config.data.path,
        ("split", "file"): config.split.file,
    }
    for key, table in tables.items():
        if table and not source.is_url(table):
            name = source.file_name(table)
            keys[key] = f"data/test/{name}" if f"data/{name}" in copies else f"data/{name}"
            copies[keys[key]] = source.locate(table, root)

    modules = [path.resolve() for path in team_files.module_files(root, config)]
    opened = [path.resolve() for path in opened_files(study)]
    # Their code finds its files by relative paths, so copies keep their places relative to each other.
    elsewhere = [path for path in modules + opened if not path.is_relative_to(root) and not path.is_relative_to(repo)]
    common = os.path.commonpath([path.parent for path in elsewhere]) if elsewhere else ""
    places = {}
    for path in modules + opened:
        found_from_study = path in opened and path.is_relative_to(root) and not repo.is_relative_to(root)
        if path.is_relative_to(repo) and not found_from_study:
            places[path] = Path(os.path.relpath(path, folder)).as_posix()
        else:
            place = "team" / path.relative_to(common) if path in elsewhere else path.relative_to(root)
            places[path], copies[place.as_posix()] = place.as_posix(), path
    for key, reference in {
        ("split", "function"): config.split.function,
        ("features", "transformer"): config.features.transformer,
    }.items():
        if reference:
            path, name = team_files.locate(root, reference)
            keys[key] = f"{places[path]}:{name}"
    return Inputs(copies, keys, (folder / "code").relative_to(repo).as_posix())


def further_requirements(study: Study, requirements: str) -> list[str]:
    """Pins for the installed packages that the team's code imports and `requirements` lacks."""
    imported = set()
    for path in team_files.module_files(study.root, study.config):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                imported.add(node.module.partition(".")[0])
    installed = metadata.packages_distributions() if imported else {}
    packages = {_canonical(package) for name in imported for package in installed.get(name, ())}
    listed = {_canonical(name) for name in ("netgain", *re.findall(r"^[\w.-]+", requirements, re.MULTILINE))}
    return [f"{package}=={metadata.version(package).partition('+')[0]}" for package in sorted(packages - listed)]


def _canonical(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def why_a_clone_would_fail(exported: Study, results: Results, repo: Path) -> Iterator[str]:
    """The team's code is the one thing that export cannot rewrite, so it is tried from its new place."""
    needed = [exported.root / "config.yaml", *team_files.module_files(exported.root, exported.config)]
    if exported.config.split.function:
        from netgain.data.study_rows import read_rows

        try:
            rows = read_rows(exported.root, exported.config)
        except UserError as error:
            yield f"the team's code does not run from the hand-in folder. {error}"
            return
        if rows.digest != results.pipeline.identity.table_digest:
            yield "from the hand-in folder, the team's function returns other rows than the report's."
        needed += [(exported.root / name).resolve() for name in rows.team.inputs] if rows.team else []
    for path in needed:
        if not path.is_relative_to(repo):
            yield f"the team's code needs {path}, which a clone will not have. Give it a path in the repository."
        elif _is_ignored(path, repo):
            yield f"git ignores {path.relative_to(repo)}, which the report needs. Add it with `git add --force`."


def _is_ignored(path: Path, repo: Path) -> bool:
    command = ["git", "-C", str(repo), "check-ignore", "--quiet", str(path)]
    return bool(shutil.which("git")) and subprocess.run(command, capture_output=True, check=False).returncode == 0
