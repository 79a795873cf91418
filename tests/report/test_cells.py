import json
from pathlib import Path

import pytest

from netgain.report.cells import cell_text, condition_text
from netgain.report.results import read_results


@pytest.mark.parametrize("name", ["format-1-multiclass", "format-1-regression"])
def test_the_labels_that_an_earlier_release_stored_become_facts_that_read_the_same(name):
    path = Path(__file__).parents[1] / "stored" / name / "results.json"
    old, new = json.loads(path.read_bytes())["analysis"], read_results(path).analysis
    assert [condition_text(one.condition) for one in new.subgroups] == [one["label"] for one in old["subgroups"]]
    assert all(one.evidence for one in new.subgroups)
    assert all(isinstance(one.values["a"], float) for one in new.examples)
    assert [cell_text(one.predicted) for one in new.examples] == [one["predicted"] for one in old["examples"]]
    assert [one.strength_rank for one in new.importance] == [one["eda_rank"] for one in old["importance"]]
