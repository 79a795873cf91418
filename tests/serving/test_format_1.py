"""Studies that release 0.2.0 wrote.

Their networks have two members each: GELU with BatchNorm, and tanh with LayerNorm. Of those in `format-1-scratch`, only
what their from-scratch baselines need is kept.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import netgain
from netgain.base.errors import UserError
from netgain.commands.verify import verify
from netgain.config.loading import load_study
from netgain.report.document import render_markdown
from netgain.report.results import matches_checksum, read_results


def stored(kind, tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "stored" / f"format-1-{kind}", tmp_path / "study")


@pytest.mark.parametrize(("kind", "extra"), [("multiclass", ["knn"]), ("regression", [])])
def test_each_model_predicts_as_it_did_and_the_same_one_ships(kind, extra, tmp_path):
    root = stored(kind, tmp_path)
    model, ship = netgain.load(root), read_results(root / "results.json").ship
    for name in ("network", "dummy", "linear", "boosting", "ship", *extra):
        expected = pd.read_csv(root / f"{ship if name == 'ship' else name}.csv", index_col="row").rename_axis(None)
        predicted = model.predict(root / "table.csv", name).head(len(expected))
        pd.testing.assert_frame_equal(predicted, expected, check_dtype=False, check_index_type=False, atol=1e-5)


@pytest.mark.parametrize("kind", ["binary", "multiclass", "regression"])
def test_each_from_scratch_baseline_is_fitted_again_as_that_release_fitted_it(kind, tmp_path):
    root = stored(f"scratch/{kind}", tmp_path)
    model = netgain.load(root)
    for name, rows in pd.read_csv(root / "predicted.csv").groupby("model"):
        expected = rows.drop(columns=["model", "row"]).reset_index(drop=True)
        pd.testing.assert_frame_equal(model.predict(root / "new.csv", name), expected, rtol=0, atol=1e-5, obj=name)
    assert "rows themselves" in " ".join(model.contents)


@pytest.mark.parametrize(("kind", "steps"), [("multiclass", "BatchNorm GELU"), ("regression", "LayerNorm tanh")])
def test_the_results_open_whole(kind, steps, tmp_path):
    path = stored(kind, tmp_path) / "results.json"
    old, results = json.loads(path.read_bytes()), read_results(path)
    new, network = results.model_dump(mode="json"), results.evaluation.architecture
    assert matches_checksum(path)
    assert all(new[key] == old[key] for key in ("rows", "test", "gaps", "verdict", "criterion_met", "ship", "looks"))
    assert (network.kinds, 2 * network.parameters) == (["Linear", *steps.split()], old["evaluation"]["parameters"])
    assert "Each seed trains 2 such networks" in render_markdown(results, load_study(path.parent))


def test_verify_asks_for_a_run_before_it_scores_any_row(tmp_path, capsys):
    root = stored("regression", tmp_path)
    (root / "docs/projects/regression").mkdir(parents=True)
    shutil.move(root / "results.json", root / "docs/projects/regression")
    assert not verify(load_study(root))
    assert "an earlier release" in capsys.readouterr().out


@pytest.mark.parametrize(("kind", "message"), [("multiclass", "holds classes"), ("regression", "0.2.0")])
def test_an_interval_is_refused_with_the_reason(kind, message, tmp_path):
    root = stored(kind, tmp_path)
    with pytest.raises(UserError, match=message):
        netgain.load(root).predict(root / "table.csv", "linear", interval=0.9)
