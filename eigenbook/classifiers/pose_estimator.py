"""The angle of a head or an object: soft bins choose a window, and a local regression decides."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import cholesky
from scipy.linalg.lapack import dtrtri
from scipy.special import softmax
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import Tags, check_array, column_or_1d, gen_batches
from sklearn.utils.validation import check_is_fitted

from ..geometry.checks import real_array
from ..threads import scipy_on_one_thread
from .features import check_images, orientations, patterns, resize
from .lda import nearest
from .sweeps import check_period, stops, typical_step

SIDE = 48  # longer sides are reduced to this
RIDGE = 0.003
MOST = 2000  # images in one regression, whose cost is cubic


def gap(a: ArrayLike, b: ArrayLike, period: float | None = None) -> np.ndarray:
    """The angle a - b, taken the short way round if there is a period.

    Examples
    --------
    >>> gap([10, 350], [350, 10], period=360)
    array([ 20., -20.])
    """
    difference = np.subtract(a, b, dtype=float)
    return (difference + period / 2) % period - period / 2 if period else difference


def describe(images: np.ndarray, cells: int = 12) -> np.ndarray:
    """Histograms of edge directions in a grid of cells, and of patterns in a coarser grid.

    Each kind is scaled to sum to one, and square roots are taken, so that contrast does not
    matter and no bold edge outweighs the rest. Shape (n, h, w) becomes (n, features).
    """
    batches = []
    for rows in gen_batches(len(images), 32):
        z = resize(images[rows], (min(SIDE, images.shape[1]), min(SIDE, images.shape[2])))
        z = (z / np.abs(z).max(axis=(1, 2), keepdims=True).clip(1e-30)).astype(np.float32)
        edges = resize(orientations(z, signed=True), (cells, cells))
        texture = resize(patterns(z).astype(np.float32), (2 * cells // 3, 2 * cells // 3))
        kinds = edges.reshape(len(z), -1), texture.reshape(len(z), -1)
        batches.append(np.hstack([h / (h.sum(axis=1, keepdims=True) + 1e-3) for h in kinds]))
    return np.sqrt(np.vstack(batches, dtype=float))


def kernel(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """1 + exp(-|a - b|² / 2) for each row a of `A` and b of `B`. The 1 allows an intercept."""
    G = A @ B.T
    G -= 0.5 * (A**2).sum(axis=1, keepdims=True)
    G -= 0.5 * (B**2).sum(axis=1)
    return np.add(np.exp(G, out=G), 1, out=G)


@scipy_on_one_thread()
def kernel_ridge(Z: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights (G + ridge I)⁻¹ targets, and each row's residual when it is left out."""
    G = kernel(Z, Z)
    G[np.diag_indices_from(G)] += RIDGE
    root = dtrtri(cholesky(G.T, overwrite_a=True, check_finite=False), overwrite_c=True)[0]
    weights = root @ (root.T @ targets)
    return weights, (weights.T / np.einsum("ij,ij->i", root, root)).T


