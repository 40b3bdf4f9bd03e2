"""One person's shape and colouring, drawn from the head model.

Lengths are in decimetres from the point between the eyes: x across, y up, z forwards.
"""

from functools import cache
from pathlib import Path

import numpy as np

from .raster import unit, vertex_normals

SKULL_CENTRE = np.array([[0], [0.1], [-0.7]], dtype=np.float32)


@cache
def model() -> dict[str, np.ndarray]:
    """The arrays that data/build_head_model.py stores."""
    with np.load(Path(__file__).with_name("model.npz")) as stored:
        return {
            name: array.astype(np.float32 if array.dtype.kind == "f" else int)
            for name, array in stored.items()
        }


def _ramp(value: np.ndarray, softness: float) -> np.ndarray:
    """A step from 0 to 1 as the value passes zero, spread over `softness`."""
    return np.clip(value / softness + 0.5, 0, 1)


def _mix(under: np.ndarray | float, over: np.ndarray | float, cover: np.ndarray) -> np.ndarray:
    return under + (over - under) * cover


def _mottle(rng: np.random.Generator, points: np.ndarray, frequency: float) -> np.ndarray:
    """A smooth random function of position, with variance one."""
    waves = rng.normal(0, frequency, (18, 3)) @ points + rng.uniform(0, 2 * np.pi, (18, 1))
    return np.sin(waves).sum(axis=0) / 3


class Person:
    """The head with this number: its mesh, and what is painted on it."""

    def __init__(self, number: int) -> None:
        rng, head = np.random.default_rng(number), model()
        x, y, z = template = head["template"]
        male = rng.random() < 0.5
        maleness = rng.uniform(0.75, 1) if male else rng.uniform(0, 0.25)
        ancestry = rng.dirichlet([0.5, 0.5, 0.5])
        blend = np.outer(ancestry, [1 - maleness, maleness]).ravel()
        details = rng.normal(0, 0.2, len(head["details"])).clip(-0.4, 0.4)
        points = template + np.tensordot(blend, head["adults"], 1)
        points += np.tensordot(details.astype(np.float32), head["details"], 1)

        tone = float(ancestry @ [0.2, 0.42, 0.5] * rng.uniform(0.85, 1.15))
        self.hair = tone * 0.05 + float(rng.uniform(0, 0.75) ** 3 * tone * ancestry[2])
        self.iris = 0.025 + float(rng.uniform(0, 0.14) * ancestry[2])
        self.brow_height, self.brow_arch = rng.uniform(0.14, 0.19), rng.uniform(0.4, 1.0)
        self.brow_width = rng.uniform(0.022, 0.036) + 0.014 * maleness
        self.brow_cover, self.shirt = rng.uniform(0.7, 0.95), rng.uniform(0.03, 0.4)
        self.shine = rng.uniform(0.03, 0.09)

        # The hairline's height, from the middle of the forehead round to the nape.
        around = np.degrees(np.abs(np.arctan2(x, z - SKULL_CENTRE[2])))
        front = rng.uniform(0.58, 0.8) if male else rng.uniform(0.52, 0.72)
        temple = front + (rng.uniform(-0.05, 0.1) if male else -0.12)
        nape = -0.65 if male else rng.uniform(-1.1, -0.7)
        heights = [front, temple, 0.25, -0.05 - 0.15 * maleness, 0.05, -0.05, nape + 0.15, nape]
        hairline = np.interp(around, [0, 38, 58, 76, 88, 104, 125, 180], heights)
        hairline += rng.normal(0, 0.12) * x * (z > -0.4) + 0.02 * _mottle(rng, template, 6)
        scalp = np.minimum(y - hairline, 0.3 - head["ears"]) - head["ears"] * 0.1
        volume = rng.uniform(0.04, 0.12) if male else rng.uniform(0.08, 0.17)
        lift = volume * np.sin(np.pi / 2 * np.clip(scalp / 0.3, 0, 1))
        points += unit(template - SKULL_CENTRE) * lift * (1 + 0.15 * _mottle(rng, template, 3))

        skin = tone * (1 + 0.04 * _mottle(rng, template, 3) + 0.02 * _mottle(rng, template, 12))
        jaw = _ramp(-0.58 - y + 0.5 * np.maximum(np.abs(x) - 0.45, 0), 0.18)
        jaw *= _ramp(y + 1.22 - 0.7 * np.maximum(-0.3 - z, 0), 0.2) * _ramp(z + 0.7, 0.2)
        stubble = male * rng.choice([0.05, 0.1, 0.25, 0.45])
        skin = _mix(skin, self.hair, stubble * jaw)
        skin = _mix(skin, tone * (rng.uniform(0.4, 0.6) + 0.1 * maleness), head["lips"])
        skin = _mix(skin, 0.02, (0.9 - 0.2 * maleness) * head["lashes"])

        self.triangles = head["triangles"]
        self.points = points.astype(np.float32)
        self.normals = vertex_normals(self.points, self.triangles)
        paint = [*template, skin, scalp, head["eyes"]]
        self.surface = np.column_stack([*self.normals, head["openness"], *paint]).astype(np.float32)

    def albedo(self, paint: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Matt and glossy reflectance, from the last six columns of `surface` at each pixel."""
        x, y, z, skin, scalp, eye = paint
        side = np.abs(x)
        along = side - 0.33
        arch = self.brow_height + 0.02 - self.brow_arch * along**2
        taper = np.clip((0.6 - side) / 0.2, 0, 1)
        brow = _ramp(self.brow_width * taper - np.abs(y - arch), 0.035)
        brow *= _ramp(side - 0.1, 0.08) * _ramp(0.56 - side, 0.08) * (z > -0.3)
        matt = _mix(skin, self.hair * 0.7, brow * self.brow_cover)

        comb = np.arctan2(x, 1.6 - y + 0.5 * z) + 0.4 * np.arctan2(z + 0.7, 1.6 - y)
        strands = np.sin(70 * comb + 3 * np.sin(23 * comb + 2 * y)) * np.sin(41 * comb + 3 * z)
        hair = _ramp(scalp + 0.015 * strands, 0.07)
        matt = _mix(matt, self.hair * (1 + 0.35 * strands), hair)
        shirt = _ramp(-1.77 - 0.35 * z - y, 0.03)
        matt = _mix(matt, self.shirt, shirt)

        radius = np.sqrt((side - 0.308) ** 2 + y**2)
        iris = _mix(0.005, self.iris, _ramp(radius - 0.024, 0.01))
        matt = _mix(matt, _mix(iris, 0.65, _ramp(radius - 0.056, 0.012)), eye)
        return matt, self.shine * (1 - shirt) * (1 - hair * (0.7 - 0.25 * strands))
