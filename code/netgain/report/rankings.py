"""How the columns' order by importance differs from an earlier ranking: netgain's strengths, or the team's EDA."""

from typing import NamedTuple

from netgain.results.analysis import AnalysisResult


class Move(NamedTuple):
    """A column's place in an earlier ranking, and by importance."""

    column: str
    stated: int  # as that ranking gives it
    before: int  # counting only the columns that both rankings have
    after: int
    matters: bool  # more than the shuffles vary
    related: str | None


def against_strengths(analysis: AnalysisResult) -> list[Move]:
    return [
        Move(one.column, one.strength_rank, one.strength_rank, rank, one.mean > one.std, one.related)
        for rank, one in enumerate(analysis.importance, start=1)
    ]


def against_eda(analysis: AnalysisResult) -> list[Move]:
    """Of the listed columns whose importance was measured."""
    measured = [column for column in (analysis.eda.columns if analysis.eda else ()) if column.rank is not None]
    return [
        Move(one.name, one.eda_rank, place, one.rank or 0, (one.mean or 0) > (one.std or 0), one.related)
        for place, one in enumerate(measured, start=1)
    ]


def largest(moves: list[Move]) -> list[Move]:
    """Of the columns near the top of either ranking, the one that rises most and the one that falls most."""
    least = 3 if len(moves) > 5 else 2
    risen = [move for move in moves if move.after <= 5 and move.before - move.after >= least and move.matters]
    fallen = [move for move in moves if move.before <= 5 and move.after - move.before >= least]
    return [max(moved, key=lambda move: abs(move.after - move.before)) for moved in (risen, fallen) if moved]
