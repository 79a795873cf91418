import io
import json
import re
import shutil
import socket
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.compare import crossvalidation
from netgain.compare.candidates import check_families
from netgain.compare.training import SavedNetwork
from netgain.config.compare import ComparisonFile
from netgain.config.loading import load_config
from netgain.report.comparison.listings import without_times
from netgain.report.comparison.wording import interval_text
from netgain.results.evaluation import Interval

STUDIES = Path(__file__).parents[2] / "studies"
GRID = {"hidden": [2, 6], "learning_rate": [0.1, "1/t"], "epochs": [1, 3], "two_outputs": True, "activation": "relu"}
KEYS = {"models": {"naive_bayes": {}, "backprop": {"grid": GRID}}, "focus": "backprop", "log": "t.out", "weights": True}
NOTES = "## Time spent\n\nFour hours.\n\n## Status\n\nComplete.\n\n## Analysis\n\nOur *own* words.\n"


@pytest.fixture(scope="module")
def drawn(tmp_path_factory, comparison_at, table_of):
    table = table_of().replace({"y": {"yes": "<b>|$x$ {{ 1 }}"}})
    study = comparison_at(tmp_path_factory.mktemp("compare") / "café study", table, **KEYS)
    (study.root / "notes.md").write_text(NOTES)
    study.run()
    return study


@pytest.fixture
def closed_url(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NETGAIN_DATA", raising=False)
    with socket.socket() as reserved:  # bound, but it never listens
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}/table.csv"


def test_results_csv_has_every_setting_and_the_report_rests_on_the_chosen_ones(drawn):
    results = pd.read_csv(drawn.root / "results.csv")
    assert list(results)[:5] == ["dataset", "model", "setting", "fold", "accuracy"]
    assert results.groupby("model").size()[["backprop", "dummy", "naive_bayes"]].tolist() == [24, 3, 3]
    chosen = results[(results.model == "backprop") & (results.chosen == 1)]
    assert chosen.fold.tolist() == [1, 2, 3]
    shown = re.search(r"\| backpropagation \| ([\d.]+)", drawn.text("report.md"))[1]
    assert float(shown) == pytest.approx(np.average(chosen.accuracy, weights=chosen.rows), abs=0.005)


def test_the_report_shows_its_figures_and_notes_and_keeps_labels_as_text(drawn):
    report, html = drawn.text("report.md"), drawn.text("report.html")
    figures = re.findall(r"\]\((figures/.*?)\)", report)
    assert figures == sorted(name for name in drawn.files() if name.startswith("figures/"))
    assert html.count("data:image/png;base64,iVBOR") == len(figures) == 4
    assert report.index("Complete.") < report.index("Four hours.") < report.index("Not stated")
    assert "<em>own</em>" in html
    assert "&lt;b&gt;|$x$ {{ 1 }}" in html
    assert "<b>" not in html


def test_the_log_has_each_folds_table(drawn):
    folds = drawn.text("t.out").split("Run (fold) #: ")[1:]
    results = pd.read_csv(drawn.root / "results.csv").query("model == 'backprop'")
    assert len(folds) == 3
    for number, text in enumerate(folds, start=1):
        lines = [re.sub(r"\*|\(fixed\)", " ", line) for line in text.splitlines() if line.endswith(" s")]
        log = pd.read_csv(io.StringIO("\n".join(lines)), sep=r"\s+", header=None)
        expected = results[results.fold == number]
        assert [f"hidden={h} learning_rate={r} epochs={e}" for e, r, h in log[[0, 1, 2]].to_numpy()] == list(
            expected.setting
        )
        np.testing.assert_allclose(log[[7, 8, 9]], expected[["precision", "recall", "f1"]], atol=1e-4)
        assert ((log[3] == log[4]) == (log[0] == 1)).all()


@pytest.mark.parametrize("kind", ["binary", "regression"])
def test_saved_weights_give_the_held_out_predictions(tmp_path, comparison_at, table_of, kind, no_drawing):
    study = comparison_at(tmp_path, table_of(kind), **KEYS | {"models": {"backprop": {"grid": GRID}}})
    study.run()
    result, text = study.results()["t"], study.text("weights/t-fold2.json")
    saved, (hidden, output) = SavedNetwork.model_validate_json(text), json.loads(text)["layers"]
    rows = pd.read_csv(tmp_path / "table.csv").iloc[result.dataset.folds[1].held_out]
    net = np.maximum(saved.inputs.encode(rows) @ hidden["weights"] + hidden["biases"], 0) @ output["weights"]
    net += output["biases"]
    nodes = 1 / (1 + np.exp(-net))
    expected = nodes[:, 1] / nodes.sum(axis=1) if kind == "binary" else net[:, 0] * saved.target_std + saved.target_mean
    np.testing.assert_allclose(result.models["backprop"].folds[1].chosen.scores, expected, 1e-4)


