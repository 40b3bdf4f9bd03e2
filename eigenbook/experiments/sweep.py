"""The pose experiment for many dimensions and many models at once, sharing what they can."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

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
    if any(model.first_layer is not None for model in models.values()):
        raise ValueError("In a sweep all models share one first layer, which is LDA.")
    pose, pixels = plan.data.pose, plan.data.pixels
    X = pixels - pixels[0].astype(float)  # any origin gives the same answers, but for rounding
    fit = _remembering_fit(X, plan.bins.position(pose), shrinkage)

    def search(
        rows: np.ndarray, classes: np.ndarray, queries: np.ndarray, asked: np.ndarray, k: int = 1
    ) -> np.ndarray:
        """The nearest of `rows`, for the pairs of dimension and query that are `asked`."""
        directions, embedding = fit(rows.tobytes(), classes.tobytes())
        projected, found = queries @ directions.T, np.zeros((*asked.shape, k), dtype=int)
        for K, some, row in zip(dimensions, asked, found):
            if some.any():
                row[some] = nearest(projected[some, :K], embedding[:, :K], k)
        return found

    estimates = {name: np.empty((len(dimensions), len(X))) for name in ["LDA", *models]}
    most = max((model.n_neighbours for model in models.values()), default=1)
    for train, test in plan.folds:
        known, queries = pose[train], X[test]
        everyone = np.ones((len(dimensions), len(test)), dtype=bool)
        neighbours = search(train, plan.bins.index(known), queries, everyone, most)
        answers = dict.fromkeys(estimates, known[neighbours[..., 0]])

        routed: dict[bytes, dict[str, np.ndarray]] = defaultdict(dict)  # by subspace, then model
        for name, model in models.items():
            subspaces = model.usable_classes(plan.bins, known)
            routes = vote(subspaces, neighbours[..., : model.n_neighbours])
            for number in np.unique(routes[routes != OUTSIDE]):
                routed[subspaces[number].tobytes()][name] = routes == number
        for subspace, sent in routed.items():
            classes, asked = np.frombuffer(subspace, dtype=int), np.any([*sent.values()], axis=0)
            rows = train[classes != OUTSIDE]
            winners = rows[search(rows, classes[classes != OUTSIDE], queries, asked)[..., 0]]
            for name, mask in sent.items():
                answers[name] = np.where(mask, pose[winners], answers[name])

        for name, answer in answers.items():
            estimates[name][:, test] = answer
    return estimates


def _remembering_fit(X: np.ndarray, positions: np.ndarray, shrinkage: float) -> Callable:
    """LDA on some rows of `X`. Rows and classes come as bytes, since arrays cannot be keys."""

    @lru_cache(maxsize=15)  # ten positions, and five again without the ends of the sweep
    def moment(rows: bytes) -> np.ndarray:
        samples = X[np.frombuffer(rows, dtype=int)]
        return samples.T @ samples

    @lru_cache(maxsize=100)
    def fit(row_bytes: bytes, class_bytes: bytes) -> tuple[np.ndarray, np.ndarray]:
        rows, classes = (np.frombuffer(b, dtype=int) for b in (row_bytes, class_bytes))
        samples, total = X[rows], None
        if len(rows) > X.shape[1]:  # every subspace is made of the same ten positions
            total = np.zeros((X.shape[1], X.shape[1]))
            for position in np.unique(positions[rows]):
                total += moment(rows[positions[rows] == position].tobytes())
        y = np.unique(classes, return_inverse=True)[1]
        *_, directions = discriminants(samples, y, shrinkage=shrinkage, moment=total)
        return directions, (directions @ samples.T).T

    return fit
