"""Labels from a manifest.csv, however a spreadsheet or a person wrote it."""

import csv
import io
import posixpath
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from .folders import Entry, parse_pose, warn_of_unused

REQUIRED = ("file", "identity", "pose")


def read_manifest(manifest: Path, files: Sequence[str]) -> list[Entry]:
    """The entries, in the manifest's order. `files` are those of the manifest's folder."""
    spellings: dict[str, list[str]] = {}
    for file in files:
        spellings.setdefault(_folded(file), []).append(file)

    entries, row_of, first_spelling = [], dict[str, int](), dict[str, tuple[str, int]]()
    for number, cells in _rows(manifest):
        where = f"{manifest}, row {number}"
        typed = posixpath.normpath(cells["file"].replace("\\", "/"))
        found = spellings.get(_folded(typed), [])
        if len(found) != 1 and typed not in found:
            cause = f"could be any of {found}" if found else "is not in the manifest's folder"
            raise ValueError(f"{where}: the file {cells['file']!r} {cause}.")
        file = typed if typed in found else found[0]
        if row_of.setdefault(file, number) != number:
            raise ValueError(f"{where}: {file} is already listed in row {row_of[file]}.")
        identity = cells["identity"]
        other, row = first_spelling.setdefault(_folded(identity), (identity, number))
        if other != identity:
            raise ValueError(f"{where}: the identity {identity!r} is spelt {other!r} in row {row}.")
        entries.append(Entry(file, identity, parse_pose(cells["pose"], where), cells.get("light")))
    if not entries:
        raise ValueError(f"{manifest} lists no images below its header.")
    warn_of_unused([file for file in files if file not in row_of], f"not listed in {manifest}")
    return entries


def _rows(manifest: Path) -> list[tuple[int, dict[str, str]]]:
    """Each row's number, as a spreadsheet shows it, and its cells by column."""
    try:
        text = manifest.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(f"{manifest}, row {line}: not UTF-8. Save it as 'CSV UTF-8'.") from error

    table, start = _find_header(manifest, text)
    header = [cell.casefold() for cell in table[start]]
    while not header[-1]:
        header.pop()
    columns = [name for name in (*REQUIRED, "light") if name in header]
    if repeated := [name for name in columns if header.count(name) > 1]:
        raise ValueError(f"{manifest}, row {start + 1}: two columns are called {repeated[0]}.")

    body = [(number, row) for number, row in enumerate(table, 1) if number > start + 1 and any(row)]
    rows = [(number, dict(zip(header, row))) for number, row in body]
    if not any(cells.get("light") for _, cells in rows):
        columns = list(REQUIRED)
    for (number, row), (_, cells) in zip(body, rows):
        if any(row[len(header) :]):
            raise ValueError(
                f"{manifest}, row {number}: more cells than the header has columns. "
                "Put quotes round a cell that holds the separator, such as a decimal comma."
            )
        if empty := [name for name in columns if not cells.get(name)]:
            raise ValueError(f"{manifest}, row {number}: the {empty[0]} is missing.")
    return [(number, {name: cells[name] for name in columns}) for number, cells in rows]


def _find_header(manifest: Path, text: str) -> tuple[list[list[str]], int]:
    """The table, split by the separator that reveals a header, and the header's index."""
    missing, closest = list(REQUIRED), 0
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            table = [[" ".join(normalize("NFC", cell).split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise ValueError(f"{manifest}, row {reader.line_num}: {error}.") from error
        for index, row in enumerate(table):
            absent = [name for name in REQUIRED if name not in map(str.casefold, row)]
            if not absent:
                return table, index
            if len(absent) < len(missing):
                missing, closest = absent, index
    raise ValueError(
        f"{manifest}, row {closest + 1}: the header has no column {' or '.join(missing)}. "
        "It needs file, identity and pose, separated by commas, semicolons or tabs."
    )


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".")
