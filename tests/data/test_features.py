import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.config.network import FeaturesConfig
from netgain.data import features as module
from netgain.data.encoded import encode_folds, load_matrices, read_features
from netgain.data.encodings import PRIOR_ROWS, Piecewise, Source
from netgain.data.features import Features, fit_features, refit_features
from netgain.data.folds import Folds
from netgain.data.parts import Part

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
ALL = FeaturesConfig(encodings=("plain", "piecewise", "fine", "minmax"))


def part(seed=0, groups=None, **columns):
    frame = pd.DataFrame(columns)
    frame = frame.astype({name: "category" for name, dtype in frame.dtypes.items() if dtype.kind == "O"})
    return Part(frame, np.random.default_rng(seed).integers(0, 2, len(frame)), groups)


def messy(seed, rows=400):
    rng = np.random.default_rng(seed)
    odd = [np.nan, np.inf, -np.inf, 1e39, -1e308, 1e308, 5e-324]
    return part(
        seed,
        wild=np.where(rng.random(rows) < 0.2, rng.choice(odd, rows), rng.normal(size=rows)),
        count=rng.integers(0, 20, rows).astype(float),
        constant=np.ones(rows),
        empty=np.full(rows, np.nan),
        level=rng.choice([f"level {seed}", "None", "a", None], rows),
        many=[f"id{i}" for i in rng.integers(0, 150, rows)],
        day=pd.Series(pd.to_datetime(rng.integers(0, 2e9, rows), unit="s")).mask(rng.random(rows) < 0.1),
    )


def test_plain_and_minmax_match_scikit_learn():
    rng = np.random.default_rng(0)
    train, new = (part(x=rng.normal(5, 3, 200), c=rng.choice(list("abc"), 200, p=[0.6, 0.3, 0.1])) for _ in range(2))
    features = fit_features(train, BINARY, ALL, seed=0)
    one_hot = OneHotEncoder(sparse_output=False).fit(train.features[["c"]]).transform(new.features[["c"]])
    for name, scaler in (("plain", StandardScaler()), ("minmax", MinMaxScaler())):
        expected = np.hstack([scaler.fit(train.features[["x"]]).transform(new.features[["x"]]), one_hot])
        np.testing.assert_allclose(features.transform(new.features, name), expected, atol=1e-6)
    assert features.encode(train, new, "plain").one_hot == (slice(1, 4),)


def test_missing_values_are_flagged_or_filled():
    train = part(x=[1.0, 3.0, np.nan, 2.0], c=["a", "a", None, "b"])
    flagged = fit_features(train, BINARY, FeaturesConfig(), seed=0).transform(train.features, "plain")
    filled = fit_features(train, BINARY, FeaturesConfig(missing="fill"), seed=0).transform(train.features, "plain")
    assert flagged[2].tolist() == [0, 1, 0, 1, 0]  # the mean; its flag; a, missing, b
    assert filled[2].tolist() == [0, 1, 0]


@pytest.mark.parametrize("seed", range(3))
def test_any_values_give_finite_inputs_and_one_row_encodes_as_in_a_batch(seed):
    train, new = messy(seed), messy(seed + 10, rows=20)
    features = fit_features(train, BINARY, ALL, seed=seed)
    for summary in features.summaries:
        matrix = features.transform(new.features, summary.name)
        assert matrix.shape == (20, summary.width) and matrix.dtype == np.float32
        assert np.abs(matrix).max() < 1e4 and np.abs(features.transform_training(train, summary.name)).max() < 1e4
        alone = new.features.iloc[[7], ::-1].apply(
            lambda c: c.cat.remove_unused_categories() if c.dtype == "category" else c
        )
        np.testing.assert_array_equal(features.transform(alone, summary.name), matrix[[7]])


def test_one_absurd_value_does_not_flatten_the_others():
    train = part(x=np.append(np.linspace(-1, 1, 999), 1e39))
    assert np.ptp(fit_features(train, BINARY, ALL, seed=0).transform(train.features, "plain")[:-1]) > 1


def test_dates_become_calendar_features():
    days = pd.to_datetime(["2024-01-01", "2024-03-15", "2025-12-28"])
    matrix = fit_features(part(day=days), BINARY, ALL, seed=0).transform(part(day=days).features, "plain")
    expected = [[0, 1, 1, 0], [74, 3, 15, 4], [727, 12, 28, 6]]  # days on, month, day, weekday; the hour is constant
    np.testing.assert_allclose(matrix, StandardScaler().fit_transform(expected), atol=1e-6)


def test_piecewise_code_rebuilds_the_value_and_has_bins_for_a_mostly_zero_column():
    values = np.concatenate([np.zeros(950), np.arange(1.0, 51)])
    block = Piecewise.fit(Source(column="x"), values, bins=8)
    shares = block.encode(pd.DataFrame({"x": values})) + block.means
    np.testing.assert_allclose(shares @ np.diff(block.edges), values, atol=1e-9)
    assert block.width >= 4


