// formats/quake/bsp/arrange.c: does to a map's brushes what the game's code does before the first frame.
#include "formats/quake/bsp/level.h"
#include "formats/quake/vfs/words.h"

enum { NOT_NORMAL_SKILL = 512, NOT_DEATHMATCH = 2048, STARTS_OPEN = 1 };
static const float DEFAULT_LIP = 8;

bool level_spawns(const Level *level, const Entity *entity) {
    if (level->is_quake3) {
        const char *modes = entity_text(entity, "gametype");
        return entity_number(entity, "notfree", 0) == 0 && (!modes || strstr(modes, "ffa") || strstr(modes, "ctf"));
    }
    return !(entity->flags & (level->entities.has_monsters ? NOT_NORMAL_SKILL : NOT_DEATHMATCH));
}

static bool is_shown(const Level *level, const Entity *entity) {
    static const char *const unseen[] = {"trigger_", "func_episodegate", "func_areaportal", "func_ladder", "func_clip"};
    for (size_t i = 0; i < COUNT_OF(unseen); i++) {
        if (words_start_with(entity->kind, unseen[i])) {
            return false;
        }
    }
    return level_spawns(level, entity);
}

static Vec3 door_travel(const Entity *entity, Vec3 size) {
    enum { UP = -1, DOWN = -2 };
    Vec3 angles = entity_angles(entity);
    Vec3 direction = angles_to_transform(angles, vec3_splat(0)).x;
    if (angles[1] == UP || angles[1] == DOWN) {
        direction = vec3(0, 0, angles[1] == UP ? 1 : -1);
    }
    return direction * (vec3_dot(vec3_abs(direction), size) - entity_number(entity, "lip", DEFAULT_LIP));
}

static Vec3 offset_of(const Level *level, const Entity *entity, Bounds bounds) {
    Vec3 size = bounds.high - bounds.low;
    const Entity *target = entities_target(&level->entities, entity);
    if (strcmp(entity->kind, "func_door") == 0 && (entity->flags & STARTS_OPEN)) {
        return entity->origin + door_travel(entity, size);
    }
    if (strcmp(entity->kind, "func_plat") == 0 && (level->is_quake3 || !entity_text(entity, "targetname"))) {
        float height = entity_number(entity, "height", 0);
        return entity->origin - vec3(0, 0, height != 0 ? height : size[2] - DEFAULT_LIP);
    }
    if (strcmp(entity->kind, "func_train") == 0 && target) {
        return level->is_quake3 ? target->origin : target->origin - bounds.low;
    }
    return entity->origin;
}

// A brush entity's `alpha` gives its faces descriptions of their own. At 0 it is not set.
static void fade_faces(Level *level, const float *alphas, Graph *graph, Arena *arena) {
    Map faded = {0};
    for (LevelFace *face = level->faces.items; face < level->faces.items + level->faces.count; face++) {
        float alpha = alphas[face->submodel];
        MaterialDescription description = *level->descriptions.items[face->description];
        if (!(alpha > 0 && alpha < 1) || description.kind != DESCRIPTION_SOLID) {
            continue;
        }
        const char *key = arena_format(arena, "%u %.3g", face->description, alpha);
        if (!map_get(&faded, key)) {
            description = description_faded(description, alpha, graph);
            map_put(&faded, arena, key, arena_copy(arena, &level->descriptions.count, sizeof(size_t)));
            ARRAY_PUSH(arena, &level->descriptions, arena_copy(arena, &description, sizeof description));
        }
        face->description = (uint32_t) * (const size_t *)map_get(&faded, key);
    }
}

void level_arrange(Level *level, Load *load) {
    Arena *scratch = arena_create(load->arena);
    bool *shown = ARENA_ARRAY(scratch, bool, level->submodel_count + 1);
    float *alphas = ARENA_ARRAY(scratch, float, level->submodel_count + 1);
    shown[0] = true;
    for (size_t i = 1; i < level->entities.list.count; i++) {
        const Entity *entity = &level->entities.list.items[i];
        const char *model = entity_text(entity, "model");
        float number = 0;
        if (model && *model == '*' && words_numbers(model + 1, &number, 1) && number >= 1 &&
            number < (float)level->submodel_count && is_shown(level, entity)) {
            Submodel *submodel = &level->submodels[(size_t)number];
            shown[(size_t)number] = true;
            alphas[(size_t)number] = level->is_quake3 ? 0 : entity_number(entity, "alpha", 0);
            submodel->offset = offset_of(level, entity, submodel->bounds);
        }
    }
    fade_faces(level, alphas, load->graph, load->arena);
    bool *is_moved = ARENA_ARRAY(scratch, bool, level->vertices.count);
    level->every_triangle = level->triangles;
    level->triangles = (LevelTriangles){0};
    for (size_t i = 0; i < level->every_triangle.count; i++) {
        LevelTriangle triangle = level->every_triangle.items[i];
        uint32_t number = level->faces.items[triangle.face].submodel;
        Submodel *submodel = &level->submodels[number];
        submodel->first = submodel->end > 0 ? submodel->first : i;
        submodel->end = i + 1;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = triangle.corners[corner];
            level->vertices.items[vertex].position += is_moved[vertex] ? vec3_splat(0) : submodel->offset;
            is_moved[vertex] = true;
        }
        if (shown[number]) {
            ARRAY_PUSH(load->arena, &level->triangles, triangle);
        }
    }
    arena_destroy(scratch);
}