def test_a_fresh_run_on_two_workers_changes_no_file(drawn):
    before = drawn.files()
    shutil.rmtree(drawn.root / "artifacts")
    drawn.run("workers=2")
    assert drawn.files() == before


def test_only_times_are_ignored_in_the_log():
    assert (
        without_times("1  0.7000  0.02 s\n") == without_times("1  0.7000 11.50 s\n") != without_times("1  0.7001 s\n")
    )


def test_an_interrupted_run_resumes_and_another_setting_starts_anew(
    tmp_path, comparison_at, table_of, monkeypatch, no_drawing
):
    study, started, run_fold = comparison_at(tmp_path, table_of()), [], crossvalidation.run_fold

    def interrupted_once(dataset, number, *rest):
        started.append(number)
        if started == [0, 1, 2]:
            raise KeyboardInterrupt
        return run_fold(dataset, number, *rest)

    monkeypatch.setattr(crossvalidation, "run_fold", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        study.run()
    study.run()
    study.run("compare.title=Another")
    assert started == [0, 1, 2, 2]
    study.run("compare.scaling=minmax")
    table_of(seed=1).to_csv(tmp_path / "table.csv", index=False)
    study.run("compare.scaling=minmax")
    assert started[4:] == [0, 1, 2] * 2


def test_without_a_download_it_runs_the_rest_and_keeps_the_fuller_report(
    tmp_path, comparison_at, table_of, closed_url, monkeypatch, no_drawing
):
    tables = {"near": {"path": "table.csv", "target": "y"}, "far": {"path": closed_url, "target": "y"}}
    claim = {"text": "It learns", "tables": "far", "models": "linear", "quantity": "score", "above": 0.5}
    study = comparison_at(tmp_path / "study", table_of(), tables=tables, claims=[claim])
    assert f"Skipped the table far. Could not download {closed_url}" in study.run()
    assert "This report is partial" in study.text("report.md")
    assert "Not checked" in study.text("report.md")

    monkeypatch.setenv("NETGAIN_DATA", str(study.root))
    study.run()
    full = study.files()
    assert "| Reproduces |" in study.text("report.md")

    monkeypatch.delenv("NETGAIN_DATA")
    assert "also covers far, so it stays as it is" in study.run()
    assert "nothing was run" in study.run(f"compare.tables.near.path={closed_url}")
    assert study.files() == full
    assert set(pd.read_csv(study.root / "artifacts/partial/results.csv").dataset) == {"near"}


def test_stale_files_go_but_a_persons_files_and_edits_stay(tmp_path, comparison_at, table_of, no_drawing):
    study = comparison_at(tmp_path, table_of(), **KEYS)
    (tmp_path / "notes.md").write_text(NOTES)
    study.run()
    (tmp_path / "figures/fig99-mine.png").write_text("mine")
    (tmp_path / "report.md").write_text(study.text("report.md") + "My words.")
    assert "leaves out the Analysis" in study.run("compare.folds=2")
    assert "Our *own* words" not in study.text("report.md")
    assert [name for name in sorted(study.files()) if "weights/" in name] == [
        "weights/t-fold1.json",
        "weights/t-fold2.json",
    ]
    assert study.text("figures/fig99-mine.png") == "mine"
    assert next(tmp_path.glob("report-edited-*.txt")).read_text(encoding="utf-8").endswith("My words.")


@pytest.mark.parametrize("kind", ["multiclass", "regression"])
def test_a_holdout_is_reported_both_shuffled_and_by_time(tmp_path, comparison_at, table_of, kind, no_drawing):
    table = table_of(kind).assign(day=pd.date_range("2020-01-01", periods=300))
    own = {"path": "table.csv", "target": "y"}
    models = {"knn": {"grid": {"k": [3, 9]}}, "noisy": {"family": "knn", "grid": {"k": [3, 9]}, "noise": "cells"}}
    tables = {"shuffled": own | {"drop": "day"}, "later": own | {"time": "day"}}
    study = comparison_at(tmp_path, table, tables=tables, models=models, holdout=0.3, focus="knn")
    assert study.run().count("The rows follow day but are split at random") == 1
    report = study.text("report.md")
    assert "90 rows are held out, later by `day` than all that train." in " ".join(report.split())
    assert "\n## What noise costs" in report
    assert not re.search(r"\b(nan|None|inf)\b", report)


def test_folds_by_time_are_described_as_such_and_a_lead_stays_possible(tmp_path, comparison_at, table_of, no_drawing):
    table = table_of(rows=60).assign(day=pd.date_range("2020-01-01", periods=60))
    study = comparison_at(tmp_path, table, {"split": {"time": "day"}}, focus="linear", folds=2)
    study.run()
    assert "the folds cover only the later half of the rows" in study.text("report.md")
    assert study.results()["t"].lead("linear", "dummy", "recall").high == 1


def test_a_table_of_constant_columns_is_refused(tmp_path, comparison_at, table_of):
    with pytest.raises(UserError, match="No column is left to predict y from"):
        comparison_at(tmp_path, table_of()[["y"]].assign(a=1)).run()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"models": {"kmm": {}}}, "compare.models.kmm must be named after a family"),
        ({"models": {"knn": {"grid": {"n": 3}}}}, "n is not an option of knn. Its options are: k, sigma"),
        ({"models": {"knn": {"grid": {"k": [3, 0]}}}}, "k cannot be 0"),
        ({"models": {"linear": {"grid": {"alpha": 1}}}}, "alpha is not an option of linear"),
        ({"models": {"linear": {"grid": {"penalty": "much"}}}}, "linear cannot use {'penalty': 'much'}"),
        ({"models": {"backprop": {"grid": {"output": "linear", "loss": "cross_entropy"}}}}, "needs a sigmoid or"),
        ({"models": {"differential_evolution": {"grid": {"population": 4}}}}, "more than twice the differences"),
        ({"models": {"knn": {}}, "focus": "knn", "log": "a.out"}, "must be a backprop model"),
        ({"models": {"knn": {"k": [1, 3]}}}, "write grid: {k: [...]}"),
        ({"models": {"backprop": {"grid": {"hidden": "5,5"}}}}, "such as 20 or 64-64"),
        ({"models": {"knn": {}}, "tables": {"t": {"path": "table.csv", "target": "y", "models": []}}}, "on no table"),
        ({"tables": {"=1+1": {"path": "table.csv", "target": "y"}}}, "must be a name of small letters"),
        ({"models": {"=1+1": {"family": "knn"}}}, "must be a name of small letters"),
        ({"models": {"knn": {"grid": {"=1+1": 3}}}}, "=1+1 is not an option"),
        ({"holdout": 0.001}, "change compare.holdout"),
        ({"log": "../a.out"}, "with no folder"),
        ({"holdout": 0.3, "folds": 5}, "two ways to split"),
        ({"folds": 301}, "too few rows, groups or times for 301 folds"),
        ({"sections": {"split": {"group": "colour"}}, "folds": 4}, "Set compare.folds to 3"),
        ({"sections": {"split": {"group": "colour", "time": "a"}}}, "two rules for the same choice"),
        ({"sections": {"baselines": {"custom": {"Mine": "a.py:make"}}}}, "Add `NAME: {family: Mine}`"),
        ({"sections": {"training": {"epochs": 3}}}, "`training` sets up the family network"),
        ({"sections": {"split": {"time": "flag"}}}, "Split by a column with more values"),
        ({"models": {"knn": {"grid": {"k": []}}}}, "needs at least one value"),
        ({"models": {"network": {"grid": {"rate": 1}}}}, "rate is not an option of network"),
        ({"models": {"network": {"grid": {"dropout": 2}}}}, "dropout cannot be 2"),
        ({"tables": {"t": {"path": "gone.csv", "target": "y"}}}, "Table t: There is no file"),
        ({"tables": {"t": {"path": "table.csv", "target": "y", "drop": "color"}}}, "Did you mean 'colour'"),
        (
            {"claims": [{"text": "x", "tables": "t", "models": "linear", "quantity": "lead", "above": 0}]},
            "add `rivals`",
        ),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, comparison_at, table_of, keys, message):
    study = comparison_at(tmp_path, table_of().assign(flag=[0, 1] * 150), **keys)
    with pytest.raises(UserError, match=re.escape(message)):
        study.run()
    assert sorted(study.files()) == ["config.yaml", "table.csv"]


