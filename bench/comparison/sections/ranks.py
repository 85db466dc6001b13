"""MPI ranks of one thread against as many threads, and what an estimate for more machines needs."""

from dataclasses import dataclass
from pathlib import Path

from ..given_scenes import scenes_to_time
from ..renderers import Job, Shoal
from ..report import print_table, progress
from ..settings import Settings

TRIAL_SPP = 2
REPEATS = 2
# All on this machine, through shared memory.
MPIRUN = "mpirun --allow-run-as-root --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo"


@dataclass
class ShoalRanks(Shoal):
    """Takes a job's threads as ranks."""

    def command(self, job: Job, output: Path) -> list[str]:
        one_rank = super().command(Job(job.scene, 1, job.spp, job.seed), output)
        return [*MPIRUN.split(), "-n", str(job.threads), *one_rank]


def sums_bytes(settings: Settings, job: Job) -> int:
    """What a rank sends at a gathering is what a checkpoint holds."""
    checkpoint = settings.work / "ranks.sums"
    checkpoint.unlink(missing_ok=True)
    command = settings.shoal.command(job, settings.work / "ranks.exr")
    settings.shoal.measure([*command, "--checkpoint", str(checkpoint)], settings.work / "ranks.log")
    return checkpoint.stat().st_size


def run(settings: Settings) -> None:
    count = settings.threads
    renderers = [settings.shoal, ShoalRanks(settings.shoal.program, options=settings.shoal.options)]
    rows = []
    for scene in scenes_to_time(settings, path_only=False):
        progress(scene.stem)
        trial = Job(scene, count, TRIAL_SPP)
        passes = TRIAL_SPP * settings.seconds / settings.shoal.render(trial).render_seconds
        job = Job(scene, count, count * max(1, round(passes / count)))
        # Alternating the two keeps a drift in the machine's speed out of the ratio.
        pairs = [[renderer.render(job).render_seconds for renderer in renderers] for _ in range(REPEATS)]
        threads, ranks = map(min, zip(*pairs, strict=True))
        times = [f"{threads:.2f}", f"{ranks:.2f}", f"{threads / ranks:.0%}", f"{ranks * count / job.spp:.3f}"]
        rows.append([scene.stem, str(job.spp), *times, f"{sums_bytes(settings, trial) / 1e6:.1f}"])
    headings = ["Scene", "Samples a pixel", f"{count} threads, s", f"{count} ranks, s", "Speed of ranks"]
    print_table(f"MPI scaling, best of {REPEATS}", [*headings, "A pass on one core, s", "Sums, MB"], rows)
