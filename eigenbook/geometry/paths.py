"""Paths from one Gaussian to another: the paper's rotation (Eq. 14-17) and its rivals."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from .chebyshev import chebyshev_nodes, chebyshev_weights
from .checks import check_count, check_size, real_array
from .gaussian import Gaussian, check_comparable, relative_axes
from .matching import Frame, match
from .rotations import RotationPlanes, nearest_orthogonal
from .span import Path, in_joint_span
from .spectrum import leading_weights


def interpolate(
    g0: Gaussian, g1: Gaussian, method: str = "rotation", rank: int | None = None
) -> Path:
    """The path from `g0` at x = 0 to `g1` at x = 1. Build it once and call it often.

    Parameters
    ----------
    g0, g1 : Gaussian
        Of one dimension. If either is thin, the path is too, and no n x n matrix is formed.
    method : str
        ``"rotation"``
            The paper's: turn the matched axes, and blend their lengths.
        ``"linear"``
            Blend the matrices. Outside [0, 1] the blend may stop being a covariance.
        ``"wasserstein"``
            Move the probability mass along straight lines, as little as possible.
        ``"log-euclidean"``, ``"affine"``
            Blend the logarithms, or follow the affine-invariant geodesic. Both need full rank.
        ``"grassmann"``
            Turn the subspace of the first `rank` axes. The path's "covariance" is its projector.
    rank : int, optional
        For ``"grassmann"`` only. By default each end keeps all its axes longer than zero.

    Returns
    -------
    callable
        ``path(x)`` is a :class:`Gaussian` for any real x. An array x gives a stack of them.

    Examples
    --------
    >>> wide, tall = Gaussian([0, 0], np.diag([4, 1])), Gaussian([2, 0], np.diag([1, 4]))
    >>> path = interpolate(wide, tall)
    >>> path(0.5).covariance
    array([[2.5, 1.5],
           [1.5, 2.5]])
    >>> path([0, 0.5, 1]).mean[:, 0]
    array([0., 1., 2.])
    """
    check_comparable(g0, g1)
    if method not in METHODS:
        raise ValueError(f"unknown method {method!r}: choose one of {', '.join(METHODS)}")
    least_rank = min(g0.rank, g1.rank)
    if method == "grassmann":
        if rank is None and least_rank == g0.dimension:
            raise ValueError("the grassmann path joins subspaces: give their dimension as rank=K")
        if rank is not None:
            check_count(rank, "rank", g0.dimension, "the dimension")
        g0, g1 = (_projector(g, rank or g.dimension) for g in (g0, g1))
    elif rank is not None:
        raise ValueError(f"rank applies to the grassmann path only, not to {method!r}")
    if method in NEED_FULL_RANK and least_rank < g0.dimension:
        raise ValueError(
            f"the {method} path needs full rank, but one end has rank {least_rank} in "
            f"{g0.dimension} dimensions: use 'rotation' or 'wasserstein', or pass g.shrunk(0.01)"
        )
    return in_joint_span(METHODS[method], [g0, g1], sum if method == "linear" else max)


class _TwoPointPath(ABC):
    """What all the paths share: the mean moves in a straight line (Eq. 14)."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        self.means = np.stack([g0.mean, g1.mean])

    def __call__(self, x: ArrayLike) -> Gaussian:
        x = real_array(x, "x")
        check_size(*x.shape, self.means.shape[1], self.means.shape[1])
        try:
            with np.errstate(over="raise"):
                return self._at(x, _blend(x, self.means))
        except FloatingPointError:
            raise ValueError("x lies so far outside [0, 1] that the covariance overflows") from None

    @abstractmethod
    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian: ...


class RotationPath(_TwoPointPath):
    """E(x) = Rˣ E₀ with R = E₁ E₀ᵀ, and √λ(x) = (1 - x) √λ₀ + x √λ₁ (Eq. 15-16)."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        super().__init__(g0, g1)
        self.start, self.end = match(Frame.of(g0), Frame.of(g1))
        self.planes = RotationPlanes(self.end.axes @ self.start.axes.T)
        self.lengths = np.sqrt([self.start.eigenvalues, self.end.eigenvalues])

    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian:
        eigenvalues = ((1 - x[..., None]) * self.lengths[0] + x[..., None] * self.lengths[1]) ** 2
        return Gaussian._trusted(mean, axes=(eigenvalues, self.planes.power(x, self.start.axes)))


class LinearPath(_TwoPointPath):
    """Σ(x) = (1 - x) Σ₀ + x Σ₁."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        super().__init__(g0, g1)
        self.ends = np.stack([g0.covariance, g1.covariance])

    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian:
        # The covariances form a convex set, so only the outermost positions can leave it.
        for outermost in {x.min(initial=0), x.max(initial=1)} - {0, 1}:
            least = np.linalg.eigvalsh(_blend(outermost, self.ends))[0]
            if least < -1e-12 * np.abs(self.ends).max():
                raise ValueError(
                    f"at x = {outermost:g} the linear blend has the negative eigenvalue "
                    f"{least:.3g}: extrapolate with 'rotation' or 'wasserstein'"
                )
        return Gaussian._trusted(mean, covariance=_blend(x, self.ends))


