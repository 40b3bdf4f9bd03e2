"""The pose experiment for many dimensions and many models at once, sharing what they can."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce

import numpy as np

from ..classifiers.lda import SHRINKAGE, discriminants, nearest
from ..classifiers.multi_subspace import OUTSIDE, TwoLayerLDA, vote
from .pose import Protocol


def sweep(
    plan: Protocol,
    models: Mapping[str, TwoLayerLDA],
    dimensions: Sequence[int],
    shrinkage: float = SHRINKAGE,
) -> dict[str, np.ndarray]:
    """Cross-validated poses from plain "LDA" and from each model: shape (dimensions, images).

    The answers are those of fitting every model afresh for every fold and every K. But the best
    K directions are the first K of all the directions, and models and folds have subspaces in
    common, so each is fitted once. The models supply only their sets of positions and their k.

    Examples
    --------
    >>> from eigenbook import OverlapLDA, datasets
    >>> from eigenbook.experiments.pose import protocol
    >>> plan = protocol(datasets.render_heads(1, range(40)))
    >>> sweep(plan, {"overlap": OverlapLDA()}, dimensions=[1, 2, 3])["overlap"].shape
    (3, 40)
    """
    pose, subspaces = plan.data.pose, _Subspaces(plan, dimensions, shrinkage)
    estimates = {name: np.empty((len(dimensions), len(pose))) for name in ["LDA", *models]}
    most = max((model.n_neighbours for model in models.values()), default=1)
    for train, test in plan.folds:
        everyone = np.ones((len(dimensions), len(test)), dtype=bool)
        neighbours = subspaces.search(train, plan.bins.index(pose[train]), test, everyone, most)
        first = train[neighbours[..., 0]]
        estimates["LDA"][:, test] = pose[first]
        answers: dict[bytes, np.ndarray] = {}  # each subspace's winners so far, -1 where unasked
        for name, model in models.items():
            classes, winners = model.usable_classes(plan.bins, pose[train]), first.copy()
            routes = vote(classes, neighbours[..., : model.n_neighbours])
            for number in np.unique(routes[routes != OUTSIDE]):
                inside, routed = classes[number] != OUTSIDE, routes == number
                known = answers.setdefault(classes[number].tobytes(), np.full_like(first, -1))
                rows, new = train[inside], routed & (known < 0)
                if new.any():
                    found = subspaces.search(rows, classes[number, inside], test, new)
                    known[new] = rows[found[new, 0]]
                winners[routed] = known[routed]
            estimates[name][:, test] = pose[winners]
    return estimates


class _Subspaces:
    """LDA on subsets of one set of images. Caches are keyed by bytes, as arrays cannot be keys."""

    def __init__(self, plan: Protocol, dimensions: Sequence[int], shrinkage: float):
        pixels, positions = plan.data.pixels, plan.bins.position(plan.data.pose)
        X = pixels - pixels[0].astype(float)  # any origin gives the same answers, but for rounding

        @lru_cache(maxsize=15)  # ten positions, and five again without the ends of the sweep
        def moment(rows: bytes) -> np.ndarray:
            samples = X[np.frombuffer(rows, dtype=int)]
            return samples.T @ samples

        @lru_cache(maxsize=100)
        def fit(row_bytes: bytes, class_bytes: bytes) -> tuple[np.ndarray, np.ndarray]:
            rows, classes = (np.frombuffer(b, dtype=int) for b in (row_bytes, class_bytes))
            samples, total = X[rows], None
            if len(rows) > X.shape[1]:  # every subspace is made of the same ten positions
                parts = (rows[positions[rows] == p] for p in np.unique(positions[rows]))
                total = reduce(np.add, (moment(part.tobytes()) for part in parts))
            y = np.unique(classes, return_inverse=True)[1]
            *_, directions = discriminants(samples, y, shrinkage=shrinkage, moment=total)
            return directions, samples @ directions.T

        self.X, self.fit, self.dimensions = X, fit, dimensions

    def search(
        self, rows: np.ndarray, classes: np.ndarray, test: np.ndarray, asked: np.ndarray, k: int = 1
    ) -> np.ndarray:
        """Neighbours among `rows` for the pairs of dimension and test image that are `asked`."""
        directions, embedding = self.fit(rows.tobytes(), classes.tobytes())
        projected, found = self.X[test] @ directions.T, np.zeros((*asked.shape, k), dtype=int)
        for K, some, row in zip(self.dimensions, asked, found):
            if some.any():
                row[some] = nearest(projected[some, :K], embedding[:, :K], k)
        return found
