"""A hand mirror, lying face up with its glass centred on the origin and its handle along +x."""

import numpy as np

from .maths import resample, rotation, vectors
from .mesh import Mesh, full_turn, join, lathe, sheet, sphere

GLASS_RADIUS = 0.1
OVAL = np.diag([1.2, 1, 1])
BEADS = 56


def glass() -> Mesh:
    angle = np.linspace(0, 2 * np.pi, 65)[None, :]
    radius = np.array([[1e-4], [GLASS_RADIUS + 0.002]])
    return sheet(vectors(radius * np.cos(angle), 0, radius * np.sin(angle))).transformed(OVAL)


def frame() -> Mesh:
    """A moulded dish with a beaded rim, and a turned handle."""
    moulding = [(-0.09, -0.012), (0, -0.011), (0.016, -0.007), (0.02, 0), (0.016, 0.004)]
    moulding += [(0.009, 0.003), (0.004, 0.006), (0, 0.003), (-0.001, -0.004)]
    dish = lathe(resample(moulding, 33) + (GLASS_RADIUS, 0), sides=96).transformed(OVAL)
    angle = full_turn(BEADS)
    centres = (GLASS_RADIUS + 0.013) * vectors(np.cos(angle), 0.04, np.sin(angle)) @ OVAL
    beads = [sphere(3).transformed(0.0052 * np.eye(3), centre) for centre in centres]
    turning = [(0.03, 0.128), (0.018, 0.148), (0.008, 0.162), (0.015, 0.172), (0.008, 0.182)]
    turning += [(0.01, 0.22), (0.016, 0.27), (0.014, 0.3), (0.007, 0.312), (0.011, 0.322)]
    handle = lathe(resample([*turning, (0.001, 0.333)], 70), sides=24)
    laid_flat = np.diag([1, 0.55, 1]) @ rotation((0, 0, 1), -90)
    return join([dish, *beads, handle.transformed(laid_flat, (0.006, -0.004, 0))])


def models() -> dict[str, Mesh]:
    return {"mirror-glass": glass(), "mirror-frame": frame()}
