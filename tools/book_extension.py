"""The Sphinx extension that _config.yml loads."""

import os
from typing import Any

from sphinx.application import Sphinx


def drop_thebe(app: Sphinx, config: Any) -> None:
    """Jupyter Book always loads Thebe, whose unused script throws an error on every page."""
    for listeners in app.events.listeners.values():
        listeners[:] = [each for each in listeners if each.handler.__module__ != "sphinx_thebe"]


def setup(app: Sphinx) -> dict[str, Any]:
    os.environ["EIGENBOOK_SLIDERS"] = "frames"  # the kernels inherit it
    app.connect("config-inited", drop_thebe)
    return {"parallel_read_safe": True}
