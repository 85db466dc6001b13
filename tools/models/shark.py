"""A Caribbean reef shark (Carcharhinus perezi), in the units and masks of anatomy.py."""

from dataclasses import replace

import numpy as np

from .anatomy import Body, Fin, eyes, grow_fin, grow_web, swim
from .maths import Floats, bell, floats, length, smoothstep, vectors
from .mesh import Mesh, join

LENGTH_METRES = 2.2
STROKE_PHASE = 0.58
STROKE_SWEEP = 0.48

# The body runs on into the tail's upper lobe, as the spine does.
BODY = Body(
    floats(
        [
            # x   back  widest belly width
            (0, -0.49, -0.5, -0.51, 0.02),
            (0.5, 0.25, -0.48, -1.1, 2.8),
            (2, 1.1, -0.4, -1.7, 5.4),
            (5, 2.25, -0.3, -2.55, 8.3),
            (8, 3.2, -0.4, -3.4, 10.0),
            (12, 4.35, -0.7, -4.45, 11.4),
            (18, 5.8, -1.0, -5.4, 12.4),
            (22, 6.7, -1.1, -5.9, 12.6),
            (31, 7.6, -0.9, -6.4, 12.2),
            (40, 7.2, -0.5, -6.3, 11.0),
            (50, 5.8, 0.0, -5.0, 8.4),
            (57, 4.6, 0.3, -3.6, 6.4),
            (63, 3.6, 0.4, -2.6, 4.8),
            (69, 2.65, 0.45, -1.75, 3.6),
            (73.5, 2.4, 0.55, -1.35, 2.9),
            (77, 3.5, 1.4, -1.0, 2.2),
            (82, 6.2, 4.3, 1.7, 1.5),
            (87, 8.9, 7.8, 6.0, 0.75),
            (91, 11.0, 10.6, 10.0, 0.1),
        ]
    ),
    back_exponent=1.95,
    belly_exponent=2.35,
)

PECTORAL = Fin(
    [
        (19.2, -2.5, 26.0, -2.5, 1.45),
        (20.4, -0.6, 27.2, -0.4, 1.4),
        (21.5, 0.8, 30.2, 1.3, 1.3),
        (22.5, 2.7, 30.3, 2.9, 1.15),
        (23.8, 5.4, 30.5, 5.0, 0.9),
        (25.7, 8.6, 31.0, 8.0, 0.65),
        (28.2, 11.7, 32.2, 11.0, 0.45),
        (31.0, 14.2, 33.5, 13.5, 0.25),
        (33.6, 15.4, 34.2, 15.0, 0.06),
    ],
    root=(-3.3, 5.4),
    paired=True,
    droop_degrees=24,
    curl=0.4,
    pitch=-0.07,
    fillet=0.55,
)
FIRST_DORSAL = Fin(
    [
        (28.5, -2.4, 40.0, -2.4, 1.6),
        (30.2, -0.4, 41.0, -0.5, 1.5),
        (31.0, 0.5, 44.5, -0.1, 1.4),
        (31.9, 1.7, 42.0, 1.3, 1.2),
        (33.0, 3.4, 40.5, 3.0, 1.0),
        (34.6, 5.8, 40.0, 5.4, 0.75),
        (36.6, 8.2, 40.2, 7.8, 0.5),
        (38.6, 9.8, 40.6, 9.4, 0.28),
        (40.2, 10.4, 40.6, 10.2, 0.06),
    ],
    root=(7.4, 0),
    fillet=0.8,
)
PELVIC = Fin(
    [
        (48.5, -1.6, 53.5, -1.6, 0.8),
        (49.5, 0.0, 56.6, -0.3, 0.7),
        (50.7, 1.4, 55.8, 1.2, 0.5),
        (52.2, 3.0, 54.9, 2.7, 0.3),
        (53.9, 4.2, 54.4, 4.0, 0.06),
    ],
    root=(-3.9, 2.2),
    paired=True,
    droop_degrees=48,
    pitch=-0.12,
    rings=32,
)
SECOND_DORSAL = Fin(
    [
        (60.8, -1.4, 66.0, -1.6, 0.7),
        (62.0, 0.0, 66.8, -0.7, 0.65),
        (62.7, 0.6, 70.2, -0.5, 0.55),
        (63.4, 1.4, 67.0, 0.8, 0.42),
        (64.4, 2.4, 66.1, 2.0, 0.25),
        (65.6, 3.0, 66.0, 2.85, 0.06),
    ],
    root=(3.6, 0),
    rings=36,
)
ANAL = Fin(
    [
        (61.5, -1.4, 66.4, -1.6, 0.7),
        (62.7, 0.0, 67.0, -0.7, 0.65),
        (63.3, 0.6, 70.2, -0.4, 0.55),
        (64.1, 1.5, 67.0, 0.7, 0.42),
        (65.3, 2.6, 66.9, 2.1, 0.25),
        (66.9, 3.3, 67.2, 3.1, 0.06),
    ],
    root=(-2.6, 0),
    droop_degrees=90,
    rings=36,
)
# From the lower tip, through the fork and the notch, to the upper tip.
TAIL = Fin(
    [
        (82.6, -10.6, 83.0, -10.4, 0.06),
        (80.2, -9.2, 82.6, -8.6, 0.3),
        (77.3, -6.0, 81.7, -5.4, 0.6),
        (75.0, -2.8, 81.2, -2.4, 0.85),
        (73.3, -0.6, 81.7, -0.5, 1.0),
        (73.0, 1.2, 83.6, 1.5, 1.0),
        (76.0, 3.4, 86.6, 4.0, 0.95),
        (81.0, 6.3, 90.0, 6.8, 0.8),
        (86.5, 9.4, 92.8, 9.3, 0.6),
        (89.0, 10.7, 93.3, 10.1, 0.5),
        (90.5, 11.5, 94.7, 9.8, 0.45),
        (93.8, 13.2, 96.5, 12.2, 0.3),
        (97.4, 14.7, 97.8, 14.4, 0.06),
    ],
    fillet=0.9,
    rings=110,
)
FINS = (PECTORAL, FIRST_DORSAL, PELVIC, SECOND_DORSAL, ANAL, TAIL)

