"""The experiment of Takahashi et al.: recognise persons from views that were never trained on."""

from collections import Counter

import numpy as np
from sklearn.base import BaseEstimator
from tqdm import tqdm

from ..classifiers.subspace import SubspaceClassifier
from ..classifiers.view_recognizer import ViewRecognizer
from ..datasets.dataset import Dataset
from .baselines import NearestNeighbour, PooledSubspace
from .scores import evaluate
from .splits import Split, make_splits
from .table import Table
from .views import Views, divide

TWO_SUBSPACES, ROTATION = "two subspaces (Eq. 20)", "rotation (Eq. 19)"
MIDPOINT = "blend at x = 0.5"


def methods(
    n_components: int = 5, dimensions: int = 30, period: float | None = None
) -> dict[str, BaseEstimator]:
    """The recognisers that share the paper's features, by name.

    Examples
    --------
    >>> methods(n_components=3)["pooled subspace"]
    PooledSubspace(n_components=6)
    """
    return {
        TWO_SUBSPACES: SubspaceClassifier(n_components, None, period=period),
        ROTATION: SubspaceClassifier(n_components, "rotation", period=period),
        "straight blend": SubspaceClassifier(n_components, "linear", period=period),
        MIDPOINT: SubspaceClassifier(n_components, "linear", period=period, n_steps=1),
        "pooled subspace": PooledSubspace(min(2 * n_components, dimensions)),
        "nearest neighbour": NearestNeighbour(),
    }


def run(
    data: Dataset,
    train: Views | None = None,
    test: Views | None = None,
    n_components: int = 5,
    dimensions: int = 30,
    group_size: int | None = None,
    period: float | None = None,
    progress: bool = False,
) -> Table:
    """Compare the recognisers on one set of images.

    Where a person and view typically have fewer than five images, small shifts, turns and blurs
    supply the variation that a subspace describes. `ViewRecognizer` makes its own features.

    Parameters
    ----------
    data, train, test, group_size, period
        As for `eigenbook.experiments.splits.make_splits`.
    n_components : int
        K, the dimension of each subspace.
    dimensions : int
        The dimension of the uncentred PCA, which is fitted to each group's training images.
    progress : bool
        Show a progress bar.

    Returns
    -------
    Table
        For each method, the rate in percent and its gain over Eq. 20 in points, each with a 95%
        interval over persons, and the mean view error where the poses are angles. The caption
        states the protocol, and names any person who was left out.

    Examples
    --------
    >>> faces = np.random.default_rng(0).random((3, 16, 16))
    >>> data = Dataset(faces.repeat(3, axis=0), np.arange(9) // 3, np.tile([0, 12, 24], 3))
    >>> run(data).where(method="rotation (Eq. 19)").only("rate")
    100.0
    """
    splits = make_splits(data, train, test, group_size, period)
    period = splits[0].period
    few = np.median([n for s in splits for n in Counter(zip(s.y, s.view)).values()]) < 5
    features = [(split.perturbed() if few else split).reduced(dimensions) for split in splits]
    dimensions = min(split.X.shape[1] for split in features)
    if not 1 <= n_components <= dimensions:
        raise ValueError(
            f"K must be from 1 to the PCA dimension, {dimensions}; got {n_components}."
        )

    jobs = {name: (m, features) for name, m in methods(n_components, dimensions, period).items()}
    jobs["ViewRecognizer"] = ViewRecognizer(period=period), splits
    bar = tqdm(jobs.items(), "Recognising", unit="method", leave=False, disable=not progress)
    # A method that always answers "half-way" would seem to find a middle test view perfectly.
    outcomes = {name: evaluate(m, given, views=name != MIDPOINT) for name, (m, given) in bar}
    rows = [{"method": name, **o.summary(outcomes[TWO_SUBSPACES])} for name, o in outcomes.items()]

    caption = [
        divide(data, train, test, period)[2],
        *_who_took_part(data, splits),
        f"K = {n_components} in {dimensions} PCA dimensions"
        + (", with shifts, turns and blurs of the training images." if few else "."),
        "Rate in %, gain over Eq. 20 in points; low to high is a 95% interval over persons.",
    ]
    return Table(rows, "\n".join(caption))


def _who_took_part(data: Dataset, splits: list[Split]) -> list[str]:
    persons = np.unique(np.concatenate([split.y for split in splits]))
    groups = f" in {len(splits)} groups" if len(splits) > 1 else ""
    lines = [f"{len(persons)} persons{groups}, {sum(len(s.y_test) for s in splits)} test images."]
    if len(others := np.setdiff1d(data.identity, persons)):
        names = ", ".join(map(str, others))
        lines.append(f"Left out, for want of training images or of a whole group: {names}.")
    return lines
