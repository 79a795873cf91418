import hashlib

import numpy as np
import pandas as pd
import pytest
import yaml
from pydantic import ValidationError
from sklearn.model_selection import GroupShuffleSplit, train_test_split

from netgain.base.errors import UserError
from netgain.config.data import DataConfig, SplitConfig
from netgain.config.schema import Config
from netgain.data.columns import infer_schema
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows
from netgain.selection.folds import make_folds


def table(rows=120, labels=("no", "yes"), seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame({"x": rng.normal(size=rows).round(4), "y": rng.choice(labels, rows)})


def split_of(folder, frame, *, seed=42, data=None, recorded=(), **split):
    frame.to_csv(folder / "t.csv", index=False)
    config = Config(data={"path": "t.csv", "target": "y", **(data or {})}, split=split)
    return make_split(read_rows(folder, config), seed=seed, recorded=recorded)


def rows_of(split):
    return [side.cells.index.tolist() for side in (split.train, split.validation, split.test)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "labels", [("b", "b", "a"), ("a", "a", "b"), (10, 9, 2), (-1, 1, 1), (True, False), ("a", "B", "c"), None]
)
def test_the_default_is_scikit_learns_split_of_the_raw_labels(tmp_path, labels, seed):
    frame = table(labels=labels or np.linspace(0, 1, 99), seed=seed)
    rest, test = train_test_split(frame, test_size=0.3, random_state=seed, stratify=labels and frame.y)
    train, validation = train_test_split(rest, test_size=0.2, random_state=seed, stratify=labels and rest.y)
    assert rows_of(split_of(tmp_path, frame, seed=seed, test=0.3)) == [
        sorted(part.index) for part in (train, validation, test)
    ]


def test_rows_without_a_target_are_as_if_the_file_lacked_them(tmp_path):
    frame = table()
    frame.loc[[0, 7, 50], "y"] = None
    clean = frame.dropna()
    with_gaps, without = split_of(tmp_path, frame), split_of(tmp_path, clean)
    assert rows_of(with_gaps) == [clean.index[rows].tolist() for rows in rows_of(without)]
    folds = make_folds(
        with_gaps,
        infer_schema(with_gaps.train.cells[["x"]], DataConfig(path="t.csv", target="y")),
        SplitConfig(),
        seed=0,
    )
    with_gaps.save(tmp_path / "split.csv", folds)
    saved = pd.read_csv(tmp_path / "split.csv")
    assert (list(saved), saved.row.tolist()) == (["row", "part", "fold"], clean.index.tolist())
    assert saved.groupby("part").fold.agg(lambda fold: set(fold.dropna())).to_dict() == {
        "test": set(),
        "train": {1, 2, 3, 4},
        "validation": {0},
    }


def test_groups_follow_scikit_learn_and_stay_on_one_side(tmp_path):
    frame = table().assign(patient=np.random.default_rng(1).integers(30, size=120))
    split = split_of(tmp_path, frame, group="Patient")
    _, expected = next(GroupShuffleSplit(test_size=0.2, random_state=42).split(frame, groups=frame.patient))
    assert rows_of(split)[2] == expected.tolist()
    assert (split.parts.groupby(frame.patient).nunique() == 1).all()
    assert split.test.groups.tolist() == pd.factorize(frame.patient[expected])[0].tolist()


def patients(ill, rows=120):
    patient = np.arange(rows) // 4
    return table(rows).assign(patient=patient, y=np.where(patient < ill, "ill", "well"))


@pytest.mark.parametrize("seed", range(6))
def test_a_class_of_three_groups_reaches_every_part(tmp_path, seed):
    frame = patients(ill=3)
    parts = split_of(tmp_path, frame, seed=seed, group="patient").parts
    assert (parts.groupby(frame.patient).nunique() == 1).all()
    assert parts[frame.y == "ill"].value_counts().tolist() == [4, 4, 4]
    assert 20 <= (parts == "test").sum() <= 28


def test_a_short_class_redraws_the_groups_unless_their_test_rows_were_scored(tmp_path):
    frame = patients(ill=0).assign(y=np.repeat(["rare"] * 3 + ["a", "b", "c"] * 9, 4))
    draw = GroupShuffleSplit(test_size=0.2, random_state=42)
    rest, test = next(draw.split(frame, groups=frame.patient))
    validation = rest[next(draw.split(rest, groups=frame.patient[rest]))[1]]
    assert "rare" not in set(frame.y[test])
    parts = np.select([frame.index.isin(test), frame.index.isin(validation)], ["te", "va"], "tr")
    digest = hashlib.sha256("".join(parts).encode()).hexdigest()

    assert rows_of(split_of(tmp_path, frame, group="patient", recorded={digest}))[2] == test.tolist()
    fresh = split_of(tmp_path, frame, group="patient")
    assert fresh.summary.stratified
    assert (fresh.parts.groupby(frame.y).nunique() == 3).all()


@pytest.mark.parametrize("seed", range(3))
def test_time_puts_later_rows_in_later_parts_and_never_cuts_a_tie(tmp_path, seed):
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.random.default_rng(seed).integers(60, size=200), "D")
    split = split_of(tmp_path, table(200).assign(day=days.strftime("%d/%m/%Y")), time="day")
    train, validation, test = (days[rows] for rows in rows_of(split))
    assert train.max() < validation.min() <= validation.max() < test.min()
    assert abs(len(test) - 40) <= 5
    spans = pd.Series(test).groupby(split.test.groups).agg(["min", "max"])
    assert len(spans) > 3
    assert (spans["max"].to_numpy()[:-1] < spans["min"].to_numpy()[1:]).all()


