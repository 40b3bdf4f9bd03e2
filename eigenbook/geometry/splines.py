"""A smooth curve through any number of Gaussians."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.linalg import matrix_power
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline
from scipy.linalg import expm

from ..threads import scipy_on_one_thread
from .checks import STORAGE_TOLERANCE, check_size, real_array
from .gaussian import Gaussian, check_comparable
from .matching import Frame, match
from .rotations import RotationPlanes
from .span import Path, in_joint_span
from .spectrum import tied_blocks

# A knot's pull on a cubic spline falls at least by half at each further knot, usually by 0.27.
KNOTS_IN_REACH = 20


def spline(knots: ArrayLike, gaussians: Sequence[Gaussian], periodic: bool = False) -> Path:
    r"""A curve through the Gaussians, with a continuous first derivative.

    Means and axis lengths follow cubic splines. Between two knots the axes are
    :math:`E_i \, e^{s L_i} \, e^{C_i(s)}` for s from 0 to 1: the paper's rotation, and a cubic
    correction that is zero at both knots and gives the axes one angular velocity at each.
    Two knots give the paper's path. On a smooth curve the error falls as the fourth power of
    the spacing.

    Parameters
    ----------
    knots : array_like, shape (m,)
        Strictly increasing, and as unevenly spaced as you like. Axes are matched by length at each
        knot, and should turn by less than 90° from one knot to the next.
    gaussians : sequence of Gaussian
        One for each knot. They may be thin.
    periodic : bool
        Close the curve. The last knot is where the first Gaussian comes round again: repeat that
        Gaussian at the end of the list, or leave it out.

    Returns
    -------
    callable
        Called like the result of :func:`interpolate`, with positions in the units of `knots`.

    Examples
    --------
    >>> shapes = [Gaussian([0, 0], np.diag([variance, 1])) for variance in (4, 9, 25)]
    >>> spline([0, 1, 3], shapes)(2).eigenvalues.round(6)
    array([16.,  1.])
    """
    knots, gaussians = real_array(knots, "knots"), list(gaussians)
    if knots.ndim != 1 or len(knots) < 2 or np.diff(knots).min() <= 0:
        raise ValueError(f"knots must be two or more strictly increasing numbers, got {knots}")
    if len(gaussians) not in (len(knots), len(knots) - periodic):
        raise ValueError(f"there are {len(knots)} knots but {len(gaussians)} Gaussians")
    check_comparable(*gaussians)
    return in_joint_span(partial(SplinePath, knots, periodic), gaussians)


class SplinePath:
    """The curve that `spline` returns, for Gaussians that have all their axes."""

    def __init__(self, knots: np.ndarray, periodic: bool, *given: Gaussian):
        gaussians = list(given)
        if periodic and len(gaussians) == len(knots):
            _check_closed(gaussians[0], gaussians.pop())
        # Matching starts where the fewest axes are tied, so that the least is left to chance.
        first = int(np.argmax([len(tied_blocks(g.eigenvalues)) for g in gaussians]))
        if periodic:
            knots = np.concatenate([knots[first:-1], knots[: first + 1] + knots[-1] - knots[0]])
            gaussians, first = gaussians[first:] + gaussians[: first + 1], 0
        frames = _match_along(gaussians, min(first, len(knots) - 2), periodic)

        ends = "periodic" if periodic else "not-a-knot"
        self.knots, self.steps = knots, np.diff(knots)
        self.mean = CubicSpline(knots, [g.mean for g in gaussians], bc_type=ends)
        self.lengths = CubicSpline(knots, np.sqrt([f.eigenvalues for f in frames]), bc_type=ends)
        self.frames = np.stack([frame.axes for frame in frames])
        # After one lap an axis may come back reversed: E(t + period) = E(t) twist.
        self.twist = self.frames[0].T @ self.frames[-1] if periodic else None

        self.planes = [RotationPlanes(turn) for turn in self.frames[:-1].mT @ self.frames[1:]]
        turns = np.stack([planes.log() for planes in self.planes])
        steps = self.steps[:, None, None]
        # Turns do not commute, so each differs from the integral of the velocity by a commutator.
        # That is the first term of a series, which means nothing in a step of over half a turn.
        rough = self._velocities(turns)
        before, after = steps * rough[:-1], steps * rough[1:]
        small = np.maximum(_fastest_angle(before), _fastest_angle(after)) < np.pi
        commutators = small[:, None, None] * (before @ after - after @ before)
        velocities = self._velocities(turns - commutators / 12)
        self.leaving, self.arriving = (
            steps * velocities[:-1] - turns,
            steps * velocities[1:] - turns,
        )

    def turning(self) -> np.ndarray:
        """For each step between knots, a bound on the speed of the axes, in radians per step."""
        chords = [np.abs(planes.angles).max(initial=0) for planes in self.planes]
        return chords + np.maximum(_fastest_angle(self.leaving), _fastest_angle(self.arriving))

    def __call__(self, x: ArrayLike) -> Gaussian:
        x = real_array(x, "x")
        shape = x.shape + self.frames.shape[1:]
        check_size(*shape)
        axes = np.reshape([self._axes_at(position) for position in x.ravel()], shape)
        return Gaussian._trusted(self.mean(x), axes=(self.lengths(x) ** 2, axes))

    def _axes_at(self, x: float) -> np.ndarray:
        laps, period = 0, self.knots[-1] - self.knots[0]
        if self.twist is not None:
            laps = int((x - self.knots[0]) // period)
            x -= laps * period
        i = np.searchsorted(self.knots[1:-1], x)
        s = (x - self.knots[i]) / self.steps[i]
        correction = s * (1 - s) * ((1 - s) * self.leaving[i] - s * self.arriving[i])
        with scipy_on_one_thread():
            axes = self.frames[i] @ self.planes[i].power(s, expm(correction))
        return axes if self.twist is None else axes @ matrix_power(self.twist, laps)

    def _velocities(self, increments: np.ndarray) -> np.ndarray:
        """The slope at each knot of the cubic spline that rises by the given increments."""
        if self.twist is None:
            return _slopes(self.steps, increments)
        # The twist rules out a periodic spline, so unroll enough laps on both sides.
        m, reach = len(increments), -(-KNOTS_IN_REACH // len(increments))
        twists = [matrix_power(self.twist, lap) for lap in range(-reach, reach + 1)]
        unrolled = np.concatenate([twist.T @ increments @ twist for twist in twists])
        one_lap = _slopes(np.tile(self.steps, len(twists)), unrolled)[reach * m : (reach + 1) * m]
        return np.concatenate([one_lap, self.twist.T @ one_lap[:1] @ self.twist])


def _fastest_angle(skew: np.ndarray) -> np.ndarray:
    return np.linalg.svdvals(skew)[..., 0]


def _slopes(steps: np.ndarray, increments: np.ndarray) -> np.ndarray:
    knots = np.concatenate([[0], np.cumsum(steps)])
    totals = np.concatenate([np.zeros_like(increments[:1]), np.cumsum(increments, axis=0)])
    return CubicSpline(knots, totals)(knots, 1)


def _match_along(gaussians: list[Gaussian], first: int, periodic: bool) -> list[Frame]:
    """Match the frames `first` and `first + 1`, then each further one to its settled neighbour."""
    frames = [Frame.of(gaussian) for gaussian in gaussians]
    a, b = frames[first : first + 2] = match(frames[first], frames[first + 1])
    # Axes tied at both knots can still be mixed alike, which matters to the knots that follow.
    ordered = Frame(a.eigenvalues + b.eigenvalues, a.axes.copy())
    ordered.order_ties(np.sum([gaussian.covariance for gaussian in gaussians], axis=0))
    a.axes[:], b.axes[:] = ordered.axes, b.axes @ a.axes.T @ ordered.axes
    for i in [*range(first + 2, len(frames)), *reversed(range(first))]:
        frames[i] = _follow(frames[i - 1 if i > first else i + 1], frames[i])
    if periodic:
        # Coming home, only axes that are tied at every knot may have been mixed.
        always_tied = np.sum([frame.eigenvalues for frame in frames], axis=0)
        home = _follow(frames[-2], Frame(always_tied, frames[0].axes))
        frames[-1] = Frame(frames[0].eigenvalues, home.axes)
    return frames


def _follow(settled: Frame, frame: Frame) -> Frame:
    untied = -np.arange(len(settled.eigenvalues))
    return match(Frame(untied, settled.axes), frame)[1]


def _check_closed(first: Gaussian, last: Gaussian) -> None:
    size = np.sqrt(first.eigenvalues.max())
    moved = np.abs(first.mean - last.mean).max() / STORAGE_TOLERANCE
    reshaped = np.abs(first.covariance - last.covariance).max() / STORAGE_TOLERANCE
    if moved > size + np.abs(first.mean).max() or reshaped > size**2:
        raise ValueError(
            "a periodic spline must end with its first Gaussian: add a last knot, one period "
            "after the first"
        )
