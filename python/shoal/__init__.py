"""Shoal from Python: load a scene, render it, stylise the picture and read its pixels.

import shoal

scene = shoal.load("reef.pbrt", defines={"sun_height": 20}, resolution=(640, 360))
picture = scene.render(spp=16, guides=True)
picture.stylize("ink").save("ink.png")
"""

from shoal._library import SCENES, Error, SceneWarning, version
from shoal._picture import Picture, stylize
from shoal._scene import Interrupted, Scene, load, loads

__version__ = version()
__all__ = ["SCENES", "Error", "Interrupted", "Picture", "Scene", "SceneWarning", "load", "loads", "stylize"]
