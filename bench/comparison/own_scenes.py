"""Scenes that every renderer can load, written both as pbrt text and as a description for the drivers."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from . import sky
from .meshes import Mesh, Point, block, quad, torus
from .pictures import Array, write_rgb

MAX_DEPTH = 8
TILES = "tiles.exr"


@dataclass(frozen=True)
class Material:
    kind: str  # diffuse, metal, coated or glass; or fog, whose colour is its scattering coefficient
    color: Point
    alpha: float = 0
    emission: Point | None = None
    texture: str | None = None  # a file that replaces the colour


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
    has_caustics: bool = False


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


def foggy_box() -> Scene:
    box = cornell_box()
    fog = (block((0, 0.98, 0), (0.98, 0.96, 0.98), 0), Material("fog", (0.6, 0.6, 0.6)))
    return replace(box, name="foggy-box", parts=[*box.parts, fog])


def gallery() -> Scene:
    """A tiled hall whose bays have 36 small lamps, most of them hidden from any one point."""
    tiles = Material("diffuse", (1, 1, 1), texture=TILES)
    room = block((0, 1.5, 0), (4, 1.5, 9), 0)
    parts = [(Mesh(room.positions, -room.normals, room.triangles[:, ::-1]).with_uvs(), tiles)]
    for bay in range(6):
        z = 3 * bay - 7.5
        for side in (-1, 1):
            parts.append((block((2.6 * side, 1.5, z + 1.4), (1.4, 1.5, 0.1), 0).with_uvs(), tiles))
            parts.append((torus((1.6 * side, 0.2, z), 0.4, 0.2, 24), Material("coated", (0.2, 0.3, 0.5), 0.2)))
        for lamp in range(6):
            x, y = 1.4 * lamp - 3.5, 2.95
            panel = quad(
                (x - 0.08, y, z - 0.08), (x + 0.08, y, z - 0.08), (x + 0.08, y, z + 0.08), (x - 0.08, y, z + 0.08)
            )
            glow = (60 + 25 * ((bay + lamp) % 3), 70, 40 + 30 * (bay * lamp % 3))
            parts.append((panel, Material("diffuse", (0, 0, 0), emission=glow)))
    return Scene("gallery", Camera((0.6, 1.6, 8.6), (-1.2, 0.9, 2), 50), 1.5, parts)


def glass_rings() -> Scene:
    floor = quad((-20, 0, 20), (20, 0, 20), (20, 0, -20), (-20, 0, -20))
    lamp = quad((-3.05, 4, -2.05), (-2.95, 4, -2.05), (-2.95, 4, -1.95), (-3.05, 4, -1.95))
    parts = [
        (floor, Material("diffuse", (0.6, 0.6, 0.6))),
        (torus((-0.9, 0.6, 0), 0.5, 0.28), Material("glass", (1, 1, 1))),
        (torus((0.7, 0.6, -0.6), 0.5, 0.28), Material("glass", (1, 1, 1), 0.05)),
        (lamp, Material("diffuse", (0, 0, 0), emission=(8000, 8000, 8000))),
    ]
    return Scene("glass-rings", Camera((2, 4.5, 5), (0.3, 0.2, 0.1), 28), 1.5, parts, has_caustics=True)


def tile_picture() -> Array:
    y, x = np.mgrid[0:256, 0:256]
    colors = np.random.default_rng(1).uniform((0.45, 0.35, 0.25), (0.7, 0.55, 0.45), (4, 4, 3))
    is_grout = (x % 64 < 4) | (y % 64 < 4)
    return np.asarray(np.where(is_grout[..., None], 0.15, colors[y // 64, x // 64]))


def spaced(numbers: Point) -> str:
    return " ".join(map(str, numbers))


def pbrt_material(material: Material) -> str:
    if material.kind == "fog":
        coefficients = f'"rgb sigma_a" [0 0 0] "rgb sigma_s" [{spaced(material.color)}]'
        medium = f'MakeNamedMedium "fog" "string type" "homogeneous" {coefficients}'
        return f'{medium}\n  MediumInterface "fog" ""\n  Material "interface"'
    kinds = {"diffuse": "diffuse", "metal": "conductor", "coated": "coateddiffuse", "glass": "dielectric"}
    text = f'Material "{kinds[material.kind]}"'
    if material.texture:
        text += f' "texture reflectance" "{material.texture}"'
    elif material.kind != "glass":
        text += f' "rgb reflectance" [{spaced(material.color)}]'
    if material.alpha:
        text += f' "float roughness" {material.alpha} "bool remaproughness" false'
    if material.emission:
        text += f'\n  AreaLightSource "diffuse" "rgb L" [{spaced(material.emission)}]'
    return text


def pbrt_header(camera: Camera, width: int, height: int, integrator: str = "path") -> list[str]:
    return [
        "Scale -1 1 1",
        f"LookAt {spaced(camera.eye)}  {spaced(camera.target)}  0 1 0",
        f'Camera "perspective" "float fov" {camera.fov_degrees}',
        f'Film "rgb" "integer xresolution" {width} "integer yresolution" {height}',
        'PixelFilter "box"',
        f'Integrator "{integrator}" "integer maxdepth" {MAX_DEPTH}',
        "WorldBegin",
    ]


def write_scene(scene: Scene, work: Path, width: int) -> Path:
    """Returns the pbrt file. The description has the same name, ending in .json."""
    folder = work / "scenes" / scene.name
    folder.mkdir(parents=True, exist_ok=True)
    height = round(width / scene.aspect)
    has_fog = any(material.kind == "fog" for _, material in scene.parts)
    lines = pbrt_header(scene.camera, width, height, "bdpt" if scene.has_caustics else "volpath" if has_fog else "path")
    if any(material.texture for _, material in scene.parts):
        write_rgb(folder / TILES, tile_picture())
        lines.append(f'Texture "{TILES}" "spectrum" "imagemap" "string filename" "{TILES}"')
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
        "has_fog": has_fog,
        "camera": asdict(scene.camera),
        "parts": parts,
        "sky": "sky.exr" if scene.has_sky else None,
    }
    path = folder / f"{scene.name}.pbrt"
    path.write_text("\n".join(lines) + "\n")
    path.with_suffix(".json").write_text(json.dumps(description, indent=1))
    return path
