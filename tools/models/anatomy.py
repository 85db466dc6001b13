"""What sharks and bony fish share: a lofted body, fins blended into it, and eyes.

Animals are modelled straight, in per cent of their length: x runs back from the snout, y is up and
z is to the side. Their meshes tell a shader where it is, however they are bent:

    uv            fraction of the length from the snout; latitude, from -1 (belly) to 1 (back)
    vertex_color  how thin a fin is here; how near a fin's tip; how deep in a crease
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats, dot, floats, length, mix, resample, smoothstep, spline, unit, vectors
from .mesh import Mesh, full_turn, join, loft, sheet, sphere

OTHER_SIDE = np.diag([1.0, 1.0, -1.0])
FIN_LATITUDE = 0.6  # Fins have the colour of the back.
WEB_COLUMNS = 6


@dataclass(frozen=True)
class Body:
    """Rows of (x, back, widest level, belly, width). Each section is two half superellipses."""

    table: Floats
    back_exponent: float = 2.0
    belly_exponent: float = 2.0

    def section(self, x: Floats) -> Floats:
        # A round snout's sizes grow as the root of x, so they are smooth in that variable.
        rows = spline(np.sqrt(self.table[:, 0]), self.table[:, 1:], np.sqrt(np.maximum(x, 1e-4)))
        return np.moveaxis(rows, -1, 0)

    def surface(self, x: Floats, angle: Floats) -> Floats:
        """The skin at an angle about the spine: 0 on the flank, a quarter turn on the back."""
        back, level, belly, width = self.section(x)
        side, rise = np.cos(angle), np.sin(angle)
        exponent = np.where(rise > 0, self.back_exponent, self.belly_exponent)
        radius = (np.abs(side) ** exponent + np.abs(rise) ** exponent) ** (-1 / exponent)
        height = np.where(rise > 0, back - level, level - belly)
        return vectors(x, level + radius * rise * height, radius * side * width / 2)

    def polar(self, points: Floats) -> tuple[Floats, Floats]:
        """A radius that is 1 on the skin, and the latitude."""
        back, level, belly, width = self.section(points[..., 0])
        above = points[..., 1] > level
        rise = (points[..., 1] - level) / np.where(above, back - level, level - belly)
        side = points[..., 2] / (width / 2)
        exponent = np.where(above, self.back_exponent, self.belly_exponent)
        radius = (np.abs(side) ** exponent + np.abs(rise) ** exponent) ** (1 / exponent)
        return radius, np.arctan2(rise, np.abs(side)) / (np.pi / 2)

    def distance(self, points: Floats) -> tuple[Floats, Floats]:
        """The signed distance to the skin, to first order, and the direction away from it."""
        step = 1e-3
        radius = self.polar(points)[0]
        slopes = [(self.polar(points + step * axis)[0] - radius) / step for axis in np.eye(3)]
        gradient = vectors(*slopes)
        return (radius - 1) / np.maximum(length(gradient), 1e-6), unit(gradient)

    def skin(self, stations: Floats, sides: int) -> Mesh:
        mesh = loft(self.surface(stations[:, None], full_turn(sides)[None, :])).smoothed()
        uv = vectors(mesh.points[:, 0] / 100, self.polar(mesh.points)[1])
        return replace(mesh, uv=uv, masks=np.zeros_like(mesh.points))


@dataclass(frozen=True)
class Fin:
    """Rows of (leading x, leading span, trailing x, trailing span, thickness), root to tip."""

    chords: Sequence[Sequence[float]]
    root: tuple[float, float] = (0, 0)  # The y and z from which the span is measured.
    paired: bool = False
    droop_degrees: float = -90  # Below the horizontal, so an unpaired fin's span is y.
    curl: float = 0  # Further droop, in degrees for each unit of span.
    pitch: float = 0  # How far the fin sinks for each unit of x.
    twist: float = 0  # How much more it sinks so for each unit of span.
    fillet: float = 1  # The radius of the blend at the root, as a fraction of the thickness.
    web: float = 0.2  # The fraction of each chord that is too thin to have two sides.
    rings: int = 64
    pale: float = 0  # The fraction of the span over which the belly's white fades out.


def _blend_into(body: Body, fin: Mesh, radius: Floats) -> tuple[Mesh, Floats]:
    """Flares a fin's root along a parabola that is tangent to both fin and body.

    Also returns each vertex's place on it, from 0 on the fin to 1 on the body.
    """
    sink = 0.02  # The rim ends just under the skin, so that the two never coincide.
    height, away = body.distance(fin.points)
    fraction = np.clip((radius - height) / (2 * radius), 0, 1)
    normals = fin.smooth_normals()
    along_skin = normals - away * dot(normals, away)[:, None]
    points = fin.points + along_skin * (radius * fraction**2)[:, None]
    wanted = radius * (1 - fraction) ** 2 - sink * fraction + np.minimum(height + radius, 0) / 2
    for _ in range(3):
        height, away = body.distance(points)
        correction = np.clip(wanted - height, -radius, radius) * smoothstep(0, 0.1, fraction)
        points = points + away * correction[:, None]
    flared = replace(fin, points=points)
    normals = unit(mix(flared.smooth_normals(), away, smoothstep(0.5, 0.95, fraction)[:, None]))
    return replace(flared, normals=normals), fraction


def _fin_grid(fin: Fin, chord: Floats, profile: ArrayLike) -> tuple[Floats, Floats]:
    """Points at fractions of each chord and of its thickness, and how near the fin's tip they are."""
    lead_x, lead_span, trail_x, trail_span, thickness = resample(fin.chords, fin.rings).T[..., None]
    x, span = mix(lead_x, trail_x, chord), mix(lead_span, trail_span, chord)
    offset = np.maximum(thickness, 0.02) * floats(profile)
    offset = offset + 0.02 * span * chord**2 * np.sin(0.55 * span)  # The trailing edge ripples.
    droop = np.radians(fin.droop_degrees + fin.curl * span)
    y = fin.root[0] - span * np.sin(droop) + offset * np.cos(droop) - fin.pitch * (x - lead_x[0])
    y = y - fin.twist * span * (x - lead_x)

    z = fin.root[1] + span * np.cos(droop) + offset * np.sin(droop)
    return vectors(x, y, z), np.abs(span / np.where(span > 0, span.max(), min(span.min(), -1e-6))).ravel()