class WassersteinPath(_TwoPointPath):
    """Σ(x) = F(x) F(x)ᵀ with F(x) = (1 - x) F₀ + x F₁, for the closest factors Σᵢ = Fᵢ Fᵢᵀ."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        super().__init__(g0, g1)
        F0, F1 = (g.eigenvectors * np.sqrt(g.eigenvalues) for g in (g0, g1))
        cross = F0 @ nearest_orthogonal(F0.T @ F1) @ F1.T
        self.terms = np.stack([g0.covariance, cross + cross.T, g1.covariance])

    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian:
        weights = np.stack([(1 - x) ** 2, x * (1 - x), x**2], axis=-1)
        return Gaussian._trusted(mean, covariance=np.tensordot(weights, self.terms, axes=1))


class LogEuclideanPath(_TwoPointPath):
    """Σ(x) = exp((1 - x) log Σ₀ + x log Σ₁)."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        super().__init__(g0, g1)
        logs = [g.eigenvectors * np.log(g.eigenvalues) @ g.eigenvectors.T for g in (g0, g1)]
        self.logs = np.stack(logs)
        self.log_condition = max(np.ptp(np.log(g.eigenvalues)) for g in (g0, g1))
        slowest, fastest = np.linalg.eigvalsh(logs[1] - logs[0])[[0, -1]]
        self.drift, self.spread = (fastest + slowest) / 2, (fastest - slowest) / 2

    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian:
        # Each position costs an eigendecomposition. Σ(x) is so smooth that a polynomial through a
        # few of them gives the rest, unless its rounding could swamp the shortest axis.
        growth = self.spread * np.ptp(x) if x.size else 0
        count = 12 + int(2 * growth)
        if x.size < 2 * count or growth == 0 or self.log_condition + growth > 14:
            exponents, vectors = np.linalg.eigh(_blend(x, self.logs))
            return Gaussian._trusted(mean, axes=(np.exp(exponents[..., ::-1]), vectors[..., ::-1]))
        nodes = x.min() + np.ptp(x) * chebyshev_nodes(count)
        known = self(nodes).covariance
        weights = chebyshev_weights(count, (x - x.min()) / np.ptp(x))
        weights *= np.exp(self.drift * (x[..., None] - nodes))
        return Gaussian._trusted(mean, covariance=np.tensordot(weights, known, axes=1))


class AffinePath(_TwoPointPath):
    """Σ(x) = G S²ˣ Gᵀ, where G and the diagonal S give Σ₀ = G Gᵀ and Σ₁ = G S² Gᵀ."""

    def __init__(self, g0: Gaussian, g1: Gaussian):
        super().__init__(g0, g1)
        directions, self.stretches = relative_axes(g0, g1)
        self.G = g0.eigenvectors * np.sqrt(g0.eigenvalues) @ directions

    def _at(self, x: np.ndarray, mean: np.ndarray) -> Gaussian:
        factor = self.G * self.stretches ** x[..., None, None]
        return Gaussian._trusted(mean, covariance=factor @ factor.mT)


METHODS: dict[str, type[_TwoPointPath]] = {
    "rotation": RotationPath,
    "linear": LinearPath,
    "wasserstein": WassersteinPath,
    "log-euclidean": LogEuclideanPath,
    "affine": AffinePath,
    # A projector's axes are all tied, and matching tied axes finds the principal vectors.
    "grassmann": RotationPath,
}
NEED_FULL_RANK = ("log-euclidean", "affine")


def _blend(x: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return np.tensordot(np.stack([1 - x, x], axis=-1), ends, axes=1)


def _projector(gaussian: Gaussian, rank: int) -> Gaussian:
    """The Gaussian whose first `rank` axes have length 1, and which has no others."""
    eigenvalues, axes = Frame.of(gaussian)
    weights = leading_weights(eigenvalues, rank)
    kept = max(np.count_nonzero(weights), 1)
    return Gaussian._trusted(gaussian.mean, axes=(weights[:kept], axes[:, :kept]))
