#include "geometry/height_field.h"

enum { MOST_STEPS = 400, REFINEMENTS = 16 };
static const float LIKELY_RISE = 0.9f, LIKELY_SLOPE = 0.3f; // fractions of the fastest closing rate

typedef struct Cell {
    Int corners[4];
    Float along_x, along_z;
} Cell;

static ALWAYS_INLINE Cell cell_at(const HeightField *field, Float x, Float z) {
    int last = field->size - 1;
    Float across = vsaturate(vfract(x * (1 / field->tile))) * (float)field->size;
    Float down = vsaturate(vfract(z * (1 / field->tile))) * (float)field->size;
    Int column = to_int(across), row = to_int(down);
    Int left = column & last, right = (column + 1) & last;
    int shift = __builtin_ctz((unsigned)field->size);
    Int near = (row & last) << shift, far = ((row + 1) & last) << shift;
    return (Cell){
        {near + left, near + right, far + left, far + right}, across - to_float(column), down - to_float(row)};
}

static ALWAYS_INLINE Float blend(const Cell *cell, Float a, Float b, Float c, Float d) {
    return vlerp(vlerp(a, b, cell->along_x), vlerp(c, d, cell->along_x), cell->along_z);
}

Float height_field_height(const HeightField *field, Float x, Float z) {
    Cell cell = cell_at(field, x, z);
    const float *h = field->heights;
    return blend(&cell, gather(h, cell.corners[0]), gather(h, cell.corners[1]), gather(h, cell.corners[2]),
                 gather(h, cell.corners[3]));
}

Float3 height_field_normal(const HeightField *field, Float x, Float z) {
    Cell cell = cell_at(field, x, z);
    Float4 slopes[4];
#pragma GCC unroll 4
    for (int corner = 0; corner < 4; corner++) {
        slopes[corner] = GATHER4(i, &field->slopes[LANE(cell.corners[corner], i)]);
    }
    return normalize3(float3(-blend(&cell, vx(slopes[0]), vx(slopes[1]), vx(slopes[2]), vx(slopes[3])), 1,
                             -blend(&cell, vy(slopes[0]), vy(slopes[1]), vy(slopes[2]), vy(slopes[3]))));
}

typedef struct Probe {
    Float distance, clearance;
} Probe;

static ALWAYS_INLINE Probe probe_at(const HeightField *field, const Ray *ray, Float distance) {
    Float3 point = ray_at(ray, distance);
    return (Probe){distance, vy(point) - height_field_height(field, vx(point), vz(point))};
}

// Puts the probe in its place, and by the Illinois rule halves the other end if that stays for a second time.
static ALWAYS_INLINE void move_end(Probe *end, Probe probe, Mask takes, Mask is_repeat) {
    end->distance = vselect(takes, probe.distance, end->distance);
    end->clearance = vselect(takes, probe.clearance, end->clearance * vselect(is_repeat, 0.5f, 1));
}

// Steps on until two probes lie on opposite sides, and then closes in by false position.
//
// A step of the clearance over the fastest closing rate cannot pass the surface (Hart 1996). Longer steps do, but
// hardly ever twice, so the crossing is still noticed. The least step keeps the march from stalling, and grows so that
// rays along the horizon end.
static Float march(const HeightField *field, const Ray *ray, Float enter, Float leave, Float result, Mask active) {
    Float run = vsqrt(vsquare(vx(ray->direction)) + vsquare(vz(ray->direction)));
    Float step_per_clearance = 1 / (LIKELY_RISE * vabs(vy(ray->direction)) + LIKELY_SLOPE * field->steepest * run);
    Float least_step = 2 * field->tile / ((float)field->size * vmax(run, 1e-6f));
    Probe before = probe_at(field, ray, enter); // the last on the side where it started
    Probe after = before;                       // the nearest on the other
    Float next = vmin(enter + vabs(before.clearance) * step_per_clearance + least_step, leave);
    Int refinements = isplat(0);
    Mask had_crossed = NO_LANES;
    for (int step = 0; step < MOST_STEPS && vany(active); step++) {
        Probe probe = probe_at(field, ray, vselect(active, next, 0));
        Mask has_crossed = (probe.clearance > 0) != (before.clearance > 0);
        move_end(&before, probe, vnot(has_crossed), had_crossed);
        move_end(&after, probe, has_crossed, vnot(had_crossed));
        had_crossed = has_crossed;
        Mask is_bracketed = has_crossed | (refinements > 0);
        refinements += one_where(is_bracketed);
        Float between =
            vlerp(before.distance, after.distance, vsaturate(before.clearance / (before.clearance - after.clearance)));
        result = vselect(active & is_bracketed, between, result);
        active &=
            (is_bracketed & (vabs(probe.clearance) >= 1e-3f * field->amplitude) & (refinements <= (int)REFINEMENTS)) |
            (vnot(is_bracketed) & (next < leave));
        next =
            vselect(is_bracketed, between, vmin(next + vabs(probe.clearance) * step_per_clearance + least_step, leave));
        least_step *= 1.04f;
    }
    return result;
}

Float height_field_intersect(const HeightField *field, const Ray *ray) {
    Float inverse_rise = 1 / vselect(vy(ray->direction) == 0, 1e-30f, vy(ray->direction));
    Float to_plane = -vy(ray->origin) * inverse_rise;
    Float half_slab = 1.01f * field->amplitude * vabs(inverse_rise);
    Float enter = vmax(to_plane - half_slab, 0);
    Float leave = vmin(to_plane + half_slab, ray->length);
    Mask active = (enter <= leave) & (enter <= 1e15f) & (ray->length > 0);
    // Where the march finds nothing, as on a flat sea or where floats cannot resolve the waves, the mean plane still
    // closes the sea to every ray that goes right through the slab.
    Float fallback = vselect(active & (enter > 0) & (leave < ray->length), to_plane, INFINITY);
    return field->amplitude > 0 && vany(active) ? march(field, ray, vselect(active, enter, 0), leave, fallback, active)
                                                : fallback;
}
