// Answers what a surface is, and what its programs compute there.
#include "live/state.h"

#include "gbuffer/sight.h"
#include "shaderlang/describe.h"
#include "shaderlang/texture.h"

enum { MOST_NODES = 400 };

bool surface_find(const Scene *scene, const cJSON *ray, Picked *picked) {
    double eye[3], direction[3];
    if (!json_point(ray, "eye", eye) || !json_point(ray, "direction", direction)) {
        return false;
    }
    Vec3 origin = {0}, way = {0};
    for (int i = 0; i < 3; i++) {
        origin[i] = (float)(eye[i] - scene->settings.origin[i]);
        way[i] = (float)direction[i];
    }
    picked->ray = endless_ray(origin, vec3_normalize_or(way, vec3(0, 0, 1)), scene->aggregate.shutter_open);
    if (!sight_find(scene, picked->ray, 0, &picked->hit, &picked->surface)) {
        return false;
    }
    aggregate_surface_detail(&scene->aggregate, &picked->hit, picked->ray.direction, picked->ray.time,
                             &picked->surface);
    return true;
}

static const char *place_name(Place place, Arena *arena) {
    place = place_as_written(place);
    size_t line, column;
    if (!place.file || !place.file->text) {
        return place.file ? place.file->name : "";
    }
    place_find_line(place, &line, &column);
    return arena_format(arena, "%s:%zu", place.file->name, line);
}

static Listings programs_at(const World *world, const Picked *picked, Arena *arena) {
    const Geometry *geometry = picked->surface.geometry;
    const Material *material = appearance_of(geometry)->material;
    Place owners[] = {material->place, NO_PLACE, NO_PLACE, builder_shape_place(world->job.builder, geometry->id)};
    for (int i = 0; material->mix_depth > 0 && i < 2; i++) { // the two ends of a mix
        MaterialChoice choice = {material, i ? 0.999f : 0.001f, true};
        owners[1 + i] = material_choose(&choice, &picked->surface)->place;
    }
    return journal_programs_of(world->job.load, owners, COUNT_OF(owners), arena);
}

static cJSON *ray_through(const Scene *scene, const cJSON *question, Arena *arena) {
    const View *view = &scene->settings.view;
    Vec2 raster = {(float)json_number(question, "x", 0, 1, 0.5) * (float)view->width,
                   (float)json_number(question, "y", 0, 1, 0.5) * (float)view->height};
    Ray ray = camera_ray(scene->camera, raster, (Vec2){0}, 0).ray;
    double eye[3];
    for (int i = 0; i < 3; i++) {
        eye[i] = (double)ray.origin[i] + scene->settings.origin[i];
    }
    cJSON *json = json_own(cJSON_CreateObject(), arena);
    cJSON_AddItemToObject(json, "eye", cJSON_CreateDoubleArray(eye, 3));
    json_add_vector(json, "direction", ray.direction, 3);
    return json;
}

cJSON *surface_pick(const Live *live, const cJSON *question, Arena *arena) {
    const World *world = live->world;
    const cJSON *ray =
        json_get(question, "ray") ? json_get(question, "ray") : ray_through(live->sitting->scene, question, arena);
    cJSON *json = json_own(cJSON_CreateObject(), arena);
    Picked picked;
    if (!surface_find(world->scene, ray, &picked)) {
        return json;
    }
    const Geometry *geometry = picked.surface.geometry;
    const Appearance *look = appearance_of(geometry);
    const char *instance = world->scene->aggregate.instances[picked.hit.instance].name;
    cJSON_AddItemToObject(json, "ray", cJSON_Duplicate(ray, true));
    cJSON_AddNumberToObject(json, "distance", vec3_length(picked.surface.position - picked.ray.origin));
    cJSON_AddStringToObject(json, "name", look->name ? look->name : instance ? instance : "");
    cJSON_AddStringToObject(json, "shapePlace",
                            place_name(builder_shape_place(world->job.builder, geometry->id), arena));
    cJSON_AddStringToObject(json, "material", look->material->name);
    cJSON_AddStringToObject(json, "materialPlace", place_name(look->material->place, arena));
    cJSON *list = cJSON_AddArrayToObject(json, "programs");
    Listings programs = programs_at(world, &picked, arena);
    for (size_t i = 0; i < programs.count; i++) {
        Place written = programs.items[i]->written;
        cJSON *item = json_append(list);
        cJSON_AddStringToObject(item, "id", programs.items[i]->id);
        cJSON_AddStringToObject(item, "label", programs.items[i]->label);
        cJSON_AddStringToObject(item, "place", place_name(written, arena));
        cJSON_AddStringToObject(
            item, "text",
            written.file->text ? arena_string(arena, written.file->text + written.offset, written.length) : "");
    }
    return json;
}

