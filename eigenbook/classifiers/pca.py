"""Principal components about the origin, which the subspace method needs."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import svds
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.extmath import svd_flip
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from ..threads import scipy_on_one_thread


class UncentredPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    r"""Project on the leading eigenvectors of the autocorrelation matrix :math:`X^\top X / N`.

    No mean is subtracted, so the map is linear and takes subspaces to subspaces.

    Parameters
    ----------
    n_components : int
        The number of directions to keep. Fewer are kept if the samples span fewer.

    Attributes
    ----------
    components_ : ndarray, shape (directions, features)
        Orthonormal rows.
    eigenvalues_ : ndarray, shape (directions,)
        The mean squared coordinate along each, descending.

    Examples
    --------
    >>> UncentredPCA(2).fit_transform([[3, 4], [6, 8]]).round(6).tolist()
    [[5.0], [10.0]]
    """

    components_: np.ndarray

    def __init__(self, n_components: int = 30):
        self.n_components = n_components

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the directions from samples of shape (samples, features)."""
        if not isinstance(self.n_components, Integral) or self.n_components < 1:
            raise ValueError(
                f"The PCA dimension must be a whole number, 1 or more; got {self.n_components!r}."
            )
        samples = validate_data(self, X, dtype=np.float64)
        if not samples.any():
            raise ValueError("Every sample is zero, so there is no principal direction.")
        if 4 * self.n_components < min(samples.shape):
            # Lanczos iteration reaches machine precision at a cost linear in each side.
            with scipy_on_one_thread():
                _, lengths, axes = svds(samples, self.n_components, random_state=0)
        else:
            _, lengths, axes = np.linalg.svd(samples, full_matrices=False)
        order = np.argsort(-lengths)[: self.n_components]
        order = order[lengths[order] > 1e-7 * lengths.max()]
        self.components_ = svd_flip(None, axes[order], u_based_decision=False)[1]
        self.eigenvalues_ = lengths[order] ** 2 / len(samples)
        self._n_features_out = len(order)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The coordinates of each sample, shape (samples, directions)."""
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.components_.T

    def inverse_transform(self, X: ArrayLike) -> np.ndarray:
        """The samples that have these coordinates, shape (samples, features)."""
        check_is_fitted(self)
        return check_array(X) @ self.components_
