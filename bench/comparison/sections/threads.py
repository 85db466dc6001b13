"""How much faster Shoal is on all threads than on one."""

from ..given_scenes import scenes_to_time
from ..renderers import Job
from ..report import print_table, progress
from ..settings import Settings

TRIAL_SPP = 4
REPEATS = 3


def run(settings: Settings) -> None:
    rows = []
    for scene in scenes_to_time(settings, path_only=False):
        progress(scene.stem)
        trial = settings.shoal.render(Job(scene, 1, TRIAL_SPP))
        spp = max(1, round(TRIAL_SPP * settings.seconds / trial.render_seconds))
        # Alternating the two keeps a drift in the machine's speed out of the ratio.
        pairs = [
            [settings.shoal.render(Job(scene, threads, spp)).render_seconds for threads in (1, settings.threads)]
            for _ in range(REPEATS)
        ]
        alone, together = map(min, zip(*pairs, strict=True))
        rows.append([scene.stem, str(spp), f"{alone:.2f}", f"{together:.2f}", f"{alone / together:.2f}"])
    headings = ["Scene", "Samples a pixel", "1 thread, s", f"{settings.threads} threads, s", "Ratio"]
    print_table(f"Thread scaling, best of {REPEATS}", headings, rows)
