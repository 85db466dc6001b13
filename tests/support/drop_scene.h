// support/drop_scene.h: a tiny scene with all four layers of light: a glass ball over a floor, in mist.
#pragma once

#define DROP_SCENE_WITH(film_parameters)                                                                               \
    "MakeNamedMedium \"mist\" \"string type\" \"homogeneous\" \"rgb sigma_a\" [0 0 0] \"rgb sigma_s\" [.05 .05 .05]\n" \
    "MediumInterface \"\" \"mist\"\n"                                                                                  \
    "LookAt 0 3 -5  0 0.5 0  0 1 0\n"                                                                                  \
    "Camera \"perspective\" \"float fov\" 40\n"                                                                        \
    "Film \"rgb\" \"integer xresolution\" 24 \"integer yresolution\" 16 " film_parameters "\n"                         \
    "Integrator \"photon\" \"integer photons\" 1024 \"integer maxdepth\" 5\n"                                          \
    "Sampler \"sobol\" \"integer pixelsamples\" 3\n"                                                                   \
    "WorldBegin\n"                                                                                                     \
    "LightSource \"point\" \"point3 from\" [1 5 1] \"rgb I\" [30 25 20]\n"                                             \
    "MediumInterface \"mist\"\n"                                                                                       \
    "Shape \"trianglemesh\" \"point3 P\" [-9 0 -9  9 0 -9  9 0 9  -9 0 9] \"integer indices\" [0 1 2 0 2 3]\n"         \
    "MediumInterface \"\" \"mist\"\n"                                                                                  \
    "Material \"dielectric\"\n"                                                                                        \
    "Translate 0 1.3 0\n"                                                                                              \
    "Shape \"sphere\"\n"

#define DROP_SCENE DROP_SCENE_WITH("")
