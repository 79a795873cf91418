"""The study's data and the team's own code: where the hand-in folder finds each."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from netgain.base.errors import UserError
from netgain.base.files import relative_path
from netgain.commands.hand_in import reaches_a_clone
from netgain.config.study import Study
from netgain.data import source
from netgain.data.team import source_files
from netgain.report.results import Results
from netgain.serving.saved_model import opened_files

Key = tuple[str, ...]  # of the config: its sections, then its name


@dataclass(frozen=True)
class Inputs:
    copies: dict[str, Path]  # a path in the hand-in folder, and the file that is copied there
    keys: dict[Key, str]  # their new values


def place_tables(study: Study, repo: Path, folder: Path) -> dict[Key, tuple[str, Path | None]]:
    """Each local table's path from the hand-in folder, and the file to copy there if a clone would lack it."""
    places: dict[Key, tuple[str, Path | None]] = {}
    for key, table in _local_tables(study).items():
        path, name = table.resolve(), table.name
        # One in data/ counts as a copy of itself, or a later export would remove it as stale.
        if path.name == name and reaches_a_clone(path, repo) and not path.is_relative_to(folder / "data"):
            places[key] = relative_path(path, folder), None
        else:
            is_taken = any(place == f"data/{name}" for place, _ in places.values())
            places[key] = f"data/test/{name}" if is_taken else f"data/{name}", path
    return places


def place_inputs(study: Study, repo: Path, folder: Path) -> Inputs:
    """What the repository has stays where it is, and the rest is copied. URLs stay."""
    config, root = study.config, study.root.resolve()
    tables = place_tables(study, repo, folder)
    keys = {key: place for key, (place, _) in tables.items()}
    copies = {place: path for place, path in tables.values() if path is not None}

    code = source_files.own_code_files(study)
    opened = [path.resolve() for path in opened_files(study)]
    files = [*source_files.named_files(root, config), *code, *opened]
    # Their code finds its files by relative paths, so copies keep their places relative to each other.
    elsewhere = [path for path in files if not path.is_relative_to(root) and not path.is_relative_to(repo)]
    common = os.path.commonpath([path.parent for path in elsewhere]) if elsewhere else ""
    places = {}
    for path in files:
        # The stages, the network and the loop move, and so must whatever was found by its place beside them.
        is_near = path in code + opened and path.is_relative_to(root) and not repo.is_relative_to(root)
        if path.is_relative_to(repo) and not is_near and not path.is_relative_to(root / "code"):
            places[path] = relative_path(path, folder)
        else:
            place = "team" / path.relative_to(common) if path in elsewhere else path.relative_to(root)
            places[path], copies[place.as_posix()] = place.as_posix(), path
    for dotted, reference in source_files.code_references(config).items():
        path, name = source_files.locate(root, reference)
        keys[tuple(dotted.split(".", 2))] = f"{places[path]}:{name}"  # a baseline's label may hold dots
    return Inputs(copies, keys)


def why_a_clone_would_fail(exported: Study, results: Results, repo: Path) -> Iterator[str]:
    """The team's code is the one thing that export cannot rewrite, so it is tried from its new place."""
    config = exported.config
    modules = [*source_files.named_files(exported.root, config), *source_files.own_code_files(exported)]
    needed = [exported.root / "config.yaml", *_local_tables(exported).values(), *modules, *opened_files(exported)]
    if config.split.function:
        from netgain.data.study_rows import read_rows

        try:
            rows = read_rows(exported.root, config)
        except UserError as error:
            yield f"the team's code does not run from the hand-in folder. {error}"
            return
        if rows.digest != results.pipeline.identity.table_digest:
            yield "from the hand-in folder, the team's function returns other rows than the report's."
        needed += [exported.root / name for name in rows.team.inputs] if rows.team else []
    for path in dict.fromkeys(path.resolve() for path in needed):
        if not path.is_relative_to(repo):
            yield f"the study needs {path}, which a clone will not have. Give it a path in the repository."
        elif not reaches_a_clone(path, repo):
            yield f"git ignores {path.relative_to(repo)}, which the report needs. Add it with `git add --force`."
    for path in dict.fromkeys(modules):
        for name in re.findall(r"""(?:environ(?:\.get)?|getenv)\s*[(\[]\s*["'](\w+)""", path.read_text("latin-1")):
            if name in os.environ:
                yield f"{path.name} reads the environment variable {name}, which a grader will not have set."


def _local_tables(study: Study) -> dict[Key, Path]:
    config = study.config
    tables = {
        ("data", "path"): None if config.split.function else config.data.path,
        ("split", "file"): config.split.file,
    }
    return {key: source.locate(name, study.root) for key, name in tables.items() if name and not source.is_url(name)}
