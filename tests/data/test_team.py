import os
import shutil
import sqlite3
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import netgain
from netgain.base.errors import UserError
from netgain.config.loading import load_study
from netgain.data.team import process as team_process
from netgain.data.team.columns import TeamColumn, TeamColumns
from netgain.data.team.signature import Signature, column_order
from netgain.data.team.split import call_split, returned_digest
from netgain.data.team.transformer import load_transformer
from netgain.run.stamps import stage_inputs

FRAME = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 8)), columns=list("abcdefgh"))
Y = np.arange(60) % 2


def transformer(folder, function):
    """One whose output is `function`, an expression in `frame`."""
    (folder / "m.py").write_text(
        "import os, random, time, numpy as np, pandas as pd\n"
        "from sklearn.preprocessing import FunctionTransformer\n"
        f"make = FunctionTransformer(lambda frame: {function})\n"
    )
    columns = [TeamColumn(name=name, label=name, dtype="float64", stand_in=0.0) for name in FRAME]
    TeamColumns(columns=columns, as_array=False).save(folder)
    return load_transformer(folder, "m.py:make", folder)


def test_sets_have_the_order_of_hash_seed_zero_whatever_this_process_has(tmp_path):
    program = "print(*set('abcdefgh'))"
    done = subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": "0"}, capture_output=True
    )
    output = transformer(tmp_path, "frame[list(set('abcdefgh'))]").fit_transform(FRAME, Y)
    np.testing.assert_array_equal(output, FRAME[done.stdout.decode().split()])


@pytest.mark.parametrize("draw", ["random.random()", "np.random.rand()", "np.random.default_rng().random()"])
def test_a_forgotten_seed_gives_the_same_columns(tmp_path, draw):
    first, again = (transformer(tmp_path, f"frame * {draw}").fit_transform(FRAME, Y) for _ in range(2))
    np.testing.assert_array_equal(first, again)


def test_a_refit_in_another_order_is_put_back_and_one_that_differs_stops(tmp_path):
    first = transformer(tmp_path, "frame").fit(FRAME, Y)
    stored = Signature.model_validate_json(first.signature.model_dump_json())
    permuted = transformer(tmp_path, "frame.iloc[:, ::-1]")
    np.testing.assert_array_equal(permuted.fit_transform(FRAME, Y, stored), FRAME)
    np.testing.assert_array_equal(permuted.transform(FRAME[:1]), FRAME[:1])
    for function in ("frame + time.time() % 1 + 1", "frame.iloc[:, 1:]", "frame[::-1]"):
        with pytest.raises(UserError, match=r"features\.transformer .* other columns than in its first fit"):
            transformer(tmp_path, function).fit_transform(FRAME, Y, stored)


@pytest.mark.parametrize("seed", range(10))
def test_a_signature_allows_rounding_but_not_one_changed_row(seed):
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(500, 6)) * 10.0 ** rng.integers(-6, 9, 6)
    matrix = np.hstack([numbers, np.eye(4)[rng.permutation(500) % 4], np.ones((500, 1))])  # equally common levels
    signature, shuffle = Signature.of(matrix, matrix), rng.permutation(11)
    rounded = matrix.astype(np.float32).astype(float)[:, shuffle]
    assert shuffle[column_order(signature, rounded, rounded)].tolist() == list(range(11))
    changed = matrix.copy()
    changed[rng.integers(500), rng.integers(6, 10)] += 1
    assert column_order(signature, changed, matrix) is None
    assert column_order(signature, matrix, changed) is None


def test_a_fit_outlives_the_teams_process(tmp_path):
    fitted = transformer(tmp_path, "frame * 2").fit(FRAME, Y)
    with pytest.raises(UserError, match="ended its process"):
        team_process.in_team_process(os._exit, 1)
    np.testing.assert_array_equal(fitted.transform(FRAME), FRAME * 2)


