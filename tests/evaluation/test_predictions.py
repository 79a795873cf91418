import csv

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.data.parts import Part
from netgain.evaluation.predictions import ModelPredictions, write_predictions


def written(task, y, scores, folder):
    one, two = (ModelPredictions.on_validation([scores] * seeds, lambda scores: None) for seeds in (1, 2))
    predictions = {"dummy": one, "linear": one, "plain_linear": one, "network": two}
    write_predictions(task, Part(pd.DataFrame(index=[9, 2, 5, 7]), y), predictions, folder / "predictions.csv")
    with (folder / "predictions.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_labels_are_written_exactly_as_given(tmp_path):
    task = Task(kind="multiclass", target="y", classes=("01", "=1+1", 'é,"\n', "NA"))
    lines = written(task, np.arange(4), np.eye(4)[[1, 2, 3, 0]], tmp_path)
    assert list(lines[0]) == ["row", "actual", "dummy", "linear", "network", "network_1", "network_2"]
    assert [(line["row"], line["actual"], line["network_2"]) for line in lines] == [
        ("2", "=1+1", 'é,"\n'),
        ("5", 'é,"\n', "NA"),
        ("7", "NA", "01"),
        ("9", "01", "=1+1"),
    ]


def test_numbers_keep_every_digit(tmp_path):
    y, scores = np.random.default_rng(0).lognormal(0, 20, (2, 4))
    lines = written(Task(kind="regression", target="y"), y, scores, tmp_path)
    assert [(float(line["actual"]), float(line["linear"])) for line in lines] == [
        (y[i], scores[i]) for i in (1, 2, 3, 0)
    ]
