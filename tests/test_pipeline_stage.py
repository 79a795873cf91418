"""Stage 00 as a whole, above all with the team's own modules."""

import json
import runpy
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.loading import load_study
from netgain.data.columns import Schema
from netgain.data.encoded import load_matrices, read_features
from netgain.data.folds import Folds
from netgain.data.parts import read_part
from netgain.data.reading import read_table
from netgain.data.team.source_files import module_files
from netgain.results.pipeline import PipelineResult
from netgain.serving.saved_model import with_transformer

MAIN = runpy.run_path(str(Path(__file__).parents[1] / "code" / "00_pipeline.py"))["main"]

EDA = """
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler

from cleaning import clean

def split():
    frame = clean(pd.read_csv("{path}"))
    frame["band"] = pd.cut(frame.age, [0, 30, 50, 99], labels=["young", "middle", "old"])
    frame["bracket"] = pd.cut(frame.income, [0, 1, 99])
    frame["wait"] = pd.to_timedelta(frame.age, "h")
    frame["floor"] = frame.floor.astype("category")
    return train_test_split(frame.drop(columns="y"), frame.y, random_state=7, stratify=frame.y)

def month(frame):
    return frame.day.str[5:7].astype(int).to_frame()

def transformer():
    return make_column_transformer(
        (StandardScaler(), make_column_selector("^(?!id)", dtype_include="int64")),
        (SimpleImputer(), ["income"]),
        (OrdinalEncoder(categories=[[" low", " high"]]), ["level"]),
        (make_pipeline(SimpleImputer(missing_values="?", strategy="most_frequent"), OneHotEncoder()), ["job"]),
        (OneHotEncoder(categories=[[1, 2, 10]]), ["floor"]),
        (FunctionTransformer(lambda frame: frame.band.cat.codes.to_frame()), ["band"]),
        (FunctionTransformer(lambda frame: frame.bracket.cat.codes.to_frame()), ["bracket"]),
        (FunctionTransformer(lambda frame: frame.floor.cat.codes.to_frame()), ["floor"]),
        (FunctionTransformer(lambda frame: frame.wait.dt.seconds.to_frame()), ["wait"]),
        (FunctionTransformer(lambda frame: ~frame), ["member"]),
        (FunctionTransformer(month), ["day"]),
        ("drop", ["id"]),
        sparse_threshold=0,
    )
"""
TEAM = {
    "split": {"function": "eda/code/eda.py:split", "folds": 2},
    "features": {"transformer": "eda/code/eda.py:transformer"},
}


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setitem(MAIN.__globals__, "draw_figures", lambda study, result: None)


def people(rows=200, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "age": rng.integers(15, 80, rows),
            "income": np.where(rng.random(rows) < 0.1, np.nan, rng.lognormal(size=rows).round(2)),
            "level": rng.choice([" low", " high"], rows),
            "job": rng.choice(["cook", "nurse", "nurse", "?"], rows),
            "floor": rng.choice([1, 2, 10], rows),
            "member": rng.random(rows) < 0.5,
            "day": (pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(360, size=rows), "D")).astype(str),
            "y": rng.choice(["no", "no", "yes"], rows),
        }
    )


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text))


def run(folder, data=None, **config):
    write(folder / "config.yaml", json.dumps({"data": {"target": "y", **(data or {})}, **config}))
    study = load_study(folder / "config.yaml")
    MAIN(study)
    return study, study.load(PipelineResult)


def team_repository(folder, path="table.csv"):
    write(folder / "eda/code/eda.py", EDA.format(path=path))
    write(folder / "eda/code/cleaning.py", "def clean(frame):\n    return frame[frame.age >= 18]\n")
    people().to_csv(folder / "table.csv", index=False)


@pytest.mark.parametrize("path", ["table.csv", "../../table.csv"])
def test_the_teams_pipeline_gives_what_it_gives_in_their_hands(tmp_path, monkeypatch, path):
    team_repository(tmp_path, path)
    study, result = run(tmp_path, **TEAM)
    folder = study.folder("00")
    assert not list(tmp_path.rglob("__pycache__"))
    assert "cleaning" not in sys.modules
    assert json.loads((folder / "inputs.json").read_text()) == ["table.csv"]
    assert [file.name for file in module_files(tmp_path, study.config)] == ["eda.py", "cleaning.py"]
    assert "id" not in [column.name for column in result.columns]

    monkeypatch.chdir(tmp_path if path == "table.csv" else tmp_path / "eda/code")
    monkeypatch.syspath_prepend(tmp_path / "eda/code")
    theirs = runpy.run_path(str(tmp_path / "eda/code/eda.py"))
    del sys.modules["cleaning"]
    x_train, x_test, _, _ = theirs["split"]()
    split = pd.read_csv(folder / "split.csv", index_col="row")
    assert list(split.index[split.part == "test"]) == sorted(x_test.index)
    fold_of, fitted = split.fold.dropna(), []
    for fold, data in enumerate(load_matrices(folder)["plain"]):  # each fold has a fit of its own
        fitted.append(theirs["transformer"]().fit(x_train.loc[fold_of.index[fold_of != fold]]))
        expected = fitted[fold].transform(x_train.loc[fold_of.index[fold_of == fold]])
        np.testing.assert_allclose(data.x_validation, expected, rtol=1e-6)

    # A new file, as `predict` reads it: text, and without the column that was left out.
    x_test.drop(columns="id").assign(wait=x_test.age).to_csv(tmp_path / "new.csv", index=False)
    schema = Schema.model_validate_json((folder / "schema.json").read_text())
    new, _ = schema.parse(read_table("new.csv", study.config.data, root=tmp_path).cells)
    refitted = with_transformer(study, read_features(folder), Folds.load(folder), folder)
    for features, own in zip(refitted, fitted, strict=True):
        np.testing.assert_allclose(features.transform(new, "plain"), own.transform(x_test), rtol=1e-6)
        np.testing.assert_allclose(features.transform(new[:1], "plain"), own.transform(x_test[:1]), rtol=1e-6)


