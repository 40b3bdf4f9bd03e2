import numpy as np
import pytest

from eigenbook.experiments.baselines import NearestNeighbour, PooledSubspace
from eigenbook.experiments.recognition import methods

RNG = np.random.default_rng(0)
X, Z = RNG.normal(size=(150, 8)), RNG.normal(size=(300, 8))
Y = np.arange(150) % 3
VIEW = np.repeat([0, 120, 240], [90, 36, 24])


def autocorrelation(rows):
    return rows.T @ rows / len(rows)


def score(matrix, K):
    return np.sum((Z @ np.linalg.eigh(matrix)[1][:, -K:]) ** 2, axis=1)


def test_nearest_neighbour():
    nearest = np.linalg.norm(Z[:, None] - X, axis=2).argmin(axis=1)
    model = NearestNeighbour().fit(X, Y, view=VIEW)
    np.testing.assert_array_equal(model.predict(Z), Y[nearest])
    np.testing.assert_array_equal(model.predict_view(Z), VIEW[nearest])


def test_pooled_subspace_ignores_the_views():
    expected = np.argmax([score(autocorrelation(X[p == Y]), 4) for p in range(3)], axis=0)
    np.testing.assert_array_equal(PooledSubspace(4).fit(X, Y, view=VIEW).predict(Z), expected)


@pytest.mark.parametrize(
    ("period", "gaps"), [(None, [(0, 120), (120, 240)]), (360, [(0, 120), (120, 240), (240, 0)])]
)
def test_midpoint_blend_weighs_neighbouring_views_equally(period, gaps):
    def best(p):
        blends = [sum(autocorrelation(X[(p == Y) & (v == VIEW)]) for v in gap) for gap in gaps]
        return np.max([score(blend, 2) for blend in blends], axis=0)

    found = methods(2, period=period)["blend at x = 0.5"].fit(X, Y, view=VIEW).predict(Z)
    np.testing.assert_array_equal(found, np.argmax([best(p) for p in range(3)], axis=0))
