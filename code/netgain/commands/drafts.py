"""`netgain drafts`: the drafts that were tried, and whether one's network is really better than another's."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from netgain.base.console import say, say_table
from netgain.base.errors import UserError
from netgain.base.phrases import counted
from netgain.base.task import METRICS
from netgain.config.evaluation import CostsConfig
from netgain.config.study import Study
from netgain.evaluation.intervals import estimate, independent_units
from netgain.evaluation.metrics import scorer
from netgain.report.text import decimals, number
from netgain.results.drafts import Draft
from netgain.results.evaluation import Interval
from netgain.run.drafts import changes, damaged, draft_files, list_drafts, read_draft

Arrays = dict[str, np.ndarray]


def drafts(study: Study, numbers: Sequence[int]) -> None:
    paths = dict(enumerate(draft_files(study), 1))
    if not numbers:
        _show_list({place: read_draft(path) for place, path in paths.items()})
    elif len(set(numbers)) == len(numbers) == 2 and set(numbers) <= set(paths):
        _show_comparison(study, {place: paths[place] for place in numbers})
    else:
        raise UserError(
            f"To compare drafts, give two different numbers from the list that `netgain drafts` prints. This study has "
            f"{counted(len(paths), 'draft')}, and you gave {' '.join(map(str, numbers))}."
        )


def _show_list(by_number: dict[int, Draft]) -> None:
    if not by_number:
        say("No draft is on record. `make draft` (netgain run --draft) makes one.")
        return
    lines: list[Sequence[object]] = []
    for draft in list_drafts(by_number):
        first, *others = draft.changes or ("",)
        network = f"{number(draft.network.mean)} ± {number(draft.network.std)}"
        lines.append(
            (draft.number, draft.date, METRICS[draft.metric].label, network, number(draft.best_baseline), first)
        )
        lines += [("", "", "", "", "", change) for change in others]
    say_table(("draft", "date", "on validation", "network", "best baseline", "changed from the one before"), lines)
    if len(by_number) > 1:
        say(f"To compare two: netgain drafts {len(by_number) - 1} {len(by_number)}")


def _show_comparison(study: Study, paths: dict[int, Path]) -> None:
    (a, b), (then, now) = paths, map(read_draft, paths.values())
    first, second = (_read_predictions(path.with_suffix(".npz")) for path in paths.values())
    what_changed = "\n  ".join(
        [f"From draft {a} (then) to draft {b} (now), this changed:", *map(str, changes(then, now))]
    )
    if reason := _why_not_paired(then, now, first, second):
        raise UserError(f"Drafts {a} and {b} cannot be compared, as {reason}. {what_changed}")

    gain = paired_gain([(then, first), (now, second)], study.config.evaluation.resamples)
    places = decimals((gain.high - gain.low) / 2)
    mean, low, high = (number(value, places, signed=True) for value in (gain.mean, gain.low, gain.high))
    outcome = "is better than" if gain.low > 0 else "is worse than" if gain.high < 0 else "cannot be told from"
    say(what_changed)
    say(
        f"The network's {METRICS[now.metric].label} on the same {len(first['rows']):,} validation rows went from "
        f"{number(then.network.mean, places)} to {number(now.network.mean, places)}: a gain of {mean} (95% interval "
        f"{low} to {high}).\nDraft {b} {outcome} draft {a}."
    )


def paired_gain(pair: Sequence[tuple[Draft, Arrays]], resamples: int) -> Interval:
    """Of the second over the first. Its variance is that of the rows, which both share, plus each one's seeds'."""
    scorers = {}
    for name, (draft, arrays) in zip(("then", "now"), pair, strict=True):
        threshold = None if np.isnan(arrays["threshold"]) else float(arrays["threshold"])
        scores = arrays["scores"].astype(np.float64)
        scorers[name] = [
            scorer(draft.metric, draft.task, arrays["target"], scores, threshold=threshold, costs=_costs(draft))
        ]
    units = independent_units(len(arrays["rows"]), arrays["groups"])
    # The predictions are the seeds' average, which gives the rows' variance. The score is the mean of the seeds' own.
    then, now = (
        replace(on_rows, mean=draft.network.mean, by_seed=(np.array(draft.seed_scores),))
        for on_rows, (draft, _) in zip(
            estimate(scorers, units, resamples, np.random.default_rng(0)).values(), pair, strict=True
        )
    )
    return now.lead_over(then, METRICS[draft.metric].sign).interval()


def _why_not_paired(then: Draft, now: Draft, first: Arrays, second: Arrays) -> str | None:
    if not np.array_equal(first["rows"], second["rows"]):
        return "they were validated on different rows"
    if then.task != now.task or not np.array_equal(first["target"], second["target"]):
        return "their validation rows have different targets"
    if then.metric != now.metric or (now.metric == "cost" and _costs(then) != _costs(now)):
        return "they were scored by different metrics"
    return None


def _costs(draft: Draft) -> CostsConfig:
    return CostsConfig(**{name: draft.in_use[f"costs.{name}"] for name in ("false_positive", "false_negative")})


def _read_predictions(path: Path) -> Arrays:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return {name: arrays[name] for name in ("rows", "target", "groups", "scores", "threshold")}
    except (FileNotFoundError, ValueError, KeyError, EOFError, BadZipFile):
        raise damaged(path) from None
