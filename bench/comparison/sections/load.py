"""Time and memory to a first picture of a large mesh and of a tenth of it, as scene text and as PLY, beside pbrt-v4."""

import math
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from ..meshes import torus
from ..own_scenes import Camera, pbrt_header
from ..renderers import Job
from ..report import print_table, progress
from ..settings import Settings

PICTURE_SIZE = 32


def write_scenes(folder: Path, steps: int) -> dict[str, tuple[Path, Path]]:
    """For each form, the scene and the file that holds the mesh."""
    as_text, as_ply, ply = folder / "text.pbrt", folder / "ply.pbrt", folder / "ring.ply"
    forms = {"Scene text": (as_text, as_text), "Binary PLY": (as_ply, ply)}
    if as_ply.exists():  # it is written last
        return forms
    mesh = torus((0, 0, 0), 1, 0.4, steps)
    header = pbrt_header(Camera((0, 3, 4), (0, 0, 0), 35), PICTURE_SIZE, PICTURE_SIZE)
    opening = "\n".join([*header, 'LightSource "infinite"', ""])
    mesh.write_ply(ply)
    with as_text.open("w") as stream:
        stream.write(f'{opening}Shape "trianglemesh" "point3 P" [\n')
        np.savetxt(stream, mesh.positions, fmt="%.7g")
        stream.write('] "normal N" [\n')
        np.savetxt(stream, mesh.normals, fmt="%.7g")
        stream.write('] "integer indices" [\n')
        np.savetxt(stream, mesh.triangles, fmt="%d")
        stream.write("]\n")
    as_ply.write_text(f'{opening}Shape "plymesh" "string filename" "{ply.name}"\n')
    return forms


def measure(settings: Settings, triangles: int) -> list[list[str]]:
    folder = settings.work / "scenes" / f"large-{triangles}"
    folder.mkdir(parents=True, exist_ok=True)
    steps = math.isqrt(triangles // 2)
    # A child's peak memory starts from its parent's, so this process must never hold the mesh.
    with ProcessPoolExecutor(1) as pool:
        forms = pool.submit(write_scenes, folder, steps).result()
    rows = []
    for form, (scene, mesh_file) in forms.items():
        size = [f"{2 * steps * steps:,}", form, f"{mesh_file.stat().st_size / 1e6:.0f}"]
        for renderer in settings.pbrt_readers():
            progress(f"{size[0]} triangles, {form} with {renderer.name}")
            result = renderer.render(Job(scene, settings.threads))
            rows.append([*size, renderer.name, f"{result.total_seconds:.2f}", f"{result.peak_bytes / 1e6:.0f}"])
    return rows


def run(settings: Settings) -> None:
    rows = measure(settings, settings.triangles // 10) + measure(settings, settings.triangles)
    headings = ["Triangles", "Form", "File, MB", "Renderer", "Seconds", "Peak memory, MB"]
    print_table("From the command to a first picture", headings, rows)
