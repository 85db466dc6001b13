// lights/atmosphere.h: sunlight in the Earth's air. Private to this folder.
#pragma once

#include "image/image.h"

// Above the air, the sun gives an illuminance of pi.
typedef struct Sky {
    Image picture; // in latitude and longitude, with the zenith on +z and the sun over +x; without the sun's disc
    Vec3 sunlight; // irradiance on a surface that faces it
} Sky;

// `sun_height` is the sine of its angle above the horizon.
Sky atmosphere_render(float sun_height, float turbidity, Vec3 ground_color, Arena *arena);
