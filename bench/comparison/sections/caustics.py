"""Error in equal time on the given scenes as they are written, beside pbrt-v4."""

from pathlib import Path

from ..given_scenes import main_file
from ..pictures import Array, read_rgb, relative_error
from ..references import converged_picture
from ..renderers import BenchError, Job, Renderer
from ..report import Curve, plot_errors, print_table, progress
from ..settings import Settings

SHORT_RENDER_SHARE = 1 / 4


def find_reference(scene: Path, settings: Settings) -> tuple[Array, str]:
    beside = scene.with_suffix(".exr")
    if beside.exists():
        return read_rgb(beside), beside.name
    return converged_picture(settings.shoal, scene, settings), f"Shoal, {settings.reference_seconds:g} s"


def error_curve(renderer: Renderer, job: Job, reference: Array, seconds: float) -> Curve:
    progress(f"{job.scene.stem} with {renderer.name}")
    results = [renderer.render_for(job, limit) for limit in (seconds * SHORT_RENDER_SHARE, seconds)]
    return [(result.render_seconds, relative_error(result.picture, reference)) for result in results]


def run(settings: Settings) -> None:
    if not settings.scenes:
        raise BenchError("caustics needs at least one scene")
    curves_by_scene, rows = {}, []
    for scene in map(main_file, settings.scenes):
        reference, source = find_reference(scene, settings)
        job, seconds = Job(scene, settings.threads), settings.seconds
        curves = {}
        if settings.pbrt:
            curves[settings.pbrt.name] = error_curve(settings.pbrt, job, reference, seconds)
            seconds = curves[settings.pbrt.name][-1][0]  # it has no time limit, so Shoal gets what it took
        own = error_curve(settings.shoal, job, reference, seconds)
        curves_by_scene[scene.stem] = {settings.shoal.name: own, **curves}
        for name, curve in curves_by_scene[scene.stem].items():
            taken, error = curve[-1]
            rows.append([scene.stem, source, name, f"{taken:.1f}", f"{error:.3g}", f"{error / own[-1][1]:.3g}"])
    print_table("Error in equal time", ["Scene", "Reference", "Renderer", "Seconds", "Error", "Over Shoal's"], rows)
    plot_errors(settings.work / "caustics.png", curves_by_scene)
