"""Render the sample folder: six heads, thirteen yaws and three lights, with a manifest.

python data/build_sample.py
"""

from pathlib import Path

import numpy as np
from PIL import Image

from eigenbook.datasets import render_heads

PERSONS = dict(zip(range(200, 206), "ABCDEF"))  # none of them is in "heads" or "heads-sweep"
LIGHTS = {"left": (-40, 10), "front": (0, 20), "right": (40, 10)}


def build(folder: Path) -> None:
    data = render_heads(list(PERSONS), range(-60, 61, 10), list(LIGHTS.values()), size=40)
    assert data.light is not None
    rows = ["file,identity,pose,light"]
    for image, number, yaw, lamp in zip(data.images, data.identity, data.pose, data.light):
        person, light = PERSONS[number], list(LIGHTS)[lamp]
        file = f"{person}/{light}_{yaw:.0f}.png"
        (folder / person).mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.round(255 * image).astype(np.uint8)).save(folder / file, optimize=True)
        rows.append(f"{file},{person},{yaw:.0f},{light}")
    (folder / "manifest.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")


if __name__ == "__main__":
    build(Path(__file__).with_name("sample"))