def test_rows_without_a_time_are_left_out_of_a_split_by_time(tmp_path):
    assert split_of(tmp_path, table().assign(t=[None, *range(119)]), time="t").parts.index[0] == 1


def test_equal_rows_can_be_kept_together(tmp_path):
    frame = pd.concat([table(60)] * 2, ignore_index=True)
    assert (split_of(tmp_path, frame, duplicates="together").parts.groupby(frame.x).nunique() == 1).all()


def test_a_column_gives_the_test_rows_and_time_the_validation_rows(tmp_path):
    frame = table(100).assign(side=["Test"] * 20 + ["train"] * 80, t=range(100))
    split = split_of(tmp_path, frame, column="side", time="t")
    assert rows_of(split) == [list(range(20, 84)), list(range(84, 100)), list(range(20))]
    assert (split.summary.rule, split.summary.validation_rule) == ("column", "time")


def test_the_mapping_printed_for_a_test_files_labels_works_when_pasted(tmp_path):
    labels = ("<=50K", ">50K")
    test = table(30, labels, seed=1)
    test.assign(y=test.y + ".")[["y", "x"]].to_csv(tmp_path / "test.csv", index=False)
    with pytest.raises(UserError, match="labels differ") as error:
        split_of(tmp_path, table(labels=labels), file="test.csv")
    split = split_of(
        tmp_path, table(labels=labels), file="test.csv", data=yaml.safe_load(str(error.value).split("\n")[1])
    )
    assert rows_of(split)[2] == list(range(120, 150))
    assert [split.target.task.classes[label] for label in split.test.target] == test.y.tolist()


def test_a_competitions_test_file_is_sent_to_predict(tmp_path):
    table()[["x"]].to_csv(tmp_path / "test.csv", index=False)
    with pytest.raises(UserError, match=r"netgain predict test\.csv"):
        split_of(tmp_path, table(), file="test.csv")


@pytest.mark.parametrize(
    ("frame", "split", "message"),
    [
        (table(8), {}, "has 8 rows"),
        (table().assign(g="one"), {"group": "g"}, "120 rows in 1 group"),
        (table().assign(s="dev"), {"column": "s"}, "it says dev"),
        (table().assign(s="train"), {"column": "s"}, "test part has 0 rows"),
        (table().assign(t="soon"), {"time": "t"}, "dates or numbers"),
        (table().assign(t=["later", *range(119)]), {"time": "t"}, "in 1 row, where it says later"),
        (table().assign(y=["a"] * 117 + ["b"] * 3), {"validation": 0.1}, "class b .* out of its validation part"),
        (table().assign(y=[0] * 117 + [0.5, 1.5, 2.5], t=range(120)), {"time": "t"}, "has one value only"),
        (table().assign(y=[0] * 90 + [*range(30)], t=range(120)), {"time": "t"}, "is 0 in all 77 training rows"),
        (table(), {"group": "y"}, "names the target"),
    ],
)
def test_an_impossible_split_is_explained(tmp_path, frame, split, message):
    with pytest.raises(UserError, match=message):
        split_of(tmp_path, frame, **split)


@pytest.mark.parametrize(
    "split", [{"column": "a", "file": "b"}, {"group": "a", "time": "b"}, {"function": "a.py:b", "test": 0.3}]
)
def test_conflicting_rules_are_refused_up_front(split):
    with pytest.raises(ValidationError, match="one of them"):
        Config(data={"path": "t.csv", "target": "y"}, split=split)
