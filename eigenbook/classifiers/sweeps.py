"""The step and the stops of a sweep, also where its angles were measured and never quite repeat."""

from numbers import Real

import numpy as np


def check_period(period: float | None) -> None:
    """Refuse anything but None or a positive number."""
    if period is not None and not (isinstance(period, Real) and 0 < period < np.inf):
        raise ValueError(f"period must be a positive number or None, not {period!r}.")


def typical_step(steps: np.ndarray) -> float:
    """The step in which a random point of the sweep lies: the median, weighted by length.

    Examples
    --------
    >>> typical_step(np.diff([0, 0.1, 0.2, 30, 30.1, 30.2, 60]))
    29.8
    """
    steps = np.sort(steps)
    return float(steps[np.searchsorted(steps.cumsum(), steps.sum() / 2)])


def stops(angles: np.ndarray, period: float | None = None) -> np.ndarray:
    """The angles, but if they gather in tight groups, one round number for each group.

    A group of two is tight within a twentieth of the step between groups, and one of five or
    more within a fifth. With a period, the result lies in [0, period).

    Examples
    --------
    >>> stops(np.array([-0.2, 0.1, 0.0, 23.9, 24.3])).tolist()
    [0.0, 0.0, 0.0, 24.0, 24.0]
    >>> stops(np.array([1, 10, 100, 1000])).tolist()
    [1.0, 10.0, 100.0, 1000.0]
    """
    if period:
        # Cut the circle in its widest gap, so that no group lies across the cut.
        around = np.unique(angles % period)
        start = around[np.diff(around, prepend=around[-1] - period).argmax()]
        angles = angles % period + period * (angles % period < start)
    values, index = np.unique(np.asarray(angles, dtype=float), return_inverse=True)
    if len(values) > 1:
        step = typical_step(np.diff(values))
        low, high, sizes = _groups(values, step / 5)
        loose = high - low > step / 20 * np.minimum(sizes - 1, 4)
        if np.mean(sizes > 1) <= 0.5 or loose.any():
            # Even so, 360.1 is 0.1, though they were stored as float32.
            low, high, sizes = _groups(values, 1e-6 * (period or 0))
        values = np.repeat(_roundest(low, high), sizes)
    return np.round(values[index] % period, 9) % round(period, 9) if period else values[index]


def stops_by_class(views: np.ndarray, classes: np.ndarray, period: float | None) -> np.ndarray:
    """`stops`, for each class from its own views."""
    found = np.empty(len(views))
    for label in np.unique(classes):
        found[classes == label] = stops(views[classes == label], period)
    return found


def _groups(values: np.ndarray, gap: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The least, the greatest and the number of the values in each run without a wider gap."""
    edges = np.r_[0, np.flatnonzero(np.diff(values) > gap) + 1, len(values)]
    return values[edges[:-1]], values[edges[1:] - 1], np.diff(edges)


def _roundest(low: np.ndarray, high: np.ndarray) -> np.ndarray:
    middle = best = (low + high) / 2
    for decimals in range(6, -1, -1):
        rounded = middle.round(decimals) + 0.0  # adding 0 turns -0 into 0
        best = np.where((low <= rounded) & (rounded <= high), rounded, best)
    return best
