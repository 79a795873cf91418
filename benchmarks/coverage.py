"""Does the gap's 95% interval hold the true gap 95% of the time? Run: python -m benchmarks.coverage

Each simulated test set is scored by a network and two baselines, each with five seeds. One seed's model is a `quality`
plus standard normal noise, so its score on endless rows has a closed form. One baseline is truly weaker than the
network; the other is on average exactly as good, so that any win over it is false.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, ndtr, softmax

from netgain.base.console import say, say_table
from netgain.base.task import METRICS, Task
from netgain.evaluation.intervals import QUICK_RESAMPLES, estimate, independent_units
from netgain.evaluation.metrics import scorer
from netgain.evaluation.verdict import Comparison
from netgain.run.workers import Pool

TEST_SETS = 1000
LEAST_COVERAGE = 0.93
SEEDS = 5
QUALITY, WEAKER_QUALITY = 1.8, 1.6
NOISES = ("rows", "network's seeds", "baseline's seeds", "groups")
BINARY_SHARES, MULTICLASS_SHARES = np.array([0.8, 0.2]), np.array([0.5, 0.3, 0.15, 0.05])
SHARED, OF_KIND, OWN = (
    0.8,
    0.15,
    0.05,
)  # shares of the noise: common to all models, to one model's seeds, and one seed's
WITHIN_GROUP = 0.3  # the correlation of two rows of one group
TARGET_SPREAD = 0.7  # regression errors scale with a log-normal size, which makes their tails heavy

NORMAL, NORMAL_WEIGHTS = np.polynomial.hermite_e.hermegauss(61)
NORMAL_WEIGHTS /= NORMAL_WEIGHTS.sum()


def true_roc_auc(quality: float) -> float:
    return float(ndtr(quality / np.sqrt(2)))


def true_average_precision(quality: float) -> float:
    hits, false_alarms = BINARY_SHARES[1] * ndtr(-NORMAL), BINARY_SHARES[0] * ndtr(-NORMAL - quality)
    return float(NORMAL_WEIGHTS @ (hits / (hits + false_alarms)))


def true_macro_f1(quality: float) -> float:
    shares, others = MULTICLASS_SHARES, len(MULTICLASS_SHARES) - 1
    recall = NORMAL_WEIGHTS @ ndtr(NORMAL + quality) ** others
    predicted = shares * recall + (1 - shares) * (1 - recall) / others
    return float(np.mean(2 * shares * recall / (shares + predicted)))


def true_mae(quality: float) -> float:
    return float(np.exp(TARGET_SPREAD**2 / 2 - quality / 3) * np.sqrt(2 / np.pi))


BINARY = Task(kind="binary", target="y", classes=("0", "1"))
PROBLEMS: dict[str, tuple[Task, Callable[[float], float]]] = {
    "roc_auc": (BINARY, true_roc_auc),
    "average_precision": (BINARY, true_average_precision),
    "macro_f1": (Task(kind="multiclass", target="y", classes=("0", "1", "2", "3")), true_macro_f1),
    "mae": (Task(kind="regression", target="y"), true_mae),
}


@dataclass(frozen=True)
class Cell:
    metric: str
    rows: int
    noise: str  # which of NOISES dominates

    def seed_spread(self, model: str) -> float:
        """Of its quality. The rows' noise shrinks with their number, and this keeps in step with it."""
        return (7 if self.noise == f"{model}'s seeds" else 0.2) / np.sqrt(self.rows)

    @property
    def n_groups(self) -> int | None:
        return None if self.noise != "groups" else 10 if self.rows < 1000 else 40


@dataclass(frozen=True)
class Outcome:
    coverage: float  # of the gap to the weaker baseline
    coverage_of_zero: float  # and to the equal one
    width: float
    ideal_width: float  # of the narrowest interval around the estimate that covers 95%, given the truth
    seed_share: float  # of the estimated variance
    false_wins: float
    false_wins_by_spread: float


