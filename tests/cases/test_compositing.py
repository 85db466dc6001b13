"""Alpha, catchers, visibility, layers, Cryptomatte and colour."""

import json
import subprocess

import numpy as np
import OpenImageIO as oiio
import pytest

WALL = "Shape 'disk' 'float radius' 9"
GLOW = "Material 'shader' 'string emission' '1'"
LOBES = ["emission", "diffuse", "glossy", "transmission", "volume"]
LIGHT = ["direct", "indirect", "caustic", "inscatter"]
STILL_LIFE = """
LightSource 'infinite' 'rgb L' [0.1 0.1 0.2]
LightSource 'point' 'point3 from' [1 1 4] 'rgb I' [20 0 0] 'string group' 'torch'
LightSource 'distant' 'point3 from' [-1 0 2] 'rgb L' [0 2 0] 'string group' 'sun'
AttributeBegin Material 'dielectric' Translate 0 0 1 Shape 'sphere' 'float radius' 0.5 'string name' 'ball' AttributeEnd
MakeNamedMaterial 'paint' 'string type' 'openpbr' NamedMaterial 'paint' Shape 'disk' 'float radius' 0.9
"""
FOG = """MakeNamedMedium 'fog' 'string type' 'homogeneous' 'rgb sigma_s' [0.3 0.3 0.3] 'rgb sigma_a' [0 0 0]
AttributeBegin MediumInterface 'fog' '' Material 'interface' Shape 'sphere' 'float radius' 2 AttributeEnd"""


def rgb(layer):
    return ",".join(f"{layer}.{letter}" for letter in "RGB")


def total(shoal, layers, name="view.exr"):
    return sum(shoal.read(name, rgb(layer)) for layer in layers)


def test_fog_covers_what_it_scatters(shoal):
    alpha = shoal.view(f"LightSource 'infinite' {FOG}", "--transparent", channels="A")
    assert alpha[7:9, 7:9].mean() == pytest.approx(1 - np.exp(-0.3 * 4), abs=0.005)


def test_motion_blur_covers_its_share_of_the_time(shoal):
    moving = f"{GLOW} ActiveTransform EndTime Translate 4 0 0 ActiveTransform All"
    square = "Shape 'bilinearmesh' 'point3 P' [-3 -2 0 -2 -2 0 -3 2 0 -2 2 0]"
    pixels = shoal.view(f"{moving} {square}", "--transparent", spp=64, channels="R,A")
    assert pixels.mean(axis=(0, 1)) == pytest.approx([0.25, 0.25], abs=0.01)


def test_a_png_is_straight_and_may_be_deep(shoal):
    world = "Material 'shader' 'string emission' '0.5' Shape 'disk' 'float radius' 9 'float alpha' 0.5"
    shoal.view(world, "--transparent", "--bits", 16, "-o", "a.png", "-o", "a.tif", "-o", "a.jpg", spp=64)
    for name in ("a.png", "a.tif"):
        assert oiio.ImageBuf(str(shoal.folder / name)).spec().format == oiio.UINT16
        pixels = shoal.read(name, "R,A")
        assert pixels[..., 0] == pytest.approx(0.73536, abs=1e-4)
        assert pixels[..., 1].mean() == pytest.approx(0.5, abs=0.02)
    assert shoal.read("a.jpg").mean() == pytest.approx(0.881, abs=0.01)


def test_a_catcher_keeps_caustics_apart_and_lights_what_is_above(shoal):
    sun = "LightSource 'distant' 'point3 from' [-1 0 1] 'point3 to' [0 0 0] 'rgb L' [3 3 3]"
    ball = "Translate -1.5 0 1.5 Shape 'sphere' 'float radius' 0.4"
    ground = "Material '{}' 'rgb reflectance' [0.5 0.5 0.5] " + WALL
    plain = shoal.view(f"{sun} {ground.format('diffuse')} Material 'dielectric' {ball}", spp=64)
    world = f"{sun} {ground.format('shadowcatcher')} Material 'dielectric' {ball}"
    assert shoal.view(world, "--transparent", spp=64).max() == 0
    lit = 0.5 * 3 * np.sqrt(0.5) / np.pi
    rebuilt = lit * (1 - shoal.read("view.exr", "A")) + shoal.read("view.exr", rgb("catcher"))
    assert rebuilt.mean() == pytest.approx(plain.mean(), rel=0.01)
    assert shoal.read("view.exr", "A")[8, 8] == 1

    from_below = "LightSource 'point' 'point3 from' [0 3 0.5] Translate 0 0 2 Rotate 60 1 0 0 Material 'diffuse' "
    pictures = [shoal.view(f"{ground.format(kind)} {from_below} {WALL}") for kind in ("diffuse", "shadowcatcher")]
    assert pictures[1].mean() == pytest.approx(pictures[0].mean(), rel=0.02)


