"""Renders the shark in six kinds of water, on one contact sheet. Needs Matplotlib."""

import sys

import matplotlib.pyplot as plt
import shoal

WATERS = ["I", "IB", "II", "III", "1C", "3C"]  # Jerlov's types, from the open ocean to a murky coast

SCENE = """
Define "depth" "3"
Include "parts/water.pbrt"
LookAt 0.66 1.3 -1.9   0.1 1.4 -0.7   0 1 0
Translate 0 ${depth} 0
Camera "perspective" "float fov" 50
Film "rgb" "float exposure" 1.4 "rgb white" [0.65 1 0.85] "string curve" "vivid"
WorldBegin
Include "parts/set.pbrt"
"""


def main(output: str = "water_types.png", width: str = "480", samples: str = "8") -> None:
    scene = shoal.loads(SCENE, shoal.SCENES / "underwater", resolution=(int(width), int(width) * 9 // 16))
    figure, tiles = plt.subplots(2, 3, figsize=(12, 5.1), layout="constrained")
    for water, tile in zip(WATERS, tiles.flat, strict=True):
        scene.define(water=water)
        tile.imshow(scene.render(spp=int(samples), denoise=True).srgb)
        tile.set_title(f"Jerlov {water}")
        tile.axis("off")
    figure.savefig(output, dpi=120)


if __name__ == "__main__":
    main(*sys.argv[1:])
