// Finds the geometries that can be shaded side by side.
#include "scene/records.h"

#include <stdio.h>

enum { KEY_BYTES = 160 };

static void describe(const Geometry *geometry, char key[KEY_BYTES]) {
    const Appearance *look = appearance_of(geometry);
    const Mesh *mesh = geometry->mesh ? geometry->mesh : &(Mesh){0};
    (void)snprintf(key, KEY_BYTES, "%p %p %p %p %d %d %d %u %d%d%d%d%d%d%d%d%d", (const void *)look->material,
                   (const void *)look->emitter, (const void *)look->alpha, (const void *)look->shadow_alpha,
                   look->boundary, medium_id(look->inside), medium_id(look->outside), look->hidden, geometry->kind,
                   geometry->flipped, geometry->needs_detail, geometry->is_invisible, mesh->normals != NULL,
                   mesh->uvs != NULL, mesh->colors != NULL, mesh->tangents != NULL,
                   geometry->curves && geometry->curves->is_round);
}

uint32_t geometries_group(Object *objects, uint32_t object_count, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Map firsts = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < object_count; i++) {
        for (uint32_t j = 0; j < objects[i].geometry_count; j++) {
            Geometry *geometry = &objects[i].geometries[j];
            char key[KEY_BYTES];
            describe(geometry, key);
            const Geometry *first = map_get(&firsts, key);
            geometry->group = first ? first->group : count++;
            if (!first) {
                map_put(&firsts, scratch, key, geometry);
            }
        }
    }
    arena_destroy(scratch);
    return count;
}
