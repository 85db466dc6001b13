"""`shoal diff`, and the figures of `shoal compare`."""

import json
import subprocess
from xml.etree import ElementTree

import numpy as np
import OpenImageIO as oiio
import pytest

LABELS = ['<b>R&D "a"', "grün's"]


def pair(shoal, extension, gain=1):
    y, x = np.mgrid[:48, :64]
    clean = np.dstack([x / 64, y / 48, (x // 8 + y // 8) % 2 * 0.6 + 0.2]) ** 2
    rough = clean * (1 + 0.3 * np.sin(x * y * 0.37))[..., None] + 0.03
    kind = oiio.FLOAT if extension == "exr" else oiio.UINT8
    return [shoal.save(f"{n}.{extension}", gain * p, kind).name for n, p in (("rough", rough), ("clean", clean))]


# From scikit-image and flip-evaluator.
@pytest.mark.parametrize(
    ("extension", "gain", "wanted"),
    [
        ("png", 1, {"mse": 0.0081573, "relative_mse": 0.061159, "psnr": 20.885, "ssim": 0.65073, "flip": 0.23352}),
        ("exr", 4, {"mse": 0.14841, "relative_mse": 0.28218, "psnr": 8.2853, "ssim": 0.60742, "flip": 0.39063}),
    ],
)
def test_diff(shoal, extension, gain, wanted):
    errors = json.loads(shoal.run("diff", *pair(shoal, extension, gain), "--json", "-o", "map.png").stdout)
    assert errors == pytest.approx(wanted, rel=0.002)
    assert shoal.read("map.png").shape == (48, 64, 3)


def test_diff_of_equal_and_unlike_pictures(shoal):
    clean = pair(shoal, "png")[1]
    errors = json.loads(shoal.run("diff", clean, clean, "--json").stdout)
    assert errors == {"mse": 0, "relative_mse": 0, "psnr": None, "ssim": 1, "flip": 0}
    assert "64 x 48" in shoal.run("diff", shoal.save("small.png", np.ones((4, 4, 3))), clean, status=1).stderr


def test_labels_stay_text_and_each_picture_has_its_errors(shoal):
    outputs = [word for kind in ("svg", "pdf", "html") for word in ("-o", f"a.{kind}")]
    names = pair(shoal, "png")
    options = ["--labels", ",".join(LABELS), "--inset", "8,8,24,24", "--reference", names[1]]
    shoal.run("compare", *names, *options, *outputs)
    svg = ElementTree.parse(shoal.folder / "a.svg").getroot()
    texts = [text.text for text in svg.findall("{*}text")]
    assert texts[::2] == LABELS and "FLIP 0.000" in texts[3]
    assert len(svg.findall("{*}image")) == 6
    printed = subprocess.run(["pdftotext", shoal.folder / "a.pdf", "-"], capture_output=True, text=True, check=True)
    assert all(label in printed.stdout for label in LABELS)
    assert "<b>" not in (shoal.folder / "a.html").read_text()


def test_a_sheet_has_a_row_for_each_input_and_enlarges_its_inset(shoal):
    pixels = np.zeros((40, 40, 3))
    pixels[10:20, 10:20] = [0, 0, 1]
    name = shoal.save("a.png", pixels).name
    shoal.run("compare", name, name, "--inset", "10,10,20,20", "--ground", "light", "-o", "sheet.png")
    sheet = shoal.read("sheet.png")
    assert sheet.shape[1] == 2 * 46 + 6 and sheet.shape[0] > 2 * 46
    assert (sheet[0, 0] == 1).all() and (sheet[10:42, 56:88] == [0, 0, 1]).all()


def test_a_crop_cuts_a_saved_picture(shoal):
    shoal.run("compare", pair(shoal, "exr")[0], "--styles", "none", "--crop", "0,0,20,10", "-o", "sheet.png")
    assert shoal.read("sheet.png").shape[1] == 20 + 12
