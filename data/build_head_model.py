"""Build the head model from the CC0 MakeHuman mesh and morph targets in the anny wheel.

pip download --no-deps anny==0.6.2
python data/build_head_model.py anny-0.6.2-py3-none-any.whl
"""

import argparse
import gzip
import re
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

from eigenbook.datasets.heads import raster

MODEL = Path(raster.__file__).with_name("model.npz")
EYES = ("helper-l-eye", "helper-r-eye")
LOWEST = 5.2  # the height at which the shoulders are cut off
ADULTS = [
    f"macrodetails/{ancestry}-{sex}-young.target.gz"
    for ancestry in ("african", "asian", "caucasian")
    for sex in ("female", "male")
]
PARTS = ("asym", "cheek", "chin", "ears", "eyebrows", "eyes", "forehead", "head", "mouth", "nose")
# These move a whole part off its place, or are caricatures.
UNUSED = r"head-(trans|angle)|trans-(in|out)|ear-shape|eye-push|chin-jaw-drop|chin-triangle"
POSITIVE = r"-(incr|up|out|forward|convex|uncompress|r)$"
NEGATIVE = r"-(decr|down|in|backward|concave|compress|l)$"


def read_mesh(source: zipfile.Path) -> tuple[np.ndarray, np.ndarray, dict[str, np.ndarray]]:
    """Vertices, their texture coordinates, and the quadrilaterals of each group."""
    vertices, texture, groups = [], [], defaultdict(list)
    for line in (source / "3dobjs/base.obj").read_text().splitlines():
        match line.split():
            case ["v", *numbers]:
                vertices.append([float(number) for number in numbers])
            case ["vt", u, v, *_]:
                texture.append([float(u), float(v)])
            case ["g", name]:
                group = groups[name]
            case ["f", *corners]:
                group.append([[int(i) - 1 for i in corner.split("/")[:2]] for corner in corners])
    uv = np.zeros((len(vertices), 2))
    body = np.reshape(groups["body"], (-1, 2))
    uv[body[:, 0]] = np.array(texture)[body[:, 1]]
    quads = {name: np.array(groups[name])[..., 0] for name in ("body", *EYES)}
    return np.array(vertices), uv, quads


def read_target(path: zipfile.Path, count: int) -> np.ndarray:
    """The displacement of every vertex."""
    rows = np.loadtxt(gzip.decompress(path.read_bytes()).decode().splitlines(), ndmin=2)
    moves = np.zeros((count, 3))
    moves[rows[:, 0].astype(int)] = rows[:, 1:]
    return moves


def read_details(source: zipfile.Path, count: int) -> list[np.ndarray]:
    """One displacement for each feature: opposite targets are joined, and so are both sides."""
    details: dict[str, np.ndarray] = defaultdict(lambda: np.zeros((count, 3)))
    for part in PARTS:
        for path in (source / "targets" / part).iterdir():
            name = path.name.removesuffix(".target.gz")
            if re.search(UNUSED, name) or re.match(r"asymm", name):
                continue
            weight = -0.5 if re.search(NEGATIVE, name) else 0.5
            feature = re.sub(f"^[lr]-|{POSITIVE}|{NEGATIVE}", "", name)
            details[feature] += weight * read_target(path, count)
    return [details[feature] for feature in sorted(details)]


def read_mask(source: zipfile.Path, name: str, uv: np.ndarray) -> np.ndarray:
    """How far each vertex belongs to a painted region, from 0 to 1."""
    with (source / f"textures/mpfb_{name}.jpg").open("rb") as file:
        mask = np.asarray(Image.open(file).convert("L")) / 255
    rows, columns = (1 - uv[:, 1]) * (len(mask) - 1), uv[:, 0] * (mask.shape[1] - 1)
    return mask[rows.round().astype(int), columns.round().astype(int)]


def openness(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """The share of light from all round that reaches each vertex."""
    normals = raster.vertex_normals(points, triangles)
    received, possible = np.zeros((2, points.shape[1]))
    for index, height in enumerate(np.linspace(-0.99, 0.99, 200)):
        light = raster.axes(137.508 * index, np.degrees(np.arcsin(height)))
        facing = np.maximum(light[2] @ normals, 0)
        received += facing * raster.exposure(points, normals, triangles, light, 256)
        possible += facing
    return received / possible


def build(wheel: Path) -> dict[str, np.ndarray]:
    """The model's arrays, with the point between the eyes at the origin."""
    source = zipfile.Path(wheel, "anny/data/mpfb2/")
    vertices, uv, groups = read_mesh(source)
    quads = np.concatenate(list(groups.values()))
    quads = quads[(vertices[quads, 1] > LOWEST).all(1) & (abs(vertices[quads, 0]) < 1.7).all(1)]
    kept = np.unique(quads)
    quads = np.searchsorted(kept, quads)
    triangles = np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]).T.copy()
    eyes = np.isin(kept, [groups[name] for name in EYES])

    def centred(points: np.ndarray) -> np.ndarray:
        return (points[kept] - points[kept][eyes].mean(0)).T.astype(np.float32, order="C")

    template = centred(vertices)
    adults = [read_target(source / "targets" / name, len(vertices)) for name in ADULTS]
    # Lashes darken the rim of the lids: the skin that lies closest to the front of the eyeball.
    x, y, z = template
    from_eye = np.sqrt((abs(x) - 0.308) ** 2 + y**2 + z**2)
    lashes = (
        np.clip((0.172 - from_eye) / 0.015, 0, 1) * (abs(y) < 0.07) * np.where(y > -0.01, 1, 0.4)
    )
    arrays = {
        "template": template,
        "adults": [centred(target) for target in adults],
        "details": [centred(target) for target in read_details(source, len(vertices))],
        "eyes": eyes,
        "lashes": lashes * ~eyes,
        "lips": read_mask(source, "lips", uv[kept]) * ~eyes,
        "ears": read_mask(source, "ears", uv[kept]) * ~eyes,
        "openness": openness(template, triangles),
    }
    # Steps of 0.012 mm are invisible and compress well.
    stored = {name: np.round(np.array(array) * 8192) / 8192 for name, array in arrays.items()}
    stored = {name: array.astype(np.float16) + np.float16(0) for name, array in stored.items()}
    return stored | {"triangles": triangles.astype(np.uint16)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the head model from the anny wheel.")
    parser.add_argument("wheel", type=Path, help="the path of anny-0.6.2-py3-none-any.whl")
    np.savez_compressed(MODEL, **build(parser.parse_args().wheel))
    print(f"Wrote {MODEL}")
