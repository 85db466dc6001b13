"""What the command line chose."""

from dataclasses import dataclass
from pathlib import Path

from .renderers import Pbrt, Renderer, Shoal


@dataclass(frozen=True)
class Settings:
    shoal: Shoal
    earlier: Shoal | None
    pbrt: Pbrt | None
    python_peers: list[Renderer]
    luxcore: Renderer | None  # only for caustics
    scenes: list[Path]
    work: Path
    threads: int
    width: int
    spp: int
    seconds: float
    reference_seconds: float
    triangles: int

    def pbrt_readers(self) -> list[Renderer]:
        """The renderers that take any pbrt scene, Shoal first."""
        return [self.shoal, self.pbrt] if self.pbrt else [self.shoal]
