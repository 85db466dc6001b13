"""Renders a scene description with Mitsuba 3's LLVM back end. Only the time inside its kernels counts."""

import json
import sys
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi

Tree = dict[str, Any]


def rgb(value: list[float]) -> Tree:
    return {"type": "rgb", "value": value}


def make_bsdf(material: Tree, folder: Path) -> Tree:
    color = rgb(material["color"])
    if material["texture"]:
        color = {"type": "bitmap", "filename": str(folder / material["texture"])}
    gloss = {"distribution": "ggx", "alpha": material["alpha"]}
    by_kind: dict[str, Tree] = {
        "diffuse": {"type": "diffuse", "reflectance": color},
        "metal": {"type": "roughconductor", "material": "none", "specular_reflectance": color, **gloss},
        "coated": {"type": "roughplastic", "diffuse_reflectance": color, "nonlinear": True, **gloss},
        "glass": {
            "int_ior": 1.5,
            **({"type": "roughdielectric", **gloss} if material["alpha"] else {"type": "dielectric"}),
        },
        "fog": {"type": "null"},
    }
    return by_kind[material["kind"]]


def make_scene(description: Tree, folder: Path, spp: int) -> Tree:
    camera = description["camera"]
    size = {"width": description["width"], "height": description["height"]}
    scene: Tree = {
        "type": "scene",
        # Mitsuba counts segments, pbrt counts bounces.
        "integrator": {
            "type": "volpath" if description["has_fog"] else "path",
            "max_depth": description["max_depth"] + 1,
        },
        "sensor": {
            "type": "perspective",
            "fov": camera["fov_degrees"],
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f().look_at(camera["eye"], camera["target"], [0, 1, 0]),
            "film": {"type": "hdrfilm", "rfilter": {"type": "box"}, **size},
            "sampler": {"type": "multijitter", "sample_count": spp},
        },
    }
    for part in description["parts"]:
        shape = {"type": "ply", "filename": str(folder / part["file"]), "bsdf": make_bsdf(part["material"], folder)}
        if part["material"]["kind"] == "fog":
            shape["interior"] = {"type": "homogeneous", "albedo": 1.0, "sigma_t": rgb(part["material"]["color"])}
        if part["material"]["emission"]:
            shape["emitter"] = {"type": "area", "radiance": rgb(part["material"]["emission"])}
        scene[Path(part["file"]).stem] = shape
    if description["sky"]:
        scene["sky"] = {"type": "envmap", "filename": str(folder / description["sky"])}
    return scene


def main() -> None:
    source, output = map(Path, sys.argv[1:3])
    spp, seed, threads = map(int, sys.argv[3:6])
    mi.set_variant("llvm_ad_rgb")
    dr.set_thread_count(max(threads, 2))  # with one, timing the kernels never returns
    scene = mi.load_dict(make_scene(json.loads(source.read_text()), source.parent, spp))
    dr.set_flag(dr.JitFlag.KernelHistory, True)
    picture = mi.render(scene, seed=seed).numpy()
    milliseconds = sum(kernel["execution_time"] for kernel in dr.kernel_history())
    mi.Bitmap(picture).write(str(output))
    output.with_suffix(".json").write_text(json.dumps({"render_seconds": milliseconds / 1000}))


if __name__ == "__main__":
    main()
