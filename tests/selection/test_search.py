"""The search, with a stand-in for training whose error is known for every configuration."""

from dataclasses import dataclass, field
from math import log2
from types import SimpleNamespace

import numpy as np
import pytest

from netgain.base.jobs import InTurn
from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.config.network import SearchConfig
from netgain.config.schema import Config
from netgain.data.encoded import sample_training_rows
from netgain.data.features import Encoded
from netgain.models.network.defaults import starting_settings
from netgain.results.network import MODULE_OPTIONS
from netgain.selection.network_choices import edges, network_axes, regularized, within
from netgain.selection.search import Search
from netgain.selection.validation import Validation

ENCODINGS = ["plain", "piecewise", "fine"]
SEARCHABLE = ("depth", "width", "dropout", "norm")
CONFIG = Config(
    data={"path": "t.csv", "target": "y"},
    network={"hidden": [8, 8], "dropout": 0, "norm": "none"},
    training={"learning_rate": 0.001, "weight_decay": 0},
)
START = starting_settings(CONFIG, 150, dict.fromkeys(ENCODINGS, 2), MODULE_OPTIONS).changed(encoding="plain")


@dataclass
class KnownErrors:
    """It is best with the `fine` encoding and at eight times the starting rate, and diverges above 1."""

    fits: list = field(default_factory=list)

    def fit(self, settings, folds, seed):
        self.fits.append((settings, seed))
        error = 1 + (settings.encoding != "fine") + abs(log2(settings.learning_rate / 0.008)) + seed / 10
        return SimpleNamespace(diverged=settings.learning_rate > 1, run=None, out_of_fold=lambda _: np.full(5, error))


def set_up(**lists):
    x, y = np.zeros((5, 2)), np.zeros(5)
    validation = Validation(Task(kind="regression", target="y"), "mae", CostsConfig(), y)
    search = Search(KnownErrors(), validation, {name: [Encoded(x, y, x, y)] for name in ENCODINGS}, InTurn())
    return search, network_axes(START, ENCODINGS, SEARCHABLE, SearchConfig(**lists))


@pytest.mark.parametrize("budget", [1, 8, 30])
def test_the_search_spends_its_budget_and_trains_nothing_twice(budget):
    search, axes = set_up()
    tried = search.explore([START, START], axes, budget, seed=0, spend_all=True)
    search.attempt([START], [0], "again")
    assert len({one.settings for one in tried}) == len(tried) == len(search.trainer.fits) == budget
    assert [one.score for one in tried] == sorted(one.score for one in tried)


def test_a_winner_at_an_edge_is_followed_until_it_is_inside():
    search, axes = set_up()
    tried = [one.settings for one in search.explore([START], axes, 100, seed=0)]
    assert (tried[0].encoding, tried[0].learning_rate) == ("fine", 0.008)
    assert "learning_rate" not in edges(tried[0], tried)


def test_a_small_space_is_exhausted_and_keeps_to_the_given_values():
    lists = {"learning_rates": [0.003], "widths": [4], "depths": [1, 3], "dropouts": [0], "weight_decays": [0]}
    search, axes = set_up(**lists, norms=["none"])
    tried = [one.settings for one in search.explore([within(axes, START)], axes, 16, seed=0, spend_all=True)]
    assert len(tried) == 6
    assert {(s.hidden, s.learning_rate) for s in tried} == {((4,), 0.003), ((4, 4, 4), 0.003)}


def test_only_what_the_module_takes_is_varied():
    axes = network_axes(START, ENCODINGS, ("dropout",), SearchConfig())
    assert {axis.name for axis in axes} == {"encoding", "learning_rate", "weight_decay", "dropout"}
    assert list(regularized(START, axes)) == ["none", "weight_decay", "dropout"]


def test_each_regularizer_is_alone():
    start = START.changed(gate_penalty=0.01, dropout=0.3, weight_decay=0.2, norm="layer")
    found = regularized(start, network_axes(start, ENCODINGS, ("gate_penalty", "dropout", "norm"), SearchConfig()))
    assert {name: (s.gate_penalty, s.weight_decay, s.dropout, s.norm) for name, s in found.items()} == {
        "none": (0, 0, 0, "none"),
        "gate_penalty": (0.01, 0, 0, "none"),
        "weight_decay": (0, 0.2, 0, "none"),
        "dropout": (0, 0, 0.3, "none"),
        "batch_norm": (0, 0, 0, "batch"),
        "layer_norm": (0, 0, 0, "layer"),
    }


def test_a_diverged_configuration_is_listed_last_and_is_never_better():
    search, _ = set_up()
    sound, diverged = search.ranked(search.attempt([START.changed(learning_rate=5), START], [0, 1], "two"))
    assert (sound.seed_scores, diverged.score) == (pytest.approx((5, 5.1)), None)
    assert search.is_clearly_better(sound, diverged) and not search.is_clearly_better(diverged, sound)


def test_a_lead_within_the_seeds_spread_is_not_clear():
    search, _ = set_up()
    fine, plain = search.attempt([START.changed(encoding="fine"), START], [0, 1], "close seeds")
    assert search.is_clearly_better(fine, plain)
    assert not search.is_clearly_better(*search.attempt([fine.settings, plain.settings], [0, 50], "far seeds"))


def test_edges_are_flagged_but_not_natural_floors():
    tried = [START, *(START.changed(width=w) for w in (4, 16)), START.changed(dropout=0.3, learning_rate=0.1)]
    assert edges(START, tried) == ("learning_rate",)
    assert edges(START.changed(width=16, dropout=0.3, learning_rate=0.05), tried) == ("width", "dropout")


def test_a_sample_takes_the_same_rows_of_every_encoding_and_every_validation_row():
    y = np.arange(200.0)
    matrices = {name: [Encoded(y[:150, None], y[:150], y[150:, None], y[150:])] for name in ENCODINGS}
    sampled = sample_training_rows(matrices, 40, np.random.default_rng(0))
    np.testing.assert_array_equal(sampled["fine"][0].x_train[:, 0], sampled["plain"][0].y_train)
    assert (len(sampled["fine"][0].y_train), len(sampled["fine"][0].y_validation)) == (40, 50)
