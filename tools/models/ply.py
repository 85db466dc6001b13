"""Writes meshes as binary PLY, compressed with gzip."""

import gzip

import numpy as np

from .mesh import Mesh

# Rounding to multiples of a power of two leaves zero bits, which halves the compressed size.
POINT_STEP = 2.0**-16
NORMAL_STEP = 2.0**-9
UV_STEP = 2.0**-12
MASK_STEP = 2.0**-7


def encode(mesh: Mesh) -> bytes:
    """The contents of a .ply.gz file. The same mesh always gives the same bytes."""
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.points)}"]
    columns = []
    for names, values, step in (
        ("x y z", mesh.points, POINT_STEP),
        ("nx ny nz", mesh.normals, NORMAL_STEP),
        ("u v", mesh.uv, UV_STEP),
        ("red green blue", mesh.masks, MASK_STEP),
    ):
        if values is not None:
            header += [f"property float {name}" for name in names.split()]
            columns.append(np.round(values / step) * step)
    header += [f"element face {len(mesh.triangles)}", "property list uchar int vertex_indices"]
    faces = np.zeros(len(mesh.triangles), dtype=[("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    faces["corners"] = mesh.triangles
    text = "\n".join([*header, "end_header", ""]).encode("ascii")
    vertices = np.concatenate(columns, axis=1).astype("<f4")
    return gzip.compress(text + vertices.tobytes() + faces.tobytes(), compresslevel=6, mtime=0)
