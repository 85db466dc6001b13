// lights/light.c: the registry of lights, and what their constructors share.
#include "base/limits.h"
#include "lights/light_type.h"
#include "lights/profile.h"

#define LIST(name) &light_##name.info,

const Registry light_registry = {
    .what = "light",
    .types = (const TypeInfo *const[]){LIGHTS(LIST) NULL},
    .shared =
        (const ParamSpec[]){
            {.name = "scale", .kind = PARAM_COLOR, .fallback = "1", .doc = "Multiplies the light."},
            {.name = "importance",
             .kind = PARAM_FLOAT,
             .fallback = "1",
             .min = 1e-3f,
             .max = 1e3f,
             .doc = "Multiplies the fraction of shadow rays that the light gets. It changes only the noise."},
            {"linear", PARAM_BOOL, "false",
             "Whether the integers of its picture are linear, and not sRGB; true in a pbrt-v3 scene."},
            LIGHT_GROUP_PARAM,
            VISIBILITY_PARAMS,
            {.name = "samples", .kind = PARAM_INT},
            {.name = "nsamples", .kind = PARAM_INT},
            {0},
        },
};

bool light_read_traits(Load *load, const Params *params, LightTraits *traits) {
    enum { LONGEST_NAME = 64 };
    const char *name = params_string(params, "group");
    *traits = (LightTraits){.hidden = hidden_by(params)};
    if (!*name || strcmp(name, "default") == 0) {
        return true;
    }
    if (strpbrk(name, ". ,=\t\r\n") || strlen(name) > LONGEST_NAME) {
        return diag_error(load->diag, params_place(params, "group"),
                          "a group's name becomes a layer's, so it has at most %d bytes, and no blank, '.', ',' or '='",
                          LONGEST_NAME);
    }
    size_t place = 0;
    while (place < load->light_groups.count && strcmp(load->light_groups.items[place], name) != 0) {
        place++;
    }
    if (place + 1 == LIMIT_LIGHT_GROUPS) {
        return diag_error(load->diag, params_place(params, "group"), "there may be at most %d light groups",
                          LIMIT_LIGHT_GROUPS);
    }
    if (place == load->light_groups.count) {
        ARRAY_PUSH(load->arena, &load->light_groups, arena_format(load->arena, "%s", name));
    }
    traits->group = (int32_t)place + 1;
    return true;
}

LightTraits light_traits(const Light *light) {
    return light->traits;
}

Light *light_create(Load *load, const char *type, Params *params, const Transform *to_world, const Medium *medium) {
    const LightType *found = registry_bind(&light_registry, type, params, load->arena, load->diag);
    LightTraits traits = {0};
    Light *light = found && light_read_traits(load, params, &traits) ? found->create(load, params, to_world) : NULL;
    for (Light *each = light; each; each = each->companion) {
        each->type = each->type ? each->type : found;
        each->kind = registry_place(&light_registry, &each->type->info);
        each->medium = medium;
        each->traits = traits;
        each->importance = params_float(params, "importance");
    }
    return light && profile_attach(light, load, params, to_world) ? light : NULL;
}

Light *light_companion(const Light *light) {
    return light->companion;
}

bool light_invert(Load *load, const Params *params, const Transform *to_world, Transform *to_light) {
    return transform_invert(to_world, to_light) ||
           diag_error(load->diag, params->place, "the light's transform is singular, so it has no directions");
}

bool light_is_infinite(const Light *light) {
    return light->type->light_bounds == NULL;
}

bool light_aim(Load *load, const Params *params, const Transform *to_world, Vec3 *direction) {
    Vec3 aim = transform_vector(to_world, params_vec3(params, "to") - params_vec3(params, "from"));
    *direction = vec3_normalize_or(aim, vec3_splat(0));
    return !vec3_is_zero(*direction) || diag_error(load->diag, params_place(params, "to"),
                                                   "the light has no direction: 'from' and 'to' are the same point");
}

bool light_read_picture(Load *load, const Params *params, bool required, Image *image) {
    const char *key = params_given(params, "mapname") ? "mapname" : "filename";
    const char *name = params_given(params, key) ? params_string(params, key) : "";
    if (!name[0]) {
        return !required || diag_error(load->diag, params->place, "this light needs a picture: \"string filename\"");
    }
    Place place = params_place(params, key);
    const char *path = finder_find(&load->finder, name, place);
    Arena *scratch = arena_create(load->arena);
    RawImage raw;
    if (!path || !image_read_raw(path, scratch, load->diag, place, &raw)) {
        return false;
    }
    raw.is_srgb &= !params_bool(params, "linear");
    raw = raw_upright(&raw, scratch);
    raw.orientation = params_find(params, "flip") && params_bool(params, "flip") ? 4 : 1;
    raw = raw_upright(&raw, scratch);
    *image = raw_linear(&raw, load->arena);
    arena_destroy(scratch);
    for (size_t i = 0; i < image_area(image) * image->channels; i++) {
        image->pixels[i] = maxf(image->pixels[i], 0);
    }
    return true;
}

void light_confine_sun(Light *sun, const Aggregate *openings) {
    assert(sun->type->as_sun);
    sun->openings = openings;
}

bool light_as_sun(const Light *light, Sun *sun) {
    if (light->type->as_sun) {
        *sun = light->type->as_sun(light);
    }
    return light->type->as_sun != NULL;
}

const Medium *light_medium(const Light *light) {
    return light->medium;
}
