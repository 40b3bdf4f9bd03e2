"""The angle of a head or an object: a coarse first layer, then local regression."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.kernel_ridge import KernelRidge

from .features import check_images, orientations, resize


def _describe(images: np.ndarray) -> np.ndarray:
    cells = np.sqrt(resize(orientations(resize(images, (32, 32)), 12, True), (8, 8)))
    rows = cells.reshape(len(images), -1).astype(float)
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-12)


class PoseEstimator(RegressorMixin, BaseEstimator):
    """Estimate an angle from an image. With `period=360`, angles wrap round."""

    def __init__(self, period: float | None = None):
        self.period = period

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from images `X`, shape (n, h, w), and their angles `y`."""
        step = 1 + len(np.asarray(y)) // 2500
        rows, angle = _describe(check_images(X)[::step]), np.asarray(y, dtype=float)[::step]
        self.centres_ = np.unique(np.quantile(angle, np.linspace(0, 1, 37), method="lower"))
        self.width_ = np.ptp(angle) / 15
        bumps = np.exp(-0.5 * (self._gap(angle[:, None], self.centres_) / self.width_) ** 2)
        self.first_ = KernelRidge(0.01, kernel="rbf", gamma=0.5 / rows.var(axis=0).sum())
        self.first_.fit(rows, bumps)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The angle of each image."""
        scores = self.first_.predict(_describe(check_images(X)))
        peak = self.centres_[scores.argmax(axis=1)]
        gap = self._gap(self.centres_, peak[:, None])
        weights = np.maximum(scores, 1e-6) ** 3 * (abs(gap) < 3 * self.width_)
        return peak + np.average(gap, weights=weights, axis=1)

    def _gap(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return (a - b + self.period / 2) % self.period - self.period / 2 if self.period else a - b
