"""Real powers of a rotation in n dimensions (Takahashi et al., Eq. 1-13)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import schur

from ..threads import scipy_on_one_thread
from .chebyshev import chebyshev_nodes, chebyshev_weights
from .checks import check_orthonormal, check_size, real_array, square_matrix


class RotationPlanes:
    r"""A rotation, split into turns in perpendicular planes (Eq. 12).

    :math:`R = B \, R'(\theta) \, B^\top`, where :math:`R'(\theta)` is block diagonal: a 1 if n
    is odd, then one plane rotation for each angle.

    Parameters
    ----------
    R : array_like, shape (n, n)
        An orthogonal matrix of determinant +1, to float32 precision or better.

    Attributes
    ----------
    basis : ndarray, shape (n, n)
        The rotation :math:`B`. For odd n its first column is the fixed axis. The other columns
        span the planes, two by two.
    angles : ndarray, shape (n // 2,)
        One angle in :math:`(-\pi, \pi]` for each plane, largest turn first. Only the last can be
        negative, and only for even n.

    Notes
    -----
    An exact half-turn is equally short both ways. It is taken as :math:`+\pi`, from the plane's
    first basis vector towards its second: anticlockwise, in two dimensions.

    Examples
    --------
    >>> planes = RotationPlanes(np.diag([-1, -1, 1]))
    >>> np.degrees(planes.angles)
    array([180.])
    >>> planes.power(0.5).round(6) + 0
    array([[ 0., -1.,  0.],
           [ 1.,  0.,  0.],
           [ 0.,  0.,  1.]])
    """

    def __init__(self, R: ArrayLike):
        R = square_matrix(R, "R")
        if check_orthonormal(R, "R") > 1e-13:
            R = nearest_orthogonal(R)
        if np.linalg.det(R) < 0:
            raise ValueError("R is a reflection, not a rotation: its determinant is -1")
        n = len(R)

        # The real Schur form of a rotation has 2 x 2 turns and single +1s and -1s on its diagonal.
        with scipy_on_one_thread():
            blocks, vectors = schur(R)
        starts = np.flatnonzero(np.diag(blocks, -1))
        in_plane = np.zeros(n, dtype=bool)
        in_plane[starts] = in_plane[starts + 1] = True
        reversed_axes = np.flatnonzero(~in_plane & (np.diag(blocks) < 0))
        fixed_axes = np.flatnonzero(~in_plane & (np.diag(blocks) > 0))
        paired = np.concatenate([np.flatnonzero(in_plane), reversed_axes, fixed_axes[n % 2 :]])
        u, v = paired[::2], paired[1::2]
        sines = (blocks[v, u] - blocks[u, v]) / 2
        angles = np.arctan2(np.abs(sines), blocks[u, u])
        vectors[:, v[sines < 0]] *= -1

        order = np.argsort(-angles, kind="stable")
        self.angles = angles[order]
        self.basis = vectors[:, [*fixed_axes[: n % 2], *np.column_stack([u, v])[order].ravel()]]
        if np.linalg.det(self.basis) < 0:
            self.basis[:, 0 if n % 2 else -1] *= -1
            if n % 2 == 0 and 0 < self.angles[-1] < np.pi:
                self.angles[-1] *= -1

    def power(self, x: ArrayLike, of: np.ndarray | None = None) -> np.ndarray:
        r""":math:`R^x = B \, R'(x\theta) \, B^\top`, or :math:`R^x` times the matrix `of`.

        A number x gives one matrix; an array adds its shape in front.
        """
        x = real_array(x, "x")
        n = len(self.basis)
        check_size(*x.shape, n, n)
        if of is not None and np.shape(of)[:-1] != (n,):
            raise ValueError(f"`of` must be a matrix with {n} rows, got shape {np.shape(of)}")
        # Each position costs a matrix product. The entries are slow sines and cosines of x, so a
        # polynomial through a few positions gives all the others, to rounding error.
        first, last = x.min(initial=0), x.max(initial=1)
        count = 15 + 1.25 * (last - first) * np.abs(self.angles).max(initial=0)
        if count > min(n, x.size / 2):
            return self._turn(x, of)
        known = self._turn(first + (last - first) * chebyshev_nodes(int(count)), of)
        weights = chebyshev_weights(len(known), (x - first) / (last - first))
        return np.tensordot(weights, known, axes=1)

    def _turn(self, x: np.ndarray, of: np.ndarray | None) -> np.ndarray:
        n = len(self.basis)
        # A zero column makes the fixed axis of an odd n one more plane, whose angle is 0.
        basis = np.zeros((n, n + n % 2))
        basis[:, n % 2 :] = self.basis
        angles = np.concatenate([np.zeros(n % 2), self.angles])
        # Read a plane's two columns as u + iv, and turning them is one complex multiplication.
        turned = (basis.view(complex) * np.exp(-1j * x[..., None, None] * angles)).view(float)
        rows = basis.T if of is None else basis.T @ of
        return (turned.reshape(-1, len(rows)) @ rows).reshape(*x.shape, n, rows.shape[1])

    def log(self) -> np.ndarray:
        r"""The skew-symmetric :math:`A` of least norm with :math:`e^A = R`."""
        planes = self.basis[:, len(self.basis) % 2 :]
        half = (planes[:, 1::2] * self.angles) @ planes[:, ::2].T
        return half - half.T


def rotation_power(R: ArrayLike, x: ArrayLike) -> np.ndarray:
    """The rotation R raised to any real power x (Eq. 3). The result is always a real rotation.

    Parameters
    ----------
    R : array_like, shape (n, n)
    x : float or array_like, shape (m,)

    Returns
    -------
    ndarray, shape (n, n) or (m, n, n)

    Examples
    --------
    >>> root = rotation_power(-np.eye(4), 0.5)
    >>> np.allclose(root @ root, -np.eye(4))
    True
    """
    return RotationPlanes(R).power(x)


def nearest_orthogonal(matrix: np.ndarray) -> np.ndarray:
    """The orthogonal Q with the largest trace(Qᵀ matrix): the orthogonal Procrustes solution."""
    left, _, right = np.linalg.svd(matrix)
    return left @ right
