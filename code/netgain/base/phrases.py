"""Small pieces of the console's messages, which are always in English."""

import json
import re
from collections.abc import Iterable
from itertools import islice

from netgain.base.task import Criterion

YAML_WORDS = ("null", "yes", "no", "on", "off")  # other YAML readers would not take these for text


def counted(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], most: int = 6, word: str = "and") -> str:
    """`a, b and c`, or `a, b and 9 more`."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return f" {word} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def quoted(values: Iterable[str], limit: int = 3) -> str:
    """The first few values from a table, each in quotes."""
    return listed((repr(_cut(value)) for value in values), limit)


def examples(values: Iterable[str]) -> tuple[str, ...]:
    """As much of these values from a table as a fact stores."""
    return tuple(map(_cut, islice(values, 3)))


def _cut(value: str) -> str:
    return value if len(value) <= 60 else value[:57] + "..."


def figure(value: float, places: int | None = None) -> str:
    """To three significant digits, or whole, if `places` is not given."""
    return f"{value:.3g}" if places is None and abs(value) < 100 else f"{value:,.{places or 0}f}"


def share(part: float, whole: float) -> str:
    """A percentage that never rounds to none or all of the whole unless it is."""
    ratio = part / whole
    if 0 < ratio < 0.001:
        return "under 0.1%"
    return "over 99%" if 0.99 < ratio < 1 else f"{ratio:.1%}" if ratio < 0.1 else f"{ratio:.0%}"


def margin_text(criterion: Criterion) -> str:
    return f"{criterion.margin * 100:g}%" if criterion.relative else f"{criterion.margin:g}"


def yaml_text(text: str) -> str:
    """Text as it can be pasted into config.yaml."""
    if re.fullmatch(r"-?[\w./][\w./%-]*", text) and text.lower() not in YAML_WORDS:
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)


def yaml_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(yaml_text, texts))}]"
