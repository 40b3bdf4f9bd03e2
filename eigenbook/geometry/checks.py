"""Input checks that the mathematics shares."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

MAX_ENTRIES = 2**29  # 4 GiB of float64
# Loose enough for a matrix that was once stored as float32.
STORAGE_TOLERANCE = 1e-5


def real_array(values: ArrayLike, name: str) -> np.ndarray:
    """`values` as finite float64."""
    if np.iscomplexobj(values):
        raise ValueError(f"{name} must be real, not complex")
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} contains NaN or infinity")
    return array


def square_matrix(values: ArrayLike, name: str) -> np.ndarray:
    """`values` as a finite n x n matrix."""
    matrix = real_array(values, name)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.size == 0:
        raise ValueError(f"{name} must be a square matrix, got shape {matrix.shape}")
    return matrix


def check_orthonormal(columns: np.ndarray, name: str) -> float:
    """Refuse columns that are not orthonormal, and return how far off they are."""
    error = float(np.abs(columns.T @ columns - np.eye(columns.shape[1])).max())
    if error > STORAGE_TOLERANCE:
        raise ValueError(f"{name} is not orthogonal: its columns are off by up to {error:.2g}")
    return error


def check_count(count: object, name: str, most: int, limit: str) -> None:
    """Refuse anything but a whole number from 1 to `most`; `limit` says what `most` is."""
    if not isinstance(count, Integral) or not 1 <= int(count) <= most:
        raise ValueError(f"{name} must be a whole number from 1 to {most} ({limit}), got {count}")


def check_size(*shape: int) -> None:
    """Refuse an array too large to hold, before it is allocated."""
    if math.prod(shape) > MAX_ENTRIES:
        raise ValueError(
            f"a dense array of shape {shape} is too large: {math.prod(shape) / 2**27:,.0f} GiB, "
            f"over the limit of {MAX_ENTRIES // 2**27} GiB. Ask for fewer positions, or use the "
            ".eigenvectors and .eigenvalues of a thin Gaussian.from_samples(X, rank=r)"
        )
