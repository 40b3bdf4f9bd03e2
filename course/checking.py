"""Runs the checks in an assignment. Keep this file beside the notebook, and leave it as it is."""

import builtins
import copy
import sys
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from types import FrameType, FunctionType
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import block_diag

Check = Callable[[np.random.Generator], None]


def run(check: Check, seed: int = 0, repeats: int = 1) -> None:
    """Run a check on random inputs. It fails with a message that says what is wrong."""
    check, rng = _with_true_builtins(check), np.random.default_rng(seed)
    for _ in range(repeats):
        check(rng)
    print("Passed.")


def _with_true_builtins(check: Check) -> Check:
    """Hide from a check any `max` or `any` that the notebook has replaced, as by `import *`."""
    names = {name: value for name, value in check.__globals__.items() if name not in vars(builtins)}

    def rebind(function: Any) -> Check:
        parts = function.__defaults__, function.__closure__
        return FunctionType(function.__code__, names, None, *parts)

    helpers = [name for name in names if name.startswith("verify_")]
    names |= {name: rebind(names[name]) for name in helpers if type(names[name]) is FunctionType}
    return rebind(check)


def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call your function on copies of the arguments, and fail if it runs any of eigenbook."""
    spec = find_spec("eigenbook")
    package = Path(spec.origin).parent if spec and spec.origin else None
    files: set[str] = set()

    # Watching which files run, not which names are used, sees through any way of importing.
    def watch(frame: FrameType, event: str, argument: Any) -> None:
        files.add(frame.f_code.co_filename)

    arguments = copy.deepcopy(arguments)
    profilers = sys.getprofile(), threading.getprofile()
    sys.setprofile(watch)
    threading.setprofile(watch)
    try:
        return function(*arguments)
    finally:
        sys.setprofile(profilers[0])
        threading.setprofile(profilers[1])
        if any(package in Path(file).parents for file in files):
            raise AssertionError("your function calls eigenbook: write this step yourself")


def array(value: Any, shape: tuple[int, ...], name: str = "your result") -> np.ndarray:
    """The value as a real, finite array, which must have the given shape."""
    assert value is not None, f"{name} is None: is a return statement missing?"
    result = np.real_if_close(value, tol=1e-10)
    assert result.shape == shape, f"{name} has shape {result.shape}, not {shape}"
    assert not np.iscomplexobj(result), f"{name} is complex"
    assert np.isfinite(result).all(), f"{name} holds NaN or infinity"
    return result.astype(float)


def rotation(value: Any, n: int, name: str = "your result") -> np.ndarray:
    """The value as an array, which must be an n x n rotation."""
    result = array(value, (n, n), name)
    assert close(result.T @ result, np.eye(n)), f"{name} is not orthogonal"
    assert np.linalg.det(result) > 0, f"{name} is a reflection: its determinant is -1"
    return result


def close(first: ArrayLike, second: ArrayLike, tolerance: float = 1e-6) -> bool:
    """Whether every entry agrees to within the tolerance."""
    return bool(np.all(np.abs(np.subtract(first, second)) <= tolerance))


def random_frame(rng: np.random.Generator, n: int) -> np.ndarray:
    """A random n x n rotation."""
    frame = np.linalg.qr(rng.normal(size=(n, n))).Q * rng.choice([-1, 1], n)
    frame[:, 0] *= np.sign(np.linalg.det(frame))
    return frame


def turn(frame: np.ndarray, angles: ArrayLike) -> np.ndarray:
    """The rotation by one angle in the plane of the frame's first two columns, and so on."""
    blocks = [[[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]] for a in np.atleast_1d(angles)]
    return frame @ block_diag(*blocks, np.eye(len(frame) - 2 * len(blocks))) @ frame.T


def scatters(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The within-class and between-class scatter matrices, straight from their definitions."""
    class_means = np.array([X[y == label].mean(axis=0) for label in y])
    inside, apart = X - class_means, class_means - X.mean(axis=0)
    return inside.T @ inside, apart.T @ apart
