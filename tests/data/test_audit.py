import numpy as np
import pandas as pd
import pytest
from scipy.stats.mstats import winsorize
from sklearn.linear_model import LinearRegression

from netgain.base.task import Criterion, Task
from netgain.config.data import DataConfig
from netgain.data.audit import useless_columns
from netgain.data.audit.columns import capped_target, coded_target, sentinel_values, thousands_as_decimals
from netgain.data.audit.disguise import find_disguises, strong_columns
from netgain.data.audit.rows import copies_across_split, small_test
from netgain.data.audit.screening import DisguisedTarget, screen_columns
from netgain.data.audit.too_good import too_good
from netgain.data.eda import summarize_columns
from netgain.data.parts import Part
from netgain.data.strength import strength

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


def test_a_small_term_is_named_although_a_few_rows_are_off(rng):
    frame = pd.DataFrame(rng.lognormal(size=(N, 4)) * [2000, 500, 20, 3], columns=["a", "b", "small", "other"]).round()
    y = (frame.a + frame.b + frame.small).to_numpy() + 15 * (np.arange(N) < 4)
    assert disguised(frame, y) == [{"a", "b", "small"}]


@pytest.mark.parametrize(
    ("formula", "places", "terms"),
    [
        ("a * b", 2, "ab"),
        ("100 * a / b", 1, "ab"),
        ("300 * a / b ** 2", 0, "ab"),
        ("a * b * count", 2, ["a", "b", "count"]),
        ("count * a + c", 2, ["a", "c", "count"]),
        ("(a - c) / b", 4, "abc"),
    ],
)
def test_products_and_ratios_are_found_through_rounding_but_not_through_noise(rng, formula, places, terms):
    frame = pd.DataFrame(rng.uniform(5, 30, (N, 5)).round(2), columns=[*"abcde"]).assign(count=np.arange(N) % 9.0)
    y = frame.eval(formula).to_numpy()
    _, (finding,) = screen_columns(frame, y.round(places), DataConfig(target="y"))
    assert (finding.stops, set(finding.columns)) == (True, set(terms))
    assert disguised(frame, y * rng.normal(1, 0.05, N)) == []


def test_a_rule_that_is_never_wrong_is_a_likely_leak_and_a_strong_column_is_not(rng):
    frame = typed(a=rng.integers(3, size=N), b=rng.integers(3, size=N), c=rng.normal(size=N))
    y = ((frame.a > 0) & (frame.b > 0)).to_numpy(int)
    assert [set(finding.columns) for finding in too_good(Part(frame, y), BINARY, seed=0)] == [{"a", "b"}]
    assert too_good(Part(frame, np.where(rng.random(N) < 0.03, 1 - y, y)), BINARY, seed=0) == []
    for noise, expected in ((0.01, [("a", "c")]), (0.1, [])):
        y = (frame.a + frame.c).to_numpy() + rng.normal(0, noise, N)
        assert [finding.columns for finding in too_good(Part(frame, y), REGRESSION, seed=0)] == expected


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
    capped = capped_target(y.clip(max=900), "y")[0].values
    assert (capped["value"], capped["rows"]) == (900, (y >= 900).sum())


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
    found = sentinel_values(numbers)
    assert [finding.columns for finding in found] == [("y",), ("gain",)]


@pytest.mark.parametrize("code", [-200, -1, 999, 8888, -99.9])
def test_a_code_in_the_target_stops_the_run_until_it_is_kept(rng, code):
    y = np.where(rng.random(N) < 0.1, code, rng.uniform(0, 50, N).round(1))
    (finding,) = coded_target(y, "y")
    assert finding.stops
    assert f"data.missing: [{code}]" in str(finding)
    assert coded_target(y, "y", keep=["y"]) == []


@pytest.mark.parametrize("codes", [[777, 888], [-9, -8, -1]])
def test_several_codes_in_the_target_are_named_at_once(rng, codes):
    y = np.where(rng.random(N) < 0.1, rng.choice(codes, N), rng.uniform(0, 50, N).round(1))
    assert f"data.missing: {codes}" in str(coded_target(y, "y")[0])


def test_a_discounted_total_and_a_rounded_share_are_found_and_a_rounded_sum_is_no_product(rng):
    frame = pd.DataFrame({"a": rng.uniform(1, 20, N), "b": rng.uniform(1, 50, N), "c": rng.uniform(0, 0.5, N)})
    a, b, c = frame.to_numpy().T
    assert disguised(frame, (a * b * (1 - c)).round(2)) == [{"a", "b", "c"}]
    assert disguised(frame, (100 * a / (a + b)).round(1)) == [{"a", "b"}]
    assert not any(disguise.is_product for disguise in find_disguises(frame, (5 * a + 2 * b).round(), "y"))


def test_zeros_caps_and_the_ends_of_a_scale_are_no_codes(rng):
    for y in (
        np.where(rng.random(N) < 0.7, 0, rng.uniform(900, 1000, N)),
        rng.uniform(0, 1200, N).clip(max=999),
        np.r_[[-1] * 4, [0] * 3, rng.integers(1, 40, size=N)].astype(float),
        np.r_[[-1] * 3, [0] * 9, rng.integers(40, size=N)].astype(float),
    ):
        assert coded_target(y, "y") == []


def test_copies_are_counted_unless_chance_explains_them(rng):
    def copies(train, test, identifiers=()):
        return copies_across_split(train, test, identifiers=list(identifiers), can_regroup=True, rng=rng)

    frame = pd.DataFrame(rng.normal(size=(N, 5))).assign(id=range(N))
    train, test = frame[:300], pd.concat([frame[300:], frame[:4]])
    assert copies(train, test, ["id"])[0].values.items() >= {"copies": 4, "rows": 104}.items()
    assert copies(train, test.assign(id=-1), ["id"]) == []
    assert copies(train, train[:50].assign(id=-1), ["id"])[0].values["identifiers"] == ("id",)
    coins = pd.DataFrame(rng.integers(2, size=(N, 4)))
    assert copies(coins[:300], coins[300:]) == []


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
    clipped = np.asarray(winsorize(y, (0.01, 0.01)))
    r2 = LinearRegression().fit(np.eye(6)[levels], clipped).score(np.eye(6)[levels], clipped)
    assert strength(levels, y, task) == pytest.approx(1 - (1 - r2) * (N - 1) / (N - 6), abs=1e-6)


def test_strength_treats_numbers_and_categories_alike_and_noise_as_nothing(rng):
    x = rng.integers(5, size=N)
    frame = typed(number=x, category=x.astype(str), noise=rng.integers(80, size=N).astype(str))
    found = {
        c.name: c.strength for c in summarize_columns(Part(frame, (x - 2.0) ** 2 + rng.normal(size=N)), REGRESSION)
    }
    assert found["number"] == found["category"] > 0.6
    assert found["noise"] < 0.08


@pytest.mark.parametrize("rows", [60, 2000])
def test_one_extreme_row_does_not_put_a_column_first(rng, rows):
    frame = pd.DataFrame({"useful": rng.normal(size=rows), "odd": rng.integers(0, 3, rows).astype(float)})
    y = frame.useful.to_numpy() + rng.normal(scale=0.7, size=rows)
    frame.loc[0, "odd"], y[0] = 50, 10_000
    useful, odd = summarize_columns(Part(frame, y), REGRESSION)
    assert useful.name == "useful"
    assert useful.strength > 2 * odd.strength
