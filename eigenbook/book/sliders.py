"""A figure with sliders: live in Jupyter, precomputed on the site, and a still elsewhere.

The environment variable EIGENBOOK_SLIDERS is "frames" while the book is built, which adds the
site's version, and "test" under pytest, which drives every live slider to both ends.
"""

import io
import json
import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from html import escape
from itertools import product
from pathlib import Path
from string import Template
from types import FunctionType
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from .frames import Camera, split_still_part

FRAME_DPI = 110


class Control:
    """One slider: its values, the one it starts nearest to, its label and how a value is shown.

    Examples
    --------
    >>> angle = Control([0, 15, 30], start=14, text="{:g}°")
    >>> angle.texts[angle.start]
    '15°'
    """

    def __init__(self, values: Iterable, start: Any = None, label: str = "", text: str = ""):
        self.values, self.label = list(values), label
        if len(self.values) < 2:
            raise ValueError(f"a slider needs at least two values, got {len(self.values)}")
        default = "{:z.2f}" if any(isinstance(value, float) for value in self.values) else "{}"
        self.texts = [(text or default).format(value) for value in self.values]
        if start is None:
            self.start = 0
        elif isinstance(start, str):
            self.start = self.values.index(start)
        else:
            self.start = int(np.abs(np.subtract(self.values, start)).argmin())


def slider(figure: Figure, update: Callable[..., Any], alt: str, **controls: Control) -> None:
    """Show `figure` under one slider for each keyword, which `update` takes by name.

    `update` changes the figure's artists in place, and what it draws must depend on its arguments
    alone. `alt` describes the picture. The still is taken where the controls start.
    """
    from IPython.display import display  # Jupyter is not part of the base install

    update = _frozen(update)

    def draw(indices: Sequence[int]) -> Image.Image:
        update(**{name: c.values[i] for (name, c), i in zip(controls.items(), indices)})
        return camera.picture()

    update(**{name: control.values[control.start] for name, control in controls.items()})
    still = io.BytesIO()
    figure.savefig(still, format="png")
    camera = Camera(figure, FRAME_DPI)
    labelled = {control.label or name: control for name, control in controls.items()}
    bundle = {"text/plain": alt, "image/png": b64encode(still.getvalue()).decode()}
    if os.environ.get("EIGENBOOK_SLIDERS") == "frames":
        bundle["text/html"] = _static(draw, labelled, alt)
    else:
        bundle = _live(draw, labelled)._repr_mimebundle_() | bundle
    display(bundle, raw=True)


def _frozen(update: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of `update` that keeps the notebook's present variables, which later cells reuse."""
    if not isinstance(update, FunctionType):
        return update
    notebook, names = update.__globals__, dict(update.__globals__)

    def rebind(value: Any) -> Any:
        if not (isinstance(value, FunctionType) and value.__globals__ is notebook):
            return value
        copy = FunctionType(value.__code__, names, None, value.__defaults__, value.__closure__)
        copy.__kwdefaults__ = value.__kwdefaults__
        return copy

    names.update({name: rebind(value) for name, value in notebook.items()})
    return rebind(update)


def _encode(picture: Image.Image, **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, **options)
    return file.getvalue()


def _live(draw: Callable[..., Image.Image], controls: dict[str, Control]) -> Any:
    import ipywidgets as widgets

    def redraw(_change: Any = None) -> None:
        picture = draw([handle.index for handle in handles])
        image.value = _encode(picture, format="jpeg", quality=92, subsampling=0)

    image = widgets.Image(format="jpeg", layout={"max_width": "100%", "align_self": "flex-start"})
    handles, rows = [], []
    for label, control in controls.items():
        handle = widgets.SelectionSlider(
            options=control.texts,
            index=control.start,
            description=label,
            style={"description_width": "initial"},
            layout={"width": "32em"},
        )
        play = widgets.Play(value=control.start, max=len(control.values) - 1, interval=150)
        widgets.jslink((play, "value"), (handle, "index"))
        handle.observe(redraw, "index")
        handles.append(handle)
        rows.append(widgets.HBox([handle, play]))
    redraw()
    if os.environ.get("EIGENBOOK_SLIDERS") == "test":
        for handle in handles:
            _drive_to_both_ends(handle, image)
    return widgets.VBox([image, *rows])


def _drive_to_both_ends(handle: Any, image: Any) -> None:
    last, pictures = len(handle.options) - 1, set()
    for index in (0, last // 3, last, handle.index):  # on a closed path the two ends look alike
        handle.index = index
        pictures.add(bytes(image.value))
    if len(pictures) == 1:
        raise ValueError(f"the slider {handle.description!r} does not change its picture")


def _static(draw: Callable[..., Image.Image], controls: dict[str, Control], alt: str) -> str:
    positions = product(*(range(len(control.values)) for control in controls.values()))
    overlay, pictures = split_still_part([draw(indices) for indices in positions])
    frames = [_encode(picture, format="webp", quality=72, method=3) for picture in pictures]
    data = {
        "controls": [{"label": k, "texts": c.texts, "start": c.start} for k, c in controls.items()],
        "frames": [b64encode(frame).decode() for frame in frames],
    }
    template = Template(Path(__file__).with_name("slider.html").read_text(encoding="utf-8"))
    return template.substitute(
        alt=escape(alt),
        overlay=b64encode(_encode(overlay, format="webp", quality=95)).decode(),
        data=json.dumps(data).replace("<", r"\u003c"),
    )
