"""Students' notebooks are found under the names and wrappings that people really use."""

import json
import zipfile

import pytest
import submissions
from submissions import find_students

NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["def aim(a, b):\n", " pass"]}]})


def hand_in(folder, file, content=NOTEBOOK):
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "student"),
    [
        ("s1.ipynb", "s1"),
        ("s.1.IPYNB", "s.1"),
        ("s1.ipynb.txt", "s1"),
        ("s1-Copy1.ipynb", "s1"),
        ("s1_Assignment 1 (2).ipynb", "s1"),
        ("assignment1-s1.ipynb", "s1"),
        ("assignment1_20451.ipynb", "20451"),
        ("assignment1-20451.ipynb", "20451"),
        ("s1_204_771_assignment1-2.ipynb", "s1_204_771"),
        ("s1/Untitled3.ipynb", "s1"),
        ("s1/assignment1/assignment1.ipynb", "s1"),
        ("assignment1/s1.ipynb", "s1"),
        ("étudiant [1]*/final.ipynb", "étudiant [1]*"),
    ],
)
def test_names(tmp_path, file, student):
    hand_in(tmp_path, file)
    ((name, found),) = find_students(tmp_path).items()
    assert name == student
    assert [(n.file, n.assignment) for n in found.notebooks] == [(file, "assignment1")]


def test_system_files_and_checkpoints_are_not_submissions(tmp_path):
    for file in [".DS_Store", "__MACOSX/s1/._a.ipynb", "s1/.ipynb_checkpoints/a.ipynb"]:
        hand_in(tmp_path, file)
    hand_in(tmp_path, "s1/a.ipynb", "\ufeff" + NOTEBOOK)
    with zipfile.ZipFile(tmp_path / "s2.zip", "w") as archive:
        archive.writestr("work/a.ipynb", NOTEBOOK)
        archive.writestr("__MACOSX/work/._a.ipynb", "resource fork")
    students = find_students(tmp_path)
    files = {name: [notebook.file for notebook in s.notebooks] for name, s in students.items()}
    assert files == {"s1": ["s1/a.ipynb"], "s2": ["s2.zip/work/a.ipynb"]}
    assert not any(student.problems for student in students.values())


@pytest.mark.parametrize("content", ["", NOTEBOOK[:30], "[]", '{"cells": [1]}'])
@pytest.mark.parametrize("file", ["s1.ipynb", "s1.zip"])
def test_a_corrupt_file_is_named(tmp_path, file, content):
    hand_in(tmp_path, file, content)
    student = find_students(tmp_path)["s1"]
    assert not student.notebooks
    assert file in student.problems[0]


def test_a_huge_file_is_not_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_BYTES", 10)
    hand_in(tmp_path, "s1.ipynb")
    assert "larger than" in find_students(tmp_path)["s1"].problems[0]


def test_a_student_who_hands_in_no_notebook_is_still_listed(tmp_path):
    hand_in(tmp_path, "s1.pdf")
    (tmp_path / "s2").mkdir()
    assert list(find_students(tmp_path)) == ["s1", "s2"]


def test_a_helper_reused_from_another_assignment_does_not_mislead(tmp_path):
    functions = ["angular_velocity", "best_signs", "forecast"]
    cells = [{"cell_type": "code", "source": f"def {name}(): ..."} for name in functions]
    hand_in(tmp_path, "s1.ipynb", json.dumps({"cells": cells}))
    assert find_students(tmp_path)["s1"].notebooks[0].assignment == "assignment2"


def test_a_placeholder_left_beside_an_answer_does_not_make_it_blank(tmp_path):
    stub = "def aim(a, b):\n    # return something\n    raise NotImplementedError()"
    answer = "def aim(a, b):\n    return a\n    # raise NotImplementedError()"
    for name, source in [("a", stub), ("b", answer)]:
        notebook = {"cells": [{"cell_type": "code", "source": source}]}
        hand_in(tmp_path, f"s1/{name}.ipynb", json.dumps(notebook))
    notebooks = find_students(tmp_path)["s1"].notebooks
    assert [notebook.attempts("assignment1") for notebook in notebooks] == [0, 1]
