// The sky: one colour, a picture of all directions, or an RPN program.
#include "lights/environment_map.h"
#include "lights/light_type.h"
#include "lights/portal.h"
#include "math/frame.h"
#include "math/warp.h"

typedef struct SkyLight {
    Light base;
    Transform to_world, to_light;
    float volume;           // the size of `to_light`'s determinant
    Vec3 tint;              // multiplies the picture
    EnvironmentMap picture; // without pixels for a uniform sky
    float mean;             // luminance of the picture
    float illuminance;      // as asked for, or 0
    const Shader *program;
    int resolution;
    float time;
    const Portal *portal; // or NULL
} SkyLight;

static Float3 run_program(const SkyLight *light, Float3 direction, Mask active) {
    Surface surface = {.position = direction, .view = direction, .color = splat3(1.0f), .time = splat(light->time)};
    return max3(shader_eval_where(active, light->program, &surface), 0.0f);
}

static void bake_program(SkyLight *light, Arena *arena) {
    Image *image = &light->picture.image;
    *image = image_create(arena, 2 * light->resolution, light->resolution, 3);
#pragma omp parallel for
    for (int y = 0; y < image->height; y++) {
        for (int first = 0; first < image->width; first += LANES) {
            Int x = lane_numbers() + first;
            Float2 point = {(to_float(x) + 0.5f) / (float)image->width,
                            splat(((float)y + 0.5f) / (float)image->height)};
            Float3 direction = move_vector(&light->to_world, environment_map_direction(&light->picture, point));
            Float3 color = run_program(light, normalize3(direction), x < image->width);
            FOR_LANES (i, x < image->width) {
                vec3_store(image_pixel(image, first + i, y), lane3(color, i));
            }
        }
    }
}

static Float3 picture_color(const SkyLight *light, Float3 direction) {
    if (!light->picture.image.pixels) {
        return splat3(1.0f);
    }
    Float3 local = normalize3(move_vector(&light->to_light, direction));
    return xyz(environment_map_texel(&light->picture, environment_map_point(&light->picture, local)));
}

static float picture_luminance(const void *sky, Vec3 direction) {
    Float luminance = luminance3(picture_color(sky, splat3(direction)));
    return LANE(luminance, 0);
}

// Makes all that follows from the picture.
static void tabulate(SkyLight *light, Arena *arena) {
    EnvironmentMapMeasure measure = {.mean = 1, .illuminance = PI};
    if (light->picture.image.pixels) {
        measure = environment_map_measure(&light->picture);
        environment_map_tabulate(&light->picture, measure.mean, arena);
    }
    light->mean = measure.mean;
    // pbrt-v4 gives each texel of its square half the solid angle that it has.
    float measured = measure.illuminance * (light->picture.image.pixels && light->picture.is_equal_area ? 0.5f : 1);
    if (light->illuminance > 0 && measured > 0) {
        light->tint *= light->illuminance / measured;
    }
    if (light->portal) {
        light->portal = portal_tabulated(light->portal, picture_luminance, light, arena);
    }
}

