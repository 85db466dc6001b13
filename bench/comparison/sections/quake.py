"""Load time of Quake maps, and the picture of each at its own size after a set time; draws NAME.png."""

import json
from pathlib import Path

from ..renderers import BenchError
from ..report import print_table, progress
from ..settings import Settings

LOADS = 3


def render(settings: Settings, level: Path, picture: Path, options: list[str]) -> dict[str, float]:
    stats = picture.with_suffix(".json")
    files = [str(level), "-o", str(picture), "--stats", str(stats)]
    command = [str(settings.shoal.program), "render", *files, "--threads", str(settings.threads), "--quiet", *options]
    settings.shoal.measure(command, picture.with_suffix(".log"))
    return dict(json.loads(stats.read_text()))


def measure(settings: Settings, level: Path) -> list[str]:
    picture = settings.work / f"{level.stem}.png"
    progress(f"loading {level.name}")
    glimpse = ["--resolution", "16x9", "--spp", "1"]
    loads = sorted(render(settings, level, picture, glimpse)["load_seconds"] for _ in range(LOADS))
    progress(f"rendering {picture}")
    stats = render(settings, level, picture, ["--time", str(settings.seconds)])
    return [
        level.stem,
        f"{loads[LOADS // 2]:.2f}",
        f"{stats['render_seconds']:.0f}",
        f"{stats['samples_per_pixel']:.0f}",
        f"{stats['peak_bytes'] / 1e6:.0f}",
    ]


def run(settings: Settings) -> None:
    if not settings.scenes:
        raise BenchError("give a map that lies in its game folder, such as lq1/maps/e1m2.bsp")
    headings = ["Map", "Load, seconds", "Tracing, seconds", "Samples a pixel", "Peak memory, MB"]
    print_table("Quake maps with no settings", headings, [measure(settings, level) for level in settings.scenes])
