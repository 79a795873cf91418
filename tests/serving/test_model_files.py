import numpy as np
import pytest

from netgain.base.task import Task
from netgain.data.features import Encoded
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.results.baselines import BaselineSettings
from netgain.serving.model_files import read_model, write_model


@pytest.mark.parametrize(
    ("name", "options", "task"),
    [
        ("backprop", {"epochs": 2, "activation": "relu"}, Task(kind="binary", target="y", classes=("a", "b"))),
        ("genetic", {"generations": 2}, Task(kind="multiclass", target="y", classes=("a", "b", "c"))),
        ("particle_swarm", {"generations": 2, "hidden": 3}, Task(kind="regression", target="y")),
    ],
)
def test_a_from_scratch_network_opens_from_its_weights(name, options, task, tmp_path):
    x, y = np.random.default_rng(0).normal(size=(30, 4)).astype(np.float32), np.arange(30) % (len(task.classes) or 7)
    folds = [Encoded(x[:20], y[:20], x[20:], y[20:]), Encoded(x[10:], y[10:], x[:10], y[:10])]
    model = BaselineTrainer(task).fit(BaselineSettings(name=name, encoding="plain", options=options), folds, 0)
    write_model([model], tmp_path / "model")
    (opened,) = read_model(tmp_path / "model", task, tmp_path)
    np.testing.assert_array_equal(opened.out_of_fold(folds), model.out_of_fold(folds))