def draw_noise(groups: np.ndarray | None, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Standard normal, and correlated within a group."""
    noise = rng.standard_normal(shape)
    if groups is None:
        return noise
    of_group = rng.standard_normal((groups.max() + 1, *shape[1:]))
    return np.sqrt(1 - WITHIN_GROUP) * noise + np.sqrt(WITHIN_GROUP) * of_group[groups]


def draw_test_set(
    cell: Cell, qualities: dict[str, np.ndarray], rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray | None, dict[str, list[np.ndarray]]]:
    """The targets, the groups, and each model's scores, one array a seed."""
    task, groups = PROBLEMS[cell.metric][0], None
    if cell.n_groups:  # of uneven sizes
        groups = rng.choice(cell.n_groups, cell.rows, p=rng.dirichlet(np.full(cell.n_groups, 4)))
    latent = draw_noise(groups, (cell.rows,), rng)
    if task.is_classification:
        shares = BINARY_SHARES if task.kind == "binary" else MULTICLASS_SHARES
        y = np.searchsorted(shares.cumsum()[:-1], ndtr(latent))
    else:
        y = np.exp(TARGET_SPREAD * latent)

    def predict(quality: float, noise: np.ndarray) -> np.ndarray:
        if task.kind == "multiclass":
            return softmax(quality * np.eye(task.n_outputs)[y] + noise, axis=1)
        return expit(quality * y + noise) if task.kind == "binary" else y + y * np.exp(-quality / 3) * noise

    draw = partial(draw_noise, groups, (cell.rows, task.n_outputs) if task.kind == "multiclass" else (cell.rows,), rng)
    shared, scores = np.sqrt(SHARED) * draw(), {}
    for name, seeds in qualities.items():
        of_kind = shared + np.sqrt(OF_KIND) * draw()
        scores[name] = [predict(quality, of_kind + np.sqrt(OWN) * draw()) for quality in seeds]
    return y, groups, scores


def simulate(cell: Cell, test_sets: int, seed: int) -> Outcome:
    rng = np.random.default_rng(seed)
    (task, truth), sign = PROBLEMS[cell.metric], METRICS[cell.metric].sign

    def expected(quality: float, model: str) -> float:
        return float(NORMAL_WEIGHTS @ [truth(quality + cell.seed_spread(model) * z) for z in NORMAL])

    networks_score = expected(QUALITY, "network")
    equal_quality = brentq(lambda quality: expected(quality, "baseline") - networks_score, 0, 2 * QUALITY)
    true_gap = sign * (networks_score - expected(WEAKER_QUALITY, "baseline"))

    outcomes = []
    for _ in range(test_sets):
        qualities = {
            "network": rng.normal(QUALITY, cell.seed_spread("network"), SEEDS),
            "weaker": rng.normal(WEAKER_QUALITY, cell.seed_spread("baseline"), SEEDS),
            "equal": rng.normal(equal_quality, cell.seed_spread("baseline"), SEEDS),
        }
        y, groups, scores = draw_test_set(cell, qualities, rng)
        scorers = {name: [scorer(cell.metric, task, y, one) for one in seeds] for name, seeds in scores.items()}
        comparison = Comparison(cell.metric, estimate(scorers, independent_units(len(y), groups), QUICK_RESAMPLES, rng))
        lead, (gap, no_gap) = comparison.lead("network", "weaker"), comparison.gaps().values()
        outcomes.append(
            (
                gap.low <= true_gap <= gap.high,
                no_gap.low <= 0 <= no_gap.high,
                gap.high - gap.low,
                abs(gap.mean - true_gap),
                1 - lead.row_error**2 / lead.variance,
                no_gap.low > 0,
                no_gap.mean > 0 and no_gap.exceeds_seed_spread,
            )
        )
    columns = np.array(outcomes, dtype=float).T
    covered, covered_zero, width, _, seed_share, won, won_by_spread = columns.mean(axis=1)
    return Outcome(covered, covered_zero, width, 2 * np.quantile(columns[3], 0.95), seed_share, won, won_by_spread)


def main() -> None:
    cells = [Cell(metric, rows, noise) for metric in PROBLEMS for rows in (200, 1000) for noise in NOISES]
    outcomes = Pool().map(simulate, [(cell, TEST_SETS, seed) for seed, cell in enumerate(cells)], "Simulating")
    say(f"The gap's 95% interval on {TEST_SETS:,} simulated test sets a line, with {SEEDS} seeds:")
    say_table(
        ["metric", "rows", "noise", "from seeds", "covers", "covers 0", "width", "× ideal", "false wins", "by spread"],
        [
            [
                METRICS[cell.metric].label,
                f"{cell.rows:,}",
                f"{cell.n_groups} groups" if cell.n_groups else cell.noise,
                f"{outcome.seed_share:.0%}",
                f"{outcome.coverage:.1%}",
                f"{outcome.coverage_of_zero:.1%}",
                f"{outcome.width:.3f}",
                f"{outcome.width / outcome.ideal_width:.2f}",
                f"{outcome.false_wins:.1%}",
                f"{outcome.false_wins_by_spread:.1%}",
            ]
            for cell, outcome in zip(cells, outcomes, strict=True)
        ],
    )
    lowest = min(min(outcome.coverage, outcome.coverage_of_zero) for outcome in outcomes)
    say(f"The lowest coverage is {lowest:.1%}; at least {LEAST_COVERAGE:.0%} is required.")
    if lowest < LEAST_COVERAGE:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
