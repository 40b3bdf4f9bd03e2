"""Finds each student's notebooks in a folder, however they were named or packed. Only reads."""

import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import IO

import sources

MAX_BYTES = 200_000_000
ASSIGNMENT_IN_NAME = re.compile(r"assignment[ _-]*\d(-\d$)?(?!\d)", re.IGNORECASE)
RETURNS = re.compile(r"(^|:) *\t*return\b", re.MULTILINE)
FILE_ENDING = re.compile(r"(-copy\d+| ?\(\d+\))*(\.ipynb)?\.\w+$", re.IGNORECASE)


@dataclass
class Cell:
    """All that is taken from a student's cell. Outputs and other metadata are never trusted."""

    kind: str
    source: str
    grade_id: str


@dataclass
class Notebook:
    file: str
    saved: tuple[int, ...]
    cells: list[Cell]

    @cached_property
    def assignment(self) -> str | None:
        """The assignment with most tasks here: a student may reuse a function from another."""
        found = {
            name: sum(bool(self._answers_to(task)) for task in sources.tasks(name))
            for name in sources.ASSIGNMENTS
        }
        return max(found, key=found.__getitem__) if any(found.values()) else None

    def attempts(self, name: str) -> int:
        """How many of an assignment's tasks have an answer that returns something."""
        return sum(any(map(RETURNS.search, self._answers_to(task))) for task in sources.tasks(name))

    def _answers_to(self, task: str) -> list[str]:
        code = [cell for cell in self.cells if cell.kind == "code"]
        return [c.source for c in code if c.grade_id == task or f"def {task}(" in c.source]


@dataclass
class Student:
    notebooks: list[Notebook] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def read(self, file: str, saved: tuple[int, ...], stream: IO[bytes]) -> None:
        """Keep the notebook, or say why it cannot be read."""
        content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            self.problems.append(f"{file} is larger than {MAX_BYTES // 10**6} MB")
            return
        try:
            cells = [_cell(cell) for cell in json.loads(content)["cells"]]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.problems.append(f"{file} is not a readable notebook")
        else:
            self.notebooks.append(Notebook(file, saved, cells))


def find_students(folder: Path) -> dict[str, Student]:
    """Each file, zip archive or folder is one student's, and is named after them."""
    students: dict[str, Student] = defaultdict(Student)
    for entry in _entries(folder):
        student = students[_student_name(entry)]
        for path in sorted(entry.rglob("*")) if entry.is_dir() else [entry]:
            file = path.relative_to(folder).as_posix()
            if not path.is_file() or _is_clutter(file):
                continue
            try:
                if path.suffix.lower() == ".zip":
                    _read_archive(student, file, path)
                elif _is_notebook(file):
                    with path.open("rb") as stream:
                        saved = datetime.fromtimestamp(path.stat().st_mtime).timetuple()[:6]
                        student.read(file, saved, stream)
            except Exception as error:  # A damaged archive can raise almost anything.
                student.problems.append(f"{file} cannot be opened ({error})")
    return dict(sorted(students.items()))


def _entries(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and ASSIGNMENT_IN_NAME.fullmatch(entry.name):
            yield from _entries(entry)
        elif not _is_clutter(entry.name):
            yield entry


def _student_name(entry: Path) -> str:
    name = entry.name if entry.is_dir() else FILE_ENDING.sub("", entry.name)
    return ASSIGNMENT_IN_NAME.sub("", name).strip(" _-.") or entry.name


def _read_archive(student: Student, file: str, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if _is_notebook(member.filename) and not _is_clutter(member.filename):
                with archive.open(member) as stream:
                    student.read(f"{file}/{member.filename}", member.date_time, stream)


def _is_notebook(file: str) -> bool:
    # Browsers and mail programs add .txt or .json to a notebook's name.
    return re.search(r"(?i)\.(ipynb(\.txt)?|json)$", file) is not None


def _is_clutter(file: str) -> bool:
    clutter = r"(^|/)(\.[^./]|(__MACOSX|Thumbs\.db|desktop\.ini|checking\.py)(/|$))"
    return re.search(clutter, file) is not None


def _cell(cell: dict) -> Cell:
    source = "".join(cell.get("source") or "").encode(errors="replace").decode()
    try:
        grade_id = str(cell["metadata"]["nbgrader"]["grade_id"])
    except (KeyError, TypeError):
        grade_id = ""
    return Cell(cell["cell_type"], source, grade_id)
