"""A table of results that prints in a shell, displays in a notebook and saves as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np


class Table:
    """Rows of named cells. Numbers are shown to `decimals` places and saved to six digits.

    Examples
    --------
    >>> table = Table([{"method": "rotation", "rate": 77.31}, {"method": "blend", "rate": 87.2}])
    >>> print(table)
    method    rate
    rotation  77.3
    blend     87.2
    >>> table.where(method="blend").only("rate")
    87.2
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], caption: str = "", decimals: int = 1):
        self.rows = [dict(row) for row in rows]
        self.caption = caption
        self.decimals = decimals

    @property
    def columns(self) -> list[str]:
        """The column names, in order of first appearance."""
        return list(dict.fromkeys(name for row in self.rows for name in row))

    def __getitem__(self, column: str) -> np.ndarray:
        return np.array([row[column] for row in self.rows])

    def where(self, **wanted: Any) -> "Table":
        """The rows whose cells have the wanted values."""
        rows = [row for row in self.rows if all(row.get(k) == v for k, v in wanted.items())]
        return Table(rows, self.caption, self.decimals)

    def select(self, *columns: str) -> "Table":
        """The named columns."""
        rows = [{name: row.get(name, "") for name in columns} for row in self.rows]
        return Table(rows, self.caption, self.decimals)

    def only(self, column: str) -> Any:
        """One cell of a table that has one row."""
        (row,) = self.rows
        return row[column]

    def to_csv(self) -> str:
        """The table as CSV, in which no text can be taken for a spreadsheet formula."""
        text = io.StringIO()
        cells = self._cells("{:.6}", r"^(?=[=+\-@\t\r])", "'")
        csv.writer(text, lineterminator="\n").writerows(cells)
        return text.getvalue()

    @classmethod
    def from_csv(cls, text: str, caption: str = "") -> "Table":
        """Read what `to_csv` wrote."""
        rows = csv.DictReader(io.StringIO(text))
        return cls(({name: _parse(cell) for name, cell in row.items()} for row in rows), caption)

    def __repr__(self) -> str:
        cells = self._cells(f"{{:.{self.decimals}f}}")
        widths = [max(map(len, column)) for column in zip(*cells)]
        pads = [str.rjust if numeric else str.ljust for numeric in self._numeric()]
        lines = ["  ".join(pad(c, w) for pad, c, w in zip(pads, row, widths)) for row in cells]
        return "\n".join(line.rstrip() for line in [self.caption, *lines] if line)

    def _repr_markdown_(self) -> str:
        header, *body = self._cells(f"{{:.{self.decimals}f}}", r"(?=[\\`*_<>|&$\[\]{}])", r"\\")
        rule = ["--:" if numeric else ":--" for numeric in self._numeric()]
        lines = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *body])
        return f"{lines}\n\n{self.caption}".strip()

    def _numeric(self) -> list[bool]:
        return [any(isinstance(row.get(name), Real) for row in self.rows) for name in self.columns]

    def _cells(self, real_format: str, unsafe: str = "^$", escape: str = "") -> list[list[str]]:
        def show(cell: Any) -> str:
            if isinstance(cell, Real):
                return str(cell) if isinstance(cell, Integral) else real_format.format(cell)
            return re.sub(unsafe, escape, str(cell))

        columns = self.columns
        body = [[row.get(name, "") for name in columns] for row in self.rows]
        return [[show(cell) for cell in row] for row in [columns, *body]]


def _parse(cell: str) -> int | float | str:
    for number in (int, float):
        try:
            return number(cell)
        except ValueError:
            continue
    return re.sub(r"^'(?=[=+\-@\t\r])", "", cell)
