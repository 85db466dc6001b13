#include "formats/mesh/studio.h"

#include "shapes/grid.h"

enum { LONGER_SIDE = 1024, SAMPLES = 64, KEYS_IN_A_TURN = 4, TURNS = 64 };
static const float FOV_DEGREES = 28;
static const float MARGIN = 1.12f; // above and below the bounds; a wide picture has room at the sides anyway
static const float FAR_RADII = 100;
static const float FLOOR_RADII = 200;    // the floor's half width
static const float FLOOR_GAP = 0.002f;   // in radii, so that a flat model does not lie in the floor
static const float LIGHT_IMPORTANCE = 5; // so that a model's glowing eyes do not take half of the shadow rays

typedef struct Studio {
    Builder *builder;
    Load *load;
    Bounds bounds;
    Vec3 up, front, right;
} Studio;

// Away from the subject: `azimuth` degrees from its front toward the picture's right, and `elevation` above that.
static Vec3 direction_at(const Studio *studio, float azimuth, float elevation) {
    Vec3 level = studio->front * cosf(radians(azimuth)) + studio->right * sinf(radians(azimuth));
    return level * cosf(radians(elevation)) + studio->up * sinf(radians(elevation));
}

// Centres the subject on the origin, so that turning keys interpolate exactly, and widens the bounds to hold any turn.
static Motion turntable(Studio *studio, float period, Vec3 origin) {
    Transform centring = transform_translate(-bounds_center(studio->bounds) * (1 - vec3_abs(studio->up)));
    Bounds centred = transform_bounds(&centring, studio->bounds);
    Int4 is_level = studio->up == 0;
    Vec3 reach = vec3_splat(vec3_length(vec3_select(is_level, centred.high, vec3_splat(0))));
    studio->bounds = (Bounds){vec3_select(is_level, -reach, centred.low), vec3_select(is_level, reach, centred.high)};

    centring.origin -= origin;
    enum { KEY_COUNT = KEYS_IN_A_TURN * TURNS + 1 };
    MotionKey *keys = ARENA_ARRAY(studio->load->arena, MotionKey, KEY_COUNT);
    for (int i = 0; i < KEY_COUNT; i++) {
        Transform turn = transform_rotate(360.0f / KEYS_IN_A_TURN * (float)(i % KEYS_IN_A_TURN), studio->up);
        keys[i] = (MotionKey){transform_compose(&turn, &centring), period * (float)i / KEYS_IN_A_TURN};
    }
    return (Motion){.still = keys[0].transform, .keys = keys, .key_count = KEY_COUNT};
}

// The least distance from the centre at which all corners of the bounds are in a square picture.
static float fitting_distance(const Studio *studio, const Transform *axes) {
    Vec3 half = 0.5f * (studio->bounds.high - studio->bounds.low);
    float distance = 0;
    for (int i = 0; i < 8; i++) {
        Vec3 corner = half * vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        float aside = maxf(fabsf(vec3_dot(corner, axes->x)), MARGIN * fabsf(vec3_dot(corner, axes->y)));
        distance = maxf(distance, aside / tanf(radians(FOV_DEGREES / 2)) - vec3_dot(corner, axes->z));
    }
    return distance > 0 ? distance : 1;
}

bool studio_set_film(Builder *builder, float aspect) {
    Load *load = builder_load(builder);
    Params *film = ARENA_NEW(load->arena, Params);
    params_set_int(film, load->arena, "xresolution", TYPE_INTEGER, (int)lroundf(LONGER_SIDE * minf(aspect, 1)));
    params_set_int(film, load->arena, "yresolution", TYPE_INTEGER, (int)lroundf(LONGER_SIDE / maxf(aspect, 1)));
    builder_settings(builder)->samples = SAMPLES;
    return view_set_film(&builder_settings(builder)->view, load, "rgb", film);
}

