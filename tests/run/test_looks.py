"""What makes two looks the same one, and when a look's result is a revision."""

import json
import shutil

import pytest

from netgain.base.files import text_digest
from netgain.base.task import METRICS_BY_KIND
from netgain.config.deciding import default_keys, flat
from netgain.config.loading import load_study
from netgain.report.document import render_markdown
from netgain.report.results import matches_checksum, read_results
from netgain.results.pipeline import PipelineResult
from netgain.run import in_use, ledger, runner, tolerance


def edit_look(folder, change):
    path = folder.root / "docs/projects/ledger.json"
    content = json.loads(path.read_bytes())
    change(content["tables"][0]["looks"][0])
    path.write_text(json.dumps(content))


def as_format_1(look):
    del look["in_use"], look["code"], look["outcomes"][0]["ship"]


def differs(folder):
    study = load_study(folder.root)
    return [line.strip() for line in ledger.what_differs(study, study.load(PipelineResult)).splitlines()[1:]]


def test_every_inferred_key_is_a_deciding_key_whose_value_can_be_read(finished_original):
    assert in_use.INFERRED.keys() <= flat(default_keys()).keys()
    assert in_use.inferred_values(finished_original.results()).keys() == in_use.INFERRED.keys()


@pytest.mark.parametrize("stored", [dict, as_format_1])
def test_writing_out_the_values_in_use_is_the_same_look(finished, stored):
    edit_look(finished, stored)
    looks, start = finished.looks(), finished.results()["network"]["settings"]
    finished.configure(
        data={"task": "classification", "positive": "YES", "target": "Y", "types": {"Colour": "category"}},
        goal={"metric": "roc_auc"},
        network={"encoding": "plain"},
        training={"learning_rate": start["learning_rate"], "patience": start["patience"]},
    )
    assert differs(finished) == []
    if stored is dict:
        finished.netgain("run", "05")
        assert finished.looks() == looks


def test_the_order_and_case_of_dropped_columns_decide_nothing(finished):
    edit_look(finished, lambda look: look["settings"]["data"].update(drop=["a", "colour"]))
    assert differs(finished.configure(data={"drop": ["Colour", "A"]})) == []
    assert differs(finished.configure(data={"drop": ["a"]})) == ['data.drop was ["a", "colour"], and is now ["a"]']


def test_the_refusal_names_each_difference_with_both_values(finished):
    said = finished.configure(goal={"metric": "f1"}, evaluation={"seeds": 3}).netgain("run", "05", status=2)
    assert "goal.metric was roc_auc (by default), and is now f1\n  evaluation.seeds was 2, and is now 3\n" in said
    assert "01 baselines" not in said


def test_another_value_than_the_inferred_one_is_another_look(finished):
    rate = finished.results()["network"]["settings"]["learning_rate"]
    said = finished.configure(training={"learning_rate": 0.0123}).netgain("run", "05", status=2)
    assert f"training.learning_rate was {rate} (by default), and is now 0.0123" in said
    assert len(finished.looks()) == 1


def test_a_default_that_netgain_changed_is_the_same_look(finished):
    edit_look(
        finished, lambda look: look["in_use"].update({"training.learning_rate": 0.5, "training.optimizer": "sgd"})
    )
    assert differs(finished) == []
    assert differs(finished.configure(training={"optimizer": "sgd"})) == []
    assert differs(finished.configure(training={"optimizer": "adam"})) != []


@pytest.mark.parametrize("stored", [dict, as_format_1])
def test_another_inference_does_not_move_the_criterion_of_a_look(finished, monkeypatch, stored):
    edit_look(finished, stored)
    before = finished.published()
    monkeypatch.setitem(METRICS_BY_KIND, "binary", ("f1", *METRICS_BY_KIND["binary"]))
    shutil.rmtree(finished.root / "artifacts")
    assert "`goal.metric: roc_auc`" in finished.netgain("run", "00")
    assert (load_study(finished.root).load(PipelineResult).criterion.metric, differs(finished)) == ("roc_auc", [])
    assert "skipped" in finished.netgain("run", "00")
    assert finished.published() == before


