"""Rendered heads, real photographs and your own images, all as one kind of `Dataset`."""

from .dataset import Dataset
from .heads import LIGHTS, render_heads
from .loading import load
from .sources import data_home, fetch

__all__ = ["LIGHTS", "Dataset", "data_home", "fetch", "load", "render_heads"]
