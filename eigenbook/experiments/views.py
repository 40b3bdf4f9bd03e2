"""Which views train a recogniser, and which test it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..classifiers.sweeps import stops
from ..datasets.dataset import Dataset

Views = Sequence[float] | np.ndarray

PIE_TRAIN, PIE_TEST = (5, 29), (27,)
MOST_GAPS = 6  # between the training views that are chosen by default


def divide(
    data: Dataset, train: Views | None, test: Views | None, period: float | None
) -> tuple[np.ndarray, np.ndarray, str]:
    """Which images train, which test, and a sentence that says so.

    Measured angles that gather in tight groups count as one view for each group. If no views are
    given and the persons do not share theirs, each person's are chosen from that person's own.
    """
    if data.has_angles:
        data = replace(data, pose=stops(data.pose))
    by_default = train is None and test is None and data.has_angles
    train, test = choose_views(data, train, test, period)
    if by_default and (trains := _own_views(data, train, period)) is not None:
        return trains, ~trains, "Each person trains on a spread of their own views; the rest test."
    sentence = f"Training views {list_views(train)}; test views {list_views(test)}."
    return np.isin(data.pose, train), np.isin(data.pose, test), sentence


def choose_views(
    data: Dataset,
    train: Views | None = None,
    test: Views | None = None,
    period: float | None = None,
) -> tuple[Views, Views]:
    """The training and the test views: those given, checked, or else the defaults.

    By default every other view trains, thinned to at most six even gaps, and the rest test.
    PIE trains on cameras 5 and 29 and tests on camera 27.

    Examples
    --------
    >>> data = Dataset(np.ones((5, 2, 2)), np.zeros(5), np.arange(0, 50, 10))
    >>> [views.tolist() for views in choose_views(data)]
    [[0, 20, 40], [10, 30]]
    """
    views = np.unique(data.pose)
    if data.name == "pie":
        train, test = PIE_TRAIN if train is None else train, PIE_TEST if test is None else test
    if not data.has_angles and (train is None or test is None):
        raise ValueError(
            f"The poses {list_views(views)} number cameras, so their order is unknown: "
            "choose both the training and the test views (--train and --test)."
        )
    given = [view for chosen in (train, test) if chosen is not None for view in chosen]
    if unknown := [view for view in given if view not in views]:
        raise ValueError(f"There is no view {unknown[0]}. The views are {list_views(views)}.")
    if train is None and test is None:
        if len(views) < 3:
            raise ValueError(
                "Recognition needs three views, two to train on and one between them to test; "
                f"the images have {len(views)}."
            )
        train = _spread(views, period)
    rest = np.setdiff1d(views, given if train is None else train)
    train, test = rest if train is None else train, rest if test is None else test
    if len(train) == 0 or len(test) == 0:
        raise ValueError(f"No view is left to {'test' if len(train) else 'train'} on.")
    if len(shared := np.intersect1d(train, test)):
        raise ValueError(f"A view cannot be for both training and test: {list_views(shared)}.")
    return train, test


def list_views(views: Views) -> str:
    """Views as text, shortened if there are many.

    Examples
    --------
    >>> list_views(range(-90, 91))
    '-90, -89, -88, ..., 90 (181 views)'
    """
    names = [f"{view:g}" for view in views]
    if len(names) > 13:
        return f"{', '.join(names[:3])}, ..., {names[-1]} ({len(names)} views)"
    return ", ".join(names)


def _own_views(data: Dataset, common: Views, period: float | None) -> np.ndarray | None:
    """The images at a spread of each person's own views, or None if the `common` views will do."""
    trains, counts, neglected = np.zeros(len(data), dtype=bool), [], False
    for own in (data.identity == person for person in np.unique(data.identity)):
        pose = stops(data.pose[own])
        views = np.unique(pose)
        spread, shared = _spread(views, period), np.intersect1d(data.pose[own], common)
        trains[own] = np.isin(pose, spread)
        counts.append(len(views))
        neglected |= len(views) >= 3 and len(shared) < len(spread) / 2
    scattered = 3 <= np.median(counts) <= len(np.unique(data.pose)) / 2
    return trains if neglected or scattered else None


def _spread(views: np.ndarray, period: float | None) -> np.ndarray:
    gaps = min(len(views) // 2, MOST_GAPS)
    if period:
        gaps = max(gaps, 2)
        return views[np.arange(gaps) * len(views) // gaps]
    return views[np.arange(gaps + 1) * (len(views) - 1) // max(gaps, 1)]
