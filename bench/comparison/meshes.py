"""The few shapes that the benchmark's own scenes need."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .pictures import Array

Point = tuple[float, float, float]


@dataclass(frozen=True)
class Mesh:
    positions: Array
    normals: Array
    triangles: NDArray[np.int64]
    uvs: Array | None = None

    def write_ply(self, path: Path) -> None:
        header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(self.positions)}"]
        columns = [self.positions, self.normals] + ([] if self.uvs is None else [self.uvs])
        vertices = np.hstack(columns).astype("<f4")
        header += [
            f"property float {name}" for name in ("x", "y", "z", "nx", "ny", "nz", "s", "t")[: vertices.shape[1]]
        ]
        header += [f"element face {len(self.triangles)}", "property list uchar int vertex_indices", "end_header\n"]
        faces = np.zeros(len(self.triangles), dtype=[("count", "u1"), ("corners", "<i4", 3)])
        faces["count"], faces["corners"] = 3, self.triangles
        path.write_bytes("\n".join(header).encode() + vertices.tobytes() + faces.tobytes())

    def with_uvs(self) -> "Mesh":
        """Projected along the axis that is nearest to each normal, at one repeat a unit."""
        axes = (np.abs(self.normals).argmax(axis=1)[:, None] + [1, 2]) % 3
        return replace(self, uvs=np.take_along_axis(self.positions, axes, axis=1))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def quads(corners: Array) -> Mesh:
    """Flat faces, from an array of four anticlockwise corners each."""
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    triangles = 4 * np.arange(len(corners))[:, None] + np.array([0, 1, 2, 0, 2, 3])
    return Mesh(corners.reshape(-1, 3), np.repeat(normals, 4, axis=0), triangles.reshape(-1, 3))


def quad(*corners: Point) -> Mesh:
    return quads(np.array([corners], dtype=np.float64))


def block(center: Point, half_size: Point, turn_degrees: float) -> Mesh:
    """A box turned about the y axis."""
    front = np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)], dtype=np.float64)
    back = -front[::-1]
    faces = np.array([np.roll(face, shift, axis=1) for face in (front, back) for shift in range(3)])
    cosine, sine = np.cos(np.radians(turn_degrees)), np.sin(np.radians(turn_degrees))
    turn = np.array([(cosine, 0, -sine), (0, 1, 0), (sine, 0, cosine)])
    return quads((faces * half_size) @ turn + center)


def torus(center: Point, ring_radius: float, tube_radius: float, steps: int = 64) -> Mesh:
    """A ring lying flat, of 2 steps² triangles."""
    around, across = np.meshgrid(*[np.linspace(0, 2 * np.pi, steps, endpoint=False)] * 2, indexing="ij")
    outward = np.stack([np.cos(around), np.zeros_like(around), np.sin(around)], axis=-1)
    normals = outward * np.cos(across)[..., None] + np.array([0, 1, 0]) * np.sin(across)[..., None]
    positions = outward * ring_radius + normals * tube_radius + center
    here = np.arange(steps * steps).reshape(steps, steps)
    above, beside = np.roll(here, -1, axis=1), np.roll(here, -1, axis=0)
    opposite = np.roll(above, -1, axis=0)
    triangles = np.stack([here, above, opposite, here, opposite, beside], axis=-1)
    return Mesh(positions.reshape(-1, 3), normals.reshape(-1, 3), triangles.reshape(-1, 3))
