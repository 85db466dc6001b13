// Sets the media that materials put inside their shapes. A medium has no uv, so textures are measured over the
// surfaces.
#include "math/random.h"
#include "math/warp.h"
#include "scene/records.h"

enum { POINTS = 256 };

typedef struct Measure {
    Filling *filling;
    Vec3 lightest, scatter;
    float depth, g, count; // over the points that have a depth
} Measure;

static void add_points(Measure *measure, const Aggregate *aggregate, uint32_t instance, uint32_t index) {
    const Geometry *geometry = aggregate_geometry(aggregate, instance, index);
    Rng rng = rng_seeded(geometry->id, 0);
    for (int i = 0; i < POINTS && geometry_primitive_count(geometry) > 0; i++) {
        Vec4 u = rng_vec4(&rng);
        Vec2 weights = warp_triangle(u[0], u[1]);
        Hit hit = {1,        weights.x, weights.y,
                   instance, index,     (uint32_t)((double)u[2] * geometry_primitive_count(geometry))};
        if (geometry->kind == GEOMETRY_SPHERE) {
            hit_set_sphere_direction(&hit, geometry->pole, warp_sphere(u[0], u[1]));
        }
        Surface surface;
        aggregate_surface_detail(aggregate, &hit, vec3(0, 0, 1), aggregate->shutter_open, &surface);
        surface.view = surface.normal;
        Vec3 values[FILLING_OUTPUTS];
        shader_run(measure->filling->shader, &surface, NULL, true, values);
        if (values[FILLING_DEPTH][0] > 0) {
            measure->lightest = vec3_max(values[FILLING_COLOR], measure->lightest);
            measure->scatter += values[FILLING_SCATTER];
            measure->depth += values[FILLING_DEPTH][0];
            measure->g += values[FILLING_G][0];
            measure->count++;
        }
    }
}

// As OpenPBR says: where scattering would exceed the extinction, grey absorption makes up for it.
static void set_medium(const Measure *measure) {
    Medium *medium = measure->filling->medium;
    Vec3 lightest = measure->filling->has_own_color ? measure->filling->lightest : measure->lightest;
    Vec3 color = measure->filling->lightest = vec3_min(vec3_max(lightest, vec3_splat(1e-9f)), vec3_splat(1));
    float count = maxf(measure->count, 1),
          per_length = measure->count > 0 ? 1 / maxf(measure->depth / count, 1e-12f) : 0;
    medium->sigma_s = vec3_min(vec3_max(measure->scatter / count, vec3_splat(0)), vec3_splat(1e6f)) * per_length;
    Vec3 absorption = -vec3(logf(color[0]), logf(color[1]), logf(color[2])) * per_length - medium->sigma_s;
    medium->sigma_a = absorption - minf(vec3_smallest(absorption), 0);
    medium->phase.g = clampf(measure->g / count, -0.99f, 0.99f);
}

void fillings_measure(const Load *load, const Aggregate *aggregate, Arena *arena) {
    Arena *scratch = arena_create(arena);
    bool *is_measured = ARENA_ARRAY(scratch, bool, aggregate->object_count);
    Measure *measures = ARENA_ARRAY(scratch, Measure, load->medium_count + 1);
    for (uint32_t instance = 0; instance < aggregate->instance_count; instance++) {
        uint32_t object = aggregate->instances[instance].object;
        for (uint32_t i = 0; i < aggregate->objects[object].geometry_count && !is_measured[object]; i++) {
            Filling *filling = appearance_of(aggregate_geometry(aggregate, instance, i))->material->filling;
            if (!filling) {
                continue;
            }
            Measure *measure = &measures[filling->medium->id];
            measure->filling = filling;
            add_points(measure, aggregate, instance, i);
        }
        is_measured[object] = true;
    }
    for (int id = 1; id <= load->medium_count; id++) {
        if (measures[id].filling) {
            set_medium(&measures[id]);
        }
    }
    arena_destroy(scratch);
}
