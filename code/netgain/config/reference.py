"""The config reference, made from the schema: `python -m netgain.config.reference > docs/config.md`."""

import ast
import inspect
import json
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from netgain.config.schema import Config
from netgain.config.section import Section, allowed_types, section_in

INTRODUCTION = """\
# Config reference

<!-- Made from the schema: python -m netgain.config.reference > docs/config.md -->

A study is a folder with a `config.yaml`; paths in it start from that folder. Only `data.path` and `data.target` are
required. `--set key=value` overrides a key for one run, and `--set key=` removes it. A comparison has
[keys of its own](compare.md).

Every key is *deciding*, which means that changing it asks for a new look at the test rows, except `workers`,
`scheduler`, `device`, `split.random`, the `analysis`, `report` and `output` sections, and those that only find or
read a file.
"""
_WORDS = {str: "text", int: "whole number", float: "number", bool: "`true`, `false`"}


def reference() -> str:
    return INTRODUCTION + "".join(_tables(Config, "Top level", ""))


def _tables(model: type[Section], title: str, prefix: str) -> Iterator[str]:
    meanings = _docstrings(model)
    yield f"\n## {title}\n\n| key | values | default | meaning |\n| --- | --- | --- | --- |\n"
    for name, field in model.model_fields.items():
        if not section_in(field.annotation):
            yield f"| `{prefix}{name}` | {_values(field.annotation)} | {_default(field)} | {meanings[name]} |\n"
    for name, field in model.model_fields.items():
        if section := section_in(field.annotation):
            yield from _tables(section, name, f"{prefix}{name}.")


def _docstrings(model: type[Section]) -> dict[str, str]:
    """pydantic can collect these too, but only by parsing the source at every start."""
    found = {}
    for base in reversed([base for base in model.__mro__ if issubclass(base, Section)]):
        definition = ast.parse(inspect.getsource(base)).body[0]
        assert isinstance(definition, ast.ClassDef)
        for statement, following in pairwise(definition.body):
            if isinstance(statement, ast.AnnAssign) and isinstance(following, ast.Expr):
                text = ast.literal_eval(following.value)
                found[ast.unparse(statement.target)] = " ".join(text.split()).replace("|", "\\|")
    return found


def _values(annotation: Any) -> str:
    members = allowed_types(annotation)
    if len(members) > 1:
        return " or ".join(map(_values, members))
    origin, arguments = get_origin(members[0]), get_args(members[0])
    if origin is Literal:
        return ", ".join(f"`{value}`".replace("|", "\\|") for value in arguments)
    if origin is tuple:
        return f"list: {_values(arguments[0])}"
    if origin is dict:
        return f"by name: {_values(arguments[1])}"
    return _values(arguments[0]) if origin else _WORDS[members[0]]


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return "" if field.default in (None, "", (), {}) else "`" + json.dumps(field.default).replace('"', "") + "`"


if __name__ == "__main__":
    print(reference(), end="")
