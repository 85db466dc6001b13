// Loads the input with the page's variables and edits, and describes it.
#include "live/state.h"

#include "gbuffer/sight.h"
#include "shaderlang/describe.h"

static void keep_message(void *list, Severity severity, const char *text) {
    cJSON *message = json_append(list);
    cJSON_AddStringToObject(message, "text", text);
    cJSON_AddBoolToObject(message, "isError", severity == SEVERITY_ERROR);
}

Messages *messages_create(Arena *arena) {
    Messages *messages = ARENA_NEW(arena, Messages);
    messages->list = json_own(cJSON_CreateArray(), arena);
    messages->diag = (Diag){keep_message, messages->list, .quiet = true};
    return messages;
}

// With a quote, a value could add a directive that names a file.
static bool add_defines(const cJSON *wished, JobOptions *options, Arena *arena, Diag *diag) {
    ARRAY(const char *) all = {0};
    for (size_t i = 0; i < options->define_count; i++) {
        ARRAY_PUSH(arena, &all, options->defines[i]);
    }
    for (const cJSON *item = cJSON_IsObject(wished) ? wished->child : NULL; item; item = item->next) {
        const char *setting = arena_format(arena, "%s=%s", item->string, cJSON_IsString(item) ? item->valuestring : "");
        if (strchr(setting, '"')) {
            return diag_error(diag, NO_PLACE, "the page cannot put a quote in '%.60s'; change it in the file",
                              item->string);
        }
        ARRAY_PUSH(arena, &all, setting);
    }
    options->defines = all.items;
    options->define_count = all.count;
    return true;
}

static const Map *edits_from(const cJSON *wished, Arena *arena) {
    Map *edits = ARENA_NEW(arena, Map);
    for (const cJSON *item = cJSON_IsObject(wished) ? wished->child : NULL; item; item = item->next) {
        if (cJSON_IsString(item)) {
            map_put(edits, arena, item->string, arena_format(arena, "%s", item->valuestring));
        }
    }
    return edits;
}

World *world_load(Live *live) {
    Arena *arena = arena_create(live->arena);
    World *world = ARENA_NEW(arena, World);
    *world = (World){arena, .journal = {edits_from(json_get(live->wishes, "edits"), arena)},
                     .messages = messages_create(arena), .number = ++live->count};
    Diag *diag = &world->messages->diag;
    diag->strict = live->diag->strict;
    JobOptions options = live->request->job;
    options.cache = live->cache;
    options.journal = &world->journal;
    options.may_leave_defines_unused = world->number > 1;
    if (!add_defines(json_get(live->wishes, "defines"), &options, arena, diag)) {
        world->job.load = load_create(arena, diag);
    } else if (job_load(&options, arena, diag, &world->job)) {
        world->scene = job_freeze(&world->job, 0, arena);
    }
    return world;
}

// To the median of what the middle of the picture shows, for the camera to turn about.
static float subject_distance(const Scene *scene) {
    enum { SIDE = 5 };
    const View *view = &scene->settings.view;
    float found[SIDE * SIDE];
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        Vec2 raster = {(float)view->width * (0.42f + 0.04f * (float)column),
                       (float)view->height * (0.42f + 0.04f * (float)row)};
        Ray ray = camera_ray(scene->camera, raster, (Vec2){0}, 0).ray;
        Picked picked;
        if (sight_find(scene, ray, 0, &picked.hit, &picked.surface)) {
            int at = count++;
            float distance = vec3_length(picked.surface.position - ray.origin);
            for (; at > 0 && found[at - 1] > distance; at--) {
                found[at] = found[at - 1];
            }
            found[at] = distance;
        }
    }
    Bounds bounds = scene->aggregate.bounds;
    float to_centre = vec3_length(0.5f * (bounds.low + bounds.high) - motion_at(&view->camera_to_world, 0).origin);
    return count > 0 ? found[count / 2] : to_centre > 0 && isfinite(to_centre) ? to_centre : 1;
}

static cJSON *describe_camera(const Scene *scene) {
    const View *view = &scene->settings.view;
    Aim aim = view_current_aim(view, 0, subject_distance(scene), scene->settings.origin);
    Transform to_world = motion_at(&view->camera_to_world, 0);
    cJSON *camera = cJSON_CreateObject();
    cJSON_AddItemToObject(camera, "eye", cJSON_CreateDoubleArray(aim.eye, 3));
    cJSON_AddItemToObject(camera, "target", cJSON_CreateDoubleArray(aim.target, 3));
    json_add_vector(camera, "forward", to_world.z, 3);
    json_add_vector(camera, "up", view_up(view, 0), 3);
    cJSON_AddBoolToObject(camera, "isMirrored", transform_determinant(&to_world) < 0);
    cJSON_AddNumberToObject(camera, "fov", aim.fov_degrees > 0 ? aim.fov_degrees : NAN); // written as null
    cJSON_AddNumberToObject(camera, "focus", aim.focus > 0 ? aim.focus : NAN);
    cJSON_AddNumberToObject(camera, "aperture", aim.has_aperture ? aim.aperture : NAN);
    return camera;
}

cJSON *world_describe(const Live *live) {
    const World *world = live->world;
    const Scene *scene = world->scene;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "number", world->number);
    cJSON_AddStringToObject(json, "name", path_last_name(world->job.options.path));
    cJSON_AddStringToObject(json, "format", world->job.info.format);
    cJSON_AddNumberToObject(json, "triangles", (double)scene->triangle_count);
    cJSON_AddNumberToObject(json, "loadSeconds", world->job.load_seconds);
    cJSON_AddNumberToObject(json, "partsBuilt", (double)cache_misses(live->cache));
    cJSON_AddItemToObject(
        json, "size", cJSON_CreateIntArray((const int[]){scene->settings.view.width, scene->settings.view.height}, 2));
    cJSON_AddItemToObject(json, "command",
                          cJSON_CreateStringArray(live->request->words, (int)live->request->word_count));
    cJSON_AddItemToObject(json, "camera", describe_camera(scene));
    cJSON_AddItemToObject(json, "layers", show_list_layers(scene));
    describe_each_word(NULL, json_add_word, cJSON_AddArrayToObject(json, "words"));
    cJSON *defines = cJSON_AddArrayToObject(json, "defines");
    const Map *names = &world->job.load->defines->names;
    for (size_t i = 0; i < names->entries.count; i++) {
        const Define *define = names->entries.items[i].value;
        if (define->is_used) {
            cJSON *item = json_append(defines);
            cJSON_AddStringToObject(item, "name", names->entries.items[i].name);
            cJSON_AddStringToObject(item, "value", define_value(define));
            cJSON_AddStringToObject(item, "own", define->own ? define->own : "");
        }
    }
    cJSON *edited = cJSON_AddArrayToObject(json, "edited");
    for (size_t i = 0; i < world->journal.listings.count; i++) {
        const char *id = world->journal.listings.items[i].id;
        if (id && map_get(world->journal.edits, id)) {
            cJSON_AddItemToArray(edited, cJSON_CreateString(id));
        }
    }
    return json;
}
