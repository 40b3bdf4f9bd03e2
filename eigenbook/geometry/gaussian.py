"""A normal density, seen as a hyper-ellipsoid."""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .checks import (
    STORAGE_TOLERANCE,
    check_count,
    check_orthonormal,
    check_size,
    real_array,
    square_matrix,
)
from .spectrum import EPSILON, precision_of, settle


class Gaussian:
    r"""The density :math:`N(\mu, \Sigma)`, with :math:`\Sigma = E \Lambda E^\top` (Eq. 17).

    Parameters
    ----------
    mean : array_like, shape (n,)
    covariance : array_like, shape (n, n)
        Symmetric and positive semi-definite. It may be singular.

    Notes
    -----
    A *thin* Gaussian keeps only r < n axes; the others have length zero. A path called with an
    array of positions returns a *stack*: every attribute has a leading axis, and ``stack[i]`` is
    one Gaussian. Eigenvalues that differ from each other, or from zero, only by rounding are made
    exactly equal. So one below about 4e-15 n times the largest counts as zero: rescale coordinates
    whose variances differ by that much.

    Examples
    --------
    >>> g = Gaussian([0, 0], [[5, 3], [3, 5]])
    >>> g.eigenvalues.round(6)
    array([8., 2.])
    >>> g.eigenvectors[:, 0].round(3)
    array([0.707, 0.707])
    """

    def __init__(self, mean: ArrayLike, covariance: ArrayLike):
        matrix = square_matrix(covariance, "covariance")
        self.mean = _checked_mean(mean, len(matrix))
        asymmetry = np.abs(matrix - matrix.T).max()
        if asymmetry > STORAGE_TOLERANCE * np.abs(matrix).max():
            raise ValueError(f"covariance is not symmetric: entries differ by {asymmetry:.3g}")
        self.covariance = (matrix + matrix.T) / 2
        self.covariance.flags.writeable = False  # an edit would leave the axes behind
        values, vectors = np.linalg.eigh(self.covariance)
        precision = precision_of(covariance)
        if values[0] < -max(1e-7, 100 * precision) * values[-1]:
            raise ValueError(
                f"covariance is not positive semi-definite: it has the eigenvalue {values[0]:.3g}"
            )
        if precision > EPSILON and values[0] < 1e-5 * values[-1] and _has_full_rank(matrix):
            precision = EPSILON  # its short axes come from mixed units, not from rounding
        self._axes = _descending(values, vectors, precision)

    @classmethod
    def from_samples(cls, X: ArrayLike, center: bool = True, rank: int | None = None) -> Self:
        r"""Estimate a Gaussian from the rows of X, shape (N, n).

        With `center` the covariance divides by N - 1, as :func:`numpy.cov` does. Without it the
        mean is zero and the matrix is the autocorrelation :math:`X^\top X / N`. With `rank`, only
        that many axes are kept and no n x n matrix is formed.

        >>> X = np.random.default_rng(0).normal(size=(30, 100_000))
        >>> Gaussian.from_samples(X, rank=5).eigenvectors.shape
        (100000, 5)
        """
        samples = real_array(X, "X")
        if samples.ndim != 2 or samples.size == 0:
            raise ValueError(f"X must have shape (samples, features), got {samples.shape}")
        N, n = samples.shape
        mean, deviations, divisor = np.zeros(n), samples, N
        if center:
            # Measuring from one sample keeps a large mean's rounding from passing for an axis.
            mean, deviations, divisor = samples.mean(axis=0), samples - samples[0], max(N - 1, 1)
            deviations -= deviations.mean(axis=0)
        if rank is None:
            check_size(n, n)
            return cls(mean, deviations.T @ deviations / divisor)
        check_count(rank, "rank", min(N, n), f"X has shape {samples.shape}")
        if rank < N <= n:
            # A small N x N matrix picks out the mixtures of samples that the SVD needs.
            # It squares the lengths, so it is no guide to axes that are far shorter than the first.
            squares, mixtures = np.linalg.eigh(deviations @ deviations.T)
            if squares[-rank] > 1e-6 * squares[-1]:
                deviations = mixtures[:, -rank:].T @ deviations
        vectors, lengths, _ = np.linalg.svd(deviations.T, full_matrices=False)
        values = settle(lengths, precision_of(X))[:rank] ** 2 / divisor
        return cls._trusted(mean, axes=(values, vectors[:, :rank].copy()))

    @classmethod
    def from_axes(cls, mean: ArrayLike, eigenvalues: ArrayLike, eigenvectors: ArrayLike) -> Self:
        """A Gaussian from r eigenvalues, in any order, and their n x r orthonormal columns.

        >>> Gaussian.from_axes([0, 0], [4], [[0], [1]]).covariance
        array([[0., 0.],
               [0., 4.]])
        """
        values = real_array(eigenvalues, "eigenvalues")
        vectors = real_array(eigenvectors, "eigenvectors")
        if vectors.ndim != 2 or values.shape != vectors.shape[1:] or vectors.size == 0:
            raise ValueError(
                "expected eigenvalues of shape (r,) and eigenvectors of shape (n, r), "
                f"got {values.shape} and {vectors.shape}"
            )
        if values.min() < 0:
            raise ValueError(f"eigenvalues must not be negative, got {values.min():.3g}")
        check_orthonormal(vectors, "eigenvectors")
        order = np.argsort(-values, kind="stable")
        axes = settle(values[order]), vectors[:, order]
        return cls._trusted(_checked_mean(mean, len(vectors)), axes=axes)

    @classmethod
    def _trusted(
        cls,
        mean: np.ndarray,
        *,
        axes: tuple[np.ndarray, np.ndarray] | None = None,
        covariance: np.ndarray | None = None,
    ) -> Self:
        """A Gaussian or a stack from either description; the other is computed on first use."""
        gaussian = cls.__new__(cls)
        gaussian.mean = mean
        if axes is not None:
            gaussian._axes = axes
        if covariance is not None:
            gaussian.covariance = covariance
        return gaussian

    @cached_property
    def covariance(self) -> np.ndarray:
        """The matrix Σ, shape (n, n). One of more than 4 GiB is refused."""
        check_size(*self.mean.shape, self.dimension)
        factor = self.eigenvectors * np.sqrt(self.eigenvalues)[..., None, :]
        return factor @ factor.mT

    @cached_property
    def _axes(self) -> tuple[np.ndarray, np.ndarray]:
        return _descending(*np.linalg.eigh(self.covariance))

    @property
    def eigenvalues(self) -> np.ndarray:
        """The squared axis lengths, shape (r,). They descend, or on a path keep matched order."""
        return self._axes[0]

    @property
    def eigenvectors(self) -> np.ndarray:
        """The axes as orthonormal columns, shape (n, r)."""
        return self._axes[1]

    @property
    def dimension(self) -> int:
        """The number n of coordinates."""
        return self.mean.shape[-1]

    @property
    def rank(self) -> int:
        """The number of axes that are longer than zero; in a stack, the least such number."""
        lengths = settle(-np.sort(-np.sqrt(self.eigenvalues)))
        return int(np.count_nonzero(lengths, axis=-1).min(initial=lengths.shape[-1]))

    def shrunk(self, amount: float) -> Self:
        """This Gaussian with `amount` times its mean eigenvalue added to every axis.

        >>> Gaussian([0, 0], np.diag([4, 0])).shrunk(0.1).eigenvalues
        array([4.2, 0.2])
        """
        if not 0 <= amount < np.inf:
            raise ValueError(f"the amount of shrinkage must be 0 or more, got {amount}")
        ridge = amount * self.eigenvalues.sum(axis=-1, keepdims=True) / self.dimension
        if self.eigenvalues.shape[-1] == self.dimension:
            return self._trusted(self.mean, axes=(self.eigenvalues + ridge, self.eigenvectors))
        covariance = self.covariance + ridge[..., None] * np.eye(self.dimension)
        return self._trusted(self.mean, covariance=covariance)

    def __getitem__(self, index: int | slice) -> Self:
        if self.mean.ndim == 1 or isinstance(index, tuple):
            raise TypeError("only a stack of Gaussians can be indexed, along its first axis")
        axes = self.eigenvalues[index], self.eigenvectors[index]
        return self._trusted(self.mean[index], axes=axes)

    def __repr__(self) -> str:
        stack = f", stack of {self.mean.shape[:-1]}" if self.mean.ndim > 1 else ""
        return f"<Gaussian of rank {self.rank} in {self.dimension} dimensions{stack}>"


