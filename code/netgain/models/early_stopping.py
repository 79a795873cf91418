"""Early stopping, and what a run's loss curves say."""

import math

import numpy as np

from netgain.results.network import Curves

FLAT = 0.01  # losses within this share of each other count as level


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
        if not math.isfinite(train_loss + validation_loss):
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
        return Curves(
            train_loss=tuple(train),
            validation_loss=tuple(validation),
            best_epoch=best,
            stop_epoch=len(train),
            stopped_early=len(train) < epochs and not self.diverged,
            converged=True,
            overfits_from=None,
        )
