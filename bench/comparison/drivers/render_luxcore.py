"""Renders a scene description of matte surfaces, glass and lamps with LuxCore, unclamped and undenoised."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import pyluxcore

Tree = dict[str, Any]


def properties(values: Tree) -> Any:
    result = pyluxcore.Properties()
    for name, value in values.items():
        result.Set(pyluxcore.Property(name, value))
    return result


def describe_material(material: Tree) -> Tree:
    if material["kind"] == "glass":
        rough = {"type": "roughglass", "uroughness": material["alpha"], "vroughness": material["alpha"]}
        return {"interiorior": 1.5, "exteriorior": 1.0, **(rough if material["alpha"] else {"type": "glass"})}
    glow = {"emission": material["emission"]} if material["emission"] else {}
    return {"type": "matte", "kd": material["color"], **glow}


def make_scene(description: Tree, folder: Path) -> Any:
    camera = description["camera"]
    half_width = math.tan(math.radians(camera["fov_degrees"]) / 2) * description["width"] / description["height"]
    values = {
        "scene.camera.lookat.orig": camera["eye"],
        "scene.camera.lookat.target": camera["target"],
        "scene.camera.up": [0, 1, 0],
        "scene.camera.fieldofview": 2 * math.degrees(math.atan(half_width)),
    }
    for part in description["parts"]:
        name = Path(part["file"]).stem
        values |= {f"scene.materials.{name}.{key}": value for key, value in describe_material(part["material"]).items()}
        values |= {f"scene.objects.{name}.ply": str(folder / part["file"]), f"scene.objects.{name}.material": name}
    scene = pyluxcore.Scene()
    scene.Parse(properties(values))
    return scene


def main() -> None:
    source, output = map(Path, sys.argv[1:3])
    spp, seed, threads = map(int, sys.argv[3:6])
    description = json.loads(source.read_text())
    pyluxcore.Init()
    settings = {
        "renderengine.type": "PATHCPU",
        "path.hybridbackforward.enable": True,  # light tracing for caustics, which beats BIDIRCPU here
        "renderengine.seed": seed,
        "native.threads.count": threads,
        "sampler.type": "SOBOL",
        "sampler.sobol.adaptive.strength": 0.0,
        **{
            f"path.pathdepth.{kind}": description["max_depth"] + 1
            for kind in ("total", "diffuse", "glossy", "specular")
        },
        "film.width": description["width"],
        "film.height": description["height"],
        "film.filter.type": "NONE",
        "film.imagepipelines.0.0.type": "NOP",
        "film.outputs.0.type": "RGB",
        "film.outputs.0.filename": str(output),
    }
    session = pyluxcore.RenderSession(
        pyluxcore.RenderConfig(properties(settings), make_scene(description, source.parent))
    )
    session.Start()
    start = time.perf_counter()
    session.UpdateStats()
    while session.GetStats().Get("stats.renderengine.pass").GetInt() < spp:
        time.sleep(0.05)
        session.UpdateStats()
    session.Stop()
    seconds = time.perf_counter() - start
    session.GetFilm().SaveOutputs()
    output.with_suffix(".json").write_text(json.dumps({"render_seconds": seconds}))


if __name__ == "__main__":
    main()
