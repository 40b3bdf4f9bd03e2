"""The second paper's experiment: head pose by plain and by multi-subspace LDA."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from tqdm import tqdm

from ..classifiers.bins import PoseBins
from ..classifiers.lda import LDA, SHRINKAGE, nearest
from ..classifiers.multi_subspace import OUTSIDE, NeighbourhoodLDA, OverlapLDA
from ..classifiers.pose_estimator import PoseEstimator, gap
from ..classifiers.sweeps import check_period
from ..datasets.dataset import Dataset
from .table import Table

Fold = tuple[np.ndarray, np.ndarray]  # the rows that train, and the rows that are tested
FOLDS = {
    "positions": "one position of every bin is held out in turn",
    "each": "each identity alone; one position of every bin is held out in turn",
    "persons": "whole identities are held out, in up to five folds",
}
NAMED_FOLDS = {"heads-sweep": "positions", "coil20": "each", "pointing04": "persons"}


@dataclass(frozen=True, eq=False)
class Protocol:
    """Images, their bins and their folds, in which each image is tested once."""

    data: Dataset
    bins: PoseBins
    folds: list[Fold]
    period: float | None
    description: str

    def correct(self, estimate: np.ndarray) -> np.ndarray:
        """Whether each estimated pose lies in the bin of the true one."""
        pose = self.data.pose
        if self.period:  # take the turn that is centred on the sweep
            start = (pose.min() + pose.max() - self.period) / 2
            estimate, pose = ((angle - start) % self.period + start for angle in (estimate, pose))
        return self.bins.index(estimate) == self.bins.index(pose)

    def error(self, estimate: np.ndarray) -> np.ndarray:
        """How far each estimated pose is from the true one, the short way round a circle."""
        return abs(gap(estimate, self.data.pose, self.period))

    def overlaps(self) -> tuple[np.ndarray, Self]:
        """The rows whose true pose is in an overlap class, and the task of naming that class.

        Its edges run through the middles of the bins, far from every image that it keeps, so
        its scores cannot be compared with those of the whole task.
        """
        bins, pose = self.bins, self.data.pose
        inside = OverlapLDA().usable_classes(bins, pose)[0] != OUTSIDE
        renumbered = np.cumsum(inside) - 1
        folds = [(renumbered[a[inside[a]]], renumbered[b[inside[b]]]) for a, b in self.folds]
        task = replace(
            self,
            data=self.data[inside],
            bins=PoseBins((bins.edges[:-1] + bins.edges[1:]) / 2),
            folds=[(train, test) for train, test in folds if len(test)],
        )
        return np.flatnonzero(inside), task


def protocol(
    data: Dataset,
    folds: str | None = None,
    bin_size: int | None = None,
    period: float | None = None,
) -> Protocol:
    """The protocol of a named set, or one that suits `data`. The arguments are those of `run`.

    Examples
    --------
    >>> from eigenbook.datasets import render_heads
    >>> plan = protocol(render_heads(1, range(0, 40)))
    >>> len(plan.bins), len(plan.folds), plan.data.pose[plan.folds[0][1]].tolist()
    (4, 10, [0.0, 10.0, 20.0, 30.0])
    """
    if not data.has_angles:
        raise ValueError(f"The poses of {data.name} are camera numbers; this task needs angles.")
    if bin_size is not None and bin_size < 1:
        raise ValueError(f"The bin size must be positive, not {bin_size}.")
    check_period(period)
    period = period or data.period
    note = ""
    if data.name == "heads-sweep":
        data, note = data[data.pose != 0], " As in the paper, 0 degrees is left out."
    elif data.name == "coil20":
        data, note = data[data.pose < 350], " The last two views fill no bin and are left out."

    bins = PoseBins.covering(data.pose, bin_size)
    person = np.unique(data.identity, return_inverse=True)[1]
    folds = folds or NAMED_FOLDS.get(data.name, "persons" if person.any() else "positions")
    if folds not in FOLDS:
        raise ValueError(f"folds must be one of {list(FOLDS)}, not {folds!r}.")
    held_out = person % 5 if folds == "persons" else bins.position(data.pose)
    group = person if folds == "each" else np.zeros_like(person)
    pairs = []
    for rows in (np.flatnonzero(group == number) for number in np.unique(group)):
        for value in np.unique(held_out[rows]):
            pairs.append((rows[held_out[rows] != value], rows[held_out[rows] == value]))
    if any(len(np.unique(bins.index(data.pose[train]))) < 2 for train, _ in pairs):
        raise ValueError(
            f"With folds={folds!r} ({FOLDS[folds]}), a fold has under two bins to train on: "
            "add identities or poses, or choose other folds."
        )
    description = f"{len(data)} images in {len(bins)} bins; {FOLDS[folds]}.{note}"
    return Protocol(data, bins, pairs, period, description)


def run(
    data: Dataset,
    folds: str | None = None,
    n_components: int | None = None,
    n_neighbours: int = 3,
    arrangement: int = 1,
    bin_size: int | None = None,
    period: float | None = None,
    progress: bool = False,
) -> Table:
    """Compare the pose methods by cross-validation, on the same bins and in degrees.

    Parameters
    ----------
    data : Dataset
        Images whose poses are angles.
    folds : {"positions", "each", "persons"}, optional
        The paper's folds with everyone together (the default for the rendered heads) or with
        each identity alone (COIL-20); or unseen persons (Pointing'04, and any other set that
        has more than one identity).
    n_components, n_neighbours, arrangement
        K, k and the sets of positions, as in `NeighbourhoodLDA`.
    bin_size : int, optional
        Steps of the sweep in a bin: by default ten, or fewer for a coarse sweep.
    period : float, optional
        360 if the poses wrap round, which is assumed when they span 300 to 360 degrees.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    Table
        For each method, the percentage of images put in the right bin (`accuracy`) and the
        mean absolute error in degrees (`error`).
    """
    plan = protocol(data, folds, bin_size, period)
    images, pose, edges = plan.data.images, plan.data.pose, plan.bins.edges
    X = np.asarray(plan.data.pixels, dtype=float)
    poses, step = np.unique(pose, return_inverse=True)
    overlap = OverlapLDA(n_components, edges=edges)
    neighbourhood = NeighbourhoodLDA(
        n_components, n_neighbours=n_neighbours, arrangement=arrangement, edges=edges
    )

    def plain(classes: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        lda = LDA(n_components, SHRINKAGE).fit(X[train], classes[train])
        return pose[train][nearest(lda.transform(X[test]), lda.embedding_)[:, 0]]

    methods: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
        "nearest neighbour": lambda a, b: pose[a][nearest(X[b], X[a])[:, 0]],
        "LDA": lambda a, b: plain(plan.bins.index(pose), a, b),
        "LDA, a class per angle": lambda a, b: plain(step, a, b),
        "overlap LDA": lambda a, b: overlap.fit(X[a], pose[a]).predict_pose(X[b]),
        "neighbourhood LDA": lambda a, b: neighbourhood.fit(X[a], pose[a]).predict_pose(X[b]),
        "PoseEstimator": lambda a, b: (
            PoseEstimator(period=plan.period).fit(images[a], pose[a]).predict(images[b])
        ),
    }
    if not len(plan.bins) < len(poses) <= min(20, len(X) / 4):  # only for few, well-filled angles
        del methods["LDA, a class per angle"]

    estimates = {name: np.empty(len(X)) for name in methods}
    for train, test in tqdm(plan.folds, unit="fold", leave=False, disable=not progress):
        for name, method in methods.items():
            estimates[name][test] = method(train, test)
    rows = [
        {"method": name, "accuracy": 100 * plan.correct(e).mean(), "error": plan.error(e).mean()}
        for name, e in estimates.items()
    ]
    return Table(rows, f"Right bin (%) and mean error (degrees). {plan.description}")
