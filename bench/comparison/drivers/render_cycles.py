"""Renders a scene description with Cycles, unclamped and undenoised. A first render absorbs the loading time."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import mathutils

Tree = dict[str, Any]

# Blender's z is up. This turn also lines its sky maps up with Mitsuba's.
TO_BLENDER = mathutils.Matrix(((0, 0, 1), (1, 0, 0), (0, 1, 0)))


def add_lamp(tree: Any, radiance: list[float]) -> Any:
    """Shines from its front only, as in the other renderers."""
    is_front = tree.nodes.new("ShaderNodeMath")
    is_front.operation = "SUBTRACT"
    is_front.inputs[0].default_value = 1
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"], is_front.inputs[1])
    node = tree.nodes.new("ShaderNodeEmission")
    node.inputs["Color"].default_value = [*radiance, 1]
    tree.links.new(is_front.outputs[0], node.inputs["Strength"])
    return node


def add_closure(tree: Any, material: Tree, folder: Path) -> Any:
    """The cheapest closure that does the job."""
    if material["emission"]:
        return add_lamp(tree, material["emission"])
    kinds = {
        "diffuse": "ShaderNodeBsdfDiffuse",
        "metal": "ShaderNodeBsdfAnisotropic",
        "glass": "ShaderNodeBsdfGlass",
        "fog": "ShaderNodeVolumeScatter",
    }
    node = tree.nodes.new(kinds.get(material["kind"], "ShaderNodeBsdfPrincipled"))
    node.inputs[0].default_value = [*material["color"], 1]
    if material["texture"]:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.load(str(folder / material["texture"]), check_existing=True)
        tree.links.new(texture.outputs[0], node.inputs[0])
    if material["kind"] not in ("diffuse", "fog"):
        node.distribution = "GGX"
        node.inputs["Roughness"].default_value = math.sqrt(material["alpha"])
    return node


def add_part(part: Tree, folder: Path) -> None:
    bpy.ops.wm.ply_import(filepath=str(folder / part["file"]))
    shape = bpy.context.active_object
    shape.matrix_world = TO_BLENDER.to_4x4()
    shape.data.shade_smooth()
    material = bpy.data.materials.new(part["file"])
    material.use_nodes = True
    material.cycles.emission_sampling = "FRONT"
    tree = material.node_tree
    outputs = tree.nodes["Material Output"].inputs
    tree.links.remove(outputs["Surface"].links[0])
    slot = outputs["Volume" if part["material"]["kind"] == "fog" else "Surface"]
    tree.links.new(add_closure(tree, part["material"], folder).outputs[0], slot)
    shape.data.materials.append(material)


def add_camera(scene: Any, camera: Tree) -> None:
    lens = bpy.data.cameras.new("camera")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(camera["fov_degrees"])
    scene.camera = bpy.data.objects.new("camera", lens)
    eye, target = (TO_BLENDER @ mathutils.Vector(camera[name]) for name in ("eye", "target"))
    scene.camera.location = eye
    scene.camera.rotation_euler = (target - eye).to_track_quat("-Z", "Y").to_euler()
    scene.collection.objects.link(scene.camera)


def add_sky(scene: Any, path: Path) -> None:
    scene.world = bpy.data.worlds.new("sky")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    texture.image = bpy.data.images.load(str(path))
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])


def configure(scene: Any, description: Tree, threads: int) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = description["width"], description["height"]
    render.threads_mode, render.threads = "FIXED", threads
    render.use_persistent_data = True
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_depth = "32"
    # Cycles does not count the bounce that gathers direct light.
    cycles.max_bounces = cycles.diffuse_bounces = cycles.glossy_bounces = description["max_depth"] - 1
    cycles.transmission_bounces = cycles.volume_bounces = cycles.max_bounces
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.sample_clamp_direct = cycles.sample_clamp_indirect = cycles.blur_glossy = 0
    cycles.pixel_filter_type = "BOX"
    # With one light the tree is slower, and no help.
    cycles.use_light_tree = sum(bool(part["material"]["emission"]) for part in description["parts"]) > 1


def main() -> None:
    source, output = map(Path, sys.argv[1:3])
    spp, seed, threads = map(int, sys.argv[3:6])
    description = json.loads(source.read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    configure(scene, description, threads)
    add_camera(scene, description["camera"])
    for part in description["parts"]:
        add_part(part, source.parent)
    if description["sky"]:
        add_sky(scene, source.parent / description["sky"])
    scene.cycles.samples = 1
    bpy.ops.render.render()
    scene.cycles.samples, scene.cycles.seed = spp, seed
    scene.update_tag()  # or the kept scene keeps its old sample count
    start = time.perf_counter()
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    bpy.data.images["Render Result"].save_render(str(output))
    output.with_suffix(".json").write_text(json.dumps({"render_seconds": seconds}))


if __name__ == "__main__":
    main()
