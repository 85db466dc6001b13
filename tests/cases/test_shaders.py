"""The words that read the scene, and the library."""

import re
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
WALL = "Shape 'disk' 'float radius' 9"
EFFECTS = dict(
    effect
    for file in sorted((ROOT / "shaders").glob("*.pbrt"))
    for effect in re.findall(r"^ +: (\w+) +# (.*? -- \w+)", file.read_text(), re.M)
)
PATTERNS = [word for word, effect in EFFECTS.items() if re.match(r"p .*-- (s|rgb)$", effect)]


def shown(shoal, program, shapes, **options):
    return shoal.view(f"Include 'library' Material 'shader' 'string emission' '{program}' {shapes}", **options)


@pytest.mark.parametrize(
    ("program", "shapes", "wanted"),
    [
        ("curvature", "Rotate 90 1 0 0 Shape 'cylinder' 'float radius' 2 'float zmin' -9 'float zmax' 9", 0.25),
        ("curvature", "Scale 4 4 4 Shape 'sphere'", 0.25),
        ("curvature 1 +", WALL, 1),
        ("-1 ao", f"{WALL} Translate 0 0 -0.5 {WALL}", 0.25),
        ("object_norm 1 +", "Rotate 40 0 1 0 " + WALL, [1, 1, 2]),
        ("tangent abs", "Rotate 90 0 0 1 Shape 'bilinearmesh' 'point3 P' [-2 -2 0 2 -2 0 -2 2 0 2 2 0]", [0, 1, 0]),
        ("position 8 * blur position blur /", WALL, 8),
        ("6504 blackbody", WALL, [1.043, 0.984, 1.035]),  # from Planck's x = 0.3135, y = 0.3236
        ("0xff8000", WALL, [1, 0.2159, 0]),
        ("1 0 0 vec 0 0 1 vec pi 2 / rotate abs", WALL, [0, 1, 0]),
        ("1 attribute a", "ObjectBegin 'o' " + WALL + " 'float user:a' 2 ObjectEnd ObjectInstance 'o'", 2),
        ("0 attribute a", f"ObjectBegin 'o' {WALL} 'float user:a' 2 ObjectEnd ObjectInstance 'o' 'float user:a' 3", 3),
        ("position z", WALL + " 'string deform' '0 0 0 attribute a vec' 'float user:a' 2", 2),
        ("1", WALL + " 'string alpha' '1 attribute a' 'float user:a' 0", 0),
    ],
)
def test_a_word_gives_its_closed_form(shoal, program, shapes, wanted):
    assert shown(shoal, program, shapes).mean(axis=(0, 1)) == pytest.approx(np.ones(3) * wanted, abs=0.01)


@pytest.mark.parametrize(("turn", "wanted"), [(0, 0), (180, 1)])
def test_backfacing(shoal, turn, wanted):
    world = f"LightSource 'infinite' Material 'shader' 'string Kd' 'backfacing' Rotate {turn} 0 1 0 {WALL}"
    assert shoal.view(world).mean() == pytest.approx(wanted, abs=0.01)


def test_attributes_come_from_vertices_and_colours_from_the_model(shoal):
    head = "ply\nformat ascii 1.0\nelement vertex 4\n" + "".join(f"property float {p}\n" for p in [*"xyz", "age"])
    faces = "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    shoal.write("a.ply", head + faces + "-1 -1 0 0\n1 -1 0 4\n1 1 0 4\n-1 1 0 0\n4 0 1 2 3\n")
    ages = shown(shoal, "9 attribute age", "Shape 'plymesh' 'string filename' 'a.ply'")
    assert ages[:, 8:].mean() == pytest.approx(3, abs=0.01)
    shoal.write("a.mtl", "newmtl m\nKd 0.1 0.2 0.3\nPr 0.5\n")
    shoal.write("a.obj", "mtllib a.mtl\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\nusemtl m\nf 1 2 3\n")
    model = "Shape 'model' 'string filename' 'a.obj' 'bool materials' false"
    assert shown(shoal, "model_color model_roughness +", model)[8, 8] == pytest.approx([0.6, 0.7, 0.8])


def test_edgelength_refines_any_shape(shoal):
    bump = "'string deform' '0 0 2 position magnitude sub 0 max vec' 'float edgelength' 0.05"
    square = f"Shape 'bilinearmesh' 'point3 P' [-2 -2 0 2 -2 0 -2 2 0 2 2 0] {bump}"
    assert shown(shoal, "position z", square)[7:9, 7:9].mean() == pytest.approx(2 - 0.0957, abs=0.01)


@pytest.mark.parametrize("word", PATTERNS)
def test_a_pattern_is_steady_far_away_and_keeps_its_mean(shoal, word):
    settings = {"amount": "0.5", "a": "0.2", "b": "0.8", "light": "0.7", "dark": "0.2", "ground": "0.8", "vein": "0.1"}
    rest = " ".join(settings[name] for name in EFFECTS[word].split(" -- ")[0].split()[1:])
    offset = "1 +"  # some are negative
    far = shown(shoal, f"position 3001 * 7.3 + {rest} {word} {offset}", WALL, spp=1)
    assert far.std(axis=(0, 1)).max() < 0.01
    # Coordinates that come from a hash count as steady, so this one is not filtered.
    anywhere = "position hash position 1 + hash position 2 + hash vec 200 *"
    assert far.mean() == pytest.approx(
        shown(shoal, f"{anywhere} {rest} {word} {offset}", WALL, spp=64).mean(), abs=0.04
    )


def test_the_manual_lists_the_library():
    page = (ROOT / "docs/shader-library.md").read_text()
    assert [word for word, effect in EFFECTS.items() if f"| `{word}` | `{effect}` |" not in page] == []


@pytest.mark.parametrize("name", ["beach", "hull", "hydrant", "marble", "scales"])
def test_the_showcase_renders(shoal, name):
    scene = ROOT / f"scenes/shaders/showcase/{name}.pbrt"
    shoal.run("render", scene, "--strict", "--spp", 1, "--resolution", "24x16", "--no-denoise", "-o", "a.exr")
    assert shoal.read("a.exr").mean() > 0.01


def test_materials_are_previewed_side_by_side(shoal):
    named = "MakeNamedMaterial '{}' 'string type' 'diffuse' 'rgb reflectance' [{}] "
    shoal.scene("WorldBegin " + named.format("red", "1 0 0") + named.format("blue", "0 0 1"))
    shoal.run("shade", "--scene", "scene.pbrt", "--material", "red,blue", "--resolution", "64x32", "-o", "a.png")
    assert [shoal.read("a.png")[12, x].argmax() for x in (16, 48)] == [0, 2]


@pytest.mark.parametrize(
    ("program", "status", "words"),
    [
        ("1 2 3 +", 1, "value 2, a scalar, was pushed here"),
        ("1 0 0 vec 0 1 0 vec 0.5 mix", 0, "GLSL"),
        ("1 2 0.5 lerp", 1, "a t b mix"),
        ("2 =x position x", 1, "hides the built-in word 'x'"),
        ("light_dir", 1, "toon"),
    ],
)
def test_errors_are_kind(shoal, program, status, words):
    assert words in shoal.run("shade", program, status=status).stderr
