import json

import numpy as np
import pytest
from PIL import Image

from netgain.commands import differences
from netgain.config.loading import load_study
from netgain.report.document import render_html, render_markdown
from netgain.report.figures import draw_figure, figures_for
from netgain.report.results import Results, read_results


def everything(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def failed(said):
    return {line.split("  ")[2].strip() for line in said.splitlines() if line.startswith("  FAIL")}


def edited(results, change):
    content = results.model_dump(mode="json")
    change(content)
    return Results.model_validate(content)


@pytest.fixture
def results(finished_original):
    return read_results(finished_original.report_file("results.json"))


def test_an_untouched_study_is_identical_and_stays_untouched(finished):
    before = everything(finished.root)
    assert "recomputation is identical" in finished.netgain("verify")
    assert everything(finished.root) == before


def test_each_edit_is_named(finished):
    page, figures = finished.report_file("index.md"), sorted((finished.root / "figures").iterdir())
    page.write_text(finished.report().replace("300", "301", 1).replace("192", "193", 1), encoding="utf-8")
    figures[0].write_bytes(figures[1].read_bytes())
    results = finished.results()
    results["test"]["network"]["mean"] += 1e-9
    finished.report_file("results.json").write_text(json.dumps(results))
    table = finished.root / "table.csv"
    table.write_text(table.read_text().replace("red", "blue", 1))
    said = finished.netgain("verify", status=1)
    assert failed(said) == {"results.json", "index.md", "figures", "report.html", "data and config"}
    assert figures[0].name in said
    assert figures[2].name not in said
    assert "the data has changed" in said
    assert len(finished.looks()) == 1


@pytest.mark.parametrize("change", [{"best_baseline": "forest"}, {"test": {}}])
def test_results_that_no_longer_render_fail_without_a_traceback(finished, change):
    finished.report_file("results.json").write_text(json.dumps(finished.results() | change))
    said = finished.netgain("verify", status=1)
    assert failed(said) == {"results.json"}
    assert "no longer fit together" in said


def test_an_added_or_removed_line_is_one_fault():
    assert list(differences.unequal_lines("a\nWe won.\nb\nc\ne", "a\nb\nc\nd\ne")) == [
        "line 2 has “We won.” where the results give nothing.",
        "line 5 has nothing where the results give “d”.",
    ]
    assert list(differences.unequal_lines("a\n\nb", "a\nb"))


def test_a_small_edit_is_caught_although_the_report_and_the_checksum_agree_with_it(finished, results):
    forged = edited(results, lambda content: content["training"].update(score=results.training.score + 1e-7))
    forged, study = forged.model_copy(update={"checksum": forged.content_digest()}), load_study(finished.root)
    finished.report_file("results.json").write_text(forged.to_json(), encoding="utf-8")
    finished.report_file("index.md").write_text(render_markdown(forged, study), encoding="utf-8")
    finished.report_file("report.html").write_text(render_html(forged, study, study.figures_folder), encoding="utf-8")
    said = finished.netgain("verify", status=1)
    assert failed(said) == {"recomputation"}
    assert "training.score" in said


def test_on_another_processor_small_moves_and_another_winner_pass_and_large_moves_fail(results):
    def move(by):
        def change(content):
            content["test"]["network"]["mean"] += by
            content["tuning"]["network"]["dropout"] = 0.77

        return differences.approximate(results, edited(results, change), allowed=0.01)

    faults, remarks = move(0.009)
    assert not faults
    assert any("search chose differently" in remark for remark in remarks)
    assert [fault.split()[0] for fault in move(0.011)[0]] == ["test.network.mean"]


def test_a_turned_conclusion_fails_even_if_it_was_a_close_call(results):
    turned = edited(results, lambda content: content.update(criterion_met=not results.criterion_met))
    distance = abs(results.gaps[results.best_baseline].mean - results.evaluation.required_gap)
    (clear,), (close,) = (differences.approximate(turned, results, allowed=distance * share)[0] for share in (0.9, 1.1))
    assert ("close call" in clear, "close call" in close) == (False, True)


def test_an_edited_network_is_named(finished):
    (finished.root / "code").mkdir()
    (finished.root / "code/network.py").write_text("WIDTH = 3\n")
    said = finished.netgain("verify", status=1)
    assert failed(said) == {"data and config"}
    assert "network.py was edited" in said


def test_a_conclusion_that_the_ledger_does_not_hold_fails(finished):
    path, results = finished.root / "docs/projects/ledger.json", finished.results()
    results["history"]["looks"][0]["outcomes"][0]["criterion_met"] = not results["criterion_met"]
    path.write_text(json.dumps({"format": 2, "tables": [results["history"]]}))
    finished.report_file("results.json").write_text(json.dumps(results))
    finished.configure(seed=1)  # so that nothing is trained
    assert "ledger: criterion_met is" in finished.netgain("verify", status=1)


def test_pictures_may_differ_by_rounding_but_not_by_one_digit(results, tmp_path):
    figure = next(figure for figure in figures_for("binary") if figure.plot.name == "confusion")
    draw_figure(figure, results.stages, tmp_path / "true", "en")
    true = tmp_path / "true" / figure.file_name
    pixels = np.asarray(Image.open(true).convert("RGB")).astype(int)
    noise = np.random.default_rng(0).integers(-8, 9, pixels.shape)
    Image.fromarray((pixels + noise).clip(0, 255).astype(np.uint8)).save(tmp_path / "rounded.png")
    assert differences.same_picture(tmp_path / "rounded.png", true)

    draw_figure(type(figure)(figure.number - 1, figure.plot), results.stages, tmp_path / "renumbered", "en")
    assert not differences.same_picture(next((tmp_path / "renumbered").iterdir()), true)
