"""Polynomial interpolation on [0, 1], which pins a smooth function down from a few values."""

from functools import cache

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander


def chebyshev_nodes(count: int) -> np.ndarray:
    """Where to sample: both ends, and points that crowd towards them."""
    return (chebpts2(count) + 1) / 2


@cache
def chebyshev_fit(count: int) -> np.ndarray:
    """The matrix that turns the values at the nodes into Chebyshev coefficients."""
    return np.linalg.inv(chebvander(chebpts2(count), count - 1))


def chebyshev_weights(count: int, x: np.ndarray) -> np.ndarray:
    """The matrix that turns the values at the nodes into the polynomial's values at x."""
    return np.cos(np.arccos(2 * x - 1)[..., None] * np.arange(count)) @ chebyshev_fit(count)
