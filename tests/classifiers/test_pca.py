import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from eigenbook.classifiers.pca import UncentredPCA


@parametrize_with_checks([UncentredPCA(2)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("shape", [(200, 60), (60, 200), (12, 9)])
def test_directions_are_eigenvectors_of_the_autocorrelation_matrix(shape):
    X = np.random.default_rng(0).random(shape)
    pca = UncentredPCA(6).fit(X)
    values, vectors = np.linalg.eigh(X.T @ X / len(X))
    np.testing.assert_allclose(pca.eigenvalues_, values[:-7:-1], rtol=1e-10)
    np.testing.assert_allclose(np.abs(pca.components_ @ vectors[:, :-7:-1]), np.eye(6), atol=1e-9)


@pytest.mark.parametrize("size", [8, 100])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_no_direction_is_invented_beyond_the_rank(size, scale):
    rng = np.random.default_rng(1)
    X = scale * rng.normal(size=(size, 3)) @ rng.normal(size=(3, size))
    pca = UncentredPCA(10).fit(X)
    assert pca.components_.shape == (3, size)
    np.testing.assert_allclose(pca.inverse_transform(pca.transform(X)), X, atol=1e-10 * scale)


@pytest.mark.parametrize("dimension", [0, -3, 2.5])
def test_bad_dimension(dimension):
    with pytest.raises(ValueError, match="PCA dimension"):
        UncentredPCA(dimension).fit(np.eye(4))


def test_blank_samples():
    with pytest.raises(ValueError, match="Every sample is zero"):
        UncentredPCA(2).fit(np.zeros((20, 20)))
