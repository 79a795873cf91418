"""YAML as nested dictionaries, lists and text, with the line that each key stands on."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from netgain.base.errors import UserError

MAX_VALUES = 100_000  # aliases can make a small file expand without end
MAX_DEPTH = 20
UNUSABLE = re.compile(r"[\0\ud800-\udfff]")
NOTHING = ("", "~", "null")

Location = tuple[str | int, ...]


@dataclass
class Document:
    name: str
    lines: dict[Location, int] = field(default_factory=dict)

    def parse(self, source: bytes | str) -> Any:
        try:
            node = yaml.compose(source, Loader=yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            mark = error.context_mark or error.problem_mark
            raise UserError(
                f"{self.name}, line {mark.line + 1 if mark else 1}: this is not valid YAML ({error.problem}). Indent "
                'with spaces, put a space after each colon, and quote a value with special characters, as in ">50K".'
            ) from None
        except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
            raise UserError(f"{self.name} is not readable as YAML text. Save it as UTF-8.") from None
        return None if node is None else self._convert(node, ())

    def _convert(self, node: yaml.Node, location: Location) -> Any:
        self.lines.setdefault(location, node.start_mark.line + 1)
        if len(self.lines) > MAX_VALUES or len(location) > MAX_DEPTH:
            raise UserError(f"{self.name} has too many or too deeply nested values. Write out any YAML aliases.")
        if isinstance(node, yaml.SequenceNode):
            return [self._convert(item, (*location, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if UNUSABLE.search(node.value):
                raise UserError(
                    f"{self.name}, line {node.start_mark.line + 1}: a backslash between double quotes gives a "
                    "character that cannot be used. Write / in paths, or use single quotes."
                )
            return node.value
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise UserError(f"{self.name}, line {line}: a key must be a plain name. Quote the value.")
            here = (*location, key.value)
            if here in self.lines:
                raise UserError(
                    f"{self.name}, line {line}: `{dotted(here)}` is given twice (also on line {self.lines[here]}). "
                    "Keep one of the two."
                )
            self.lines[here] = line
            if not (isinstance(value, yaml.ScalarNode) and not value.style and value.value in NOTHING):
                mapping[key.value] = self._convert(value, here)
        return mapping


def dotted(location: Location) -> str:
    return ".".join(part for part in location if isinstance(part, str) and part != "[key]")