# The x, middle y and height of each slit.
GILL_SLITS = (
    (16.9, -1.1, 3.9),
    (18.35, -1.05, 4.3),
    (19.75, -0.9, 4.2),
    (21.05, -0.7, 3.6),
    (22.15, -0.6, 2.8),
)
EYE_X = 7.3
EYE_ANGLE = 0.2
EYE_RADIUS = 0.58
MOUTH_FRONT_X = 6.8
MOUTH_CORNER_X = 11.8
MOUTH_HALF_WIDTH = 4.55

Relief = tuple[Floats, Floats]  # Height above the smooth body, and how deep in a crease.


def _gills(points: Floats) -> Relief:
    """Each slit is a flap that rises gently from the front and drops into a groove."""
    x, y, _ = points.T
    height, crease = np.zeros_like(x), np.zeros_like(x)
    for slit_x, middle, size in GILL_SLITS:
        rise = (y - middle) / (size / 2)
        behind = x - (slit_x - 0.3 * rise**2 + 0.12 * rise**3 - 0.2 * rise)
        opening = smoothstep(1.15, 0.55, np.abs(rise))
        flap = np.where(behind < 0, 0.17 * bell(behind, 0.7), -0.22 * bell(behind, 0.55))
        height += opening * flap * smoothstep(0, 0.09, np.abs(behind))
        crease += opening * (0.8 * bell(behind - 0.1, 0.15) + 0.3 * bell(behind - 0.35, 0.3))
    return height, crease


