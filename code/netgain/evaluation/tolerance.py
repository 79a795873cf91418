"""How far a result may move on another processor and still count as the same.

Other rounding sends training down another path, much as another seed does, so the seeds' spread sets the scale.
"""

from netgain.results.evaluation import Spread
from netgain.results.ledger import Outcome

RELATIVE = 0.001
SEED_DEVIATIONS = 2
RULE = f"{RELATIVE:.1%} of the network's score, or {SEED_DEVIATIONS} standard deviations of its seeds if that is more"


def allowed_move(network: Spread) -> float:
    """In the main metric's units."""
    return max(RELATIVE * abs(network.mean), SEED_DEVIATIONS * network.std)


def outcome_moved(recorded: Outcome, fresh: Outcome) -> bool:
    moves = (fresh.network.mean - recorded.network.mean, fresh.baseline_score - recorded.baseline_score)
    return any(abs(move) > allowed_move(recorded.network) for move in moves)
