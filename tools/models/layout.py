"""Where the many small things go, written as scene text that places named objects."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from . import rocks
from .maths import Floats, floats, length, resample, rotation, smoothstep, vectors
from .noise import fbm

# The x, z and radius of each patch of reef.
PATCHES = (
    (-2.2, 0.5, 0.42),
    (-4.4, 2.6, 0.6),
    (3.1, 0.7, 0.55),
    (4.9, 2.3, 0.95),
    (7.2, 6.5, 1.3),
    (2.9, 8.5, 0.9),
    (-5.6, 4.6, 1.2),
    (-2.4, 7.6, 1.1),
    (0.4, 10.0, 1.4),
    (6.0, 3.9, 1.1),
    (-8.5, 3.2, 1.4),
    (-1.6, 14.0, 1.6),
    (-11.0, 13.0, 2.2),
    (10.5, 6.0, 1.5),
    (13.0, 15.0, 2.0),
    (-6.0, 20.0, 2.4),
    (3.0, 22.0, 2.0),
    (-4.5, -4.0, 1.0),
    (5.0, -5.0, 1.2),
)
# The name, fraction and range of sizes of what grows on the reef.
GROWTHS = (
    ("coral-head-1", 0.22, 0.15, 0.7),
    ("coral-head-2", 0.3, 0.15, 0.8),
    ("staghorn", 0.17, 0.25, 0.8),
    ("sea-rod-1", 0.06, 0.2, 0.7),
    ("sea-rod-2", 0.07, 0.2, 0.95),
    ("sea-fan", 0.09, 0.3, 0.8),
    ("sponge", 0.09, 0.15, 0.45),
)
# The x, z, radius and number of tufts of each bed of sea grass.
GRASS_BEDS = (
    (2.3, -0.1, 0.6, 55),
    (-2.6, 1.3, 0.9, 45),
    (3.2, 3.2, 1.7, 190),
    (-2.6, 5, 2.0, 170),
    (-0.9, 2.6, 0.7, 40),
)
SHOAL_PATH = ((9, 1.1, 4), (6, 1.1, 5), (3, 1.25, 7), (-1, 1.3, 9), (-6, 1.3, 9))
SHOAL_SIZE = 140
SNAPPER_POSES = 6
GRIT_DRIFTS = 30
STONES = 90


def _instance(name: str, place: ArrayLike, size: ArrayLike, yaw: float, pitch: float = 0, roll: float = 0) -> str:
    def numbers(values: ArrayLike) -> str:
        return " ".join(f"{value:.3f}" for value in np.broadcast_to(floats(values), 3))

    tilt = f" Rotate {pitch:.0f} 0 0 1" if pitch else ""
    tilt += f" Rotate {roll:.0f} 1 0 0" if roll else ""
    transform = f"Translate {numbers(place)} Rotate {yaw:.0f} 0 1 0{tilt} Scale {numbers(size)}"
    return f'AttributeBegin {transform} ObjectInstance "{name}" AttributeEnd'


def _growths(random: np.random.Generator, ground: Floats, count: int) -> list[str]:
    """Corals rooted on some of the points of `ground`."""
    lines = []
    for root in random.choice(ground, count):
        name, _, least, most = GROWTHS[random.choice(len(GROWTHS), p=[g[1] for g in GROWTHS])]
        size = random.uniform(least, most) * random.uniform(0.8, 1.1, 3)
        yaw, pitch = random.uniform(0, 360), random.normal(0, 8)
        lines.append(_instance(name, root - (0, 0.04, 0), size, yaw, pitch))
    return lines


def _outcrop(random: np.random.Generator, place: Floats, size: Floats, growths: int) -> list[str]:
    seed, yaw = int(random.choice(rocks.SEEDS)), float(random.integers(360))
    surface = floats(place + (_rock_points(seed) * size) @ rotation((0, 1, 0), yaw).T)
    return [_instance(f"rock-{seed}", place, size, yaw), *_growths(random, surface[surface[:, 1] > 0.01], growths)]


@cache
def _rock_points(seed: int) -> Floats:
    return rocks.rock(seed, divisions=10).points


def reef() -> list[str]:
    """Knolls, and between them a low pavement that noise breaks into tongues."""
    random = np.random.default_rng(1)
    lines = []
    for x, z, radius in PATCHES:
        for fraction in (0.7, 0.55, 0.45, 0.35, 0.25, 0.15):
            bearing = random.uniform(0, 2 * np.pi)
            place = (x, 0, z) + radius * (1.9 - 2 * fraction) * vectors(np.cos(bearing), 0, np.sin(bearing))
            size = radius * fraction * random.uniform(0.75, 1.2, 3)
            lines += _outcrop(random, place, size, int(17 * radius**0.8 * fraction**1.5))
    places = random.uniform((-10, 0, -1), (8, 0, 10), (1500, 3))
    cover = fbm(places * 0.35, 11, 3) + 0.9 * smoothstep(2.2, 6.5, length(places - (0.8, 0, -1.5))) - 0.85
    for place, amount in zip(places[cover > 0], cover[cover > 0], strict=True):
        size = (0.07 + 0.55 * min(amount, 0.6)) * random.uniform(0.6, 1.4, 3) * (1, 0.6, 1)
        lines += _outcrop(random, place, size, random.poisson(4 * size[0]))
    return lines


def rubble() -> list[str]:
    """Chips lie thickest around the reef, and thinly over the open sand."""
    random = np.random.default_rng(2)
    lines = []
    for x, z, radius in (*PATCHES[:4], (0, -0.3, 1.0), (0, 0, 1.8), (0, 2, 3)):
        for _ in range(110):
            place = (x, 0, z) + random.normal(size=3) * (radius, 0, radius)
            size = random.lognormal(np.log(0.016), 0.6) * random.uniform(0.6, 1.3, 3)
            lines.append(_instance("rubble", place, size, random.uniform(0, 360)))
    for _ in range(STONES):
        place = random.normal(size=3) * (1.2, 0, 1.2) + (-0.6, 0, 2.2)
        size = random.lognormal(np.log(0.05), 0.5) * random.uniform(0.6, 1.3, 3)
        lines += _outcrop(random, place, size, 0)
    for _ in range(GRIT_DRIFTS):
        middle = random.normal(size=3) * (1.1, 0, 0.6) + (0.3, 0.004, -0.6)
        for place in middle + random.normal(size=(25, 3)) * (0.12, 0, 0.07):
            size = random.lognormal(np.log(0.007), 0.45) * random.uniform(0.6, 1.3, 3)
            lines.append(_instance("rubble", place, size, random.uniform(0, 360)))
    return lines


def meadow() -> list[str]:
    random = np.random.default_rng(3)
    lines = []
    for x, z, radius, tufts in GRASS_BEDS:
        offsets = random.normal(size=(tufts, 3)) * (radius, 0, radius)
        places = offsets * 0.7 + (x, -0.02, z)
        vigour = 1 - 0.2 * length(offsets) / radius + 0.5 * fbm(places * 1.5, 3, 2)
        for index, place in enumerate(places):
            size = max(0.25, 0.75 * vigour[index]) * random.uniform(0.6, 1.2)
            lines.append(_instance(f"grass-{1 + index % 2}", place, size, random.normal(0, 35)))
    return lines


def shoal() -> list[str]:
    """Snappers stream along a curve, no two closer than most of a body's length."""
    random = np.random.default_rng(4)
    path = resample(SHOAL_PATH, 200)
    headings = floats(np.gradient(path, axis=0))
    places = np.full((1, 3), np.inf)
    lines: list[str] = []
    while len(lines) < SHOAL_SIZE:
        step = int(random.beta(2.2, 2.8) * len(path))
        place = path[step] + random.normal(size=3) * (0.5, 0.3, 0.7)
        if not 0.6 < place[1] < 1.8 or length(places - place).min() < 0.24:
            continue
        places = np.vstack([places, place])
        yaw = np.degrees(np.arctan2(-headings[step, 2], headings[step, 0])) + random.normal(0, 19)
        size = random.normal(0.26, 0.05) * random.uniform(0.92, 1.08, 3)
        name = f"snapper-{random.integers(1, SNAPPER_POSES + 1)}"
        lines.append(_instance(name, place, size, yaw, random.normal(2, 10), random.normal(0, 12)))
    return lines


def layouts() -> dict[str, str]:
    notice = "# Written by tools/make_models.py from tools/models/layout.py. The sand is at y = 0."
    parts = {"reef": reef() + rubble(), "meadow": meadow(), "shoal": shoal()}
    return {name: "\n".join([notice, *lines, ""]) for name, lines in parts.items()}
