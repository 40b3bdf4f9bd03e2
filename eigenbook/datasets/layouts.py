"""Labels from file names: a regular expression with named groups, and presets of it."""

import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from .folders import IMAGE, Entry, parse_pose, warn_of_unused
from .images import MAX_IMAGE_PIXELS, Box

PIE_CAMERAS, PIE_FIRST_FILE, PIE_FLASHES = (5, 7, 9, 27, 29), 16, 21

Groups = dict[str, str]


@dataclass(frozen=True)
class Layout:
    """A way of naming files.

    Attributes
    ----------
    pattern : str
        Matches the whole of a file's name, with or without its extension and parent folders.
    labels : callable
        Turns the named groups into the identity, pose and light, if they are not those already.
    skip, skipped : str
        A pattern for the images that are left out on purpose, and what they are.
    """

    pattern: str
    labels: Callable[[Groups], Groups] = dict
    skip: str = ""
    skipped: str = ""

    @classmethod
    def from_pattern(cls, pattern: str) -> "Layout":
        """A preset by its name, or a checked regular expression."""
        if pattern in PRESETS:
            return PRESETS[pattern]
        try:
            groups = set(re.compile(pattern).groupindex)
        except re.error as error:
            raise ValueError(f"The pattern {pattern} is no regular expression: {error}.") from error
        if "pose" not in groups or groups - {"identity", "pose", "light"}:
            raise ValueError(
                f"The pattern {pattern} must be one of {', '.join(PRESETS)}, or have the group "
                "(?P<pose>...), and besides it only (?P<identity>...) and (?P<light>...)."
            )
        return cls(pattern)

    def entries(self, folder: Path, files: Sequence[str]) -> list[Entry]:
        """The files that match, in order of identity, pose and name."""
        skipped = {file for file in files if self.skip and _match(self.skip, file)}
        matches = {file: _match(self.pattern, file) for file in files if file not in skipped}
        entries, first_spelling = [], dict[str, tuple[str, str]]()
        for file, match in matches.items():
            if match:
                labels = self.labels(match.groupdict(""))
                pose = parse_pose(labels["pose"], str(folder / file))
                identity = labels.get("identity", "0")
                other, seen = first_spelling.setdefault(identity.casefold(), (identity, file))
                if other != identity:
                    raise ValueError(
                        f"{folder / file}: the identity {identity!r} is spelt {other!r} in {seen}."
                    )
                entries.append(Entry(file, identity, pose, labels.get("light")))
        if not entries:
            example = next(filter(IMAGE.fullmatch, files))
            raise ValueError(
                f"No image in {folder} matches {self.pattern} from the start of its name to the "
                f"end. The first is called {example}."
            )
        if skipped:
            logging.getLogger(__name__).info("Skipped %d images: %s.", len(skipped), self.skipped)
        warn_of_unused([file for file in matches if not matches[file]], "with other names")
        rank = {name: n for n, name in enumerate(dict.fromkeys(e.identity for e in entries))}
        return sorted(entries, key=lambda entry: (rank[entry.identity], entry.pose))


def _match(pattern: str, file: str) -> re.Match[str] | None:
    parts = normalize("NFC", file).split("/") if IMAGE.fullmatch(file) else []
    for depth in range(1, len(parts) + 1):
        name = "/".join(parts[-depth:])
        for candidate in (name.rpartition(".")[0], name):
            if match := re.fullmatch(pattern, candidate, re.I):
                return match
    return None


def _pie_labels(groups: Groups) -> Groups:
    camera, flash = divmod(int(groups["number"]) - PIE_FIRST_FILE, PIE_FLASHES)
    return {"identity": groups["identity"], "pose": str(PIE_CAMERAS[camera]), "light": str(flash)}


PRESETS = {
    "yaleb": Layout(
        r"yaleB(?P<identity>\d+)_P(?P<pose>\d+)(?P<light>A[+-]\d+E[+-]\d+)",
        skip=r"yaleB\d+_P\d+_Ambient",
        skipped="those taken in ambient light",
    ),
    "facepix": Layout(r"(?:Clip)?(?P<identity>\d\d?)(?:_pose_|\((?=.*\)))(?P<pose>[+-]?\d+)\)?"),
    "pointing04": Layout(
        r"person(?P<identity>\d\d)\d{3}[+-]\d+(?P<pose>[+-]\d+)",
        skip=r"Front/personne.*",
        skipped="the repeats in Front/",
    ),
    "pie": Layout(
        r"(?P<identity>\d+)/(?P<number>1[6-9]|[2-9]\d|1[01]\d|120)",
        _pie_labels,
        skip=r"38/\d+|\d+/(\d|1[0-5]|12[1-9]|1[3-9]\d)",
        skipped="person 38, who lacks six, and all but files 16 to 120, the flash series",
    ),
}


def recognise(folder: Path, files: Sequence[str]) -> str:
    """The preset that most of the images' names follow."""
    images = list(filter(IMAGE.fullmatch, files))
    for name, layout in PRESETS.items():
        plain = name != "pie" or folder.name.casefold() == "pie"  # 3/17.jpg could be anything
        if plain and 2 * sum(bool(_match(layout.pattern, file)) for file in images) >= len(images):
            return name
    raise ValueError(
        f"{folder} has no manifest.csv, and names such as {images[0]} follow no known layout. "
        "Add a manifest.csv with the columns file, identity and pose, or give a pattern such as "
        r"'(?P<identity>\w+)_(?P<pose>-?\d+)' for ada_-30.jpg."
    )


def face_box(image: Path) -> Box:
    """Pointing'04's crop: a square round the face, 1.2 times the longer side of its box."""
    note = image.with_suffix(".txt")
    try:
        x, y, width, height = map(int, note.read_bytes().split()[-4:])
    except (OSError, ValueError) as error:
        raise ValueError(f"{note} should end with the face's x, y, width and height.") from error
    side = round(1.2 * max(width, height))
    if min(width, height) < 1 or side**2 > MAX_IMAGE_PIXELS:
        raise ValueError(f"{note}: a face cannot be {width} x {height} pixels.")
    left, top = x - side // 2, y - side // 2
    return left, top, left + side, top + side
