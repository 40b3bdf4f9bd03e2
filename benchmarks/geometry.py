"""Rotations, paths and Eq. 19, against SciPy, NumPy and pyRiemann."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from case import Case
from pyriemann.geometry.geodesic import geodesic
from scipy.linalg import expm, logm
from scipy.stats import special_ortho_group

import eigenbook as eb

POSITIONS = np.linspace(0, 1, 101)
PYRIEMANN_METRIC = {"wasserstein": "wasserstein", "log-euclidean": "logeuclid", "affine": "riemann"}


def close(ours: np.ndarray, theirs: np.ndarray) -> bool:
    return bool(np.abs(ours - theirs).max() < 1e-8 * np.abs(theirs).max())


def power_by_logarithm(R: np.ndarray) -> np.ndarray:
    return expm(POSITIONS[:, None, None] * logm(R).real)


def power_by_eq_3(R: np.ndarray) -> np.ndarray:
    D, U = np.linalg.eig(R)
    return (U * D ** POSITIONS[:, None, None] @ U.conj().T).real


def our_path(A: np.ndarray, B: np.ndarray, method: str) -> np.ndarray:
    ends = [eb.Gaussian(np.zeros(len(matrix)), matrix) for matrix in (A, B)]
    return eb.interpolate(*ends, method)(POSITIONS).covariance


def pyriemann_path(A: np.ndarray, B: np.ndarray, metric: str) -> np.ndarray:
    return np.array([geodesic(A, B, x, metric=metric) for x in POSITIONS])


def rotation_cases() -> Iterator[Case]:
    for n in (4, 30, 200):
        R = special_ortho_group.rvs(n, random_state=n)
        work, ours = f"R^x at 101 positions, n = {n}", partial(eb.rotation_power, R, POSITIONS)
        yield Case(work, "SciPy logm, expm", 8, ours, partial(power_by_logarithm, R), close)
        if n > 4:
            yield Case(work, "Eq. 3 with NumPy eig", 3, ours, partial(power_by_eq_3, R), close)


def path_cases() -> Iterator[Case]:
    for method, metric in PYRIEMANN_METRIC.items():
        for n in (30, 200):
            A, B = (np.cov(X) for X in np.random.default_rng(n).normal(size=(2, n, 2 * n)))
            work = f"{method} path at 101 positions, n = {n}"
            ours, peer = partial(our_path, A, B, method), partial(pyriemann_path, A, B, metric)
            yield Case(work, "pyRiemann geodesic", 10, ours, peer, close)


def recognition_case() -> Case:
    data = eb.datasets.load("heads")
    data = data[np.isin(data.identity, np.unique(data.identity)[:67])]
    train = data[data.pose != 12]
    pca = np.linalg.eigh(train.pixels.T @ train.pixels)[1][:, -30:].astype(float)
    X, Z = train.pixels @ pca, np.resize(data[data.pose == 12].pixels @ pca, (5000, 30))
    model = eb.SubspaceClassifier(5).fit(X, train.identity, view=train.pose)
    grids = []
    for person in model.classes_:
        groups = [X[(train.identity == person) & (train.pose == view)] for view in (0, 24)]
        path = eb.interpolate(*(eb.Gaussian.from_samples(rows, center=False) for rows in groups))
        grids.append(np.concatenate(path(POSITIONS).eigenvectors[..., :5].mT))

    def grid_scores() -> Iterator[np.ndarray]:
        for axes in grids:
            projections = (axes @ Z.T).reshape(101, 5, -1)
            yield np.einsum("xki,xki->xi", projections, projections).max(axis=0)

    def agree(ours: np.ndarray, scores: np.ndarray) -> bool:
        # The grid can miss a peak by 2.5e-4 |z|², so it may choose otherwise in a near tie.
        chosen = scores[np.searchsorted(model.classes_, ours), np.arange(len(Z))]
        return bool((scores.max(axis=0) - chosen <= 2.5e-4 * (Z**2).sum(axis=1)).all())

    return Case(
        "Eq. 19 predict, 67 persons, 5,000 images",
        "101-point grid",
        4,
        partial(model.predict, Z),
        lambda: np.array(list(grid_scores())),
        agree,
    )


def thin_case(n: int) -> Case:
    """The target is twice the time of an SVD. That is other work, so the ends check the path."""
    rng = np.random.default_rng(n)
    ends = [eb.Gaussian.from_samples(rng.normal(size=(25, n)), rank=20) for _ in range(2)]
    tall = rng.normal(size=(n, 100))
    return Case(
        f"Thin rotation path at 11 positions, n = {n:,}, r = 20",
        "NumPy thin SVD, n x 100",
        0.5,
        lambda: eb.interpolate(*ends)(POSITIONS[::10]).eigenvectors,
        partial(np.linalg.svd, tall, full_matrices=False),
        lambda axes, _: close(np.abs(axes[-1].T @ ends[1].eigenvectors), np.eye(20)),
    )


def cases() -> Iterator[Case]:
    yield from rotation_cases()
    yield from path_cases()
    yield recognition_case()
    yield thin_case(100_000)
    yield thin_case(1_000_000)
