"""The plain recognisers that an interpolated subspace has to beat."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import pairwise_distances_argmin

from ..classifiers.subspace import SubspaceClassifier


class NearestNeighbour(BaseEstimator):
    """The person and the view of the nearest training sample.

    Examples
    --------
    >>> model = NearestNeighbour().fit(np.eye(2), np.array(["a", "b"]), view=np.array([0, 24]))
    >>> model.predict([[0.1, 0.8]]).tolist(), model.predict_view([[0.1, 0.8]]).tolist()
    (['b'], [24])
    """

    def fit(self, X: np.ndarray, y: np.ndarray, view: np.ndarray) -> Self:
        self.samples_, self.labels_, self.views_ = X, y, view
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.labels_[pairwise_distances_argmin(X, self.samples_)]

    def predict_view(self, X: np.ndarray) -> np.ndarray:
        return self.views_[pairwise_distances_argmin(X, self.samples_)]


class PooledSubspace(BaseEstimator):
    """One subspace for each person, fitted to all of that person's views together.

    Examples
    --------
    >>> model = PooledSubspace(2).fit(np.eye(4), np.array([7, 7, 8, 8]), view=np.arange(4) % 2)
    >>> model.predict([[1, 1, 1, 0]]).tolist()
    [7]
    """

    def __init__(self, n_components: int = 10):
        self.n_components = n_components

    def fit(self, X: np.ndarray, y: np.ndarray, view: np.ndarray) -> Self:
        classifier = SubspaceClassifier(self.n_components, interpolation=None)
        self.classifier_ = classifier.fit(X, y, view=np.zeros(len(y)))
        return self

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classifier_.predict(X)
