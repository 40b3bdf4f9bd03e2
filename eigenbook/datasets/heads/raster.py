"""Which point of a triangle mesh each pixel sees, and which vertices a light reaches."""

import numpy as np
from scipy import sparse


def axes(azimuth: float, elevation: float) -> np.ndarray:
    """Rows right, up and towards a viewer who stands in this direction (degrees) from the head."""
    a, e = np.radians([azimuth, elevation])
    right = [np.cos(a), 0, -np.sin(a)]
    up = [-np.sin(a) * np.sin(e), np.cos(e), -np.cos(a) * np.sin(e)]
    towards = [np.sin(a) * np.cos(e), np.sin(e), np.cos(a) * np.cos(e)]
    return np.array([right, up, towards], dtype=np.float32)


def unit(vectors: np.ndarray) -> np.ndarray:
    """The columns, scaled to length one."""
    return vectors / np.sqrt((vectors**2).sum(axis=0) + 1e-20)


def vertex_normals(points: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Area-weighted unit normals, (3, vertices), of points (3, vertices) and triangles (3, t)."""
    a, b, c = (points[:, corner] for corner in triangles)
    facets = np.tile(np.cross(b - a, c - a, axis=0), 3)
    sums = [np.bincount(triangles.ravel(), part, points.shape[1]) for part in facets]
    return unit(np.array(sums, dtype=np.float32))


def project(points: np.ndarray, view: np.ndarray, width: float, size: int) -> np.ndarray:
    """Column, row and nearness, in pixels, in an image `width` across and centred on the origin."""
    x, y, z = view @ points * np.float32(size / width)
    middle = (size - 1) / 2
    return np.array([middle + x, middle - y, z])


def _fragments(screen: np.ndarray, triangles: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Pixel, nearness, corners and barycentric weights wherever a front face covers a pixel."""
    x, y = screen[0].take(triangles), screen[1].take(triangles)
    left, top = np.maximum(np.ceil(x.min(0)), 0), np.maximum(np.ceil(y.min(0)), 0)
    wide = np.minimum(np.floor(x.max(0)), size - 1) - left + 1
    high = np.minimum(np.floor(y.max(0)), size - 1) - top + 1
    area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0])
    faces = np.flatnonzero((area < 0) & (wide > 0) & (high > 0))

    # Try every pixel of each face's bounding box.
    counts = (wide * high)[faces].astype(int)
    face = np.repeat(faces, counts)
    place = (np.arange(len(face)) - np.repeat(counts.cumsum() - counts, counts)).astype(np.float32)
    wide = wide[face]
    down = np.floor(place / wide)
    column, row = left[face] + place - down * wide, top[face] + down
    x, y = x.take(face, axis=1) - column, y.take(face, axis=1) - row
    # Two faces compute their common edge from the same products, so no pixel falls between them.
    parts = np.array([x[i] * y[j] - x[j] * y[i] for i, j in ((1, 2), (2, 0), (0, 1))])
    inside = np.flatnonzero((parts.max(0) <= 0) & (parts.min(0) < 0))

    parts, corners = parts.take(inside, axis=1), triangles.take(face[inside], axis=1)
    weights = parts / parts.sum(0)
    pixel = row[inside].astype(int) * size + column[inside].astype(int)
    return pixel, (weights * screen[2].take(corners)).sum(0), corners, weights


def _depth_map(pixel: np.ndarray, nearness: np.ndarray, size: int) -> np.ndarray:
    nearest = np.full(size * size, -1e6, dtype=np.float32)
    np.maximum.at(nearest, pixel, nearness)
    return nearest


def rasterise(
    screen: np.ndarray, triangles: np.ndarray, size: int
) -> tuple[np.ndarray, sparse.csr_array]:
    """The covered pixels (flat indices), and the matrix that carries vertex values to them."""
    pixel, nearness, corners, weights = _fragments(screen, triangles, size)
    seen = np.flatnonzero(nearness == _depth_map(pixel, nearness, size)[pixel])
    rows = (weights.T[seen].ravel(), corners.T[seen].ravel(), 3 * np.arange(len(seen) + 1))
    return pixel[seen], sparse.csr_array(rows, shape=(len(seen), screen.shape[1]))


def exposure(
    points: np.ndarray, normals: np.ndarray, triangles: np.ndarray, light: np.ndarray, size: int
) -> np.ndarray:
    """How much of a distant light, whose `axes` are given, reaches each vertex: from 0 to 1."""
    points = points - (points.max(1, keepdims=True) + points.min(1, keepdims=True)) / 2
    width = 2 * float(np.abs(light[:2] @ points).max())
    pixel, nearness, _, _ = _fragments(project(points, light, width, size), triangles, size)
    depth = _depth_map(pixel, nearness, size)

    # Lifting each vertex off the surface keeps the surface from shadowing itself.
    x, y, z = project(points + normals * (width / size), light, width, size)
    x, y = np.clip(x, 0, size - 1.001), np.clip(y, 0, size - 1.001)
    left, top = np.floor(x), np.floor(y)
    first = top.astype(int) * size + left.astype(int)
    a, b, c, d = (np.clip(z - depth[first + step] + 1.5, 0, 1) for step in (0, 1, size, size + 1))
    upper, lower = a + (b - a) * (x - left), c + (d - c) * (x - left)
    return upper + (lower - upper) * (y - top)
