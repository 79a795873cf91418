import pytest

from netgain.data.team.columns import TeamColumn, TeamColumns
from netgain.data.team.transformer import load_transformer
from netgain.evaluation.engineered import find_engineered

MODULE = """
import numpy as np, pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, PolynomialFeatures, StandardScaler

def add(frame):
    return frame.assign(b_times_c=frame.b * frame.c, sign=np.where(frame.a > 0, "up", "down"))

def pipeline():
    columns = [("num", StandardScaler(), ["a", "b", "c", "b_times_c"]), ("cat", OneHotEncoder(), ["colour", "sign"])]
    return make_pipeline(FunctionTransformer(add), ColumnTransformer(columns), StandardScaler())

def branch():
    product = FunctionTransformer(lambda frame: frame.prod(axis=1).to_numpy()[:, None])
    columns = [("product", product, ["b", "c"]), ("cat", OneHotEncoder(), ["colour"])]
    return ColumnTransformer(columns, remainder="passthrough")

polynomial = ColumnTransformer([("terms", PolynomialFeatures(interaction_only=True), ["b", "c"])])
frame = FunctionTransformer(lambda frame: pd.get_dummies(frame).assign(a_high=frame.a > 1))
array = FunctionTransformer(lambda frame: np.column_stack([frame.a, frame.b * frame.c]))
"""


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pipeline", {"b_times_c": (True, ("b", "c"), [3]), "sign": (True, ("a",), [7, 8])}),
        ("branch", {"product": (True, ("b", "c"), [0])}),
        ("polynomial", {"b c": (True, ("b", "c"), [3])}),
        ("frame", {"a_high": (True, ("a",), [6])}),
        ("array", {"b, c": (False, ("b", "c"), [1])}),
    ],
)
def test_what_a_transformer_adds_is_found_however_it_is_written(tmp_path, table_of, name, expected):
    (tmp_path / "eda.py").write_text(MODULE)
    table = table_of("regression").astype({"colour": "category"})
    y = table.pop("y").to_numpy()
    columns = [TeamColumn(name=one, label=one, dtype="float64", stand_in=0.0) for one in "abc"]
    columns.append(TeamColumn(name="colour", label="colour", dtype="object", stand_in="red"))
    TeamColumns(columns=columns, as_array=False).save(tmp_path)
    found = find_engineered(load_transformer(tmp_path, f"eda.py:{name}", tmp_path).fit(table, y), table)
    assert {key: (one.is_named, one.sources, one.outputs) for key, one in found.items()} == expected


def test_an_engineered_feature_gets_its_importance_in_every_fold(tmp_path, study_at, table_of):
    table = table_of("regression")
    study = study_at(
        tmp_path, table.assign(y=table.b * table.c + table.y / 10), features={"transformer": "eda.py:pipeline"}
    )
    (tmp_path / "eda.py").write_text(MODULE)
    study.configure(training={"epochs": 40, "batch_size": 32})
    study.configure(split={"folds": 2}, analysis={"eda_ranking": ["sign", "b_times_c"]}).netgain("run", "--draft")
    analysis = study.results(draft=True)["analysis"]
    product, sign = analysis["engineered"]
    assert (product["name"], sign["name"]) == ("b_times_c", "sign")
    assert product["mean"] > 0.3 > 0.1 > abs(sign["mean"])
    assert [(one["status"], one["rank"]) for one in analysis["eda"]["columns"]] == [
        ("engineered", 2),
        ("engineered", 1),
    ]
