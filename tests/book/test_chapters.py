"""What every notebook must hold, and nbval does not look for."""

import re
from pathlib import Path

import nbformat
import pytest

CHAPTERS = Path(__file__).parents[2] / "chapters"


def each(pattern):
    paths = sorted(CHAPTERS.glob(pattern))
    return pytest.mark.parametrize("path", paths, ids=[path.stem for path in paths])


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


@each("*.ipynb")
def test_every_cell_was_executed_in_order(path):
    counts = [cell.execution_count for cell in cells(path, "code")]
    assert counts == list(range(1, len(counts) + 1)), "run `make outputs`"


@each("*.ipynb")
def test_no_cell_stores_a_warning_or_escapes_nbval(path):
    for cell in cells(path, "code"):
        assert not re.search("nbval", cell.source + str(cell.metadata), re.IGNORECASE)
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr", cell.source


@each("*.ipynb")
def test_every_figure_has_a_caption_and_alt_text(path):
    for cell in cells(path, "code"):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            options = cell.metadata.get("mystnb", {})
            assert options.get("figure", {}).get("caption"), cell.source
            assert options.get("image", {}).get("alt") or "alt=" in cell.source, cell.source


@each("0*.ipynb")
def test_a_chapter_has_objectives_sliders_a_summary_and_solved_exercises(path):
    prose = "\n".join(cell.source for cell in cells(path, "markdown"))
    sliders = sum(bool(re.search(r"\bslider\(", cell.source)) for cell in cells(path, "code"))
    assert ":class: objectives" in prose and "## Summary" in prose
    assert sliders >= (2 if path.name < "05" else 1)
    assert min(prose.count(":class: predict"), prose.count(":class: try")) >= sliders
    exercises = re.findall(r"\{exercise(?:-start)?\} ★.*\n:label: (\S+)", prose)
    assert len(exercises) >= 5
    assert re.findall(r"\{solution(?:-start)?\} (\S+)", prose) == exercises
