"""Models and pictures, as other programs write them."""

import base64
import ctypes
import ctypes.util
import json
import unicodedata

import numpy as np
import pytest

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]], "<f4")
MODEL = "Shape 'model' 'string filename' 'a.gltf'"
UNLIT = {"KHR_materials_unlit": {}}


def data(contents, kind="application/octet-stream"):
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"


def square(**changes):
    uvs = np.ascontiguousarray(SQUARE[:, :2] * [0.5, -0.5] + 0.5, "<f4")
    keys = np.array([0, 2, 0, 0, 0, 4, 0, 0], "<f4")
    arrays = [(SQUARE, "VEC3", 6), (uvs, "VEC2", 6), (keys[:2], "SCALAR", 2), (keys[2:], "VEC3", 2)]
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"name": "paint", "extensions": UNLIT}],
        "buffers": [{"byteLength": a.nbytes, "uri": data(a.tobytes())} for a, _, _ in arrays],
        "bufferViews": [{"buffer": i, "byteLength": a.nbytes} for i, (a, _, _) in enumerate(arrays)],
        "accessors": [
            {"bufferView": i, "componentType": 5126, "count": count, "type": kind}
            for i, (_, kind, count) in enumerate(arrays)
        ],
    } | changes


SLIDE = {
    "name": "slide",
    "samplers": [{"input": 2, "output": 3}],
    "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
}


@pytest.mark.parametrize(
    ("name", "high"),
    [
        *((f"tetra-{way}.obj", [1.5, 2.5, 0]) for way in ("base", "bom", "dot", "indent")),
        ("quantized.gltf", [100, 100, 0]),
        ("skin.gltf", [1, 1, 0]),
        ("instancing.gltf", [6, 1, 0]),
        ("spire.3mf", [0.002, 0.002, 0.006]),
    ],
)
def test_bounds(shoal, name, high):
    assert shoal.info(shoal.inputs / name)["bounds"][1] == pytest.approx(high)


def test_a_3mf_stands_on_its_z(shoal):
    shoal.run("render", shoal.inputs / "spire.3mf", "--resolution", "48x48", "--spp", 1, "--layers", "-o", "a.exr")
    rows, columns = np.nonzero(np.abs(shoal.read("a.exr", "albedo.R")[..., 0] - 0.35) > 0.1)
    assert np.ptp(rows) > 1.5 * np.ptp(columns)


def test_photographs(shoal):
    shoal.run("stylize", shoal.inputs / "phone.jpg", "--style", "watercolor", "-o", "a.png")
    assert shoal.read("a.png").shape == (64, 32, 3)
    cut = shoal.run("stylize", shoal.inputs / "cut-short.jpg", "--style", "watercolor", "-o", "b.png", status=1)
    assert "cut short" in cut.stderr


def test_meshopt(shoal):
    encode = ctypes.CDLL(ctypes.util.find_library("meshoptimizer")).meshopt_encodeVertexBuffer
    encode.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_size_t]
    packed = ctypes.create_string_buffer(1024)
    size = encode(packed, len(packed), (3 * SQUARE).tobytes(), 6, 12)
    name = "EXT_meshopt_compression"
    file = square(extensionsUsed=[name], extensionsRequired=[name])
    file["buffers"][0] = {"byteLength": 72, "extensions": {name: {"fallback": True}}}
    file["buffers"].append({"byteLength": size, "uri": data(packed.raw[:size])})
    view = {"buffer": 4, "byteLength": size, "byteStride": 12, "count": 6, "mode": "ATTRIBUTES"}
    file["bufferViews"][0]["extensions"] = {name: view}
    assert shoal.info(shoal.write("a.gltf", json.dumps(file)))["bounds"] == [[-3, -3, 0], [3, 3, 0]]


