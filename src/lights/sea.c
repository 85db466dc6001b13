#include "lights/sea.h"

#include "lights/sea_tables.h"
#include "math/color.h"
#include "math/fresnel.h"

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
        .light = light,
        .air_direction = air,
        .direction = -down,
        .flux = sun.irradiance * air[1] * (1 - fresnel_dielectric(air[1], eta)),
        .radius = sun.radius / eta,
    };
    return true;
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
                      .has_holes = ocean->has_cutouts || appearance_of(ocean)->may_be_absent,
                      .eta = eta,
                      .dispersion = material->dispersion * (ocean->flipped ? -square(eta) : 1),
                      .wavelengths = material->dispersion != 0 ? wavelengths_create(arena) : NULL,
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
        sun.flux *= sea->is_patchy ? vec3_splat(1) : sea_clear_fraction(sea, ocean->to_object.origin, 0, 0.5f, true);
        if (ocean->field->amplitude > 0) {
            sea_tables_create(&sun, ocean->field, eta, aggregate->cache, arena);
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
