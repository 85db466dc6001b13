"""A steel fishing boat, holed and stripped, with its keel on y = 0 and its bow toward +x.

It has no uv: its shader works from position alone.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats, bell, floats, length, mix, resample, vectors
from .mesh import Mesh, join, sheet, tube
from .noise import fbm

LENGTH = 9.0
HALF_BEAM = 1.45
DECK_LEVEL = 0.8  # As a fraction of the way from keel to gunwale.
SEED = 7


def _hull(along: ArrayLike, up: ArrayLike) -> Floats:
    """A point of the hull: `along` is 0 to 1 from stern to bow, `up` -1 to 1 rail to rail."""
    station, girth = floats(along), np.abs(floats(up))
    beam = HALF_BEAM * (1 - station**3.6) * np.sqrt(1 - (1 - np.minimum(station * 7, 1)) ** 2)
    fullness = mix(1 - np.abs(1 - girth) ** 3.5, girth, station**3)
    height = (1.75 + 2.4 * (station - 0.35) ** 2) * girth**1.5
    x = LENGTH * (station - 0.5) + 0.45 * height * station**4
    return vectors(x, height, np.sign(floats(up)) * beam * fullness)


def _corroded(grid: Floats, decay: float, gash: float = 0) -> Mesh:
    """Plating with holes where noise falls under `decay`, and a gash in each side."""
    plate = sheet(grid)
    centres = plate.points[plate.triangles].mean(axis=1)
    torn = gash * bell(length((centres - (0.9, 1.25, 0)) * (0.7, 1.5, 0)), 1)
    return plate.keeping(fbm(centres * 1.1, SEED) + 1 - torn > decay).smoothed()


def _bar(start: ArrayLike, end: ArrayLike, radius: float) -> Mesh:
    return tube(np.linspace(floats(start), floats(end), 8), radius)


def _frames() -> list[Mesh]:
    girth, along = np.linspace(-1, 1, 25), np.linspace(0, 1, 60)
    parts = [tube(_hull(1, np.linspace(0, 1.12, 12)), 0.07)]
    for station in np.linspace(0.06, 0.92, 20):
        parts.append(tube(_hull(station, girth) * (1, 1, 0.95), 0.04, sides=4))
        parts.append(_bar(_hull(station, -DECK_LEVEL), _hull(station, DECK_LEVEL), 0.04))
    for side in (-1, 1):
        parts += [tube(_hull(along, side * level), 0.055) for level in (DECK_LEVEL, 1)]
        posts = _hull(np.linspace(0.66, 0.99, 7), side)
        tops = posts + floats([0.05, 0.5, 0])
        parts += [_bar(post, tops[index], 0.022) for index, post in enumerate(posts)]
        parts.append(tube(resample(tops, 20), 0.026))
    return parts


def _wheelhouse() -> list[Mesh]:
    angle = np.linspace(0, 2 * np.pi, 121)[None, :]
    radius = (np.cos(angle) ** 6 + np.sin(angle) ** 6) ** (-1 / 6)
    x, z = radius * np.cos(angle), 0.85 * radius * np.sin(angle)
    wall = sheet(vectors(x - 1.7, np.linspace(1.25, 3.2, 27)[:, None], z))
    corners = wall.points[wall.triangles[:, 0]]  # Shared by both triangles of a cell.
    bearing = np.arctan2(corners[:, 2] / 0.85, corners[:, 0] + 1.7)
    window = (np.abs(corners[:, 1] - 2.68) < 0.26) & (np.cos(12 * bearing) > -0.65)
    inset = np.linspace(1.14, 0.01, 10)[:, None]
    roof = vectors(x * inset - 1.7, 3.32 - 0.12 * inset**2, z * inset)
    funnel = _bar((-3.1, 1.2, 0), (-3.3, 3.0, 0), 0.2)
    return [wall.keeping(~window).smoothed(), sheet(roof).smoothed(), tube(roof[0], 0.04), funnel]


def _rigging() -> list[Mesh]:
    masthead, bow = floats([1.8, 4.3, 0.1]), _hull(1, 1.1)
    sag = (masthead + bow) / 2 - (0, 0.55, 0)
    return [
        _bar((2.0, 1.2, 0), masthead, 0.065),
        _bar((1.85, 3.7, -0.7), (1.85, 3.6, 0.8), 0.035),
        _bar((2.0, 1.9, 0), (-0.2, 2.7, 0.9), 0.045),
        tube(resample([masthead, sag, bow], 20), 0.016),
    ]


def wreck() -> Mesh:
    along = np.linspace(0.0002, 0.999, 170)[:, None]
    plating = _corroded(_hull(along, np.linspace(-1, 1, 91)[None, :]), decay=0.4, gash=1.1)
    deck = _hull(along[::2], DECK_LEVEL) * vectors(1, 1, np.linspace(-1, 1, 25))
    boat = join([plating, _corroded(deck, decay=0.85), *_frames(), *_wheelhouse(), *_rigging()])
    dents = vectors(*(fbm(boat.points * 1.6, SEED + axis, 4) for axis in range(3)))
    return replace(boat, points=boat.points + 0.035 * dents).smoothed()


def models() -> dict[str, Mesh]:
    return {"wreck": wreck()}
