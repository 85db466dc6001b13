"""Seconds by the user's clock for a draft and for each restyle of a 720p trace, beside an earlier Shoal."""

from pathlib import Path

from ..renderers import Shoal
from ..report import print_table, progress
from ..settings import Settings

CHECKOUT = Path(__file__).resolve().parents[3]
TRIALS = 3


def seconds(shoal: Shoal, arguments: list[str], settings: Settings) -> float:
    command = [str(shoal.program), *arguments, "--threads", str(settings.threads), "--quiet"]
    return shoal.measure(command, settings.work / "waiting.log")[0]


def run(settings: Settings) -> None:
    scene = str(settings.scenes[0] if settings.scenes else CHECKOUT / "scenes/underwater/shark.pbrt")
    trace, picture = str(settings.work / "waiting.exr"), str(settings.work / "waiting.png")
    progress("tracing a picture to restyle")
    tracing = ["render", scene, "--resolution", "1280x720", "--spp", "4", "--guides", "-o", trace]
    seconds(settings.shoal, tracing, settings)
    jobs = {"Draft, 320 x 180 at 1 sample": ["render", scene, "--resolution", "320x180", "--spp", "1"]}
    for style in sorted((CHECKOUT / "styles").glob("*.style")):
        jobs[f"stylize, {style.stem}"] = ["stylize", trace, "--style", style.stem]
    programs = [settings.shoal, settings.earlier] if settings.earlier else [settings.shoal]
    rows = []
    for name, job in jobs.items():
        progress(name)
        trials = [[seconds(shoal, [*job, "-o", picture], settings) for shoal in programs] for _ in range(TRIALS)]
        best = [min(times) for times in zip(*trials, strict=True)]
        rows.append([name, *(f"{time:.2f}" for time in best), *(f"{best[0] / time:.2f}" for time in best[1:])])
    headings = ["Job", *(shoal.name for shoal in programs), *(["Ratio"] if settings.earlier else [])]
    print_table(f"Seconds from the command to its picture, the best of {TRIALS}", headings, rows)
