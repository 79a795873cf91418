"""A study's trained models as one zip file, which predicts without the study.

netgain.json   the model card, and where in `team/` the transformer is
README.txt     what the file holds, in words
model/         the study's saved model
team/          the team's transformer, with the modules that it imports and the data files that it reads
"""

import os
import shutil
import weakref
import zlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from pydantic import ValidationError

from netgain.base.errors import UserError
from netgain.base.files import atomic, relative_path
from netgain.base.phrases import yaml_text
from netgain.base.record import Record
from netgain.config.loading import load_config, load_study
from netgain.config.schema import Config
from netgain.config.study import Study
from netgain.data.team.source_files import imported_closure, locate, module_digest, search_folders
from netgain.serving.predictor import Predictor, open_predictor
from netgain.serving.saved_model import ModelCard, SavedModel

MANIFEST = "netgain.json"
STATED_KEYS = {"target", "positive", "encoding", "separator"}
REPOSITORY_MARKS = (".git", "mkdocs.yml")  # stored empty, so that imports from a repository's root are still found


class Manifest(Record):
    format: Literal[1] = 1
    card: ModelCard
    doubts: tuple[str, ...]
    settings: tuple[str, ...]  # the `data` keys that predicting reads from the config, as `--set` takes them
    root: str = "team"  # what stands for the study's folder
    transformer: str | None = None  # `path.py:name`, from `root`


def write_file(predictor: Predictor, file: Path) -> Predictor:
    """Returns what the file opens as, which is tried before the file takes its place."""
    if file.is_dir():
        raise UserError(f"The model needs a file's name, but {file} is a folder. Try {file / 'model.netgain'}.")
    if file.exists() and not _has_manifest(file):
        raise UserError(f"{file} exists and is no saved model, so it is not overwritten. Name another file.")
    saved = predictor.saved
    saved.open(saved.card.ship)  # refuses a damaged model, or a transformer that has changed
    stated = saved.study.config.data.model_dump(include=STATED_KEYS, exclude_none=True)
    settings = [f"data.{key}={yaml_text(value)}" for key, value in (stated | {"path": saved.card.table}).items()]
    manifest = Manifest(card=saved.card, doubts=predictor.doubts, settings=tuple(settings))
    parts = (path for path in saved.folder.rglob("*") if path.is_file() and path.name != "model.json")
    files = {f"model/{path.relative_to(saved.folder).as_posix()}": path.read_bytes() for path in parts}
    if saved.uses_transformer:
        manifest, team_files = _with_transformer(manifest, saved)
        files |= team_files

    with atomic(file) as temporary:
        with ZipFile(temporary, "w", ZIP_DEFLATED) as archive:
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
            for name, content in sorted(files.items()):
                archive.writestr(name, content)
        opened = open_file(temporary)
        opened.saved.open(saved.card.ship)
        with ZipFile(temporary, "a") as archive:
            archive.writestr("README.txt", "\n\n".join((*opened.contents, *opened.doubts)) + "\n")
    return opened


def _with_transformer(manifest: Manifest, saved: SavedModel) -> tuple[Manifest, dict[str, bytes]]:
    """The files keep their places relative to each other, so that the team's imports and paths still work."""
    root = saved.study.root.resolve()
    module, name = locate(root, saved.study.config.features.transformer or "")
    folders = search_folders(root, module)
    paths = [*imported_closure(root, module), *((root / name).resolve() for name in saved.transformer_inputs())]
    top = Path(os.path.commonpath([*folders, *(path.parent for path in paths)]))
    files = {folder / mark: b"" for folder in folders for mark in REPOSITORY_MARKS if (folder / mark).exists()}
    files |= {path: path.read_bytes() for path in paths}
    places = {
        "root": _place(root, top).as_posix(),
        "transformer": f"{relative_path(_place(module, top), _place(root, top))}:{name}",
    }
    named = {_place(path, top).as_posix(): content for path, content in files.items()}
    return manifest.model_copy(update=places), named


def _place(path: Path, top: Path) -> Path:
    """In the archive. If the files lie far apart, the way to them crosses the home folder, which names the user."""
    home = Path.home().resolve()
    if top in home.parents and path.is_relative_to(home):
        path = home.with_name("user") / path.relative_to(home)
    return "team" / path.relative_to(top)


def open_any(path: Path, overrides: Sequence[str] = ()) -> Predictor:
    """A file that `write_file` wrote, or else a study's folder or config."""
    if _has_manifest(path) or (path.is_file() and path.suffix.lower() not in (".yaml", ".yml")):
        return open_file(path, overrides)
    if not path.exists() and path.suffix.lower() not in ("", ".yaml", ".yml"):
        raise UserError(f"There is no {path}. Name a study's folder, or a file that `netgain save` wrote.")
    return open_predictor(load_study(path, overrides))


def open_file(file: Path, overrides: Sequence[str] = ()) -> Predictor:
    """Unpacks into a temporary folder, which goes when the model does. None of the file's code runs yet."""
    folder = Path(mkdtemp(prefix="netgain-")).resolve()
    try:
        predictor = _unpack(file, folder, overrides)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    weakref.finalize(predictor.saved, shutil.rmtree, folder, ignore_errors=True)
    return predictor


def _unpack(file: Path, folder: Path, overrides: Sequence[str]) -> Predictor:
    unusable = UserError(
        f"{file} is no model that `netgain save` wrote, or is damaged, or comes from a newer netgain. Save it again."
    )
    try:
        with ZipFile(file) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            root = (folder / manifest.root).resolve()
            named = [str(root), str(root / (manifest.transformer or "").rpartition(":")[0])]
            if not all((folder / name).resolve().is_relative_to(folder) for name in (*named, *archive.namelist())):
                raise unusable
            if sum(entry.file_size for entry in archive.infolist()) > shutil.disk_usage(folder).free:
                raise UserError(f"{file} unpacks to more than fits into {folder.parent}. Free some space.")
            archive.extractall(folder)
    except (BadZipFile, KeyError, EOFError, RuntimeError, ValidationError, ValueError, zlib.error):
        raise unusable from None

    root.mkdir(parents=True, exist_ok=True)
    data = load_config(None, Config, [*manifest.settings, *overrides]).data
    study = Study(root, Config.model_validate({"data": data, "features": {"transformer": manifest.transformer}}))
    card = manifest.card.model_copy(update={"module_digest": module_digest(root, study.config)})
    return Predictor(SavedModel(study, card, unpacked=folder), manifest.doubts)


def _has_manifest(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return MANIFEST in archive.namelist()
