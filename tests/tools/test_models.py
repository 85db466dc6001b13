import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from make_models import MESHES
from models import anatomy, layout, mesh, ply, shark, wreck

SCENES = Path(__file__).resolve().parents[2] / "scenes" / "underwater"


@pytest.fixture(scope="module")
def straight():
    return shark.straight_shark()


def is_closed(model):
    """Every edge is crossed once in each direction."""
    start, end = model.triangles.ravel(), np.roll(model.triangles, 1, axis=1).ravel()
    forward = np.sort(start * len(model.points) + end)
    backward = np.sort(end * len(model.points) + start)
    return np.array_equal(forward, backward) and np.all(np.diff(forward) > 0)


def test_solids_are_closed_and_have_their_known_volumes():
    ball, rod = mesh.sphere(24), mesh.tube([(0, 0, 0), (1, 2, 2)], 0.5, sides=128)
    assert is_closed(ball) and is_closed(rod)
    assert ball.volume() == pytest.approx(4 / 3 * np.pi, rel=0.005)
    assert rod.volume() == pytest.approx(3 * np.pi / 4, rel=0.005)
    assert ball.transformed(np.diag([2, 1, -1])).volume() == pytest.approx(2 * ball.volume())


def test_the_shark_is_closed_and_symmetric(straight):
    assert is_closed(straight)
    side = np.sort(straight.points[:, 2])
    assert np.allclose(side, -side[::-1], atol=0.2)  # The depth of its wrinkles, which differ from side to side.


@pytest.mark.parametrize(("x", "depth", "width"), [(8, 7.2, 9.5), (18, 12.6, 12.9), (47, 11.7, 9.2), (59, 7.5, 5.9)])
def test_the_shark_has_a_reef_sharks_sections(straight, x, depth, width):
    section = straight.points[np.abs(straight.points[:, 0] - x) < 0.25]
    assert np.ptp(section, axis=0)[1:] == pytest.approx((depth, width), abs=0.8)


def test_the_shark_weighs_what_a_reef_shark_does(straight):
    kilograms = anatomy.in_metres(straight, shark.LENGTH_METRES).volume() * 1050  # A little over sea water's density.
    assert 55 < kilograms < 85


@pytest.mark.parametrize("generator", MESHES)
def test_every_mesh_is_finite_with_unit_normals(generator):
    for model in MESHES[generator]().values():
        for values in (model.points, model.uv, model.masks):
            assert values is None or np.isfinite(values).all()
        assert model.triangles.max() == len(model.points) - 1
        assert model.normals is None or np.allclose(np.linalg.norm(model.normals, axis=1), 1)


def test_the_wreck_has_no_uv():
    assert wreck.wreck().uv is None


def test_ply_holds_the_mesh():
    ball = mesh.sphere(2)
    header, body = gzip.decompress(ply.encode(ball)).split(b"end_header\n")
    assert b"element vertex 26\n" in header and b"element face 48\n" in header
    vertices = np.frombuffer(body, "<f4", 26 * 6).reshape(26, 6)
    faces = np.frombuffer(body, "u1, (3,)<i4", offset=vertices.nbytes)
    assert np.allclose(vertices[:, :3], ball.points, atol=ply.POINT_STEP)
    assert np.array_equal(faces["f1"], ball.triangles)


def test_layouts_repeat_and_name_only_defined_objects():
    parts = "".join(path.read_text() for path in (SCENES / "parts").iterdir())
    layouts = layout.layouts()
    assert layouts == layout.layouts()
    for name in set(re.findall(r'ObjectInstance "(.*?)"', "".join(layouts.values()))):
        assert f'ObjectBegin "{name}"' in parts


def test_the_committed_models_stay_under_15_megabytes():
    assert 0 < sum(path.stat().st_size for path in (SCENES / "models").iterdir()) < 15e6
