"""A Caribbean reef shark (Carcharhinus perezi), in the units and masks of anatomy.py."""

from dataclasses import replace

import numpy as np

from .anatomy import Body, Fin, eyes, grow_fin, grow_web, in_metres
from .maths import Floats, bell, floats, length, rotation, smoothstep, vectors
from .mesh import Mesh, join, lathe
from .noise import fbm, noise

LENGTH_METRES = 2.2

# The body runs on into the tail's upper lobe, as the spine does.
BODY = Body(
    floats(
        [
            # x   back  widest belly width
            (0, -0.29, -0.3, -0.31, 0.02),
            (0.5, 0.45, -0.28, -0.95, 2.5),
            (2, 1.2, -0.2, -1.7, 5.1),
            (5, 2.35, -0.2, -2.65, 7.8),
            (8, 3.35, -0.6, -3.8, 9.5),
            (12, 4.7, -1.2, -5.05, 11.0),
            (18, 6.5, -1.4, -6.1, 12.9),
            (23, 7.7, -1.3, -6.8, 14.0),
            (31, 8.4, -1.1, -7.4, 13.8),
            (40, 7.6, -0.7, -7.0, 11.6),
            (50, 6.0, 0.0, -5.3, 8.7),
            (57, 4.7, 0.3, -3.7, 6.5),
            (63, 3.6, 0.4, -2.6, 4.8),
            (69, 2.65, 0.45, -1.75, 3.6),
            (73.5, 2.4, 0.55, -1.35, 2.9),
            (77, 3.5, 1.4, -1.0, 2.2),
            (82, 6.2, 4.3, 1.7, 1.5),
            (87, 8.9, 7.8, 6.0, 0.75),
            (91, 11.0, 10.6, 10.0, 0.1),
        ]
    ),
    back_exponent=1.85,
    belly_exponent=2.35,
)

