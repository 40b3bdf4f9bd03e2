"""Stacks of images: checking them, resizing them, and describing them by their edges."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array


def check_images(images: ArrayLike, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Grey images as floats, shape (n, h, w), with (h, w) equal to `shape` if that is given.

    Unsigned integers are scaled to [0, 1].

    Examples
    --------
    >>> check_images(np.full((1, 2, 2), 255, np.uint8)).max().item()
    1.0
    """
    if isinstance(images, list | tuple) and len(sizes := set(map(np.shape, images))) > 1:
        raise ValueError(f"The images must share one size, but have {sorted(sizes)[:5]}.")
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


def patterns(images: np.ndarray, margin: float = 1e-4) -> np.ndarray:
    """Which of each pixel's four neighbours are brighter by over `margin`: one of 16 patterns.

    Shape (n, h, w) becomes (n, 16, h, w), true in the channel of the pixel's pattern. The
    neighbours to the right, below, to the left and above count 1, 2, 4 and 8.

    Examples
    --------
    >>> ramp = np.tile(np.arange(3.0), (1, 3, 1))
    >>> patterns(ramp)[0].argmax(axis=0)[1].tolist()
    [1, 1, 0]
    """
    z = np.pad(images, ((0, 0), (1, 1), (1, 1)), mode="edge")
    neighbours = np.array([z[:, 1:-1, 2:], z[:, 2:, 1:-1], z[:, 1:-1, :-2], z[:, :-2, 1:-1]])
    code = np.einsum("i,i...", np.array([1, 2, 4, 8], np.uint8), neighbours > images + margin)
    return code[:, None] == np.arange(16, dtype=np.uint8)[:, None, None]
