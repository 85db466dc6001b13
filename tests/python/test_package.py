import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import shoal

ROOT = Path(__file__).parents[2]
BALL = """
Define "sky" "0.25 0.5 1"
LookAt 0 0 -5  0 0 0  0 1 0
Camera "perspective" "float fov" 40
Film "rgb" "integer xresolution" 24 "integer yresolution" 16
PixelFilter "box"
WorldBegin
LightSource "infinite" "rgb L" [${sky}] "string group" "sky"
Material "diffuse" "rgb reflectance" [0.5 0.5 0.5]
Shape "sphere"
"""


def test_it_is_the_installed_package_with_its_command():
    assert ROOT not in Path(shoal.__file__).parents
    printed = subprocess.check_output([Path(sys.executable).with_name("shoal"), "--version"], text=True)
    assert printed.split() == ["shoal", shoal.__version__]


def test_a_file_and_a_string_give_the_furnace(tmp_path):
    (tmp_path / "ball.pbrt").write_text(BALL)
    pixels = shoal.load(tmp_path / "ball.pbrt").render(spp=64).pixels
    assert pixels.shape == (16, 24, 3) and pixels.dtype == np.float32
    assert pixels[0, 0] == pytest.approx([0.25, 0.5, 1])
    assert pixels[6:10, 10:14].mean((0, 1)) == pytest.approx([0.125, 0.25, 0.5], rel=0.02)
    assert np.array_equal(shoal.loads('Include "ball.pbrt"', tmp_path).render(spp=64).pixels, pixels)


def test_variables_and_the_camera_can_be_set():
    scene = shoal.loads(BALL, defines={"sky": (1, 2, 3)}, resolution=(9, 9))
    assert scene.render(spp=1).pixels[0, 0] == pytest.approx([1, 2, 3])
    scene.set_camera((0, 0, -9), np.zeros(3), fov=2)
    scene.define(sky=np.ones(3))
    picture = scene.render(spp=16, layers=True)
    assert picture.layers["depth"] == pytest.approx(np.full((9, 9), 8), abs=0.03)
    assert picture.pixels.mean() == pytest.approx(0.5, rel=0.02)


def test_layers_add_up_and_alpha_is_the_coverage():
    picture = shoal.loads(BALL, transparent=True).render(spp=8, layers=True, light_groups=True)
    layers = picture.layers
    assert layers["direct"] + layers["indirect"] == pytest.approx(picture.pixels, abs=1e-5)
    assert layers["group_sky"] == pytest.approx(picture.pixels, abs=1e-5)
    assert (layers["alpha"][0, 0], layers["alpha"][8, 12]) == (0, 1)
    assert picture.srgb.shape == (16, 24, 4)


def test_bad_input_raises_with_its_place_and_loses_nothing():
    with pytest.raises(shoal.Error, match=r"scene:2:8: error: unknown shape 'spere'"):
        shoal.loads('WorldBegin\nShape "spere"')
    with pytest.warns(shoal.SceneWarning, match="radus"):
        shoal.loads('WorldBegin Shape "sphere" "float radus" 1')
    with pytest.raises(TypeError, match="resolution"):
        shoal.loads(BALL, size=(1, 1))
    scene = shoal.loads(BALL)
    with pytest.raises(shoal.Error, match="did you mean 'sky'"):
        scene.define(ski=1)
    with pytest.raises(shoal.Error, match="away from the eye"):
        scene.set_camera((1, 1, 1), (1, 1, 1))
    assert scene.render(spp=1).pixels[0, 0] == pytest.approx([0.25, 0.5, 1])


def test_a_render_and_an_array_are_stylised(tmp_path):
    picture = shoal.loads(BALL).render(spp=2, guides=True)
    red = picture.stylize("white", {"lines.color": (1, 0, 0), "lines.width": 3, "lines.thinning": 0})
    assert (red.srgb == [255, 0, 0]).all(2).any()
    assert red._repr_png_().startswith(b"\x89PNG")
    picture.save(tmp_path / "trace.exr")
    assert np.array_equal(
        shoal.Picture.open(tmp_path / "trace.exr").stylize("white").srgb, picture.stylize("white").srgb
    )
    (tmp_path / "swap.style").write_text('Stylize "shader" "string program" "color z color y color x vec"')
    photograph = np.random.default_rng(1).integers(0, 256, (5, 7, 3), np.uint8)
    assert np.array_equal(
        shoal.stylize(photograph.swapaxes(0, 1), tmp_path / "swap.style").srgb, photograph.swapaxes(0, 1)[..., ::-1]
    )
    with pytest.raises(shoal.Error, match="not finite"):
        shoal.stylize(np.full((2, 2), np.nan), "kuwahara")


def test_progress_is_reported(capsys):
    fractions = []
    shoal.loads(BALL).render(spp=4, progress=fractions.append)
    assert fractions == [0.25, 0.5, 0.75, 1]
    shoal.loads(BALL).render(spp=4, progress=True)
    assert "%|" in capsys.readouterr().err


# The thread that sends the signal can run only if the render has released the GIL.
def test_ctrl_c_gives_the_picture_so_far():
    begun = threading.Event()
    threading.Thread(target=lambda: begun.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
    scene = shoal.loads(BALL)
    with pytest.raises(KeyboardInterrupt) as caught:
        scene.render(spp=2**30, progress=lambda _: begun.set())
    assert 0 < caught.value.picture.samples < 2**30
    assert scene.render(spp=2).samples == 2


def render_with(scene, sky):
    scene.define(sky=[sky] * 3)
    return scene.render(spp=2, guides=True)


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_scenes_and_pictures_cross_processes(method):
    scene = shoal.loads(BALL)
    scene.set_camera(fov=60)
    here = render_with(pickle.loads(pickle.dumps(scene)), 2)
    with multiprocessing.get_context(method).Pool(2) as pool:
        pictures = pool.starmap(render_with, [(scene, 1), (scene, 2)])
    assert pictures[0].pixels[0, 0, 0] == 1 and np.array_equal(pictures[1].pixels, here.pixels)
    assert np.array_equal(pictures[1].stylize("white").srgb, here.stylize("white").srgb)


def test_the_example_draws_its_sheet(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/python/water_types.py", tmp_path / "a.png", "16", "1"], check=True)
    assert shoal.Picture.open(tmp_path / "a.png").pixels.std() > 0.1