def _mouth(points: Floats) -> Relief:
    """An arch under the head, a little open, with the lower jaw set back inside it."""
    x, y, z = points.T
    across = np.abs(z) / MOUTH_HALF_WIDTH
    reach = MOUTH_CORNER_X - MOUTH_FRONT_X
    slope = 5 * reach * across**4 / MOUTH_HALF_WIDTH
    behind = (x - MOUTH_FRONT_X - reach * (0.25 * across**2 + 0.75 * across**6)) / np.hypot(1, slope)
    extent = smoothstep(-1.0, -1.6, y) * smoothstep(MOUTH_CORNER_X + 1.0, MOUTH_CORNER_X - 0.4, x)
    gap = bell(behind, 0.2 + 0.2 * smoothstep(MOUTH_CORNER_X, MOUTH_FRONT_X + 1.5, x)) * extent
    lips = 0.16 * bell(behind + 0.6, 0.6) - 0.22 * bell(behind - 0.5, 0.9)
    fold = bell(x - MOUTH_CORNER_X - 0.35 + 0.5 * (y + 2.6), 0.14) * bell(y + 2.7, 0.45)
    return lips * extent - 0.55 * gap - 0.1 * fold, 1.3 * gap + 0.5 * fold


def _nostrils(points: Floats) -> Relief:
    x, y, z = points.T
    outward = np.abs(z) - 3.05
    hollow = bell(x - 3.9 + 0.45 * outward, 0.17) * bell(outward, 0.55) * smoothstep(-0.5, -0.8, y)
    return -0.28 * hollow, hollow


def _eye_centre() -> Floats:
    return BODY.surface(floats(EYE_X), floats(EYE_ANGLE))


def _eye_sockets(points: Floats) -> Relief:
    one_side = vectors(points[:, 0], points[:, 1], np.abs(points[:, 2]))
    reach = length(one_side - _eye_centre()) / EYE_RADIUS
    brow = smoothstep(-0.2, 0.5, points[:, 1] - _eye_centre()[1])
    lid = 0.16 * brow * bell(reach - 1.2, 0.7) + 0.1 * bell(reach, 2.6)
    return lid - 0.35 * smoothstep(1.0, 0.7, reach), 0.45 * bell(reach - 0.9, 0.6)


def _muscles(points: Floats) -> Relief:
    """The jaw's bulge, the line along the flank, the ridge between the dorsals, the tail's pit."""
    x, y, z = points.T
    trunk = smoothstep(24, 36, x) * smoothstep(76, 62, x)
    jaw = 0.32 * bell(x - 13.8, 2.2) * bell(y + 1.4, 1.9) - 0.16 * bell(x - 19, 3.5) * bell(y - 2, 1.1)
    flank = -0.11 * trunk * bell(y - 0.4, 1.0)
    ridge = 0.16 * bell(x - 53, 8) * bell(z, 0.35) * (y > 0)
    pit = -0.25 * bell(x - 73, 0.4) * bell(z, 0.7) * (y > 0)
    folds = 0.007 * np.sin(2.6 * (x - 0.6 * np.abs(y - 0.4))) * trunk * bell(y, 4)
    return jaw + flank + ridge + pit + folds, np.zeros_like(x)


def _carved_body() -> Mesh:
    stations = np.concatenate(
        [
            np.linspace(0.04, np.sqrt(2.5), 24, endpoint=False) ** 2,
            np.arange(2.5, 13, 0.09),
            np.arange(13.05, 15.9, 0.25),
            np.arange(15.95, 23, 0.055),
            np.arange(23.1, 91, 0.45),
        ]
    )
    skin = BODY.skin(stations, sides=160)
    features = (_gills, _mouth, _nostrils, _eye_sockets, _muscles)
    height, crease = np.sum([feature(skin.points) for feature in features], axis=0)
    points = skin.points + skin.smooth_normals() * height[:, None]
    return replace(skin, points=points, masks=vectors(0, 0, np.clip(crease, 0, 1))).smoothed()


def straight_shark() -> Mesh:
    return join([_carved_body(), *(grow_fin(BODY, fin, sides=48) for fin in FINS)])


def models() -> dict[str, Mesh]:
    centre = _eye_centre()
    gaze = BODY.distance(centre)[1]
    parts = {
        "shark": join([straight_shark(), *map(grow_web, FINS)]),
        "shark-eyes": eyes(centre - 0.12 * gaze, gaze, EYE_RADIUS, bulge=0.5),
    }
    return {name: swim(part, LENGTH_METRES, STROKE_PHASE, STROKE_SWEEP) for name, part in parts.items()}
