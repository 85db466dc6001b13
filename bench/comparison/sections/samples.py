"""Samples a second and noise a sample with the path integrator, beside pbrt-v4 and an earlier Shoal."""

from dataclasses import replace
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
    peers: list[Renderer] = [settings.pbrt] if settings.pbrt else []
    if settings.earlier:
        peers.insert(0, replace(settings.earlier, options=("--share", "none")))  # 0.1 filters by default
    headings = ["Scene", "Shoal, M/s", "Noise"]
    for peer in peers:
        headings += [f"{peer.name}, M/s", "Speed ratio", "Noise ratio"]
    rows = []
    ratios: list[list[float]] = [[] for _ in peers]
    for scene in scenes_to_time(settings, path_only=True):
        speed, noise = measure(settings.shoal, scene, settings)
        row = [scene.stem, f"{speed:.2f}", f"{noise:.3g}"]
        for peer, found in zip(peers, ratios, strict=True):
            peer_speed, peer_noise = measure(peer, scene, settings)
            found.append(speed / peer_speed)
            row += [f"{peer_speed:.2f}", f"{found[-1]:.2f}", f"{noise / peer_noise:.2f}"]
        rows.append(row)
    means = [cell for found in ratios for cell in ("", f"{geometric_mean(found):.2f}", "")]
    if means:
        rows.append(["Geometric mean", "", "", *means])
    title = f"Million samples a second and noise a sample, {settings.width} pixels wide, {settings.spp} samples a pixel"
    print_table(title, headings, rows)
