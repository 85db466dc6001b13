"""The command line."""

import argparse
import os
import sys
from pathlib import Path

from .renderers import BenchError, Pbrt, PythonPeer, Renderer, Shoal
from .report import print_machine
from .sections import (
    caustics,
    equal_error,
    growth,
    live,
    load,
    noise,
    quake,
    ranks,
    samples,
    stopping,
    threads,
    waiting,
)
from .settings import Settings

CHECKOUT = Path(__file__).resolve().parents[2]
SECTIONS = {
    "samples": samples,
    "equal-error": equal_error,
    "caustics": caustics,
    "noise": noise,
    "threads": threads,
    "ranks": ranks,
    "stopping": stopping,
    "load": load,
    "waiting": waiting,
    "live": live,
    "quake": quake,
    "growth": growth,
}


def parse_arguments() -> argparse.Namespace:
    summary = "\n".join(f"  {name:12} {module.__doc__}" for name, module in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=f"Measures Shoal beside other renderers.\n\nsections:\n{summary}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("section", choices=SECTIONS)
    add("scenes", nargs="*", type=Path, help="pbrt-v4 scene files, or their folders; in quake, maps")
    add("--shoal", type=Path, default=CHECKOUT / "build/shoal", help="the program (build/shoal)")
    add("--earlier", type=Path, help="an earlier Shoal's program, for samples, noise, waiting and growth")
    add("--pbrt", type=Path, help="pbrt-v4's program")
    add("--mitsuba", type=Path, metavar="PYTHON", help="a Python that can import mitsuba")
    add("--cycles", type=Path, metavar="PYTHON", help="a Python that can import bpy")
    add("--luxcore", type=Path, metavar="PYTHON", help="a Python that can import pyluxcore")
    add("--work", type=Path, default=CHECKOUT / "build/bench", help="for scenes, references and plots (build/bench)")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for every renderer (all cores)")
    add("--width", type=int, default=320, help="picture width, except in caustics (%(default)s)")
    add("--spp", type=int, default=32, help="samples a pixel in samples (%(default)s)")
    add(
        "--seconds",
        type=float,
        help="length of a timed render (caustics 18, noise 10, stopping 40, quake 120, others 3)",
    )
    add("--reference-seconds", type=float, default=60, help="length of a reference render (%(default)s)")
    add("--triangles", type=int, default=10_000_000, help="size of the larger scene in load (%(default)s)")
    return parser.parse_intermixed_args()


def main() -> int:
    arguments = parse_arguments()
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    python_peers: list[Renderer] = [
        PythonPeer(name, python, driver)
        for name, python, driver in [
            ("Mitsuba 3", arguments.mitsuba, "render_mitsuba.py"),
            ("Cycles", arguments.cycles, "render_cycles.py"),
        ]
        if python
    ]
    # The edited copy of a scene reaches its files through links.
    folders = [scene if scene.is_dir() else scene.parent for scene in arguments.scenes]
    allowed = tuple(word for folder in folders for word in ("--allow", str(folder.resolve())))
    settings = Settings(
        shoal=Shoal(arguments.shoal, options=allowed),
        earlier=Shoal(arguments.earlier, name="Earlier Shoal") if arguments.earlier else None,
        pbrt=Pbrt(arguments.pbrt) if arguments.pbrt else None,
        python_peers=python_peers,
        luxcore=PythonPeer("LuxCore", arguments.luxcore, "render_luxcore.py") if arguments.luxcore else None,
        scenes=[scene.resolve() for scene in arguments.scenes],
        work=work,
        threads=arguments.threads,
        width=arguments.width,
        spp=arguments.spp,
        seconds=arguments.seconds
        or {"caustics": 18, "noise": 10, "stopping": 40, "quake": 120}.get(arguments.section, 3),
        reference_seconds=arguments.reference_seconds,
        triangles=arguments.triangles,
    )
    print_machine(settings.threads)
    try:
        SECTIONS[arguments.section].run(settings)
    except (BenchError, OSError) as error:
        print(f"bench/run: {error}", file=sys.stderr)
        return 1
    return 0
