from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error

from netgain.config.schema import Config
from netgain.data.features import Encoded, sample_training_rows
from netgain.errors import UserError
from netgain.evaluation.search import Search
from netgain.evaluation.search_space import SHAPE, Space, changed, contenders, edges, value_of
from netgain.models.defaults import scaled_up, starting_settings
from netgain.results.network import Objective
from netgain.results.tuning import Trial
from netgain.task import Task
from netgain.workers import Workers

ENCODINGS = ["plain", "piecewise", "fine"]


def set_up(training=(), network=(), **search):
    """Only the `fine` encoding tells anything about the target."""
    config = Config(
        data={"path": "t.csv", "target": "y"},
        network={"hidden": [8, 8], **dict(network)},
        training={"epochs": 5, **dict(training)},
        search=search,
    )
    x = np.random.default_rng(0).normal(size=(3, 200, 2)).astype(np.float32)
    y = x[2].sum(axis=1, dtype=float)
    data = {name: Encoded(each[:150], y[:150], each[150:], y[150:]) for name, each in zip(ENCODINGS, x, strict=True)}
    space = Space.around(starting_settings(config, 150, dict.fromkeys(ENCODINGS, 2)), ENCODINGS, config.search)
    task, objective = Task(kind="regression", target="y"), Objective(loss="mse", loss_reason="config")
    return Search(task, "mae", config.costs, objective, data, Workers(1)), space


@pytest.mark.parametrize("count", [8, 16, 30])
def test_the_search_tries_as_many_as_asked_and_finds_the_useful_encoding(count):
    search, space = set_up()
    trials = search.explore(space, count, seed=0)
    assert len({trial.settings for trial in trials}) == len(trials) == count
    assert [trial.score for trial in trials] == sorted(trial.score for trial in trials)
    assert trials[0].settings.encoding == "fine"
    for axis in ("encoding", "learning_rate", "width", "depth", "dropout", "weight_decay"):
        assert len({value_of(trial.settings, axis) for trial in trials}) > 1, axis


def test_a_small_space_is_exhausted_and_keeps_to_the_given_values():
    lists = {"learning_rates": [0.003], "widths": [4], "depths": [1, 3], "dropouts": [0], "weight_decays": [0]}
    search, space = set_up(**lists, norms=["none"])
    tried = [trial.settings for trial in search.explore(space.with_norms(["batch"]), 16, seed=0)]
    assert len(tried) == 6 and {s.norm for s in tried} == {"none"}
    assert {(s.hidden, s.learning_rate) for s in tried} == {((4,), 0.003), ((4, 4, 4), 0.003)}


def test_the_first_configuration_is_the_starting_network():
    search, space = set_up({"weight_decay": 0.02}, {"hidden": [6, 5, 4, 3], "dropout": 0.3, "norm": "batch"})
    assert [trial.settings for trial in search.explore(space, 1, seed=0)] == [space.start]


def test_a_short_search_tries_a_deeper_network():
    search, space = set_up()
    assert ((8, 8, 8), "layer") in {(t.settings.hidden, t.settings.norm) for t in search.explore(space, 8, seed=0)}


@pytest.mark.parametrize("norms", [[], ["batch"]])
def test_the_default_search_tries_one_layer_and_normalized_deep_ones(norms):
    search, space = set_up()
    shapes = {(trial.settings.hidden, trial.settings.norm) for trial in search.explore(space.with_norms(norms), 16, 0)}
    assert shapes >= {((8,), "none"), ((4, 4), "none"), ((8, 8, 8), "layer"), ((16, 16, 16), "layer")}


def test_a_grown_network_drops_the_strong_regularization_of_its_centre():
    space = set_up()[1]
    centre = changed(space.start, learning_rate=0.02, dropout=0.2, weight_decay=1.0)
    grown = [each for each in space.neighbours(centre, SHAPE) if each.norm == "layer"]
    assert [(each.learning_rate, each.dropout, each.weight_decay) for each in grown] == [(0.01, 0, 0.1)] * 2


def test_the_nearest_values_are_tried_first():
    space = set_up(weight_decays=[0, 0.1, 0.3, 1])[1]
    centre = changed(space.start, weight_decay=0.1)
    assert [each.weight_decay for each in space.neighbours(centre, ("weight_decay",))] == [0.3, 0, 1]


