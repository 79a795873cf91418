"""The report: results, config and notes in, Markdown and HTML out."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import yaml
from markupsafe import Markup

from netgain.config.schema import ReportConfig
from netgain.errors import UserError
from netgain.evaluation.search_space import CLEAR_GAIN, MUCH_LARGER
from netgain.files import text_digest
from netgain.report import wording
from netgain.report.figures import figures_for
from netgain.report.html import to_html
from netgain.report.notes import IMAGE, Notes, image_path, is_same_name, read_notes
from netgain.report.prose import Facts, link
from netgain.report.results import Results
from netgain.report.text import environment, escape, tidy
from netgain.results.network import MEASURED_ROWS
from netgain.study import Study

_SEAL = "<!-- Written by netgain ({}). Your own words go into the notes, which are merged in at every run. -->\n"
_SEAL_PATTERN = re.compile(r"<!-- Written by netgain \((\w+)\).*-->\n")


def render_markdown(results: Results, study: Study) -> str:
    about = report_config(results, study)
    front = {
        "project": results.task,
        "dataset": about.dataset or results.pipeline.identity.name,
        "team": list(about.team),
        "ai_use": about.ai_use,
    }
    header = f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=10_000)}---\n\n"
    body = _body(results, study, snippets=study.config.output.snippets)
    return sealed(body, header)


def sealed(body: str, header: str = "") -> str:
    """With a comment that holds the text's digest, so that a later run can tell whether someone has edited it."""
    return header + _SEAL.format(text_digest(header + body)[:12]) + body


def is_unedited(markdown: str) -> bool:
    """Whether netgain wrote this text, and nobody has changed it since."""
    seal = _SEAL_PATTERN.search(markdown)
    return seal is not None and seal[1] == text_digest(markdown.replace(seal[0], "", 1))[:12]


def render_html(results: Results, study: Study, figures_folder: Path) -> str:
    """The figures are taken from `figures_folder`."""
    files = {figure.file_name: figures_folder / figure.file_name for figure in figures_for(results.pipeline.task.kind)}
    folder = study.report_folder(results.pipeline.task)
    images = {
        link(study.figures_folder / name, folder): path for name, path in (files | note_images(results, study)).items()
    }
    return to_html(_body(results, study, snippets=None), images)


def report_config(results: Results, study: Study) -> ReportConfig:
    """Without what describes another table than the one that was analysed."""
    about = study.config.report
    if is_same_name(about.table, results.pipeline.identity.name):
        return about
    return ReportConfig(team=about.team, ai_use=about.ai_use)


def study_notes(results: Results, study: Study) -> Notes:
    notes = read_notes(study.notes_path)
    return notes if notes.describe(results.pipeline.identity.name, results.pipeline.task.target) else Notes()


def note_images(results: Results, study: Study) -> dict[str, Path]:
    """The images in the notes, by the name that each gets among the figures."""
    images = {}
    for section in study_notes(results, study).sections.values():
        for _, source in IMAGE.findall(section):
            path = image_path(study.notes_path, source)
            if not path.is_file():
                raise UserError(f"{study.notes_path} shows the image {source}, but there is no {path}. Put it there.")
            images[_image_name(source)] = path
    return images


def _image_name(source: str) -> str:
    return "notes-" + re.sub(r"[^\w.]+", "-", source).strip(".-")


def _body(results: Results, study: Study, *, snippets: str | None) -> str:
    folder = study.report_folder(results.pipeline.task)

    def address(file_name: str) -> str:
        return quote(link(study.figures_folder / file_name, folder))

    notes = {
        key: Markup(IMAGE.sub(lambda image: f"![{image[1]}]({address(_image_name(image[2]))})", text))
        for key, text in study_notes(results, study).sections.items()
    }
    figures = {figure.plot.name: figure for figure in figures_for(results.pipeline.task.kind)}

    def figure(name: str, caller: Callable[[], str]) -> Markup:
        """Used as `{% call figure(name) %}caption{% endcall %}`."""
        shown, caption = figures[name], " ".join(caller().split())
        title = escape(shown.plot.title) + ("" if shown.plot.title.endswith("?") else ".")
        image = f"![Figure {shown.number}]({address(shown.file_name)})"
        return Markup(f"\n{image}\n\n**Figure {shown.number}. {title}** {caption}\n\n")

    def code_files(*paths: str) -> Markup:
        """The code itself where MkDocs can include it, and else where to find it."""
        if snippets is None:
            return Markup("Code: " + ", ".join(f"`{path}`" for path in paths) + ".")
        return Markup("\n\n".join(f'Code: `{path}`\n\n```python\n--8<-- "{snippets}/{path}"\n```' for path in paths))

    facts = Facts(results)
    context = {
        **dict(results),
        "task": results.pipeline.task,
        "about": report_config(results, study),
        "measured_rows": MEASURED_ROWS,
        "clear_gain": CLEAR_GAIN,
        "much_larger": MUCH_LARGER,
        "facts": facts,
        "wording": wording,
        "notes": notes,
        "figure": figure,
        "Figure": {name: f"Figure {shown.number}" for name, shown in figures.items()},
        "code_files": code_files,
        "metric": wording.metric_label(results.pipeline),
        "metric_key": results.metric,
        "scored": wording.scored_rows(results.draft),
        "scored_count": results.rows.validation if results.draft else results.rows.test,
        "n_seeds": len(results.evaluation.seed_scores),
        "chosen": results.evaluation.decision.network,
        "best_gap": results.evaluation.gaps[results.best_baseline],
        **{name: getattr(facts, name) for name in ("name", "score", "spread", "interval")},
    }
    jinja = environment()
    jinja.filters["score"] = facts.score
    return tidy(jinja.get_template("report.md.j2").render(context))