def test_no_text_from_a_table_or_a_label_reaches_results_csv_as_a_formula(
    tmp_path, comparison_at, table_of, no_drawing
):
    table = table_of().replace({"yes": "=1+1", "red": "@SUM(1)"}).rename(columns={"a": "=2+2"})
    study = comparison_at(tmp_path, table, title="=1+1", models={"knn": {"label": "=1+1", "grid": {"k": [1, 3]}}})
    study.run()
    texts = pd.read_csv(tmp_path / "results.csv").select_dtypes(exclude="number")
    assert "k=3" in set(texts.setting)
    assert all(text[0].isalnum() for text in [*texts.columns, *texts.to_numpy().ravel()])


def test_a_model_with_no_value_runs(tmp_path, comparison_at, table_of, no_drawing):
    study = comparison_at(tmp_path, table_of(), models={"naive_bayes": None}, focus="naive_bayes")
    assert "Naive Bayes" in study.run()


@pytest.mark.parametrize("name", ["results.csv", "t.out"])
def test_a_persons_file_with_an_outputs_name_is_not_overwritten(tmp_path, comparison_at, table_of, name):
    study = comparison_at(tmp_path, table_of(), **KEYS)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UserError, match=f"would overwrite .*{name}"):
        study.run()
    assert study.text(name) == "mine"


