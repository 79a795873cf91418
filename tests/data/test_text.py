import json

import numpy as np
import pandas as pd
import pytest

from netgain.base.task import Task
from netgain.config.data import DataConfig
from netgain.config.network import FeaturesConfig
from netgain.data.audit.texts import screen_texts
from netgain.data.columns import infer_schema
from netgain.data.columns.text import STRING
from netgain.data.eda import summarize_columns
from netgain.data.features import Features, StoredFeatures, fit_features
from netgain.data.parts import Part
from netgain.evaluation.ranges import divide, shortener
from netgain.report.cells import condition_text

ROWS = 400
TASK = Task(kind="binary", target="y", classes=("no", "yes"))
FILLER = [a + b for a in "bcdfghjklm" for b in ("ar", "en", "is", "ot", "um")]


def remarks(rng, rows=ROWS):
    return [" ".join(rng.choice(FILLER, rng.integers(5, 12))) for _ in range(rows)]


def read(columns, **keys):
    cells, config = pd.DataFrame(columns).astype(STRING), DataConfig(target="y", **keys)
    schema = infer_schema(cells, config, with_text=True)
    return schema, schema.parse(cells)[0], config


def reviews(seed=0, **keys):
    rng = np.random.default_rng(seed)
    y = rng.integers(2, size=ROWS)
    said = [
        f"{text} {'not good' if label else 'good not'} secret{row}"
        for row, (text, label) in enumerate(zip(remarks(rng), y, strict=True))
    ]
    schema, frame, config = read({"x": rng.normal(size=ROWS), "review": said, "noise": remarks(rng)}, **keys)
    return schema, Part(frame, y), config


def test_text_is_told_from_identifiers_and_categories():
    rng = np.random.default_rng(0)
    columns = {
        "remark": remarks(rng),
        "order": [f"Order A-{row} 2024" for row in range(ROWS)],
        "case_id": remarks(rng),
        "answer": rng.choice(remarks(rng, 6), ROWS),
        "tag": rng.choice(FILLER, ROWS),
    }
    schema = read(columns, types={"Tag": "text"})[0]
    assert [column.name for column in schema.columns if column.kind == "text"] == ["remark", "tag"]


@pytest.mark.parametrize("seed", range(3))
def test_only_a_text_that_helps_is_used(seed):
    _, train, config = reviews(seed)
    names, (finding,) = screen_texts(train, TASK, config, seed=0)
    assert (names, finding.columns) == (["x", "review"], ("noise",))


def test_a_text_that_the_config_names_is_used_and_has_its_own_strength():
    _, train, config = reviews(types={"noise": "text"})
    assert screen_texts(train, TASK, config, seed=0) == (["x", "review", "noise"], [])
    strengths = {column.name: column.strength for column in summarize_columns(train, TASK)}
    assert strengths["review"] > 0.9 > 0.05 > strengths["noise"]


def test_what_is_stored_holds_no_rare_word_and_encodes_one_row_as_in_a_batch():
    schema, train, _ = reviews()
    features = fit_features(train, TASK, FeaturesConfig(), seed=0)
    stored = features.stored.model_dump_json()
    assert "not good" in stored
    assert "secret" not in stored + schema.model_dump_json()

    new = pd.DataFrame({"x": "1", "review": ["NOT good", "good not", None, "¿?"], "noise": None}, dtype=STRING)
    again = Features(StoredFeatures.model_validate_json(stored))
    singly = np.vstack([again.transform(schema.parse(new[row : row + 1])[0], "piecewise") for row in range(4)])
    np.testing.assert_array_equal(singly, features.transform(schema.parse(new)[0], "piecewise"))
    assert np.isfinite(singly).all()


def test_no_training_row_finds_its_own_target_in_its_inputs():
    train = reviews()[1].select(["noise"])
    features = fit_features(train, TASK, FeaturesConfig(), seed=0)
    fitted, crossed = features.transform(train.features, "plain"), features.transform_training(train, "plain")
    assert np.corrcoef(fitted[:, -1], train.target)[0, 1] > 0.3
    assert abs(np.corrcoef(crossed[:, -1], train.target)[0, 1]) < 0.15


def test_a_text_without_common_words_gives_only_its_length():
    frame = read({"note": [f"w{row} " * (1 + row % 3) for row in range(30)]}, types={"note": "text"})[1]
    features = fit_features(Part(frame, np.arange(30) % 2), TASK, FeaturesConfig(), seed=0)
    assert features.summaries[0].width == 1


def test_the_error_analysis_divides_a_text_by_length_and_quotes_its_opening():
    texts = pd.Series(["a b", "c d", "a b c d e", "f g h i j", None], dtype=STRING)
    assert list(map(condition_text, divide(texts, texts, 2).conditions)) == ["2 words", "5 words", "(missing)"]
    assert shortener(texts)("one\ntwo " + "x" * 100) == "one two " + "x" * 52 + "…"


def test_a_table_of_nothing_but_text_with_gaps_passes_the_audit(tmp_path, study_at):
    train = reviews()[1]
    table = train.features[["review"]].assign(y=train.target)
    table.loc[::20, "review"] = None
    study = study_at(tmp_path, table)
    study.netgain("run", "00")
    (column,) = json.loads((tmp_path / "artifacts/00_pipeline/result.json").read_bytes())["columns"]
    assert (column["name"], column["kind"]) == ("review", "text")