def _paled(fin: Fin, latitude: ArrayLike, reach: Floats) -> Floats:
    return mix(-0.8, latitude, smoothstep(0, fin.pale, reach)) if fin.pale else floats(latitude)


def _with_twin(mesh: Mesh, fin: Fin) -> Mesh:
    return join([mesh, mesh.transformed(OTHER_SIDE)]) if fin.paired else mesh


def grow_fin(body: Body, fin: Fin, sides: int) -> Mesh:
    """An aerofoil lofted through the fin's chords, as far as its web; both of them, if it is paired."""
    angle = full_turn(sides)[None, :]
    chord = (1 - np.cos(angle)) / 2
    profile = 1.45 * np.sqrt(chord) * (1 - chord) ** 1.3 * np.sign(np.sin(angle))
    grid, reach = _fin_grid(fin, chord * (1 - fin.web), profile)

    radius = fin.fillet * max(row[4] for row in fin.chords) * mix(1, 0.15, smoothstep(0.4, 0.9, chord))
    radius = np.minimum(radius, 0.25 * body.section(grid[..., 0])[3]).ravel()
    mesh, fraction = _blend_into(body, loft(grid), radius)

    pale_below = mix(0.14 + 0.62 * np.tanh(5 * np.sin(angle) - 0.6), FIN_LATITUDE, 0.7 * smoothstep(0.4, 1.3, chord))
    two_toned = np.broadcast_to(pale_below, grid.shape[:2]).ravel()
    on_fin = smoothstep(0.95, 0.1, fraction) * smoothstep(0, 0.3, reach + (not fin.paired))
    own = _paled(fin, two_toned if fin.paired else FIN_LATITUDE, reach)
    latitude = mix(body.polar(mesh.points)[1], own, on_fin)
    mesh = replace(mesh, uv=vectors(mesh.points[:, 0] / 100, latitude), masks=vectors(0, reach * on_fin, 0))
    return _with_twin(mesh, fin)


def grow_web(fin: Fin) -> Mesh:
    """The rear of a fin. It is a single sheet, so that a translucent material lets the sun through."""
    across = np.linspace(0, 1, WEB_COLUMNS)[None, :]
    nicks = np.random.default_rng(fin.rings).random((fin.rings, 1)) ** 8
    grid, reach = _fin_grid(fin, mix(1 - fin.web, 1 - 0.07 * nicks, across), 0)
    thin = np.broadcast_to(across, grid.shape[:2]).ravel()
    mesh = sheet(grid).smoothed()
    mesh = replace(
        mesh, uv=vectors(mesh.points[:, 0] / 100, _paled(fin, FIN_LATITUDE, reach)), masks=vectors(thin, reach, 0)
    )
    return _with_twin(mesh, fin)


def eyes(centre: Floats, gaze: Floats, radius: float, bulge: float) -> Mesh:
    """A pair of flattened balls. Their uv runs from -1 to 1 across each, with v up."""
    ball = sphere(8)
    across = unit(floats(np.cross([0, 1, 0], gaze)))
    axes = vectors(across, np.cross(gaze, across), gaze * bulge) * radius
    eye = replace(ball, uv=ball.points[:, :2]).transformed(axes, centre)
    return join([eye, eye.transformed(OTHER_SIDE)])


def in_metres(mesh: Mesh, metres: float) -> Mesh:
    """Heading along +x, with the origin 40% of the way from snout to tail. The scene bends it."""
    return mesh.transformed(np.diag([-1, 1, -1]) * metres / 100, (0.4 * metres, 0, 0))
