"""A model's error in each subgroup of the evaluated rows, and the evidence for why it is high there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netgain.data.eda import column_kind
from netgain.evaluation.errors import LEAST_ROWS, WIDER, Errors, target_spread
from netgain.evaluation.ranges import Division, divide, levels
from netgain.results.analysis import Condition, Confusion, Evidence, HardClass, Overlap, Subgroup

MOST_COLUMNS = 30
MOST_RANGES = 5
MOST_PATTERNS = 4


@dataclass(frozen=True)
class Candidate:
    column: str
    division: Division
    index: int
    of_target: bool

    @property
    def condition(self) -> Condition:
        return self.division.conditions[self.index]

    @cached_property
    def members(self) -> np.ndarray:
        return self.division.evaluated == self.index


def rank_subgroups(errors: Errors, columns: Sequence[str]) -> tuple[tuple[Subgroup, ...], tuple[Subgroup, ...]]:
    """The ranked subgroups, worst first, and the distinct patterns among them. Useful columns come first."""
    ranked = sorted(
        _candidates(errors, columns[:MOST_COLUMNS]),
        key=lambda candidate: (-errors.model[candidate.members].mean(), -candidate.members.sum()),
    )
    subgroups: list[Subgroup] = []
    patterns: list[Subgroup] = []
    worse: list[Candidate] = []  # the patterns' rows
    for candidate in ranked:
        subgroups.append(subgroup := _describe(errors, candidate, worse, len(ranked)))
        is_new = subgroup.is_small or not any(_repeats(candidate, other) for other in worse)
        if not patterns or (is_new and len(patterns) < MOST_PATTERNS and subgroup.error.mean > errors.model.mean()):
            patterns.append(subgroup)
            worse.append(candidate)
    return tuple(subgroups), tuple(patterns)


def target_ranges(subgroups: Sequence[Subgroup]) -> tuple[Subgroup, ...]:
    """Lowest first."""
    ranges = [one for one in subgroups if one.of_target and one.condition.kind == "range"]
    return tuple(sorted(ranges, key=lambda one: one.condition.values))


def worst_relative(subgroups: Sequence[Subgroup]) -> Subgroup | None:
    return max((one for one in subgroups if one.relative_error), key=lambda one: one.relative_error or 0, default=None)


def _candidates(errors: Errors, columns: Sequence[str]) -> Iterator[Candidate]:
    """The subgroups that have enough rows, and the smaller classes that fail."""
    task, train, rows, least = errors.task, errors.train, errors.evaluated.rows, errors.minimum_rows
    n_ranges = int(np.clip(len(rows) / (1.4 * least), 2, MOST_RANGES))
    failing = [k for k in range(len(task.classes)) if _fails(errors, rows.target == k)]
    if task.is_classification:
        target = Division(tuple(map(levels, task.classes)), train.target, rows.target).pooled(least, keep=failing)
    else:
        target = divide(pd.Series(train.target), pd.Series(rows.target), n_ranges)
    divisions = [(task.target, target)]
    for column in columns:
        division = divide(train.features[column], rows.features[column], n_ranges)
        is_category = column_kind(train.features[column]) == "category"
        divisions.append((column, division.pooled(least) if is_category else division))
    for column, division in divisions:
        for index in range(len(division.conditions)):
            candidate = Candidate(column, division, index, division is target)
            if least <= candidate.members.sum() < len(rows) or (candidate.of_target and index in failing):
                yield candidate


def _fails(errors: Errors, members: np.ndarray) -> bool:
    """Whether a class errs more than the rest: on half its rows, or beyond doubt. One wrong row shows nothing."""
    wrong, overall = errors.model[members], errors.model.mean()
    if wrong.sum() < 2 or wrong.mean() <= overall:
        return False
    return bool(wrong.mean() >= 0.5 or errors.mean_error(errors.model, members).low > overall)


def _repeats(candidate: Candidate, worse: Candidate) -> bool:
    """Whether it tells much the same story: the same column, mostly the same rows, or a part of the worse one."""
    ours, theirs = candidate.members, worse.members
    shared = (ours & theirs).sum()
    return candidate.division is worse.division or shared > (ours | theirs).sum() / 2 or shared > 0.8 * ours.sum()


def _describe(errors: Errors, candidate: Candidate, worse: Sequence[Candidate], n_ranked: int) -> Subgroup:
    task, evaluated, members = errors.task, errors.evaluated, candidate.members
    y_train = errors.train.target[candidate.division.train == candidate.index]
    subgroup = Subgroup(
        column=candidate.column,
        condition=candidate.condition,
        of_target=candidate.of_target,
        rows=int(members.sum()),
        training_rows=len(y_train),
        error=errors.mean_error(errors.model, members),
        baseline_error=errors.rival[members].mean(),
        target_spread=target_spread(task, y_train) if len(y_train) > 1 else None,
        bias=None if task.is_classification else (evaluated.model.scores - evaluated.rows.target)[members].mean(),
        # The worst of many subgroups is bound to look bad, so they share the 5% between them.
        stands_out=errors.mean_error(errors.model, members, level=1 - 0.05 / n_ranked).low > errors.model.mean(),
        evidence=(),
        is_small=members.sum() < errors.minimum_rows,
        relative_error=errors.relative(members),
        confusion=_commonest_mistake(errors, members) if task.is_classification else None,
        hard_class=_hard_class(errors, members) if task.is_classification and not candidate.of_target else None,
        accepted=int(errors.accepted[members].sum()),
        overlap=_overlap(members, worse),
    )
    return subgroup.model_copy(update={"evidence": _evidence(errors, candidate, subgroup)})


def _overlap(members: np.ndarray, worse: Sequence[Candidate]) -> Overlap | None:
    """The worse subgroup that holds the most of these rows, if it holds over half and that is not by its size alone."""
    overlaps = [
        Overlap(column=other.column, condition=other.condition, share=other.members[members].mean())
        for other in worse
        if other.members[members].mean() > max(0.5, WIDER * other.members.mean())
    ]
    return max(overlaps, key=lambda overlap: overlap.share, default=None)


def _commonest_mistake(errors: Errors, members: np.ndarray) -> Confusion | None:
    wrong, classes = members & (errors.model > 0), errors.task.classes
    if not wrong.any():
        return None
    mistakes = Counter(zip(errors.evaluated.rows.target[wrong].tolist(), errors.predicted[wrong].tolist(), strict=True))
    (actual, predicted), rows = mistakes.most_common(1)[0]
    return Confusion(actual=classes[actual], predicted=classes[predicted], rows=rows, of=int(wrong.sum()))


def _hard_class(errors: Errors, members: np.ndarray) -> HardClass | None:
    """The class that adds most to the subgroup's error by being commoner in it, if its classes explain much of that."""
    y, overall = errors.evaluated.rows.target, errors.model.mean()
    sizes = np.bincount(y)
    rates = np.bincount(y, errors.model) / np.maximum(sizes, 1)  # (classes,) each one's error rate over all rows
    here, everywhere = np.bincount(y[members], minlength=len(sizes)) / members.sum(), sizes / len(y)
    added = (here - everywhere) * np.maximum(rates - overall, 0)
    if here @ rates <= WIDER * overall or added.max() <= 0:
        return None
    k = int(added.argmax())
    return HardClass(label=errors.task.classes[k], share=here[k], overall=everywhere[k])


