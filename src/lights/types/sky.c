// The Earth's clear sky, and the sun in it.
#include "lights/atmosphere.h"
#include "lights/light_type.h"

static Light *create_sun(Load *load, const Params *params, Vec3 toward, Vec3 irradiance) {
    Params sun = {.place = params->place};
    params_set_vec3(&sun, load->arena, "from", TYPE_VECTOR3, toward);
    params_set_vec3(&sun, load->arena, "to", TYPE_VECTOR3, vec3_splat(0));
    params_set_vec3(&sun, load->arena, "L", TYPE_RGB, irradiance);
    params_set_float(&sun, load->arena, "angle", params_float(params, "angle"));
    Transform identity = transform_identity();
    return light_create(load, "distant", &sun, &identity, NULL);
}

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    Vec3 sun = vec3_normalize_or(params_vec3(params, "sun"), vec3_splat(0)), tint = params_vec3(params, "scale");
    if (!light_invert(load, params, to_world, &(Transform){0})) {
        return NULL;
    }
    if (vec3_is_zero(sun)) {
        diag_error(load->diag, params_place(params, "sun"), "the sun needs a direction");
        return NULL;
    }
    Sky sky = atmosphere_render(sun[1], params_float(params, "turbidity"), params_vec3(params, "ground"), load->arena);
    Vec3 ahead = vec3_normalize_or(sun * vec3(1, 0, 1), vec3(1, 0, 0)), up = vec3(0, 1, 0);
    Transform picture_to_world = transform_compose(to_world, &(Transform){ahead, vec3_cross(up, ahead), up});
    Light *light = light_from_picture(load, sky.picture, &picture_to_world, tint);
    if (mask_any(sky.sunlight > 0)) {
        light->companion = create_sun(load, params, transform_vector(to_world, sun), sky.sunlight * tint);
        return light->companion ? light : NULL;
    }
    return light;
}

const LightType light_sky = {
    .info = {"sky", "A clear sky with y up, and its sun. White paper that faces a high sun is about 1.",
             (const ParamSpec[]){
                 {"sun", PARAM_VECTOR, "1 2 0", "Toward the sun. Below the horizon, it is twilight."},
                 {"turbidity", PARAM_FLOAT, "3", "Haze: 2 is very clear, 6 a humid day, and 1 pure air.", .min = 1,
                  .max = 32},
                 {"ground", PARAM_COLOR, "0.2", "The colour of the land below the horizon, which also lights the sky.",
                  .max = 1},
                 {"angle", PARAM_FLOAT, "0.53", "The sun's diameter in degrees. It softens shadows.", .max = 180},
                 {0},
             }},
    .create = create,
};
