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


def repeats(settings: Settings) -> dict[str, list[str]]:
    """Scenes that say one thing many times."""
    side = 120
    vertices = [f"v {i % side} {i * i % 7} {i // side}" for i in range(side * side)]
    corners = (i + 1 for i in range(side * (side - 1)) if (i + 1) % side)
    faces = [f"f {i} {i + 1} {i + side + 1} {i + side}" for i in corners]
    (settings.work / "repeated.obj").write_text("\n".join(vertices + faces))
    (settings.work / "repeated.pbrt").write_text('Shape "sphere"')

    def coats(material: str, count: int) -> list[str]:
        colors = (f'"rgb reflectance" [{i / count} 0.5 0.5]' for i in range(count))
        return [f'Translate 3 0 0 Material "{material}" {color} Shape "sphere"' for color in colors]

    return {
        "300 models of one file": scattered(300, 'Shape "model" "string filename" "repeated.obj"'),
        "1,000 hemispheres": scattered(1000, 'Shape "sphere" "float zmin" 0'),
        "10,000 colours of coateddiffuse": coats("coateddiffuse", 10_000),
        "500 colours of coatedconductor": coats("coatedconductor", 500),
        "100,000 Includes": scattered(100_000, 'Include "repeated.pbrt"'),
    }


def run_repeats(settings: Settings) -> None:
    scene = settings.work / "repeats.pbrt"
    rows = []
    for name, world in repeats(settings).items():
        progress(name)
        scene.write_text(scene_text([SKY, *world], 32))
        programs = [settings.shoal, settings.earlier] if settings.earlier else [settings.shoal]
        results = [program.render(Job(scene, settings.threads, 1)) for program in programs]
        cells = [f"{result.total_seconds:.2f} s, {result.peak_bytes / 1e6:.0f} MB" for result in results]
        ratio = f"{results[0].total_seconds / results[-1].total_seconds:.2f}"
        rows.append([name, *cells, ratio] if settings.earlier else [name, *cells])
    print_table("Repeats", ["Job", "Shoal", "Earlier", "Ratio"][: len(rows[0])], rows)


def run(settings: Settings) -> None:
    run_repeats(settings)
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
