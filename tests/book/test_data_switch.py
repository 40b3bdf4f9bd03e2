"""One line switches chapter 3 or 4 to photographs."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHAPTERS = Path(__file__).parents[2] / "chapters"
PIE = "np.allclose([two.rate, rotation.rate], pie['rate'][:2], atol=0.3)"
COIL = "len(bins) == 7 and len(persons) == 20 and Z.shape == (1400, 1024)"


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("chapter", "data", "expected"),
    [("03-recognition", "pie", PIE), ("04-multi-subspace-lda", "coil20", COIL)],
    ids=["pie", "coil20"],
)
def test_the_whole_chapter_runs_on_photographs(chapter, data, expected):
    notebook = nbformat.read(CHAPTERS / f"{chapter}.ipynb", as_version=4)
    switch = next(cell for cell in notebook.cells if cell.cell_type == "code")
    assert switch.source.startswith("DATA = ")
    switch.source = f"DATA = {data!r}"
    notebook.cells.append(nbformat.v4.new_code_cell(f"assert {expected}"))
    NotebookClient(notebook).execute(cwd=str(CHAPTERS))
