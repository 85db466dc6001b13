#include "lights/sea.h"

#include "lights/sea_bake.h"
#include "math/color.h"
#include "math/fresnel.h"
#include "math/warp.h"

static Vec3 to_world_direction(const SeaLight *sea, Vec3 direction) {
    return transform_vector(&sea->geometry->to_object, direction) * (1 / sea->unit);
}

static bool describe_sun(const SeaLight *sea, const Light *light, float eta, SeaSun *result) {
    Sun sun;
    if (!light_as_sun(light, &sun)) {
        return false;
    }
    Vec3 air = vec3_normalize(transform_vector(&sea->geometry->to_shape, sun.direction));
    Vec3 down;
    if (air[1] <= 1e-4f || !refract(air, vec3(0, 1, 0), eta, &down)) {
        return false;
    }
    *result = (SeaSun){
        .air_direction = air,
        .direction = -down,
        .flux = sun.irradiance * air[1] * (1 - fresnel_dielectric(air[1], eta)),
        .radius = sun.radius / eta,
    };
    return true;
}

// The fraction of light that the material lets straight through here, over that which bare water would.
static Vec3 clear_fraction(const SeaLight *sea, Vec3 entry, float time, float u) {
    const Geometry *ocean = sea->geometry;
    const Appearance *appearance = appearance_of(ocean);
    Vec3 point = transform_point(&ocean->to_shape, entry);
    Hit hit = {.u = point[0], .v = point[2], .geometry = (uint32_t)(ocean - sea->aggregate.objects[0].geometries)};
    Surface surface;
    aggregate_surface_detail(&sea->aggregate, &hit, -sea->up, time, &surface);
    surface.view = vec3_facing(surface.normal, sea->up);
    float solid = appearance->alpha ? saturate(vec3_mean(shader_eval(appearance->alpha, &surface))) : 1;
    Bsdf bsdf;
    material_bsdf(appearance->material, &surface, u, &bsdf);
    BsdfSample lobes[2];
    for (int i = bsdf_specular(&bsdf, lobes) - 1; i >= 0; i--) {
        if (lobes[i].lobes & LOBE_TRANSMIT) {
            return lobes[i].weight * (solid / (1 - fresnel_dielectric(1, appearance->material->eta)));
        }
    }
    return vec3_splat(0);
}

Vec3 sea_patch_fraction(const SeaLight *sea, Vec3 entry, float time, float u) {
    return sea->is_patchy ? clear_fraction(sea, entry, time, u) : vec3_splat(1);
}

const SeaLight *sea_light_create(const Aggregate *aggregate, Light *const *lights, size_t count, Arena *arena) {
    const unsigned clear = LOBE_SPECULAR | LOBE_TRANSMIT;
    const Geometry *ocean = aggregate->field_geometry;
    const Material *material = ocean ? appearance_of(ocean)->material : NULL;
    if (!material || (material->lobes & clear) != clear || material->eta <= 0 || material->is_interface) {
        return NULL;
    }
    float eta = ocean->flipped ? 1 / material->eta : material->eta;
    SeaLight *sea = ARENA_NEW(arena, SeaLight);
    *sea = (SeaLight){.aggregate = *aggregate,
                      .geometry = ocean,
                      .water = ocean_medium(ocean, true),
                      .air = ocean_medium(ocean, false),
                      .is_patchy = !material->is_uniform || ocean->has_cutouts,
                      .unit = vec3_length(ocean->to_object.x)};
    sea->up = to_world_direction(sea, vec3(0, 1, 0));
    sea->brightest = sea->up;
    ARRAY(SeaSun) suns = {0};
    float brightest = 0;
    for (size_t i = 0; i < count; i++) {
        SeaSun sun;
        if (!describe_sun(sea, lights[i], eta, &sun)) {
            continue;
        }
        sun.flux *= sea->is_patchy ? vec3_splat(1) : clear_fraction(sea, ocean->to_object.origin, 0, 0.5f);
        if (ocean->field->amplitude > 0) {
            sea_bake(&sun, ocean->field, eta, arena);
        }
        if (color_luminance(sun.flux) > brightest) {
            brightest = color_luminance(sun.flux);
            sea->brightest = to_world_direction(sea, sun.direction);
        }
        ARRAY_PUSH(arena, &suns, sun);
    }
    sea->suns = suns.items;
    sea->sun_count = (int)suns.count;
    return sea;
}

// Where the flat sea's ray through `point` meets y = 0, in tiles.
static Vec3 on_tile(const SeaLight *sea, const SeaSun *sun, Vec3 point) {
    return (point - sun->direction * (point[1] / sun->direction[1])) * (1 / sea->geometry->field->tile);
}

