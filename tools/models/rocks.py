"""Weathered limestone, about two metres across. `vertex_color` x is how deep in a hollow."""

from dataclasses import replace

import numpy as np

from .maths import smoothstep, vectors
from .mesh import Mesh, sphere
from .noise import cellular, fbm, noise

SEEDS = (1, 2, 3)


def rock(seed: int, divisions: int) -> Mesh:
    ball = sphere(divisions)
    ball = ball.keeping(ball.points[ball.triangles, 1].max(axis=1) > -0.6)  # The rest is buried.
    points = ball.points * (1 + 0.38 * fbm(ball.points * 0.9 + seed, seed, 2))[:, None]
    points *= (1, 0.7, 0.85)
    knobs = 0.55 - cellular(points * 3.2, seed)
    pits = smoothstep(0.45, 0.1, cellular(points * 7.5, seed + 1))
    pits *= smoothstep(-0.3, 0.3, noise(points * 2, seed + 2))
    relief = 0.2 * knobs - 0.09 * pits + 0.06 * fbm(points * 6, seed + 3, 3)
    hollow = smoothstep(0.02, -0.11, relief)
    points += ball.points * relief[:, None]
    return replace(ball, points=points, masks=vectors(hollow, 0, 0)).smoothed()


def rubble(seed: int) -> Mesh:
    """A coarse chip of dead coral, to be scattered by the hundred."""
    ball = sphere(10)
    radius = 1 + 0.35 * fbm(ball.points * 1.1 + seed, seed, 3)
    points = ball.points * radius[:, None] * (1, 0.45, 0.6)
    return replace(ball, points=points, masks=np.zeros_like(points)).smoothed()


def models() -> dict[str, Mesh]:
    meshes = {f"rock-{seed}": rock(seed, divisions=60) for seed in SEEDS}
    return meshes | {"rubble": rubble(4)}