def test_an_opaque_picture_shows_the_sky_through_a_catcher(shoal):
    assert shoal.view(f"LightSource 'infinite' Material 'shadowcatcher' {WALL}") == pytest.approx(1)


def test_a_lone_model_stands_on_a_catcher(shoal):
    shoal.run("render", shoal.inputs / "spire.3mf", "--transparent", "--resolution", "48x48", "--spp", 8, "-o", "a.exr")
    alpha, shadow = shoal.read("a.exr", "A"), shoal.read("a.exr", "shadow.Y")
    assert alpha[0, 0] < 0.01 and alpha.max() == 1 and shadow.max() > 0.3


@pytest.mark.parametrize(
    ("world", "wanted"),
    [
        (f"LightSource 'infinite' {WALL} 'bool camera' false", 1),
        ("LightSource 'infinite' 'bool camera' false", 0),
        (f"LightSource 'infinite' 'bool camera' false {WALL}", 0.5),
        (f"AreaLightSource 'diffuse' 'bool camera' false {WALL}", 0),
        (f"LightSource 'infinite' 'bool reflections' false {WALL}", 0.5),
        (f"LightSource 'infinite' 'bool reflections' false Material 'shader' 'float Kr' 1 {WALL}", 0),
        (f"LightSource 'infinite' 'bool reflections' false Material 'shader' 'float Kd' .3 'float Ks' .5 {WALL}", 0.3),
        (f"LightSource 'infinite' {WALL} Translate 0 0 6 {WALL} 'bool shadows' false", 0.5),
        (f"LightSource 'distant' 'point3 from' [0 0 2] 'bool shadows' false {WALL} Translate 0 0 600 {WALL}", 0.159),
        (f"Material 'shader' 'float Kr' 1 {WALL} {GLOW} Translate 0 0 6 {WALL} 'bool reflections' false", 0),
        (f"Material 'shader' 'float Kr' 1 {WALL} {GLOW} Translate 0 0 6 {WALL} 'bool shadows' false", 1),
    ],
)
def test_visibility(shoal, world, wanted):
    assert shoal.view(world, spp=64).mean() == pytest.approx(wanted, abs=0.005)


@pytest.mark.parametrize("options", [[], ["--denoise"], ["--share", "all"]])
def test_groups_and_layers_add_up(shoal, options):
    picture = shoal.view(STILL_LIFE + FOG, "--light-groups", "--layers", *options)
    for layers in (LOBES, LIGHT, ["group_default", "group_torch", "group_sun"]):
        assert total(shoal, layers) == pytest.approx(picture, abs=1e-4, rel=1e-4)


def test_each_group_has_its_own_caustics_and_shafts(shoal):
    picture = shoal.view((STILL_LIFE + FOG).replace("[0.1 0.1 0.2]", "[0 0 1]"), "--light-groups")
    for channel, group in enumerate(["torch", "sun", "default"]):
        assert total(shoal, [f"group_{group}"]) == pytest.approx(picture * np.eye(3)[channel], abs=1e-4, rel=1e-4)


@pytest.mark.parametrize(
    ("material", "wanted"),
    [
        ("'diffuse'", {"diffuse": 0.5}),
        ("'shader' 'float Kd' 0.3 'float Kr' 0.4", {"diffuse": 0.3, "glossy": 0.4}),
        ("'shader' 'float Kd' 0.3 'float Ks' 0.4 'float roughness' 0.1", {"diffuse": 0.3, "glossy": 0.4}),
        ("'thindielectric'", {"glossy": 0.077, "transmission": 0.923}),
        ("'openpbr' 'float base_metalness' 1 'rgb base_color' [1 1 1]", {"glossy": 1}),
        ("'openpbr' 'rgb base_color' [1 1 1]", {"diffuse": 0.96, "glossy": 0.04}),
        ("'shader' 'float emission' 2", {"emission": 2}),
    ],
)
def test_light_goes_to_the_layer_of_its_lobe(shoal, material, wanted):
    shoal.view(f"LightSource 'infinite' Material {material} {WALL}", "--layers", spp=64)
    for lobe in LOBES:
        assert total(shoal, [lobe]).mean() == pytest.approx(wanted.get(lobe, 0), abs=0.01), lobe