static float slice_position(const SeaSun *sun, float height) {
    float depth = maxf(-height, 0);
    return minf(SEA_SLICES * depth / (depth + sun->half_depth), SEA_SLICES - 1);
}

// Flux, and flux times each tilt.
static ALWAYS_INLINE Vec3 texel_sums(const SeaSlice *slice, int x, int z) {
    SeaTexel texel = slice->texels[(z & (slice->size - 1)) * slice->size + (x & (slice->size - 1))];
    return __builtin_convertvector((Int4){1, texel.tilt_x, texel.tilt_z} * texel.flux, Vec3);
}

static Vec3 slice_sums(const SeaSlice *slice, Vec3 within_tile) {
    Vec3 grid = within_tile * (float)slice->size;
    Int4 cell = __builtin_convertvector(grid, Int4);
    Vec3 within_cell = grid - __builtin_convertvector(cell, Vec3);
    int x = cell[0];
    int z = cell[2];
    return vec3_lerp(vec3_lerp(texel_sums(slice, x, z), texel_sums(slice, x + 1, z), within_cell[0]),
                     vec3_lerp(texel_sums(slice, x, z + 1), texel_sums(slice, x + 1, z + 1), within_cell[0]),
                     within_cell[2]);
}

// The way through the water ends at the waves' own height, since under a crest more light is lost.
static RefractedSample sample_along(const SeaLight *sea, const SeaSun *sun, Vec3 point, Vec3 direction, float flux) {
    Vec3 entry = point - direction * (point[1] / direction[1]);
    float depth = height_field_height(sea->geometry->field, entry[0], entry[2]) - point[1];
    return (RefractedSample){
        .direction = to_world_direction(sea, direction),
        .distance = maxf(depth, 0) / direction[1] * sea->unit,
        .air_direction = to_world_direction(sea, sun->air_direction),
        .irradiance = sun->flux * (flux / direction[1]),
        .water = sea->water,
        .air = sea->air,
    };
}

RefractedSample sea_sample(const SeaLight *sea, int sun_index, Vec3 position, float u, float v) {
    const SeaSun *sun = &sea->suns[sun_index];
    Vec3 point = transform_point(&sea->geometry->to_shape, position);
    Vec2 disk = warp_disk(u, v);
    Vec3 lean = (sun->direction + vec3(disk.x, 0, disk.y) * sun->radius) / sun->direction[1];
    float flux = 1;
    if (sun->coarse) {
        Vec3 tiles = on_tile(sea, sun, point);
        Vec3 within = tiles - vec3_floor(tiles);
        float slice = slice_position(sun, point[1]);
        int above = MIN((int)slice, SEA_SLICES - 2);
        Vec3 sums = vec3_lerp(slice_sums(&sun->slices[above], within), slice_sums(&sun->slices[above + 1], within),
                              slice - (float)above);
        flux = sums[0] * SEA_FLUX_STEP;
        lean += vec3(sums[1], 0, sums[2]) * (SEA_TILT_STEP / maxf(sums[0], 1e-3f));
    }
    return sample_along(sea, sun, point, vec3_normalize(lean), flux);
}

RefractedSample sea_sample_flat(const SeaLight *sea, int sun_index, Vec3 position) {
    const SeaSun *sun = &sea->suns[sun_index];
    return sample_along(sea, sun, transform_point(&sea->geometry->to_shape, position), sun->direction, 1);
}

// Taking the nearest texel after a jitter of one texel averages to linear interpolation.
void sea_pattern(const SeaLight *sea, int sun_index, const Ray *ray, const float *distances, int count, Vec3 jitter,
                 float *pattern) {
    const SeaSun *sun = &sea->suns[sun_index];
    Vec3 origin = transform_point(&sea->geometry->to_shape, ray->origin);
    Vec3 direction = transform_vector(&sea->geometry->to_shape, ray->direction);
    Vec3 start = on_tile(sea, sun, origin);
    start = (start - vec3_floor(start)) * SEA_COARSE_SIZE + jitter - 0.375f;
    Vec3 step = on_tile(sea, sun, direction) * SEA_COARSE_SIZE;
    for (int i = 0; i < count; i++) {
        Int4 cell = __builtin_convertvector(vec3_floor(start + step * distances[i]), Int4) & (SEA_COARSE_SIZE - 1);
        int slice = sun->coarse ? MIN((int)(slice_position(sun, origin[1] + direction[1] * distances[i]) + jitter[1]),
                                      SEA_SLICES - 1)
                                : 0;
        pattern[i] = sun->coarse ? (float)sun->coarse[(slice * SEA_COARSE_SIZE + cell[2]) * SEA_COARSE_SIZE + cell[0]] *
                                       SEA_COARSE_STEP
                                 : 1;
    }
}
