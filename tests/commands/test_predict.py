import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import netgain
from netgain.base.errors import UserError
from netgain.serving.predictor import typed_labels

TEAM_MODULE = """
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

def features():
    return make_column_transformer((StandardScaler(), ["a", "b", "c"]), (OneHotEncoder(), ["colour"]))
"""


def predicted(study, table, *options):
    table.to_csv(study.root / "new.csv", index=False)
    said = study.netgain("predict", study.root / "new.csv", "--out", study.root / "out.csv", *options)
    return pd.read_csv(study.root / "out.csv"), said


def table_in(study):
    return pd.read_csv(study.root / "table.csv")


def test_test_rows_get_what_stage_05_saved_and_the_confusion_matrix_counted(finished):
    saved = pd.read_csv(finished.root / "artifacts/05_evaluation/predictions.csv")
    rows = table_in(finished).loc[saved.row]
    for model in ("dummy", "linear", "boosting"):
        out, _ = predicted(finished, rows, "--model", model)
        np.testing.assert_allclose(out.probability_yes, saved[model], atol=1e-6)
    out, said = predicted(finished, rows, "--model", "network")
    np.testing.assert_allclose(out.probability_yes, saved.filter(like="network_").mean(axis=1), atol=1e-6)
    counts = [[int(((rows.y.to_numpy() == a) & (out.y == p)).sum()) for p in ("no", "yes")] for a in ("no", "yes")]
    assert counts == finished.results()["evaluation"]["classes"]["confusion"]
    assert "final run" in said


def test_a_teams_transformer_and_a_refitted_baseline_agree_with_stage_05(study_at, table_of, tmp_path):
    study = study_at(tmp_path, table_of("regression", 150), baselines={"extra": ["knn"]})
    study.configure(features={"transformer": "team.py:features"})
    (tmp_path / "team.py").write_text(TEAM_MODULE)
    assert "no trained model" in study.netgain("predict", tmp_path / "table.csv", "--out", tmp_path / "o.csv", status=2)
    study.netgain("run", "05", "--draft")
    assert "draft's model" in predicted(study, table_in(study))[1]
    study.netgain("run", "05")
    saved = pd.read_csv(tmp_path / "artifacts/05_evaluation/predictions.csv")
    saved["network"] = saved.filter(like="network_").mean(axis=1)
    for model in ("linear", "boosting", "knn", "network"):
        out, _ = predicted(study, table_in(study).loc[saved.row], "--model", model)
        np.testing.assert_allclose(out.y, saved[model], rtol=1e-5)
    (tmp_path / "team.py").write_text(TEAM_MODULE.replace("StandardScaler()", "StandardScaler(with_std=False)"))
    assert "changed" in study.netgain("predict", tmp_path / "new.csv", "--out", tmp_path / "o.csv", status=2)


def test_a_column_that_the_split_function_may_have_made_gets_that_hint(finished):
    finished.configure(split={"function": "eda.py:split"})
    (finished.root / "eda.py").write_text("")
    with pytest.raises(UserError, match=r"lacks.*'b'.*transformer"):
        netgain.load(finished.root).predict(table_in(finished).drop(columns="b"))


def test_columns_are_found_by_name_and_a_row_alone_is_predicted_as_in_a_batch(finished):
    table, model = table_in(finished), netgain.load(finished.root)
    batch = model.predict(finished.root / "table.csv")
    alone = model.predict(table.iloc[[17], ::-1].drop(columns="y").assign(extra="x"))
    pd.testing.assert_frame_equal(alone, batch.loc[[17]], atol=1e-6)


def test_empty_and_odd_rows_are_predicted_in_place_and_a_zip_holds_the_name_given(finished):
    table = table_in(finished).head(8).drop(columns="y").astype(object)
    table.loc[0, ["a", "b", "c"]], table.loc[3] = "unknown", None
    table.to_csv(finished.root / "new.csv", index=False)
    out = finished.root / "out.csv.zip"
    finished.netgain("predict", finished.root / "new.csv", "--out", out, "--model", "linear")
    with pytest.warns(UserWarning):
        expected = netgain.load(finished.root).predict(table, "linear")
    np.testing.assert_allclose(pd.read_csv(out).probability_yes, expected.probability_yes, atol=1e-6)
    with zipfile.ZipFile(out) as archive:
        assert archive.namelist() == ["out.csv"]


@pytest.mark.parametrize(
    "labels",
    [
        (200, -1, 10),
        (False, True),
        (0.5, 1.0),
        ("no", "yes"),
        ("007", "8"),
        ("1", "2", "3+"),
        ("1.1", "1.10"),
        ("nan", "1"),
    ],
)
def test_python_gets_labels_of_the_targets_own_type(labels):
    typed = typed_labels(tuple(map(str, labels))).values()
    assert list(map(repr, typed)) == list(map(repr, labels))