def test_a_file_that_only_the_transformer_reads_is_found(tmp_path):
    FRAME.to_parquet(tmp_path / "shift.parquet")
    fitted = transformer(tmp_path, "frame - pd.read_parquet('shift.parquet').mean()").fit(FRAME, Y)
    assert fitted.inputs == ("shift.parquet",)


def test_a_model_saved_without_a_signature_gets_its_columns_in_the_order_of_its_training(tmp_path):
    study = Path(shutil.copytree(Path(__file__).parents[1] / "stored" / "format-1-transformer", tmp_path / "study"))
    for model in ("network", "linear"):
        predicted = netgain.load(study).predict(study / "table.csv", model)
        np.testing.assert_allclose(predicted.y, pd.read_csv(study / f"{model}.csv").y, rtol=1e-5)


def write_sources(folder, frame):
    (folder / "parts").mkdir(exist_ok=True)
    frame.to_parquet(folder / "parts/0.parquet")
    frame.to_csv(folder / "parts.csv", index=False)
    with (connection := sqlite3.connect(folder / "t.db")):
        frame.to_sql("t", connection, if_exists="replace", index=False)
    connection.close()


def write_split(folder, read):
    module = f"""
        import enum, glob, os, sqlite3, pandas as pd, pyarrow.csv, pyarrow.parquet

        def split():
            frame = {read}
            frame.to_parquet("written.parquet")
            return frame[:40].drop(columns="a"), frame[40:].drop(columns="a"), frame.a[:40], frame.a[40:]
    """
    (folder / "m.py").write_text(textwrap.dedent(module))


@pytest.mark.parametrize(
    ("read", "file"),
    [
        ("pd.read_parquet('parts/0.parquet')", "parts/0.parquet"),
        ("pd.read_parquet('parts')", "parts/0.parquet"),
        ("pyarrow.parquet.read_table('parts/0.parquet').to_pandas()", "parts/0.parquet"),
        ("pyarrow.csv.read_csv('parts.csv').to_pandas()", "parts.csv"),
        ("pd.concat(map(pd.read_parquet, glob.glob('parts/*')))", "parts/0.parquet"),
        ("pd.read_sql('select * from t', sqlite3.connect('t.db'))", "t.db"),
        ("pd.read_sql('select * from t', sqlite3.connect('file:t.db?mode=ro', uri=True))", "t.db"),
    ],
)
def test_what_a_split_function_reads_is_listed_and_a_change_in_it_shows(tmp_path, read, file):
    write_sources(tmp_path, FRAME)
    write_split(tmp_path, read)
    assert call_split(tmp_path, "m.py:split", "a").inputs == (file,)
    before = returned_digest(tmp_path, "m.py:split")
    assert returned_digest(tmp_path, "m.py:split") == before
    write_sources(tmp_path, FRAME.assign(h=FRAME.h.where(FRAME.index != 50, 0)))
    assert returned_digest(tmp_path, "m.py:split") != before


def test_a_change_in_the_environment_makes_stage_00_stale(tmp_path, monkeypatch):
    write_sources(tmp_path, FRAME)
    write_split(tmp_path, "pd.read_csv('parts.csv').head(int(os.environ.get('N_ROWS', 60)))")
    (tmp_path / "config.yaml").write_text("data: {target: a}\nsplit: {function: m.py:split}")
    before = stage_inputs(load_study(tmp_path), "00")
    assert stage_inputs(load_study(tmp_path), "00") == before
    monkeypatch.setenv("N_ROWS", "55")
    assert stage_inputs(load_study(tmp_path), "00") != before


def test_values_of_the_teams_own_class_arrive_as_text(tmp_path):
    module = "import enum\nSize = enum.Enum('Size', 'S L')\ndef split(): return [[Size.S]] * 2, [[Size.L]], [0, 1], [1]"
    (tmp_path / "m.py").write_text(module)
    assert call_split(tmp_path, "m.py:split", "y").frame.x0.tolist() == ["Size.S", "Size.S", "Size.L"]
