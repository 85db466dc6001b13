"""Define, ${name} and -D; the camera's overrides; and a scene on standard input."""

import os
import subprocess

import numpy as np
import pytest

HEAD = "Film 'rgb' 'integer xresolution' 9 'integer yresolution' 9 PixelFilter 'box'\n"
SKY = "LightSource 'infinite' 'rgb L' [${red} 0 0]\n"


def red_of(shoal, text, *options):
    shoal.scene(HEAD + text)
    shoal.run("render", "scene.pbrt", "--spp", 1, "-o", "a.exr", *options)
    return shoal.read("a.exr")[0, 0, 0]


@pytest.mark.parametrize(
    "text, options, wanted",
    [
        ("Define 'red' '2' WorldBegin " + SKY, [], 2),
        ("Define 'red' 2 WorldBegin " + SKY, ["-D", "red=3"], 3),
        ("WorldBegin " + SKY, ["-Dred=1", "--define", " red = 4 "], 4),
        ("Define 'a' '2' Define 'red' '${a}.${a}5' # ${nothing}\r\nWorldBegin " + SKY, [], 2.25),
        ("Define 'red' '1' Define 'red' '5' WorldBegin " + SKY, [], 5),
        ("Define 'p' '2 3 *' WorldBegin LightSource 'infinite' 'string program' '${p} # $${p}\n 1 +'", [], 7),
        ("Include 'part.pbrt' WorldBegin " + SKY, [], 8),
        ("Define 'red' '6' Define 'f' 'part' Include '${f}.pbrt' WorldBegin " + SKY, [], 6),
    ],
)
def test_values_are_put_in(shoal, text, options, wanted):
    shoal.scene("Define 'red' '8'", "part.pbrt")
    assert red_of(shoal, text, *options) == wanted


def test_a_value_stays_inside_its_string(shoal):
    name = 'a "b" ${c}.pbrt'
    shoal.scene("WorldBegin LightSource 'infinite' Include '${file}'")
    shoal.scene("Shape 'sphere'", name)
    assert any(path.endswith(name) for path in shoal.info("scene.pbrt", "-D", f"file={name}")["files"])


@pytest.mark.parametrize(
    "text, options, status, message",
    [
        (
            "Define 'red' '1'\nWorldBegin Rotate ${rad} 1 0 0",
            [],
            1,
            "scene.pbrt:2:19: error: 'rad' is not defined; did",
        ),
        ("WorldBegin " + SKY, [], 1, "or give -D red=VALUE"),
        ("Define 'red' '1' WorldBegin " + SKY, ["-D", "rex=1"], 2, "has no ${rex}; did you mean 'red'?"),
        ("Define 'idle' '1' WorldBegin", ["-D", "idle=2"], 2, "has no effect"),
        ("WorldBegin", ["-D", "red"], 2, "NAME=VALUE"),
        ("WorldBegin\nRotate ${a} 1 0 0", ["-D", "a=0,5"], 1, "scene.pbrt:2:8: error: '0,5' has a comma"),
        (
            "WorldBegin Scale ${a}\n Scale ${a} Shap",
            ["-D", "a=100 100 100"],
            1,
            "Scale ${a} Shap\n                ^~~~",
        ),
        ("WorldBegin Scale ${a} 1 1", ["-D", "a=#1"], 1, "would start a comment"),
        ("WorldBegin Scale ${a 1 1", [], 1, "write $${"),
        ("Define 'a' 'x' " + "Define 'a' '${a}${a}' " * 40, [], 1, "over the limit"),
        ("Camera 'orthographic' WorldBegin", ["--fov", "30"], 2, "--fov has no effect"),
    ],
)
def test_mistakes_are_named_where_they_were_written(shoal, text, options, status, message):
    shoal.scene(text)
    assert message in shoal.run("info", "scene.pbrt", *options, status=status).stderr


@pytest.mark.parametrize("other, message", [("-Dred=3", "red=2, not red=3"), ("--fov=30", "--fov"), ("-Dred=2", None)])
def test_a_checkpoint_knows_the_values(shoal, other, message):
    red_of(shoal, "Define 'red' '2' WorldBegin " + SKY, "--checkpoint", "a.sums")
    done = shoal.run("render", "scene.pbrt", "--checkpoint", "a.sums", "-o", "a.exr", other, status=1 if message else 0)
    assert (message or "16 samples") in done.stderr


@pytest.mark.parametrize("mirror", ["", "Scale -1 1 1"])
@pytest.mark.parametrize("up", ["0 1 0", "0 0 1"])
def test_the_overrides_give_the_picture_of_that_camera(shoal, mirror, up):
    world = "WorldBegin LightSource 'distant' 'point3 from' [1 2 3] Translate 0.4 0.3 0 Shape 'sphere'"
    lens = "'float fov' 33 'float lensradius' 0.1 'float focaldistance' 2"
    shoal.scene(f"{HEAD} {mirror} LookAt 3 4 5 0 0 0.5 {up} Camera 'perspective' {lens} {world}", "wanted.pbrt")
    shoal.scene(f"{HEAD} {mirror} LookAt 0 -9 -9 0 0 0 {up} Camera 'perspective' {world}")
    shoal.run("render", "wanted.pbrt", "-o", "wanted.exr")
    shoal.run("render", "scene.pbrt", "--look-at=3,4,5,0,0,0.5", "--fov=33", "--aperture=0.1", "--focus=2", "-o=a.exr")
    assert shoal.read("wanted.exr").max() > 0.1
    assert shoal.read("a.exr") == pytest.approx(shoal.read("wanted.exr"), abs=1e-3)


def test_a_lone_model_is_looked_at_in_its_own_coordinates(shoal):
    shoal.write("a.obj", "v 10 20 30\nv 12 20 30\nv 12 22 30\nv 10 22 30\nf 1 2 3 4\n")
    shoal.run("render", "a.obj", "--look-at=11,21,37,11,21,0", "--fov=1", "--resolution=3x3", "--layers", "-o=a.exr")
    assert shoal.read("a.exr", "depth.Z") == pytest.approx(np.full((3, 3, 1), 7), abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_scene_comes_from_standard_input(shoal, encoding):
    shoal.scene(SKY, "part.pbrt")
    text = (HEAD + "WorldBegin Include 'part.pbrt'").replace("'", '"').encode(encoding)
    subprocess.run([os.environ["SHOAL"], "render", "-", "-Dred=1"], input=text, cwd=shoal.folder, check=True)
    assert shoal.read("stdin.png")[0, 0] == pytest.approx([1, 0, 0])
