// lights/infinite.c: the sky: one colour, a picture of all directions, or an RPN program.
#include "lights/environment_map.h"
#include "lights/light_type.h"
#include "lights/portal.h"
#include "math/warp.h"

typedef struct SkyLight {
    Light base;
    Transform to_world, to_light;
    float volume;           // the size of `to_light`'s determinant
    Vec3 tint;              // multiplies the picture
    EnvironmentMap picture; // without pixels for a uniform sky
    float mean;             // luminance of the picture
    float illuminance;      // as asked for, or 0
    Distribution table;
    const Shader *program;
    int resolution;
    float time;
    bool has_portal;
    Portal portal;
} SkyLight;

static Vec3 run_program(const SkyLight *light, Vec3 direction) {
    Surface surface = {.position = direction, .view = direction, .color = vec3_splat(1), .time = light->time};
    return vec3_max(shader_eval(light->program, &surface), vec3_splat(0));
}

static void bake_program(SkyLight *light, Arena *arena) {
    Image *image = &light->picture.image;
    *image = image_create(arena, 2 * light->resolution, light->resolution, 3);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            Vec2 point = {((float)x + 0.5f) / (float)image->width, ((float)y + 0.5f) / (float)image->height};
            Vec3 direction = transform_vector(&light->to_world, environment_map_direction(&light->picture, point));
            vec3_store(image_pixel(image, x, y), run_program(light, vec3_normalize(direction)));
        }
    }
}

static float picture_luminance(const void *sky, Vec3 direction) {
    const SkyLight *light = sky;
    if (!light->picture.image.pixels) {
        return 1;
    }
    Vec3 local = vec3_normalize(transform_vector(&light->to_light, direction));
    return color_luminance(environment_map_color(&light->picture, environment_map_point(&light->picture, local)));
}

// Makes all that follows from the picture.
static void tabulate(SkyLight *light, Arena *arena) {
    EnvironmentMapMeasure measure = {.mean = 1, .illuminance = PI};
    if (light->picture.image.pixels) {
        measure = environment_map_measure(&light->picture);
        light->table = environment_map_distribution(&light->picture, measure.mean, arena);
    }
    light->mean = measure.mean;
    if (light->illuminance > 0 && measure.illuminance > 0) {
        light->tint *= light->illuminance / measure.illuminance;
    }
    if (light->has_portal) {
        portal_tabulate(&light->portal, picture_luminance, light, arena);
    }
}

static bool read_portal(Load *load, const Params *params, SkyLight *light) {
    const Param *portal = params_find(params, "portal");
    if (!portal) {
        return true;
    }
    Vec3 corners[4];
    light->has_portal = portal->count == 3 * COUNT_OF(corners);
    for (size_t i = 0; light->has_portal && i < COUNT_OF(corners); i++) {
        corners[i] = vec3_load(portal->floats + 3 * i);
    }
    return (light->has_portal && portal_create(corners, &light->portal)) ||
           diag_error(load->diag, portal->value_place, "a portal is the four corners of a rectangle, in order");
}

static bool read_program(Load *load, const Params *params, SkyLight *light) {
    Node node = NO_NODE;
    if (!graph_from_param(load, params, "program", PARAM_COLOR_TEXTURE, &node)) {
        return false;
    }
    if (node == NO_NODE) {
        return true;
    }
    Place place = params_place(params, "program");
    if (light->picture.image.pixels) {
        return diag_error(load->diag, place, "a sky takes a picture or a program, not both");
    }
    light->picture.is_equal_area = false;
    light->resolution = params_int(params, "resolution");
    light->program = shader_compile(load, &node, 1, place);
    return light->program != NULL;
}

static Light *create(Load *load, const Params *params, const Transform *to_world) {
    SkyLight *light = ARENA_NEW(load->arena, SkyLight);
    if (!light_invert(load, params, to_world, &light->to_light) ||
        !environment_map_read(load, params, &light->picture) || !read_portal(load, params, light) ||
        !read_program(load, params, light)) {
        return NULL;
    }
    light->to_world = *to_world;
    light->volume = fabsf(transform_determinant(&light->to_light));
    light->tint = params_vec3(params, "L") * params_vec3(params, "scale");
    light->illuminance = params_float(params, "illuminance");
    if (!light->program) {
        tabulate(light, load->arena);
    }
    return &light->base;
}

static const Light *prepare(const Light *base, float time, Arena *arena) {
    if (!((const SkyLight *)base)->program) {
        return base;
    }
    SkyLight *light = arena_copy(arena, base, sizeof(SkyLight));
    light->time = time;
    bake_program(light, arena);
    tabulate(light, arena);
    return &light->base;
}

