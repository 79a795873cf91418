"""How often is the model to ship within 2% of the best one? Run: python -m benchmarks.ship

Each simulated table goes through stages 00 to 05 twice, with the same test rows: on five folds, and on one validation
set. Every saved model is then scored on many fresh rows. The best model is the best of both studies, so both face the
same bar. Against each study's own best, only the choice counts, and not that folds also make the models better.
"""

import argparse
import io
import json
import time
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import mean_absolute_error, roc_auc_score

from netgain.base.console import say, say_table
from netgain.config.loading import load_study
from netgain.run.runner import run
from netgain.run.workers import Pool
from netgain.serving.predictor import open_predictor

SIZES = (150, 500)
TRUTHS = ("linear", "interaction", "threshold")
METRICS = ("mae", "roc_auc")
DRAWS = 54  # of each size: nine for each truth and metric
COLUMNS, USEFUL_COLUMNS = 8, 5
FRESH_ROWS = 5000
CLOSE = 0.02  # of the best model's score
SMALLER_STUDY = {
    "workers": 1,
    "features": {"encodings": ["plain"]},
    "training": {"epochs": 40},
    "search": {"configurations": 4, "finalists": 1, "seeds": 1, "epochs": 10},
    "evaluation": {"seeds": 3, "resamples": 200},
}


@dataclass(frozen=True)
class Draw:
    rows: int
    number: int

    @property
    def truth(self) -> str:
        return TRUTHS[self.number % len(TRUTHS)]

    @property
    def metric(self) -> str:
        return METRICS[self.number % len(METRICS)]


@dataclass(frozen=True)
class Outcome:
    """Of one study."""

    scores: dict[str, float]  # on the fresh rows, by model, signed so that higher is better
    ship: str  # "dummy" if nothing is shipped, which then counts with the trivial model's score
    seconds: float

    def shortfall(self, *rivals: "Outcome") -> float:
        """How far the model to ship trails the best of this study and the rivals, as a share of that one's score."""
        best = max(score for outcome in (self, *rivals) for score in outcome.scores.values())
        return (best - self.scores[self.ship]) / abs(best)


def simulate_table(draw: Draw) -> pd.DataFrame:
    """The study's rows, then the fresh ones. The signal has four times the variance of the noise."""
    rng = np.random.default_rng([draw.rows, draw.number])
    x = rng.normal(size=(draw.rows + FRESH_ROWS, COLUMNS)).round(4)
    useful = x[:, :USEFUL_COLUMNS]
    terms: dict[str, np.ndarray] = {
        "linear": useful,
        "interaction": np.hstack([useful[:, :3], useful[:, :2] * useful[:, 3:]]),
        "threshold": useful > rng.uniform(-0.8, 0.8, USEFUL_COLUMNS),
    }
    signal = terms[draw.truth] @ rng.normal(size=USEFUL_COLUMNS)
    signal = (signal - signal.mean()) / signal.std()
    if draw.metric == "mae":
        y = signal + rng.normal(0, 0.5, len(x))
    else:  # logistic noise has a standard deviation of π / √3
        y = np.where(rng.random(len(x)) < expit(2 * np.pi / np.sqrt(3) * signal), "yes", "no")
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def run_study(draw: Draw, folds: int, parent: str) -> Outcome:
    started, table = time.process_time(), simulate_table(draw)
    fresh, config = table[draw.rows :], {"data": {"path": "table.csv", "target": "y"}, **SMALLER_STUDY}
    config |= {"seed": draw.number, "goal": {"metric": draw.metric}, "split": {"folds": folds, "random": True}}
    folder = mkdtemp(dir=parent)
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        table[: draw.rows].to_csv(Path(folder, "table.csv"), index=False)
        Path(folder, "config.yaml").write_text(json.dumps(config))
        with patch("netgain.report.figures.draw_figures"):
            study = run(replace(load_study(Path(folder)), confirmed=True), "05")
        saved, scores = open_predictor(study).saved, {}
        for name in saved.card.thresholds:
            predicted = saved.scores(fresh[list(saved.schema.names)], name)
            if draw.metric == "mae":
                scores[name] = -mean_absolute_error(fresh.y, predicted)
            else:
                scores[name] = roc_auc_score(fresh.y == saved.card.task.classes[1], predicted)
    return Outcome(scores, saved.card.ship, time.process_time() - started)


def paired(with_folds: np.ndarray, with_one_set: np.ndarray) -> list[str]:
    """Both means, and their difference with its standard error."""
    differences = pd.Series(with_folds.astype(float) - with_one_set)
    means = [f"{values.mean():.1%}" for values in (with_folds, with_one_set)]
    return [*means, f"{100 * differences.mean():+.1f} ± {100 * differences.sem():.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.ship")
    parser.add_argument("--draws", type=int, default=DRAWS, help="tables of each size")
    draws = [Draw(rows, number) for rows, number in product(SIZES, range(parser.parse_args().draws))]
    with TemporaryDirectory() as parent:
        outcomes = Pool().map(run_study, list(product(draws, (5, 1), [parent])), "Studies")
    pairs = dict(zip(draws, zip(outcomes[::2], outcomes[1::2], strict=True), strict=True))
    subsets = {f"{rows} rows": [pairs[draw] for draw in draws if draw.rows == rows] for rows in SIZES}
    subsets |= {truth: [pairs[draw] for draw in draws if draw.truth == truth] for truth in TRUTHS}
    lines = []
    for name, subset in (subsets | {"all": list(pairs.values())}).items():
        if subset:
            common = np.array([(folds.shortfall(one), one.shortfall(folds)) for folds, one in subset]).T  # (2, draws)
            measures = {
                f"within {CLOSE:.0%} of the best": common <= CLOSE,
                f"within {CLOSE:.0%} of its own best": np.array([[o.shortfall() for o in p] for p in subset]).T
                <= CLOSE,
                "mean shortfall from the best": common,
                "ships nothing": np.array([[outcome.ship == "dummy" for outcome in pair] for pair in subset]).T,
            }
            lines += [[name, len(subset), measure, *paired(*values)] for measure, values in measures.items()]
    say(f"The model to ship on {FRESH_ROWS:,} fresh rows, with {json.dumps(SMALLER_STUDY)}:")
    say_table(["tables", "draws", "measure", "5 folds", "one set", "difference ± s.e. (points)"], lines)
    say(f"That took {sum(outcome.seconds for outcome in outcomes) / 60:.1f} processor-minutes.")


if __name__ == "__main__":
    main()
