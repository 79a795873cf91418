"""The check that a network can learn a few rows by heart."""

import numpy as np
import pytest

from netgain.data.features import Encoded
from netgain.models.network.checks import MEMORIZED_SHARE, memorize


@pytest.mark.parametrize(
    ("edits", "passes"),
    [((), True), ([("optimizer.step()", "optimizer.zero_grad(); optimizer.step()")], False)],
    ids=["sound", "never learns"],
)
def test_one_noisy_input_fails_only_a_broken_loop(trainer_of, settings, edits, passes):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(100, 1)).astype(np.float32)
    y = (x[:, 0] + rng.normal(size=100) > 0) * 1
    memorized = memorize(trainer_of(edits=edits), settings.changed(hidden=(64, 64)), [Encoded(x, y, x, y)], seed=0)
    assert (memorized.lowest_loss <= MEMORIZED_SHARE * memorized.zero_loss) == passes
