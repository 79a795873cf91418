"""Tables whose right verdict is known, through the whole pipeline."""

import json

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def verdict_for(tmp_path, study_at):
    def run(labels):
        rng = np.random.default_rng(1)
        x = rng.normal(size=(1500, 6)).round(4)
        table = pd.DataFrame(x).add_prefix("x").assign(y=labels(x.T, rng).astype(int))
        study = study_at(tmp_path, table, training={"epochs": 25}, evaluation={"seeds": 3})
        study.netgain("run")
        return study.results(), " ".join(study.report().split())

    return run


def test_with_an_interaction_the_network_beats_the_linear_model(verdict_for):
    results, _ = verdict_for(lambda x, _: x[0] + x[1] * x[2] > 0)
    assert results["gaps"]["linear"]["low"] > 0.05


def test_with_a_linear_truth_the_report_ships_the_linear_model(verdict_for):
    results, report = verdict_for(lambda x, rng: x[0] - x[1] + 0.5 * x[2] + rng.logistic(size=x.shape[1]) > 0)
    assert results["ship"] == "linear"
    assert "Ship logistic regression" in report


def test_with_shuffled_labels_the_report_says_that_nothing_was_learned(verdict_for):
    results, report = verdict_for(lambda x, rng: rng.permutation(x[0] + x[1] * x[2] > 0))
    assert results["ship"] == "dummy"
    assert "Nothing was learned" in report


def test_stages_01_to_04_do_not_depend_on_the_test_rows(tmp_path, study_at, table_of):
    table = table_of().assign(part=np.where(np.arange(300) % 5 == 0, "test", "train"))
    other = table_of(seed=1).assign(colour="mauve", a=lambda rows: rows.a * 1000 + 7, b=np.nan, part="test")
    other["y"] = table.y.map({"yes": "no", "no": "yes"})
    outputs = []
    for name, rows in (("real", table), ("replaced", table.mask(table.part == "test", other, axis=0))):
        study = study_at(
            tmp_path / name, rows, split={"column": "part"}, features={"encodings": ["plain", "piecewise"]}
        )
        study.netgain("run", "04")
        files = study.root.glob("artifacts/0[1-4]_*/[!.]*.*")
        outputs.append({path.relative_to(study.root): path.read_bytes() for path in files})
        outputs.append(json.loads((study.root / "artifacts/00_pipeline/result.json").read_bytes())["identity"])
    real, real_identity, replaced, replaced_identity = outputs
    assert real_identity["table_digest"] != replaced_identity["table_digest"]
    assert len(real) >= 8
    assert real == replaced
