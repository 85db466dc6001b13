"""Pictures, and their layers as NumPy arrays."""

import tempfile
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shoal._library import Error, Outcome, Strings, StrPath, as_text, ffi, lib, load_options

Floats = NDArray[np.float32]
Settings = Mapping[str, object]


def _copied(values: Any, shape: tuple[int, ...], stride: int = 1) -> Floats:
    count = (int(np.prod(shape)) - 1) * stride + 1
    return np.frombuffer(ffi.buffer(values, 4 * count), np.float32)[::stride].reshape(shape).copy()


class Picture:
    """A render, a styled picture or a photograph. Its arrays are copies, with rows from the top."""

    def __init__(self, handle: Any) -> None:
        self._handle = ffi.gc(handle, lib.shoal_picture_free)

    @classmethod
    def open(cls, path: StrPath) -> "Picture":
        """Reads a saved trace, or any image file."""
        strings = Strings()
        return cls(Outcome(lib.shoal_picture_read, strings.one(path), load_options()).checked())

    @classmethod
    def from_array(cls, array: ArrayLike) -> "Picture":
        """Takes grey, RGB or RGBA: floats as linear light, and uint8 or uint16 as sRGB."""
        given = np.asarray(array)
        given = np.repeat(given[..., None], 3, axis=2) if given.ndim == 2 else given
        if given.ndim != 3 or given.shape[2] not in (3, 4):
            raise Error(f"an array must be height x width, with 3 or 4 channels or none, not {given.shape}")
        if given.dtype.kind != "f" and given.dtype not in (np.uint8, np.uint16):
            raise Error(f"an array must hold floats, uint8 or uint16, not {given.dtype}")
        values = np.array(given, np.float32, order="C")
        if given.dtype.kind == "u":
            values /= np.iinfo(given.dtype).max
            color = values[..., :3]
            color[...] = np.where(color <= 0.04045, color / 12.92, ((color + 0.055) / 1.055) ** 2.4)
        height, width, channels = values.shape
        start = ffi.from_buffer("float[]", values)
        return cls(Outcome(lib.shoal_picture_create, width, height, channels, start, load_options()).checked())

    def _layer(self, layer: int) -> Floats:
        found = lib.shoal_picture_pixels(self._handle, layer)
        return _copied(found.values, (found.height, found.width, found.channels))

    @cached_property
    def pixels(self) -> Floats:
        """Height x width x 3, linear. A render is without the film's exposure and curve."""
        return self._layer(lib.SHOAL_LAYER_LINEAR)

    @cached_property
    def srgb(self) -> NDArray[np.uint8]:
        """As a PNG would show it, for Matplotlib or Pillow. A transparent picture has alpha as a fourth channel."""
        shown = self._layer(lib.SHOAL_LAYER_SHOWN).clip(0, 1)
        channels = [np.where(shown <= 0.0031308, 12.92 * shown, 1.055 * shown ** (1 / 2.4) - 0.055)]
        if lib.shoal_picture_pixels(self._handle, lib.SHOAL_LAYER_ALPHA).values:
            channels.append(self._layer(lib.SHOAL_LAYER_ALPHA))
        return np.rint(255 * np.dstack(channels)).astype(np.uint8)

    @cached_property
    def layers(self) -> dict[str, Floats]:
        """The further layers of its EXR by name, such as "caustic", "depth", "group_sun" or "alpha"."""
        planes: dict[str, list[Floats]] = defaultdict(list)
        index = 3
        while (channel := lib.shoal_picture_channel(self._handle, index)).name:
            name = ffi.string(channel.name).decode(errors="replace").rpartition(".")[0] or "alpha"
            planes[name].append(_copied(channel.values, self.pixels.shape[:2], channel.stride))
            index += 1
        return {name: np.dstack(each) if len(each) > 1 else each[0] for name, each in planes.items()}

    @cached_property
    def samples(self) -> int:
        return int(lib.shoal_picture_samples(self._handle))

    def stylize(self, style: StrPath | None = None, settings: Settings | None = None) -> "Picture":
        """In a preset, a style file, or the scene's own style. Settings are as in {"lines.width": 2}."""
        strings = Strings()
        words = strings.many([f"{name}={as_text(value)}" for name, value in (settings or {}).items()])
        return Picture(Outcome(lib.shoal_stylize, self._handle, strings.one(style), words).checked())

    def save(self, path: StrPath) -> None:
        """As .png, .jpg, .tif or .exr. An EXR keeps the layers and guides."""
        strings = Strings()
        Outcome(lib.shoal_picture_write, self._handle, strings.one(path)).checked()

    def _encoded(self, name: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, name))
            return Path(folder, name).read_bytes()

    def _repr_png_(self) -> bytes:
        return self._encoded("picture.png")

    def __repr__(self) -> str:
        return f"<shoal.Picture of {self.pixels.shape[1]} x {self.pixels.shape[0]}, with {self.samples} samples>"

    # An EXR may round to half floats, so the arrays travel beside it.
    def __getstate__(self) -> tuple[bytes, dict[str, object]]:
        return self._encoded("picture.exr"), {name: getattr(self, name) for name in ("pixels", "layers", "samples")}

    def __setstate__(self, state: tuple[bytes, dict[str, object]]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "picture.exr").write_bytes(state[0])
            vars(self).update(vars(Picture.open(Path(folder, "picture.exr"))), **state[1])


def stylize(image: Picture | ArrayLike, style: StrPath, settings: Settings | None = None) -> Picture:
    """Stylises a picture or an array. An array has no guides, so it takes styles such as `watercolor` and `oil`."""
    return (image if isinstance(image, Picture) else Picture.from_array(image)).stylize(style, settings)
