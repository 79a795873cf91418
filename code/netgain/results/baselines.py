"""Stage 01: the baselines on validation."""

from netgain.record import Record, StageResult

Setting = bool | int | float | str | None


class BaselineSettings(Record):
    """Enough to fit the same baseline again."""

    name: str  # "dummy", "linear", "boosting", or an extra one
    encoding: str
    log_target: bool = False
    options: dict[str, Setting] = {}
    # Multiclass: each probability is divided by its class's share to this power, which favours the rare classes.
    balance: float = 0


class BaselineTrial(Record):
    settings: BaselineSettings
    score: float  # the main metric on validation


class Baseline(BaselineTrial):
    """The best trial of one kind of baseline."""

    label: str  # such as "logistic regression"
    metrics: dict[str, float]
    threshold: float | None
    behind_best: float  # how far its score trails the best baseline's
    standard_error: float  # of that difference, from a paired bootstrap of the validation rows


class BaselinesResult(StageResult):
    stage = "01"
    rows: int  # the training rows that the trials used; each winner is fitted on all of them
    trials: tuple[BaselineTrial, ...]
    baselines: tuple[Baseline, ...]  # simplest first: dummy, linear, then the others
    plain_linear: BaselineTrial  # the best linear model on the plain encoding
    best: str
    simplest: str  # the simplest non-trivial baseline within one standard error of the best

    def named(self, name: str) -> Baseline:
        return next(baseline for baseline in self.baselines if baseline.settings.name == name)
