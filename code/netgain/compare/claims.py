"""Checking the config's claims against the results."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Literal

from netgain.compare.candidates import Candidate
from netgain.compare.results import TableResult
from netgain.compare.trials import CLASSIFICATION_METRICS, REGRESSION_METRICS
from netgain.config.compare import ClaimConfig, CompareConfig
from netgain.errors import UserError
from netgain.results.evaluation import Interval
from netgain.task import Task

Verdict = Literal["confirmed", "agrees", "mixed", "disagrees", "contradicted", "unchecked"]


@dataclass(frozen=True)
class Case:
    """The claimed quantity for one table, model and rival."""

    table: TableResult
    model: str
    rival: str | None
    mean: float
    interval: Interval | None
    holds: bool  # the mean is in the claimed range
    is_settled: bool  # the whole interval is on the mean's side


@dataclass(frozen=True)
class Check:
    claim: ClaimConfig
    cases: tuple[Case, ...]
    skipped: tuple[str, ...]  # its tables that were not available

    @property
    def verdict(self) -> Verdict:
        if self.skipped:
            return "unchecked"
        tables = [[case for case in self.cases if case.table.dataset.name == name] for name in self.claim.tables]
        needed = len(tables) // 2 + 1 if self.claim.most_tables else len(tables)
        if sum(all(case.holds and case.is_settled for case in cases) for cases in tables) >= needed:
            return "confirmed"
        if sum(all(case.holds for case in cases) for cases in tables) >= needed:
            return "agrees"
        if sum(all(case.holds or not case.is_settled for case in cases) for cases in tables) < needed:
            return "contradicted"
        return "mixed" if 2 * sum(case.holds for case in self.cases) >= len(self.cases) else "disagrees"


def require_checkable(config: CompareConfig, table: str, task: Task, candidates: tuple[Candidate, ...]) -> None:
    """Before any training, so that a slip in a claim costs no time."""
    metrics: tuple[str, ...] = CLASSIFICATION_METRICS if task.is_classification else REGRESSION_METRICS
    if config.holdout and task.kind == "multiclass":
        metrics = tuple(metric for metric in metrics if metric not in ("precision", "recall"))
    for claim in (claim for claim in config.claims if table in claim.tables):
        start = f"The claim {claim.text[:40]!r}"
        if absent := [name for name in claim.models + claim.rivals if name not in [one.name for one in candidates]]:
            raise UserError(f"{start} is about {absent[0]}, which does not run on this table. Remove one of the two.")
        if claim.metric not in (None, *metrics):
            raise UserError(f"{start} needs a metric of this table ({', '.join(metrics)}), but has {claim.metric}.")
        if config.holdout and claim.quantity in ("optimism", "extra_spread"):
            raise UserError(f"{start} is about {claim.quantity}, which needs folds. Remove it, or compare.holdout.")


def check_claim(claim: ClaimConfig, results: Mapping[str, TableResult]) -> Check:
    cases = tuple(
        _case(claim, results[table], model, rival)
        for table in claim.tables
        if table in results
        for model in claim.models
        for rival in claim.rivals or [""]
    )
    return Check(claim, cases, tuple(table for table in claim.tables if table not in results))


def _case(claim: ClaimConfig, table: TableResult, model: str, rival: str) -> Case:
    above, below = -inf if claim.above is None else claim.above, inf if claim.below is None else claim.below
    if claim.quantity == "extra_spread":
        extra = table.std(model, claim.metric) - table.std(rival, claim.metric)
        return Case(table, model, rival, extra, None, above < extra < below, False)
    if claim.quantity == "score":
        found = table.score(model, claim.metric)
    elif claim.quantity == "optimism":
        found = table.mean_optimism(model)
    else:
        found = table.lead(model, rival, claim.metric)
        if claim.quantity == "relative_lead":
            unit = abs(table.mean(rival, claim.metric)) or 1
            found = Interval(mean=found.mean / unit, low=found.low / unit, high=found.high / unit)
    holds = above < found.mean < below
    is_settled = above < found.low and found.high < below if holds else found.high < above or found.low > below
    # Folds that all agree give an interval of no width, which says how few the rows are and not how sure the value is.
    return Case(table, model, rival or None, found.mean, found, holds, is_settled and found.low < found.high)
