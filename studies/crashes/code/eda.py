"""The EDA's split and pipeline. `python code/eda.py` prints its findings, from the training rows alone."""

from pathlib import Path

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import mutual_info_score
from sklearn.model_selection import GroupShuffleSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

TABLE = Path(__file__).parents[3] / "data" / "crashes.csv.gz"
SEED = 42
# The change of speed in the impact comes in bands. These are their middles in km/h; the last band has no upper end.
BAND_SPEEDS = {"1-9km/h": 5, "10-24": 17, "25-39": 32, "40-54": 47, "55+": 62}
NUMBERS = ["delta_v", "ageOFocc", "vehicle_age"]
CATEGORIES = ["seatbelt", "abcat", "frontal", "sex", "occRole"]


def get_split() -> tuple[pd.DataFrame, pd.DataFrame, pd.Series, pd.Series]:
    """A fifth of the crashes are the test. People in one crash share its violence, so they stay together."""
    table = pd.read_csv(TABLE)
    # `caseid` is site:crash:vehicle, and its numbers start again each year.
    table["crash"] = table["yearacc"].astype(str) + ":" + table["caseid"].str.rpartition(":")[0]
    # `injSeverity` records the outcome. The survey's `weight` gives it away too, as graver crashes are sampled more.
    # `abcat` already holds `airbag` and `deploy`.
    x = table.drop(columns=["dead", "injSeverity", "weight", "caseid", "airbag", "deploy"])
    train, test = next(GroupShuffleSplit(1, test_size=0.2, random_state=SEED).split(x, groups=x["crash"]))
    return x.iloc[train], x.iloc[test], table["dead"].iloc[train], table["dead"].iloc[test]


def add_features(x: pd.DataFrame) -> pd.DataFrame:
    return x.assign(delta_v=x["dvcat"].map(BAND_SPEEDS).astype(float), vehicle_age=x["yearacc"] - x["yearVeh"])


def make_preprocessor() -> Pipeline:
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    categories = OneHotEncoder(drop="if_binary", sparse_output=False)
    columns = ColumnTransformer(
        [("numbers", numbers, NUMBERS), ("categories", categories, CATEGORIES)], verbose_feature_names_out=False
    )
    return make_pipeline(FunctionTransformer(add_features), columns)


if __name__ == "__main__":
    x_train, _, y_train, _ = get_split()
    features, died = add_features(x_train)[NUMBERS + CATEGORIES], y_train == "dead"
    for name in ("ageOFocc", "vehicle_age"):
        features[name] = pd.qcut(features[name].fillna(features[name].median()), 6).astype(str)
    print(f"{died.mean():.1%} of {len(died):,} occupants died.")
    information = features.apply(lambda column: mutual_info_score(column, died)).sort_values(ascending=False)
    for name, nats in information.items():
        rates = ", ".join(f"{level}: {rate:.1%}" for level, rate in died.groupby(features[name]).mean().items())
        print(f"{name}, mutual information {nats:.4f}. Deaths by level: {rates}")
