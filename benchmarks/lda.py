"""LDA and the cross-validated sweep over dimensions, against scikit-learn."""

from collections.abc import Iterator

import numpy as np
from case import Case
from scipy.linalg import subspace_angles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.neighbors import KNeighborsRegressor

import eigenbook as eb
from eigenbook.experiments.pose import protocol
from eigenbook.experiments.sweep import sweep


def fitting(samples: int, features: int) -> Case:
    """Wide data of low rank: LDA is well posed in its span, so the answers can be compared."""
    rng = np.random.default_rng(0)
    y, rank = np.arange(samples) % 18, samples // 2
    latent = rng.normal(size=(samples, rank)) + rng.normal(size=(18, rank))[y]
    X = latent @ rng.normal(size=(rank, features))
    return Case(
        f"LDA.fit, {samples:,} x {features:,}",
        "scikit-learn's LDA",
        3,
        lambda: eb.LDA(shrinkage=1e-6).fit(X, y),
        lambda: LinearDiscriminantAnalysis().fit(X, y),
        lambda ours, peer: subspace_angles(ours.transform(X), peer.transform(X)).max() < 1e-4,
    )


def sweeping(persons: int = 10, size: int = 16) -> Case:
    """Chapter 4's folds and dimensions, on a set that the peer finishes in seconds."""
    plan = protocol(eb.datasets.render_heads(persons, np.r_[-90:0, 1:91], size=size), "positions")
    X, pose, dimensions = plan.data.pixels.astype(float), plan.data.pose, range(1, 18)

    def peer() -> np.ndarray:
        estimates = np.empty((len(dimensions), len(X)))
        for row, K in zip(estimates, dimensions):
            for train, test in plan.folds:
                lda = LinearDiscriminantAnalysis(n_components=K)
                W = lda.fit(X[train], plan.bins.index(pose[train])).scalings_[:, :K]
                Z = X @ (W / np.linalg.norm(W, axis=0))
                row[test] = KNeighborsRegressor(1).fit(Z[train], pose[train]).predict(Z[test])
        return estimates

    return Case(
        f"LDA sweep, 10 folds x 17 dimensions, {len(X):,} x {X.shape[1]:,}",
        "the same loop on scikit-learn",
        10,
        lambda: sweep(plan, {}, dimensions, shrinkage=0)["LDA"],
        peer,
        np.array_equal,
    )


def cases() -> Iterator[Case]:
    yield fitting(162, 16_384)
    yield fitting(1_296, 4_096)
    yield sweeping()
