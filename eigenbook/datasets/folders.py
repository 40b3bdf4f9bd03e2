"""The files of a folder, and the labels that a manifest or a layout gives them."""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

SYSTEM_FILE = re.compile(r"(\.|~\$).*|__MACOSX|@eaDir|e?h?thumbs\.db|desktop\.ini|Icon\r", re.I)
DOCUMENT = re.compile(r".*(\.(txt|md|pdf|info|log|csv|xlsx?|ods|py|ipynb)|readme|licen[cs]e)", re.I)
IMAGE = re.compile(r".*\.(jpe?g|png|p[bgpn]m|tiff?|bmp|gif|webp|hei[cf])", re.I)


class Entry(NamedTuple):
    """One image and its labels. `file` is relative to the folder, with forward slashes."""

    file: str
    identity: str
    pose: float
    light: str | None = None


def list_files(folder: Path) -> list[str]:
    """Every file in and below a folder, but for system files, with 2.jpg before 10.jpg."""

    def fail(error: OSError) -> None:
        raise ValueError(f"{error.filename} cannot be read: {error.strerror}.")

    files = []
    for parent, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        here = Path(parent)
        folders[:] = [
            name
            for name in folders
            if not SYSTEM_FILE.fullmatch(name)
            and not here.resolve().is_relative_to((here / name).resolve())  # a link back up
        ]
        inside = here.relative_to(folder)
        files += [(inside / name).as_posix() for name in names if not SYSTEM_FILE.fullmatch(name)]
    return sorted(files, key=_numeric_order)


def warn_of_unused(files: Sequence[str], reason: str) -> None:
    """Name the files, other than documents, that are left out."""
    if unused := [file for file in files if not DOCUMENT.fullmatch(file)]:
        names = ", ".join(unused[:5]) + (", ..." if len(unused) > 5 else "")
        warnings.warn(f"Left out {len(unused)} file(s) {reason}: {names}", stacklevel=4)


def parse_pose(text: str, where: str) -> float:
    """A number as people type it: with a decimal comma, a true minus sign or a degree sign."""
    plain = normalize("NFKC", text).replace(",", ".").replace("\N{MINUS SIGN}", "-").strip(" °")
    if not re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d\d?)?", plain, re.I):
        raise ValueError(f"{where}: the pose {text!r} is not a number.")
    return float(plain)


def as_labels(texts: Sequence[str]) -> np.ndarray:
    """Whole numbers if all the labels are, and stay distinct as numbers; otherwise text."""
    whole = {text: re.fullmatch(r"([+-]?\d{1,18})([.,]0+)?", text) for text in set(texts)}
    numbers = {text: int(match[1]) for text, match in whole.items() if match}
    if len(set(numbers.values())) == len(whole):
        return np.array([numbers[text] for text in texts])
    return np.array(texts)


def _numeric_order(name: str) -> tuple[list[int | str], str]:
    parts = re.split(r"(\d+)", name.casefold())
    return [int(part) if part.isdecimal() else part for part in parts], name