def test_webp(shoal):
    picture = shoal.save("a.webp", np.tile([0, 1, 0], (8, 8, 1))).read_bytes()
    file = square(images=[{"uri": data(picture, "image/webp")}], extensionsRequired=["EXT_texture_webp"])
    file["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    file["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
    shoal.write("a.gltf", json.dumps(file))
    assert shoal.view(MODEL).mean(axis=(0, 1)) == pytest.approx([0, 1, 0], abs=0.02)


def test_an_unknown_extension_is_an_error_only_if_it_is_required(shoal):
    shoal.write("a.gltf", json.dumps(square(extensionsUsed=["ACME_fur"])))
    assert "ACME_fur" in shoal.run("info", "a.gltf").stderr
    shoal.write("a.gltf", json.dumps(square(extensionsUsed=["ACME_fur"], extensionsRequired=["ACME_fur"])))
    assert "ACME_fur" in shoal.run("info", "a.gltf", status=1).stderr


def test_animations_are_listed_posed_and_played(shoal):
    shoal.write("a.gltf", json.dumps(square(animations=[SLIDE])))
    info = shoal.info("a.gltf", "--pose", "slide@0.5")
    assert (info["animations"], info["materials"], info["bounds"][1][0]) == (["slide"], ["paint"], 2)
    assert shoal.view(MODEL).mean() == pytest.approx(1)
    shoal.run("render", "scene.pbrt", "--frames", "500:500", "--fps", 1000, "--spp", 4, "-o", "#.exr")
    assert shoal.read("500.exr").mean() == pytest.approx(0.5, abs=0.01)
    assert "slide" in shoal.run("info", "a.gltf", "--pose", "slid", status=1).stderr


@pytest.mark.parametrize("option", ["--camera 1", "--pose run", "--skin 2", "--turntable 4", "--layers"])
def test_an_option_without_effect_is_refused(shoal, option):
    shoal.scene("WorldBegin LightSource 'infinite' Shape 'sphere'")
    assert option.split()[0] in shoal.run("render", "scene.pbrt", "-o", "a.png", *option.split(), status=2).stderr


def test_other_silences(shoal):
    shoal.write("a.gltf", json.dumps(square()))
    shoal.scene(f"WorldBegin MakeNamedMaterial 'piant' 'string type' 'diffuse' {MODEL}")
    assert "piant" in shoal.run("info", "scene.pbrt").stderr
    shoal.write("empty.style", "# nothing\n")
    assert "empty.style" in shoal.run("render", "a.gltf", "--style", "empty.style", "-o", "a.png", status=1).stderr
    assert "Blender" in shoal.run("info", shoal.write("a.blend", b"BLENDER-v300" + bytes(99)), status=1).stderr


def test_names_match_across_normal_forms(shoal):
    shoal.write(unicodedata.normalize("NFD", "é.gltf"), json.dumps(square()))
    assert shoal.view("Shape 'model' 'string filename' '\u00e9.gltf'").mean() == pytest.approx(1)


@pytest.mark.parametrize(("generator", "refracts"), [("Khronos glTF Blender I/O", True), ("another", False)])
def test_blenders_closed_glass_is_solid(shoal, generator, refracts):
    corners = np.array([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]], "<f4") * 9
    faces = corners[[0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2]]
    file = square(asset={"version": "2.0", "generator": generator})
    file["buffers"][0] = {"byteLength": 144, "uri": data(faces.tobytes())}
    file["bufferViews"][0]["byteLength"], file["accessors"][0]["count"] = 144, 12
    file["meshes"][0]["primitives"][0]["attributes"] = {"POSITION": 0}
    glass = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    plain = {"metallicFactor": 0, "roughnessFactor": 0}
    file["materials"] = [{"extensions": glass, "pbrMetallicRoughness": plain, "doubleSided": True}]
    shoal.write("a.gltf", json.dumps(file))
    # Seen from inside a solid, an even sky is brighter, or is lost by total reflection.
    assert (abs(shoal.view(f"LightSource 'infinite' {MODEL}").mean() - 1) > 0.1) == refracts


def test_an_opaque_material_shows_texels_that_another_cuts_away(shoal):
    header = bytes([0, 0, 2, *[0] * 9, 2, 0, 1, 0, 32, 8])
    shoal.write("a.tga", header + bytes([0, 0, 255, 0, 255, 0, 0, 255]))  # hidden red, solid blue
    file = square(images=[{"uri": "a.tga"}], textures=[{"source": 0, "sampler": 0}], samplers=[{"magFilter": 9728}])
    file["materials"][0]["pbrMetallicRoughness"] = {"baseColorTexture": {"index": 0}}
    file["materials"].append(file["materials"][0] | {"alphaMode": "MASK"})
    file["meshes"].append({"primitives": [file["meshes"][0]["primitives"][0] | {"material": 1}]})
    file |= {"scenes": [{"nodes": [0, 1]}], "nodes": [{"mesh": 0}, {"mesh": 1, "translation": [5, 0, 0]}]}
    shoal.write("a.gltf", json.dumps(file))
    assert shoal.view(MODEL)[8, 4] == pytest.approx([1, 0, 0])
