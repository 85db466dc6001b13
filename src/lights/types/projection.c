// A slide projector that looks along +z, with +y at the top of its picture.
#include "lights/light_type.h"

typedef struct ProjectionLight {
    Light base;
    Transform to_light;

    Image slide;
    Vec2 half_size; // of the slide, at z = 1
    float mean;     // luminance of the slide
} ProjectionLight;

// Sets the mean, and returns the integral of the slide's luminance over solid angle.
static float measure_slide(ProjectionLight *light) {
    const Image *slide = &light->slide;
    double plain = 0;
    double by_angle = 0;
    for (int y = 0; y < slide->height; y++) {
        for (int x = 0; x < slide->width; x++) {
            Vec3 point = vec3((2 * ((float)x + 0.5f) / (float)slide->width - 1) * light->half_size.x,
                              (2 * ((float)y + 0.5f) / (float)slide->height - 1) * light->half_size.y, 1);
            float luminance = color_luminance(vec3_load(image_pixel(slide, x, y)));
            plain += luminance;
            by_angle += luminance / (vec3_dot(point, point) * vec3_length(point));
        }
    }
    double count = (double)slide->width * slide->height;
    light->mean = (float)(plain / count);
    return (float)(by_angle / count) * 4 * light->half_size.x * light->half_size.y;
}

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    ProjectionLight *light = ARENA_NEW(load->arena, ProjectionLight);
    if (!light_invert(load, params, to_world, &light->to_light) ||
        !light_read_picture(load, params, true, &light->slide)) {
        return NULL;
    }
    float aspect = (float)light->slide.width / (float)light->slide.height;
    float half = tanf(radians(params_float(params, "fov")) / 2);
    light->half_size = (Vec2){half * maxf(aspect, 1), half * maxf(1 / aspect, 1)};

    Vec3 intensity = params_vec3(params, "I") * params_vec3(params, "scale");
    light->base.bulb = bulb_at(to_world->origin, intensity * light_power_factor(params, measure_slide(light)));
    return &light->base;
}

static Float3 pattern(const Light *base, Float3 outward) {
    const ProjectionLight *light = (const ProjectionLight *)base;
    const Image *slide = &light->slide;
    Float3 local = move_vector(&light->to_light, outward);
    Float across = 0.5f + 0.5f * vx(local) / (vz(local) * light->half_size.x);
    Float down = 0.5f - 0.5f * vy(local) / (vz(local) * light->half_size.y);
    Mask is_on_slide = (vz(local) > 0) & (across >= 0) & (across < 1) & (down >= 0) & (down < 1);
    Int x = to_index(across * (float)slide->width, slide->width - 1);
    Int y = to_index(down * (float)slide->height, slide->height - 1);
    return select3(is_on_slide, GATHER3(i, image_pixel(slide, LANE(x, i), LANE(y, i))), 0.0f);
}

static LightBounds light_bounds(const Light *base) {
    const ProjectionLight *light = (const ProjectionLight *)base;
    LightBounds result = glow_at(base->bulb.position, color_luminance(base->bulb.intensity) * light->mean);
    result.axis = vec3_normalize(transform_normal(&light->to_light, vec3(0, 0, 1)));
    return result;
}

const LightType light_projection = {
    .info = {.name = "projection",
             .doc = "A slide projector at the origin, which looks along +z.",
             .params =
                 (const ParamSpec[]){
                     {.name = "filename", .kind = PARAM_STRING, .doc = "The slide."},
                     {.name = "mapname", .kind = PARAM_STRING, .doc = "pbrt-v3's name for `filename`."},
                     {.name = "I", .kind = PARAM_COLOR, .fallback = "1", .doc = "Intensity where the slide is white."},
                     {.name = "fov",
                      .kind = PARAM_FLOAT,
                      .fallback = "90",
                      .min = 0.001f,
                      .max = 179.9f,
                      .doc = "The angle across the slide's shorter side, in degrees."},
                     {"flip", PARAM_BOOL, "false", "Whether the slide is upside down; true in a pbrt-v3 scene."},
                     POWER_PARAM,
                     {0},
                 }},
    .create = create,
    .pattern = pattern,
    .light_bounds = light_bounds,
};
