"""The report of a comparison: results and notes in, files out."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote

import numpy as np
from markupsafe import Markup

from netgain.base.console import say
from netgain.base.errors import UserError
from netgain.base.files import write_together
from netgain.compare.candidates import options_of
from netgain.compare.claims import check_claim
from netgain.compare.crossvalidation import CERTAIN
from netgain.compare.results import TableResult, each_model, metrics_of, results_of, values_tried
from netgain.config.compare import CompareConfig, ComparisonFile
from netgain.evaluation.metrics import per_class_scores
from netgain.report.comparison import figures
from netgain.report.comparison.listings import FOLD_HEADING, KEY_COLUMNS, fold_log, results_csv, without_times
from netgain.report.comparison.wording import LABELS, MEASURES, interval_text
from netgain.report.document import sealed
from netgain.report.html import to_html
from netgain.report.notes import Headings, images_in, is_same_name, read_notes
from netgain.report.publish import keep_edits, text_of
from netgain.report.style import figure_file, stand_ins
from netgain.report.text import captioned, environment, one_line, tidy

REPORT, RESULTS = "report.md", "results.csv"
HEADINGS: Headings = {
    "purpose": ("Purpose", "What is this study for?"),
    "status": ("Status", "Complete or incomplete? If incomplete, say what is missing."),
    "time": ("Time spent", "About how many hours?"),
    "wish": ("Things we wish we had been told", "What would have saved you time?"),
    "data": ("The data", "What is one row, and why are these columns used?"),
    "design": ("Design", "Why this network, and this output layer?"),
    "analysis": ("Analysis", "What explains the results?"),
}
_OWN_FILE = re.compile(r"\]\((figures/fig\d+-[\w-]+\.png|weights/[\w-]+\.json)\)")  # as a report links to them


def read_study_notes(root: Path, file_names: Sequence[str]) -> dict[str, Markup]:
    notes = read_notes(root / "notes.md", HEADINGS)
    if not any(is_same_name(notes.table, name) for name in file_names):
        say(f"  notes.md is about the table {notes.table}, so the report leaves it out.")
        return {}
    return {key: Markup(text) for key, text in notes.sections.items()}


def require_own_files(config: CompareConfig, root: Path) -> None:
    """A file of the user's may have an output's name: a table called results.csv, say."""
    for name, mark in ((RESULTS, ",".join(KEY_COLUMNS)), (config.log, FOLD_HEADING)):
        if name and (text := text_of(root / name)) and mark not in text:
            raise UserError(f"The comparison would overwrite {root / name}, which it did not write. Rename that file.")


def write_report(file: ComparisonFile, tables: dict[str, TableResult], notes: Mapping[str, Markup], root: Path) -> Path:
    """All is rendered before anything is written, so a failure leaves the last report whole."""
    config, focus, folder = file.compare, file.compare.focus or "", root
    if lost := [name for name in config.tables if name not in tables and f"\n{name}," in text_of(root / RESULTS)]:
        folder = root / "artifacts" / "partial"
        say(f"The report in {root} also covers {', '.join(lost)}, so it stays as it is.")
    in_focus = [table for table in tables.values() if focus in table.models]
    texts = {
        f"weights/{table.dataset.name}{'' if config.holdout else f'-fold{n}'}.json": saved.model_dump_json() + "\n"
        for table in in_focus
        for n, fold in enumerate(table.models[focus].folds, start=1)
        if (saved := fold.chosen.network)
    }
    note_images = {unquote(link): path for link, path in images_in(notes, root / "notes.md").items()}
    with TemporaryDirectory() as staging:
        markdown, drawn = _render(file, tables, notes, Path(staging), list(texts))
        texts |= {RESULTS: results_csv(tables), REPORT: sealed(markdown)}
        texts["report.html"] = to_html(markdown, note_images | drawn)
        files = {name: path.read_bytes() for name, path in drawn.items()}
    if config.log and in_focus:
        log = fold_log(config.title, in_focus, focus)
        if without_times(log) != without_times(text_of(folder / config.log)):  # new times alone are no change
            texts[config.log] = log
    files |= {name: text.encode() for name, text in texts.items()}

    stale = set(_OWN_FILE.findall(text_of(folder / REPORT))) - set(_OWN_FILE.findall(markdown))
    keep_edits(folder / REPORT)
    write_together({folder / name: content for name, content in files.items()})
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    return folder / REPORT


def _render(
    file: ComparisonFile, tables: dict[str, TableResult], notes: Mapping[str, Markup], folder: Path, weights: list[str]
) -> tuple[str, dict[str, Path]]:
    """The Markdown, and the figures that were drawn into `folder` for it, by their links."""
    jinja, drawn = environment(), dict[str, Path]()

    def figure(kind: str, name: str, title: str, *arguments: Any, caller: Callable[[], str]) -> Markup:
        """Used as `{% call figure(kind, file name, title, what `figures.draw_KIND` needs) %}caption{% endcall %}`."""
        heading, link = f"Figure {len(drawn) + 1}", f"figures/fig{len(drawn) + 1:02}-{name}.png"
        drawn[link] = folder / link
        with figure_file(drawn[link], f"{heading}. {one_line(title)}") as canvas:
            getattr(figures, f"draw_{kind}")(canvas, *arguments)
            return captioned(heading, title, link, caller(), stand_ins())

    helpers = (figure, each_model, interval_text, metrics_of, options_of, per_class_scores, results_of, values_tried)
    checks = [check_claim(claim, tables) for claim in file.compare.claims]
    jinja.filters["label"] = LABELS.__getitem__
    jinja.globals |= {helper.__name__: helper for helper in helpers} | {"CERTAIN": CERTAIN, "MEASURES": MEASURES}
    jinja.globals |= {"config": file.compare, "seed": file.seed, "tables": tables, "notes": notes, "np": np}
    return tidy(jinja.get_template("comparison/report.md.j2").render(checks=checks, weights=weights)), drawn
