"""The report of a comparison: results and notes in, Markdown and figures out."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from netgain.compare import analysis, diagrams, figures, wording
from netgain.compare.claims import check_claim
from netgain.compare.results import LABELS, Comparison, sign
from netgain.console import say
from netgain.report.notes import Headings, is_same_name, read_notes
from netgain.report.style import figure_file
from netgain.report.text import environment, escape, one_line, tidy

TEMPLATES = Path(__file__).parent / "templates"
HEADINGS: Headings = {
    "purpose": ("Purpose", "What is this study for?"),
    "status": ("Status", "Complete or incomplete? If incomplete, say what is missing."),
    "time": ("Time spent", "About how many hours?"),
    "wish": ("Things we wish we had been told", "What would have saved you time?"),
    "data": ("The data", "What is one row, and why are these columns used?"),
    "design": ("Design", "Why this network, and this output layer?"),
    "analysis": ("Analysis", "What explains the results?"),
}
DRAWINGS: dict[str, Callable[..., None]] = {
    "method": diagrams.draw_method,
    "network": diagrams.draw_network,
    "scores": figures.draw_scores,
    "confusion": figures.draw_confusions,
    "settings": figures.draw_settings,
}


def read_study_notes(root: Path, file_names: Sequence[str]) -> dict[str, Markup]:
    notes = read_notes(root / "notes.md", HEADINGS)
    if not any(is_same_name(notes.table, name) for name in file_names):
        say(f"  notes.md is about the table {notes.table}, so the report leaves it out.")
        return {}
    return {key: Markup(text) for key, text in notes.sections.items()}


def render(
    comparison: Comparison, notes: Mapping[str, Markup], folder: Path, weights: Sequence[str]
) -> tuple[str, list[str]]:
    """The Markdown, and the paths from `folder` of the figures that were drawn for it, in reading order."""
    drawn: list[str] = []

    def figure(kind: str, name: str, title: str, *arguments: Any, caller: Callable[[], str]) -> Markup:
        """Used as `{% call figure(kind, table name or "", title, what the drawing needs) %}caption{% endcall %}`."""
        number = len(drawn) + 1
        drawn.append(f"figures/fig{number:02}-{name + '-' if name else ''}{kind}.png")
        with figure_file(folder / drawn[-1], f"Figure {number}. {one_line(title)}") as canvas:
            DRAWINGS[kind](canvas, *arguments)
        caption = f"**Figure {number}. {escape(title)}.** {' '.join(caller().split())}"
        return Markup(f"\n![Figure {number}]({drawn[-1]})\n\n{caption}\n\n")

    config = comparison.config
    context = {
        "comparison": comparison,
        "config": config,
        "tables": comparison.tables,
        "checks": [check_claim(claim, comparison.tables) for claim in config.claims],
        "notes": notes,
        "weights": weights,
        "figure": figure,
        "analysis": analysis,
        "figures": figures,
        "LABELS": LABELS,
        "sign": sign,
        "bincount": np.bincount,
        **{
            name: getattr(wording, name)
            for name in ("score_text", "error_text", "spread_text", "interval_text", "lead_text", "standing")
        },
    }
    jinja = environment(TEMPLATES)
    jinja.add_extension("jinja2.ext.do")
    return tidy(jinja.get_template("comparison.md.j2").render(context)), drawn
