// A model rendered by itself.
#include "formats/mesh/model.h"

#include "base/suggest.h"
#include "formats/mesh/studio.h"

enum { POSES_IN_VIEW = 16 };

static InputList *add_list(InputInfo *info, const char *name, Arena *arena) {
    ARRAY_PUSH(arena, &info->lists, (InputList){name});
    return &info->lists.items[info->lists.count - 1];
}

static void add_names(InputInfo *info, const char *name, ModelNames names, Arena *arena) {
    InputList *list = names.count > 0 ? add_list(info, name, arena) : NULL;
    for (size_t i = 0; i < names.count; i++) {
        ARRAY_PUSH(arena, &list->items, names.items[i]);
    }
}

static void describe(const Model *model, Vec3 origin, InputInfo *info, Arena *arena) {
    info->format = model->format;
    info->has_own_figures = true;
    info->triangles = model->triangle_count;
    info->bounds = (Bounds){model->bounds.low + origin, model->bounds.high + origin};
    ModelNames materials = {0}, cameras = {0};
    Map seen = {0};
    for (const ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count; part++) {
        if (part->look.name && !map_get(&seen, part->look.name)) {
            map_put(&seen, arena, part->look.name, &seen);
            ARRAY_PUSH(arena, &materials, part->look.name);
        }
    }
    for (size_t i = 0; i < model->cameras.count; i++) {
        ARRAY_PUSH(arena, &cameras, arena_format(arena, "%zu: %s", i, model->cameras.items[i].name));
    }
    add_names(info, "materials", materials, arena);
    add_names(info, "cameras", cameras, arena);
    add_names(info, "animations", model->animations, arena);
    add_names(info, "skins", model->skins, arena);
    if (model->lights.count > 0) {
        ARRAY_PUSH(arena, &info->facts, (InputFact){"lights", (double)model->lights.count});
    }
    if (model->duration > 0) {
        ARRAY_PUSH(arena, &info->facts, (InputFact){"seconds", model->duration});
    }
}

// Leaves `*camera` NULL for the studio's.
static bool choose_camera(const Model *model, const InputOptions *options, Diag *diag, const ModelCamera **camera) {
    const char *name = options->camera;
    *camera = !name && options->turntable_period == 0 && model->cameras.count > 0 ? model->cameras.items : NULL;
    if (!name || model->cameras.count == 0) {
        return true;
    }
    double number = -1;
    bool is_number = number_parse(name, strlen(name), &number);
    Suggester suggester = {.wrong = name};
    for (size_t i = 0; i < model->cameras.count; i++) {
        if (strcmp(model->cameras.items[i].name, name) == 0 || (is_number && number == (double)i)) {
            *camera = &model->cameras.items[i];
            return true;
        }
        suggest_offer(&suggester, model->cameras.items[i].name);
    }
    suggest_offer(&suggester, "studio");
    return strcmp(name, "studio") == 0 || suggest_error(&suggester, diag, NO_PLACE, "camera");
}

typedef struct Mount {
    const ModelCamera *camera;
    Vec3 origin;
} Mount;

// Shoal's camera looks along +z. Any scale of the node is dropped.
static Transform mount_at(const void *data, Moment moment) {
    const Mount *mount = data;
    Transform node = mover_at(&mount->camera->place, moment), to_world = transform_identity();
    if (transform_look_at(vec3_splat(0), -node.z, node.y, &to_world)) {
        to_world.x = -to_world.x;
    }
    to_world.origin = node.origin - mount->origin;
    return to_world;
}

static bool set_camera(const ModelCamera *camera, Builder *builder) {
    Load *load = builder_load(builder);
    Settings *settings = builder_settings(builder);
    settings->view.up = vec3(0, 1, 0);
    float aspect = camera->aspect > 0 ? clampf(camera->aspect, 0.05f, 20) : 4.0f / 3;
    Params *params = ARENA_NEW(load->arena, Params);
    if (camera->is_orthographic) {
        float half = clampf(camera->half_height, 1e-9f, 1e9f);
        params_set_floats(params, load->arena, "screenwindow", TYPE_FLOAT,
                          (float[]){-half * aspect, half * aspect, -half, half}, 4);
    } else {
        params_set_float(params, load->arena, "fov",
                         clampf(2 * degrees(atanf(camera->half_height * minf(aspect, 1))), 0.01f, 179));
    }
    Mount *mount = arena_copy(load->arena, &(Mount){camera, settings->origin}, sizeof(Mount));
    builder_move_camera(builder, (Mover){.at = camera->place.at ? mount_at : NULL, mount});
    return studio_set_film(builder, aspect) &&
           view_set_camera(&settings->view, load, camera->is_orthographic ? "orthographic" : "perspective", params,
                           motion_still(mount_at(mount, (Moment){0})));
}

// It is rendered about the origin that its meshes share.
static Vec3 take_origin(const Model *model) {
    Transform64 shift = transform64_translate(model->parts.items->mesh->origin);
    for (size_t i = 0; i < model->parts.count; i++) {
        model->parts.items[i].mesh->origin = (Point64){0};
    }
    return transform64_about(&shift, vec3_splat(0)).origin;
}

bool model_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Load *load = builder_load(builder);
    const Model *model = model_read(&(ModelRequest){load, path, NO_PLACE, options->pose, options->skin});
    const ModelCamera *camera = NULL;
    if (!model || !choose_camera(model, options, load->diag, &camera)) {
        return false;
    }
    info->takes = (model->cameras.count > 0 ? TAKES_CAMERA : 0) | (model->animations.count > 0 ? TAKES_POSE : 0) |
                  (model->skins.count > 0 ? TAKES_SKIN : 0) | TAKES_TURNTABLE;
    Vec3 origin = take_origin(model);
    describe(model, origin, info, load->arena);
    StudioSubject subject = {model->bounds, model->up, model->front, camera != NULL,
                             model->lights.count > 0 && model->cameras.count > 0};
    for (int i = 0; options->is_animation && model->duration > 0 && i <= POSES_IN_VIEW; i++) {
        Bounds posed = model_bounds(model, (Moment){model->duration * (float)i / POSES_IN_VIEW, true}, load->arena);
        subject.bounds = isfinite(bounds_radius(posed)) ? bounds_union(subject.bounds, posed) : subject.bounds;
    }
    ShapeSetup setup = {0};
    if (!studio_set_up(builder, options, subject, &setup.to_world) || (camera && !set_camera(camera, builder))) {
        return false;
    }
    builder_settings(builder)->origin += origin;
    for (size_t i = 0; i < model->parts.count; i++) {
        setup.material = model->parts.items[i].look.material;
        model_stage_part(&model->parts.items[i], builder, setup);
    }
    for (const ModelLight *light = model->lights.items; light < model->lights.items + model->lights.count; light++) {
        builder_add_import_light(builder, light->type, light->params, light->place, &setup);
    }
    return true;
}
