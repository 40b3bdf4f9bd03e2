"""Which path between two eigenspaces? The comparisons that rendered heads and photographs share."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..classifiers.subspace import SubspaceClassifier
from ..classifiers.view_recognizer import ViewRecognizer
from ..geometry.gaussian import Gaussian, bhattacharyya
from ..geometry.paths import METHODS, NEED_FULL_RANK, interpolate
from .baselines import NearestNeighbour, PooledSubspace
from .scores import evaluate, interval
from .splits import Split
from .table import Table

K, SHRINKAGE = 5, 0.01


def compare(splits: list[Split]) -> Table:
    """Each path's and each baseline's rate, gain over rotation and view error, on features."""
    period = splits[0].period
    models = {method: SubspaceClassifier(K, method, period, SHRINKAGE) for method in METHODS} | {
        "two subspaces": SubspaceClassifier(K, None, period),
        "blend at 0.5": SubspaceClassifier(K, "linear", period, n_steps=1),
        "pooled": PooledSubspace(2 * K),
        "nearest neighbour": NearestNeighbour(),
    }
    outcomes = {name: evaluate(model, splits) for name, model in models.items()}
    rows = [{"method": name, **o.summary(outcomes["rotation"])} for name, o in outcomes.items()]
    for row, outcome in zip(rows, outcomes.values()):
        if "view error" in row:
            _, row["error low"], row["error high"] = interval(outcome.view_error, outcome.person)
    return Table(rows)


def triples(splits: list[Split]) -> Iterator[tuple[object, Gaussian, Gaussian, Gaussian]]:
    """Each person, with the densities at two neighbouring training views and half-way between."""
    for split in splits:
        knots, period = list(np.unique(split.view)), split.period
        for person in np.unique(split.y):
            own, own_test = split.y == person, split.y_test == person
            for a, b in pairwise([*knots, knots[0] + period] if period else knots):
                ends = [split.X[own & (split.view == v)] for v in (a, b % period if period else b)]
                middle = split.X_test[own_test & (split.view_test == (a + b) / 2)]
                g0, g1, truth = (Gaussian.from_samples(X, center=False) for X in (*ends, middle))
                yield person, g0, g1, truth


def middle_distances(splits: list[Split]) -> Table:
    """How far each path's midpoint lies from the density of the test images half-way.

    "distance" is Bhattacharyya's, between densities that have each been shrunk once. "missed" is
    the percentage of those images' energy outside the midpoint's first K axes.
    """
    persons, starts, ends, truths = zip(*triples(splits))
    rows = []
    for method in [*METHODS, "first view"]:
        distances, missed = [], []
        for g0, g1, truth in zip(starts, ends, truths):
            if method in NEED_FULL_RANK:
                guess = interpolate(g0.shrunk(SHRINKAGE), g1.shrunk(SHRINKAGE), method)(0.5)
            elif method in METHODS:
                path = interpolate(g0, g1, method, K if method == "grassmann" else None)
                guess = path(0.5) if method == "grassmann" else path(0.5).shrunk(SHRINKAGE)
            else:
                guess = g0.shrunk(SHRINKAGE)
            axes = guess.eigenvectors[:, :K]
            kept = np.trace(axes.T @ truth.covariance @ axes) / truth.eigenvalues.sum()
            missed.append(100 * (1 - kept))
            if method != "grassmann":  # a subspace is not a density
                distances.append(float(bhattacharyya(guess, truth.shrunk(SHRINKAGE))))
        spread = zip(("distance", "low", "high"), interval(distances, persons)) if distances else []
        rows.append({"method": method, **dict(spread), "missed": np.mean(missed)})
    return Table(rows, decimals=2)


def sensitivity(splits: list[Split]) -> Table:
    """The rate of the two paths that need full rank, against the shrinkage that gives it them."""
    rows = []
    for amount in (1e-6, 1e-4, 1e-2, 1.0, 100.0):
        models = {m: SubspaceClassifier(K, m, splits[0].period, amount) for m in NEED_FULL_RANK}
        rates = {method: evaluate(m, splits, views=False).rate for method, m in models.items()}
        rows.append({"shrinkage": amount, **rates})
    return Table(rows)


def ablation(splits: list[Split]) -> Table:
    """ViewRecognizer's rate on images as its parts are added, without and with interpolation."""
    full = ViewRecognizer(period=splits[0].period).get_params()
    parts = {"dimensions": 30, "edges": False, "whiten": False, "shift": False, "mirror": False}
    settings, rows = full | parts, []
    for part in ["pixels", *parts]:
        if part in parts:
            settings[part] = full[part]
        without = evaluate(ViewRecognizer(**settings | {"interpolation": None}), splits, False)
        outcome = evaluate(ViewRecognizer(**settings), splits, views=False)
        name = f"+ {part}" if part in parts else part
        rows.append({"parts": name, "no path": without.rate, **outcome.summary(without)})
    return Table(rows)
