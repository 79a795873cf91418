"""Stage 01: the baselines on validation."""

from typing import Any, Self

from pydantic import model_validator

from netgain.base.record import Record, StageResult

Setting = bool | int | float | str | None


class BaselineSettings(Record):
    """Enough to fit the same baseline again."""

    name: str  # "dummy", "linear", "boosting", an extra one, or the label of the team's own
    encoding: str
    log_target: bool = False
    options: dict[str, Setting] = {}
    # Multiclass: each probability is divided by its class's share to this power, which favours the rare classes.
    balance: float = 0

    def value_of(self, setting: str) -> Any:
        return getattr(self, setting) if setting in type(self).model_fields else self.options.get(setting)

    def changed(self, **values: Any) -> Self:
        own = {name: values.pop(name) for name in type(self).model_fields if name in values}
        return self.model_copy(update=own | {"options": self.options | values})


class BaselineTrial(Record):
    settings: BaselineSettings
    score: float  # the main metric on validation


class Baseline(BaselineTrial):
    """The best trial of one kind of baseline."""

    metrics: dict[str, float]
    threshold: float | None
    behind_best: float  # how far its score trails the best baseline's
    standard_error: float  # of that difference, from a paired bootstrap of the validation rows

    @model_validator(mode="before")
    @classmethod
    def _without_label(cls, old: Any) -> Any:
        """Release 0.2.0 stored the English label, which follows from the name."""
        return {key: value for key, value in old.items() if key != "label"} if isinstance(old, dict) else old


class BaselinesResult(StageResult):
    stage = "01"
    rows: int  # the training rows that the trials used; each winner is fitted on all of them
    trials: tuple[BaselineTrial, ...]
    baselines: tuple[Baseline, ...]  # simplest first: dummy, linear, then the others
    plain_linear: BaselineTrial  # the best linear model on the plain encoding
    best: str
    preference: tuple[str, ...]  # first, the simplest non-trivial one within one standard error of the best

    @property
    def is_classification(self) -> bool:
        return "accuracy" in self.baselines[0].metrics

    def named(self, name: str) -> Baseline:
        return next(baseline for baseline in self.baselines if baseline.settings.name == name)
