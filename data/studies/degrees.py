"""The tables on photographs in the chapter "From bins to degrees"."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np
from report import report
from scipy.linalg import cho_factor, cho_solve

import eigenbook as eb
from eigenbook.classifiers.pose_estimator import describe, gap, kernel
from eigenbook.datasets.dataset import Dataset
from eigenbook.experiments.pose import Fold, protocol
from eigenbook.experiments.scores import interval
from eigenbook.experiments.second_layers import compare
from eigenbook.experiments.table import Table


def turntables(data: Dataset, step: int) -> Iterator[Fold]:
    """For each object, train on a view every `step` degrees and test on the views between."""
    for name in np.unique(data.identity):
        own, trains = data.identity == name, data.pose % step == 0
        yield np.flatnonzero(own & trains), np.flatnonzero(own & ~trains)


def second_layers() -> Table:
    """Mean error in degrees of each second layer under each first layer."""
    faces, objects = protocol(eb.datasets.load("pointing04")), eb.datasets.load("coil20")
    rows = []
    for name, data, folds, width, period in [
        ("Pointing'04", faces.data, faces.folds, 15, None),
        ("COIL-20", objects, list(turntables(objects, 10)), 30, 360),
    ]:
        for features, X in ("pixels", data.pixels), ("histograms", describe(data.images)):
            errors: dict[tuple[str, str], list[float]] = defaultdict(list)
            for train, test in folds:
                for key, found in compare(
                    X[train], data.pose[train], X[test], width, period
                ).items():
                    errors[key].extend(abs(gap(found, data.pose[test], period)))
            for first in ("LDA", "PCA"):
                means = {key[1]: np.mean(e) for key, e in errors.items() if key[0] == first}
                rows.append({"data": name, "features": features, "first layer": first, **means})
    return Table(rows)


def layers() -> Table:
    """`PoseEstimator` after each stage, and the stage's gain with its interval over identities."""
    rows = []
    for name, label in ("pointing04", "Pointing'04"), ("coil20", "COIL-20"):
        plan = protocol(eb.datasets.load(name))
        images, pose = plan.data.images, plan.data.pose
        stages = np.empty((3, len(pose)))
        for train, test in plan.folds:
            model = eb.PoseEstimator(plan.period).fit(images[train], pose[train])
            stages[:, test] = model.trace(images[test])
        before = None
        for stage, found in zip(("first layer", "second layer", "final"), stages):
            error = plan.error(found)
            row = {"data": label, "stage": stage, "wrong bin": 100 * np.mean(~plan.correct(found))}
            row["error"] = error.mean()
            if before is not None:
                row.update(
                    zip(("gain", "low", "high"), interval(before - error, plan.data.identity))
                )
            rows.append(row)
            before = error
    return Table(rows, decimals=2)


def spacing() -> Table:
    """`PoseEstimator` round COIL-20's full circle, against the step between training views."""
    data, rows = eb.datasets.load("coil20"), []
    for step in (10, 20, 30, 45, 60):
        errors = []
        for train, test in turntables(data, step):
            images, pose = data.images[train], data.pose[train]
            first, _, final = eb.PoseEstimator(360).fit(images, pose).trace(data.images[test])
            cut = eb.PoseEstimator().fit(images, pose).predict(data.images[test])
            errors.append(abs(gap([first, final, cut], data.pose[test], 360)))
        means = np.hstack(errors).mean(axis=1)
        rows.append({"step": step, **dict(zip(("first layer", "both layers", "no period"), means))})
    return Table(rows)


def choices() -> Table:
    """Soft bins with their settings chosen among each fold's training persons, then tested."""
    plan = protocol(eb.datasets.load("pointing04"))
    pose, centres, Z = plan.data.pose, np.unique(plan.data.pose), describe(plan.data.images)
    bumps = np.exp(-0.5 * ((pose[:, None] - centres) / 15) ** 2)
    edges, patterns = np.split(Z, [8 * 12 * 12], axis=1)
    kinds = {"pixels": plan.data.pixels, "edges": edges, "patterns": patterns, "both": Z}

    def errors(G: np.ndarray, ridge: float, train: np.ndarray) -> dict[str, np.ndarray]:
        """The error on every image, without rounding and with."""
        system = G[np.ix_(train, train)] + ridge * np.eye(len(train))
        weights = np.zeros_like(bumps)
        weights[train] = cho_solve(cho_factor(system, check_finite=False), bumps[train])
        votes = np.maximum(G @ weights, 1e-6) ** 3
        found = votes @ centres / votes.sum(axis=1)
        return {"no": abs(found - pose), "yes": abs(15 * np.rint(found / 15) - pose)}

    def gram(kind: str, gamma: float) -> np.ndarray:
        X = kinds[kind] * np.sqrt(gamma / kinds[kind].var(axis=0).sum())
        return kernel(X, X)

    inner: list[dict[tuple, list[float]]] = [defaultdict(list) for _ in plan.folds]
    for kind, gamma in product(kinds, (0.3, 1, 3)):
        G = gram(kind, gamma)
        # Training without two folds gives each of them an inner test set in the other.
        for ridge, (a, b) in product((0.001, 0.1), combinations(range(len(plan.folds)), 2)):
            train = np.intersect1d(plan.folds[a][0], plan.folds[b][0])
            for rounded, error in errors(G, ridge, train).items():
                inner[a][kind, gamma, ridge, rounded].extend(error[plan.folds[b][1]])
                inner[b][kind, gamma, ridge, rounded].extend(error[plan.folds[a][1]])

    rows = []
    for number, (tried, (train, test)) in enumerate(zip(inner, plan.folds), 1):
        _, (kind, gamma, ridge, rounded) = min((np.mean(e), key) for key, e in tried.items())
        error = errors(gram(kind, gamma), ridge, train)[rounded][test].mean()
        chosen = {"features": kind, "γ": float(gamma), "ρ": ridge, "rounded": rounded}
        rows.append({"fold": number, **chosen, "test error": error})
    return Table(rows, decimals=3)


if __name__ == "__main__":
    report(second_layers, layers, spacing, choices)
