import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from netgain.config.data import DataConfig
from netgain.data.audit import useless_columns
from netgain.data.audit.columns import capped_target, repeated_entities, sentinel_values, thousands_as_decimals
from netgain.data.audit.disguise import find_disguises, strong_columns
from netgain.data.audit.rows import copies_across_split, small_test, time_order
from netgain.data.audit.screening import DisguisedTarget, screen_columns
from netgain.data.eda import strength, summarize_columns
from netgain.data.parts import Part
from netgain.task import Criterion, Task

N = 400
REGRESSION = Task(kind="regression", target="y")
BINARY = Task(kind="binary", target="y", classes=("a", "b"))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def typed(**columns):
    frame = pd.DataFrame(columns)
    return frame.astype({name: "float64" if frame[name].dtype.kind in "if" else "category" for name in frame})


def test_identifiers_are_left_out_and_measurements_are_not(rng):
    frame = typed(
        serial=rng.permutation(N) + 1000,
        code=[f"C-{i}" for i in range(N)],
        userId=rng.integers(10**9, size=N),
        remark=[f"the parcel came after {i} days" for i in range(N)],
        same=np.ones(N),
        nothing=np.full(N, np.nan),
        sorted_weight=np.sort(rng.normal(size=N)),
        population=np.sort(rng.choice(10**7, N, replace=False)),
        year=np.arange(N) + 1620,
        paid=rng.choice(10**6, N, replace=False),
        ticked=np.where(rng.random(N) < 0.5, 1, np.nan),
    )
    assert {finding.kind: finding.columns for finding in useless_columns(frame, keep=["code"])} == {
        "identifier": ("serial", "userId"),
        "free_text": ("remark",),
        "constant": ("same",),
        "empty": ("nothing",),
    }


