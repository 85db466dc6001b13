#include "geometry/height_field.h"

enum { MOST_STEPS = 400, REFINEMENTS = 3 };

typedef struct Cell {
    int corners[4];
    float along_x, along_z;
} Cell;

static ALWAYS_INLINE Cell cell_at(const HeightField *field, float x, float z) {
    Vec3 tiles = vec3(x, z, 0) * (1 / field->tile);
    Vec3 grid = (tiles - vec3_floor(tiles)) * (float)field->size;
    Int4 whole = __builtin_convertvector(grid, Int4);
    Vec3 part = grid - __builtin_convertvector(whole, Vec3);
    Int4 low = whole & (field->size - 1);
    Int4 high = (whole + 1) & (field->size - 1);
    int row = low[1] * field->size;
    int next_row = high[1] * field->size;
    return (Cell){{row + low[0], row + high[0], next_row + low[0], next_row + high[0]}, part[0], part[1]};
}

float height_field_height(const HeightField *field, float x, float z) {
    Cell cell = cell_at(field, x, z);
    const float *h = field->heights;
    return lerp(lerp(h[cell.corners[0]], h[cell.corners[1]], cell.along_x),
                lerp(h[cell.corners[2]], h[cell.corners[3]], cell.along_x), cell.along_z);
}

Vec3 height_field_normal(const HeightField *field, float x, float z) {
    Cell cell = cell_at(field, x, z);
    Vec3 normals[4];
    for (int i = 0; i < 4; i++) {
        Vec2 slope = field->slopes[cell.corners[i]];
        normals[i] = vec3(-slope.x, 1, -slope.y);
    }
    return vec3_normalize(vec3_lerp(vec3_lerp(normals[0], normals[1], cell.along_x),
                                    vec3_lerp(normals[2], normals[3], cell.along_x), cell.along_z));
}

typedef struct Probe {
    float distance, clearance;
} Probe;

static Probe probe_at(const HeightField *field, Vec3 origin, Vec3 direction, float distance) {
    Vec3 point = origin + direction * distance;
    return (Probe){distance, point[1] - height_field_height(field, point[0], point[2])};
}

static float crossing(Probe a, Probe b) {
    return lerp(a.distance, b.distance, saturate(a.clearance / (a.clearance - b.clearance)));
}

// False position, between probes on opposite sides.
static float refine(const HeightField *field, Vec3 origin, Vec3 direction, Probe before, Probe after) {
    for (int i = 0; i < REFINEMENTS; i++) {
        Probe middle = probe_at(field, origin, direction, crossing(before, after));
        if (fabsf(middle.clearance) < 1e-3f * field->amplitude) {
            return middle.distance;
        }
        *((middle.clearance > 0) == (before.clearance > 0) ? &before : &after) = middle;
    }
    return crossing(before, after);
}

float height_field_intersect(const HeightField *field, Vec3 origin, Vec3 direction, float far) {
    float inverse_rise = 1 / (direction[1] == 0 ? 1e-30f : direction[1]);
    float to_plane = -origin[1] * inverse_rise;
    float half_slab = 1.01f * field->amplitude * fabsf(inverse_rise);
    float enter = maxf(to_plane - half_slab, 0);
    float leave = minf(to_plane + half_slab, far);
    if (!(enter <= leave) || enter > 1e15f) {
        return INFINITY;
    }
    // Where the march finds nothing, as on a flat sea or where floats cannot resolve the waves, the mean plane still
    // closes the sea to every ray that goes right through the slab.
    float fallback = enter > 0 && leave < far ? to_plane : INFINITY;
    if (field->amplitude == 0) {
        return fallback;
    }
    // A step of the clearance over the fastest closing rate cannot pass the surface (Hart 1996). The least step keeps
    // the march from stalling, and grows so that rays along the horizon end.
    float run = sqrtf(square(direction[0]) + square(direction[2]));
    float step_per_clearance = 1 / (fabsf(direction[1]) + field->steepest * run);
    float least_step = 2 * field->tile / ((float)field->size * maxf(run, 1e-6f));
    Probe last = probe_at(field, origin, direction, enter);
    for (int i = 0; i < MOST_STEPS && last.distance < leave; i++) {
        float step = fabsf(last.clearance) * step_per_clearance + least_step;
        Probe next = probe_at(field, origin, direction, minf(last.distance + step, leave));
        if ((next.clearance > 0) != (last.clearance > 0)) {
            return refine(field, origin, direction, last, next);
        }
        last = next;
        least_step *= 1.04f;
    }
    return fallback;
}