def bhattacharyya(g0: Gaussian, g1: Gaussian) -> float | np.ndarray:
    r"""The Bhattacharyya distance between two Gaussians. Either may be a stack.

    .. math::
        \tfrac18 d^\top \bar\Sigma^{-1} d
        + \tfrac12 \ln \frac{\det\bar\Sigma}{\sqrt{\det\Sigma_0 \det\Sigma_1}},
        \qquad d = \mu_1 - \mu_0, \quad \bar\Sigma = \tfrac12(\Sigma_0 + \Sigma_1)

    Singular Gaussians are compared inside the flat that they share. If they share none, the
    distance is infinite and a ValueError says so.

    Examples
    --------
    >>> narrow, wide = (Gaussian(np.zeros(256), s * np.eye(256)) for s in (100, 400))
    >>> print(round(bhattacharyya(narrow, wide), 4))
    28.5624
    """
    check_comparable(g0, g1, stacks=True)
    if min(g0.rank, g1.rank) < g0.dimension:
        g0, g1 = _on_shared_support(g0, g1)
    # In these coordinates g0 is the unit sphere and g1 is diagonal, so no determinant overflows.
    directions, ratios = relative_axes(g0, g1)
    shift = (g1.mean - g0.mean)[..., None, :] @ g0.eigenvectors
    shift = (shift / np.sqrt(g0.eigenvalues)[..., None, :] @ directions)[..., 0, :]
    apart = shift**2 / (4 * (1 + ratios**2))
    unlike = np.log1p((ratios - 1) ** 2 / (2 * ratios)) / 2
    return (apart + unlike).sum(axis=-1)


