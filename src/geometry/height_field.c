#include "geometry/height_field.h"

enum { MOST_STEPS = 400, REFINEMENTS = 16 };
static const float LIKELY_RISE = 0.9f, LIKELY_SLOPE = 0.3f; // fractions of the fastest closing rate

typedef struct Cell {
    int corners[4];
    float along_x, along_z;
} Cell;

static ALWAYS_INLINE Cell cell_at(const HeightField *field, float x, float z) {
    Vec3 tiles = vec3(x, z, 0) * (1 / field->tile);
    Vec3 grid = (tiles - vec3_floor(tiles)) * (float)field->size;
    Int4 whole = __builtin_convertvector(grid, Int4);
    Vec3 within = grid - __builtin_convertvector(whole, Vec3);
    Int4 low = whole & (field->size - 1);
    Int4 high = (whole + 1) & (field->size - 1);
    int row = low[1] * field->size;
    int next_row = high[1] * field->size;
    return (Cell){{row + low[0], row + high[0], next_row + low[0], next_row + high[0]}, within[0], within[1]};
}

static ALWAYS_INLINE float height_at(const HeightField *field, float x, float z) {
    Cell cell = cell_at(field, x, z);
    const float *h = field->heights;
    return lerp(lerp(h[cell.corners[0]], h[cell.corners[1]], cell.along_x),
                lerp(h[cell.corners[2]], h[cell.corners[3]], cell.along_x), cell.along_z);
}

float height_field_height(const HeightField *field, float x, float z) {
    return height_at(field, x, z);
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

// One ray's search. It steps on until two probes lie on opposite sides, and then closes in by false position.
typedef struct March {
    Vec3 origin, direction;
    Probe ends[2]; // the last probe on the side where it started, and the nearest on the other
    float next;    // where to probe; in the end, the result
    float leave, fallback;
    float step_per_clearance, least_step;
    int refinements; // so far
    int last_end;
} March;

static ALWAYS_INLINE Probe probe_next(const HeightField *field, const March *march) {
    Vec3 point = march->origin + march->direction * march->next;
    return (Probe){march->next, point[1] - height_at(field, point[0], point[2])};
}

// False if `next` is the result already.
static bool start_march(const HeightField *field, const FieldRay *ray, March *march) {
    float inverse_rise = 1 / (ray->direction[1] == 0 ? 1e-30f : ray->direction[1]);
    float to_plane = -ray->origin[1] * inverse_rise;
    float half_slab = 1.01f * field->amplitude * fabsf(inverse_rise);
    float enter = maxf(to_plane - half_slab, 0);
    float leave = minf(to_plane + half_slab, ray->length);
    march->next = INFINITY;
    if (!(enter <= leave) || enter > 1e15f) {
        return false;
    }
    // Where the march finds nothing, as on a flat sea or where floats cannot resolve the waves, the mean plane still
    // closes the sea to every ray that goes right through the slab.
    float fallback = enter > 0 && leave < ray->length ? to_plane : INFINITY;
    if (field->amplitude == 0) {
        march->next = fallback;
        return false;
    }
    // A step of the clearance over the fastest closing rate cannot pass the surface (Hart 1996). Longer steps do, but
    // hardly ever twice, so the crossing is still noticed. The least step keeps the march from stalling, and grows so
    // that rays along the horizon end.
    float run = sqrtf(square(ray->direction[0]) + square(ray->direction[2]));
    *march = (March){.origin = ray->origin,
                     .direction = ray->direction,
                     .next = enter,
                     .leave = leave,
                     .fallback = fallback,
                     .step_per_clearance =
                         1 / (LIKELY_RISE * fabsf(ray->direction[1]) + LIKELY_SLOPE * field->steepest * run),
                     .least_step = 2 * field->tile / ((float)field->size * maxf(run, 1e-6f))};
    march->ends[0] = probe_next(field, march);
    march->next = minf(enter + fabsf(march->ends[0].clearance) * march->step_per_clearance + march->least_step, leave);
    return true;
}

// Without branches, which would keep the processor from overlapping the marches. False when it is over.
static ALWAYS_INLINE bool advance_march(const HeightField *field, March *march) {
    Probe probe = probe_next(field, march);
    int has_crossed = (probe.clearance > 0) != (march->ends[0].clearance > 0);
    march->ends[has_crossed] = probe;
    march->ends[!has_crossed].clearance *= has_crossed == march->last_end ? 0.5f : 1; // the Illinois rule
    march->last_end = has_crossed;
    int is_bracketed = has_crossed | (march->refinements > 0);
    march->refinements += is_bracketed;
    Probe before = march->ends[0];
    Probe after = march->ends[1];
    int has_left = !is_bracketed & (probe.distance >= march->leave);
    float choices[] = {
        minf(probe.distance + fabsf(probe.clearance) * march->step_per_clearance + march->least_step, march->leave),
        lerp(before.distance, after.distance, saturate(before.clearance / (before.clearance - after.clearance))),
        march->fallback,
    };
    march->next = choices[is_bracketed + 2 * has_left];
    march->least_step *= 1.04f;
    int is_close = is_bracketed & (fabsf(probe.clearance) < 1e-3f * field->amplitude);
    return !(has_left | is_close | (march->refinements > REFINEMENTS));
}

// The rays take their steps in turn, so that their waits for memory overlap.
void height_field_intersect(const HeightField *field, const FieldRay *rays, int count, float *distances) {
    March marches[FIELD_RAYS];
    March *active[FIELD_RAYS];
    int active_count = 0;
    for (int i = 0; i < count; i++) {
        active[active_count] = &marches[i];
        active_count += start_march(field, &rays[i], &marches[i]);
    }
    for (int step = 0; step < MOST_STEPS && active_count > 0; step++) {
        int kept = 0;
        for (int i = 0; i < active_count; i++) {
            March *march = active[kept] = active[i];
            kept += advance_march(field, march);
        }
        active_count = kept;
    }
    for (int i = 0; i < active_count; i++) {
        active[i]->next = active[i]->refinements > 0 ? active[i]->next : active[i]->fallback;
    }
    for (int i = 0; i < count; i++) {
        distances[i] = marches[i].next;
    }
}
