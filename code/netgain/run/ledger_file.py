"""The ledger on disk, also where git has left two teammates' versions of it in conflict."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from netgain.base.errors import UserError
from netgain.base.files import write_text
from netgain.results.ledger import Ledger, Look, Outcome, StatedCriterion, TableHistory

T = TypeVar("T")

CONFLICT = re.compile(
    rb"^<{7}(?!<)[^\n]*\n(?P<ours>.*?)"
    rb"(?:^\|{7}(?!\|).*?)?"  # the common ancestor, which git shows in its diff3 styles
    rb"^={7}\r?\n(?P<theirs>.*?)^>{7}(?!>)[^\n]*\n?",
    re.MULTILINE | re.DOTALL,
)


def read(path: Path) -> Ledger:
    if not path.exists():
        return Ledger(tables=())
    content = path.read_bytes()
    if not CONFLICT.search(content):
        return _parse(content, path)
    ours, theirs = (_parse(CONFLICT.sub(side, content), path) for side in (rb"\g<ours>", rb"\g<theirs>"))
    return merged(ours, theirs)


def write(path: Path, ledger: Ledger) -> None:
    content = Ledger(tables=ledger.tables).model_dump(mode="json")  # in the newest format
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False) + "\n")


def is_in_conflict(path: Path) -> bool:
    return path.exists() and CONFLICT.search(path.read_bytes()) is not None


def merged(ours: Ledger, theirs: Ledger) -> Ledger:
    """Everything that either holds, by date. What both hold appears once."""
    return Ledger(tables=tuple(_union(ours.tables, theirs.tables, TableHistory.is_same_table, _merged_table)))


def _merged_table(ours: TableHistory, theirs: TableHistory) -> TableHistory:
    criteria = _union(ours.criteria, theirs.criteria, _equal_but_for("trained"), _merged_criterion)
    looks = _union(ours.looks, theirs.looks, _equal_but_for("date", "outcomes"), _merged_look)
    return ours.model_copy(update={"criteria": _by_date(criteria), "looks": _by_date(looks)})


def _merged_criterion(ours: StatedCriterion, theirs: StatedCriterion) -> StatedCriterion:
    return ours if ours.trained else theirs


def _merged_look(ours: Look, theirs: Look) -> Look:
    outcomes = _union(ours.outcomes, theirs.outcomes, _equal_but_for("date"), lambda *both: _by_date(both)[0])
    return ours.model_copy(update={"date": min(ours.date, theirs.date), "outcomes": _by_date(outcomes)})


def _union(
    ours: Sequence[T], theirs: Sequence[T], is_same: Callable[[T, T], bool], join: Callable[[T, T], T]
) -> list[T]:
    entries, unpaired = [], list(theirs)
    for entry in ours:
        twin = next((index for index, other in enumerate(unpaired) if is_same(entry, other)), None)
        entries.append(entry if twin is None else join(entry, unpaired.pop(twin)))
    return entries + unpaired


Dated = TypeVar("Dated", bound=StatedCriterion | Look | Outcome)


def _equal_but_for(*fields: str) -> Callable[[Dated, Dated], bool]:
    return lambda first, second: first.model_dump(exclude=set(fields)) == second.model_dump(exclude=set(fields))


def _by_date(entries: Sequence[Dated]) -> tuple[Dated, ...]:
    return tuple(sorted(entries, key=lambda entry: entry.date))


def _parse(content: bytes, path: Path) -> Ledger:
    try:
        return Ledger.model_validate_json(content)
    except ValidationError as error:
        if any(problem["loc"] == ("format",) for problem in error.errors()):
            raise UserError(f"{path} was written by a newer netgain. Upgrade netgain to open it.") from None
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"]))
        raise UserError(
            f"The ledger {path} is damaged ({where + ': ' if where else ''}{problem['msg']}). It is the only record of "
            "how the test rows were used, so it was left as it is. If you were resolving a merge, undo your edits with "
            "`git checkout --merge` on this file and run again: netgain joins both sides itself. Otherwise repair it, "
            "or restore it from git."
        ) from None
