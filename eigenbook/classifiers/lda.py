"""Linear discriminant analysis, with the nearest neighbour as its classifier."""

from contextlib import suppress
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
        By default 0 where :math:`S_W` is invertible and rests on two or more samples per
        feature, and 0.1 otherwise.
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
        self._check_settings()

        counts = np.bincount(self.labels_)
        membership = csr_array((np.ones(len(labels)), (self.labels_, np.arange(len(labels)))))
        means = membership @ samples / counts[:, None]
        self.mean_ = counts @ means / len(samples)
        between = np.sqrt(counts)[:, None] * (means - self.mean_)  # S_B = between.T @ between
        within = means[self.labels_]
        np.subtract(samples, within, out=within)  # S_W = within.T @ within
        if np.abs(between).max() <= 1e-13 * np.abs(means).max():
            raise ValueError("The classes all have the same mean, so no direction separates them.")

        # S_B has rank below the number of classes, so an eigenproblem of that size is enough.
        solved = self._solve(within, between)
        values, vectors = np.linalg.eigh(between @ solved)
        most = self.n_components or min(len(counts) - 1, samples.shape[1])
        kept = np.flatnonzero(values > 1e-12 * values[-1])[::-1][:most]
        self.eigenvalues_, directions = values[kept], solved @ vectors[:, kept]

        if self.scaling == "whitened":
            directions *= np.sqrt(len(samples) / self.eigenvalues_)
        elif self.scaling == "orthonormal":
            directions = np.linalg.qr(directions).Q
        else:
            directions /= np.linalg.norm(directions, axis=0)
        largest = directions[np.abs(directions).argmax(axis=0), np.arange(len(kept))]
        self.components_ = (directions * np.sign(largest)).T
        self._n_features_out = len(kept)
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

    def _solve(self, within: np.ndarray, between: np.ndarray) -> np.ndarray:
        """Apply the inverse of the shrunk within-class scatter to the class means."""
        freedom, n = len(within) - len(between), within.shape[1]
        # With no scatter within the classes any ridge gives the same directions.
        trace = np.vdot(within, within) or np.vdot(between, between)
        mean_eigenvalue = trace / min(n, len(within) - 1)
        default = [0, SHRINKAGE] if freedom >= 2 * n else [SHRINKAGE]
        for amount in default if self.shrinkage is None else [self.shrinkage]:
            with suppress(LinAlgError):
                return _ridge_solve(within, amount * mean_eigenvalue, between.T)
        raise ValueError(
            f"The within-class scatter of {len(within)} samples with {n} features is singular: "
            f"use more shrinkage than {self.shrinkage}, or PCA first."
        )

    def _check_settings(self) -> None:
        if len(self.classes_) < 2:
            raise ValueError("LDA needs at least two classes, but the labels hold one class.")
        K, most = self.n_components, min(len(self.classes_) - 1, self.n_features_in_)
        if K is not None and not (isinstance(K, Integral) and 1 <= K <= most):
            raise ValueError(
                f"n_components must be a whole number from 1 to {most} for {len(self.classes_)} "
                f"classes and {self.n_features_in_} features, not {K!r}."
            )
        amount = self.shrinkage
        if amount is not None and not (isinstance(amount, Real) and 0 <= amount < np.inf):
            raise ValueError(f"shrinkage must be a number, 0 or more, not {amount!r}.")
        if self.scaling not in SCALINGS:
            raise ValueError(f"scaling must be one of {SCALINGS}, not {self.scaling!r}.")


def _ridge_solve(A: np.ndarray, ridge: float, b: np.ndarray) -> np.ndarray:
    """Solve (AᵀA + ridge I) w = b through the smaller of AᵀA and AAᵀ."""
    wide = len(A) < A.shape[1]
    if wide and not ridge:
        raise LinAlgError("singular")
    gram = A @ A.T if wide else A.T @ A
    gram[np.diag_indices_from(gram)] += ridge
    diagonal = gram.diagonal().copy()
    factor = cho_factor(gram.T, lower=True, overwrite_a=True, check_finite=False)
    if np.any(factor[0].diagonal() ** 2 < 1e-10 * diagonal):
        raise LinAlgError("singular")  # rounding alone kept a pivot above zero
    if wide:  # Woodbury's identity
        return (b - A.T @ cho_solve(factor, A @ b, check_finite=False)) / ridge
    return cho_solve(factor, b, check_finite=False)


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
