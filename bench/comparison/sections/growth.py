"""Time and memory at ten times the pixels, lights, instances and program length."""

import math
from collections.abc import Callable

from ..own_scenes import Camera, pbrt_header
from ..renderers import Job
from ..report import print_table, progress
from ..settings import Settings

SPP = 4
SIDE = 256
SKY = 'LightSource "infinite"'
FLOOR = 'Shape "trianglemesh" "point3 P" [-9 0 -9  9 0 -9  9 0 9  -9 0 9] "integer indices" [0 1 2 0 2 3]'


def scene_text(world: list[str], side: int = SIDE) -> str:
    return "\n".join([*pbrt_header(Camera((0, 3, 4), (0, 0, 0), 35), side, side), *world, FLOOR, ""])


def scattered(count: int, thing: str) -> list[str]:
    """Copies of something of unit size, on a grid above the floor."""
    side = math.isqrt(count - 1) + 1
    size = f"Scale {1 / side} {1 / side} {1 / side}"
    places = ((4 * (i % side) / side - 2, 4 * (i // side) / side - 2) for i in range(count))
    return [f"AttributeBegin Translate {x:.5f} 0.3 {z:.5f} {size} {thing} AttributeEnd" for x, z in places]


def with_pixels(count: int) -> str:
    return scene_text([SKY, 'Shape "sphere"'], math.isqrt(count))


def with_lights(count: int) -> str:
    return scene_text(scattered(count, 'AreaLightSource "diffuse" Shape "sphere"'))


def with_instances(count: int) -> str:
    return scene_text([SKY, 'ObjectBegin "a" Shape "cylinder" ObjectEnd', *scattered(count, 'ObjectInstance "a"')])


def with_words(count: int) -> str:
    terms = (f"position {1 + i / 100} * sin +" for i in range(count // 5))
    return scene_text([SKY, f'Material "shader" "string Kd" "0 {" ".join(terms)} fract"'])


JOBS: dict[str, tuple[Callable[[int], str], int]] = {
    "Lights": (with_lights, 10_000),
    "Instances": (with_instances, 100_000),
    "Words of a program": (with_words, 200),
    "Pixels": (with_pixels, 921_600),  # last, because reading its picture swells this process and so its children
}


def run(settings: Settings) -> None:
    scene = settings.work / "growth.pbrt"
    rows = []
    for name, (make_scene, usual) in JOBS.items():
        progress(name)
        seconds, megabytes = [], []
        for count in (usual, 10 * usual):
            scene.write_text(make_scene(count))
            result = settings.shoal.render(Job(scene, settings.threads, SPP))
            seconds.append(result.total_seconds)
            megabytes.append(result.peak_bytes / 1e6)
        time = f"{seconds[0]:.2f} to {seconds[1]:.2f}", f"{seconds[1] / seconds[0]:.1f}"
        memory = f"{megabytes[0]:.0f} to {megabytes[1]:.0f}", f"{megabytes[1] / megabytes[0]:.1f}"
        rows.append([name, f"{usual:,} to {10 * usual:,}", *time, *memory])
    print_table(
        "From the command to the picture", ["Job", "Size", "Seconds", "Ratio", "Peak memory, MB", "Ratio"], rows
    )
