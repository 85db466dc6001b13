"""Tufts of turtle grass, leaning along +x. uv is (a number for each blade, root to tip)."""

from dataclasses import replace

import numpy as np

from .maths import vectors
from .mesh import Mesh, join, sheet

BLADE_ROWS = 9
BLADES_IN_A_TUFT = 36


def _blade(random: np.random.Generator) -> Mesh:
    along = np.linspace(0, 1, BLADE_ROWS) ** 0.8
    bearing = random.normal(0, 1.1)
    lean = random.uniform(0, 0.4) + random.uniform(0.1, 1.5) * along**1.5
    heading = vectors(np.sin(lean) * np.cos(bearing), np.cos(lean), np.sin(lean) * np.sin(bearing))
    steps = np.diff(along, prepend=0)[:, None] * random.uniform(0.14, 0.42)
    spine = random.normal(size=3) * (0.07, 0, 0.07) + np.cumsum(heading * steps, axis=0)
    twist = bearing + random.normal(0, 0.6) + random.normal(0, 1.2) * along
    half_width = random.uniform(0.0035, 0.006) * np.where(along < 1, 1, 0.5)
    across = vectors(-np.sin(twist), 0, np.cos(twist)) * half_width[:, None]
    blade = sheet(np.stack([spine - across, spine + across], axis=1)).smoothed()
    return replace(blade, uv=vectors(random.random(), np.repeat(along, 2)))


def tuft(seed: int) -> Mesh:
    random = np.random.default_rng(seed)
    return join([_blade(random) for _ in range(BLADES_IN_A_TUFT)])


def models() -> dict[str, Mesh]:
    return {f"grass-{seed}": tuft(seed) for seed in (1, 2)}
