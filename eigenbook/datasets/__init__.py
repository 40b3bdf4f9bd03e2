"""Rendered heads, real photographs and your own images, all as one kind of `Dataset`."""

from .dataset import Dataset
from .loading import load
from .sources import data_home, fetch

__all__ = ["Dataset", "data_home", "fetch", "load"]


def __getattr__(name):  # type: ignore[no-untyped-def]
    if name in ("render_heads", "LIGHTS"):
        from importlib import import_module

        return getattr(import_module(".heads", __name__), name)
    raise AttributeError(name)