def sorted_axes(gaussian: Gaussian, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues and eigenvectors of the `count` longest axes, longest first."""
    order = np.argsort(-gaussian.eigenvalues, kind="stable")[:count]
    # A Gaussian taken from a path may have ties and zeros that rounding has blurred.
    return settle(np.sqrt(gaussian.eigenvalues[order])) ** 2, gaussian.eigenvectors[:, order]


def relative_axes(g0: Gaussian, g1: Gaussian) -> tuple[np.ndarray, np.ndarray]:
    """The axes of g1 and their lengths, once each axis of g0 is scaled to a unit coordinate."""
    scales = np.sqrt(g1.eigenvalues[..., None, :] / g0.eigenvalues[..., :, None])
    directions, lengths, _ = np.linalg.svd(g0.eigenvectors.mT @ g1.eigenvectors * scales)
    return directions, lengths


def check_comparable(*gaussians: Gaussian, stacks: bool = False) -> None:
    """Refuse anything but Gaussians of one dimension."""
    for gaussian in gaussians:
        if not isinstance(gaussian, Gaussian):
            kind = type(gaussian).__name__
            raise ValueError(f"expected a Gaussian(mean, covariance), got {kind}")
        if gaussian.mean.ndim > 1 and not stacks:
            raise ValueError("expected one Gaussian, got a stack: pick one with stack[i]")
    dimensions = sorted({gaussian.dimension for gaussian in gaussians})
    if len(dimensions) > 1:
        raise ValueError(f"the Gaussians must share one dimension, got {dimensions}")


def _on_shared_support(g0: Gaussian, g1: Gaussian) -> tuple[Gaussian, Gaussian]:
    """Two singular Gaussians that fill the same flat, without their axes of length zero."""
    if g0.mean.ndim == g1.mean.ndim == 1 and g0.rank == g1.rank:
        (values0, E0), (values1, E1) = (sorted_axes(g, g.rank) for g in (g0, g1))
        needed = np.column_stack([E1, g1.mean - g0.mean])
        outside = np.linalg.norm(needed - E0 @ (E0.T @ needed), axis=0)
        allowed = 1e-8 * np.linalg.norm(needed, axis=0)
        allowed[-1] += 100 * EPSILON * (np.linalg.norm(g0.mean) + np.sqrt(values0.sum()))
        if (outside <= allowed).all():
            first = Gaussian._trusted(g0.mean, axes=(values0, E0))
            return first, Gaussian._trusted(g1.mean, axes=(values1, E1))
    raise ValueError(
        f"the Bhattacharyya distance needs full rank, but the ranks are {g0.rank} and {g1.rank} "
        f"in {g0.dimension} dimensions. Singular Gaussians can be compared only one pair at a "
        "time, and are infinitely far apart unless they fill the same flat: use fewer "
        "dimensions, or g.shrunk(0.01)"
    )


def _has_full_rank(covariance: np.ndarray) -> bool:
    """Whether it is clearly invertible once every coordinate is scaled to unit variance."""
    if covariance.diagonal().min() <= 0:
        return False
    scales = np.sqrt(covariance.diagonal())
    return bool(np.linalg.eigvalsh(covariance / np.outer(scales, scales))[0] > STORAGE_TOLERANCE)


def _checked_mean(mean: ArrayLike, n: int) -> np.ndarray:
    vector = real_array(mean, "mean")
    if vector.shape != (n,):
        raise ValueError(f"mean must have shape ({n},) to match the axes, got {vector.shape}")
    return vector.copy()


def _descending(
    values: np.ndarray, vectors: np.ndarray, precision: float = EPSILON
) -> tuple[np.ndarray, np.ndarray]:
    """What `eigh` returned, longest axis first and each with its largest entry positive."""
    values, vectors = values[..., ::-1], vectors[..., ::-1]
    largest = np.take_along_axis(vectors, np.abs(vectors).argmax(axis=-2, keepdims=True), axis=-2)
    return settle(values, precision), vectors * np.sign(largest)
