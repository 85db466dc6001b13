"""Reading, writing and comparing linear RGB pictures."""

from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Array = NDArray[np.float64]

DARK_FLOOR = 0.01  # keeps black pixels from ruling a relative error
KEPT_SHARE = 0.999  # the worst pixels are fireflies, whose number is itself mostly noise


def read_rgb(path: Path) -> Array:
    image = oiio.ImageBuf(str(path))
    names = list(image.spec().channelnames)
    if not names:
        raise OSError(f"cannot read {path}: {image.geterror()}")
    pixels = np.asarray(image.get_pixels(oiio.FLOAT), dtype=np.float64)
    return pixels[:, :, [names.index(name) for name in "RGB"]]


def read_attribute(path: Path, name: str) -> float:
    return float(oiio.ImageBuf(str(path)).spec().getattribute(name))


def write_rgb(path: Path, pixels: Array) -> None:
    height, width, _ = pixels.shape
    image = oiio.ImageBuf(oiio.ImageSpec(width, height, 3, oiio.FLOAT))
    image.set_pixels(oiio.ROI.All, np.ascontiguousarray(pixels, dtype=np.float32))
    if not image.write(str(path)):
        raise OSError(f"cannot write {path}: {image.geterror()}")


def trimmed_relative_mean(squares: Array, level: Array) -> float:
    by_pixel = np.sort((squares / (level**2 + DARK_FLOOR)).mean(axis=2).ravel())
    return float(by_pixel[: round(len(by_pixel) * KEPT_SHARE)].mean())


def relative_error(picture: Array, reference: Array) -> float:
    """The mean of (x - ref)² / (ref² + 0.01), leaving out the worst 0.1% of pixels."""
    return trimmed_relative_mean((picture - reference) ** 2, reference)


def relative_variance(first: Array, second: Array) -> float:
    """Estimates `relative_error` without a reference, from two renders that differ only in seed."""
    return trimmed_relative_mean((first - second) ** 2 / 2, (first + second) / 2)
