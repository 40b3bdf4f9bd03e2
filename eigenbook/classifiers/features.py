"""Stacks of images: checking them, resizing them, and describing them by their edges."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import gaussian_filter, uniform_filter
from sklearn.utils import check_array


def check_images(images: ArrayLike, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Grey images as floats, shape (n, h, w), with (h, w) equal to `shape` if that is given.

    Unsigned integers are scaled to [0, 1].

    Examples
    --------
    >>> check_images(np.full((1, 2, 2), 255, np.uint8)).max().item()
    1.0
    """
    stack = np.asarray(images)
    if stack.ndim != 3 or min(stack.shape[1:]) < 2:
        raise ValueError(f"Expected grey images of shape (n, height, width), not {stack.shape}.")
    if shape is not None and stack.shape[1:] != shape:
        raise ValueError(f"The images are {stack.shape[1:]}, but those fitted were {shape}.")
    if stack.dtype.kind == "u":
        stack = stack / np.float32(np.iinfo(stack.dtype).max)
    return check_array(stack, dtype=[np.float64, np.float32], allow_nd=True, input_name="images")


def resize(images: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Resample the last two axes to `shape`, each new pixel a tent-weighted mean of old ones.

    Examples
    --------
    >>> resize(np.ones((5, 48, 30)), (8, 5)).shape
    (5, 8, 5)
    """

    def tents(old: int, new: int) -> np.ndarray:
        centres = (np.arange(new) + 0.5) * old / new - 0.5
        weights = np.maximum(0, 1 - abs(np.arange(old) - centres[:, None]) / max(1, old / new))
        return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)

    return tents(images.shape[-2], shape[0]) @ images @ tents(images.shape[-1], shape[1]).T


def orientations(images: np.ndarray, bins: int = 8, signed: bool = False) -> np.ndarray:
    """Each pixel's gradient length, shared between its two nearest of `bins` directions.

    The directions cover half a turn, or a whole turn if `signed`, which tells a dark-to-light
    edge from a light-to-dark one. Shape (n, h, w) becomes (n, bins, h, w).

    Examples
    --------
    >>> ramp = np.tile(np.arange(3.0), (1, 3, 1))
    >>> orientations(ramp, bins=4)[0, :, 1, 1].tolist()
    [1.0, 0.0, 0.0, 0.0]
    """
    down, across = np.gradient(images[:, None], axis=(2, 3))
    direction = np.arctan2(down, across) * (bins / (2 * np.pi if signed else np.pi))
    below = np.floor(direction)
    length = np.sqrt(down**2 + across**2)
    share = length * (direction - below)
    channels = np.zeros((len(images), bins, *images.shape[1:]), share.dtype)
    np.put_along_axis(channels, below.astype(int) % bins, length - share, axis=1)
    np.put_along_axis(channels, (below.astype(int) + 1) % bins, share, axis=1)
    return channels


def edge_histograms(images: np.ndarray, cells: int = 8) -> np.ndarray:
    """How much edge of each of eight directions lies in each cell: shape (n, 8, cells, cells).

    Contrast is evened out twice, among nearby pixels and among nearby cells, so that a faint
    outline counts nearly as much as a bold one.

    Examples
    --------
    >>> step = np.tile(np.arange(16) >= 8, (1, 16, 1)).astype(float)
    >>> edge_histograms(step, cells=3)[0, :, 1, 1].argmax().item()
    0
    """
    blur = (0, images.shape[1] / 16, images.shape[2] / 16)
    detail = images - gaussian_filter(images, blur)
    floor = 0.05 * images.std(axis=(1, 2), keepdims=True) + 1e-6
    detail /= np.sqrt(gaussian_filter(detail**2, blur)) + floor
    counts = resize(orientations(detail, signed=True), (cells, cells))
    energy = np.sqrt(abs(uniform_filter((counts**2).sum(axis=1, keepdims=True), (1, 1, 3, 3))))
    return np.sqrt(counts / (energy + 0.1 * energy.mean(axis=(2, 3), keepdims=True) + 1e-6))
