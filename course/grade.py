"""Grade a folder of submissions into grades.csv, with feedback for each student.

This runs the students' code with your rights. course/README.md says how to isolate it.
"""

import argparse
import html
import logging
import re
import tempfile
import uuid
import warnings
from pathlib import Path
from typing import Any

import nbformat
import sources
from execution import STOPPED, ContainedExecute
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearHiddenTests, SaveAutoGrades
from sources import role
from submissions import Notebook, Student, find_students
from tqdm import tqdm
from traitlets.config import Config

from eigenbook.experiments.table import Table

# Undoes whatever an earlier cell did to the module that runs the checks.
RESTORE_CHECKING = """### BEGIN HIDDEN TESTS
checking = __import__("importlib").reload(__import__("checking"))
### END HIDDEN TESTS
"""
# Pictures stay behind in the student's notebook, and a link to a missing one stops the feedback.
PICTURE = re.compile(r"!\[[^]]*]\(attachment:[^)]*\)+|<img[^>]*attachment:[^>]*>|attachment:")


class Assignment:
    """One assignment in a temporary nbgrader course, which holds its code marks only."""

    def __init__(self, name: str, work: Path, timeout: int, reveal_tests: bool):
        self.name, self.work = name, work
        self.master = sources.master(name)
        self.tasks = sources.tasks(name)
        self.prose = {cell.source for cell in self.master.cells if cell.cell_type == "markdown"}
        self.master.cells = [cell for cell in self.master.cells if cell.cell_type == "code"]
        self.checks = [cell for cell in self.master.cells if role(cell).grade]
        for cell in self.checks:
            cell.source = RESTORE_CHECKING + cell.source
        self.config = Config()
        self.config.Execute.timeout = timeout
        self.config.Autograde.autograde_preprocessors = [ContainedExecute, SaveAutoGrades]
        self.config.HTMLExporter.sanitize_html = True
        if not reveal_tests:
            self.config.Autograde.autograde_preprocessors.append(ClearHiddenTests)
        sources.write(self.master, work / "source", name)
        self._run(GenerateAssignment)

    def grade(self, who: str, student: Student, feedback: Path) -> dict[str, Any]:
        """One row of the table. Also writes the student's feedback."""
        marks = dict.fromkeys(self.tasks, 0.0)
        notebook, notes = self._choose(student)
        if notebook:
            try:
                marks, stopped = self._autograde(notebook, feedback)
                notes += [f"{stopped} cell(s) crashed or ran out of time"] if stopped else []
            except NbGraderException:
                notes.append(f"nbgrader could not run {notebook.file}: see nbgrader.log")
                notebook = None
        note = "; ".join(notes)
        if not notebook:
            page = f'<meta charset="utf-8"><p>{self.name}: no marks; {html.escape(note)}.</p>\n'
            feedback.write_text(page, encoding="utf-8")
        return {
            "student": who,
            "assignment": self.name,
            "code marks": round(sum(marks.values())),
            "out of": sum(role(cell).points for cell in self.checks),
            **{f"task {i}": round(mark) for i, mark in enumerate(marks.values(), start=1)},
            "file": notebook.file if notebook else "",
            "note": note,
        }

    def _choose(self, student: Student) -> tuple[Notebook | None, list[str]]:
        """Of several copies, the one with most answers, and of those the newest."""
        copies = [notebook for notebook in student.notebooks if notebook.assignment == self.name]
        if not copies:
            return None, [*student.problems, "no notebook for this assignment"]
        *others, chosen = sorted(copies, key=lambda copy: (copy.attempts(self.name), copy.saved))
        return chosen, [*student.problems, *(f"{other.file} not graded" for other in others)]

    def _autograde(self, notebook: Notebook, feedback: Path) -> tuple[dict[str, float], int]:
        """The marks for each task, and how many cells had to be stopped."""
        # nbgrader reads names as glob patterns, so it is given a plain one.
        alias = uuid.uuid4().hex
        sources.write(self._with_true_checks(notebook), self.work / "submitted" / alias, self.name)
        self._run(Autograde, alias)
        feedback.write_bytes(self._feedback(alias))
        marks = dict.fromkeys(self.tasks, 0.0)
        with Gradebook(self._course(alias).db_url) as gradebook:
            for grade in gradebook.find_submission_notebook(self.name, self.name, alias).grades:
                marks[grade.name.split("-")[1]] += grade.score
        ran = nbformat.read(self.work / "autograded" / alias / self.name / f"{self.name}.ipynb", 4)
        errors = [error.ename for cell in ran.cells for error in cell.get("outputs", [])]
        return marks, errors.count(STOPPED)

    def _feedback(self, alias: str) -> bytes:
        """The page of marks and hints. Text that cannot be typeset must not cost the marks."""
        try:
            self._run(GenerateFeedback, alias)
        except NbGraderException:
            return b"<p>The notebook was marked, but its text could not be shown.</p>\n"
        page = (self.work / "feedback" / alias / self.name / f"{self.name}.html").read_bytes()
        # The template's only scripts fetch MathJax from the web, and feedback should open offline.
        return re.sub(rb"(?s)<script.*?</script>", b"", page)

    def _with_true_checks(self, notebook: Notebook) -> nbformat.NotebookNode:
        """The student's cells with the master's checks: in place if all are there, or else last."""
        setup = next(cell for cell in self.master.cells if role(cell).grade_id == "setup")
        checks = {role(cell).grade_id: cell for cell in self.checks}
        in_place = [c.grade_id for c in notebook.cells if c.grade_id in checks] == list(checks)
        preface = "These are the marks for code. The written questions are marked separately."
        cells = [new_markdown_cell(f"**{preface}**"), setup]
        for cell in notebook.cells:
            source = re.sub("(BEGIN|END) HIDDEN TESTS", "", cell.source)
            if cell.grade_id in checks:
                cells += [checks[cell.grade_id]] if in_place else []
            elif cell.kind == "markdown":
                headings = "\n".join(re.findall("^#+ .*", source, re.MULTILINE))
                text = headings if source in self.prose else PICTURE.sub("(a picture)", source)
                cells.append(new_markdown_cell(text))
            elif cell.kind == "code" and source.strip() != setup.source.strip():
                cells.append(new_code_cell(source))
        return new_notebook(cells=cells if in_place else cells + self.checks)

    def _course(self, alias: str) -> CourseDirectory:
        return CourseDirectory(root=str(self.work), assignment_id=self.name, student_id=alias)

    def _run(self, step: type, alias: str = "*") -> None:
        step(coursedir=self._course(alias), config=self.config.copy()).start()


