import numpy as np
import pytest

from netgain.base.files import write_text
from netgain.base.task import Task
from netgain.data.features import Encoded
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.results.baselines import BaselineSettings
from netgain.serving.model_files import read_model, write_model

READS_A_FILE = """
from pathlib import Path
from sklearn.dummy import DummyRegressor

class Listed(DummyRegressor):
    def predict(self, x):
        return [float(Path(__file__).with_name("answer.txt").read_text())] * len(x)
"""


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


def test_code_outside_the_study_is_found_through_the_config_and_not_by_a_stored_path(tmp_path):
    task, x, root = Task(kind="regression", target="y"), np.arange(10.0)[:, None], tmp_path / "study"
    for name, text in {"first/own.py": READS_A_FILE, "first/answer.txt": "7", "study/config.yaml": ""}.items():
        write_text(tmp_path / name, text)
    trainer = BaselineTrainer(task, {"own": CodeCopy.of(root, "key", "../first/own.py:Listed")})
    model = trainer.fit(BaselineSettings(name="own", encoding="plain"), [Encoded(x, x[:, 0], x, x[:, 0])], 0)
    write_model([model], root / "model")
    assert not any(b"first" in path.read_bytes() for path in root.iterdir())

    (tmp_path / "first").rename(tmp_path / "moved")
    (opened,) = read_model(root / "model", task, root, {"key": "../moved/own.py:Listed"})
    assert list(opened.predict({0: x})) == [7] * 10
