"""Scenes that state their own right answer, in comments:

# expect mean R G B within 2% [in X0 Y0 X1 Y1]   Also `albedo`, `normal`, and `pixels` for every pixel
# expect channels A,B 1 0 within 2%
# expect message WORD
# scene FILE OPTION...                           What to render, if not this file alone
"""

import re
from pathlib import Path

import numpy as np
import pytest

CHANNELS = {"mean": "R,G,B", "pixels": "R,G,B", "albedo": "albedo.R,albedo.G,albedo.B"}
CHANNELS["normal"] = "normal.X,normal.Y,normal.Z"
CASES = sorted(path for path in Path(__file__).parent.rglob("*") if path.suffix in (".pbrt", ".case"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_the_picture_is_what_the_scene_expects(shoal, case):
    text = case.read_text()
    name, *options = (re.findall(r"^# scene (.+)", text, re.M) or [case.name])[0].split()
    options += ["--layers"] * bool(re.search("^# expect (albedo|normal)", text, re.M))
    said = shoal.run("render", case.parent / name, "--spp", 256, "-o", "a.exr", *options).stderr
    claims = re.findall(r"^# expect (\w+) (.+)", text, re.M)
    assert claims
    for kind, claim in claims:
        if kind == "message":
            assert claim in said
            continue
        channels, claim = claim.split(" ", 1) if kind == "channels" else (CHANNELS[kind], claim)
        values, percent, box = re.fullmatch(r"(.+) within (\S+)%(?: in (.+))?", claim).groups()
        pixels = shoal.read("a.exr", channels)
        x0, y0, x1, y1 = np.rint(np.array((box or "0 0 1 1").split(), float) * (pixels.shape[1::-1] * 2)).astype(int)
        part, wanted = pixels[y0:y1, x0:x1], np.array(values.split(), float)
        error = np.abs((part if kind == "pixels" else part.mean(axis=(0, 1))) - wanted)
        assert (error <= np.where(wanted == 0, 1, np.abs(wanted)) * float(percent) / 100).all(), claim
