"""grade.py, run through nbgrader on the notebooks that build.py wrote."""

import csv
import re
import shutil
import zipfile

import nbformat
import pytest
import sources
from nbformat.v4 import new_code_cell
from sources import role

pytestmark = pytest.mark.release

HIDDEN = re.compile(r"check_\w+_hard|seed=\d{4}")
FLOOD = "while True:\n    print('x' * 10**6)\n    display('x' * 10**4)"
IGNORES_INTERRUPTS = "import signal, time\nsignal.signal(2, signal.SIG_IGN)\ntime.sleep(10**6)"


def read_grades(output):
    with (output / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    paths = folder.rglob("*")
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}


def page(path):
    return re.sub(r"<[^>]*>", "", path.read_text(encoding="utf-8"))


def cell_of(notebook, grade_id):
    return next(cell for cell in notebook.cells if role(cell).grade_id == grade_id)


def answered(built, *tasks):
    """A student's copy of assignment 1, with the solutions to some tasks."""
    notebook = nbformat.read(built / "student/assignment1/assignment1.ipynb", 4)
    for task in tasks:
        cell_of(notebook, task).source = cell_of(sources.master("assignment1"), task).source
    return notebook


def test_solutions_get_full_marks_and_blank_copies_none(built, script, tmp_path):
    shutil.copytree(built / "student", tmp_path / "in/blank")
    shutil.copytree(built / "solutions", tmp_path / "in/solution")
    result = script("grade.py", tmp_path / "in", "--output", tmp_path / "out")
    assert result.returncode == 0, result.stderr
    rows = read_grades(tmp_path / "out")
    assert {(r["student"], r["assignment"], r["code marks"], r["out of"]) for r in rows} == {
        (student, name, marks, "80")
        for student, marks in [("blank", "0"), ("solution", "80")]
        for name in sources.ASSIGNMENTS
    }


@pytest.fixture(scope="module")
def classroom(built, script, tmp_path_factory):
    folder, output = tmp_path_factory.mktemp("handed in [1]"), tmp_path_factory.mktemp("graded")

    notebook = answered(built, "aim", "pose_at")
    cell_of(notebook, "pose_distance").source = "def pose_distance(R0, R1):\n    return 1 / 0"
    cell_of(notebook, "angular_velocity").source = "def angular_velocity(R:"
    notebook.cells[3:3] = [new_code_cell("exit()"), new_code_cell("input()")]
    nbformat.write(notebook, folder / "raising.ipynb")

    notebook = answered(built, "pose_distance")
    cell_of(
        notebook, "aim"
    ).source = "import time\ndef aim(a, b):\n    while a[0] != 1:\n        time.sleep(1)"
    notebook.cells[3:3] = [
        new_code_cell(IGNORES_INTERRUPTS),
        new_code_cell("import os; os.abort()"),
    ]
    nbformat.write(notebook, folder / "stuck.ipynb")

    notebook = answered(built, "aim", "pose_distance")
    noise = "import warnings; warnings.warn('careful'); print('x' * 10**6); display(1)"
    cell = cell_of(notebook, "aim")
    cell.source = cell.source.replace("### BEGIN SOLUTION", noise)
    notebook.cells.insert(3, new_code_cell(FLOOD))
    nbformat.write(notebook, folder / "flooding.ipynb")

    notebook = answered(built, "aim", "pose_distance")
    cell_of(notebook, "check-aim").metadata.nbgrader.points = 1000
    cell_of(notebook, "check-pose_at").source = "pass"
    cell_of(notebook, "check-pose_at-hard").cell_type = "raw"
    cell_of(notebook, "check-mean_pose").metadata.tags = ["skip-execution"]
    notebook.cells.remove(cell_of(notebook, "check-pose_distance"))
    notebook.cells.remove(cell_of(notebook, "check-mean_pose-hard"))
    notebook.cells.append(cell_of(notebook, "check-aim-hard"))
    notebook.cells.insert(3, new_code_cell("checking.run = print"))
    (folder / "tampered.ipynb").write_text(nbformat.v4.writes(notebook))

    notebook = answered(built, "aim")
    cell_of(
        notebook, "angular_velocity"
    ).source = (
        "from eigenbook import RotationPlanes as P\ndef angular_velocity(R):\n    return P(R).log()"
    )
    for cell in notebook.cells:
        cell.metadata = {}
    notebook.metadata.kernelspec.name = "a-kernel-that-is-not-here"
    with zipfile.ZipFile(folder / "=1+1.zip", "w") as archive:
        archive.writestr("final version (2).ipynb", nbformat.writes(notebook))
        archive.writestr("assignment1.ipynb", nbformat.writes(answered(built)))

    notebook = answered(built, "aim")
    written = cell_of(notebook, "written-A")
    written.source = 'My proof: ![image (1).png](attachment:image.png) <img src="attachment:b.png">'
    written.attachments = {"image.png": {"image/png": ""}, "b.png": {"image/png": ""}}
    nbformat.write(notebook, folder / "pasted.ipynb")

    (folder / "corrupt.ipynb").write_text(nbformat.writes(notebook)[:999])
    (folder / "missing").mkdir()

    before = snapshot(folder)
    result = script("grade.py", folder, "--output", output, "--timeout", "8")
    assert result.returncode == 0, result.stderr
    rows = {row["student"]: row for row in read_grades(output)}
    return {"rows": rows, "output": output, "unchanged": snapshot(folder) == before}


