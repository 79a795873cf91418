import pytest

from netgain.base.errors import UserError
from netgain.evaluation.eda_ranking import compare_with_eda, find_ranked
from netgain.results.analysis import EngineeredImportance, Importance


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["color"], "eda_ranking names the column 'color'.*Did you mean 'colour'"),
        (["Y"], "the target"),
        (["a", "A"], "twice"),
    ],
)
def test_a_ranking_that_cannot_be_compared_is_refused(names, message):
    with pytest.raises(UserError, match=message):
        find_ranked(names, ["a", "colour", "y"], "y")


def test_the_source_of_a_listed_engineered_feature_is_not_overlooked():
    columns = [Importance(column=name, mean=1, std=0, strength_rank=1, related=None) for name in ("date", "town")]
    hour = EngineeredImportance(name="hour", is_named=True, sources=("date",), mean=1, std=0, rank=1)
    assert compare_with_eda(["hour"], columns, [hour]).overlooked == ("town",)
    assert compare_with_eda(["town"], columns, [hour]).overlooked == ("date",)
