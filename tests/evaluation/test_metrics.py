import numpy as np
import pytest
from sklearn import metrics as sk

from netgain.base.errors import UserError
from netgain.base.task import METRICS_BY_KIND, Task
from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import all_scores, confusion_matrix, per_class_scores, predicted_labels, score, scorer

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
MULTICLASS = Task(kind="multiclass", target="y", classes=("a", "b", "c", "d"))
REGRESSION = Task(kind="regression", target="y")
COSTS = CostsConfig(false_positive=2, false_negative=5)


def binary_case(rng):
    y = rng.permutation([0, 1, *(rng.random(rng.integers(1, 40)) < rng.random())])
    return y, rng.random(len(y)).round(rng.integers(0, 3))


def binary_reference(y, scores):
    labels = (scores > 0.3).astype(int)
    (_, false_positives), (false_negatives, _) = sk.confusion_matrix(y, labels)
    return {
        "roc_auc": sk.roc_auc_score(y, scores),
        "average_precision": sk.average_precision_score(y, scores),
        "f1": sk.f1_score(y, labels),
        "macro_f1": sk.f1_score(y, labels, average="macro"),
        "accuracy": sk.accuracy_score(y, labels),
        "balanced_accuracy": sk.balanced_accuracy_score(y, labels),
        "log_loss": sk.log_loss(y, scores),
        "brier": sk.brier_score_loss(y, scores),
        "cost": (2 * false_positives + 5 * false_negatives) / len(y),
        "precision": sk.precision_score(y, labels),
        "recall": sk.recall_score(y, labels),
    }


def multiclass_case(rng):
    y = np.array([0, 2, *rng.integers(0, rng.integers(2, 5), rng.integers(1, 25))])
    votes = rng.integers(0, 3, (len(y), 4)) + np.eye(4)[rng.integers(0, 3, len(y))]
    return y, votes / votes.sum(axis=1, keepdims=True)


def multiclass_reference(y, scores):
    labels = scores.argmax(axis=1)
    return {
        "macro_f1": sk.f1_score(y, labels, average="macro"),
        "roc_auc": np.mean([sk.roc_auc_score(y == k, scores[:, k]) for k in np.unique(y)]),
        "average_precision": np.mean([sk.average_precision_score(y == k, scores[:, k]) for k in np.unique(y)]),
        "accuracy": sk.accuracy_score(y, labels),
        "balanced_accuracy": sk.balanced_accuracy_score(y, labels),
        "log_loss": sk.log_loss(y, scores, labels=range(4)),
        "brier": sk.brier_score_loss(y, scores, labels=range(4)),
    }


def regression_case(rng):
    y = (rng.choice([-1e9, 5, 1e9]) + rng.random(rng.integers(2, 40))) * 10.0 ** rng.integers(-6, 6)
    return y, y + rng.normal(0, y.std(), len(y))


def regression_reference(y, scores):
    return {
        "mae": sk.mean_absolute_error(y, scores),
        "rmse": sk.root_mean_squared_error(y, scores),
        "r2": sk.r2_score(y, scores),
        "mape": sk.mean_absolute_percentage_error(y, scores),
    } | ({"rmsle": sk.root_mean_squared_log_error(y, scores.clip(min=0))} if y.min() >= 0 else {})


CASES = [
    (BINARY, binary_case, binary_reference),
    (MULTICLASS, multiclass_case, multiclass_reference),
    (REGRESSION, regression_case, regression_reference),
]


@pytest.mark.parametrize(("task", "case", "reference"), CASES)
def test_every_metric_agrees_with_scikit_learn_with_ties_and_absent_classes(task, case, reference):
    rng = np.random.default_rng(0)
    for _ in range(25):
        y, scores = case(rng)
        ours = all_scores(task, y, scores, threshold=0.3, costs=COSTS)
        assert set(METRICS_BY_KIND[task.kind]) <= {*ours, "rmsle"}  # which a negative target lacks
        assert ours == pytest.approx(reference(y, scores), rel=1e-9)


@pytest.mark.parametrize(("task", "case", "reference"), CASES)
def test_a_weight_is_the_same_as_repeating_the_row(task, case, reference):
    rng = np.random.default_rng(1)
    for _ in range(15):
        y, scores = case(rng)
        weights = rng.multinomial(len(y), np.full(len(y), 1 / len(y)), size=3)
        for draw, counts in enumerate(weights):
            repeated = all_scores(task, y.repeat(counts), scores.repeat(counts, axis=0), threshold=0.3, costs=COSTS)
            for metric, expected in repeated.items():
                values = scorer(metric, task, y, scores, threshold=0.3, costs=COSTS)(weights)
                assert values[draw] == pytest.approx(expected, rel=1e-9), metric


def test_confusion_matrix_and_class_scores_agree_with_scikit_learn():
    rng = np.random.default_rng(2)
    for _ in range(15):
        y, scores = multiclass_case(rng)
        labels = predicted_labels(MULTICLASS, scores, None)
        assert (confusion_matrix(MULTICLASS, y, labels) == sk.confusion_matrix(y, labels, labels=range(4))).all()
        ours = [(one.precision, one.recall, one.f1, one.rows) for one in per_class_scores(MULTICLASS, y, labels)]
        assert np.allclose(np.transpose(ours), sk.precision_recall_fscore_support(y, labels, labels=range(4)))


@pytest.mark.parametrize(
    ("metric", "task", "y", "named"),
    [
        ("roc_auc", BINARY, [0, 0, 0], "'no'"),
        ("average_precision", BINARY, [0, 0, 0], "'no'"),
        ("r2", REGRESSION, [0.1, 0.1, 0.1], "no variance"),
        ("rmsle", REGRESSION, [-2.0, 3.0, 4.0], "negative"),
        ("mape", REGRESSION, [0.0, 3.0, 4.0], "near zero"),
        ("mape", REGRESSION, [0.001, 3.0, 4.0], "0.001"),
    ],
)
def test_an_undefined_metric_is_left_out_or_refused_by_name(metric, task, y, named):
    y, scores = np.array(y), np.array([0.2, 0.4, 0.9])
    others = all_scores(task, y, scores)
    assert metric not in others
    assert np.isfinite(list(others.values())).all()
    with pytest.raises(UserError, match=f"{named}.*goal.metric"):
        score(metric, task, y, scores)


def test_scores_that_are_not_numbers_are_never_ranked():
    with pytest.raises(ValueError, match="finite"):
        score("roc_auc", BINARY, np.array([0, 1]), np.array([0.1, np.nan]))