def test_the_positive_class_of_a_look_is_kept(finished):
    edit_look(finished, lambda look: look["in_use"].update({"data.positive": "no"}))
    shutil.rmtree(finished.root / "artifacts")
    finished.netgain("run", "00")
    assert (load_study(finished.root).load(PipelineResult).task.classes[1], differs(finished)) == ("no", [])


def test_a_set_of_a_value_in_use_is_no_draft(finished):
    rate, before = finished.results()["network"]["settings"]["learning_rate"], finished.published()
    said = finished.netgain("run", "--set", "goal.metric=roc_auc", "--set", f"training.learning_rate={rate}")
    assert ("draft" in said, "running" in said, finished.published() == before) == (False, False, True)
    assert "always gives a draft" in finished.netgain("run", "00", "--set", "goal.metric=f1")


def test_a_reason_tests_the_choice_that_the_search_now_makes_once(finished):
    searched = finished.looks()[0]["decision"]
    edit_look(finished, lambda look: look["decision"]["network"].update(hidden=[5]))
    assert "search now chooses otherwise" in finished.netgain("run", "05")
    finished.netgain("run", "05", "--reopen", "a better search")
    assert "running" not in finished.netgain("run", "05", "--reopen", "a better search")
    _, second = finished.looks()
    assert (second["reason"], second["decision"], len(second["outcomes"])) == ("a better search", searched, 1)


def test_yes_opens_the_test_rows_without_a_question(finished, monkeypatch):
    shutil.rmtree(finished.root / "docs")
    monkeypatch.setattr(runner, "confirm", lambda _: False)
    finished.netgain("run", "05", "--yes")
    assert len(finished.looks()) == 1
    assert "REOPEN" in finished.configure(evaluation={"seeds": 3}).netgain("run", "05", "--yes", status=2)


@pytest.fixture
def results(finished_original):
    return read_results(finished_original.report_file("results.json"))


@pytest.mark.parametrize(
    ("software", "move", "turned", "expected"),
    [
        ("other", 1e-9, {}, False),
        ("other", 1e-4, {}, True),
        ("same", 1e-4, {}, False),
        ("other", 0, {"ship": "forest"}, True),
        ("other", 0, {"verdict": "baseline"}, True),
        ("same", 0, {"criterion_met": True}, True),
    ],
)
def test_what_is_a_revision(results, software, move, turned, expected):
    was = results.history.looks[0].outcomes[0]
    was = was.model_copy(update={"software": "same", "verdict": "tie", "criterion_met": False})
    now = was.model_copy(update={"software": software, "baseline_score": was.baseline_score + move, **turned})
    assert tolerance.is_revision(was, now) is expected


def test_used_once_is_said_only_if_it_is_true(finished, results):
    claim, (look,) = "**The test rows were used once**", results.history.looks
    assert claim in render_markdown(results, load_study(finished.root))
    revised = results.history.model_copy(update={"looks": (look.model_copy(update={"outcomes": look.outcomes * 2}),)})
    assert claim not in render_markdown(results.model_copy(update={"history": revised}), load_study(finished.root))
    example = render_markdown(results, load_study(finished.root, ["report.worked_example=true"]))
    assert (claim in example, "its test score is not unbiased" in example) == (False, True)


def test_results_without_the_newer_fields_match_their_checksum(finished):
    content, path = finished.results(), finished.report_file("results.json")
    del content["checksum"], content["unchanged_starters"]
    as_format_1(content["history"]["looks"][0])
    path.write_text(json.dumps(content | {"checksum": text_digest(json.dumps(content))[:16]}))
    assert matches_checksum(path)
    assert read_results(path).unchanged_starters == ("network.py", "train.py")
