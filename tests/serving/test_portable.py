"""The model as one file, and as a scikit-learn estimator."""

import copy
import gc
import json
import shutil
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import permutation_importance
from sklearn.metrics import get_scorer, roc_auc_score

import netgain
from netgain.base.files import write_text
from netgain.config.network import FeaturesConfig
from netgain.config.study import SCRIPTS
from netgain.data.features import fit_features
from netgain.data.parts import Part

TEAM_FILES = {
    "mkdocs.yml": "site_name: Course",
    "eda/columns.txt": "a b c",
    "eda/names.py": "NUMBERS = open('eda/columns.txt').read().split()",
    "eda/features.py": """
from sklearn.compose import make_column_transformer
from sklearn.preprocessing import StandardScaler
from eda.names import NUMBERS

def make():
    return make_column_transformer((StandardScaler(), NUMBERS))
""",
    "eda/own/half.py": "def half(x):\n    return x / 2",
    "eda/own/baseline.py": """
from sklearn.linear_model import Ridge
from eda.own.half import half

class Halved(Ridge):
    def predict(self, x):
        return super().predict(half(x))

def make():
    return Halved()
""",
}


@pytest.fixture
def file(finished, tmp_path):
    finished.netgain("save", tmp_path / "model.netgain")
    return tmp_path / "model.netgain"


def test_the_file_predicts_as_the_study_did_once_that_is_gone(finished, file, tmp_path):
    table = pd.read_csv(finished.root / "table.csv")
    expected = {name: netgain.load(finished.root).predict(table, name) for name in ("ship", "network", "boosting")}
    shutil.rmtree(finished.root)
    model = netgain.load(file)
    for name, frame in expected.items():
        pd.testing.assert_frame_equal(model.predict(table, name), frame)
    assert len(repr(model)) < 80
    readme = zipfile.ZipFile(file).read("README.txt").decode()
    assert "no rows of the table" in readme
    assert "will run when its model predicts: network.py" in readme

    table.to_csv(tmp_path / "new.csv", index=False)
    type(finished)(file).netgain("predict", tmp_path / "new.csv", "--out", tmp_path / "out.csv")
    assert list(pd.read_csv(tmp_path / "out.csv").y) == list(expected["ship"].y)

    unpacked = model.saved.unpacked
    del model
    gc.collect()
    assert not unpacked.exists()


def test_a_mistake_with_the_file_gets_one_message(finished, file):
    for call, words in (
        (lambda: netgain.open(file), "only for `netgain predict`"),
        (lambda: netgain.open(finished.root).save(None), "by its path"),
        (lambda: netgain.load(file).estimator(["network"]), "must be one of"),
    ):
        with pytest.raises(netgain.UserError, match=words):
            call()


def test_it_discloses_the_mean_targets_that_it_holds(finished):
    model = netgain.load(finished.root)
    assert "mean target" not in " ".join(model.contents)

    names = Part(pd.DataFrame({"colour": pd.Categorical([f"name {i}" for i in range(80)])}), np.arange(80) % 2)
    features = fit_features(names, model.saved.card.task, FeaturesConfig(), seed=0)
    write_text(model.saved.folder / "fold_0" / "features.json", features.stored.model_dump_json())
    assert "mean target for each value of 'colour'" in " ".join(netgain.load(finished.root).contents)


