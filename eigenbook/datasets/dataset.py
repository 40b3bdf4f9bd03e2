"""The container that every loader returns."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Dataset:
    """Grey images with their labels, one entry per image.

    Attributes
    ----------
    images : ndarray, shape (n, h, w)
        Grey levels in [0, 1].
    identity : ndarray, shape (n,)
        Who or what each image shows: numbers or strings.
    pose : ndarray, shape (n,)
        The view, in degrees. For PIE it is the camera's number.
    light : ndarray, shape (n,), or None
        The light's label, where it is known.
    name : str
        The name or path that the set was loaded from.
    """

    images: np.ndarray = field(repr=False)
    identity: np.ndarray = field(repr=False)
    pose: np.ndarray = field(repr=False)
    light: np.ndarray | None = field(default=None, repr=False)
    name: str = ""

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, rows: np.ndarray | slice) -> Self:
        """The images that a mask, an index array or a slice selects."""
        light = None if self.light is None else self.light[rows]
        return replace(
            self,
            images=self.images[rows],
            identity=self.identity[rows],
            pose=self.pose[rows],
            light=light,
        )

    @property
    def pixels(self) -> np.ndarray:
        """The images as rows, shape (n, h * w)."""
        return self.images.reshape(len(self), -1)
