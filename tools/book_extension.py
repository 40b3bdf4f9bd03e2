"""The Sphinx extension that _config.yml loads: how the chapters are run, and run again."""

import os
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

# What a notebook's results rest on, other than the notebook.
INPUTS = ["eigenbook/**/*.*", "data/results/*.csv"]


def drop_thebe(app: Sphinx, _config: Any) -> None:
    """Jupyter Book always loads Thebe, whose unused script throws an error on every page."""
    for listeners in app.events.listeners.values():
        listeners[:] = [each for each in listeners if each.handler.__module__ != "sphinx_thebe"]
    app.registry.css_files[:] = [each for each in app.registry.css_files if "thebe" not in each[0]]


def read_in_parallel(app: Sphinx, _env: BuildEnvironment, pages: list[str]) -> None:
    """Use several cores, for which Jupyter Book has no option."""
    app.parallel = cores = min(os.cpu_count() or 1, 4)
    for name in {"sphinx-mathjax-offline", "sphinx_multitoc_numbering"} & set(app.extensions):
        app.extensions[name].parallel_read_safe = True  # they keep no state, but do not say so
    # Sphinx gives each core a run of consecutive pages, so deal the chapters out like cards.
    pages[:] = [page for core in range(cores) for page in pages[core::cores]]


def note_inputs(app: Sphinx, _doctree: nodes.document) -> None:
    if str(app.env.doc2path(app.env.docname)).endswith(".ipynb"):
        for pattern in INPUTS:
            for path in Path(app.srcdir).glob(pattern):
                if "__pycache__" not in path.parts:
                    app.env.note_dependency(str(path))


def setup(app: Sphinx) -> dict[str, Any]:
    # The kernels inherit these.
    os.environ.update(EIGENBOOK_SLIDERS="frames", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    app.connect("config-inited", drop_thebe)
    app.connect("env-before-read-docs", read_in_parallel)
    app.connect("doctree-read", note_inputs)
    # A chapter may have cited something new.
    app.connect("env-updated", lambda _app, env: {"chapters/bibliography"} & env.found_docs)
    return {"parallel_read_safe": True}
