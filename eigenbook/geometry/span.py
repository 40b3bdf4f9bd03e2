"""Working with thin Gaussians in the few dimensions that they occupy."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr

from ..threads import scipy_on_one_thread
from .checks import check_size
from .gaussian import Gaussian

Path = Callable[[ArrayLike], Gaussian]


@scipy_on_one_thread()
def joint_span(gaussians: Sequence[Gaussian]) -> tuple[np.ndarray, list[Gaussian]]:
    """An orthonormal n x m basis that holds every axis and mean, and the Gaussians in that basis.

    The basis may have spare directions. No path moves them.
    """
    rows = [np.vstack([gaussian.mean, gaussian.eigenvectors.T]) for gaussian in gaussians]
    basis, coordinates = qr(np.vstack(rows).T, mode="economic", overwrite_a=True)
    edges = np.cumsum([len(block) for block in rows])[:-1]
    reduced = []
    for gaussian, block in zip(gaussians, np.split(coordinates, edges, axis=1)):
        mean, axes = block[:, 0], block[:, 1:]
        rest = qr(axes)[0][:, axes.shape[1] :]
        eigenvalues = np.concatenate([gaussian.eigenvalues, np.zeros(rest.shape[1])])
        reduced.append(Gaussian._trusted(mean, axes=(eigenvalues, np.hstack([axes, rest]))))
    return basis, reduced


def in_joint_span(
    build: Callable[..., Path],
    gaussians: Sequence[Gaussian],
    axes_needed: Callable[[list[int]], int] = max,
) -> Path:
    """``build(*gaussians)``, through their joint span if any of them is thin."""
    counts = [len(gaussian.eigenvalues) for gaussian in gaussians]
    if min(counts) == gaussians[0].dimension:
        return build(*gaussians)
    basis, reduced = joint_span(gaussians)
    return LiftedPath(basis, build(*reduced), axes_needed(counts))


class LiftedPath:
    """A path in a joint span, carried back to the n dimensions outside it."""

    def __init__(self, basis: np.ndarray, inner: Path, n_axes: int):
        self.basis, self.inner, self.n_axes = basis, inner, n_axes

    def __call__(self, x: ArrayLike) -> Gaussian:
        inner = self.inner(x)
        check_size(*inner.mean.shape[:-1], len(self.basis), self.n_axes)
        eigenvalues = inner.eigenvalues[..., : self.n_axes]
        eigenvectors = self.basis @ inner.eigenvectors[..., : self.n_axes]
        return Gaussian._trusted(inner.mean @ self.basis.T, axes=(eigenvalues, eigenvectors))