static bool read_portal(Load *load, const Params *params, SkyLight *light) {
    const Param *portal = params_find(params, "portal");
    if (!portal) {
        return true;
    }
    Vec3 corners[4];
    bool has_corners = portal->count == 3 * COUNT_OF(corners);
    for (size_t i = 0; has_corners && i < COUNT_OF(corners); i++) {
        corners[i] = vec3_load(portal->floats + 3 * i);
    }
    light->portal = has_corners ? portal_create(corners, load->arena) : NULL;
    return light->portal ||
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

Light *light_from_picture(Load *load, Image picture, const Transform *to_world, Vec3 tint) {
    SkyLight *light = ARENA_NEW(load->arena, SkyLight);
    *light = (SkyLight){.base.type = &light_infinite, .to_world = *to_world, .tint = tint, .picture.image = picture};
    transform_invert(to_world, &light->to_light);
    light->volume = fabsf(transform_determinant(&light->to_light));
    tabulate(light, load->arena);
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

// From a density over the picture to one over world directions. `length` is that of a unit world direction in the
// light's space.
static Float picture_density(const SkyLight *light, Float by_area, Float3 local, Float length) {
    Float stretch = environment_map_stretch(&light->picture, local) * length * length * length;
    return vselect(stretch > 0, by_area * light->volume / stretch, 0);
}

static LightHit look_up(const SkyLight *light, Float3 direction, const SampleContext *from, Mask weighed) {
    LightHit hit = {.radiance = splat3(light->tint)};
    if (light->picture.image.pixels) {
        Float3 local = move_vector(&light->to_light, direction);
        Float length = length3(local);
        local = mul3(local, 1 / length);
        Float4 texel = environment_map_texel(&light->picture, environment_map_point(&light->picture, local));
        hit.radiance = mul3(hit.radiance, xyz(texel));
        if (vany(weighed)) {
            hit.pdf = picture_density(light, vw(texel), local, length);
        }
    } else if (vany(weighed)) {
        hit.pdf = vselect(is_zero3(from->normal), 1 / (4 * PI), vmax(dot3(direction, from->normal), 0) * INV_PI);
    }
    FOR_LANES (i, light->portal ? weighed : NO_LANES) {
        if (portal_is_inside(light->portal, lane3(from->position, i))) {
            LANE(hit.pdf, i) = portal_density(light->portal, lane3(from->position, i), lane3(direction, i));
        }
    }
    hit.pdf = vselect(weighed, hit.pdf, 0);
    return hit;
}

static LightHit escape(const Light *base, Float3 direction, const SampleContext *from, Mask weighed) {
    const SkyLight *light = (const SkyLight *)base;
    LightHit hit = light->program && !vany(weighed) ? (LightHit){0} : look_up(light, direction, from, weighed);
    if (light->program && !vall(weighed)) { // sharper than its table, where the eye sees it
        hit.radiance = select3(weighed, hit.radiance, mul3(run_program(light, direction, vnot(weighed)), light->tint));
    }
    return hit;
}

static void sample_picture(const SkyLight *light, Float2 u, LightSample *result) {
    Float2 point = environment_map_sample(&light->picture, u);
    Float4 texel = environment_map_texel(&light->picture, point);
    Float3 local = environment_map_direction(&light->picture, point);
    Float3 world = move_vector(&light->to_world, local);
    Float length = 1 / length3(world);
    result->direction = mul3(world, length);
    result->radiance = mul3(result->radiance, xyz(texel));
    result->pdf = picture_density(light, vw(texel), local, length);
}

// By the cosine, or evenly where light counts from all sides.
static void sample_uniform(const SampleContext *context, Float2 u, LightSample *result) {
    Mask all_sides = is_zero3(context->normal);
    Frame frame = frame_about(select3(all_sides, vec3(0, 0, 1), context->normal));
    Float cosine = vselect(all_sides, 1 - 2 * u.x, vsqrt(1 - u.x));
    result->direction = frame_to_world(&frame, warp_direction(cosine, u.y));
    result->pdf = vselect(all_sides, 0.25f, cosine) * INV_PI;
}

// Its tables are of doubles, so it takes one lane at a time.
static void sample_portal(const SkyLight *light, const SampleContext *context, Float2 u, Mask active,
                          LightSample *result) {
    Mask is_inside = active & GATHER_MASK(i, portal_is_inside(light->portal, lane3(context->position, i)));
    Unpacked directions;
    unpack3(result->direction, &directions);
    FOR_LANES (i, is_inside) {
        float pdf;
        directions.lanes[i] =
            portal_sample(light->portal, lane3(context->position, i), (Vec2){LANE(u.x, i), LANE(u.y, i)}, &pdf);
        LANE(result->pdf, i) = pdf;
    }
    result->direction = pack3(&directions);
    result->radiance = select3(is_inside, mul3(picture_color(light, result->direction), light->tint), result->radiance);
}

static LightSample sample(const Light *base, const SampleContext *context, Float2 u, Mask active) {
    const SkyLight *light = (const SkyLight *)base;
    LightSample result = {.radiance = splat3(light->tint), .distance = splat(INFINITY)};
    if (light->picture.image.pixels) {
        sample_picture(light, u, &result);
    } else {
        sample_uniform(context, u, &result);
    }
    if (light->portal) {
        sample_portal(light, context, u, active, &result);
    }
    return result;
}

static float estimate_irradiance(const Light *base) {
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
                  .doc = "If positive, scales the sky to give this much to a surface that faces its +z; as in pbrt-v4, "
                         "an equal-area picture gives twice as much."},
                 {.name = "portal",
                  .kind = PARAM_FLOATS,
                  .group = 3,
                  .doc = "The four corners of a window, in world space. Shadow rays from indoors go through it."},
                 {0},
             }},
    .create = create,
    .prepare = prepare,
    .sample = sample,
    .irradiance = estimate_irradiance,
    .escape = escape,
};
