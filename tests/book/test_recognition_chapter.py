"""One line switches the chapter on recognition to photographs."""

from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

CHAPTERS = Path(__file__).parents[2] / "chapters"


@pytest.mark.real_data
def test_on_pie_the_chapter_measures_what_the_command_recorded():
    notebook = nbformat.read(CHAPTERS / "03-recognition.ipynb", as_version=4)
    switch = next(cell for cell in notebook.cells if cell.cell_type == "code")
    switch.source = switch.source.replace('DATA = "heads"', 'DATA = "pie"')
    comparison = "assert np.allclose([two.rate, rotation.rate], pie['rate'][:2], atol=0.3)"
    notebook.cells.append(nbformat.v4.new_code_cell(comparison))
    NotebookClient(notebook).execute(cwd=str(CHAPTERS))