def test_a_teams_transformer_and_baseline_travel_with_what_they_import_and_read(
    study_at, table_of, tmp_path, monkeypatch
):
    table, home = table_of("regression", 100), tmp_path / "maria"
    monkeypatch.setattr(Path, "home", lambda: home)
    for name, text in TEAM_FILES.items():
        write_text(home / name, text)
    study = study_at(tmp_path / "study", table, baselines={"custom": {"halved": f"{home}/eda/own/baseline.py:make"}})
    study.configure(features={"transformer": "../maria/eda/features.py:make"}).netgain("run", "05")
    expected = {name: netgain.load(study.root).predict(table, name) for name in ("halved", "network")}
    said = study.netgain("save", tmp_path / "m.zip")
    assert all(words in said for words in ("rows themselves", "pickles", "columns.txt whole", "half.py", "names.py"))
    with zipfile.ZipFile(tmp_path / "m.zip") as archive:
        held = b"".join(name.encode() + archive.read(name) for name in archive.namelist())
        assert not any("table.csv" in name for name in archive.namelist())
    assert not any(place.encode() in held for place in ("maria", tmp_path.name, SCRIPTS.as_posix()))
    shutil.rmtree(home)
    shutil.rmtree(study.root)
    for name, frame in expected.items():
        pd.testing.assert_frame_equal(netgain.load(tmp_path / "m.zip").predict(table, name), frame)


def test_save_replaces_only_an_earlier_model(finished, file):
    finished.netgain("save", file)
    assert "not overwritten" in finished.netgain("save", finished.root / "table.csv", status=2)
    assert "is a folder" in finished.netgain("save", finished.root, status=2)
    finished.netgain("clean")
    assert "no trained model" in finished.netgain("save", file, status=2)


@pytest.mark.parametrize("fault", ["cut short", "a table", "member", "root", "transformer", "format"])
def test_a_bad_file_is_refused_and_leaves_nothing_behind(file, tmp_path, monkeypatch, fault):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change = {"root": "../outside", "transformer": "../../outside.py:make", "format": 2}
    if fault in change:
        members["netgain.json"] = json.dumps(json.loads(members["netgain.json"]) | {fault: change[fault]})
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in (members | ({"../outside": ""} if fault == "member" else {})).items():
            archive.writestr(name, content)
    if fault in ("cut short", "a table"):
        file.write_bytes(file.read_bytes()[:500] if fault == "cut short" else b"a,b\n1,2\n")
    with pytest.raises(netgain.UserError, match="is no model that"):
        netgain.load(file)
    assert list(temporary.iterdir()) == []


def test_scikit_learn_scores_the_estimator_also_when_the_positive_class_sorts_first(finished):
    card = finished.root / "artifacts/05_evaluation/model/model.json"
    card.write_text(card.read_text().replace('"no"', '"9"').replace('"yes"', '"1"'))
    table, model = pd.read_csv(finished.root / "table.csv").assign(noise=range(300)), netgain.load(finished.root)
    y, estimator = table.pop("y").map({"no": 9, "yes": 1}), model.estimator("linear")
    predicted = model.predict(table, "linear")
    assert get_scorer("roc_auc")(estimator, table, y) == pytest.approx(roc_auc_score(y == 1, predicted.probability_1))
    np.testing.assert_array_equal(estimator.predict(table[estimator.feature_names_in_].to_numpy()), predicted.y)
    drops = permutation_importance(estimator, table, y, n_repeats=1, random_state=0).importances_mean
    assert (table.columns[drops.argmax()], drops[-1]) == ("a", 0)
    as_shap_has_it = copy.deepcopy(estimator)
    as_shap_has_it.feature_names_in_ = None
    np.testing.assert_array_equal(as_shap_has_it.predict(table.iloc[:, :4].to_numpy()), predicted.y)
    with pytest.raises(netgain.UserError, match="4 columns"):
        estimator.predict(table.to_numpy())


@pytest.mark.parametrize("kind", ["multiclass", "transformer"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_model_of_release_0_2_0_can_be_saved(kind, tmp_path):
    root = shutil.copytree(Path(__file__).parents[1] / "stored" / f"format-1-{kind}", tmp_path / "study")
    netgain.open(root).save(tmp_path / "old.netgain")
    expected = pd.read_csv(root / "network.csv", index_col="row").rename_axis(None)
    predicted = netgain.load(tmp_path / "old.netgain").predict(root / "table.csv", "network").head(len(expected))
    pd.testing.assert_frame_equal(predicted, expected, check_dtype=False, check_index_type=False, atol=1e-5)
