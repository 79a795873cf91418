"""How the columns' order by importance differs from an earlier ranking: netgain's strengths, or the team's EDA."""

from typing import NamedTuple

from netgain.results.analysis import AnalysisResult
from netgain.results.pipeline import PipelineResult

# Below these shares of the first column's, a change of place is mostly chance, and is not explained.
LEAST_IMPORTANCE, LEAST_STRENGTH = 0.1, 1 / 3


class Move(NamedTuple):
    """A column's place in an earlier ranking, and by importance."""

    column: str
    stated: int  # as that ranking gives it
    before: int  # counting only the columns that both rankings have
    after: int
    was_strong: bool
    matters: bool  # more than the shuffles vary
    related: str | None


def against_strengths(analysis: AnalysisResult, pipeline: PipelineResult) -> list[Move]:
    strong = {one.name for one in pipeline.columns if one.strength >= LEAST_STRENGTH * pipeline.columns[0].strength}
    slight = LEAST_IMPORTANCE * analysis.importance[0].mean
    return [
        Move(
            one.column,
            stated=one.strength_rank,
            before=one.strength_rank,
            after=rank,
            was_strong=one.column in strong,
            matters=one.mean > max(one.std, slight),
            related=one.related,
        )
        for rank, one in enumerate(analysis.importance, start=1)
    ]


def against_eda(analysis: AnalysisResult) -> list[Move]:
    """Of the listed columns whose importance was measured."""
    measured = [column for column in (analysis.eda.columns if analysis.eda else ()) if column.rank is not None]
    return [
        Move(one.name, one.eda_rank, place, one.rank or 0, True, (one.mean or 0) > (one.std or 0), one.related)
        for place, one in enumerate(measured, start=1)
    ]


def largest(moves: list[Move]) -> list[Move]:
    """Of the columns near the top of either ranking, the one that rises most and the one that falls most."""
    least = 3 if len(moves) > 5 else 2
    risen = [move for move in moves if move.after <= 5 and move.before - move.after >= least and move.matters]
    fallen = [move for move in moves if move.before <= 5 and move.after - move.before >= least and move.was_strong]
    return [max(moved, key=lambda move: abs(move.after - move.before)) for moved in (risen, fallen) if moved]