def test_each_regularizer_is_alone_and_at_its_best_rate():
    search, space = set_up(learning_rates=[1e-7, 0.02])
    space = Space(changed(space.start, encoding="fine"), space.axes)
    found = {result.name: result.best.settings for result in search.compare_regularizers(space, seed=0)}
    assert {name: (s.weight_decay > 0, s.dropout > 0, s.norm) for name, s in found.items()} == {
        "none": (False, False, "none"),
        "weight_decay": (True, False, "none"),
        "dropout": (False, True, "none"),
        "batch_norm": (False, False, "batch"),
        "layer_norm": (False, False, "layer"),
    }
    assert {settings.learning_rate for settings in found.values()} == {0.02}


def test_a_diverged_configuration_is_listed_last_and_never_chosen():
    search, space = set_up({"optimizer": "sgd"}, learning_rates=[0.05, 1e5])
    trials = search.explore(space, 16, seed=0)
    assert trials[0].score is not None and trials[-1].score is None
    ((finalist, networks),) = search.judge([trials[-1].settings, trials[0].settings], [2, 4])
    actual = search.data["fine"].y_validation
    assert finalist.mean == pytest.approx(np.mean([mean_absolute_error(actual, n.validation_scores) for n in networks]))
    assert finalist.settings == trials[0].settings and finalist.std > 0
    with pytest.raises(UserError, match="diverged"):
        search.judge([trials[-1].settings], [2])


def test_a_much_larger_network_needs_a_clear_gain():
    space = set_up()[1]

    def kept(*pairs):
        fields = {"settings": space.start, "validation_loss": 1, "best_epoch": 1, "stop_epoch": 1}
        trials = [Trial(parameters=parameters, score=error, **fields) for parameters, error in pairs]
        return [trial.parameters for trial in contenders(trials, "mae")]

    assert kept((900, 100.0), (400, 100.01), (300, 100.09), (10, None)) == [400, 300]
    assert kept((900, 100.0), (300, 100.11)) == [900, 300]


def test_edges_are_flagged_but_not_natural_floors():
    start = set_up()[1].start
    tried = [start, *(changed(start, width=w) for w in (4, 16)), changed(start, dropout=0.3, learning_rate=0.1)]
    assert edges(start, tried) == ("learning_rate",)
    assert edges(changed(start, width=16, dropout=0.3, learning_rate=0.05), tried) == ("width", "dropout")


def test_a_sample_takes_the_same_rows_of_every_encoding():
    sampled = sample_training_rows(set_up()[0].data, 40, np.random.default_rng(0))
    np.testing.assert_allclose(sampled["fine"].x_train.sum(axis=1), sampled["plain"].y_train, atol=1e-6)
    assert (len(sampled["fine"].y_train), len(sampled["fine"].y_validation)) == (40, 50)


def test_a_larger_table_gets_larger_batches_and_fewer_epochs():
    config = Config(data={"path": "t.csv", "target": "y"})
    small, large = (starting_settings(config, rows, {"plain": 10}) for rows in (300, 300_000))
    assert small.batch_size < large.batch_size and small.epochs > large.epochs


def test_the_winner_gets_the_epochs_and_members_that_it_can_use_and_afford():
    search, space = set_up()
    networks = search.train([(changed(space.start, encoding="fine"), 0)], "one")
    y = search.data["fine"].y_validation
    assert search.averaging_pays([replace(networks[0], validation_scores=y + error) for error in (1, -1)])
    assert not search.averaging_pays([replace(networks[0], validation_scores=y + error) for error in (1, 2)])

    def final(rows, best_epoch, pays, **training):
        config = Config(data={"path": "t.csv", "target": "y"}, training=training)
        curves = networks[0].curves.model_copy(update={"best_epoch": best_epoch, "stop_epoch": 5})
        settings = scaled_up([replace(networks[0], curves=curves)], config, rows, averaging_pays=pays)
        return settings.epochs, settings.members

    assert final(150, 2, pays=False) == (5, 8)
    assert (final(180_000, 2, pays=True), final(180_000, 2, pays=False)) == ((5, 4), (5, 1))
    assert (final(180_000, 5, pays=True), final(180_000, 5, pays=True, epochs=5)) == ((10, 2), (5, 4))
    assert final(10**7, 5, pays=True) == (5, 1)