def test_depth_is_of_the_first_surface_and_far_on_the_sky(shoal):
    depth = shoal.view(STILL_LIFE, "--layers", channels="depth.Z")
    assert depth[7:9, 7:9] == pytest.approx(3.51, abs=0.01)
    assert depth[0, 0] == 1e10


def test_motion_is_in_pixels_to_the_next_frame(shoal):
    moving = "ActiveTransform EndTime Translate 3 6 0 ActiveTransform All"
    for shape in (WALL, "Shape 'sphere' 'float radius' 2"):
        motion = shoal.view(f"LightSource 'infinite' {moving} {shape}", "--layers", channels="motion.X,motion.Y")
        assert motion[8, 8] == pytest.approx([1, -2], abs=0.01)


def test_stylize_rebalances_the_lights(shoal):
    picture = shoal.view(STILL_LIFE, "--light-groups", "--guides")
    shoal.run("stylize", "view.exr", "--light", "torch=3", "--light", "sun=0", "-o", "a.exr")
    wanted = picture + 2 * total(shoal, ["group_torch"]) - total(shoal, ["group_sun"])
    assert shoal.read("a.exr") == pytest.approx(wanted, abs=1e-4)
    assert "'torch'" in shoal.run("stylize", "view.exr", "--light", "torc=2", "-o", "a.png", status=1).stderr
    info = shoal.info("view.exr")
    assert (info["format"], info["light_groups"], info["shapes"]) == ("trace", ["default", "sun", "torch"], ["ball"])


def test_cryptomatte(shoal):
    shoal.view(STILL_LIFE.replace("'ball'", "'bunny'"), "--cryptomatte", side=32)
    attributes = {a.name: a.value for a in oiio.ImageBuf(str(shoal.folder / "view.exr")).spec().extra_attribs}
    assert attributes["cryptomatte/3ae39a5/name"] == "CryptoObject"
    assert json.loads(attributes["cryptomatte/3ae39a5/manifest"])["bunny"] == "13851a76"
    ranks = shoal.read("view.exr", ",".join(f"CryptoObject00.{letter}" for letter in "RGBA"))
    coverage = (ranks[..., 1::2] * (ranks[..., ::2].view(np.uint32) == 0x13851A76)).sum(axis=2)
    assert coverage.mean() == pytest.approx(np.pi / 16, rel=0.01)


def test_all_of_it_survives_checkpoints_and_parts(shoal):
    options = ["--transparent", "--light-groups", "--layers", "--cryptomatte"]
    shoal.view(f"{STILL_LIFE} Material 'shadowcatcher' Translate 0 0 -1 {WALL}", *options, spp=6)
    for spp in (2, 6):
        shoal.run("render", "scene.pbrt", *options, "--checkpoint", "a.sums", "--spp", spp, "-o", "resumed.exr")
    for passes in ("0:2", "2:6"):
        shoal.run("render", "scene.pbrt", *options, "--passes", passes, "-o", f"{passes[0]}.exr")
    shoal.run("merge", "0.exr", "2.exr", "-o", "merged.exr")
    channels = ",".join(oiio.ImageBuf(str(shoal.folder / "view.exr")).spec().channelnames)
    for name in ("resumed.exr", "merged.exr"):
        assert shoal.read(name, channels) == pytest.approx(shoal.read("view.exr", channels), rel=1e-5, abs=1e-6)
    assert "--transparent" in shoal.run("render", "scene.pbrt", "--checkpoint", "a.sums", status=1).stderr


def test_a_plain_render_has_three_channels(shoal):
    shoal.view(STILL_LIFE)
    assert oiio.ImageBuf(str(shoal.folder / "view.exr")).spec().channelnames == ("R", "G", "B")