static bool sees_portal(const SkyLight *light, const SampleContext *context) {
    return light->has_portal && portal_is_inside(&light->portal, context->position);
}

static float uniform_density(const SampleContext *context, Vec3 direction) {
    return vec3_is_zero(context->normal) ? 1 / (4 * PI) : maxf(vec3_dot(direction, context->normal), 0) * INV_PI;
}

// From a density over the picture to one over world directions. `length` is that of a unit world direction in the
// light's space.
static float picture_density(const SkyLight *light, float by_area, Vec3 local, float length) {
    float stretch = environment_map_stretch(&light->picture, local) * length * length * length;
    return stretch > 0 ? by_area * light->volume / stretch : 0;
}

static LightHit escape(const Light *base, Vec3 direction, const SampleContext *from) {
    const SkyLight *light = (const SkyLight *)base;
    LightHit hit = {.radiance = light->tint};
    if (light->program && !from) {
        hit.radiance *= run_program(light, direction); // sharper than its table, where the eye sees it
        return hit;
    }
    bool by_portal = from && sees_portal(light, from);
    if (by_portal) {
        hit.pdf = portal_density(&light->portal, from->position, direction);
    }
    if (!light->picture.image.pixels) {
        hit.pdf = from && !by_portal ? uniform_density(from, direction) : hit.pdf;
        return hit;
    }
    Vec3 local = transform_vector(&light->to_light, direction);
    float length = vec3_length(local);
    local *= 1 / length;
    Vec2 point = environment_map_point(&light->picture, local);
    hit.radiance *= environment_map_color(&light->picture, point);
    if (from && !by_portal) {
        hit.pdf = picture_density(light, distribution_density(&light->table, point), local, length);
    }
    return hit;
}

static void sample_picture(const SkyLight *light, Vec2 u, LightSample *result) {
    float by_area;
    Vec2 point = distribution_sample(&light->table, u, &by_area);
    Vec3 local = environment_map_direction(&light->picture, point);
    Vec3 world = transform_vector(&light->to_world, local);
    float length = 1 / vec3_length(world);
    result->direction = world * length;
    result->radiance *= environment_map_color(&light->picture, point);
    result->pdf = picture_density(light, by_area, local, length);
}

static bool sample(const Light *base, const SampleContext *context, Vec2 u, LightSample *result) {
    const SkyLight *light = (const SkyLight *)base;
    *result = (LightSample){.radiance = light->tint, .distance = INFINITY};
    if (sees_portal(light, context)) {
        result->direction = portal_sample(&light->portal, context->position, u, &result->pdf);
        result->radiance = escape(base, result->direction, NULL).radiance;
    } else if (light->picture.image.pixels) {
        sample_picture(light, u, result);
    } else if (vec3_is_zero(context->normal)) {
        result->direction = warp_sphere(u.x, u.y);
        result->pdf = 1 / (4 * PI);
    } else {
        Frame frame = frame_about(context->normal);
        Vec3 local = warp_cosine(u.x, u.y);
        result->direction = frame_to_world(&frame, local);
        result->pdf = local[2] * INV_PI;
    }
    return result->pdf > 0;
}

static float strength(const Light *base) {
    const SkyLight *light = (const SkyLight *)base;
    return PI * color_luminance(light->tint) * light->mean;
}

const LightType light_infinite = {
    .info =
        {.name = "infinite",
         .doc = "A sky all round the scene: one colour, a picture with its pole on +z, or an RPN program.",
         .params =
             (const ParamSpec[]){
                 {.name = "L", .kind = PARAM_COLOR, .fallback = "1", .doc = "Radiance; it tints a picture or program."},
                 ENVIRONMENT_MAP_PARAMS,
                 {.name = "program",
                  .kind = PARAM_COLOR_TEXTURE,
                  .doc = "RPN for the radiance, in which `view_dir` is the unit world direction toward the sky."},
                 {.name = "resolution",
                  .kind = PARAM_INT,
                  .fallback = "256",
                  .min = 2,
                  .max = 4096,
                  .doc = "Rows of the table from which a program lights the scene."},
                 {.name = "illuminance",
                  .kind = PARAM_FLOAT,
                  .fallback = "0",
                  .doc = "If positive, scales the sky to give this much to a surface that faces its +z."},
                 {.name = "portal",
                  .kind = PARAM_FLOATS,
                  .group = 3,
                  .doc = "The four corners of a window, in world space. Shadow rays from indoors go through it."},
                 {0},
             }},
    .create = create,
    .prepare = prepare,
    .sample = sample,
    .strength = strength,
    .escape = escape,
};
