"""The team's own ranking of the columns, from `analysis.eda_ranking`, beside the permutation importance."""

from collections.abc import Sequence

from netgain.base.errors import UserError
from netgain.data.columns import find_column
from netgain.evaluation.importance import rank_agreement
from netgain.results.analysis import EdaColumn, EdaComparison, EngineeredImportance, Importance

KEY = "analysis.eda_ranking"
TOP_COLUMNS = 3


def find_ranked(names: Sequence[str], known: Sequence[str], target: str) -> list[str]:
    """The names as the table or the team's transformer spells them."""
    found = [find_column(known, name, key=KEY) for name in names]
    if target in found:
        raise UserError(f"{KEY} names the target, {target}. List only the columns that predict it.")
    if repeated := [name for place, name in enumerate(found) if name in found[:place]]:
        raise UserError(f"{KEY} names {repeated[0]} twice. List each column once, the most useful first.")
    return found


def compare_with_eda(
    ranked: Sequence[str], importance: Sequence[Importance], engineered: Sequence[EngineeredImportance]
) -> EdaComparison | None:
    if not ranked:
        return None
    measured = {one.name: {"status": "engineered", "mean": one.mean, "std": one.std} for one in engineered} | {
        one.column: {"status": "column", "mean": one.mean, "std": one.std, "related": one.related} for one in importance
    }
    means = {one.name: one.mean for one in engineered} | {one.column: one.mean for one in importance}
    listed = [name for name in ranked if name in means]
    by_importance = sorted(listed, key=lambda name: -means[name])
    covered = {*ranked, *(source for one in engineered if one.name in ranked for source in one.sources)}
    return EdaComparison(
        columns=tuple(
            EdaColumn(name=name, eda_rank=place, rank=by_importance.index(name) + 1, **measured[name])
            if name in measured
            else EdaColumn(name=name, eda_rank=place, status="unused")
            for place, name in enumerate(ranked, start=1)
        ),
        agreement=rank_agreement([means[name] for name in listed], range(len(listed))),
        overlooked=tuple(
            one.column for one in importance[:TOP_COLUMNS] if one.mean > one.std and one.column not in covered
        ),
    )