def _evidence(errors: Errors, candidate: Candidate, subgroup: Subgroup) -> tuple[Evidence, ...]:
    """Each check that the subgroup passes. Causes come first, and then what the baseline says about them."""
    members = candidate.members
    if subgroup.error.mean <= errors.model.mean():
        return ("small_target",) if _is_relatively_worse(errors, subgroup) else ("not_worse",)
    if subgroup.accepted > errors.model[members].sum() / 2:  # the other checks would take these for failures
        return ("threshold",)
    causes = _class_causes if errors.task.is_classification else _quantity_causes
    found = list(causes(errors, candidate, subgroup))
    if errors.is_few(subgroup.training_rows):
        found.append("few_training_rows")
    if _is_concentrated(errors.incomplete, members, at_least=0.5):
        found.append("missing_values")
    if (mistake := subgroup.confusion) and len(errors.task.classes) > 2 and mistake.rows > max(1, mistake.of / 2):
        found.append("confused_classes")
    # Within one class, a model errs less just by answering with that class more readily.
    if not (candidate.of_target and errors.task.is_classification):
        if all(errors.mean(errors.model - rival, members).low > 0 for rival in (errors.rival, errors.rival_alike)):
            found.append("baseline_does_better")
        elif errors.mean_error(errors.rival, members).low > errors.rival.mean():
            found.append("baseline_fails_too")
    return tuple(found) or ("unexplained" if subgroup.stands_out else "chance",)


def _class_causes(errors: Errors, candidate: Candidate, subgroup: Subgroup) -> Iterator[Evidence]:
    if candidate.of_target and errors.is_outnumbered(candidate.members):
        yield "minority_class"
    if _is_wide(errors, subgroup):
        yield "mixed_classes"
    if subgroup.hard_class:
        yield "hard_class"


def _quantity_causes(errors: Errors, candidate: Candidate, subgroup: Subgroup) -> Iterator[Evidence]:
    members, y = candidate.members, errors.evaluated.rows.target
    bias, ranges = errors.mean(errors.evaluated.model.scores - y, members), candidate.division.evaluated
    is_large = np.abs(y[members]).mean() > WIDER * np.abs(y).mean()
    is_lowest, is_highest = (candidate.of_target and candidate.index == end for end in (ranges.min(), ranges.max()))
    if _is_concentrated(errors.capped, members, at_least=0.1):
        yield "capped_target"
    if is_large and errors.grow_with_size and not _is_relatively_worse(errors, subgroup):
        yield "large_target"
    if (is_lowest and bias.low > 0) or (is_highest and bias.high < 0):
        yield "extreme_target"
    elif (bias.low > 0 or bias.high < 0) and abs(bias.mean) > subgroup.error.mean / 3:
        yield "biased"
    if _is_wide(errors, subgroup):
        yield "wide_target"


def _is_wide(errors: Errors, subgroup: Subgroup) -> bool:
    """Whether its target varies more than the table's. A part of the target has the spread that its cuts gave it."""
    is_measured = subgroup.training_rows >= LEAST_ROWS and not subgroup.of_target
    return is_measured and (subgroup.target_spread or 0) > WIDER * errors.target_spread


def _is_relatively_worse(errors: Errors, subgroup: Subgroup) -> bool:
    return (subgroup.relative_error or 0) > WIDER * (errors.relative() or 0)


def _is_concentrated(flags: np.ndarray, members: np.ndarray, at_least: float) -> bool:
    """Whether flagged rows are common in the subgroup, and twice as common as outside it."""
    return bool(flags[members].mean() >= max(at_least, 2 * flags[~members].mean()))
