// formats/quake/lighting/stage.c: hands a map's lamps and sun to the scene builder.
#include "formats/quake/lighting/lighting.h"

float lighting_falloff(const Source *lamp, Vec3 offset) {
    float distance2 = vec3_dot(offset, offset);
    float fade = 1 - square(distance2 / square(lamp->range));
    if (!(fade > 0)) {
        return 0;
    }
    if (lamp->angle > 0) {
        float half = radians(lamp->angle / 2);
        fade *= smoothstep(cosf(half), cosf(half * (1 - lamp->soft_edge)),
                           vec3_dot(offset, lamp->direction) / sqrtf(distance2));
    }
    return fade / (distance2 + square(lamp->core) + square(lamp->radius));
}

Light *lighting_create_lamp(const Source *lamp, const Staging *staging, Load *load, float gain) {
    Arena *arena = load->arena;
    float scale = staging_scale(staging);
    Params params = {0};
    params_set_vec3(&params, arena, "I", TYPE_RGB, lamp->hue * (lamp->strength * gain * square(scale)));
    params_set_float(&params, arena, "radius", lamp->radius * scale);
    params_set_float(&params, arena, "core", lamp->core * scale);
    params_set_float(&params, arena, "range", lamp->range * scale);
    if (lamp->angle > 0) {
        params_set_vec3(&params, arena, "to", TYPE_VECTOR3, lamp->direction);
        params_set_float(&params, arena, "coneangle", lamp->angle / 2);
        params_set_float(&params, arena, "conedeltaangle", lamp->soft_edge * lamp->angle / 2);
    }
    Transform moved = motion_at(&staging->setup.to_world, 0);
    moved.origin = transform_point(&moved, lamp->position);
    return light_create(load, lamp->angle > 0 ? "spot" : "point", &params, &moved, NULL);
}

static Light *create_sun(const Source *sun, Load *load, const Transform *to_world, const Aggregate *openings,
                         float gain) {
    Params params = {0};
    params_set_vec3(&params, load->arena, "L", TYPE_RGB, sun->hue * (sun->strength * gain));
    params_set_vec3(&params, load->arena, "to", TYPE_VECTOR3, -sun->direction);
    params_set_float(&params, load->arena, "angle", sun->angle);
    Light *light = light_create(load, "distant", &params, to_world, NULL);
    if (light) {
        light_confine_sun(light, openings);
    }
    return light;
}

bool lighting_stage(const Sources *sources, const Staging *staging, Mesh *sky, float gain, bool has_styled) {
    Load *load = builder_load(staging->builder);
    Transform to_world = motion_at(&staging->setup.to_world, 0);
    const Aggregate *openings = NULL;
    if (sky) {
        mesh_transform(sky, &to_world);
        openings = aggregate_of_mesh(sky, load->arena, load->diag);
        if (!openings) {
            return false;
        }
    }
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        if (source->kind == SOURCE_SURFACE || !(source->strength > 0) || (source->kind == SOURCE_SUN && !sky) ||
            source->is_off || (source->style && !has_styled)) {
            continue;
        }
        Light *light = source->kind == SOURCE_SUN ? create_sun(source, load, &to_world, openings, gain)
                                                  : lighting_create_lamp(source, staging, load, gain);
        if (!light) {
            return false;
        }
        builder_add_light(staging->builder, light);
    }
    return true;
}
