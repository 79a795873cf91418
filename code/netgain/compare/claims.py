"""Checking the config's claims against the results."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import inf
from typing import Literal

from netgain.base.errors import UserError
from netgain.compare.results import TableResult, metrics_of
from netgain.compare.tables import Dataset
from netgain.config.compare import ClaimConfig, CompareConfig
from netgain.results.evaluation import Interval

Verdict = Literal["confirmed", "agrees", "mixed", "disagrees", "contradicted", "unsettled", "unchecked"]


@dataclass(frozen=True)
class Case:
    """The claimed quantity for one table, model and rival."""

    table: str
    model: str
    rival: str
    metric: str
    found: Interval
    holds: bool  # the estimate is in the claimed range
    is_clear: bool  # the whole interval is on the estimate's side
    still_improving: bool  # the model or its rival, so that the case may show the budget and not the method


@dataclass(frozen=True)
class Check:
    claim: ClaimConfig
    cases: tuple[Case, ...]
    skipped: tuple[str, ...]  # its tables that were not available

    @property
    def verdict(self) -> Verdict:
        """A case whose model was still improving counts neither for the claim nor against it."""
        if self.skipped:
            return "unchecked"
        tables = [[case for case in self.cases if case.table == name] for name in self.claim.tables]
        needed = len(tables) // 2 + 1 if self.claim.most_tables else len(tables)
        held = [cases for cases in tables if all(case.holds and not case.still_improving for case in cases)]
        if len(held) >= needed:
            return "confirmed" if sum(all(case.is_clear for case in cases) for cases in held) >= needed else "agrees"
        not_ruled_out = [
            cases for cases in tables if all(c.holds or c.still_improving or not c.is_clear for c in cases)
        ]
        if len(not_ruled_out) < needed:
            return "contradicted"
        could_hold = [cases for cases in tables if all(case.holds or case.still_improving for case in cases)]
        if len(could_hold) >= needed:
            return "unsettled"
        finished = [case.holds for case in self.cases if not case.still_improving]
        return "mixed" if 2 * sum(finished) >= len(finished) else "disagrees"


def require_checkable(config: CompareConfig, dataset: Dataset, models: Collection[str]) -> None:
    """Before any training, so that a slip in a claim costs no time."""
    metrics = metrics_of(dataset.task)
    for claim in (claim for claim in config.claims if dataset.name in claim.tables):
        start = f"The claim {claim.text[:40]!r}"
        if absent := [name for name in claim.models + claim.rivals if name not in models]:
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
    metric = claim.metric or table.dataset.metric
    if claim.quantity == "extra_spread":
        extra = table.spread(model, metric) - table.spread(rival, metric)
        found = Interval(mean=extra, low=extra, high=extra)
    elif rival:
        lead = table.lead(model, rival, metric)
        unit = abs(table.pooled(rival, metric)) or 1 if claim.quantity == "relative_lead" else 1
        found = Interval(mean=lead.mean / unit, low=lead.low / unit, high=lead.high / unit)
    else:
        found = table.score(model, metric) if claim.quantity == "score" else table.optimism(model)
    holds = above < found.mean < below
    is_clear = above < found.low and found.high < below if holds else found.high < above or found.low > below
    improving = any(table.models[name].still_improving for name in (model, rival) if name)
    # Folds that all agree give an interval of no width, which says how few the rows are and not how sure the value is.
    is_clear &= found.low < found.high
    return Case(table.dataset.name, model, rival, metric, found, holds, is_clear, improving)
