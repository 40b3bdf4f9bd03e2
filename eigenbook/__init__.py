"""Interpolation between eigenspaces, and multi-subspace LDA.

Imports point one way: ``geometry`` → ``classifiers`` → ``experiments`` → ``book`` and ``cli``,
with ``datasets`` feeding the experiments. Samples are rows throughout.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import datasets as datasets
    from .classifiers.lda import LDA as LDA
    from .classifiers.multi_subspace import NeighbourhoodLDA as NeighbourhoodLDA
    from .classifiers.multi_subspace import OverlapLDA as OverlapLDA
    from .classifiers.pose_estimator import PoseEstimator as PoseEstimator
    from .classifiers.subspace import SubspaceClassifier as SubspaceClassifier
    from .classifiers.view_recognizer import ViewRecognizer as ViewRecognizer
    from .geometry.gaussian import Gaussian as Gaussian
    from .geometry.gaussian import bhattacharyya as bhattacharyya
    from .geometry.paths import interpolate as interpolate
    from .geometry.rotations import RotationPlanes as RotationPlanes
    from .geometry.rotations import rotation_power as rotation_power
    from .geometry.splines import spline as spline

# Names load on first use, so that `eigenbook --help` does not wait for scikit-learn.
_MODULE_OF = {
    "RotationPlanes": "geometry.rotations",
    "rotation_power": "geometry.rotations",
    "Gaussian": "geometry.gaussian",
    "bhattacharyya": "geometry.gaussian",
    "interpolate": "geometry.paths",
    "spline": "geometry.splines",
    "SubspaceClassifier": "classifiers.subspace",
    "ViewRecognizer": "classifiers.view_recognizer",
    "LDA": "classifiers.lda",
    "OverlapLDA": "classifiers.multi_subspace",
    "NeighbourhoodLDA": "classifiers.multi_subspace",
    "PoseEstimator": "classifiers.pose_estimator",
}
__all__ = [*_MODULE_OF, "datasets"]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module(".datasets", __name__)
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULE_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