def test_ink_lines_cover_a_clear_ground(shoal):
    shoal.write("a.style", 'Stylize "flat" "rgb background" [0 1 0] Stylize "lines" "float width" 6')
    world = "LightSource 'infinite' Material 'diffuse' 'rgb reflectance' [1 0 0] Shape 'sphere' 'float radius' 0.5"
    alpha = shoal.view(world, "--transparent", "--style", "a.style", "-o", "a.png", side=64, channels="A")
    assert 17.5 < np.sqrt(alpha.sum() / np.pi) < 19.5  # the ball's own radius is 16
    shown = shoal.read("a.png", "R,G,B,A")
    assert (shown[..., 1] - shown[..., 2]).max() < 0.01


def test_stylize_keeps_alpha_profile_and_windows(shoal):
    shoal.write("a.style", 'Stylize "blur"')
    shoal.run("stylize", shoal.inputs / "clear-disc.png", "--style", "a.style", "-o", "a.png")
    before, after = shoal.read(shoal.inputs / "clear-disc.png", "R,G,B,A"), shoal.read("a.png", "R,G,B,A")
    assert (after[..., 3] == before[..., 3]).all()
    assert after[after[..., 3] > 0][:, :3] == pytest.approx(before[before[..., 3] > 0][:, :3], abs=0.01)

    shoal.run("stylize", shoal.inputs / "wide-gamut.png", "--style", "a.style", "-o", "b.png")
    assert 255 * shoal.read("b.png")[0, 0] == pytest.approx([227, 100, 42], abs=1.1)

    shoal.view(STILL_LIFE, "--crop", "2,4,10,8")
    shoal.run("stylize", "view.exr", "--style", "a.style", "--crop", "1,1,5,3", "-o", "c.exr")
    spec = oiio.ImageBuf(str(shoal.folder / "c.exr")).spec()
    assert (spec.x, spec.y, spec.width, spec.height, spec.full_width) == (3, 5, 4, 2, 16)


def test_acescg_says_so_and_reads_back(shoal):
    red = shoal.view("LightSource 'infinite' 'rgb L' [1 0 0]", "--color-space", "ACEScg", "--guides")
    assert red[0, 0] == pytest.approx([0.6131, 0.0702, 0.0206], abs=1e-3)
    assert oiio.ImageBuf(str(shoal.folder / "view.exr")).spec()["chromaticities"][0] == pytest.approx(0.713)
    shoal.run("stylize", "view.exr", "--style", "none", "-o", "a.exr")
    assert shoal.read("a.exr")[0, 0] == pytest.approx([1, 0, 0], abs=1e-4)


def test_views(shoal):
    shoal.view("LightSource 'infinite' 'rgb L' [0.18 0.18 0.18]", "--view", "agx", "-o", "agx.png")
    assert shoal.read("agx.png") == pytest.approx(0.503, abs=0.005)
    shoal.write(
        "a.ocio",
        """ocio_profile_version: 2
roles: {default: lin_rec709, scene_linear: lin_rec709}
displays: {screen: [!<View> {name: Root, colorspace: root}]}
colorspaces:
  - !<ColorSpace> {name: lin_rec709}
  - !<ColorSpace> {name: root, to_scene_reference: !<ExponentTransform> {value: 2}}
""",
    )
    shoal.run("stylize", "view.exr", "--ocio", "a.ocio", "--view", "root", "-o", "a.png")
    assert shoal.read("a.png") == pytest.approx(np.sqrt(0.18), abs=0.003)
    assert "Root" in shoal.run("stylize", "view.exr", "--ocio", "a.ocio", "--view", "x", "-o", "a.png", status=1).stderr


@pytest.mark.parametrize("name", ["-a b;%d.mp4", "clip.webm", "clip.gif"])
def test_video(shoal, name):
    shoal.scene("WorldBegin LightSource 'infinite' 'rgb L' [0.5 0.2 0.1]")
    shoal.run("render", "scene.pbrt", "--frames", "2:5", "--resolution", "31x20", "--spp", 1, f"--output={name}")
    assert sorted(path.name for path in shoal.folder.iterdir()) == sorted([name, "scene.pbrt"])
    command = ["ffmpeg", "-v", "error", "-i", shoal.folder / name, "-vf", "format=rgb24,crop=1:1", "-f", "rawvideo"]
    frames = subprocess.run([*command, "-vsync", "0", "-"], capture_output=True, check=True).stdout
    assert np.frombuffer(frames, np.uint8).reshape(4, 3) == pytest.approx(np.tile([188, 124, 89], (4, 1)), abs=3)
