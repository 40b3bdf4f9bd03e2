"""Which eigenvalues count as equal, and which as zero."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

EPSILON = float(np.finfo(float).eps)


def precision_of(values: ArrayLike) -> float:
    """The relative rounding error of the type that `values` came in."""
    return float(np.finfo(np.float32).eps) if np.asarray(values).dtype == np.float32 else EPSILON


def settle(values: np.ndarray, precision: float = EPSILON) -> np.ndarray:
    """Descending values, with those that only rounding sets apart made exactly equal, or zero.

    All later code may then test for ties with ``==``, whatever the scale of the data.
    """
    count = values.shape[-1]
    stored = 2 * precision * np.hypot.reduce(values, axis=-1, keepdims=True)
    tolerance = np.maximum(16 * count * EPSILON * values[..., :1], stored)
    values = np.where(values > tolerance, values, 0.0)
    # A run of close values is a tie only if the whole run is narrow: a dense spectrum is not one.
    gaps = -np.diff(values, prepend=np.inf, append=-np.inf) > tolerance
    top = np.minimum.accumulate(np.where(gaps[..., :-1], values, np.inf), axis=-1)
    bottom = np.maximum.accumulate(np.where(gaps[..., 1:], values, 0)[..., ::-1], axis=-1)
    return np.where(top - bottom[..., ::-1] <= 2 * tolerance, top, values)


def tied_blocks(eigenvalues: np.ndarray) -> list[slice]:
    """The runs of equal eigenvalues. A distinct eigenvalue is a run of one."""
    edges = [0, *np.flatnonzero(np.diff(eigenvalues)) + 1, len(eigenvalues)]
    return [slice(start, stop) for start, stop in pairwise(edges)]


def leading_weights(eigenvalues: np.ndarray, K: int) -> np.ndarray:
    """The share that each axis has in the subspace of the first K: 1 inside it, 0 outside.

    An axis of length zero gets 0, and axes tied across the K-th place share the places left,
    so that no arbitrary direction is favoured.
    """
    tied = eigenvalues[..., :, None] == eigenvalues[..., None, :]
    return (eigenvalues > 0) * tied[..., :K].sum(axis=-1) / tied.sum(axis=-1)
