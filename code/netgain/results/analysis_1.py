"""Reading stage 06's result as release 0.2.0 wrote it, with English labels in place of conditions and numbers."""

import re
from typing import Any

from netgain.results.analysis import Cell

MISSING, RARE = "(missing)", "(rare values)"


def migrate(content: Any) -> Any:
    """From the whole of results.json."""
    if not isinstance(old := content["analysis"], dict) or "rank_agreement" not in old:
        return content
    task = content["pipeline"]["task"]
    kinds = {column["name"]: column["kind"] for column in content["pipeline"]["columns"]}
    kinds[task["target"]] = "number" if task["kind"] == "regression" else "category"
    analysis = _errors(old, kinds, task["target"])
    analysis["strength_agreement"] = analysis.pop("rank_agreement")
    if old.get("shipped"):
        analysis["shipped"] = _errors(old["shipped"], kinds, task["target"])
    return content | {"analysis": analysis}


def _errors(old: dict[str, Any], kinds: dict[str, str], target: str) -> dict[str, Any]:
    def labelled(group: dict[str, Any], column: str) -> dict[str, Any]:
        return _renamed(group, "label", "condition") | {"condition": _condition(group["label"], kinds.get(column))}

    def subgroup(group: dict[str, Any]) -> dict[str, Any]:
        unfound = "unexplained" if group.get("stands_out") else "chance"
        evidence = group["evidence"] or [unfound if group["error"]["mean"] > old["error"] else "not_worse"]
        return labelled(group, group["column"]) | {"evidence": evidence}

    def example(row: dict[str, Any]) -> dict[str, Any]:
        answers = {key: _cell(row[key], kinds[target]) for key in ("actual", "predicted", "baseline")}
        return row | answers | {"values": {name: _cell(text, kinds.get(name)) for name, text in row["values"].items()}}

    def disparity(one: dict[str, Any]) -> dict[str, Any]:
        kind = kinds.get(one["column"])
        return one | {end: (_condition(one[end][0], kind), one[end][1]) for end in ("worst", "best")}

    return old | {
        "subgroups": list(map(subgroup, old["subgroups"])),
        "patterns": list(map(subgroup, old["patterns"])),
        "examples": list(map(example, old["examples"])),
        "importance": [_renamed(one, "eda_rank", "strength_rank") for one in old["importance"]],
        "groups": {name: [labelled(one, name) for one in groups] for name, groups in old.get("groups", {}).items()},
        "disparities": list(map(disparity, old.get("disparities", ()))),
    }


def _condition(label: str, kind: str | None) -> dict[str, Any]:
    if label in (MISSING, RARE):
        return {"kind": "missing" if label == MISSING else "rare"}
    if kind in ("category", None):  # "a or b" may be one level's own name, and reads the same in English either way
        return {"kind": "levels", "values": [label]}
    ends = [_cell(end, "date" if kind == "date" else "number") for end in label.removesuffix(" words").split(" to ")]
    return {"kind": "words" if kind == "text" else "range", "values": (ends[0], ends[-1])}


def _cell(text: str, kind: str | None) -> Cell:
    if text == MISSING:
        return None
    return float(text.replace(",", "")) if kind == "number" and re.fullmatch(r"[-+\d.,e]+", text) else text


def _renamed(record: dict[str, Any], old: str, new: str) -> dict[str, Any]:
    return {new if key == old else key: value for key, value in record.items()}