PECTORAL = Fin(
    [
        (19.2, -2.5, 26.0, -2.5, 1.45),
        (20.2, -0.6, 27.4, -0.4, 1.4),
        (21.0, 0.9, 30.6, 1.3, 1.25),
        (21.7, 3.0, 30.6, 3.2, 1.05),
        (22.7, 6.0, 30.2, 5.7, 0.8),
        (24.2, 9.5, 30.2, 9.0, 0.55),
        (26.3, 13.0, 30.6, 12.4, 0.36),
        (28.7, 15.9, 31.3, 15.3, 0.2),
        (31.3, 17.8, 31.8, 17.5, 0.05),
    ],
    root=(-3.7, 5.6),
    paired=True,
    droop_degrees=31,
    curl=-0.08,
    twist=0.004,
    web=0.1,
    pitch=-0.1,
    fillet=1.6,
)
FIRST_DORSAL = Fin(
    [
        (28.5, -2.4, 40.0, -2.4, 1.6),
        (30.2, -0.4, 41.0, -0.5, 1.5),
        (31.0, 0.5, 44.5, -0.1, 1.4),
        (31.9, 1.7, 42.0, 1.3, 1.2),
        (33.0, 3.4, 40.5, 3.0, 1.0),
        (34.7, 5.8, 40.1, 5.4, 0.62),
        (36.8, 8.2, 40.2, 7.8, 0.38),
        (38.9, 10.0, 40.6, 9.7, 0.18),
        (40.7, 11.0, 41.0, 10.9, 0.05),
    ],
    root=(7.9, 0),
    fillet=1.1,
)
PELVIC = Fin(
    [
        (48.5, -1.6, 53.5, -1.6, 0.8),
        (49.5, 0.0, 56.6, -0.3, 0.7),
        (50.7, 1.4, 55.8, 1.2, 0.5),
        (52.2, 3.0, 54.9, 2.7, 0.3),
        (53.9, 4.2, 54.4, 4.0, 0.06),
    ],
    root=(-4.2, 2.2),
    paired=True,
    droop_degrees=48,
    pitch=-0.12,
    rings=32,
    pale=0.7,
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
    pale=0.6,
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

# The x, middle y and height of each slit, and how wide it gapes.
GILL_SLITS = (
    (16.6, -0.5, 3.3, 0.75),
    (17.9, -0.3, 3.9, 1.0),
    (19.15, -0.25, 3.6, 0.85),
    (20.3, -0.1, 3.2, 1.0),
    (21.3, 0.0, 2.4, 0.7),
)
EYE_X = 6.9
EYE_ANGLE = 0.24
EYE_RADIUS = 0.48
MOUTH_FRONT_X = 5.9
MOUTH_CORNER_X = 12.0
MOUTH_HALF_WIDTH = 4.8
TEETH_A_SIDE = 15

Relief = tuple[Floats, Floats]  # Height above the smooth body, and how deep in a crease.


def _gills(points: Floats) -> Relief:
    """Each slit is a flap that rises gently from the front and drops into a groove, which runs on as a fold."""
    x, y, _ = points.T
    height, crease = np.zeros_like(x), np.zeros_like(x)
    waver = 0.2 * noise(points * (0.7, 0.5, 0.5), 5)
    for slit_x, middle, size, gape in GILL_SLITS:
        rise = (y - middle) / (size / 2)
        bend = np.clip(rise, -1.6, 1.6)
        behind = x - (slit_x - 0.2 * bend**2 + 0.07 * bend**3 - 0.2 * bend) + waver
        opening = gape * smoothstep(1.2, 0.4, np.abs(rise))
        flap = np.where(behind < 0, 0.22 * bell(behind, 0.75), -0.34 * bell(behind - 0.15, 0.45))
        height += opening * flap * smoothstep(0, 0.25, np.abs(behind))
        height -= 0.2 * gape * bell(behind - 0.1, 0.4) * smoothstep(2.3, 0.8, np.abs(rise))
        crease += opening * (0.36 * bell(behind + 0.2, 0.36) + 0.6 * bell(behind - 0.2, 0.42))
    return height, crease


def _jaw_x(across: Floats) -> Floats:
    """The line of the mouth, from its middle at 0 to a corner at 1."""
    return floats(MOUTH_FRONT_X + (MOUTH_CORNER_X - MOUTH_FRONT_X) * (0.42 * across**2 + 0.58 * across**5))


def _mouth(points: Floats) -> Relief:
    """An arch under the head, a little open: the upper lip overhangs it, and the chin drops behind."""
    x, y, z = points.T
    across = np.abs(z) / MOUTH_HALF_WIDTH
    slope = (_jaw_x(across + 0.01) - _jaw_x(across)) / (0.01 * MOUTH_HALF_WIDTH)
    behind = (x - _jaw_x(across)) / np.hypot(1, slope) + 0.07 * fbm(points * 0.5, 6, 3)
    extent = smoothstep(-1.0, -1.6, y) * smoothstep(MOUTH_CORNER_X + 0.9, MOUTH_CORNER_X - 0.8, x)
    opening = smoothstep(MOUTH_CORNER_X, MOUTH_FRONT_X + 1.0, x)
    gap = bell(behind, 0.08 + 0.2 * opening**2) * extent
    upper_lip = 0.2 * bell(behind + 0.6, 0.8) * (1 - 0.6 * opening)
    chin = 0.55 * opening * bell(behind - 2.0, 1.4) - 0.38 * bell(behind - 0.4, 0.8)
    corner = x - MOUTH_CORNER_X - 0.2 + 0.7 * (y + 3.0)
    fold = (bell(corner, 0.14) + 0.35 * bell(corner - 0.8, 0.25)) * bell(y + 3.2, 0.6)
    puckers = 0.035 * noise(points * (0.5, 2, 2.6), 4) * bell(behind, 0.9)
    relief = (upper_lip + chin + puckers) * extent - (0.2 + 0.6 * opening) * gap - 0.32 * fold
    return relief, floats((0.08 + 0.25 * opening) * gap + 0.36 * bell(behind - 0.2, 0.95) * extent + 0.35 * fold)


def _nostrils(points: Floats) -> Relief:
    """A slanted slit at the snout's edge, half covered by a flap."""
    x, y, z = points.T
    outward = np.abs(z) - 2.6
    behind = x - 3.5 + 0.5 * outward
    below = smoothstep(-0.3, -0.6, y)
    slit = bell(behind, 0.13) * bell(outward, 0.55) + 0.8 * bell(behind, 0.22) * bell(outward - 0.35, 0.2)
    flap = bell(behind + 0.2, 0.25) * bell(outward + 0.1, 0.25)
    dish = bell(behind - 0.5, 0.8) * bell(outward, 0.8)
    return (0.12 * flap - 0.22 * slit - 0.09 * dish) * below, (0.6 * slit + 0.12 * dish) * below


def _eye_centre() -> Floats:
    return BODY.surface(floats(EYE_X), floats(EYE_ANGLE))


def _eye_sockets(points: Floats) -> Relief:
    offset = vectors(points[:, 0], points[:, 1], np.abs(points[:, 2])) - _eye_centre()
    reach = length(offset * (0.92, 1.08, 1)) / EYE_RADIUS
    brow = 0.2 * bell(offset[:, 1] - 0.85, 0.6) * bell(offset[:, 0], 1.9)
    hollow = 0.13 * bell(offset[:, 1] + 0.7, 0.7) * bell(offset[:, 0] - 0.6, 2.2)
    lids = 0.07 * bell(reach - 1.15, 0.25) - 0.035 * bell(reach - 1.6, 0.18)
    relief = brow - hollow + lids - 0.4 * smoothstep(1.0, 0.7, reach)
    return relief, 0.08 * bell(reach - 0.9, 0.5) + 0.26 * bell(length(offset * (0.55, 1.1, 1)), 1.1)


def _wrinkles(points: Floats) -> Relief:
    """Pleats under the throat and behind the pectorals, and the unevenness of any living body."""
    x, y, z = points.T
    wander = noise(points * 0.25, 7)
    throat = np.sin(4.2 * z + 3 * wander) * bell(x - 16, 3.5) * smoothstep(-3.5, -5, y)
    armpit = np.sin(3.4 * (x + 0.35 * y) + 4 * wander) * bell(x - 26.5, 3.5) * bell(y + 1.2, 2.2)
    uneven = fbm(points * (0.14, 0.3, 0.3), 8, 3) * smoothstep(0, 8, x) * smoothstep(80, 60, x)
    return 0.06 * throat + 0.07 * armpit + 0.2 * uneven, np.zeros_like(x)


def _muscles(points: Floats) -> Relief:
    """The jaw's bulge, the line along the flank, the ridge between the dorsals, the tail's pit."""
    x, y, z = points.T
    trunk = smoothstep(24, 36, x) * smoothstep(76, 62, x)
    jaw = 0.2 * bell(x - 13.6, 2.3) * bell(y + 1.7, 2.0) - 0.25 * bell(x - 19, 4.5) * bell(y - 1.7, 1.1)
    shoulder = 0.3 * bell(x - 24, 9) * bell(y - 4.2, 1.8) + 0.5 * bell(x - 24.5, 2.6) * bell(y + 2.6, 1.9)
    flank = -0.2 * trunk * bell(y - 0.4, 1.0)
    ridge = 0.16 * bell(x - 53, 8) * bell(z, 0.35) * (y > 0)
    pit = -0.25 * bell(x - 73, 0.4) * bell(z, 0.7) * (y > 0)
    folds = 0.012 * np.sin(2.6 * (x - 0.6 * np.abs(y - 0.4))) * trunk * bell(y, 4)
    return jaw + shoulder + flank + ridge + pit + folds, np.zeros_like(x)


def _carved_body() -> Mesh:
    stations = np.concatenate(
        [
            np.linspace(0.04, np.sqrt(2.5), 24, endpoint=False) ** 2,
            np.arange(2.5, 13, 0.09),
            np.arange(13.05, 15.9, 0.25),
            np.arange(15.95, 23, 0.07),
            np.arange(23.1, 32, 0.25),
            np.arange(32.2, 91, 0.5),
        ]
    )
    skin = BODY.skin(stations, sides=200)
    features = (_gills, _mouth, _nostrils, _eye_sockets, _wrinkles, _muscles)
    height, crease = np.sum([feature(skin.points) for feature in features], axis=0)
    points = skin.points + skin.smooth_normals() * height[:, None]
    return replace(skin, points=points, masks=vectors(0, 0, np.clip(crease, 0, 1))).smoothed()


def straight_shark() -> Mesh:
    return join([_carved_body(), *(grow_fin(BODY, fin, sides=48) for fin in FINS)])


def _teeth() -> Mesh:
    """The lower jaw's row, which leans out into the gap of the mouth."""
    random = np.random.default_rng(9)
    tooth = lathe([(0.1, 0), (0.06, 0.2), (0.005, 0.34)], sides=5)
    angles = np.linspace(-np.pi / 2, 0, 200)
    teeth = []
    for across in np.linspace(-0.82, 0.82, 2 * TEETH_A_SIDE):
        section = BODY.surface(_jaw_x(floats([abs(across)])) + 0.22, angles)
        root = section[np.argmin(np.abs(section[:, 2] - abs(across) * MOUTH_HALF_WIDTH))]
        root = (root - 0.3 * BODY.distance(root)[1]) * (1, 1, np.sign(across))
        lean = rotation((0.8 * across, 0, 1), random.normal(40, 16)) * random.uniform(0.45, 1.1)
        teeth.append(tooth.transformed(lean, root))
    return join(teeth)


def models() -> dict[str, Mesh]:
    centre = _eye_centre()
    gaze = BODY.distance(centre)[1]
    parts = {
        "shark": join([straight_shark(), *map(grow_web, FINS)]),
        "shark-eyes": eyes(centre - 0.2 * gaze, gaze, EYE_RADIUS, bulge=0.5),
        "shark-teeth": _teeth(),
    }
    return {name: in_metres(part, LENGTH_METRES) for name, part in parts.items()}
