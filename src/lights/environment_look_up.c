// Between directions, points of an environment map and its colours.
#include "lights/environment_map.h"
#include "math/gather.h"
#include "math/warp.h"

Float2 environment_map_point(const EnvironmentMap *map, Float3 direction) {
    if (map->is_equal_area) {
        return unwarp_octahedron(direction);
    }
    Float turns = vatan2(vy(direction), vx(direction)) * (INV_PI / 2);
    Float sine = vsqrt(vsquare(vx(direction)) + vsquare(vy(direction)));
    return (Float2){vselect(turns < 0, turns + 1, turns), vatan2(sine, vz(direction)) * INV_PI};
}

Float3 environment_map_direction(const EnvironmentMap *map, Float2 point) {
    if (map->is_equal_area) {
        return warp_octahedron(2 * point.x - 1, 2 * point.y - 1);
    }
    Float2 around = warp_circle(point.x);
    Float2 down = warp_circle(point.y / 2);
    return float3(down.y * around.x, down.y * around.y, down.x);
}

static ALWAYS_INLINE Float3 texels(const Image *image, Int x, Int y) {
    Int index = y * image->width + x;
    return GATHER3(i, image->pixels + (size_t)LANE(index, i) * image->channels);
}

// Wraps round in longitude and stops at the poles.
Float3 environment_map_color(const EnvironmentMap *map, Float2 point) {
    const Image *image = &map->image;
    Float across = vsaturate(point.x) * (float)image->width;
    Float down = vsaturate(point.y) * (float)image->height;
    if (map->is_equal_area) {
        return texels(image, to_index(across, image->width - 1), to_index(down, image->height - 1));
    }
    Int column = to_int(across + 0.5f), row = to_int(down + 0.5f);
    Int left = iselect(column == 0, image->width, column) - 1, right = iselect(column == image->width, 0, column);
    Int upper = imax(row - 1, 0), lower = imin(row, image->height - 1);
    Float fraction = across + 0.5f - to_float(column);
    Float3 above = lerp3(texels(image, left, upper), texels(image, right, upper), fraction);
    Float3 below = lerp3(texels(image, left, lower), texels(image, right, lower), fraction);
    return lerp3(above, below, down + 0.5f - to_float(row));
}
