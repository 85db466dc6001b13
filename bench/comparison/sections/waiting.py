"""Seconds by the user's clock for a draft and for each restyle of a 720p trace, beside an earlier Shoal."""

from pathlib import Path

from ..renderers import Shoal
from ..report import print_table, progress
from ..settings import Settings

CHECKOUT = Path(__file__).resolve().parents[3]
TRIALS = 3
NEWER_PRESETS = {"oil", "pencil"}  # than Shoal 0.1


def seconds(shoal: Shoal, arguments: list[str], settings: Settings) -> float:
    command = [str(shoal.program), *arguments, "--threads", str(settings.threads), "--quiet"]
    return shoal.measure(command, settings.work / "waiting.log")[0]


def run(settings: Settings) -> None:
    scene = str(settings.scenes[0] if settings.scenes else CHECKOUT / "scenes/underwater/shark.pbrt")
    picture = str(settings.work / "waiting.png")
    programs = [settings.shoal, settings.earlier] if settings.earlier else [settings.shoal]
    traces = [str(settings.work / f"waiting-{i}.exr") for i in range(len(programs))]
    progress("tracing a picture to restyle")
    for shoal, trace in zip(programs, traces, strict=True):
        seconds(shoal, ["render", scene, "--resolution", "1280x720", "--spp", "4", "--guides", "-o", trace], settings)
    jobs = {"Draft, 320 x 180 at 1 sample": [["render", scene, "--resolution", "320x180", "--spp", "1"]] * len(traces)}
    for style in sorted((CHECKOUT / "styles").glob("*.style")):
        owners = traces[:1] if style.stem in NEWER_PRESETS else traces
        jobs[f"stylize, {style.stem}"] = [["stylize", trace, "--style", style.stem] for trace in owners]
    rows = []
    for name, commands in jobs.items():
        progress(name)
        runs = list(zip(programs, commands, strict=False))
        trials = [[seconds(shoal, [*job, "-o", picture], settings) for shoal, job in runs] for _ in range(TRIALS)]
        best = [min(times) for times in zip(*trials, strict=True)]
        row = [name, *(f"{time:.2f}" for time in best), *(f"{best[0] / time:.2f}" for time in best[1:])]
        rows.append(row + [""] * (2 * len(programs) - len(row)))
    headings = ["Job", *(shoal.name for shoal in programs), *(["Ratio"] if settings.earlier else [])]
    print_table(f"Seconds from the command to its picture, the best of {TRIALS}", headings, rows)
