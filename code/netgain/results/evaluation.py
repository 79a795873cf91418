"""Stage 05: the frozen models on the test rows."""

from typing import Literal

from netgain.base.fact import StoredFact
from netgain.base.record import Record, StageResult
from netgain.results.network import Architecture, Curves, Optimization
from netgain.results.tuning import Decision


class Spread(Record):
    mean: float
    std: float  # over seeds; 0 for a model that is fitted once


class Interval(Record):
    """An estimate with its 95% interval."""

    mean: float
    low: float
    high: float


class Gap(Interval):
    """The network's lead over a baseline: positive means that the network is better."""

    row_error: float  # the standard error from the choice of test rows
    seed_error: float  # the standard error from the network's seeds
    baseline_seed_error: float = 0  # and from the baseline's
    exceeds_seed_spread: bool  # whether the gap's size is above the seeds' standard deviation


class ModelScores(Record):
    metrics: dict[str, Spread]
    thresholds: tuple[float, ...] = ()  # binary tasks: one a seed, chosen on validation


class ClassScores(Record):
    label: str
    rows: int
    precision: float
    recall: float
    f1: float


class Line(Record):
    """A curve thinned to at most about 100 points, or a sample of points."""

    x: tuple[float, ...]
    y: tuple[float, ...]


class ClassDetails(Record):
    """Of the average of the seeds' networks, but for the curves, which are keyed by baseline name and "ensemble"."""

    confusion: tuple[tuple[int, ...], ...]  # [actual][predicted]
    per_class: tuple[ClassScores, ...]
    roc: dict[str, Line]  # binary: by model; multiclass: by class label (the 12 commonest), each against the rest
    precision_recall: dict[str, Line]  # keyed like `roc`
    calibration: dict[str, Line]  # by model: mean predicted probability against the observed share
    calibration_error: dict[str, float]  # by model: the row-weighted mean distance between the two
    cost_curve: Line | None  # binary: threshold against cost per row, on validation


class RegressionDetails(Record):
    """Of the average of the seeds' networks."""

    sample: Line  # predicted (x) and actual (y) for at most 1,500 rows
    calibration: Line  # mean predicted against mean actual, by range of the prediction
    mean_residual: float  # actual minus predicted
    low_error: float  # MAE in the third of the rows with the lowest predictions
    high_error: float  # and in the third with the highest


class Coverage(Record):
    """Of one model's 90% prediction intervals."""

    share: float  # of the rows whose actual value lies inside
    width: float  # the mean, in the target's units
    log: bool  # they were set on log1p of the target


class EvaluationResult(StageResult):
    stage = "05"
    draft: bool
    decision: Decision  # the ledger's, if this repeats a recorded look
    search_disagrees: bool  # this machine's search chose something else than the ledger's decision
    architecture: Architecture  # of the chosen network
    optimization: Optimization
    diverged_seeds: int = 0  # left out of everything below
    curves: tuple[Curves, ...]  # one a seed
    seed_scores: tuple[float, ...]  # the main metric, one a seed
    validation: Spread  # the same networks' main metric on validation
    # Keys: each baseline's name, simplest first; "plain_linear"; "network"; and "ensemble", its seeds' average.
    models: dict[str, ModelScores]
    averages: dict[str, ModelScores] = {}  # the seeds' average of each baseline that has several
    least_recall: float = 0  # the share of the rarer class that each threshold had to find on validation
    network: Interval  # the network's own main metric
    gaps: dict[str, Gap]  # to each baseline, and to "plain_linear"
    encoding_gain: Interval  # the linear model's lead over the plain linear model
    resampled: Literal["rows", "groups", "time blocks"]
    units: int  # how many of those there are
    caveats: tuple[StoredFact, ...]  # why the intervals may mislead, such as too few groups
    verdict: Literal["network", "tie", "baseline"]
    conclusive: bool  # False when the gap's interval holds both zero and the margin
    required_gap: float
    criterion_met: bool
    beat_trivial: tuple[str, ...] = ()  # the baselines, and "network", that can be told from the trivial model
    ship: str
    classes: ClassDetails | None
    regression: RegressionDetails | None
    coverage: dict[str, Coverage] = {}  # regression: by baseline, and "network"; empty if the rows are too few

    @property
    def beside_network(self) -> str:
        """The baseline whose errors stage 06 sets beside the network's: the one to ship, or else the best."""
        return self.decision.best_baseline if self.ship in ("network", "dummy") else self.ship

    def average_of(self, model: str) -> ModelScores:
        """The scores of what predicts new rows."""
        return self.models["ensemble"] if model == "network" else self.averages.get(model, self.models[model])
