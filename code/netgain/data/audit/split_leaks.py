"""What a leak means for this study's split: a stop, a second figure beside the headline, or a note on validation."""

import numpy as np
import pandas as pd

from netgain.base.fact import Fact
from netgain.base.phrases import yaml_list, yaml_text
from netgain.data.audit.leaks import find_leaks
from netgain.data.audit.near_copies import MIN_SHARE, share_nearly_copied
from netgain.data.audit.quick_model import Holdout
from netgain.data.audit.suspects import Suspect
from netgain.data.columns import infer_schema
from netgain.data.parts import Part
from netgain.data.split import Split, read_times
from netgain.data.study_rows import StudyRows
from netgain.results.pipeline import Finding, Leak


def check_leaks(
    rows: StudyRows, split: Split, train: Part, *, metric: str, seed: int
) -> tuple[tuple[Leak, ...], list[Finding]]:
    """The leaks that reach the test rows, and what to tell the user."""
    config, cells = rows.split, split.train.cells
    others = [name for name in cells if name not in (*train.features, rows.data.target, config.column)]
    usual = Holdout()
    if config.rule == "group":
        usual, others = Holdout(groups=train.groups), [name for name in others if name != config.group]
    elif config.rule == "time" and config.time:
        usual = Holdout(times=read_times(cells, config.time, rows.data).astype(float))
    unused = infer_schema(cells[others], rows.data, strict=False).parse(cells[others])[0]

    leaks, findings = [], []
    for suspect, leak in find_leaks(train, unused, split.target.task, metric=metric, seed=seed, usual=usual):
        reaches_test = rows.given is None or _reaches_test(suspect, rows, split, train)
        replaces_split = reaches_test and config.rule != "random"
        found = {
            "columns": [leak.column] if leak.column else [],
            "scores": leak.scores,
            "remedy": Fact.of("remedy", **_settings(suspect, rows, split, train), replaces_split=replaces_split),
        }
        if suspect.is_doubtful:
            if reaches_test:
                findings.append(Finding.of(f"possible_{leak.kind}", **found))
        elif reaches_test:
            stops = config.rule == "random" and not config.random
            findings.append(Finding.of(leak.kind, **found, limits_result=True, stops=stops))
            leaks.append(leak)
        elif split.summary.validation_rule == "random":
            findings.append(Finding.of("validation_leak", **found))
    return tuple(leaks), findings


def _settings(suspect: Suspect, rows: StudyRows, split: Split, train: Part) -> dict[str, str | None]:
    """What to paste into the config, so that the held-out rows are like new ones."""
    if suspect.is_near_copies:
        return {}  # no key can tell each row's original
    left_out = [name for name in rows.features if name not in train.features]
    if suspect.column is None:
        # That key compares every column that the config keeps, so whatever tells the copies apart has to go.
        copies = split.train.cells[left_out].groupby(pd.util.hash_pandas_object(train.features, index=False))
        differing = [name for name in left_out if copies[name].nunique(dropna=False).max() > 1]
        drop = f"data.drop: {yaml_list([*rows.data.drop, *differing])}" if differing else None
        return {"setting": "split.duplicates: together", "drop": drop}
    if suspect.kind == "groups":
        return {"setting": f"split.group: {yaml_text(suspect.column)}"}
    keep = f"data.keep: {yaml_list([*rows.data.keep, suspect.column])}" if suspect.column in left_out else None
    return {"setting": f"split.time: {yaml_text(suspect.column)}", "keep": keep}


def _reaches_test(suspect: Suspect, rows: StudyRows, split: Split, train: Part) -> bool:
    """Whether the test rows that the user gave share the training rows' groups or period. No label is read."""
    names = [suspect.column] if suspect.column else list(train.features)
    schema = infer_schema(split.train.cells[names], rows.data, strict=False)
    known, test = (schema.parse(side.cells)[0] for side in (split.train, split.test))
    if suspect.is_near_copies:
        return share_nearly_copied(test, known) > MIN_SHARE / 2
    if suspect.kind == "drift":
        times = known[names[0]]
        return bool(test[names[0]].between(times.min(), times.max(), inclusive="neither").mean() > 0.25)
    known_rows, test_rows = (
        pd.util.hash_pandas_object(frame.dropna(how="all"), index=False) for frame in (known, test)
    )
    return bool(np.isin(test_rows, known_rows).sum() / len(test) > known_rows.duplicated(keep=False).mean() / 4)