def test_the_table_keeps_its_name_when_a_function_splits_it(tmp_path):
    team_repository(tmp_path)
    assert run(tmp_path, {"path": "table.csv"}, **TEAM)[1].identity.name == "table.csv"


def test_arrays_without_a_seed_work_and_repeat(tmp_path):
    module = """
        import numpy as np
        from sklearn.model_selection import train_test_split
        from sklearn.preprocessing import FunctionTransformer
        from . import sizes

        def split():
            return train_test_split(np.random.rand(sizes.ROWS, 3), np.random.rand(sizes.ROWS))

        scale = FunctionTransformer(lambda x: 2 * x[:, :2])
    """
    write(tmp_path / "m.py", module)
    write(tmp_path / "sizes.py", "ROWS = 80")
    config = {"split": {"function": "m.py:split"}, "features": {"transformer": "m.py:scale"}}
    study, result = run(tmp_path, **config)
    assert (result.rows.test, result.encodings[0].width) == (20, 2)
    assert run(tmp_path, **config)[1] == result
    write(tmp_path / "sizes.py", "ROWS = 100")
    assert run(tmp_path, **config)[1].rows.test == 25
    assert [file.name for file in module_files(tmp_path, study.config)] == ["m.py", "sizes.py"]


def test_a_transformer_alone_gets_the_dtypes_that_pandas_reads(tmp_path):
    people().to_csv(tmp_path / "t.csv", index=False)
    module = """
        from sklearn.preprocessing import FunctionTransformer

        def make():
            return FunctionTransformer(lambda frame: frame.select_dtypes(["int64", "bool"]))
    """
    write(tmp_path / "m.py", module)
    _, result = run(tmp_path, {"path": "t.csv"}, features={"transformer": "m.py:make"})
    assert result.encodings[0].width == 4
    assert {column.name for column in result.columns} == {"id", "age", "floor", "member"}
    assert [finding.columns for finding in result.findings if finding.kind == "identifier_used"] == [("id",)]


def test_a_column_that_only_shapes_the_transformers_fit_is_kept(tmp_path):
    people()[["age", "floor", "y"]].to_csv(tmp_path / "t.csv", index=False)
    module = """
        from sklearn.base import BaseEstimator, TransformerMixin

        class Centre(TransformerMixin, BaseEstimator):
            def fit(self, frame, y=None):
                self.mean_ = frame.floor.mean()
                return self

            def transform(self, frame):
                return frame[["age"]] - self.mean_
    """
    write(tmp_path / "m.py", module)
    _, result = run(tmp_path, {"path": "t.csv"}, features={"transformer": "m.py:Centre"})
    assert {column.name for column in result.columns} == {"age", "floor"}


@pytest.mark.parametrize(
    ("module", "message"),
    [
        ("import a_package_that_is_absent", "imports a_package_that_is_absent in m.py, line 1"),
        ("def split():\n    return {}['age']", "failed in m.py, line 2: KeyError: 'age'"),
        ("def split(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("def load(): pass", "no split. It defines: load"),
        ("def split(): return 1, 2", "but returns 2 values"),
        ("def split(path): pass", "no arguments"),
        ("def split(): return [[1, 2]] * 9, [0] * 9, [[1, 2]] * 3, [0] * 3", "in that order"),
        ("def split(): open('absent.csv')", "(?s)absent.csv.* tried from"),
    ],
)
def test_a_fault_in_their_code_is_one_clear_message(tmp_path, module, message):
    write(tmp_path / "m.py", module)
    with pytest.raises(UserError, match=message):
        run(tmp_path, split={"function": "m.py:split"})


@pytest.mark.parametrize("split", [{"column": "side"}, {"column": "side", "group": "floor2"}, {"time": "when"}])
def test_nothing_that_later_stages_read_depends_on_the_test_rows(tmp_path, split):
    rows = np.arange(200)
    frame = people().assign(side=np.where(rows >= 160, "test", "train"), floor2=rows % 23, when=rows, flat=1)
    changed = frame.astype(object)
    changed.loc[160:, ["id", "age", "income", "level", "job", "floor", "member", "day", "flat"]] = "other"
    changed.loc[160:, "y"] = ["YES"] * 39 + ["NO"]

    outputs = []
    for name, table in (("a", frame), ("b", changed)):
        (tmp_path / name).mkdir()
        table.to_csv(tmp_path / name / "t.csv", index=False)
        study, result = run(tmp_path / name, {"path": "t.csv", "drop": ["side"]}, split=split)
        files = [path for path in sorted(study.folder("00").rglob("*.*")) if path.name != "result.json"]
        outputs.append(([path.read_bytes() for path in files], result.model_dump(exclude={"identity", "findings"})))
        assert not {"side", split.get("group")} & set(read_part(study.sealed_folder).features)
    assert outputs[0] == outputs[1]


def test_adult_has_the_reference_split_and_only_its_known_quirks(tmp_path):
    path = Path(__file__).parents[1] / "data" / "adult.csv.gz"
    _, result = run(tmp_path, {"path": str(path), "target": "income"})
    assert tuple(result.rows.model_dump().values()) == (31_258, 7_815, 9_769)
    assert result.task.classes == ("<=50K", ">50K")
    assert [finding.kind for finding in result.findings] == ["sentinel", "duplicates"]
