"""Putting a comparison's files in the study's folder."""

import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from markupsafe import Markup

from netgain.compare.document import render
from netgain.compare.listings import FOLD_HEADING, KEY_COLUMNS, fold_log, results_csv, without_times
from netgain.compare.results import Comparison
from netgain.config.compare import CompareConfig
from netgain.console import say
from netgain.errors import UserError
from netgain.files import write_bytes
from netgain.report.document import sealed
from netgain.report.html import to_html
from netgain.report.notes import IMAGE, image_path
from netgain.report.publish import keep_edits

REPORT, RESULTS = "report.md", "results.csv"
_OWN_FILE = re.compile(r"\]\((figures/fig\d+-[\w-]+\.png|weights/[\w-]+\.json)\)")  # as a report links to them


def require_own_files(config: CompareConfig, root: Path) -> None:
    """A file of the user's may have an output's name: a table called results.csv, say."""
    for name, mark in ((RESULTS, ",".join(KEY_COLUMNS)), (config.log, FOLD_HEADING)):
        if name and (text := _text(root / name)) and mark not in text:
            raise UserError(f"The comparison would overwrite {root / name}, which it did not write. Rename that file.")


def publish(comparison: Comparison, notes: Mapping[str, Markup], root: Path) -> Path:
    """Return the report's path. All is rendered before anything is written, so a failure leaves the last one whole."""
    folder = root
    if lost := [name for name in comparison.skipped if f"\n{name}," in _text(root / RESULTS)]:
        folder = root / "artifacts" / "partial"
        say(f"The report in {root} also covers {', '.join(lost)}, so it stays as it is.")

    files = _weights(comparison)
    with TemporaryDirectory() as staging:
        markdown, figures = render(comparison, notes, Path(staging), list(files))
        images = _note_images(notes, root) | {name: Path(staging, name) for name in figures}
        files |= {name: images[name].read_bytes() for name in figures}
        texts = {RESULTS: results_csv(comparison), "report.html": to_html(markdown, images), REPORT: sealed(markdown)}
    config = comparison.config
    if config.log and config.focus and any(config.focus in table.models for table in comparison.tables.values()):
        log = fold_log(comparison, config.focus)
        if without_times(log) != without_times(_text(folder / config.log)):  # new times alone are no change
            files[config.log] = log.encode()
    files |= {name: text.encode() for name, text in texts.items()}

    stale = set(_OWN_FILE.findall(_text(folder / REPORT))) - set(_OWN_FILE.findall(markdown))
    keep_edits(folder / REPORT)
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        write_bytes(folder / name, content)
    return folder / REPORT


def _weights(comparison: Comparison) -> dict[str, bytes]:
    files = {}
    for name, table in comparison.tables.items():
        model = table.models.get(comparison.config.focus or "")
        for number, fold in enumerate(model.folds if model else (), start=1):
            if network := fold.trial.network:
                stem = name if table.is_holdout else f"{name}-fold{number}"
                files[f"weights/{stem}.json"] = network.model_dump_json().encode() + b"\n"
    return files


def _note_images(notes: Mapping[str, Markup], root: Path) -> dict[str, Path]:
    links = [link for text in notes.values() for _, link in IMAGE.findall(text)]
    images = {unquote(link): image_path(root / "notes.md", link) for link in links}
    for link, path in images.items():
        if not path.is_file():
            raise UserError(f"{root / 'notes.md'} shows the image {link}, but there is no {path}. Put it there.")
    return images


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
