"""Groups, copies and drift, on tables whose names give nothing away."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from netgain.commands.first_audit import first_audit
from netgain.config.schema import Config
from netgain.data.audit import quick_model
from netgain.data.split import make_split
from netgain.data.study_rows import read_rows

N = 600


@pytest.fixture(autouse=True)
def few_trees(monkeypatch):
    monkeypatch.setattr(quick_model, "TREES", 8)


def table(kind):
    """`k` is the column under suspicion."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N, 2)), columns=["a", "b"])
    y, rows = frame.a + rng.normal(0, 0.5, N), np.arange(N)
    group = rng.integers(30 if "subjects" in kind or "category" in kind else 120, size=N)
    effect, trait = (rng.normal(0, 2, 120)[group] for _ in range(2))
    names, days = [f"ж{number}" for number in group], pd.Timestamp("2021-01-01") + pd.to_timedelta(rows, "D")
    few, city = group % 10, np.where(rng.random(N) < 0.6, rows % 8, rng.integers(200, size=N))
    sensors = {name: rng.normal(size=10)[few] + rng.normal(0, 0.05, N) for name in ("p", "q")}
    born = pd.Series(pd.Timestamp("1980-01-01") + pd.to_timedelta(rng.integers(7000, size=N), "D"))
    aged = frame.assign(k=born, y=y + born.rank() / 60)
    frame = {
        "births": aged.assign(k=born - 2 * (born.max() - born)),
        "months of birth": aged.assign(k=(3 * born.dt.year - 4000) * 100 + born.dt.month),
        "sorted births and visits": aged.assign(visit=days[rng.permutation(N)]).sort_values("k"),
        "events over twenty years": aged,
        "weeks": frame.assign(k=days.strftime("%G-W%V"), y=y + rows / 60),
        "five": frame.assign(k=few, **sensors, y=y + 2 * (few * 3 % 5))[few < 5],
        "few": frame.assign(k=few, **sensors, y=y + rng.normal(0, 3, 10)[few]),
        "few stores": frame.assign(k=few, size=few**2 % 7 + 0.5, floor=few**3 % 11, y=y + rng.normal(0, 3, 10)[few]),
        "shuffled periods": frame.assign(k=1 + rows // 10, y=y + rows / 60).sample(frac=1, random_state=0),
        "cities of all sizes": frame.assign(k=[f"c{i}" for i in city], y=y + rng.normal(0, 2, 200)[city]),
        "hours": frame.assign(k=rows % 24, y=y + 4 * np.sin(rows * np.pi / 12)),
        "shuffled years": frame.assign(k=1990 + group // 6, y=y + group / 10),
        "sorted by rooms": frame.assign(k=1 + (group / 50) ** 2 // 1, y=y + (group / 40) ** 2).sort_values("k"),
        "subjects": frame.assign(k=names, trait=trait + rng.normal(0, 0.01, N), y=y + effect),
        "numbered subjects": frame.assign(k=group, trait=trait + rng.normal(0, 0.01, N), y=y + effect),
        "many small groups": frame.assign(k=names, y=y + effect),
        "periods": frame.assign(k=1 + rows // 30, y=y + rows / 60),
        "periods of each store": frame.assign(store=rows // 30, k=rows % 30, y=y + rows % 30 / 3),
        "sorted by a category": frame.assign(k=group, y=y + effect).sort_values("k").assign(row=rows),
        "counter": frame.assign(k=rows, y=y + rows / 60),
        "shuffled dates": frame.assign(k=days, y=y + rows / 60).sample(frac=1, random_state=0),
        "copies": frame.assign(y=y + rng.normal(size=N)).iloc[rng.integers(N // 3, size=N)].assign(k=rows),
        "category": frame.assign(k=names, code=group, y=y + effect),
        "whole numbers": frame.assign(k=group, y=y + group / 10),
        "sorted by a feature": frame.assign(k=18 + rows // 10, row=rows, y=y + rows / 60),
        "sorted by the target": frame.assign(y=y).sort_values("y").assign(k=rows),
        "idle dates": frame.assign(k=days, y=y),
    }[kind]
    return frame.round({"a": 4, "b": 4, "y": 4})


def remarks(folder, frame, data=None, **split):
    frame.to_csv(folder / "t.csv", index=False)
    config = Config(data={"path": "t.csv", "target": "y", **(data or {})}, split=split)
    rows = read_rows(folder, config)
    return "\n".join(first_audit(rows, make_split(rows, seed=0), config)[0])


@pytest.mark.parametrize(
    ("kind", "advice", "fix"),
    [
        ("subjects", "split.group: k ", {"group": "k"}),
        ("numbered subjects", "split.group: k ", {"group": "k"}),
        ("many small groups", "split.group: k ", {"group": "k"}),
        ("few", "split.group: k ", {"group": "k"}),
        ("periods", "split.time: k ", {"time": "k"}),
        ("shuffled periods", "split.time: k ", {"time": "k"}),
        ("periods of each store", "split.time: k ", {"time": "k"}),
        (
            "counter",
            "split.time: k to hold out such rows. For the models to see the trend, also set data.keep: [k]",
            {"time": "k"},
        ),
        ("shuffled dates", "split.time: k ", {"time": "k"}),
        ("events over twenty years", "If k tells an age, as a date of birth does", {"time": "k"}),
        ("weeks", "split.time: k ", {"time": "k"}),
        (
            "copies",
            "split.duplicates: together with data.drop: [k]",
            {"duplicates": "together", "data": {"drop": ["k"]}},
        ),
    ],
)
def test_a_leak_stops_the_run_and_the_key_that_is_named_ends_it(tmp_path, kind, advice, fix):
    said = remarks(tmp_path, table(kind))
    assert all(part in said for part in ("will stop", advice, "split.random"))
    ((flattered, honest),) = re.findall(r"MAE is ([\d.]+) on held-out training rows, but ([\d.]+)", said)
    assert float(honest) > 1.2 * float(flattered)
    assert "quick model" not in remarks(tmp_path, table(kind), **fix)


@pytest.mark.parametrize(
    "kind",
    [
        "category",
        "whole numbers",
        "sorted by a feature",
        "sorted by a category",
        "sorted by the target",
        "idle dates",
        "few stores",
        "cities of all sizes",
        "hours",
    ],
)
def test_an_ordinary_column_is_no_leak(tmp_path, kind):
    assert "quick model" not in remarks(tmp_path, table(kind))


@pytest.mark.parametrize(
    "kind", ["shuffled years", "sorted by rooms", "births", "months of birth", "sorted births and visits"]
)
def test_values_that_need_not_be_times_get_both_figures_and_no_stop(tmp_path, kind):
    said = remarks(tmp_path, table(kind))
    assert "If k tells when a row was recorded" in said
    assert "will stop" not in said


def test_a_handful_of_groups_gets_both_figures_and_a_key_that_works(tmp_path):
    said = remarks(tmp_path, table("five"))
    assert all(part in said for part in ("will have new values of k", "quick model", "split.group: k "))
    assert "will stop" not in said
    assert "quick model" not in remarks(tmp_path, table("five"), group="k")


def test_near_copies_are_a_leak_where_they_cross_the_split(tmp_path):
    rng, source = np.random.default_rng(0), np.arange(N) // 3
    x = rng.normal(size=(N // 3, 4))[source] + rng.normal(0, 0.005, (N, 4))
    frame = pd.DataFrame(x, columns=list("abcd")).assign(y=(x[:, 0] + rng.normal(size=N // 3)[source]).round(3))
    assert all(part in remarks(tmp_path, frame) for part in ("will stop", "near-copies", "split.group"))
    assert "quick model" not in remarks(tmp_path, frame.assign(k=source), group="k")
    mixed, apart = (
        remarks(tmp_path, frame.assign(side=np.where(unit % 5 == 0, "test", "train")), column="side")
        for unit in (frame.index, source)
    )
    assert "the place of this split" in mixed
    assert "validation rows are drawn at random" in apart


def test_the_ranking_losses_average_to_the_error_of_roc_auc():
    rng = np.random.default_rng(0)
    y = (rng.random(N) < 0.9).astype(int)
    scores = (y + rng.normal(size=N)).round(1)
    predicted = np.column_stack([-scores, scores])
    predicted[:100] = np.nan
    assert np.nanmean(quick_model.ranking_losses(y, predicted)) == pytest.approx(
        1 - roc_auc_score(y[100:], scores[100:])
    )


def test_a_dropped_column_still_tells_the_groups_of_a_class(tmp_path):
    frame = table("subjects")
    assert "split.group: k " in remarks(tmp_path, frame.assign(y=frame.y > 0), {"drop": ["k"]})


def test_a_given_split_never_stops_and_is_blamed_only_if_it_mixes_the_groups(tmp_path):
    frame = table("subjects")
    mixed, apart = (
        remarks(tmp_path, frame.assign(side=np.where(is_test, "test", "train")), column="side")
        for is_test in (frame.index % 5 == 0, frame.k.isin(frame.k.unique()[:6]))
    )
    assert "will stop" not in mixed + apart
    assert "the place of this split" in mixed
    assert "validation rows are drawn at random" in apart


def test_drift_that_remains_under_a_group_split_is_told_without_a_stop(tmp_path):
    said = remarks(tmp_path, table("periods").assign(g=np.arange(N) % 50), group="g")
    assert "drifts with k" in said
    assert "will stop" not in said


def test_an_accepted_leak_stands_beside_the_headline_and_a_recorded_look_is_never_stopped(tmp_path, study_at):
    study = study_at(tmp_path, table("subjects"))
    assert "split.group: k " in study.netgain("run", status=2)
    said = study.configure(split={"random": True}).netgain("run")
    (leak,) = study.results()["pipeline"]["leaks"]
    honest = f"{leak['honest']:.3g} on rows with a new"
    report = study.report()
    for place in (said.split("Verdict")[1], report.split("## 0.")[0], report.split("## Results summary")[1]):
        assert honest in place
    assert honest in study.configure(split={"random": False}).netgain("run", "00")
