"""The book's best recogniser of persons and objects from views that were never trained on."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags, column_or_1d, gen_batches
from sklearn.utils.extmath import randomized_svd
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ..geometry.checks import check_count, real_array
from ..threads import scipy_on_one_thread
from .features import check_images, orientations, resize
from .subspace import SubspaceClassifier
from .sweeps import check_period, stops_by_class

SIDE = 32  # images are resampled to about SIDE x SIDE pixels, in their own proportions
DIRECTIONS = 12
RIDGE = 0.03  # times the mean eigenvalue of the scatter within classes
BATCH = 128


class ViewRecognizer(ClassifierMixin, BaseEstimator):
    r"""Interpolated subspaces of edge directions, weighted against what varies within a class.

    An image becomes a vector f of local edge directions. With the leading principal axes P and
    the scatter :math:`S_W` within classes, :class:`SubspaceClassifier` then works on

    .. math:: z = (S_W + \rho I)^{-1/2} P^\top f, \quad \text{scaled to length 1}.

    The defaults were chosen on PIE's seven development persons and on rendered heads.

    Parameters
    ----------
    n_components : int
        The subspace dimension K.
    dimensions : int
        The most principal axes to keep.
    interpolation : str or None
        The path between neighbouring views, as for :class:`SubspaceClassifier`. The default is
        tried at the two views and half-way.
    period : float, optional
        Views wrap round after this much, such as 360.
    edges, whiten, shift : bool
        Use edge directions in place of pixels; divide by the scatter within classes; add
        slightly shifted training images.
    mirror : bool
        Add left-right mirror images, provided that most of them resemble their own class best.
        A class whose mirror images mostly resemble another gets none.

    Attributes
    ----------
    classes_ : ndarray, shape (classes,)
        The labels, in the order of the columns of :meth:`similarity`.
    mirrored_ : bool
        Whether mirror images were added.

    Examples
    --------
    >>> things = np.random.default_rng(0).random((2, 24, 32))
    >>> left, right = np.roll(things, -1, axis=2), np.roll(things, 1, axis=2)
    >>> model = ViewRecognizer().fit([*left, *right], ["cup", "key"] * 2, view=[-9, -9, 9, 9])
    >>> model.predict(things).tolist()
    ['cup', 'key']
    """

    def __init__(
        self,
        n_components: int = 8,
        dimensions: int = 400,
        interpolation: str | None = "linear",
        period: float | None = None,
        edges: bool = True,
        whiten: bool = True,
        shift: bool = True,
        mirror: bool = True,
    ):
        self.n_components = n_components
        self.dimensions = dimensions
        self.interpolation = interpolation
        self.period = period
        self.edges = edges
        self.whiten = whiten
        self.shift = shift
        self.mirror = mirror

    def fit(self, X: ArrayLike, y: ArrayLike, view: ArrayLike | None = None) -> Self:
        """Learn from grey images of shape (n, h, w), their classes and their numeric views."""
        images, labels = check_images(X), column_or_1d(y)
        views = np.zeros(len(images)) if view is None else real_array(view, "view")
        if not labels.shape == views.shape == (len(images),):
            raise ValueError(
                f"{len(images)} images need as many labels and views, "
                f"got shapes {labels.shape} and {views.shape}"
            )
        check_classification_targets(labels)
        check_count(self.dimensions, "dimensions", 4 * SIDE**2, "the longest descriptor")
        check_count(self.n_components, "K (n_components)", self.dimensions, "dimensions")
        check_period(self.period)
        self.image_shape_ = images.shape[1:]
        self.classes_, owner = np.unique(labels, return_inverse=True)
        views = stops_by_class(views, owner, self.period)
        # A cell is one class seen from one view.
        cells, cell = np.unique(np.c_[owner, views], axis=0, return_inverse=True)

        images = _resampled(images)
        if self.shift:
            images, cell = _with_shifts(images, cell)
        features, real = self._describe(images), len(images)
        self.mirrored_ = False
        if self.mirror:
            mirrors = self._describe(images[..., ::-1])
            usable, twin = _mirror_cells(features, mirrors, cell, cells[:, 0].astype(int))
            self.mirrored_, rows = bool(usable.any()), usable[cell]
            features, cell = np.vstack([features, mirrors[rows]]), np.r_[cell, twin[cell[rows]]]
        owner, views = cells[cell, 0].astype(int), cells[cell, 1]

        self._axes = _principal_axes(features, self.dimensions)
        z = (features @ self._axes).astype(float)
        K = min(self.n_components, z.shape[1])
        self._weights = _whitening(z, owner) if self.whiten else np.eye(z.shape[1])
        self._classifier = SubspaceClassifier(K, self.interpolation, self.period, n_steps=3)
        self._classifier.fit(normalize(z @ self._weights), owner, view=views)
        self._examples = z[:real], owner[:real], views[:real]
        return self

    def similarity(self, X: ArrayLike) -> np.ndarray:
        """The share of each image that each class explains, from 0 to 1; (images, classes)."""
        return self._similarity(self._project(X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the highest similarity, shape (images,)."""
        winners = self.similarity(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_view(self, X: ArrayLike) -> np.ndarray:
        """The view of the predicted class that fits best, in the units given to :meth:`fit`."""
        z = self._project(X)
        winners, found = self._similarity(z).argmax(axis=1), np.zeros(len(z))
        examples, owner, views = self._examples
        # Whitening hides the view and a blend jumps, so the view comes from a turning subspace.
        finder = SubspaceClassifier(self._classifier.n_components, "grassmann", self.period)
        for winner in np.unique(winners):
            own = owner == winner
            finder.fit(examples[own], owner[own], view=views[own])
            found[winners == winner] = finder.predict_view(z[winners == winner])
        return found

    def _similarity(self, z: np.ndarray) -> np.ndarray:
        return self._classifier.similarity(normalize(z @ self._weights))

    def _project(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        images = check_images(X, self.image_shape_)
        batches = gen_batches(len(images), BATCH)
        return np.vstack([self._describe(_resampled(images[b])) @ self._axes for b in batches])

    def _describe(self, images: np.ndarray) -> np.ndarray:
        batches = (images[batch] for batch in gen_batches(len(images), BATCH))
        maps = (edge_maps(batch) if self.edges else batch for batch in batches)
        return np.vstack([normalize(batch.reshape(len(batch), -1)) for batch in maps])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


def edge_maps(images: np.ndarray) -> np.ndarray:
    """How much edge of each direction lies near every second pixel, whatever the contrast there.

    Examples
    --------
    >>> edge_maps(np.ones((3, 32, 24))).shape
    (3, 12, 16, 12)
    """
    brightness = np.abs(images).mean(axis=(1, 2), keepdims=True)
    levels = np.sign(images) * np.sqrt(np.abs(images) / np.where(brightness, brightness, 1))
    edges = orientations(levels, DIRECTIONS, signed=True)
    edges *= edges > 1e-5  # rounding errors in a flat region are not edges
    edges /= _blur(edges.sum(axis=1, keepdims=True), width=2) + 0.05
    return np.sqrt(_blur(edges, width=1, step=2))


def _blur(maps: np.ndarray, width: float, step: int = 1) -> np.ndarray:
    down, across = (
        gaussian_filter1d(np.eye(n, dtype=maps.dtype), width, axis=0)[::step]
        for n in maps.shape[-2:]
    )
    return down @ maps @ across.T


def _resampled(images: np.ndarray) -> np.ndarray:
    aspect = np.sqrt(np.clip(images.shape[1] / images.shape[2], 1 / 64, 64))
    return resize(images, (round(SIDE * aspect), round(SIDE / aspect))).astype(np.float32)


def _with_shifts(images: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Add copies moved by a pixel: all four ways if cells are small, otherwise one way in turn."""
    padded = np.pad(images, [(0, 0), (1, 1), (1, 1)], mode="edge")
    moved = padded[:, :-2, 1:-1], padded[:, 1:-1, :-2], padded[:, 2:, 1:-1], padded[:, 1:-1, 2:]
    order, small = np.argsort(cell, kind="stable"), np.bincount(cell)[cell] < 12
    rows = [order[small[order] | (np.arange(len(cell)) % 4 == way)] for way in range(4)]
    copies = [copy[chosen] for copy, chosen in zip(moved, rows)]
    return np.concatenate([images, *copies]), np.r_[cell, cell[np.concatenate(rows)]]


def _means(rows: np.ndarray, group: np.ndarray) -> np.ndarray:
    shares = (1 / np.bincount(group)[group]).astype(rows.dtype)
    return csr_array((shares, (group, np.arange(len(group))))) @ rows


def _mirror_cells(
    features: np.ndarray, mirrors: np.ndarray, cell: np.ndarray, owner: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each cell may be mirrored, and the cell of its own class that it then resembles."""
    plain, mirrored = (normalize(_means(f, cell) - f.mean(axis=0)) for f in (features, mirrors))
    likeness = mirrored @ plain.T
    twin = np.where(owner[:, None] == owner, likeness, -np.inf).argmax(axis=1)
    at_home = twin == likeness.argmax(axis=1)
    # Symmetric classes may outvote a b and a d, so each class has a veto over its own images.
    return (at_home.mean() > 0.5) & (_means(1.0 * at_home, owner)[owner] >= 0.5), twin


@scipy_on_one_thread()
def _principal_axes(features: np.ndarray, count: int) -> np.ndarray:
    if not features.any():
        raise ValueError("every training image is blank")
    # Only the span matters, and roughly: one pass of the randomised SVD is enough. Left
    # unnormalised, that pass cubes the lengths, and float32 loses the shorter axes to rounding.
    count = min(count, *features.shape)
    _, lengths, axes = randomized_svd(
        features, count, n_iter=1, power_iteration_normalizer="LU", random_state=0
    )
    return axes[lengths > 1e-5 * lengths[0]].T


def _whitening(z: np.ndarray, owner: np.ndarray) -> np.ndarray:
    deviations = z - _means(z, owner)[owner]
    scatter, axes = np.linalg.eigh(deviations.T @ deviations / len(z))
    return axes / np.sqrt(scatter + RIDGE * scatter.mean() + 1e-9)
