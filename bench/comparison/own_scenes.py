"""Scenes that every renderer can load, written both as pbrt text and as a description for the drivers."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from . import sky
from .meshes import Mesh, Point, block, quad, torus
from .pictures import write_rgb

MAX_DEPTH = 8


@dataclass(frozen=True)
class Material:
    kind: str  # diffuse, metal or coated
    color: Point
    alpha: float = 0
    emission: Point | None = None


@dataclass(frozen=True)
class Camera:
    eye: Point
    target: Point
    fov_degrees: float  # vertical


@dataclass(frozen=True)
class Scene:
    name: str
    camera: Camera
    aspect: float
    parts: list[tuple[Mesh, Material]]
    has_sky: bool = False


def cornell_box() -> Scene:
    white = Material("diffuse", (0.725, 0.71, 0.68))
    lamp = Material("diffuse", (0, 0, 0), emission=(17, 12, 4))
    parts = [
        (quad((-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)), white),
        (quad((-1, 2, -1), (1, 2, -1), (1, 2, 1), (-1, 2, 1)), white),
        (quad((-1, 0, -1), (1, 0, -1), (1, 2, -1), (-1, 2, -1)), white),
        (quad((-1, 0, 1), (-1, 0, -1), (-1, 2, -1), (-1, 2, 1)), Material("diffuse", (0.63, 0.065, 0.05))),
        (quad((1, 0, -1), (1, 0, 1), (1, 2, 1), (1, 2, -1)), Material("diffuse", (0.14, 0.45, 0.091))),
        (block((0.33, 0.3, 0.37), (0.3, 0.3, 0.3), -17), white),
        (block((-0.33, 0.6, -0.29), (0.3, 0.6, 0.3), 18), white),
        (quad((-0.24, 1.999, -0.2), (0.24, 1.999, -0.2), (0.24, 1.999, 0.2), (-0.24, 1.999, 0.2)), lamp),
    ]
    return Scene("cornell-box", Camera((0, 1, 6.8), (0, 1, 0), 19.5), 1, parts)


def glossy_rings() -> Scene:
    floor = quad((-20, 0, 20), (20, 0, 20), (20, 0, -20), (-20, 0, -20))
    parts = [(floor, Material("diffuse", (0.4, 0.4, 0.4)))]
    finishes: list[tuple[str, Point]] = [
        ("metal", (0.9, 0.65, 0.3)),
        ("coated", (0.6, 0.08, 0.06)),
        ("metal", (0.8, 0.8, 0.85)),
    ]
    for row, (kind, color) in enumerate(finishes):
        for column, alpha in enumerate([0.05, 0.1, 0.2, 0.35]):
            ring = torus((1.5 * column - 2.25, 0.28, 1.5 * row - 1.5), 0.4, 0.28)
            parts.append((ring, Material(kind, color, alpha)))
    return Scene("glossy-rings", Camera((2, 4.5, 7), (0, 0, 0.2), 32), 1.5, parts, has_sky=True)


def spaced(numbers: Point) -> str:
    return " ".join(map(str, numbers))


def pbrt_material(material: Material) -> str:
    kind = {"diffuse": "diffuse", "metal": "conductor", "coated": "coateddiffuse"}[material.kind]
    text = f'Material "{kind}" "rgb reflectance" [{spaced(material.color)}]'
    if material.alpha:
        text += f' "float roughness" {material.alpha} "bool remaproughness" false'
    if material.emission:
        text += f'\n  AreaLightSource "diffuse" "rgb L" [{spaced(material.emission)}]'
    return text


def pbrt_header(camera: Camera, width: int, height: int) -> list[str]:
    return [
        "Scale -1 1 1",
        f"LookAt {spaced(camera.eye)}  {spaced(camera.target)}  0 1 0",
        f'Camera "perspective" "float fov" {camera.fov_degrees}',
        f'Film "rgb" "integer xresolution" {width} "integer yresolution" {height}',
        'PixelFilter "box"',
        f'Integrator "path" "integer maxdepth" {MAX_DEPTH}',
        "WorldBegin",
    ]


def write_scene(scene: Scene, work: Path, width: int) -> Path:
    """Returns the pbrt file. The description has the same name, ending in .json."""
    folder = work / "scenes" / scene.name
    folder.mkdir(parents=True, exist_ok=True)
    height = round(width / scene.aspect)
    lines = pbrt_header(scene.camera, width, height)
    if scene.has_sky:
        write_rgb(folder / "sky-equal-area.exr", sky.equal_area_map())
        write_rgb(folder / "sky.exr", sky.latitude_longitude_map())
        lines.append('LightSource "infinite" "string filename" "sky-equal-area.exr"')
    parts = []
    for number, (mesh, material) in enumerate(scene.parts):
        file = f"part{number}.ply"
        mesh.write_ply(folder / file)
        parts.append({"file": file, "material": asdict(material)})
        shape = f'Shape "plymesh" "string filename" "{file}"'
        lines += ["AttributeBegin", f"  {pbrt_material(material)}", f"  {shape}", "AttributeEnd"]
    description = {
        "width": width,
        "height": height,
        "max_depth": MAX_DEPTH,
        "camera": asdict(scene.camera),
        "parts": parts,
        "sky": "sky.exr" if scene.has_sky else None,
    }
    path = folder / f"{scene.name}.pbrt"
    path.write_text("\n".join(lines) + "\n")
    path.with_suffix(".json").write_text(json.dumps(description, indent=1))
    return path
