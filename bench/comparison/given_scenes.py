"""Scenes named on the command line. pbrt has no option for size or integrator, so all render an edited copy."""

import re
import shutil
from pathlib import Path

from .own_scenes import cornell_box, glossy_rings, write_scene
from .renderers import BenchError
from .settings import Settings

PBRT_DEFAULT_SIZE = {"x": 1280, "y": 720}


def main_file(path: Path) -> Path:
    """The scene itself, given it or its folder."""
    if not path.is_dir():
        return path
    for name in ("scene-v4.pbrt", f"{path.name}.pbrt"):
        if (path / name).exists():
            return path / name
    raise BenchError(f"{path} has neither scene-v4.pbrt nor {path.name}.pbrt: name the scene file itself")


def resized(text: str, width: int) -> str:
    size = dict(PBRT_DEFAULT_SIZE)
    pattern = r'"integer ([xy])resolution"\s*(?:\[\s*(\d+)\s*\]|(\d+))'
    size.update({axis: int(bracketed or bare) for axis, bracketed, bare in re.findall(pattern, text)})
    wanted = f' "integer xresolution" {width} "integer yresolution" {round(width * size["y"] / size["x"])}'
    text, films = re.subn(r'^\s*Film\s+"\w+"', lambda film: film[0] + wanted, re.sub(pattern, "", text), flags=re.M)
    return text if films else f'Film "rgb"{wanted}\n{text}'


def with_path_integrator(text: str) -> str:
    text, integrators = re.subn(r'^\s*Integrator\s+"\w+"', 'Integrator "path"', text, flags=re.M)
    return text if integrators else f'Integrator "path"\n{text}'


def edited_copy(given: Path, settings: Settings, path_only: bool) -> Path:
    """The copy lies among links to the original's neighbours, so that relative names still work."""
    original = main_file(given)
    text = resized(original.read_text(encoding="latin-1"), settings.width)
    folder = settings.work / "edited" / given.stem
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    copy = folder / f"{given.stem}.pbrt"
    for entry in original.parent.iterdir():
        if entry.name != copy.name:
            (folder / entry.name).symlink_to(entry)
    copy.write_text(with_path_integrator(text) if path_only else text, encoding="latin-1")
    return copy


def scenes_to_time(settings: Settings, path_only: bool) -> list[Path]:
    """The given scenes at the chosen width, or else the benchmark's own."""
    if settings.scenes:
        return [edited_copy(given, settings, path_only) for given in settings.scenes]
    return [write_scene(scene, settings.work, settings.width) for scene in (cornell_box(), glossy_rings())]
