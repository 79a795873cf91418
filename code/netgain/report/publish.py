"""Putting a report and its figures in place without losing anything that a person wrote."""

import json
from pathlib import Path

from netgain.console import say
from netgain.files import file_digest, write_bytes, write_text
from netgain.report.document import is_unedited, note_images, render_html, render_markdown
from netgain.report.figures import figures_for
from netgain.report.results import Results
from netgain.study import Study
from netgain.task import METRICS_BY_KIND

REPORT_FILES = ("index.md", "report.html", "results.json")


def publish(results: Results, study: Study) -> None:
    """Everything is rendered before anything is written, so a mistake in the notes leaves the last report whole."""
    figures = {
        figure.file_name: study.folder(figure.plot.stage) / figure.file_name
        for figure in figures_for(results.pipeline.task.kind)
    } | note_images(results, study)
    staging = study.folder("07")
    for name, source in figures.items():
        write_bytes(staging / name, source.read_bytes())
    texts = (render_markdown(results, study), render_html(results, study, staging), results.to_json())

    folder = study.report_folder(results.pipeline.task)
    keep_edits(folder / "index.md")
    for name in figures:
        write_bytes(study.figures_folder / name, (staging / name).read_bytes())
    for name, text in zip(REPORT_FILES, texts, strict=True):
        write_text(folder / name, text)
    _remove_stale(results, study, keep=set(figures))

    published = [*(study.figures_folder / name for name in figures), *(folder / name for name in REPORT_FILES)]
    write_text(staging / "published.json", json.dumps([study.relative(path) for path in published]))


def keep_edits(page: Path) -> None:
    """The copy is not Markdown by name, or MkDocs would build it as a page."""
    if page.exists() and not is_unedited(page.read_text(encoding="utf-8", errors="replace")):
        copy = page.with_name(f"{page.stem}-edited-{file_digest(page)[:8]}.txt")
        write_bytes(copy, page.read_bytes())
        say(f"  {page.name} held text that netgain did not write. It is kept as {copy.name}; move it into the notes.")


def _remove_stale(results: Results, study: Study, keep: set[str]) -> None:
    """Only netgain's own files: another kind of task's figures, and its report, which would show the new ones."""
    ours = {figure.file_name for kind in METRICS_BY_KIND for figure in figures_for(kind)}
    for name in ours - keep:
        (study.figures_folder / name).unlink(missing_ok=True)
    task = results.pipeline.task
    other = study.report_folder(task.model_copy(update={"kind": "regression" if task.is_classification else "binary"}))
    page = other / "index.md"
    if other != study.report_folder(task) and (other / "results.json").exists() and (other / "report.html").exists():
        keep_edits(page)
        for name in REPORT_FILES:
            (other / name).unlink(missing_ok=True)
        if not any(other.iterdir()):
            other.rmdir()
        say(f"  Removed the earlier report in {study.relative(other)}, whose figures have been replaced.")
