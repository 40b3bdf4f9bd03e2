"""Keeping NumPy and SciPy from fighting over the cores.

Their wheels each bring a copy of OpenBLAS, whose threads spin for a while after every call. Code
that alternates between the two then runs slower than on one core. NumPy does our large products,
so it keeps its threads, and SciPy gives up its own for the length of a call.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import scipy.linalg  # noqa: F401 (loads the library that is looked for below)
from threadpoolctl import ThreadpoolController


@contextmanager
def scipy_on_one_thread() -> Iterator[None]:
    """A context, or a decorator. It does nothing where NumPy and SciPy share one BLAS."""
    with _blas_of_scipy().limit(limits=1):
        yield


@cache
def _blas_of_scipy() -> ThreadpoolController:
    pools = ThreadpoolController()
    paths = [pool["filepath"] for pool in pools.info()]
    own = [path for path in paths if {"scipy", "scipy.libs"} & set(Path(path).parts[-3:])]
    return pools.select(filepath=own)
