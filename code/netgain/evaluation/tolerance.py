"""How far a result may move on another processor and still count as the same."""

from netgain.results.ledger import Outcome

RELATIVE = 0.002
SEED_DEVIATIONS = 2


def outcome_moved(recorded: Outcome, fresh: Outcome) -> bool:
    """Other rounding sends training down another path, much as another seed does, so the seeds set the scale."""
    allowed = max(RELATIVE * abs(recorded.network.mean), SEED_DEVIATIONS * recorded.network.std)
    moves = (fresh.network.mean - recorded.network.mean, fresh.baseline_score - recorded.baseline_score)
    return any(abs(move) > allowed for move in moves)
