"""Tables that were measured on real photographs, which a reader may not have."""

from pathlib import Path

from ..experiments.table import Table


def recorded(name: str, folder: str | Path = "../data/results") -> Table:
    """A recorded table, captioned with its command. `folder` is as seen from a chapter."""
    header, text = Path(folder, f"{name}.csv").read_text(encoding="utf-8").split("\n", 1)
    command = header.removeprefix("# ")
    return Table.from_csv(text, caption=f"Recorded on real photographs by `{command}`.")
