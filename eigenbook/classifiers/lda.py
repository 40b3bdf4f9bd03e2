"""Linear discriminant analysis, with the nearest neighbour as its classifier."""

from collections.abc import Callable
from numbers import Integral, Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import LinAlgError, cho_factor, cho_solve
from scipy.sparse import csr_array
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..threads import scipy_on_one_thread

SHRINKAGE = 0.1
SCALINGS = ("unit", "orthonormal", "whitened")


class LDA(ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator):
    r"""Project on the directions that best separate the classes; predict the nearest neighbour.

    The directions solve :math:`S_B w = \lambda (S_W + \rho I) w` (Hari and Sankaran, Eq. 1-4),
    where the ridge :math:`\rho` is `shrinkage` times the mean eigenvalue of :math:`S_W` in
    the span of the samples.

    Parameters
    ----------
    n_components : int, optional
        The dimension K, at most one less than the number of classes. By default, all.
    shrinkage : float, optional
        By default 0 where :math:`S_W` rests on two or more samples per feature, and is invertible
        but for constant or repeated features; otherwise 0.1.
    scaling : {"unit", "orthonormal", "whitened"}
        Directions of length one; the same, made perpendicular in turn; or scaled to unit
        variance within the classes. The subspace is the same, but the distances are not.

    Attributes
    ----------
    components_ : ndarray, shape (K, n_features)
        The directions, best first. There are fewer than K if the class means span fewer.
    eigenvalues_ : ndarray, shape (K,)
        Between-class over within-class scatter along each direction.
    embedding_ : ndarray, shape (n_samples, K)
        The projected training samples.

    Examples
    --------
    >>> X = [[0, 0], [0, 9], [1, 1], [1, 8], [4, 0], [4, 9], [5, 1], [5, 8]]
    >>> lda = LDA().fit(X, ["left"] * 4 + ["right"] * 4)
    >>> abs(lda.components_).round(3)
    array([[1., 0.]])
    >>> lda.predict([[2, 50], [3, -50]]).tolist()
    ['left', 'right']
    """

    def __init__(
        self, n_components: int | None = None, shrinkage: float | None = None, scaling: str = "unit"
    ):
        self.n_components = n_components
        self.shrinkage = shrinkage
        self.scaling = scaling

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from samples `X`, shape (n_samples, n_features), and their classes `y`."""
        samples, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        self.classes_, self.labels_ = np.unique(labels, return_inverse=True)
        self.mean_, self.eigenvalues_, self.components_ = discriminants(
            samples, self.labels_, self.n_components, self.shrinkage, self.scaling
        )
        self._n_features_out = len(self.components_)
        self.embedding_ = self._project(samples)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The coordinates of each sample, shape (n_samples, K)."""
        return self._project(self._checked(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of the training sample that is nearest after projection."""
        winners = nearest(self._project(self._checked(X)), self.embedding_)[:, 0]
        return self.classes_[self.labels_[winners]]

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _project(self, samples: np.ndarray) -> np.ndarray:
        return samples @ self.components_.T - self.components_ @ self.mean_


@scipy_on_one_thread()
def discriminants(
    X: np.ndarray,
    y: np.ndarray,
    K: int | None = None,
    shrinkage: float | None = None,
    scaling: str = "unit",
    moment: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean, eigenvalues and directions (rows) of `LDA`, for classes `y` numbered from 0.

    A caller that already has `moment = X.T @ X` saves most of the work by passing it.

    Examples
    --------
    >>> discriminants(np.array([[0.0], [2.0], [4.0], [6.0]]), np.array([0, 0, 1, 1]))
    (array([3.]), array([4.]), array([[1.]]))
    """
    (N, n), counts = X.shape, np.bincount(y)
    _check_settings(len(counts), n, K, shrinkage, scaling)
    sums = csr_array((np.ones(N), (y, np.arange(N)))) @ X
    means, mean = sums / counts[:, None], sums.sum(axis=0) / N
    between = np.sqrt(counts)[:, None] * (means - mean)  # S_B = between.T @ between
    if np.abs(between).max() <= 1e-13 * np.abs(means).max():
        raise ValueError("The classes all have the same mean, so no direction separates them.")

    wide = n > N and moment is None
    if moment is None:
        within = means[y]
        np.subtract(X, within, out=within)  # S_W = within.T @ within
        gram = within @ within.T if wide else within.T @ within
    else:
        gram = moment - sums.T @ means
    # With no scatter within the classes any ridge gives the same directions.
    mean_eigenvalue = (np.trace(gram) if len(counts) < N else 0) or np.vdot(between, between)
    mean_eigenvalue /= min(n, N - 1)
    ridges = [(SHRINKAGE if shrinkage is None else shrinkage) * mean_eigenvalue]
    if shrinkage is None and N - len(counts) >= 2 * n:
        # A constant or a repeated feature is no reason to shrink all the others.
        unused = mean_eigenvalue * (np.ptp(X, axis=0) == 0)
        ridges = [unused, unused + 1e-6 * gram.diagonal(), *ridges]
    for ridge in ridges:
        if (not wide or ridge) and (solve := _solver(gram, ridge)):
            break
    else:
        raise ValueError(
            f"The within-class scatter of {N} samples with {n} features is singular: "
            f"use more shrinkage than {shrinkage}, or PCA first."
        )
    # The rows of between @ inverse(S_W + ridge I); for wide data, by Woodbury's identity.
    solved = (between - solve(between @ within.T) @ within) / ridge if wide else solve(between)

    # S_B has rank below the number of classes, so an eigenproblem of that size is enough.
    values, vectors = np.linalg.eigh(solved @ between.T)
    kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1][: K or min(len(counts) - 1, n)]
    values, directions = values[kept], vectors[:, kept].T @ solved
    if scaling == "whitened":
        directions *= np.sqrt(N / values)[:, None]
    elif scaling == "orthonormal":
        directions = np.linalg.qr(directions.T).Q.T
    else:
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    largest = np.take_along_axis(directions, abs(directions).argmax(axis=1, keepdims=True), 1)
    return mean, values, directions * np.sign(largest)


def _solver(gram: np.ndarray, ridge: ArrayLike) -> Callable[[np.ndarray], np.ndarray] | None:
    """What multiplies rows by the inverse of gram + ridge I, or None if that is singular."""
    shrunk, diagonal = gram.copy(), gram.diagonal() + ridge
    np.fill_diagonal(shrunk, diagonal)
    try:
        factor = cho_factor(shrunk.T, lower=True, overwrite_a=True, check_finite=False)
    except LinAlgError:
        return None
    if np.any(factor[0].diagonal() ** 2 < 1e-10 * diagonal):  # a zero, but for rounding
        return None
    return lambda rows: cho_solve(factor, rows.T, check_finite=False).T


def _check_settings(c: int, n: int, K: int | None, shrinkage: float | None, scaling: str) -> None:
    if c < 2:
        raise ValueError("LDA needs at least two classes, but the labels hold one class.")
    if K is not None and not (isinstance(K, Integral) and 1 <= K <= min(c - 1, n)):
        raise ValueError(
            f"n_components must be a whole number from 1 to {min(c - 1, n)} "
            f"for {c} classes and {n} features, not {K!r}."
        )
    if shrinkage is not None and not (isinstance(shrinkage, Real) and 0 <= shrinkage < np.inf):
        raise ValueError(f"shrinkage must be a number, 0 or more, not {shrinkage!r}.")
    if scaling not in SCALINGS:
        raise ValueError(f"scaling must be one of {SCALINGS}, not {scaling!r}.")


def nearest(queries: np.ndarray, references: np.ndarray, k: int = 1) -> np.ndarray:
    """The rows of the `k` references nearest to each query, nearest first: shape (queries, k).

    A sweep calls this thousands of times, so it skips the checks of scikit-learn's search.

    Examples
    --------
    >>> nearest(np.array([[2.2]]), np.array([[0.0], [2.0], [3.0]]), k=2)
    array([[1, 2]])
    """
    # |q - r|² less |q|², which ranks the references alike, is one matrix product.
    left = np.column_stack([-2 * queries, np.ones(len(queries))])
    right = np.vstack([references.T, np.einsum("ij,ij->i", references, references)])
    found = np.empty((len(queries), k), dtype=np.intp)
    batch = max(2**16 // len(references), len(right))  # small enough to stay in the cache
    for start in range(0, len(queries), batch):
        distances = left[start : start + batch] @ right
        for winners in found[start : start + batch].T:
            winners[:] = distances.argmin(axis=1)
            distances[np.arange(len(winners)), winners] = np.inf
    return found
