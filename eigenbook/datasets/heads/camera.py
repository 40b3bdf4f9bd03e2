"""Light a person and take the photographs."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from .person import Person
from .raster import axes, exposure, project, rasterise, unit

# The point in the middle of the picture and the picture's width, in decimetres.
CROPS = {"head": ((0, -0.05, -0.6), 3.0), "face": ((0, -0.33, 0.0), 1.45)}
GAMMA = 2.2


def _scenes(
    person: Person, yaws: np.ndarray, lights: np.ndarray | None, pitch: float, crop: str, size: int
) -> Iterator[tuple[list[float], np.ndarray]]:
    """The angles that name each view and light, and the radiance that reaches the camera."""
    centre, width = CROPS[crop]
    points = person.points - np.array(centre, dtype=np.float32)[:, None]
    if lights is None:
        ambient, strength, backdrop = 0.3, 0.9, 0.8
    else:
        ambient, strength, backdrop = 0.04, 1.3, 0.03
        frames = [axes(*light) for light in lights]
        directions = np.array(frames)[:, 2]
        mesh = points, person.normals, person.triangles
        reached = np.column_stack([exposure(*mesh, frame, max(size, 72)) for frame in frames])

    for yaw in yaws:
        view = axes(-yaw, -pitch)
        pixels, spread = rasterise(project(points, view, width, size), person.triangles, size)
        surface = np.ascontiguousarray((spread @ person.surface).T)
        normals, openness = unit(surface[:3]), surface[3]
        matt, gloss = person.albedo(surface[4:])
        if lights is None:
            directions, lit = axes(0, 15)[2:] @ view, np.sqrt(openness)[None]
        else:
            lit = (spread @ reached).T
        for index, direction in enumerate(directions):
            facing = np.maximum(direction @ normals, 0) * lit[index] * strength
            highlight = np.maximum(unit(direction + view[2]) @ normals, 0.3) ** 24
            scene = np.full(size * size, backdrop, dtype=np.float32)
            scene[pixels] = matt * (ambient * openness + facing) + gloss * highlight * facing
            yield [yaw, pitch, *([] if lights is None else lights[index])], scene.reshape(size, -1)


def photograph(
    number: int,
    yaws: np.ndarray,
    lights: np.ndarray | None,
    size: int,
    crop: str,
    pitch: float,
    noise: float,
    misalignment: float,
    seed: int,
) -> np.ndarray:
    """One person under every yaw and light, as uint8 of shape (yaws * lights, size, size)."""
    oversampling = 3 if size < 64 else 2
    fine, images = oversampling * size, []
    for angles, scene in _scenes(Person(number), yaws, lights, pitch, crop, fine):
        # Seeding by what the image shows makes it the same whatever else is rendered.
        name = np.round(np.array(angles) * 1000).astype(int) % 360_000
        rng = np.random.default_rng([seed, number, *name.tolist()])
        down, across, roll, zoom = rng.normal(0, misalignment, 4)
        cos, sin = np.cos(roll), np.sin(roll)
        warp = oversampling * np.exp(zoom) * np.array([[cos, -sin], [sin, cos]])
        offset = (fine - 1) / 2 + fine * np.array([down, across]) - warp.sum(1) * (size - 1) / 2
        blurred = ndimage.gaussian_filter(scene, 0.35 * oversampling, mode="nearest")
        image = ndimage.affine_transform(blurred, warp, offset, (size, size), None, 1, "nearest")
        image = image ** (1 / GAMMA) + rng.normal(0, noise, image.shape)
        images.append(np.round(255 * image.clip(0, 1)).astype(np.uint8))
    return np.array(images)
