"""What a user stored with an earlier release still opens whole. The files under stored/ are never made again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import netgain
from netgain.config.loading import load_study
from netgain.report.notes import read_notes
from netgain.results.pipeline import PipelineResult
from netgain.run import ledger, runner


@pytest.fixture(params=["format-1"])
def root(request, tmp_path):
    return shutil.copytree(Path(__file__).parent / "stored" / request.param, tmp_path / "study")


@pytest.mark.parametrize("model", ["network", "linear", "boosting"])
def test_a_saved_model_predicts_as_it_did(root, model):
    expected = pd.read_csv(root / f"{model}.csv", index_col="row").rename_axis(None)
    predicted = netgain.load(root).predict(root / "table.csv", model).head(len(expected))
    pd.testing.assert_frame_equal(predicted, expected, check_dtype=False, check_index_type=False, atol=1e-5)


def test_the_config_still_names_the_look_in_the_ledger(root):
    stored = (root / "ledger.json").read_bytes()
    study = runner.run(load_study(root), "00")
    assert ledger.recorded_look(study, study.load(PipelineResult)).outcomes
    assert (root / "ledger.json").read_bytes() == stored
    assert read_notes(study.notes_path).sections == {"3": "They level off."}
