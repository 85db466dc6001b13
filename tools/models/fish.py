"""Reef fish, one metre long for the scene to scale, in the units and masks of anatomy.py.

Their second mask is 1 on the fins' tips, so it tells fin from body. A shader draws the eye.
"""

from dataclasses import replace

import numpy as np

from .anatomy import Body, Fin, grow_fin, grow_web, in_metres
from .maths import floats, vectors
from .mesh import Mesh, join

# Rows of x, back, widest level, belly and width, for a slender snapper.
OUTLINE = floats(
    [
        (0, -0.99, -1, -1.01, 0.02),
        (2, 1.2, -0.9, -2.8, 2.8),
        (8, 5.0, -0.3, -5.6, 6.6),
        (18, 9.6, 0, -8.8, 9.8),
        (32, 12.2, 0, -11.0, 10.8),
        (48, 11.0, 0, -10.2, 9.0),
        (62, 7.2, 0, -6.8, 5.8),
        (73, 3.6, 0, -3.5, 3.0),
        (79, 3.4, 0, -3.3, 1.6),
        (84, 2.0, 0, -2.0, 0.2),
    ]
)
REMORA = (
    (0, 0.51, 0.5, 0.49, 0.02),
    (3, 1.9, 0.5, -1.2, 4.6),
    (12, 3.0, 0.3, -3.4, 8.6),
    (26, 4.0, 0, -4.8, 9.4),
    (45, 4.0, 0, -4.2, 7.2),
    (65, 2.6, 0, -2.6, 4.2),
    (80, 1.3, 0, -1.3, 1.9),
    (88, 1.0, 0, -1.0, 0.2),
)
WEB = 0.8  # Behind its leading spine, a fin is a membrane.


def _fins(depth: float, fork: float) -> list[Fin]:
    tail = [(100, 15, 100.5, 14.7, 0.1), (88, 10.5, 93, 8.5, 0.4), (79, 4, fork + 1, 3, 0.7)]
    lower = [(x, -span, end_x, -end_span, size) for x, span, end_x, end_span, size in tail]
    back, belly = 11.5 * depth, -10 * depth
    dorsal = [(25, -3, 70, 3 - back, 0.6), (30, 1.5, 73, 7.5 - back, 0.4)]
    dorsal += [(34, 4, 62, 1 - 0.1 * back, 0.3), (39, 5.2, 48, 4, 0.1)]
    anal = [(54, -3, 70, 2 + belly, 0.6), (57, 1, 72, 7 + belly, 0.4), (63, 4.5, 66, 3.5, 0.1)]
    pectoral = [(23, -1.5, 26, -1.5, 0.5), (26, 2, 33, 1.5, 0.4), (40, 8, 41, 7, 0.1)]
    pelvic = [(29, -2, 33, -2, 0.5), (31, 1.5, 38, 1, 0.4), (40, 5.5, 41, 5, 0.1)]
    return [
        Fin([*lower, (76, 0, fork, 0, 0.8), *tail[::-1]], rings=19),
        Fin(dorsal, root=(back, 0), rings=10),
        Fin(anal, root=(belly, 0), droop_degrees=90, rings=8),
        Fin(pectoral, root=(-2.5 * depth, 4.8), paired=True, droop_degrees=35, rings=8),
        Fin(pelvic, root=(belly, 1.5), paired=True, droop_degrees=70, rings=6),
    ]


def straight_fish(depth: float, fork: float, sides: int) -> Mesh:
    """`depth` stretches the snapper upward; `fork` is the x of the notch in the tail."""
    body = Body(OUTLINE * vectors(1, depth, depth, depth, 1), 1.7, 1.8)
    stations = np.linspace(0.1, np.sqrt(84), sides + 8) ** 2
    fins = [replace(fin, web=WEB) for fin in _fins(depth, fork)]
    spines = [grow_fin(body, fin, sides=sides // 4) for fin in fins]
    return join([body.skin(stations, sides), *spines, *map(grow_web, fins)])


def remora() -> Mesh:
    """Slim and round, with a flat head and long, low fins."""
    body = Body(floats(REMORA), 2.4, 2)
    ribbon = [(44, -2, 78, -3, 0.4), (46, 1.6, 77, -0.8, 0.3), (52, 5.6, 57, 4.2, 0.1)]
    tail = [(99, 7.5, 100, 7, 0.1), (89, 4.4, 97, 3, 0.3)]
    lower = [(x, -span, end_x, -end_span, size) for x, span, end_x, end_span, size in tail]
    fins = [
        Fin([*lower, (82, 0, 95, 0, 0.5), *tail[::-1]], web=WEB, rings=15),
        Fin(ribbon, root=(3.8, 0), web=WEB, rings=10),
        Fin(ribbon, root=(-3.8, 0), droop_degrees=90, web=WEB, rings=10),
        Fin([(17, -1, 20, -1, 0.4), (20, 2, 26, 1, 0.3), (29, 8, 31, 6, 0.1)], (0, 4.4), True, 25, web=WEB, rings=8),
    ]
    spines = [grow_fin(body, fin, sides=6) for fin in fins]
    return join([body.skin(np.linspace(0.1, np.sqrt(88), 32) ** 2, 24), *spines, *map(grow_web, fins)])


def models() -> dict[str, Mesh]:
    shapes = {
        "snapper": straight_fish(depth=1.05, fork=85, sides=24),
        "sergeant": straight_fish(depth=1.9, fork=89, sides=56),
        "remora": remora(),
    }
    return {name: in_metres(shape, 1) for name, shape in shapes.items()}