def test_an_identifier_that_repeats_suggests_a_group_split(rng):
    (finding,) = repeated_entities(typed(patient_id=np.arange(N) // 4, sex_id=np.arange(N) % 2))
    assert "split.group: patient_id" in finding.message


def disguised(frame, y):
    return [set(disguise.columns) for disguise in find_disguises(frame, y, "y")]


@pytest.mark.parametrize("seed", range(5))
def test_an_exact_linear_function_names_its_terms_alone(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.lognormal(3, size=(N, 12))).add_prefix("x")
    terms = rng.choice(frame.columns, 3, replace=False)
    y = (frame[terms] @ rng.uniform(0.5, 3, 3) + 7).round(2).to_numpy()
    frame = frame.mask(rng.random(frame.shape) < 0.02)
    assert disguised(frame, y) == [set(terms)]
    assert disguised(frame, y + rng.normal(0, y.std() / 50, N)) == []


def test_recodings_are_found_and_strong_columns_are_not(rng):
    y = rng.integers(2, size=N)
    almost = np.where(np.arange(N) < 3, 1 - y, y)
    frame = typed(
        word=np.array(["stay", "go"])[y],
        reason=np.where(y, rng.normal(size=N), np.nan),
        almost=almost,
        separating=y * 10 + rng.normal(size=N),
    )
    assert disguised(frame, y) == [{"word"}, {"reason"}]
    price = rng.lognormal(size=N)
    assert disguised(typed(log=np.log(price).round(3), size=price * rng.uniform(0.9, 1.1, N)), price) == [{"log"}]


def test_a_column_that_settles_the_class_gets_a_note(rng):
    x = rng.normal(size=N)
    train = Part(typed(score=x, blurred=x + rng.normal(0, 0.5, N)), (x > 0.3).astype(int))
    assert [finding.columns for finding in strong_columns(train, summarize_columns(train, BINARY), BINARY)] == [
        ("score",)
    ]


def test_more_columns_than_rows_or_one_huge_row_fake_no_disguise(rng):
    assert disguised(pd.DataFrame(rng.normal(size=(40, 300))).add_prefix("x"), rng.normal(size=40)) == []
    x, y = rng.normal(size=(2, N))
    x[0] = y[0] = 1e9
    assert disguised(typed(x=x), y) == []


def test_a_disguise_stops_the_run_until_it_is_kept(rng):
    frame = typed(a=rng.normal(size=N), b=rng.normal(size=N), c=rng.normal(size=N))
    y = (frame.a + frame.b).to_numpy()
    with pytest.raises(DisguisedTarget, match=r"drop: \[z, a, b\]"):
        screen_columns(frame, y, DataConfig(target="y", drop=("z",)))
    kept, (finding,) = screen_columns(frame, y, DataConfig(target="y", keep=("a", "b")))
    assert (kept, finding.limits_result) == (["a", "b", "c"], True)


def test_a_target_that_was_cut_off_is_noticed(rng):
    y = rng.uniform(0, 1000, N).round()
    assert not capped_target(y, "y")
    assert f"exactly 900, its highest value, in {(y >= 900).sum()} " in capped_target(y.clip(max=900), "y")[0].message


def test_thousands_that_became_decimals_are_noticed(rng):
    counts = rng.integers(1500, size=N).astype(float)
    numbers = {
        "counts": counts,
        "damaged": np.where(counts > 1000, counts / 1000, counts),
        "halves": np.where(counts >= 1000, 1.5, counts),
        "measured": counts / 1000,
    }
    assert [finding.columns for finding in thousands_as_decimals(numbers)] == [("damaged",)]


def test_sentinels_stand_apart_and_ordinary_extremes_do_not(rng):
    def with_value(values, code):
        return np.concatenate([values, [code] * 9]).astype(float)

    numbers = {
        "y": with_value(rng.uniform(1, 2000, N), -200),
        "gain": with_value(rng.uniform(0, 40_000, N), 99999),
        "hours": with_value(rng.integers(1, 99, N), 99),
        "balance": with_value(rng.uniform(-199, 900, N), -200),
    }
    found = sentinel_values(numbers, "y")
    assert [(finding.columns, finding.limits_result) for finding in found] == [(("y",), True), (("gain",), False)]


def test_copies_are_counted_unless_chance_explains_them(rng):
    def copies(train, test, identifiers=()):
        return copies_across_split(train, test, identifiers=list(identifiers), can_regroup=True, rng=rng)

    frame = pd.DataFrame(rng.normal(size=(N, 5))).assign(id=range(N))
    train, test = frame[:300], pd.concat([frame[300:], frame[:4]])
    assert copies(train, test, ["id"])[0].message.startswith("4 of the 104 test rows")
    assert copies(train, test.assign(id=-1), ["id"]) == []
    assert "apart from id" in copies(train, train[:50].assign(id=-1), ["id"])[0].message
    coins = pd.DataFrame(rng.integers(2, size=(N, 4)))
    assert copies(coins[:300], coins[300:]) == []


def test_time_order_is_seen_in_the_file_or_in_the_target(rng):
    def check(days, y, later_by=0):
        train = pd.DataFrame({"day": days})
        return time_order(train, train + pd.Timedelta(days=later_by), y, REGRESSION, can_resplit=True, rng=rng)

    days, order = pd.date_range("2020-01-01", periods=N), rng.permutation(N)
    assert "split.time: day" in check(days, rng.normal(size=N))[0].message
    assert check(days, rng.normal(size=N), later_by=N) == []
    assert "similar targets" in check(days[order], np.sin(order / 30))[0].message
    assert check(days[order], rng.normal(size=N)) == []


def test_a_test_set_is_small_for_a_margin(rng):
    def is_small(rows, margin):
        criterion = Criterion(metric="roc_auc", margin=margin, relative=True, is_default=False)
        return bool(small_test(rows, rng.integers(2, size=N), BINARY, criterion))

    assert [is_small(50, 0.01), is_small(50, 0.1), is_small(10_000, 0.01)] == [True, False, False]


@pytest.mark.parametrize("task", [REGRESSION, BINARY])
def test_strength_is_the_adjusted_r2_of_the_levels(rng, task):
    levels = rng.integers(6, size=N)
    y = levels + rng.normal(0, 2, N)
    y = (y > 2).astype(int) if task.is_classification else y
    r2 = LinearRegression().fit(np.eye(6)[levels], y).score(np.eye(6)[levels], y)
    assert strength(levels, y, task) == pytest.approx(1 - (1 - r2) * (N - 1) / (N - 6), abs=1e-6)


def test_strength_treats_numbers_and_categories_alike_and_noise_as_nothing(rng):
    x = rng.integers(5, size=N)
    frame = typed(number=x, category=x.astype(str), noise=rng.integers(80, size=N).astype(str))
    found = {
        c.name: c.strength for c in summarize_columns(Part(frame, (x - 2.0) ** 2 + rng.normal(size=N)), REGRESSION)
    }
    assert found["number"] == found["category"] > 0.6
    assert found["noise"] < 0.08
