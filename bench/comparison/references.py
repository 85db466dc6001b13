"""Converged pictures, kept between runs."""

import hashlib
from pathlib import Path

from .pictures import Array, read_rgb, write_rgb
from .renderers import Job, Renderer
from .report import progress
from .settings import Settings

REFERENCE_SEED = 1000  # no measured render uses it, so their noise is independent


def converged_picture(renderer: Renderer, scene: Path, settings: Settings) -> Array:
    key = hashlib.sha256(scene.read_bytes()).hexdigest()[:8]
    name = f"{scene.stem}-{key}-{renderer.name.replace(' ', '')}-{settings.reference_seconds:g}s.exr"
    path = settings.work / "references" / name
    if not path.exists():
        progress(f"making {path}")
        path.parent.mkdir(exist_ok=True)
        job = Job(scene, settings.threads, seed=REFERENCE_SEED)
        write_rgb(path, renderer.render_for(job, settings.reference_seconds).picture)
    return read_rgb(path)
