"""Specks of silt adrift in a two-metre cube about the origin."""

import numpy as np

from .mesh import Mesh, join, sphere

SPECKS = 2200


def silt(seed: int) -> Mesh:
    random = np.random.default_rng(seed)
    speck = sphere(1)
    shapes = 0.00036 * random.lognormal(0, 0.55, (SPECKS, 1, 1)) * random.normal(size=(SPECKS, 3, 3))
    specks = [speck.transformed(shape, random.uniform(-1, 1, 3)) for shape in shapes]
    joined = join(specks)
    return Mesh(joined.points, joined.triangles)


def models() -> dict[str, Mesh]:
    return {"silt": silt(1)}