static bool set_camera(const Studio *studio) {
    Vec3 away = direction_at(studio, 32, 18);
    Transform to_world = transform_identity();
    builder_settings(studio->builder)->view.up = studio->up;
    if (!transform_look_at(away, vec3_splat(0), studio->up, &to_world)) {
        return false;
    }
    to_world.x = -to_world.x; // the model is right-handed
    to_world.origin = bounds_center(studio->bounds) + away * fitting_distance(studio, &to_world);

    Arena *arena = studio->load->arena;
    Params *camera = ARENA_NEW(arena, Params);
    params_set_float(camera, arena, "fov", FOV_DEGREES);
    return studio_set_film(studio->builder, 4.0f / 3) &&
           view_set_camera(&builder_settings(studio->builder)->view, studio->load, "perspective", camera,
                           motion_still(to_world));
}

static bool add_light(const Studio *studio, const char *type, const char *description, const Vec3 *from) {
    Load *load = studio->load;
    Params params = {0};
    if (!params_from_text(description, load->arena, load->diag, &params)) {
        return false;
    }
    params_set_float(&params, load->arena, "importance", LIGHT_IMPORTANCE);
    if (from) {
        params_set_vec3(&params, load->arena, "from", TYPE_VECTOR3, *from);
        params_set_vec3(&params, load->arena, "to", TYPE_VECTOR3, vec3_splat(0));
    }
    Transform identity = transform_identity();
    Light *light = light_create(load, type, &params, &identity, NULL);
    if (light) {
        builder_add_light(studio->builder, light);
    }
    return light != NULL;
}

static bool add_lights(const Studio *studio) {
    Vec3 key = direction_at(studio, -20, 48);
    Vec3 rim = direction_at(studio, 150, 35);
    return add_light(studio, "infinite", "\"rgb L\" [0.40 0.43 0.48]", NULL) &&
           add_light(studio, "distant", "\"rgb L\" [2.3 2.15 1.95] \"float angle\" 12", &key) &&
           add_light(studio, "distant", "\"rgb L\" [0.5 0.52 0.56] \"float angle\" 30", &rim);
}

static bool add_floor(const Studio *studio, bool is_catcher) {
    Load *load = studio->load;
    Params params = {0};
    params_set_vec3(&params, load->arena, "reflectance", TYPE_RGB, vec3_splat(0.35f));
    Material *material = material_create(load, is_catcher ? "shadowcatcher" : "diffuse", &params);
    if (!material) {
        return false;
    }
    material->name = "floor";

    float radius = bounds_radius(studio->bounds);
    float half_height = 0.5f * fabsf(vec3_dot(studio->bounds.high - studio->bounds.low, studio->up));
    Vec3 centre = bounds_center(studio->bounds) - studio->up * (half_height + FLOOR_GAP * radius);
    Mesh *mesh = grid_create(load->arena, 1, 1, 0);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 corner = studio->front * (2 * mesh->uvs[2 * i] - 1) + studio->right * (2 * mesh->uvs[2 * i + 1] - 1);
        vec3_store(mesh->positions + 3 * i, centre + corner * FLOOR_RADII * radius);
    }
    builder_add_mesh(studio->builder, mesh,
                     &(ShapeSetup){.to_world = motion_still(transform_identity()), .material = material});
    return true;
}

bool studio_set_up(Builder *builder, const InputOptions *options, StudioSubject subject, Motion *to_world) {
    Studio studio = {
        .builder = builder,
        .load = builder_load(builder),
        .bounds = subject.bounds,
        .up = subject.up,
        .front = subject.front,
        .right = vec3_cross(subject.up, subject.front),
    };
    // A survey may lie far out in map coordinates, where single precision is too coarse for its shadows.
    Vec3 center = bounds_center(subject.bounds);
    Vec3 origin = vec3_length(center) > FAR_RADII * bounds_radius(subject.bounds) ? center : vec3_splat(0);
    builder_settings(builder)->origin = origin;
    Transform shift = transform_translate(-origin);
    studio.bounds = (Bounds){subject.bounds.low - origin, subject.bounds.high - origin};
    bool turns = options->turntable_period > 0;
    *to_world = turns ? turntable(&studio, options->turntable_period, origin) : motion_still(shift);
    return (subject.has_camera || set_camera(&studio)) && (subject.has_lights || add_lights(&studio)) &&
           (subject.has_camera || subject.has_lights || add_floor(&studio, options->is_transparent));
}