def grade(
    folder: Path, output: Path, names: list[str] | None, timeout: int, reveal_tests: bool
) -> Table:
    """Grade the named assignments, or else every one that somebody handed in."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder (unpack an archive of the whole class first)")
    if output.resolve().is_relative_to(folder.resolve()):
        raise ValueError("the output must lie outside the folder of submissions")
    if timeout < 1:
        raise ValueError("the timeout must be at least 1 second")
    students = find_students(folder)
    if not students:
        raise ValueError(f"{folder} holds no submissions")
    found = {notebook.assignment for student in students.values() for notebook in student.notebooks}
    names = names or [name for name in sources.ASSIGNMENTS if name in found]
    if not names:
        raise ValueError(f"no notebook in {folder} is one of the assignments; try --assignment")

    output.mkdir(parents=True, exist_ok=True)
    logging.basicConfig(filename=output / "nbgrader.log", filemode="w", encoding="utf-8")
    rows = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        for name in dict.fromkeys(names):
            assignment = Assignment(name, Path(work, name), timeout, reveal_tests)
            for who, student in tqdm(students.items(), desc=name, disable=None):
                feedback = output / "feedback" / who / f"{name}.html"
                feedback.parent.mkdir(parents=True, exist_ok=True)
                rows.append(assignment.grade(who, student, feedback))
    table = Table(rows)
    # The byte-order mark makes Excel read accented names correctly.
    (output / "grades.part").write_text(table.to_csv(), encoding="utf-8-sig", errors="replace")
    (output / "grades.part").replace(output / "grades.csv")
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folder", type=Path, help="a notebook, zip archive or folder for each student")
    add("--output", type=Path, help="default: _build/grades/ and the folder's name")
    add("--assignment", action="append", choices=sources.ASSIGNMENTS, help="default: all found")
    add("--timeout", type=int, default=30, help="seconds for one cell (default: 30)")
    add("--reveal-tests", action="store_true", help="show the hidden tests in the feedback")
    options = parser.parse_args()
    folder = options.folder.resolve()
    output = options.output or sources.COURSE.parent / "_build" / "grades" / folder.name
    warnings.filterwarnings("ignore", module="nbgrader")  # About its own use of SQLAlchemy.
    try:
        table = grade(folder, output, options.assignment, options.timeout, options.reveal_tests)
    except (ValueError, OSError) as error:
        raise SystemExit(f"error: {error}") from None
    print(table.select("student", "assignment", "code marks", "out of", "note"))
    shown = "shows" if options.reveal_tests else "does not show"
    print(f"\nWrote {output / 'grades.csv'}, and feedback/ beside it, which {shown} hidden tests.")


if __name__ == "__main__":
    main()
