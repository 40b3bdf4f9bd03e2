"""Matching the axes of two ellipsoids (Takahashi et al., Steps 1-3, extended to ties)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .gaussian import Gaussian, sorted_axes
from .rotations import nearest_orthogonal
from .spectrum import tied_blocks

PERPENDICULAR = 1e-10  # a cosine below this counts as 0
PARALLEL = 1 - 1e-12  # and one above this as 1
MAX_SWEEPS = 500


class Frame(NamedTuple):
    """All n axes of an ellipsoid, as columns, with their eigenvalues."""

    eigenvalues: np.ndarray
    axes: np.ndarray

    @classmethod
    def of(cls, gaussian: Gaussian) -> "Frame":
        """Step 1: the longest axis comes first."""
        return cls(*sorted_axes(gaussian))

    def order_ties(self, covariance: np.ndarray) -> None:
        """Choose the axes of each tied block as those of `covariance` within it."""
        for span in tied_blocks(self.eigenvalues):
            block = self.axes[:, span]
            self.axes[:, span] = block @ np.linalg.eigh(block.T @ covariance @ block)[1][:, ::-1]


class _Block(NamedTuple):
    """Equally long axes of one frame, which may be mixed freely to face the other frame."""

    own: Frame
    other: Frame
    span: slice

    @property
    def overlap(self) -> np.ndarray:
        return self.own.axes[:, self.span].T @ self.other.axes[:, self.span]

    def mix(self, orthogonal: np.ndarray) -> None:
        self.own.axes[:, self.span] = self.own.axes[:, self.span] @ orthogonal


def match(start: Frame, end: Frame) -> tuple[Frame, Frame]:
    """The same two ellipsoids, with axes chosen so that a small rotation carries one to the other.

    For distinct eigenvalues this is the paper's Steps 2 and 3, and only `end` changes. The one
    exception: Step 3 spares an axis that already lies on its partner, and takes the next.
    """
    start, end = (Frame(frame.eigenvalues, frame.axes.copy()) for frame in (start, end))
    blocks = _free_blocks(start, end)
    overlapping = any(a.span.stop > b.span.start for a, b in pairwise(blocks))
    if overlapping:
        # Blocks that chase each other need a start that does not depend on the coordinates.
        for own, other in [(start, end), (end, start)]:
            own.order_ties(other.axes * other.eigenvalues @ other.axes.T)
    _face_each_other(blocks, MAX_SWEEPS if overlapping else 1)
    for block in reversed(blocks):
        _decide_perpendicular_axes(block)
    if np.linalg.det(start.axes.T @ end.axes) < 0:
        _reverse_last_axis(blocks)
    return start, end


def _free_blocks(start: Frame, end: Frame) -> list[_Block]:
    """The tied blocks of both frames in order, less those that lie inside another."""
    blocks = [
        _Block(own, other, span)
        for own, other in [(end, start), (start, end)]
        for span in tied_blocks(own.eigenvalues)
    ]
    kept: list[_Block] = []
    for block in sorted(blocks, key=lambda block: (block.span.start, -block.span.stop)):
        if not kept or block.span.stop > kept[-1].span.stop:
            kept.append(block)
    return kept


def _face_each_other(blocks: list[_Block], sweeps: int) -> None:
    """Step 2. For a block of one axis, the nearest orthogonal matrix is the paper's sign."""
    for _ in range(sweeps):
        gain = 0.0
        for block in blocks:
            overlap = block.overlap
            mixing = nearest_orthogonal(overlap)
            gain = max(gain, np.abs(mixing.T @ overlap - overlap).max())
            block.mix(mixing)
        if gain < 1e-13:
            return


def _decide_perpendicular_axes(block: _Block) -> None:
    """Step 2 is silent on axes at 90° to their partners: choose them to avoid half-turns."""
    cosines, directions = np.linalg.eigh(block.overlap)
    free = directions[:, cosines < PERPENDICULAR]
    if free.size == 0:
        return
    # With M the rotation and V the free axes, det(I + M) = Π 4 cos²(θ/2) is proportional to
    # det(I + T Q) when V is mixed by Q, where T is a Schur complement. Q = Tᵀ makes it largest.
    M = block.other.axes.T @ block.own.axes
    V = np.zeros((len(M), free.shape[1]))
    V[block.span] = free
    T = V.T @ np.linalg.solve((1 + 1e-9) * np.eye(len(M)) + M - M @ V @ V.T, M @ V)
    block.mix(np.eye(len(free)) + free @ (nearest_orthogonal(T).T - np.eye(len(T))) @ free.T)


def _reverse_last_axis(blocks: list[_Block]) -> None:
    """Step 3: reverse the worst-matched direction in the last block that has to move at all."""
    for block in reversed(blocks):
        cosines, directions = np.linalg.eigh(block.overlap)
        if cosines[0] < PARALLEL:
            block.mix(np.eye(len(cosines)) - 2 * np.outer(directions[:, 0], directions[:, 0]))
            return
