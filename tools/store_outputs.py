"""Run notebooks and store their outputs: python tools/store_outputs.py chapters/NAME.ipynb ..."""

import io
import re
import sys
from base64 import b64decode, b64encode
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

INLINE_EXPRESSION = re.compile(r"\{eval\}`([^`]+)`")
WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def run(notebook: NotebookNode, folder: Path) -> None:
    """Execute the cells, and record the inline numbers where JupyterLab looks for them."""
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    with client.setup_kernel(cwd=str(folder)):
        for index, cell in enumerate(notebook.cells):
            cell.id = f"cell-{index}"
            if cell.cell_type == "code":
                client.execute_cell(cell, index, execution_count=client.code_cells_executed + 1)
            elif expressions := INLINE_EXPRESSION.findall(cell.source):
                cell.metadata.user_expressions = [evaluate(client, each) for each in expressions]
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}


def evaluate(client: NotebookClient, expression: str) -> dict:
    assert client.kc is not None
    reply = client.wait_for_reply(client.kc.execute("", user_expressions={"value": expression}))
    assert reply is not None
    result = reply["content"]["user_expressions"]["value"]
    if result["status"] != "ok":
        raise ValueError(f"{{eval}}`{expression}`: {result['ename']}: {result['evalue']}")
    return {"expression": expression, "result": result}


def fold(notebook: NotebookNode) -> None:
    """Have JupyterLab fold the code that the site folds: plotting, and worked solutions."""
    in_solution = False
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for gate in re.findall(r"\{solution-(start|end)\}", cell.source):
                in_solution = gate == "start"
        elif in_solution or "hide-input" in cell.metadata.get("tags", []):
            cell.metadata.jupyter = {"source_hidden": True}


def shrink(data: dict) -> None:
    """Drop a widget, which is dead without its kernel, and store a picture in 256 colours."""
    data.pop(WIDGET, None)
    if "image/png" in data:
        picture, file = Image.open(io.BytesIO(b64decode(data["image/png"]))), io.BytesIO()
        picture.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(file, "png")
        data["image/png"] = b64encode(file.getvalue()).decode()


def store(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    run(notebook, path.parent)
    fold(notebook)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            shrink(output.get("data", {}))
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        store(Path(name))
