"""Seeded solid noise."""

import itertools

import numpy as np

from .maths import Floats, Indices, dot, floats, length

TABLE_SIZE = 1024
HASH_PRIMES = np.array([73856093, 19349663, 83492791])


def _random_vectors(cells: Indices, seed: int) -> Floats:
    """A fixed point of the unit cube for each lattice cell."""
    table = np.random.default_rng(seed).random((TABLE_SIZE, 3))
    hashed = np.bitwise_xor.reduce(cells * HASH_PRIMES, axis=-1)
    return floats(table[(hashed >> 7) % TABLE_SIZE])


def noise(points: Floats, seed: int) -> Floats:
    """Perlin's gradient noise, within about -1 to 1, with features one unit wide."""
    cells = np.floor(points).astype(np.int64)
    inside = points - cells
    fade = inside**3 * (inside * (inside * 6 - 15) + 10)
    total = np.zeros(points.shape[:-1])
    for corner in np.array(list(itertools.product((0, 1), repeat=3))):
        gradient = 4 * _random_vectors(cells + corner, seed) - 2
        weight = np.prod(np.where(corner == 1, fade, 1 - fade), axis=-1)
        total += weight * dot(gradient, inside - corner)
    return total


def fbm(points: Floats, seed: int, octaves: int = 4) -> Floats:
    """Octaves of noise, each twice as fine and half as strong as the last."""
    layers = [noise(points * 2**octave, seed + octave) / 2**octave for octave in range(octaves)]
    return floats(np.sum(layers, axis=0))


def cellular(points: Floats, seed: int) -> Floats:
    """Worley's noise: the distance to the nearest of one random point a cell."""
    cells = np.floor(points).astype(np.int64)
    nearest = np.full(points.shape[:-1], np.inf)
    for step in np.array(list(itertools.product((-1, 0, 1), repeat=3))):
        feature = cells + step + _random_vectors(cells + step, seed)
        nearest = np.minimum(nearest, length(feature - points))
    return nearest
