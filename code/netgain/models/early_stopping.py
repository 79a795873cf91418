"""Early stopping, and what a run's loss curves say."""

import math

import numpy as np

from netgain.results.network import Curves

FLAT = 0.01  # losses within this share of each other count as level
HOPELESS_LOSS = 1000  # the trivial model's is near 1, so this training loss has diverged, though it is finite


class EarlyStopping:
    """Follows one run, keeps its best weights, and stops it after `patience` epochs without a better one."""

    def __init__(self, patience: int, outputs: int) -> None:
        self.patience = patience
        self.train_loss: list[float] = []
        self.validation_loss: list[float] = []
        self.best_epoch = 0
        self.diverged = False
        self.state = np.empty((0, 0), np.float32)
        self.logits = np.empty((0, outputs), np.float32)

    @property
    def stopped(self) -> bool:
        return self.diverged or len(self.validation_loss) - self.best_epoch >= self.patience

    def is_best(self, train_loss: float, validation_loss: float) -> bool:
        """Record an epoch, unless the run has stopped and only its neighbours still train."""
        if self.stopped:
            return False
        if not (math.isfinite(validation_loss) and train_loss <= HOPELESS_LOSS):
            self.diverged = True
            return False
        best = validation_loss < min(self.validation_loss, default=math.inf)
        self.train_loss.append(train_loss)
        self.validation_loss.append(validation_loss)
        if best:
            self.best_epoch = len(self.validation_loss)
        return best

    def keep(self, state: np.ndarray, logits: np.ndarray) -> None:
        self.state, self.logits = state.copy(), logits.copy()

    def curves(self, epochs: int) -> Curves:
        train, validation, best = self.train_loss, self.validation_loss, self.best_epoch
        stopped_early = not self.diverged and len(validation) < epochs
        return Curves(
            train_loss=tuple(train),
            validation_loss=tuple(validation),
            best_epoch=best,
            stop_epoch=len(validation),
            stopped_early=stopped_early,
            converged=not self.diverged and (stopped_early or _levelled_off(validation)),
            overfits_from=best if _overfits(train[best - 1 :]) else None,
        )


def _levelled_off(losses: list[float]) -> bool:
    """Whether the last fifth of the epochs gained next to nothing, against the loss itself or against all its fall."""
    earlier = losses[: -math.ceil(len(losses) / 5)]
    return bool(earlier) and min(earlier) - min(losses) <= FLAT * max(min(losses), losses[0] - min(losses))


def _overfits(train: list[float]) -> bool:
    """Whether training loss clearly fell over the epochs since the best one, in which validation loss did not."""
    return len(train) > 2 and train[-1] < train[0] * (1 - FLAT)
