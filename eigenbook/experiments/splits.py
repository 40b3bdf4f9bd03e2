"""Who is recognised among whom, from which views: the protocols of the recognition experiment."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..classifiers.pca import UncentredPCA
from ..classifiers.sweeps import check_period, stops_by_class
from ..datasets.dataset import Dataset
from .perturb import perturb
from .views import Views, choose_views, divide

GROUP_SIZE = {"heads": 10, "pie": 10}


@dataclass(frozen=True, eq=False)
class Split:
    """One group of persons: samples, labels and views to train on, and the same to test on.

    `X` and `X_test` hold images, or feature vectors after `reduced`. A test view is NaN where
    its place among the training views is unknown.

    Examples
    --------
    >>> images, labels = np.eye(4).reshape(4, 2, 2), np.arange(4)
    >>> Split(images, labels, np.zeros(4), images, labels, np.ones(4)).reduced(3).X_test.shape
    (4, 3)
    """

    X: np.ndarray
    y: np.ndarray
    view: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    view_test: np.ndarray
    period: float | None = None

    def reduced(self, dimensions: int = 30) -> Self:
        """The split in the coordinates of an uncentred PCA of its training images."""
        train, test = (X.reshape(len(X), -1) for X in (self.X, self.X_test))
        pca = UncentredPCA(dimensions).fit(train)
        return replace(self, X=pca.transform(train), X_test=pca.transform(test))

    def perturbed(self) -> Self:
        """The split with small shifts, turns and blurs of each training image."""
        copies = perturb(self.X)
        y, view = (np.repeat(labels, copies.shape[1]) for labels in (self.y, self.view))
        return replace(self, X=copies.reshape(-1, *self.X.shape[1:]), y=y, view=view)


def make_splits(
    data: Dataset,
    train: Views | None = None,
    test: Views | None = None,
    group_size: int | None = None,
    period: float | None = None,
) -> list[Split]:
    """Divide the persons, in sorted order, into whole groups, and each group's images by view.

    A person with no training image cannot be named, and is in no group.

    Parameters
    ----------
    data : Dataset
    train, test : sequence of float, optional
        Values of ``data.pose``; see `views.choose_views`. Where these number cameras, as in PIE,
        the training views become 0, 1, ... in the order given and the test views NaN.
    group_size : int, optional
        Ten for the rendered heads and PIE; otherwise everybody is in one group.
    period : float, optional
        360 if the views go round a full circle. By default, ``data.period``.

    Examples
    --------
    >>> data = Dataset(np.ones((12, 2, 2)), np.arange(12) // 3, np.tile([0, 12, 24], 4))
    >>> [split.y_test.tolist() for split in make_splits(data, group_size=2)]
    [[0, 1], [2, 3]]
    """
    period = data.period if period is None else period
    check_period(period)
    trains, tests, _ = divide(data, train, test, period)
    persons = np.unique(data.identity[trains])
    if len(persons) < 2:
        raise ValueError("Recognition needs two persons or more at the training views; found one.")
    if group_size is None:
        group_size = min(GROUP_SIZE.get(data.name, len(persons)), len(persons))
    if not 2 <= group_size <= len(persons):
        raise ValueError(f"The group size must be from 2 to {len(persons)}; got {group_size}.")

    view = data.pose.astype(float)
    if not data.has_angles:
        cameras, _ = choose_views(data, train, test)
        view = np.select([data.pose == camera for camera in cameras], range(len(cameras)), np.nan)
    columns, splits = (data.images, data.identity, view), []
    for group in persons[: len(persons) // group_size * group_size].reshape(-1, group_size):
        member = np.isin(data.identity, group)
        X, y, v = (column[member & trains] for column in columns)
        X_test, y_test, v_test = (column[member & tests] for column in columns)
        if len(y_test):
            splits.append(Split(X, y, stops_by_class(v, y, None), X_test, y_test, v_test, period))
    if not splits:
        raise ValueError("No person in any group has images at both a training and a test view.")
    return splits
