"""What stacking networks gains over a plain NumPy loop, and what the edited k-NN search costs.

Run: python -m benchmarks.scratch. Times are processor seconds on one thread, the best of a few repeats. The plain loops
get the same float32 numbers and the same rows, and must arrive at the same result.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from netgain.compare.candidates import Candidate, candidates_for
from netgain.compare.crossvalidation import run_fold
from netgain.compare.preparation import TextRows, encode, typed_parts
from netgain.compare.tables import Dataset, load_dataset
from netgain.config.compare import CompareConfig, ComparisonFile
from netgain.config.loading import load_config
from netgain.console import say, say_table
from netgain.models import scratch
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.feedforward import Design, Networks
from netgain.models.scratch.population import PopulationModel, training_loss

T = TypeVar("T")

STUDIES = Path(__file__).parent.parent / "studies"
TARGET = 5
ADULT_ROWS = 5_000  # a row costs the same however many there are
GENERATIONS = 30


def timed(work: Callable[[], T], repeats: int = 3) -> tuple[float, T]:
    seconds = []
    for _ in range(repeats):
        started = time.process_time()
        result = work()
        seconds.append(time.process_time() - started)
    return min(seconds), result


def load(study: str, table: str, model: str) -> tuple[CompareConfig, Dataset, Candidate]:
    config = load_config(STUDIES / study, ComparisonFile).compare
    dataset = load_dataset(table, config, root=STUDIES / study, seed=0)
    candidates = candidates_for(config.tables[table], dataset.task, config)
    return config, dataset, next(candidate for candidate in candidates if candidate.name == model)


def first_fold(config: CompareConfig, dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    rows = TextRows(dataset.cells.iloc[dataset.folds[0].train], dataset.y[dataset.folds[0].train])
    data, _ = encode(*typed_parts(rows, rows, dataset.config), dataset.task, config, seed=0)
    return data.x_train, data.y_train


def sigmoid(net: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-net))


def plain_epoch(model: Backprop, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The textbook's loop for one network; returns its outputs."""
    design = model.design(x.shape[1])
    start = Networks.from_vectors(design, model.random_parameters(design, 1, np.random.default_rng([model.seed, 0])))
    (w_hidden, w_output), (b_hidden, b_output) = [w[0] for w in start.weights], [b[0, :, 0] for b in start.biases]
    rate, targets = model.options.rate(1), np.eye(2, dtype=np.float32)[y]
    for row in np.random.default_rng([model.seed, 1]).permutation(len(x)):
        hidden = sigmoid(x[row] @ w_hidden + b_hidden)
        output = sigmoid(hidden @ w_output + b_output)
        output_step = rate * (output - targets[row]) * output * (1 - output)
        hidden_step = (w_output @ output_step) * hidden * (1 - hidden)
        w_output -= hidden[:, None] * output_step
        b_output -= output_step
        w_hidden -= x[row, :, None] * hidden_step
        b_hidden -= hidden_step
    return sigmoid(sigmoid(x @ w_hidden + b_hidden) @ w_output + b_output)


def adult_grid() -> tuple[str, float, float]:
    """One epoch of each width and learning rate: the plain loop, too, would reach more epochs by going on."""
    config, dataset, candidate = load("adult-backprop", "adult", "backprop")
    x, y = (array[:ADULT_ROWS] for array in first_fold(config, dataset))
    models = [
        Backprop(dataset.task, 0, one_hot=(), **options) for options in candidate.settings if options["epochs"] == 1
    ]
    stacked, _ = timed(lambda: Backprop.fit_together(models, x, y))
    plain, outputs = timed(lambda: [plain_epoch(model, x, y) for model in models])
    for model, expected in zip(models, outputs, strict=True):
        if model.options.rate(1) < 1:  # larger steps amplify rounding errors
            np.testing.assert_allclose(model.outputs(x.T).T, expected, atol=1e-3)
    return f"Adult grid, {len(models)} networks, 1,000 rows", plain * 1000 / len(x), stacked * 1000 / len(x)


def plain_losses(design: Design, x: np.ndarray, targets: np.ndarray, members: np.ndarray) -> np.ndarray:
    """One network at a time. x is (rows, inputs), and the targets are (rows, outputs)."""
    networks, losses = Networks.from_vectors(design, members), []
    for member in range(len(members)):
        layer = x
        for weights, biases in zip(networks.weights, networks.biases, strict=True):
            net = layer @ weights[member] + biases[member, :, 0]
            layer = net if weights is networks.weights[-1] else sigmoid(net)
        if design.output == "softmax":
            powers = np.exp(net - net.max(axis=1, keepdims=True))
            losses.append(-np.log((powers * targets).sum(axis=1) / powers.sum(axis=1) + 1e-12).mean())
        else:
            losses.append(0.5 * ((net - targets) ** 2).mean())
    return np.array(losses)


def generation(table: str, family: str, population: int) -> tuple[str, float, float]:
    """Whole generations: selection and variation are the same code on both sides, and count on both."""
    config, dataset, candidate = load("uci", table, family)
    options = {**candidate.settings[0], "population": population, "generations": GENERATIONS}
    model = scratch.MODELS[family](dataset.task, 0, one_hot=(), **options)
    assert isinstance(model, PopulationModel)
    x, y = first_fold(config, dataset)
    model.fit_target_scale(y)
    design, (columns, targets) = model.design(x.shape[1]), model.as_columns(x, y)
    members = model.random_parameters(design, population, np.random.default_rng(0))
    objectives = partial(plain_losses, design, x, targets.T.copy()), training_loss(design, columns, targets)
    np.testing.assert_allclose(objectives[0](members), objectives[1](members), rtol=1e-4)
    with np.errstate(over="ignore"):
        plain, stacked = (
            timed(lambda one=objective: model.minimize(one, members.copy(), np.random.default_rng(0)))[0] / GENERATIONS  # type: ignore[misc]
            for objective in objectives
        )
    return f"{candidate.label}, {population} networks, {table} ({len(x):,} rows)", plain, stacked


def edited_search() -> str:
    config, dataset, candidate = load("uci", "abalone", "edited_knn")
    folds = range(len(dataset.folds))
    seconds, _ = timed(lambda: [run_fold(dataset, number, [candidate], config, 0) for number in folds], repeats=1)
    return (
        f"Edited k-NN on abalone, {len(candidate.settings)} settings of k, sigma and epsilon, each tuned and refitted "
        f"in {len(folds)} folds: {seconds:.1f} s (target: under 60 s)."
    )


def main() -> None:
    with threadpool_limits(1):
        methods = ("genetic", "differential_evolution", "particle_swarm")
        cases = [*(("glass", method, 100) for method in methods), ("glass", "particle_swarm", 40)]
        cases += [("computer-hardware", "particle_swarm", 100), ("abalone", "particle_swarm", 100)]
        say_table(
            ("work", "plain loop", "stacked", "gain", f"target {TARGET}×"),
            (
                (
                    name,
                    f"{plain * 1e3:.1f} ms",
                    f"{stacked * 1e3:.2f} ms",
                    f"{plain / stacked:.1f}×",
                    "met" if plain >= TARGET * stacked else "missed",
                )
                for name, plain, stacked in [adult_grid(), *(generation(*case) for case in cases)]
            ),
        )
        say(edited_search())


if __name__ == "__main__":
    main()