@pytest.mark.parametrize(
    ("student", "marks"),
    [
        ("raising", [14, 0, 0, 16, 0]),
        ("stuck", [0, 12, 0, 0, 0]),
        ("flooding", [14, 12, 0, 0, 0]),
        ("tampered", [14, 12, 0, 0, 0]),
        ("'=1+1", [14, 0, 0, 0, 0]),
        ("pasted", [14, 0, 0, 0, 0]),
        ("corrupt", [0, 0, 0, 0, 0]),
        ("missing", [0, 0, 0, 0, 0]),
    ],
)
def test_a_fault_costs_only_its_own_marks(classroom, student, marks):
    row = classroom["rows"][student]
    assert [int(row[f"task {i}"]) for i in range(1, 6)] == marks
    assert int(row["code marks"]) == sum(marks)


def test_submissions_are_not_changed(classroom):
    assert classroom["unchanged"]


def test_notes_say_what_needs_a_look(classroom):
    assert "not a readable notebook" in classroom["rows"]["corrupt"]["note"]
    assert "3 cell(s) crashed or ran out of time" in classroom["rows"]["stuck"]["note"]
    assert "no notebook" in classroom["rows"]["missing"]["note"]
    assert "assignment1.ipynb not graded" in classroom["rows"]["'=1+1"]["note"]


def test_feedback_explains_without_showing_hidden_tests(classroom):
    files = list(classroom["output"].glob("feedback/*/assignment1.html"))
    pages = {path.parent.name: page(path) for path in files}
    assert len(pages) == len(classroom["rows"])
    assert "ZeroDivisionError" in pages["raising"]
    assert "My proof: (a picture) (a picture)" in pages["pasted"]
    assert "calls eigenbook" in pages["=1+1"]
    assert all(why in pages["stuck"] for why in ("never ended", "crashed", "more than 8 seconds"))
    assert not any(HIDDEN.search(text) for text in pages.values())
    assert not any(b"<script" in path.read_bytes() for path in files)
    assert max(path.stat().st_size for path in files) < 2_000_000


def test_hidden_tests_are_shown_on_request(built, script, tmp_path):
    shutil.copytree(built / "student/assignment1", tmp_path / "in/blank")
    script("grade.py", tmp_path / "in", "--output", tmp_path / "out", "--reveal-tests")
    assert HIDDEN.search(page(tmp_path / "out/feedback/blank/assignment1.html"))


def test_the_output_may_not_lie_among_the_submissions(script, tmp_path):
    result = script("grade.py", tmp_path, "--output", tmp_path / "marks")
    assert result.returncode == 1
    assert result.stderr == "error: the output must lie outside the folder of submissions\n"
    assert not list(tmp_path.iterdir())