def test_a_diverged_network_is_called_so(tmp_path, comparison_at, table_of, no_drawing):
    models = {"backprop": {"grid": {"learning_rate": 1e9, "activation": "relu", "epochs": 2}}}
    study = comparison_at(tmp_path, table_of("regression"), **KEYS | {"models": models})
    study.run()
    for text in (study.text("report.md"), study.text("t.out")):
        assert "diverged" in text
        assert not re.search(r"\bnan\b", text)


def test_an_end_near_zero_shows_its_side():
    assert interval_text(Interval(mean=0.088, low=0.0004, high=0.176)) == "+0.09 (+0.0004 to +0.18)"


def test_a_target_in_disguise_stops_the_run(tmp_path, comparison_at, table_of):
    table = table_of()
    with pytest.raises(UserError, match="copy gives away the target y"):
        comparison_at(tmp_path, table.assign(copy=table.y.map({"yes": "Y", "no": "N"}))).run()


def test_a_copy_of_a_target_that_bins_cut_into_classes_stops_the_run(tmp_path, comparison_at, table_of):
    table = table_of("regression")
    own = {"path": "table.csv", "target": "y", "bins": [round(table.y.median())]}
    with pytest.raises(UserError, match=r"copy .* would read the answer"):
        comparison_at(tmp_path, table.assign(copy=table.y * 2), tables={"t": own}).run()


@pytest.mark.parametrize("name", ["adult-backprop", "appliances-binary", "appliances-classes", "uci"])
def test_a_shipped_studys_results_cover_its_config(name):
    file = load_config(STUDIES / name, ComparisonFile)
    check_families(file)
    config, results = file.compare, pd.read_csv(STUDIES / name / "results.csv").query("chosen == 1")
    assert (set(results.dataset), set(results.model)) == (set(config.tables), set(config.all_models))
    assert set(results.groupby(["dataset", "model"]).size()) == {1 if config.holdout else config.folds}


def test_the_teams_network_and_estimator_are_families_and_an_edit_to_either_is_run(
    tmp_path, comparison_at, table_of, no_drawing
):
    (tmp_path / "code").mkdir()
    source = "from sklearn.tree import DecisionTreeClassifier as Tree\ndef make():\n    return Tree(max_depth={})\n"
    (tmp_path / "code/tree.py").write_text(source.format(1))
    (tmp_path / "code/network.py").write_text(
        "from torch import nn\nclass Network(nn.Sequential):\n    def __init__(self, inputs, outputs, hidden=8):\n"
        "        super().__init__(nn.Linear(inputs, hidden), nn.Tanh(), nn.Linear(hidden, outputs))\n"
    )
    sections = {"baselines": {"custom": {"My tree": "code/tree.py:make"}}, "report": {"language": "pt"}}
    sections |= {"training": {"epochs": 8, "learning_rate": 0.04}, "search": {"configurations": 2}}
    models = {"tree": {"family": "My tree"}, "network": {}, "wide": {"family": "network", "grid": {"hidden": [4, 16]}}}
    study = comparison_at(tmp_path, table_of(), sections, models=models, holdout=0.3, focus="network")
    assert "Comparisons are written in English" in study.run()
    before = pd.read_csv(tmp_path / "results.csv").set_index("model")
    assert before.setting["wide"].tolist() == ["hidden=4", "hidden=16"]
    assert before.setting["network"].tolist() == ["learning_rate=0.04", "learning_rate=0.08"]
    assert before.accuracy["network"].min() > before.accuracy["dummy"] + 0.05
    assert "| My tree |" in study.text("report.md")

    (tmp_path / "code/tree.py").write_text(source.format(4))
    study.run()
    assert pd.read_csv(tmp_path / "results.csv").set_index("model").log_loss["tree"] != before.log_loss["tree"]


def test_claims_lead_the_report_and_a_model_at_its_cap_settles_none(tmp_path, comparison_at, table_of):
    models = {"genetic": {"grid": {"generations": 3}}, "linear": {"grid": {"penalty": [1e3, 3e3, 1e4]}}}
    claim = {"text": "It is poor", "tables": "t", "models": "genetic", "quantity": "score", "below": 0.99}
    study = comparison_at(tmp_path, table_of(), models=models, claims=[claim])
    study.run()
    body, appendix = study.text("report.md").split("\n## Appendix\n")
    assert "| It is poor | Not settled | The held-out accuracy: 0." in body
    assert "- Genetic algorithm, on t (3)." in body
    assert "the linear model chose an end of the values tried (penalty=1000.0)" in body
    assert all(f"\n### {heading}\n" in appendix for heading in ("Design", "Results: t"))
