"""Corals and sponges, about one metre tall or wide, standing on y = 0.

On the stony heads, `vertex_color` x is how deep in a hollow.
"""

from dataclasses import replace

import numpy as np

from .maths import Floats, dot, floats, length, resample, smoothstep, unit, vectors
from .mesh import Mesh, join, lathe, sphere, tube
from .noise import fbm, noise

UP = floats([0, 1, 0])


def coral_head(seed: int, lobes: int, lobe_radius: float) -> Mesh:
    """A boulder of star coral: the smooth outer envelope of many lobes."""
    random = np.random.default_rng(seed)
    ball = sphere(64)
    ball = ball.keeping(ball.points[ball.triangles, 1].max(axis=1) > -0.5)
    sharpness = 38
    envelope = np.full(len(ball.points), np.exp(sharpness * 0.3))
    for _ in range(lobes):
        centre = unit(random.normal(size=3) + 0.6 * UP) * random.uniform(0.27, 0.42)
        along = dot(ball.points, centre)
        chord = (lobe_radius * random.uniform(0.7, 1.3)) ** 2 - centre @ centre + along**2
        reach = along + np.sqrt(np.maximum(chord, 0)) + 6 * np.minimum(chord, 0)
        envelope += np.exp(sharpness * reach)
    radius = np.log(envelope) / sharpness + 0.035 * fbm(ball.points * 3, seed, 4)
    hollow = smoothstep(np.quantile(radius, 0.6), radius.min(), radius)
    points = ball.points * radius[:, None]
    return replace(ball, points=points, masks=vectors(hollow, 0, 0)).smoothed()


def sea_rod(seed: int, radius: float, forks: int) -> Mesh:
    """A soft coral like a candelabrum: each branch leaves sideways, then turns up."""
    random = np.random.default_rng(seed)
    current = floats([0.12, 0, 0.04])
    paths: list[Floats] = []
    steps = 12
    for branch in range(forks):
        start, heading = np.zeros(3), UP
        if paths:
            start = paths[random.integers(1 + branch // 2)][random.integers(2, 6)]
            heading = unit(random.normal(size=3) * (1, 0.1, 0.6) + start * (3, 0, 3))
        step = random.uniform(0.6, 1) * (1 - 0.8 * start[1]) / steps
        path = [start]
        for _ in range(steps):
            path.append(path[-1] + heading * step)
            heading = unit(heading + 0.3 * (UP + current) + random.normal(size=3) * 0.08)
        paths.append(floats([*path, path[-1] + heading * radius]))
    taper = np.append(np.linspace(1.15, 0.85, steps + 1), 0.4)
    return join([tube(path, radius * taper, sides=5) for path in paths])


def staghorn(seed: int, branches: int) -> Mesh:
    """A thicket of stiff antlers. `vertex_color` x is 1 at their growing tips."""
    random = np.random.default_rng(seed)
    steps = np.linspace(0, 1, 6)[:, None]
    paths: list[Floats] = []
    limbs = []
    for branch in range(branches):
        start, heading = random.normal(size=3) * (0.12, 0, 0.12), UP
        if branch > 5:
            parent = paths[random.integers(branch)]
            start, heading = parent[random.integers(2, 5)], unit(parent[-1] - parent[0])
        heading = unit(floats(heading + 0.3 * UP + 0.7 * random.normal(size=3)))
        reach = random.uniform(0.1, 0.45) * (1 - 0.6 * branch / branches)
        paths.append(floats(start + reach * steps * (heading + 0.25 * steps * UP) + random.normal(size=(6, 3)) * 0.004))
        limb = tube(paths[-1], 0.016 * floats([1.1, 1, 0.95, 0.85, 0.7, 0.35]), sides=5)
        limbs.append(replace(limb, masks=vectors(np.repeat(steps**6, 5), 0, 0)))
    return join(limbs)


def sea_fan(seed: int) -> Mesh:
    """A flat net of veins. Each new point joins its nearest elder, and old veins thicken."""
    random = np.random.default_rng(seed)
    count = 4200
    angle = random.uniform(-1.15, 1.15, count)
    reach = np.sqrt(random.uniform(0.003, 1, count)) * np.cos(0.75 * angle)
    reach *= 1 + 0.2 * noise(vectors(angle * 2.5, 0.3, 0.6), seed)
    points = vectors(reach * np.sin(angle), reach * np.cos(angle), 0)[np.argsort(reach)]
    points[0] = (0, -0.08, 0)
    parents = [int(np.argmin(length(points[:end] - points[end]))) for end in range(1, count)]
    load = np.ones(count)
    for child in range(count - 1, 0, -1):
        load[parents[child - 1]] += load[child]
    points[:, 2] = 0.14 * noise(points * 1.7, seed) + 0.15 * points[:, 1] ** 2
    radii = 0.005 + 0.0002 * np.sqrt(load)
    veins = [tube(points[[parent, child]], radii[child], sides=3) for child, parent in enumerate(parents, start=1)]
    return replace(join(veins), normals=None)


def tube_sponge(seed: int) -> Mesh:
    """A clump of hollow, lumpy chimneys."""
    random = np.random.default_rng(seed)
    wall = [(0.05, -0.1), (0.07, 0.2), (0.085, 0.55), (0.085, 0.85), (0.07, 0.99)]
    chimney = lathe(resample([*wall, (0.05, 0.97), (0.045, 0.8), (0.02, 0.4)], 44), sides=16)
    chimneys = []
    for _ in range(6):
        lean = random.normal(size=3) * (0.17, 0, 0.17)
        points = chimney.points * (1, random.uniform(0.35, 1), 1)
        points += lean * (0.45 + np.sqrt(points[:, 1:2] + 0.1))
        points += chimney.smooth_normals() * 0.013 * fbm(points * 13, seed, 2)[:, None]
        chimneys.append(replace(chimney, points=points).smoothed())
    return join(chimneys)


def models() -> dict[str, Mesh]:
    return {
        "coral-head-1": coral_head(1, lobes=16, lobe_radius=0.2),
        "coral-head-2": coral_head(2, lobes=130, lobe_radius=0.085),
        "sea-rod-1": sea_rod(1, radius=0.013, forks=46),
        "sea-rod-2": sea_rod(2, radius=0.007, forks=110),
        "staghorn": staghorn(5, branches=170),
        "sea-fan": sea_fan(3),
        "sponge": tube_sponge(4),
    }
