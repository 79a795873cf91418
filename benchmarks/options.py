"""What the command line passes to a benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Options:
    slow: bool
    peers_python: str
    tables: Sequence[str]
    seeds: Sequence[int]
    repeats: int