def test_a_saved_model_whose_classes_are_numbers_predicts_numbers(finished):
    card = finished.root / "artifacts/05_evaluation/model/model.json"
    as_words = netgain.load(finished.root).predict(table_in(finished), "linear").y
    card.write_text(card.read_text().replace('"no"', '"-1"').replace('"yes"', '"200"'))
    as_numbers = netgain.load(finished.root).predict(table_in(finished), "linear").y
    pd.testing.assert_series_equal(as_numbers, as_words.map({"no": -1, "yes": 200}))
    card.write_text(card.read_text().replace('"label_type": null', '"label_type": "text"'))
    assert set(netgain.load(finished.root).predict(table_in(finished), "linear").y) == {"-1", "200"}


def test_the_encoding_of_new_rows_can_be_stated_after_training(finished):
    new = finished.root / "new.csv"
    table_in(finished).head(5).assign(colour="赤みどり").to_csv(new, index=False, encoding="shift_jis")
    arguments = ("predict", new, "--out", finished.root / "out.csv", "--model", "linear")
    assert "line 2" in finished.netgain(*arguments, status=2)
    assert "5 predictions" in finished.netgain(*arguments, "--set", "data.encoding=shift_jis")


def test_chunks_give_the_same_predictions(finished, monkeypatch):
    model, table = netgain.load(finished.root), table_in(finished).head(50)
    whole = model.predict(table)
    monkeypatch.setattr("netgain.serving.final_models.CHUNK_CELLS", 100)
    pd.testing.assert_frame_equal(model.predict(table), whole, atol=1e-6)


def test_new_levels_and_new_gaps_are_predicted_and_counted(finished):
    table = table_in(finished).head(5)
    table.loc[:1, "colour"], table.loc[2:, "a"] = "mauve", np.nan
    out, said = predicted(finished, table)
    assert out.probability_yes.between(0, 1).all()
    assert "'colour': 2 rows with a level" in said
    assert "'a': 3 missing values" in said


def test_like_follows_the_samples_order(finished):
    table = table_in(finished).head(20).drop(columns="y").assign(Id=range(100, 120))
    pd.DataFrame({"Id": table.Id[::-1], "y": "no"}).to_csv(finished.root / "sample.csv", index=False)
    plain, _ = predicted(finished, table, "--model", "network")
    out, said = predicted(finished, table, "--like", finished.root / "sample.csv")
    assert out.to_dict("list") == {"Id": list(table.Id[::-1]), "y": list(plain.y[::-1])}
    assert "holds labels" in said


def test_mistakes_are_named_and_nothing_is_overwritten(finished):
    new, table = finished.root / "new.csv", finished.root / "table.csv"
    table_in(finished).drop(columns="b").to_csv(new, index=False)
    before, out = (new.read_bytes(), table.read_bytes()), finished.root / "out.csv"
    assert "'b'" in finished.netgain("predict", new, "--out", out, status=2)
    assert "boosting" in finished.netgain("predict", table, "--out", out, "--model", "forest", status=2)
    for path in (new, table):
        assert "overwrite" in finished.netgain("predict", new, "--out", path, status=2)
    assert "Try" in finished.netgain("predict", table, "--out", finished.report_file("results.json"), status=2)
    with pytest.raises(UserError, match="not as Series"):
        netgain.load(finished.root).predict(table_in(finished).iloc[0])
    assert (new.read_bytes(), table.read_bytes()) == before
    assert not out.exists()


@pytest.mark.parametrize("change", [{"target": "colour"}, {"path": "other.csv"}])
def test_a_model_of_another_table_or_target_is_refused(finished, change):
    finished.configure(data=change)
    said = finished.netgain("predict", finished.root / "table.csv", "--out", finished.root / "out.csv", status=2)
    assert "predicts y from table.csv" in said


def test_changed_data_and_settings_are_mentioned(finished):
    table = table_in(finished)
    assert "has changed" not in predicted(finished, table)[1]
    table.head(200).to_csv(finished.root / "table.csv", index=False)
    finished.configure(costs={"false_negative": 3})
    said = predicted(finished, table)[1]
    assert "has changed" in said
    assert "other settings" in said


def test_a_model_file_that_holds_a_pickle_or_is_cut_short_is_refused(finished):
    _, linear, boosting = sorted(finished.root.glob("artifacts/05_evaluation/model/baseline_*.npz"))
    np.savez(linear, link=np.array([{"an": "object"}], dtype=object))
    boosting.write_bytes(boosting.read_bytes()[:200])
    for model in ("linear", "boosting"):
        arguments = (finished.root / "table.csv", "--out", finished.root / "out.csv", "--model", model)
        assert "damaged" in finished.netgain("predict", *arguments, status=2)


def test_boosting_predicts_without_the_slow_imports(finished):
    script = (
        "import sys, netgain; assert 'pandas' not in sys.modules; netgain.load().predict('table.csv', 'boosting');"
        "assert not {'sklearn', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=finished.root, check=True)