def test_target_encoding_is_the_smoothed_log_odds():
    train = part(x=np.tile(np.arange(10.0), 30))
    y, new = train.target, pd.DataFrame({"x": [3.0, 3.5]})
    share = (y[3::10].sum() + PRIOR_ROWS * y.mean()) / (30 + PRIOR_ROWS)
    expected = np.log(share / (1 - share)) - np.log(y.mean() / (1 - y.mean()))
    encoded = fit_features(train, BINARY, ALL, seed=0).transform(new, "piecewise")[:, -1]
    np.testing.assert_allclose(encoded, [expected, 0], atol=1e-6)


@pytest.mark.parametrize("grouped", [False, True])
def test_training_rows_cannot_read_their_own_target(grouped):
    ids = np.random.default_rng(1).integers(0, 1000, 3000)
    train = part(id=ids.astype(str).astype(object))
    if grouped:  # the target is the group's, so rows of one group must not inform each other
        train = Part(train.features, train.target[ids], groups=ids)
    features = fit_features(train, BINARY, ALL, seed=0)
    assert roc_auc_score(train.target, features.transform(train.features, "piecewise")[:, -1]) > 0.75
    assert roc_auc_score(train.target, features.transform_training(train, "piecewise")[:, -1]) < 0.55


def test_width_is_bounded_for_many_levels_and_many_columns():
    levels = fit_features(part(id=[f"id{i}" for i in range(50_000)]), BINARY, FeaturesConfig(), seed=0)
    assert [summary.width for summary in levels.summaries] == [64, 65]
    wide = Part(pd.DataFrame(np.random.default_rng(0).normal(size=(20, 300))).rename(columns=str), np.arange(20) % 2)
    plain, *binned = fit_features(wide, BINARY, FeaturesConfig(), seed=0).summaries
    assert plain.width == 300 and all(0 < summary.width <= 1125 for summary in binned)


def test_dummy_variables_take_no_bins_from_the_numbers_and_are_all_kept():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(2, size=(100, 300)), dtype=float).rename(columns=str)
    frame["size"] = rng.normal(size=100)
    summaries = fit_features(Part(frame, np.arange(100) % 2), BINARY, FeaturesConfig(), seed=0).summaries
    assert [summary.width for summary in summaries] == [301, 301 + 8, 301 + 40]


def test_a_wide_table_bins_its_strongest_numbers_and_keeps_every_category():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(400, 260))).rename(columns=str)
    frame["kind"] = pd.Categorical(rng.choice(["a", "b"], 400))
    y = ((frame["258"].abs() > 1) | (frame["259"] > 1)).to_numpy(int)  # the first has no correlation with it
    encodings = fit_features(Part(frame, y), BINARY, FeaturesConfig(), seed=0).stored.encodings
    for name, n_columns in {"plain": 261, "piecewise": 126, "fine": 26}.items():
        kept = {block.source.column for block in encodings[name].blocks}
        assert len(kept) == n_columns and {"258", "259", "kind"} <= kept
        assert encodings[name].summary.keeps_every_column == (name == "plain")
    assert "only the 25 strongest" in str(encodings["fine"].summary.description)


def test_past_the_limit_a_rich_encoding_is_left_out_and_the_plain_one_refused(monkeypatch):
    train = part(x=np.arange(100.0))
    monkeypatch.setattr(module, "MAX_CELLS", 1000)
    assert [s.name for s in fit_features(train, BINARY, FeaturesConfig(), seed=0).summaries] == ["plain", "piecewise"]
    monkeypatch.setattr(module, "MAX_CELLS", 99)
    with pytest.raises(UserError, match=r"100 training rows.*data\.drop"):
        fit_features(train, BINARY, FeaturesConfig(), seed=0)


def test_stored_features_give_the_same_matrices(tmp_path):
    folds = Folds(messy(0), np.arange(400) % 2)
    encode_folds(folds, BINARY, ALL, tmp_path, seed=0)
    assert list(load_matrices(tmp_path)) == list(ALL.encodings)
    for name, by_fold in load_matrices(tmp_path).items():
        for fold, (stored, features) in enumerate(zip(by_fold, read_features(tmp_path), strict=True)):
            again = Features(features).encode(folds.training(fold), folds.validation(fold), name)
            np.testing.assert_array_equal(stored.x_train, again.x_train)
            np.testing.assert_array_equal(stored.x_validation, again.x_validation)


class TeamScaler:
    def fit_transform(self, frame, y, first_fit=None):
        self.transform = MinMaxScaler().fit(frame).transform
        return self.transform(frame)


def test_a_transformers_output_is_the_plain_encoding():
    train, new = part(x=np.arange(50.0)), part(x=[10.0, 98.0])
    stored = fit_features(train, BINARY, ALL, seed=0, transformer=TeamScaler()).stored
    again = refit_features(stored, train, TeamScaler())
    np.testing.assert_allclose(again.transform(new.features, "plain"), [[10 / 49], [2]])
    with pytest.raises(UserError, match=r"features\.transformer"):
        Features(stored).transform(new.features, "plain")
    with pytest.raises(UserError, match="SimpleImputer"):
        fit_features(part(x=[1.0, 2.0, np.nan]), BINARY, ALL, seed=0, transformer=TeamScaler())
