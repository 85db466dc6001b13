"""Small array helpers that every generator uses."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def vectors(*components: ArrayLike) -> Floats:
    """Broadcasts the components against each other and stacks them on a last axis."""
    return floats(np.stack(np.broadcast_arrays(*components), axis=-1))


def length(vector: Floats) -> Floats:
    return floats(np.linalg.norm(vector, axis=-1))


def unit(vector: Floats) -> Floats:
    return vector / np.maximum(length(vector), 1e-20)[..., None]


def dot(first: Floats, second: Floats) -> Floats:
    return floats(np.sum(first * second, axis=-1))


def mix(start: ArrayLike, end: ArrayLike, fraction: ArrayLike) -> Floats:
    return floats(start) + (floats(end) - floats(start)) * floats(fraction)


def smoothstep(start: ArrayLike, end: ArrayLike, value: ArrayLike) -> Floats:
    """Rises from 0 at `start` to 1 at `end`, which may lie on either side of it."""
    fraction = np.clip((floats(value) - floats(start)) / (floats(end) - floats(start)), 0, 1)
    return floats(fraction * fraction * (3 - 2 * fraction))


def bell(offset: ArrayLike, width: ArrayLike) -> Floats:
    """A Gaussian of height 1."""
    return floats(np.exp(-((floats(offset) / floats(width)) ** 2)))


def spline(knots: ArrayLike, rows: ArrayLike, where: ArrayLike) -> Floats:
    """Cubic Hermite interpolation of a table's rows, held constant past its ends."""
    knot, table = floats(knots), floats(rows)
    slope = np.gradient(table, knot, axis=0)
    place = np.clip(floats(where), knot[0], knot[-1])
    left = np.clip(np.searchsorted(knot, place) - 1, 0, len(knot) - 2)
    step = (knot[left + 1] - knot[left])[..., None]
    t = (place - knot[left])[..., None] / step
    values = mix(table[left], table[left + 1], t * t * (3 - 2 * t))
    return floats(values + step * t * (1 - t) * ((1 - t) * slope[left] - t * slope[left + 1]))


def resample(rows: ArrayLike, count: int) -> Floats:
    """A smooth curve of `count` rows through evenly spaced control rows."""
    last = len(floats(rows)) - 1
    return spline(np.arange(last + 1), rows, np.linspace(0, last, count))


def rotation(axis: ArrayLike, degrees: float) -> Floats:
    """Rodrigues' rotation matrix, with the sense of a scene file's Rotate."""
    x, y, z = unit(floats(axis))
    cross = floats([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = np.radians(degrees)
    return floats(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)
