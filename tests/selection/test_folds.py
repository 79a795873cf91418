import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.schema import Config
from netgain.data.columns import infer_schema
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows
from netgain.selection.folds import make_folds


def random_table(seed, rows=None):
    rng = np.random.default_rng(seed)
    rows = rows or rng.integers(40, 300)
    return pd.DataFrame(
        {
            "x": rng.integers(rows // 2, size=rows),
            "person": rng.integers(rng.integers(15, 40), size=rows),
            "day": rng.integers(rng.integers(20, 400), size=rows),
            "y": rng.permutation(np.resize(["a"] * 6 + ["b"] * 3 + ["c"], rows)),
        }
    )


def folds_of(folder, table, **split):
    table.to_csv(folder / "t.csv", index=False)
    config = Config(data={"path": "t.csv", "target": "y"}, split=split)
    split = make_split(read_rows(folder, config), seed=0)
    return make_folds(split, infer_schema(split.train.cells[["x"]], config.data), config.split, seed=0), split.parts


@pytest.mark.parametrize("split", [{}, {"group": "person"}, {"duplicates": "together"}, {"time": "day"}], ids=str)
def test_no_fold_trains_on_what_it_validates_on(tmp_path, split):
    for seed in range(6):
        table = random_table(seed)[["x", *(key for key in split.values() if key != "together"), "y"]]
        folds, parts = folds_of(tmp_path, table, **split, **({"folds": 3} if seed % 2 else {}))
        assert 2 < len(folds) <= 5
        assert list(folds.rows.features.index) == list(parts.index[parts != "test"])
        assert list(folds.validation(0).features.index) == list(parts.index[parts == "validation"])
        assert folds.out_of_fold.features.index.is_unique
        for fold in range(len(folds)):
            train, validation = (table.loc[p.features.index] for p in (folds.training(fold), folds.validation(fold)))
            assert len(train) and len(validation) and not set(train.index) & set(validation.index)
            if "time" in split:
                assert train.day.max() < validation.day.min()
                continue
            assert len(train) + len(validation) == len(folds.rows)
            if split:
                unit = split.get("group", "x")
                assert not set(train[unit]) & set(validation[unit])
            else:
                due = np.bincount(folds.rows.target) / len(folds)
                assert np.abs(np.bincount(folds.validation(fold).target, minlength=3) - due).max() < 1.5


@pytest.mark.parametrize(
    ("rows", "split", "count"), [(100, {}, 5), (100, {"validation": 0.2}, 1), (100, {"folds": 1}, 1), (9000, {}, 1)]
)
def test_folds_are_the_default_for_small_tables_only(tmp_path, rows, split, count):
    assert len(folds_of(tmp_path, random_table(0, rows), **split)[0]) == count


def test_named_validation_rows_stay_a_single_set(tmp_path):
    table = random_table(0, 90).assign(side=np.repeat(["train", "validation", "test"], 30))
    assert len(folds_of(tmp_path, table, column="side")[0]) == 1
    with pytest.raises(UserError, match="names the validation rows"):
        folds_of(tmp_path, table, column="side", folds=3)
