import json
import os
import subprocess
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest


class Shoal:
    """The program, working in a test's own folder."""

    inputs = Path(__file__).parent / "inputs"

    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, status=0):
        command = [os.environ["SHOAL"], *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done

    def write(self, name, contents):
        path = self.folder / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def scene(self, text, name="scene.pbrt"):
        """In the text, ' stands for a double quote."""
        return self.write(name, text.replace("'", '"'))

    def info(self, *arguments):
        return json.loads(self.run("info", "--json", *arguments).stdout)

    def read(self, name, channels="R,G,B"):
        """From whichever part of the file has them."""
        config = oiio.ImageSpec()
        config.attribute("oiio:UnassociatedAlpha", 1)
        file = oiio.ImageInput.open(str(self.folder / name), config)
        found, part = {}, 0
        while file.seek_subimage(part, 0):
            pixels = file.read_image(oiio.FLOAT)
            found = {name: pixels[..., i] for i, name in enumerate(file.spec().channelnames)} | found
            part += 1
        return np.dstack([found[channel] for channel in channels.split(",")])

    def save(self, name, pixels, kind=oiio.UINT8):
        image = oiio.ImageBuf(np.ascontiguousarray(pixels, np.float32))
        assert image.write(str(self.folder / name), kind), image.geterror()
        return self.folder / name

    def view(self, world, *options, side=16, spp=16, channels="R,G,B"):
        """From +z, the square from -1 to 1, with +x to the right."""
        self.scene(
            f"Film 'rgb' 'integer xresolution' {side} 'integer yresolution' {side} PixelFilter 'box' "
            f"Scale -1 1 1 LookAt 0 0 5 0 0 0 0 1 0 Camera 'orthographic' WorldBegin {world}"
        )
        self.run("render", "scene.pbrt", "--spp", spp, "-o", "view.exr", *options)
        return self.read("view.exr", channels)


@pytest.fixture
def shoal(tmp_path):
    return Shoal(tmp_path)
