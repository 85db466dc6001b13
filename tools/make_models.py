#!/usr/bin/env python3
"""Regenerates the models of the underwater scenes. Needs NumPy."""

import argparse
from pathlib import Path

from models import corals, fish, layout, mirror, ply, rocks, seabed, seagrass, shark, silt, wreck

MESHES = {
    "shark": shark.models,
    "fish": fish.models,
    "rocks": rocks.models,
    "corals": corals.models,
    "seagrass": seagrass.models,
    "wreck": wreck.models,
    "mirror": mirror.models,
    "seabed": seabed.models,
    "silt": silt.models,
}
DEFAULT_FOLDER = Path(__file__).resolve().parent.parent / "scenes" / "underwater" / "models"


def write(path: Path, contents: bytes) -> None:
    path.write_bytes(contents)
    print(f"{path.name:24} {len(contents) / 1000:6.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    generators = [*MESHES, "layout"]
    parser.add_argument("--only", action="append", choices=generators, help="just this generator")
    parser.add_argument("--folder", type=Path, default=DEFAULT_FOLDER, help="where to write")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for generator in arguments.only or generators:
        if generator == "layout":
            for name, text in layout.layouts().items():
                write(arguments.folder / f"{name}.pbrt", text.encode())
        else:
            for name, mesh in MESHES[generator]().items():
                write(arguments.folder / f"{name}.ply.gz", ply.encode(mesh))


if __name__ == "__main__":
    main()
