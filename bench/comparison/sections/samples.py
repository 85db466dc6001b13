"""Samples a second and noise a sample with the path integrator, beside pbrt-v4."""

from pathlib import Path
from statistics import geometric_mean

from ..given_scenes import scenes_to_time
from ..pictures import relative_variance
from ..renderers import Job, Renderer
from ..report import print_table, progress
from ..settings import Settings


def measure(renderer: Renderer, scene: Path, settings: Settings) -> tuple[float, float]:
    """Million samples a second, and the relative variance times the samples a pixel."""
    progress(f"{scene.stem} with {renderer.name}")
    first, second = (renderer.render(Job(scene, settings.threads, settings.spp, seed)) for seed in (1, 2))
    height, width, _ = first.picture.shape
    speed = width * height * settings.spp / min(first.render_seconds, second.render_seconds) / 1e6
    return speed, relative_variance(first.picture, second.picture) * settings.spp


def run(settings: Settings) -> None:
    headings = ["Scene", "Shoal, M/s", "Shoal's noise"]
    if settings.pbrt:
        headings += ["pbrt-v4, M/s", "pbrt-v4's noise", "Speed ratio", "Noise ratio"]
    rows, ratios = [], []
    for scene in scenes_to_time(settings, path_only=True):
        speed, noise = measure(settings.shoal, scene, settings)
        row = [scene.stem, f"{speed:.2f}", f"{noise:.3g}"]
        if settings.pbrt:
            peer_speed, peer_noise = measure(settings.pbrt, scene, settings)
            ratios.append(speed / peer_speed)
            row += [f"{peer_speed:.2f}", f"{peer_noise:.3g}", f"{ratios[-1]:.1f}", f"{noise / peer_noise:.2f}"]
        rows.append(row)
    if ratios:
        rows.append(["Geometric mean", "", "", "", "", f"{geometric_mean(ratios):.1f}", ""])
    title = f"Million samples a second and noise a sample, {settings.width} pixels wide, {settings.spp} samples a pixel"
    print_table(title, headings, rows)
