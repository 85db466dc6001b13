"""Runs each renderer on a job and returns its picture and its own account of the time."""

import json
import math
import os
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path

from .pictures import Array, read_attribute, read_rgb


class BenchError(Exception):
    """A failure to show to the user without a traceback."""


@dataclass(frozen=True)
class Job:
    scene: Path  # a pbrt file; the Python peers read the .json beside it
    threads: int
    spp: int = 1
    seed: int = 1


@dataclass(frozen=True)
class Result:
    picture: Array
    render_seconds: float  # loading left out
    total_seconds: float
    peak_bytes: int


class Renderer(ABC):
    name: str

    @abstractmethod
    def command(self, job: Job, output: Path) -> list[str]:
        """The command that renders `job` to the EXR file `output`."""

    def render_seconds(self, output: Path) -> float:
        return float(json.loads(output.with_suffix(".json").read_text())["render_seconds"])

    def render(self, job: Job) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            output = Path(folder) / "picture.exr"
            total_seconds, peak_bytes = self.measure(self.command(job, output), output.with_suffix(".log"))
            return Result(read_rgb(output), self.render_seconds(output), total_seconds, peak_bytes)

    def nearest_spp(self, wanted: float) -> int:
        return max(1, round(wanted))

    def render_for(self, job: Job, seconds: float) -> Result:
        """Renders for about `seconds`, with a sample count found by trial."""
        spp = 1
        while (trial := self.render(Job(job.scene, job.threads, spp, job.seed))).render_seconds < seconds / 32:
            spp *= 4
        spp = self.nearest_spp(spp * seconds / trial.render_seconds)
        return self.render(Job(job.scene, job.threads, spp, job.seed))

    def measure(self, command: list[str], log: Path) -> tuple[float, int]:
        Path("/proc/self/clear_refs").write_text("5")  # forgets our own peak memory, which a child would inherit
        start = time.perf_counter()
        with log.open("w") as stream, subprocess.Popen(command, stdout=stream, stderr=stream) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise BenchError(f"{self.name} failed: {' '.join(command)}\n{log.read_text(errors='replace')[-2000:]}")
        return time.perf_counter() - start, usage.ru_maxrss * 1024


@dataclass
class Shoal(Renderer):
    program: Path
    time_limit: float | None = None  # replaces the job's sample count
    name: str = "Shoal"
    options: tuple[str, ...] = ()

    def command(self, job: Job, output: Path) -> list[str]:
        stop = ["--time", str(self.time_limit)] if self.time_limit else ["--spp", str(job.spp)]
        files = [str(job.scene), "-o", str(output), "--stats", str(output.with_suffix(".json"))]
        sampling = ["--threads", str(job.threads), "--seed", str(job.seed), *stop]
        return [str(self.program), "render", *files, *sampling, *self.options, "--no-denoise", "--quiet"]

    def render_for(self, job: Job, seconds: float) -> Result:
        return replace(self, time_limit=seconds).render(job)


@dataclass
class Pbrt(Renderer):
    program: Path
    name: str = "pbrt-v4"

    def command(self, job: Job, output: Path) -> list[str]:
        sampling = ["--nthreads", str(job.threads), "--seed", str(job.seed), "--spp", str(job.spp)]
        return [str(self.program), *sampling, "--outfile", str(output), str(job.scene)]

    def render_seconds(self, output: Path) -> float:
        return read_attribute(output, "renderTimeSeconds")

    def nearest_spp(self, wanted: float) -> int:
        return 1 << max(0, round(math.log2(wanted)))  # its Sobol sampler is at its best on these


@dataclass
class PythonPeer(Renderer):
    name: str
    python: Path
    driver: str

    def command(self, job: Job, output: Path) -> list[str]:
        script = Path(__file__).parent / "drivers" / self.driver
        numbers = [str(job.spp), str(job.seed), str(job.threads)]
        return [str(self.python), str(script), str(job.scene.with_suffix(".json")), str(output), *numbers]
