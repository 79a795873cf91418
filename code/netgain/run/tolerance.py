"""How far a result may move on another processor and still count as the same.

Other rounding sends training down another path, much as another seed does, so the seeds' spread sets the scale.
"""

from netgain.results.evaluation import Spread
from netgain.results.ledger import Outcome

CONCLUSIONS = ("verdict", "criterion_met", "ship")
ROUNDING = 1e-6  # of the network's score: about the precision of its 32-bit arithmetic
RELATIVE = 0.001
SEED_DEVIATIONS = 2
RULE = f"{RELATIVE:.1%} of the network's score, or {SEED_DEVIATIONS} standard deviations of its seeds if that is more"


def allowed_move(network: Spread) -> float:
    """In the main metric's units."""
    return max(RELATIVE * abs(network.mean), SEED_DEVIATIONS * network.std)


def moved(recorded: Outcome, fresh: Outcome, allowed: float) -> bool:
    was, now = ((one.network.mean, one.baseline_score, one.gap.low, one.gap.high) for one in (recorded, fresh))
    return any(abs(before - after) > allowed for before, after in zip(was, now, strict=True))


def is_revision(recorded: Outcome, fresh: Outcome) -> bool:
    """A conclusion has turned, for whatever cause, or changed code has moved a number."""
    turned = any(getattr(recorded, name) not in (None, getattr(fresh, name)) for name in CONCLUSIONS)
    return turned or (
        recorded.software != fresh.software and moved(recorded, fresh, ROUNDING * abs(recorded.network.mean))
    )
