"""Triangle meshes, and the few ways in which the models are built from grids of points."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from .maths import Floats, Indices, floats, unit, vectors


@dataclass(frozen=True)
class Mesh:
    """Triangles, anticlockwise from outside. Shaders read `masks` as `vertex_color`."""

    points: Floats
    triangles: Indices
    normals: Floats | None = None
    uv: Floats | None = None
    masks: Floats | None = None

    def smooth_normals(self) -> Floats:
        """The area-weighted mean of the faces around each vertex."""
        first, second, third = self.points[self.triangles.T]
        face_normals = np.cross(second - first, third - first)
        total = np.zeros_like(self.points)
        for corner in self.triangles.T:
            np.add.at(total, corner, face_normals)
        return unit(total)

    def smoothed(self) -> "Mesh":
        return replace(self, normals=self.smooth_normals())

    def volume(self) -> float:
        """The volume of a closed mesh; negative if it is inside out."""
        first, second, third = self.points[self.triangles.T]
        return float(np.sum(np.cross(first, second) * third) / 6)

    def facing_out(self) -> "Mesh":
        return self if self.volume() > 0 else replace(self, triangles=self.triangles[:, ::-1])

    def transformed(self, matrix: ArrayLike, offset: ArrayLike = 0) -> "Mesh":
        linear = floats(matrix)
        mirrors = np.linalg.det(linear) < 0
        return replace(
            self,
            points=self.points @ linear.T + floats(offset),
            triangles=self.triangles[:, ::-1] if mirrors else self.triangles,
            normals=None if self.normals is None else unit(self.normals @ np.linalg.inv(linear)),
        )

    def keeping(self, wanted: ArrayLike) -> "Mesh":
        """Only the triangles marked in `wanted`, and the vertices that they use."""
        kept = self.triangles[np.asarray(wanted, dtype=bool)]
        used, renumbered = np.unique(kept, return_inverse=True)
        extras = [None if a is None else a[used] for a in (self.normals, self.uv, self.masks)]
        return Mesh(self.points[used], renumbered.reshape(-1, 3), *extras)


def join(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh of many. It keeps the attributes that all of them have."""

    def gather(name: str) -> Floats | None:
        parts = [getattr(mesh, name) for mesh in meshes]
        return None if any(part is None for part in parts) else np.concatenate(parts)

    starts = np.cumsum([0] + [len(mesh.points) for mesh in meshes])
    triangles = [mesh.triangles + starts[index] for index, mesh in enumerate(meshes)]
    points = np.concatenate([mesh.points for mesh in meshes])
    return Mesh(points, np.concatenate(triangles), gather("normals"), gather("uv"), gather("masks"))


def _grid_triangles(index: Indices) -> Indices:
    corners = [index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]
    return np.stack(corners, axis=-1)[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def sheet(grid: Floats) -> Mesh:
    """An open surface through a (rows, columns, 3) grid, its vertices in the grid's order."""
    rows, columns, _ = grid.shape
    index = np.arange(rows * columns).reshape(rows, columns)
    return Mesh(grid.reshape(-1, 3), _grid_triangles(index))


def loft(rings: Floats) -> Mesh:
    """A closed surface through (rings, sides, 3) points, its vertices in that order."""
    count, sides, _ = rings.shape
    index = np.arange(count * sides).reshape(count, sides)
    wall = _grid_triangles(np.concatenate([index, index[:, :1]], axis=1))
    fan = vectors(0, np.arange(1, sides - 1), np.arange(2, sides)).astype(np.int64)
    triangles = np.concatenate([wall, index[0][fan[:, ::-1]], index[-1][fan]])
    return Mesh(rings.reshape(-1, 3), triangles).facing_out()


def full_turn(steps: int) -> Floats:
    return floats(np.linspace(0, 2 * np.pi, steps, endpoint=False))


def tube(path: ArrayLike, radius: ArrayLike, sides: int = 6) -> Mesh:
    """A closed tube along a path, with one radius or one for each point."""
    centres = floats(path)
    tangents = unit(floats(np.gradient(centres, axis=0)))
    across = np.eye(3)[np.argmin(np.abs(tangents[0]))]
    angle = full_turn(sides)[:, None]
    circles = []
    for tangent in tangents:  # Carrying one frame along keeps the tube from twisting.
        across = unit(across - tangent * (across @ tangent))
        circles.append(np.cos(angle) * across + np.sin(angle) * np.cross(tangent, across))
    return loft(centres[:, None] + floats(circles) * floats(radius).reshape(-1, 1, 1)).smoothed()


def lathe(profile: ArrayLike, sides: int) -> Mesh:
    """Turns rows of (radius, height) about the y axis."""
    radius, height = floats(profile).T[..., None]
    angle = full_turn(sides)
    return loft(vectors(radius * np.cos(angle), height, radius * np.sin(angle))).smoothed()


def sphere(divisions: int) -> Mesh:
    """A unit sphere of nearly even triangles: a cube with `divisions` cells an edge, inflated."""
    ticks = np.tan(np.linspace(-np.pi / 4, np.pi / 4, divisions + 1))
    face = sheet(vectors(ticks[None, :], ticks[:, None], 1))
    turns = [sign * np.roll(np.eye(3), axis, axis=0) for axis in range(3) for sign in (1, -1)]
    cube = join([face.transformed(turn) for turn in turns])
    points, welded = np.unique(np.round(cube.points, 9) + 0.0, axis=0, return_inverse=True)
    return Mesh(unit(points), welded.reshape(-1)[cube.triangles], normals=unit(points))
