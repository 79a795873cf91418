"""What differs between two results, two lines or two pictures, for `netgain verify`."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

from netgain.report.results import Results
from netgain.results.tuning import Decision
from netgain.run.tolerance import CONCLUSIONS

# Out of 255, after a slight blur. Other anti-aliasing stays below it, and a single changed digit goes far above.
PIXEL_TOLERANCE = 24
NOT_COMPUTED = {"machine", "checksum", "history"}


def unequal(committed: Any, fresh: Any, place: str = "") -> Iterator[str]:
    """Each place at which two JSON values differ."""
    if isinstance(committed, dict) and isinstance(fresh, dict):
        for key in dict.fromkeys([*committed, *fresh]):
            yield from unequal(committed.get(key), fresh.get(key), f"{place}.{key}".lstrip("."))
    elif isinstance(committed, list) and isinstance(fresh, list):
        if len(committed) != len(fresh):
            yield f"{place} has {len(committed)} entries in results.json, but {len(fresh)}"
        else:
            for index, pair in enumerate(zip(committed, fresh, strict=True)):
                yield from unequal(*pair, f"{place}[{index}]")
    elif committed != fresh:
        yield f"{place} is {committed!s:.40} in results.json, but {fresh!s:.40}"


def exact(committed: Results, fresh: Results) -> list[str]:
    first, second = (results.model_dump(mode="json", exclude=NOT_COMPUTED) for results in (committed, fresh))
    return [f"{place} when recomputed." for place in unequal(first, second)]


def approximate(committed: Results, fresh: Results, allowed: float) -> tuple[list[str], list[str]]:
    """The faults, and remarks on what may differ: the scores by a little, and the search's winner."""
    unrounded: dict[str, Any] = {
        **dict.fromkeys(("task", "metric", "draft", "looks", "rows", "best_baseline", "costs", "resamples"), True),
        "unchanged_starters": True,
        "pipeline": {"identity", "task", "criterion", "rows", "split", "class_counts"},
        "evaluation": {"decision", "architecture"},
    }
    first, second = (results.model_dump(mode="json", include=unrounded) for results in (committed, fresh))
    faults = [f"{place} when recomputed." for place in unequal(first, second)]

    was, now = _headline(committed), _headline(fresh)
    moves = {name: abs(was.get(name, float("inf")) - now.get(name, float("-inf"))) for name in was | now}
    faults += [
        f"{name} is {was.get(name)} in results.json, but {now.get(name)} when recomputed."
        for name, move in moves.items()
        if move > allowed
    ]
    largest = max(moves, key=moves.__getitem__)
    remarks = [f"the largest move is {moves[largest]:.2g}, in {largest}." if moves[largest] else "no test score moved."]
    if Decision.of(committed.baselines, committed.tuning) != Decision.of(fresh.baselines, fresh.tuning):
        remarks.append("the search chose differently here. The ledger's configuration was retrained, as it should be.")
    for name in CONCLUSIONS:
        if getattr(committed, name) != getattr(fresh, name):
            change = f"{name} is {getattr(committed, name)} in results.json, but {getattr(fresh, name)} when recomputed"
            faults.append(f"{change}{': it is a close call' if _is_close_call(fresh, name, allowed) else ''}.")
    return faults, remarks


def _headline(results: Results) -> dict[str, float]:
    records = {f"test.{name}": spread for name, spread in results.test.items()}
    intervals = {f"gaps.{name}": interval for name, interval in results.gaps.items()}
    return {f"{name}.{key}": value for name, record in (records | intervals).items() for key, value in record}


def _is_close_call(results: Results, conclusion: str, allowed: float) -> bool:
    """Whether a move within the tolerance could turn it."""
    if conclusion == "criterion_met":
        return abs(results.gaps[results.best_baseline].mean - results.evaluation.required_gap) <= allowed
    rivals = [results.best_baseline, *(["dummy"] if conclusion == "ship" else [])]
    return any(min(abs(results.gaps[name].low), abs(results.gaps[name].high)) <= allowed for name in rivals)


def unequal_lines(found: str, expected: str) -> Iterator[str]:
    """The lines are aligned first, so that an added one does not make all after it differ."""
    ours, theirs = found.split("\n"), expected.split("\n")
    for kind, start, end, their_start, their_end in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        pairs = zip_longest(ours[start:end], theirs[their_start:their_end], fillvalue="") if kind != "equal" else ()
        for number, (line, wanted) in enumerate(pairs, start=start + 1):
            same = next((at for at, (a, b) in enumerate(zip_longest(line, wanted)) if a != b), 0)
            first = max(0, same - 25)
            has, give = (f"“{text[first : first + 50]}”" if text else "nothing" for text in (line, wanted))
            change = f"has {has} where the results give {give}" if line or wanted else "adds or lacks a blank line"
            yield f"line {min(number, end + 1)} {change}."


def same_picture(committed: Path, fresh: Path) -> bool:
    from PIL import Image, ImageChops, ImageFilter

    if committed.read_bytes() == fresh.read_bytes():
        return True
    try:
        with Image.open(committed) as first, Image.open(fresh) as second:
            if first.size != second.size:
                return False
            blurred = [image.convert("RGBA").filter(ImageFilter.BoxBlur(1)) for image in (first, second)]
    except OSError:
        return False
    return max(ImageChops.difference(*blurred).tobytes()) <= PIXEL_TOLERANCE
