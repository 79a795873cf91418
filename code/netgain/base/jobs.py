"""Independent jobs, as the code that hands them out sees them. `run/workers.py` spreads them over the cores."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Workers(Protocol):
    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]], description: str) -> list[T]:
        """Return `[function(*job) for job in jobs]`. Jobs start in order, so put the longest first."""


class InTurn:
    """One job after another, in this process."""

    def map(self, function: Callable[..., T], jobs: Sequence[tuple[Any, ...]], description: str) -> list[T]:
        return [function(*job) for job in jobs]
