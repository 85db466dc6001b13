#include "lights/profile.h"

#include "math/frame.h"
#include "math/warp.h"

static const float CANDELAS = 1000; // in an intensity of 1, as there are nits in a radiance of 1

typedef struct Luminaire {
    Image image; // with a peak of 1
    float peak;  // in candelas
} Luminaire;

static const Luminaire *read_luminaire(Load *load, const char *name, Place place) {
    const char *path = finder_find(&load->finder, name, place);
    const char *key = path ? arena_format(load->arena, "ies %s", path) : NULL;
    if (!key || map_get(&load->tables, key)) {
        return key ? map_get(&load->tables, key) : NULL;
    }
    Luminaire *luminaire = ARENA_NEW(load->arena, Luminaire);
    const SourceFile *file = file_read_text(path, load->arena, load->diag, place);
    if (!file || !ies_read(file, load->arena, load->diag, &luminaire->image)) {
        return NULL;
    }
    size_t count = (size_t)luminaire->image.width * luminaire->image.height;
    for (size_t i = 0; i < count; i++) {
        luminaire->peak = maxf(luminaire->image.pixels[i], luminaire->peak);
    }
    for (size_t i = 0; i < count && luminaire->peak > 0; i++) {
        luminaire->image.pixels[i] /= luminaire->peak;
    }
    map_put(&load->tables, load->arena, key, luminaire);
    return luminaire;
}

// The fraction of the lamp's power that the profile lets out.
static float fraction_kept(const Light *light) {
    enum { POINTS = 1 << 15 };
    double kept = 0, all = 0;
    Transform to_world;
    transform_invert(&light->profile->to_map, &to_world);
    for (int i = 0; i < POINTS; i++) { // they crowd toward the nadir, where narrow beams are
        float root = ((float)i + 0.5f) / POINTS;
        Vec3 outward =
            vec3_normalize(transform_vector(&to_world, warp_sphere(root * root, (float)fmod(i * 0.6180339887, 1))));
        double weight = root * (light->type->pattern ? color_luminance(light->type->pattern(light, outward)) : 1);
        kept += weight * profile_at(light->profile, outward);
        all += weight;
    }
    return (float)(kept / all);
}

bool profile_attach(Light *light, Load *load, const Params *params, const Transform *to_world) {
    if (!params_find(params, "iesunits") || !params_find(params, "ies")) {
        return true;
    }
    const Luminaire *luminaire = read_luminaire(load, params_string(params, "ies"), params_place(params, "ies"));
    Transform to_light;
    if (!luminaire || !light_invert(load, params, to_world, &to_light)) {
        return false;
    }
    bool is_aimed = light->type == &light_spot;
    Frame axes =
        frame_along(is_aimed ? vec3_normalize(params_vec3(params, "to") - params_vec3(params, "from")) : vec3(0, -1, 0),
                    vec3(1, 0, 0));
    Transform to_axes;
    transform_invert(&(Transform){axes.x, axes.y, axes.z}, &to_axes);
    Profile profile = {{luminaire->image}, transform_compose(&to_axes, &to_light)};
    light->profile = arena_copy(load->arena, &profile, sizeof profile);
    if (params_float(params, "power") > 0) {
        float kept = fraction_kept(light);
        light->bulb.intensity *= kept > 0 ? 1 / kept : 0;
    } else if (strcmp(params_string(params, "iesunits"), "candela") == 0) {
        light->bulb.intensity *= luminaire->peak / CANDELAS;
    }
    return true;
}