class PoseEstimator(RegressorMixin, BaseEstimator):
    r"""Estimate an angle from a grey image, coarsely and then locally.

    Both layers are kernel ridge regressions on the histograms of `describe`. The first predicts
    membership of soft bins, :math:`\exp(-(\theta - c_j)^2 / 2 w^2)`. The second has a regression
    of :math:`\theta - c_j` for each bin, fitted only on the images near :math:`c_j`; those near
    the first layer's answer are blended. No regression uses more than 2,000 images: beyond that
    it takes a fixed random sample, so that the cost stays bounded.

    Parameters
    ----------
    period : float, optional
        360 if angles in degrees wrap round. Answers then lie in [0, period), or within half a
        period of zero if a training angle is negative. Otherwise they lie in the training range.
    snap : bool, optional
        Whether to draw answers towards the training angles, which helps if new images are taken
        at those same angles and harms if not. By default, only when over a quarter of the
        training images share their angle with their nearest neighbour, and the leave-one-out
        error exceeds a fifth of the step between angles.

    Attributes
    ----------
    centres_ : ndarray
        The bins' centres, about `width_` apart.
    error_ : float
        The second layer's mean leave-one-out error. Expect more on unseen persons.
    snap_ : bool
        Whether answers are drawn towards the training angles.

    Examples
    --------
    >>> y, x = np.mgrid[-1:1:24j, -1:1:24j]
    >>> spot = lambda t: np.exp(-9 * ((x - np.cos(t) / 2) ** 2 + (y - np.sin(t) / 2) ** 2))
    >>> angle = np.arange(0, 360, 20)
    >>> model = PoseEstimator(period=360).fit([spot(t) for t in np.radians(angle)], angle)
    >>> model.predict([spot(t) for t in np.radians([130, 350])]).round()
    array([130., 350.])
    """

    def __init__(self, period: float | None = None, snap: bool | None = None):
        self.period = period
        self.snap = snap

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from images `X`, shape (n, h, w), and their angles `y`, shape (n,)."""
        images, period = check_images(X), self.period
        angle = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        if angle.shape != images.shape[:1]:
            raise ValueError(f"{len(images)} images need as many angles, not {angle.shape}.")
        check_period(period)
        if self.snap not in (None, True, False):
            raise ValueError(f"snap must be True, False or None, not {self.snap!r}.")
        self.image_shape_ = images.shape[1:]
        self.start_ = -period / 2 if period and angle.min() < 0 else 0.0
        span, reach = self._lay_out_bins(angle)

        offsets = gap(angle[:, None], self.centres_, self.period)
        order = np.random.default_rng(0).permutation(len(angle))
        windows = [order[inside][:MOST] for inside in (abs(offsets[order]) <= reach).T]
        used = np.unique(np.concatenate([order[:MOST], *windows]))

        # To bridge wide steps a description must change slowly, and so must the kernel when
        # there are few images to fill the space.
        few = len(angle) <= 100
        self.cells_ = 6 if few or self.step_ > span / 10 else 12
        Z, offsets = describe(images[used], self.cells_), offsets[used]
        self.scale_ = np.sqrt((0.4 if few else 1.5) / (Z.var(axis=0).sum() + 1e-9))
        self.samples_ = Z = self.scale_ * Z

        self.first_, self.second_ = np.zeros((2, *offsets.shape))
        rows = np.searchsorted(used, order[:MOST])
        bumps = np.exp(-0.5 * (offsets[rows] / self.width_) ** 2)
        self.first_[rows] = kernel_ridge(Z[rows], bumps)[0]
        errors: list[float] = []
        for j, window in enumerate(windows):
            rows = np.searchsorted(used, window)
            self.second_[rows, j], residuals = kernel_ridge(Z[rows], offsets[rows, j])
            errors.extend(abs(residuals[abs(offsets[rows, j]) <= self.width_ / 2]))
        self.error_ = float(np.mean(errors))

        # Without look-alikes at the same angle, a large error shows only the hole left behind.
        probes = np.searchsorted(used, order[:MOST])[:300]
        alike = nearest(Z[probes], Z, k=2)[:, 1]
        repeated = np.mean(abs(offsets[probes, 0] - offsets[alike, 0]) < self.step_ / 100) > 0.25
        blurred = repeated and self.error_ > self.step_ / 5
        self.snap_ = bool(blurred if self.snap is None else self.snap)
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The angle of each image, shape (n,)."""
        return self.trace(X)[-1]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The usual R², with each error taken the short way round if there is a period."""
        angle = column_or_1d(real_array(y, "y"))
        found = angle + gap(self.predict(X), angle, self.period)
        return r2_score(angle, found, sample_weight=sample_weight)

    def trace(self, X: ArrayLike) -> np.ndarray:
        """The angles after the first layer, the second, and any snapping: shape (3, n)."""
        check_is_fitted(self)
        images = check_images(X, self.image_shape_)
        angles = np.hstack([self._layers(images[rows]) for rows in gen_batches(len(images), 512)])
        if self.period:  # twice, because a tiny negative number wraps to the period itself
            return (angles - self.start_) % self.period % self.period + self.start_
        return angles.clip(*self.range_)

    def _layers(self, images: np.ndarray) -> np.ndarray:
        G = kernel(self.scale_ * describe(images, self.cells_), self.samples_)
        scores, local = G @ self.first_, G @ self.second_ + self.centres_

        # Average round the highest peak only: an object's back may resemble its front.
        peak = self.centres_[scores.argmax(axis=1)]
        gaps = gap(self.centres_, peak[:, None], self.period)
        weights = np.maximum(scores, 1e-6) ** 3 * (abs(gaps) <= 2.2 * self.width_)
        first = second = peak + np.average(gaps, axis=1, weights=weights)
        for _ in range(2):  # the better answer chooses better windows
            second = self._blend(local, self.centres_, second, self.width_ / 2)
        if not self.snap_:
            return np.array([first, second, second])
        snapped = self._blend(self.angles_, self.angles_, second, self.step_ / 6)
        return np.array([first, second, snapped])

    def _blend(
        self, answers: np.ndarray, places: np.ndarray, guess: np.ndarray, width: float
    ) -> np.ndarray:
        """The mean of the answers, weighted by how near their places are to each guess."""
        weights = softmax(-0.5 * (gap(places, guess[:, None], self.period) / width) ** 2, axis=1)
        return guess + (weights * gap(answers, guess[:, None], self.period)).sum(axis=1)

    def _lay_out_bins(self, angle: np.ndarray) -> tuple[float, np.ndarray]:
        """Centre bins on training angles. Return their span, and each one's window's reach."""
        period = self.period
        self.angles_ = angles = np.unique(stops(angle.round(9), period))
        self.range_ = angle.min(), angle.max()
        if len(angles) < 2:
            raise ValueError("The training images must show at least two different angles.")
        steps = np.diff(angles, append=angles[0] + period) if period else np.diff(angles)
        span = min(period - steps.max(), period / 2) if period else steps.sum()
        # A few gaps of clearly over a sixth of the sweep are parts never seen, not steps to bridge.
        bridged = steps <= max(steps.sum() / 5.9, np.quantile(steps, 0.5, method="lower"))
        self.step_ = typical_step(steps[bridged])
        self.width_ = self.step_ * max(1, round(span / 12 / self.step_))
        cells = np.floor((angles - angles[0]) / self.width_ + 1e-6)
        self.centres_ = angles[np.unique(cells, return_index=True)[1]]
        distances = np.sort(abs(gap(self.centres_[:, None], angles, self.period)), axis=1)
        return span, np.maximum(1.55 * self.width_, 1.01 * distances[:, :3].max(axis=1))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags
