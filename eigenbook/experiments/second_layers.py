"""Three ways to refine a coarse angle, using only the training images near it."""

from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeCV

from ..classifiers.lda import LDA, SHRINKAGE, nearest
from ..classifiers.pose_estimator import gap
from ..geometry.gaussian import Gaussian
from ..geometry.paths import interpolate
from ..threads import scipy_on_one_thread

DIMENSIONS = 100  # principal components that all the methods share
LEADING = 40  # those of them that the densities and the PCA first layer use


def at_one_angle(X: np.ndarray, angle: np.ndarray) -> Gaussian:
    """A bin's Gaussian at its mean angle: the spread that the angle explains is taken out."""
    Z, t = X - X.mean(axis=0), angle - angle.mean()
    residuals = Z - np.outer(t, np.linalg.pinv(t[:, None]) @ Z)
    ridge = SHRINKAGE * Z.var() * np.eye(X.shape[1])
    return Gaussian(X.mean(axis=0), residuals.T @ residuals / len(X) + ridge)


@dataclass(frozen=True, eq=False)
class Windows:
    """Training samples `X` and their angles, in windows that overlap by two thirds.

    Each second layer takes a window's centre and some samples, and returns their angles.

    Examples
    --------
    >>> arc = lambda t: np.column_stack([np.cos(t / 60), np.sin(t / 60)])
    >>> angle = np.arange(91.0)
    >>> Windows(arc(angle), angle, width=15).regression(45, arc(np.array([41.5]))).round(1)
    array([41.5])
    """

    X: np.ndarray
    angle: np.ndarray
    width: float
    period: float | None = None

    def near(self, centre: float, widths: float = 1.5) -> tuple[np.ndarray, np.ndarray]:
        """The samples within so many widths of the centre, and their offsets from it."""
        offset = gap(self.angle, centre, self.period)
        inside = abs(offset) <= widths * self.width
        return self.X[inside], offset[inside]

    def discriminant(self, centre: float, samples: np.ndarray) -> np.ndarray:
        """The nearest neighbour's angle, after LDA of the window's three bins."""
        X, offset = self.near(centre)
        lda = LDA(shrinkage=SHRINKAGE).fit(X, np.rint(offset / self.width).clip(-1, 1))
        return centre + offset[nearest(lda.transform(samples), lda.embedding_)[:, 0]]

    def regression(self, centre: float, samples: np.ndarray) -> np.ndarray:
        """Ridge regression in the window, with the ridge chosen by leave-one-out."""
        X, offset = self.near(centre)
        ridges = X.var(axis=0).sum() * np.logspace(-3, 1, 5)
        return centre + RidgeCV(ridges).fit(X, offset).predict(samples)

    def densities(self, centre: float, samples: np.ndarray) -> np.ndarray:
        """The likeliest place on the rotation paths between the Gaussians of the three bins."""
        knots, gaussians = [], []
        for shift in (-self.width, 0, self.width):
            X, offset = self.near(centre + shift, 0.5)
            if len(X) > 1:
                knots.append(centre + shift + offset.mean())
                gaussians.append(at_one_angle(X[:, :LEADING], offset))
        x = np.linspace(0, 1, 31)
        angles, costs = [], []
        for j in range(len(knots) - 1):
            g = interpolate(gaussians[j], gaussians[j + 1])(x)
            along = (samples[:, :LEADING] - g.mean[:, None]) @ g.eigenvectors
            variance = g.eigenvalues[:, None]
            costs.append((along**2 / variance + np.log(variance)).sum(axis=2))
            angles.append((1 - x) * knots[j] + x * knots[j + 1])
        return np.concatenate(angles)[np.vstack(costs).argmin(axis=0)]


@scipy_on_one_thread()
def compare(
    X: np.ndarray, angle: np.ndarray, samples: np.ndarray, width: float, period: float | None = None
) -> dict[tuple[str, str], np.ndarray]:
    """The angles of `samples` by each (first layer, second layer), trained on `X` and `angle`.

    A first layer is the nearest neighbour after "LDA" of the bins or after "PCA". Its answer
    chooses the window. The bins are centred on the multiples of `width`.

    Examples
    --------
    >>> arc = lambda t: np.column_stack([np.cos(t / 60), np.sin(t / 60)])
    >>> angle = np.arange(91.0)
    >>> found = compare(arc(angle), angle, arc(np.array([41.4])), width=15)
    >>> found["PCA", "none"], found["PCA", "regression"].round(1)
    (array([41.]), array([41.4]))
    """
    pca = PCA(min(DIMENSIONS, len(X) - 1, X.shape[1]), random_state=0).fit(X)
    X, samples = pca.transform(X), pca.transform(samples)
    centres = width * np.rint(angle / width)
    centres = centres % period if period else centres
    lda = LDA(shrinkage=SHRINKAGE).fit(X, np.unique(centres, return_inverse=True)[1])
    winners = {
        "LDA": nearest(lda.transform(samples), lda.embedding_)[:, 0],
        "PCA": nearest(samples[:, :LEADING], X[:, :LEADING])[:, 0],
    }
    windows, found = Windows(X, angle, width, period), {}
    for first, rows in winners.items():
        found[first, "none"] = angle[rows]
        for second in (windows.discriminant, windows.regression, windows.densities):
            found[first, second.__name__] = refined = np.empty(len(samples))
            for centre in np.unique(centres[rows]):
                routed = centres[rows] == centre
                refined[routed] = second(centre, samples[routed])
    return found
