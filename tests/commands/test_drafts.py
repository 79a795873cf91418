import json
import shutil

import numpy as np
import pytest
from scipy import stats

from netgain.base.task import Task
from netgain.commands.drafts import paired_gain
from netgain.config.loading import load_study
from netgain.run.drafts import draft_files, read_draft, record_draft
from netgain.run.gather import gather_results

KEY = "evaluation.seeds"
CHANGE = "evaluation.seeds was 2, and is now 3"
IN_REPORT = "`evaluation.seeds` was `2`, and is now `3`"


@pytest.fixture(scope="module")
def original(tmp_path_factory, finished_original):
    """A final report, and two drafts after it."""
    study = type(finished_original)(shutil.copytree(finished_original.root, tmp_path_factory.mktemp("drafts") / "a"))
    study.netgain("run", "--draft")
    assert "This is draft 2." in study.netgain("run", "--set", "evaluation.seeds=3")
    return study


@pytest.fixture
def study(original, tmp_path):
    return type(original)(shutil.copytree(original.root, tmp_path / "study"))


def test_the_list_and_the_report_say_what_changed(study):
    assert "running" not in study.netgain("run", "--set", "evaluation.seeds=3")
    assert record_draft(load_study(study.root, ["evaluation.seeds=3"])) == 2
    assert IN_REPORT in study.report(draft=True)
    results = study.results(draft=True)
    assert [[change["values"]["key"] for change in draft["changes"]] for draft in results["drafts"]] == [[], [KEY]]
    assert results["drafts"][1]["network"] == results["test"]["network"]
    study.netgain("clean")
    assert CHANGE in study.netgain("drafts")
    assert "Draft 2 cannot be told from draft 1." in study.netgain("drafts", 1, 2)


def test_a_later_draft_leaves_the_final_report_alone(study):
    assert "running" not in study.netgain("run")
    assert gather_results(load_study(study.root)).checksum == study.results()["checksum"]


def test_drafts_from_before_the_look_reach_the_hand_in(study, tmp_path):
    for path in draft_files(load_study(study.root)):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"looks_before": 0}))
    assert "the list of drafts changed" in study.netgain("run")
    (tmp_path / "course").mkdir()
    study.netgain("export", tmp_path / "course")
    hand_in = type(study)(tmp_path / "course/docs/projects/classification")
    assert IN_REPORT in (hand_in.root / "index.md").read_text(encoding="utf-8")
    assert hand_in.netgain("drafts", 1, 2) == study.netgain("drafts", 1, 2)


@pytest.mark.parametrize(("name", "reason"), [("rows", "different rows"), ("target", "different targets")])
def test_drafts_that_cannot_be_paired_are_refused(study, name, reason):
    path = draft_files(load_study(study.root))[0].with_suffix(".npz")
    with np.load(path) as file:
        arrays = dict(file)
    np.savez(path, **arrays | {name: 1 - arrays[name]})
    assert reason in study.netgain("drafts", 1, 2, status=2)


@pytest.mark.parametrize("numbers", [(1,), (1, 1), (0, 1), (1, 3), (1, 2, 2)])
def test_two_recorded_drafts_are_needed(original, numbers):
    assert "This study has 2 drafts" in original.netgain("drafts", *numbers, status=2)


def test_a_damaged_or_newer_draft_is_named(study):
    path = draft_files(load_study(study.root))[0]
    path.with_suffix(".npz").write_bytes(b"PK\x03\x04")
    assert f"{path.stem}.npz is missing or damaged" in study.netgain("drafts", 1, 2, status=2)
    path.write_text(json.dumps({"format": 2}))
    assert "newer netgain" in study.netgain("drafts", status=2)


def test_the_gain_in_mae_has_the_paired_t_interval(original):
    rng, template = np.random.default_rng(0), read_draft(draft_files(load_study(original.root))[0])
    y, rows, pair = rng.normal(size=500), np.arange(500), []
    errors = rng.normal(size=500) + rng.normal(size=(2, 500)) * [[0.5], [0.1]]
    for error in errors:
        mae = np.abs(error).mean()
        scored = {"network": template.network.model_copy(update={"mean": mae}), "seed_scores": (mae, mae)}
        draft = template.model_copy(update={"task": Task(kind="regression", target="y"), "metric": "mae", **scored})
        pair.append((draft, {"rows": rows, "groups": rows, "target": y, "scores": y + error, "threshold": np.nan}))
    gain, expected = paired_gain(pair, 2000), stats.ttest_rel(*np.abs(errors)).confidence_interval()
    assert (gain.low, gain.high) == pytest.approx(expected, abs=0.003)
