"""Bins of neighbouring poses, and the ten positions within a bin."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .sweeps import stops


@dataclass(frozen=True, eq=False)
class PoseBins:
    """Consecutive intervals of pose, numbered from 0. A pose on an edge joins the bin above.

    Examples
    --------
    >>> bins = PoseBins.covering(range(-90, 91))
    >>> len(bins), bins.index([-90, -1, 1, 10, 11]), bins.position([-90, -1, 1, 10, 11])
    (18, array([ 0,  8,  9,  9, 10]), array([ 1, 10,  1, 10,  1]))
    """

    edges: np.ndarray

    def __post_init__(self) -> None:
        edges = self.edges
        if edges.ndim != 1 or len(edges) < 3 or not np.all(np.diff(edges) > 0):
            raise ValueError(f"Two bins or more need three or more rising edges, not {edges}.")

    @classmethod
    def covering(cls, pose: ArrayLike, size: int | None = None) -> Self:
        """Bins of `size` steps of the sweep: ten, or fewer if that gives under four bins.

        Bins are counted from zero, so that missing poses do not move them. A sweep through zero
        is cut there, as in the paper: -10 to -1, then 1 to 10, which zero itself joins.
        """
        angles = np.asarray(pose, dtype=float)
        poses = np.unique(stops(angles))
        if len(poses) < 2:
            raise ValueError("Bins need at least two different poses, but there is one class only.")
        span = poses[-1] - poses[0]
        # Measured angles can lie arbitrarily close, which must not leave the bins nearly empty.
        finest = span / min(360, 2 * len(poses))
        step = max(np.quantile(np.diff(poses), 0.5, method="lower"), finest)
        size = size or int(np.clip((round(span / step) + 1) // 4, 1, 10))
        offset = poses[0] - step * np.floor(poses[0] / step + 1e-4)  # of the grid from zero
        if np.isclose(poses[0], step) and round(poses[-1] / step) % size == 0:
            offset = step  # the sweep is counted from one, as in 1 to 180
        ends = (poses[[0, -1]] - offset) // (size * step)
        edges = offset + step * (size * np.arange(ends[0] - 1, ends[1] + 3) - 0.5)
        if poses[0] < 0 < poses[-1] and offset < 1e-4 * step and size > 2:
            edges = np.where(abs(edges) < step, 0, edges + step * (edges > 0))
        first, last = np.searchsorted(edges, [angles.min(), angles.max()], side="right")
        return cls(edges[first - 1 : last + 1])

    def __len__(self) -> int:
        return len(self.edges) - 1

    def index(self, pose: ArrayLike) -> np.ndarray:
        """The bin of each pose; beyond the ends, the end bin."""
        return np.searchsorted(self.edges[1:-1], np.asarray(pose), side="right")

    def position(self, pose: ArrayLike) -> np.ndarray:
        """The tenth of its bin, 1 to 10 along the sweep, in which each pose lies."""
        index = self.index(pose)
        fraction = (np.asarray(pose) - self.edges[index]) / np.diff(self.edges)[index]
        return np.clip(np.floor(10 * fraction + 1e-6).astype(int) + 1, 1, 10)