// Breadth first, so that what is left out of a large tree is its far ends.
static void describe_nodes(World *world, Load *load, const Watch *watch, const Surface *surface, cJSON *json) {
    ARRAY(Node) queue = {0};
    for (int i = watch->depth; i-- > 0;) {
        ARRAY_PUSH(load->arena, &queue, watch->stack[i]);
    }
    for (size_t i = 0, count = 0; i < queue.count && count < MOST_NODES; i++) {
        Node node = queue.items[i], operands[MOST_DESCRIBED_OPERANDS];
        const char *name = arena_format(load->arena, "%u", node);
        if (json_get(json, name)) {
            continue;
        }
        count++;
        map_put(&world->shown_nodes, world->arena, name, world);
        cJSON *item = cJSON_AddObjectToObject(json, name), *list = cJSON_AddArrayToObject(item, "operands");
        cJSON_AddStringToObject(item, "word", describe_node(load->graph, node, operands, load->arena));
        for (int k = 0; k < MOST_DESCRIBED_OPERANDS && operands[k]; k++) {
            cJSON_AddItemToArray(list, cJSON_CreateNumber(operands[k]));
            ARRAY_PUSH(load->arena, &queue, operands[k]);
        }
        const Shader *shader = shader_compile(load, &node, 1, NO_PLACE);
        if (shader && texture_load_images(load)) {
            json_add_vector(item, "value", shader_eval(shader, surface), graph_is_vector(load->graph, node) ? 3 : 1);
        }
    }
}

cJSON *surface_inspect(const Live *live, const cJSON *question, Arena *arena) {
    const World *world = live->world;
    cJSON *json = json_own(cJSON_CreateObject(), arena);
    Picked picked;
    Listings programs = surface_find(world->scene, json_get(question, "ray"), &picked)
                            ? programs_at(world, &picked, arena)
                            : (Listings){0};
    size_t index = 0;
    while (index < programs.count && strcmp(programs.items[index]->id, json_text(question, "id")) != 0) {
        index++;
    }
    if (index == programs.count) {
        return json;
    }
    Messages *messages = messages_create(arena);
    Load load = *world->job.load;
    load.arena = arena;
    load.diag = &messages->diag;
    Watch *watch = ARENA_NEW(arena, Watch);
    cJSON_AddBoolToObject(json, "isSound",
                          journal_watch(&load, &programs, programs.items[index], json_text(question, "text"),
                                        (size_t)json_number(question, "cursor", 0, 1e9, 1e9), watch));
    cJSON_AddItemToObject(json, "messages", cJSON_Duplicate(messages->list, true));
    cJSON_AddNumberToObject(json, "world", world->number);
    cJSON_AddBoolToObject(json, "wasReached", watch->was_reached);
    cJSON *stack = cJSON_AddArrayToObject(json, "stack"), *names = cJSON_AddArrayToObject(json, "names");
    for (int i = 0; i < watch->depth; i++) {
        cJSON_AddItemToArray(stack, cJSON_CreateNumber(watch->stack[i]));
    }
    if (watch->scope) {
        describe_each_word(watch->scope, json_add_word, names);
    }
    describe_nodes(live->world, &load, watch, &picked.surface, cJSON_AddObjectToObject(json, "nodes"));
    return json;
}
