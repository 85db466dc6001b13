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

static ALWAYS_INLINE Float4 texels(const Image *image, Int x, Int y) {
    Int index = y * image->width + x;
    return GATHER4(i, image->pixels + (size_t)LANE(index, i) * image->channels);
}

// Wraps round in longitude and stops at the poles.
Float4 environment_map_texel(const EnvironmentMap *map, Float2 point) {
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
    Float4 above = lerp4(texels(image, left, upper), texels(image, right, upper), fraction);
    Float4 below = lerp4(texels(image, left, lower), texels(image, right, lower), fraction);
    return lerp4(above, below, down + 0.5f - to_float(row));
}

// From -1 to 1, with a density of 1 - |x|.
static ALWAYS_INLINE Float warp_tent(Float u) {
    return vcopysign(1 - vsqrt(2 * vmin(u, 1 - u)), u - 0.5f);
}

// A bilinear picture is a sum of tents, one on each texel. At the poles they fold back.
Float2 environment_map_sample(const EnvironmentMap *map, Float2 u) {
    Float2 point = distribution_sample(&map->table, u);
    if (map->is_equal_area) {
        return point;
    }
    float width = (float)map->image.width, height = (float)map->image.height;
    Float across = point.x * width, down = point.y * height;
    Float x = (vfloor(across) + 0.5f + warp_tent(vfract(across))) / width;
    Float y = (vfloor(down) + 0.5f + warp_tent(vfract(down))) / height;
    return (Float2){vfract(x), 1 - vabs(1 - vabs(y))};
}
