"""What the chapters share: figure style, sliders, recorded tables and exercise checks."""

from .checks import exercise_check
from .drawing import draw_ellipse, ellipse_points, image_grid, tile
from .recorded import recorded
from .sliders import Control, slider
from .style import COLOURS, METHOD_COLOURS, use_style

__all__ = [
    "COLOURS",
    "METHOD_COLOURS",
    "Control",
    "draw_ellipse",
    "ellipse_points",
    "exercise_check",
    "image_grid",
    "recorded",
    "slider",
    "tile",
    "use_style",
]
