"""Whitened steps: a gradient is shrunk along the directions in which a layer varies most.

Those few directions cap the plain rule's rate, and every other one then learns slowly. Centring
(chapter 9) does the same for a layer's mean. Dividing by the variance, as a natural gradient
would, left the chains too weakly restrained, so this divides by the standard deviation.
"""

from collections import deque

import numpy as np

from benchmarks.records import Array
from boltzbook.learning.centring import OFFSET_SPEED

DIRECTIONS = 64
CALM_VARIANCE = 0.2  # a direction that varies less is left alone
BATCHES_KEPT, BATCHES_A_REFRESH = 25, 50


class Whitener:
    """A layer's mean and its principal directions in the data, which both follow the training."""

    def __init__(self, rows: Array, rng: np.random.Generator) -> None:
        self.mean = rows.mean(axis=0)
        self._recent, self._seen = deque([rows - self.mean], BATCHES_KEPT), 0
        self._axes = rng.standard_normal((len(self.mean), DIRECTIONS), np.float32)
        for _ in range(5):
            self._refresh()

    def follow(self, rows: Array) -> None:
        self.mean += OFFSET_SPEED * (rows.mean(axis=0) - self.mean)
        self._recent.append(rows - self.mean)
        self._seen += 1
        # A young layer changes fast.
        if self._seen % (5 if self._seen < 500 else BATCHES_A_REFRESH) == 0:
            self._refresh()

    def shrink(self, gradient: Array) -> None:
        """Whiten a gradient that has a row for each of this layer's units, in place."""
        along = (self._axes * self._cuts).T @ gradient
        # The product is laid out in memory as the gradient is, which may be transposed.
        gradient -= np.matmul(self._axes, along, out=np.empty_like(gradient))

    def _refresh(self) -> None:
        """Take one step of subspace iteration on the recent rows' covariance."""
        rows = np.vstack(self._recent)
        basis = np.linalg.qr(rows.T @ (rows @ self._axes) + 1e-3 * self._axes)[0]
        projected = rows @ basis
        variances, rotation = np.linalg.eigh(projected.T @ projected / len(rows))
        self._axes = basis @ rotation
        self._cuts = 1 - np.sqrt(CALM_VARIANCE / variances.clip(CALM_VARIANCE))
