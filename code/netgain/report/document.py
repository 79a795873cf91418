"""The report: results, config and notes in, Markdown and HTML out."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

import yaml
from markupsafe import Markup

from netgain.base.files import text_digest
from netgain.config.schema import ReportConfig
from netgain.config.study import Study
from netgain.report import costs, language, rankings, wording
from netgain.report.figures import figures_for, find_stand_ins
from netgain.report.html import to_html
from netgain.report.language import _
from netgain.report.notes import IMAGE, Notes, images_in, is_same_name, read_notes
from netgain.report.prose import Facts, link
from netgain.report.results import Results
from netgain.report.sentences import in_markdown
from netgain.report.text import captioned, environment, tidy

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
    with language.using(about.language):
        return sealed(_body(results, study, snippets=study.config.output.snippets), header)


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
    with language.using(study.config.report.language):
        return to_html(_body(results, study, snippets=None), images)


def report_config(results: Results, study: Study) -> ReportConfig:
    """Without what describes another table than the one that was analysed."""
    about = study.config.report
    if is_same_name(about.table, results.pipeline.identity.name):
        return about
    return ReportConfig(team=about.team, ai_use=about.ai_use, language=about.language)


def study_notes(results: Results, study: Study) -> Notes:
    notes = read_notes(study.notes_path)
    return notes if notes.describe(results.pipeline.identity.name, results.pipeline.task.target) else Notes()


def note_images(results: Results, study: Study) -> dict[str, Path]:
    """The images in the notes, by the name that each gets among the figures."""
    images = images_in(study_notes(results, study).sections, study.notes_path)
    return {_image_name(source): path for source, path in images.items()}


def _image_name(source: str) -> str:
    return "notes-" + re.sub(r"[^\w.]+", "-", source).strip(".-")


def _network_files(study: Study) -> list[str]:
    """The files of the module that ran and of the team's own loss, from the study's `code/`."""
    config = study.config.network
    references = filter(None, (config.module or "code/network.py:Network", config.own_loss))
    return list(dict.fromkeys(link(study.root / each.rpartition(":")[0], study.root / "code") for each in references))


def _code_line(*paths: str) -> str:
    return _("Code: %(files)s.", files=", ".join(f"`{Path(path).name}`" for path in paths))


def _body(results: Results, study: Study, *, snippets: str | None) -> str:
    folder = study.report_folder(results.pipeline.task)

    def address(file_name: str) -> str:
        return quote(link(study.figures_folder / file_name, folder))

    notes = {
        key: Markup(IMAGE.sub(lambda image: f"![{image[1]}]({address(_image_name(image[2]))})", text))
        for key, text in study_notes(results, study).sections.items()
    }
    figures = {figure.plot.name: figure for figure in figures_for(results.pipeline.task.kind)}
    stand_ins = find_stand_ins(results.pipeline.task.kind, results.stages)
    jinja = environment()

    numbered = {name: _("Figure %(number)s", number=shown.number) for name, shown in figures.items()}

    def figure(name: str, caller: Callable[[], str] = str) -> Markup:
        """Used as `{{ figure(name) }}`, or as `{% call figure(name) %}a remark{% endcall %}`."""
        shown = figures[name]
        return captioned(numbered[name], _(shown.plot.title), address(shown.file_name), caller(), stand_ins.get(name))

    def code_files(*paths: str) -> Markup:
        """The code itself where MkDocs can include it, and else where to find it."""
        if snippets is None:
            return Markup(_code_line(*paths))
        return Markup(
            "\n\n".join(f'{_code_line(path)}\n\n```python\n--8<-- "{snippets}/{path}"\n```' for path in paths)
        )

    facts = Facts(results)
    context = {
        **dict(results),
        "task": results.pipeline.task,
        "about": report_config(results, study),
        "facts": facts,
        "wording": wording,
        "rankings": rankings,
        "costliest": costs.costliest(results),
        "words": in_markdown(draft=results.draft),
        "notes": notes,
        "figure": figure,
        "Figure": numbered,
        "code_files": code_files,
        "network_files": _network_files(study),
        "metric": wording.metric_label(results.pipeline),
        "validation_metric": _("validation %(metric)s", metric=wording.metric_label(results.pipeline)),
        "starter_loop": "train.py" in results.unchanged_starters,
        "metric_key": results.metric,
        "scored": wording.scored_rows(results.draft),
        "scored_count": facts.scored_count,
        "n_seeds": len(results.evaluation.seed_scores),
        "chosen": results.evaluation.decision.network,
        "best_gap": results.evaluation.gaps[results.best_baseline],
        **{name: getattr(facts, name) for name in ("name", "score", "validated", "spread", "interval")},
    }
    jinja.filters |= {"score": facts.score, "metric_name": wording.metric_name, "axis_name": wording.axis_name}
    return tidy(jinja.get_template("report.md.j2").render(context))
