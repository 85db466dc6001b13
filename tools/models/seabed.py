"""A flat grid on y = 0, fine at the origin and reaching the horizon. The scene ripples it."""

import numpy as np

from .maths import vectors
from .mesh import Mesh, sheet

CELLS_EACH_WAY = 220
FINEST_CELL = 0.018
GROWTH = 0.012  # Cells widen by this fraction of their distance from the origin.
HORIZON = (13, 16, 20, 30, 45, 80, 200, 1000, 5000)


def seabed() -> Mesh:
    steps = np.arange(1, CELLS_EACH_WAY + 1)
    outward = np.append(FINEST_CELL / GROWTH * np.sinh(GROWTH * steps), HORIZON)
    ticks = np.concatenate([-outward[::-1], [0], outward])
    return sheet(vectors(ticks[:, None], 0, ticks[None, :])).smoothed()


def models() -> dict[str, Mesh]:
    return {"seabed": seabed()}
