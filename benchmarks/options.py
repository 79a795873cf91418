"""What the command line passes to a benchmark."""

from collections.abc import Sequence
from dataclasses import dataclass

NEURAL_PEERS = ("RealMLP", "TabM")


@dataclass(frozen=True)
class Options:
    slow: bool
    peers_python: str
    neural_peers: Sequence[str]
    tables: Sequence[str]
    seeds: Sequence[int]
    repeats: int
    draft: bool
