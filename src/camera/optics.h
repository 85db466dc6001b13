// camera/optics.h: a camera's type and parameters, boiled down to numbers. Private to this folder.
#pragma once

#include "camera/lens.h"

typedef enum Projection {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHOGRAPHIC,
    PROJECTION_EQUAL_AREA,
    PROJECTION_LATITUDE_LONGITUDE,
} Projection;

// A raster point is at `corner + raster * pixel` on the screen. That is the plane z = 1 for a perspective camera,
// z = 0 for an orthographic one, and the unit square for a spherical one.
typedef struct Optics {
    Projection projection;
    Vec2 corner, pixel;
    float lens_radius, focus_distance;
    const Lens *lens; // or NULL. The rest then describes the pinhole that is most like it
    float port;       // how far along its direction a ray starts
} Optics;

Optics view_optics(const View *view);
