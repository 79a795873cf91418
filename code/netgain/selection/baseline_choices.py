"""What stage 01 tries for each baseline, and which baseline to prefer."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

from netgain.base.task import Task
from netgain.data.encoded import Matrices
from netgain.data.features import PLAIN
from netgain.models.interface import Family
from netgain.models.target_scale import suits_log
from netgain.results.baselines import BaselineSettings
from netgain.selection.search import Attempt, Axis, Search
from netgain.selection.validation import Validation

BUDGET = 16  # configurations of one baseline, as many as the network gets by default


def search_baseline(search: Search, name: str, family: Family, seed: int) -> list[Attempt[BaselineSettings]]:
    """Best first. It starts from each loss that suits the metric, on the target and on log1p of a skewed one."""
    task, y = search.validation.task, search.matrices[PLAIN][0].y_train
    grid, metric = family.grid(task), search.validation.metric
    may_log = not task.is_classification and name != "dummy" and suits_log(y)
    logs = [True] if metric == "rmsle" else [False, True] if may_log else [False]  # RMSLE is RMSE on log1p
    first = [
        BaselineSettings(name=name, encoding=PLAIN, log_target=log_target, options={**objective, **grid[0]})
        for log_target, objective in product(logs, family.objectives(task, metric))
    ]
    axes = family_axes(family, task)
    encodings = [PLAIN] if name == "dummy" else _encodings(search.matrices, family)
    if name != "linear":
        return search.explore(first, [Axis("encoding", tuple(encodings)), *axes], BUDGET, seed)
    # A wider encoding needs a stronger penalty, so each encoding finds its own.
    tried = search.explore(first, axes, BUDGET, seed)
    start = tried[0].settings.changed(**grid[0])
    for encoding in encodings[1:]:
        tried += search.explore([start.changed(encoding=encoding)], axes, BUDGET, seed)
    return _best_probabilities_first(search.ranked(tried), search.validation, seed)


def family_axes(family: Family, task: Task) -> list[Axis]:
    grid = family.grid(task)
    return [
        Axis(option, tuple(family.ladders[option]), is_ladder=True)
        if option in family.ladders
        else Axis(option, tuple(dict.fromkeys(options[option] for options in grid)))
        for option in grid[0]
    ]


def _best_probabilities_first(
    ranked: list[Attempt[BaselineSettings]], validation: Validation, seed: int
) -> list[Attempt[BaselineSettings]]:
    """A ranking metric cannot see that a strong penalty gives every row nearly the same probability. So among the
    penalties within two standard errors of the best, the lowest log loss wins."""
    if validation.metric not in ("roc_auc", "average_precision"):
        return ranked
    best, by_loss = ranked[0], replace(validation, metric="log_loss")
    kept = next(
        one
        for one in sorted(ranked, key=lambda one: by_loss.score(one.validation_scores))
        if one.settings.encoding == best.settings.encoding
        and best.seed_scores[0] - one.seed_scores[0]
        <= 2 * validation.standard_error(best.validation_scores, one.validation_scores, seed)
    )
    return [kept, *(one for one in ranked if one is not kept)]


def _encodings(matrices: Matrices, family: Family) -> list[str]:
    """Trees leave the piecewise-linear codes out, so to them an encoding that adds nothing else is the plain one."""
    if "piecewise" not in family.blocks:
        return list(matrices)
    by_width: dict[int, str] = {}
    for name, (data, *_) in matrices.items():
        by_width.setdefault(data.x_train.shape[1] - sum(block.stop - block.start for block in data.piecewise), name)
    return list(by_width.values())


def order_of_preference(
    winners: Mapping[str, Attempt[BaselineSettings]], validation: Validation, seed: int
) -> tuple[str, ...]:
    """`winners` come simplest first. First is the simplest within one standard error of the best, as a smaller lead may
    well be luck; and so on among the rest."""
    scores = {name: validation.sign * (attempt.score or 0) for name, attempt in winners.items() if name != "dummy"}
    order = []
    while scores:
        best = winners[max(scores, key=scores.__getitem__)].validation_scores
        for name, score in scores.items():
            behind = max(scores.values()) - score
            if behind == 0 or behind <= validation.standard_error(best, winners[name].validation_scores, seed):
                break
        order.append(name)
        del scores[name]
    return tuple(order)
