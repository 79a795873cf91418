"""What the figures say, read from the texts that matplotlib really draws."""

import re
from itertools import combinations
from pathlib import Path

import pytest
from matplotlib.text import Text
from PIL import Image

from netgain.report import style
from netgain.report.figures import draw_figure, figures_for
from netgain.report.language import using
from netgain.report.results import read_results

STORED = Path(__file__).parents[1] / "stored"
ENGLISH = re.compile(
    r"\b(the|of|rows?|network|with|is|to|and|validation|error|best|epoch|regression|class|mean)\b", re.I
)


@pytest.mark.parametrize("stored", ["format-1-multiclass", "format-1-regression"])
def test_portuguese_figures_hold_no_english_and_no_clipped_or_overlapping_text(stored, tmp_path, monkeypatch):
    results, drawn, draw = read_results(STORED / stored / "results.json"), {}, Text.draw

    def watched(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            drawn[text] = text.get_window_extent(renderer).padded(-2)

    monkeypatch.setattr(Text, "draw", watched)
    for figure in figures_for(results.pipeline.task.kind):
        drawn.clear()
        draw_figure(figure, results.stages, tmp_path, "pt")
        words, page = " | ".join(text.get_text() for text in drawn), next(iter(drawn)).figure.bbox
        assert f"Figura {figure.number}." in words
        assert not ENGLISH.search(words), words
        assert not re.search(r"\b0\.\d|\d\.\d\d?\b", words), words
        assert [text for text, box in drawn.items() if page.count_contains(box.corners()) < 4] == []
        assert [(a, b) for a, b in combinations(drawn, 2) if drawn[a].overlaps(drawn[b])] == []


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([-2500.0, 0, 2500], ["−2.500", "0", "2.500"]),
        ([-1e-17, 0.25, 0.1 + 0.4], ["0,00", "0,25", "0,50"]),
        ([0, 2.5e-9, 5e-9], ["0", "2,5e−09", "5e−09"]),
        ([0, 2.5e12], ["0", "2,5e+12"]),
    ],
)
def test_ticks_share_their_decimals_and_take_the_marks_of_the_language(values, labels):
    with using("pt"):
        assert style.Ticks().format_ticks(values) == labels


def test_a_change_of_language_draws_the_figures_again_and_trains_nothing(finished):
    trained = finished.root / "artifacts/05_evaluation/predictions.csv"
    written, english = trained.stat().st_mtime_ns, finished.published()
    printed = finished.configure(report={"language": "pt", "team": ["Uma equipe"]}).netgain("run")
    assert trained.stat().st_mtime_ns == written
    figures = sorted((finished.root / "figures").glob("*.png"))
    assert {Image.open(path).convert("L").info["Language"] for path in figures} == {"pt"}
    assert all(path.read_bytes() != english[f"figures/{path.name}"] for path in figures)
    assert '<html lang="pt-BR">' in finished.report_file("report.html").read_text(encoding="utf-8")
    assert "## 3. Treinamento" in (finished.root / "docs/projects/notes.md").read_text(encoding="utf-8")
    assert "[x] 0-7 a equipe está identificada" in printed
