"""Time to equal error on five scenes, from a Cornell box to caustics, beside every peer."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..own_scenes import cornell_box, foggy_box, gallery, glass_rings, glossy_rings, write_scene
from ..pictures import Array, relative_error
from ..references import converged_picture
from ..renderers import Job, Renderer
from ..report import Curve, plot_errors, print_table, progress
from ..settings import Settings

FIRST_SPP = 4


def error_curve(renderer: Renderer, scene: Path, reference: Array, settings: Settings) -> Curve:
    """Doubles the samples for as long as the next render should fit in the time."""
    progress(f"{scene.stem} with {renderer.name}")
    curve: Curve = []
    while len(curve) < 2 or 2 * curve[-1][0] < settings.seconds:
        result = renderer.render(Job(scene, settings.threads, FIRST_SPP << len(curve)))
        curve.append((result.render_seconds, relative_error(result.picture, reference)))
    return curve


def seconds_to_reach(curve: Curve, error: float) -> float:
    """Interpolates on logarithmic axes. Beyond the curve's ends, error is taken to fall as 1 / time.

    An error is reached only if it holds: a short render that has met no firefly yet does not count.
    """
    seconds, errors = np.log(np.array(curve[::-1])).T
    errors = np.maximum.accumulate(errors)
    return float(np.exp(np.interp(np.log(error), errors, seconds + errors)) / error)


def run(settings: Settings) -> None:
    sharing = replace(settings.shoal, name="Shoal, --share all", options=("--share", "all"))
    curves_by_scene, rows = {}, []
    for description in (cornell_box(), glossy_rings(), gallery(), foggy_box(), glass_rings()):
        renderers = [*settings.pbrt_readers(), *settings.python_peers]
        if description.has_caustics and settings.luxcore:
            renderers.append(settings.luxcore)
        scene = write_scene(description, settings.work, settings.width)
        references = {each.name: converged_picture(each, scene, settings) for each in renderers}
        curves = {each.name: error_curve(each, scene, references[each.name], settings) for each in renderers}
        # The middle of the final errors, so that the least is extrapolated; but Shoal is never credited with less than
        # its first render's time, which holds its training.
        target = min(float(np.median([curve[-1][1] for curve in curves.values()])), curves[settings.shoal.name][0][1])
        references[sharing.name] = references[settings.shoal.name]  # unshared, so that the blur counts as error
        curves[sharing.name] = error_curve(sharing, scene, references[sharing.name], settings)
        curves_by_scene[scene.stem] = curves
        own_seconds = seconds_to_reach(curves[settings.shoal.name], target)
        for name, curve in curves.items():
            seconds = seconds_to_reach(curve, target)
            figures = [f"{target:.2g}", f"{seconds:.2f}", f"{seconds / own_seconds:.1f}"]
            rows.append([scene.stem, name, *figures, f"{references[name].mean():.4f}"])
    headings = ["Scene", "Renderer", "Error", "Seconds", "Over Shoal's", "Mean pixel"]
    print_table(f"Time to equal error, {settings.width} pixels wide", headings, rows)
    plot_errors(settings.work / "equal-error.png", curves_by_scene)
