"""Squared error between two seeds in equal time, fireflies included, beside an earlier Shoal."""

from dataclasses import replace
from pathlib import Path

from ..pictures import Array
from ..renderers import BenchError, Job, Shoal
from ..report import print_table, progress
from ..settings import Settings

MAP_OPTIONS = ("--nearest", "--integrator", "path", "--max-depth", "5")
BLOCKS = 4


def two_seeds(shoal: Shoal, scene: Path, settings: Settings) -> tuple[float, Array]:
    """Returns the error, and the means of blocks, which show a blur or a bias that two seeds cannot."""
    progress(f"{scene.stem} with {shoal.name}")
    size = ("--resolution", f"{settings.width}x{settings.width * 9 // 16}")
    own = MAP_OPTIONS if scene.suffix == ".bsp" else ("--share", "none")
    shoal = replace(shoal, options=(*shoal.options, *size, *own))
    first, second = (
        shoal.render_for(Job(scene, settings.threads, seed=seed), settings.seconds).picture for seed in (1, 2)
    )
    rows, columns = (side // BLOCKS for side in first.shape[:2])
    mean = (first + second)[: rows * BLOCKS, : columns * BLOCKS] / 2
    return float(((first - second) ** 2).mean() / 2), mean.reshape(BLOCKS, rows, BLOCKS, columns, 3).mean(
        axis=(1, 3, 4)
    )


def run(settings: Settings) -> None:
    if not settings.scenes or not settings.earlier:
        raise BenchError("noise needs --earlier and at least one scene or map")
    rows = []
    for scene in settings.scenes:
        error, blocks = two_seeds(settings.shoal, scene, settings)
        earlier_error, earlier_blocks = two_seeds(settings.earlier, scene, settings)
        change = abs(blocks / earlier_blocks - 1).max()
        rows.append(
            [scene.stem, f"{error:.3g}", f"{earlier_error:.3g}", f"{earlier_error / error:.1f}", f"{change:.1%}"]
        )
    headings = ["Scene", "Shoal", "Earlier Shoal", "Ratio", "Largest change in a block"]
    print_table(f"Squared error in {settings.seconds:g} s, {settings.width} pixels wide", headings, rows)
