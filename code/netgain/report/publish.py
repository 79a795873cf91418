"""Putting a report and its figures in place without losing anything that a person wrote."""

import json
from pathlib import Path
from urllib.parse import unquote

from netgain.base.console import say
from netgain.base.files import file_digest, relative_path, write_bytes, write_text, write_together
from netgain.base.task import METRICS_BY_KIND
from netgain.config.study import Study
from netgain.report.document import is_unedited, note_images, render_html, render_markdown
from netgain.report.figures import collect_figures, figures_for
from netgain.report.notes import IMAGE
from netgain.report.placeholder import is_placeholder
from netgain.report.results import Results

REPORT_FILES = ("index.md", "report.html", "results.json")


def publish(results: Results, study: Study) -> None:
    """Everything is rendered before anything is written, so a mistake in the notes leaves the last report whole."""
    staging, images = study.folder("07"), note_images(results, study)
    figures = [*collect_figures(study, results.stages, results.pipeline.task.kind, staging), *images]
    for name, source in images.items():
        write_bytes(staging / name, source.read_bytes())
    texts = (render_markdown(results, study), render_html(results, study, staging), results.to_json())

    folder = study.report_folder(results.pipeline.task)
    published = {study.figures_folder / name: (staging / name).read_bytes() for name in figures}
    published |= {folder / name: text.encode() for name, text in zip(REPORT_FILES, texts, strict=True)}
    if not set_placeholder_aside(folder / "index.md", study):
        keep_edits(folder / "index.md")
    ours = _own_figures(folder / "index.md")
    write_together(published)
    for name in ours - set(figures):
        (study.figures_folder / name).unlink(missing_ok=True)
    _remove_other_report(results, study)
    write_text(staging / "published.json", json.dumps([study.relative(path) for path in published]))


def set_placeholder_aside(page: Path, study: Study) -> bool:
    """Whether the page is the course template's. If so, a copy goes to the artifacts, and it may be replaced."""
    if not page.exists() or is_unedited(text_of(page)) or not is_placeholder(page):
        return False
    copy = study.artifacts / "replaced" / f"placeholder-{file_digest(page)[:8]}.txt"
    write_bytes(copy, page.read_bytes())
    say(f"  The template's placeholder {page.name} is replaced. A copy is in {relative_path(copy)}.")
    return True


def keep_edits(page: Path) -> None:
    """The copy is not Markdown by name, or MkDocs would build it as a page."""
    if page.exists() and not is_unedited(text_of(page)):
        copy = page.with_name(f"{page.stem}-edited-{file_digest(page)[:8]}.txt")
        write_bytes(copy, page.read_bytes())
        say(f"  {page.name} held text that netgain did not write. It is kept as {copy.name}; move it into the notes.")


def text_of(path: Path) -> str:
    """Of an output that may be absent, or that a person may have saved in another encoding."""
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _own_figures(page: Path) -> set[str]:
    """The figures of every kind of task, and all that the last report shows: older numbers, and the notes' images."""
    text = text_of(page)
    shown = {Path(unquote(link)).name for _, link in IMAGE.findall(text)} if is_unedited(text) else set()
    return shown | {figure.file_name for kind in METRICS_BY_KIND for figure in figures_for(kind)}


def _remove_other_report(results: Results, study: Study) -> None:
    """That of another kind of task, which would show the new figures."""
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
