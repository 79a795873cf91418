from sklearn.compose import make_column_transformer
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def features():
    return make_column_transformer((StandardScaler(), list({"a", "b", "c"})), (OneHotEncoder(), ["colour"]))
