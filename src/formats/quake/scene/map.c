#include "formats/quake/scene/map.h"

#include "formats/quake/lighting/lighting.h"
#include "formats/quake/scene/items.h"

// All of the sky's triangles, or NULL if there are none.
static Mesh *sky_openings(const Level *level, Arena *arena) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        count += level_finish(level, i)->kind == FINISH_SKY;
    }
    Mesh *mesh = count > 0 ? mesh_create(arena, 3 * count, count, 0) : NULL;
    uint32_t vertex = 0;
    for (uint32_t i = 0; mesh && i < level->triangles.count; i++) {
        Vec3 corners[3];
        level_corners(level, i, corners);
        for (int corner = 0; corner < 3 && level_finish(level, i)->kind == FINISH_SKY; corner++, vertex++) {
            vec3_store(mesh->positions + (size_t)3 * vertex, corners[corner]);
            mesh->indices[vertex] = vertex;
        }
    }
    return mesh;
}

static FinishUse use_of(uint32_t finish, const Sources *sources, float light_gain, float ambient) {
    FinishUse use = {.group = "wall", .ambient = ambient};
    for (size_t i = 0; i < sources->count; i++) {
        const Source *source = &sources->items[i];
        if (source->kind == SOURCE_SURFACE && source->finish == finish) {
            use.shed = source->hue * (source->strength * light_gain);
        }
    }
    return use;
}

static bool stage_surfaces(const Level *level, const Staging *staging, const Sources *sources, MapChoice choice,
                           float ambient) {
    Mesh **meshes = level_meshes(level, builder_load(staging->builder)->arena);
    for (uint32_t i = 0; i < level->finishes.count; i++) {
        const Finish *finish = level->finishes.items[i];
        if (!meshes[i] || (finish->kind == FINISH_SKY && !choice.has_sky)) {
            continue;
        }
        ShapeSetup setup;
        if (!finish_dress(finish, staging, use_of(i, sources, choice.light_gain, ambient), &setup)) {
            return false;
        }
        setup.name = setup.name ? setup.name : "worldspawn";
        builder_add_mesh(staging->builder, meshes[i], &setup);
    }
    return true;
}

bool map_stage(Assets *assets, const Probe *probe, const Staging *staging, MapChoice choice, float *ambient) {
    const Level *level = probe->level;
    Arena *arena = assets->load->arena;
    float *tops = ARENA_ARRAY(arena, float, level->entities.list.count);
    if (choice.has_items && !items_stage(assets, probe, staging, tops)) {
        return false;
    }
    Sources sources = {0};
    *ambient = 1;
    if (choice.light_gain > 0) {
        sources = lighting_guess(probe, tops, arena);
        *ambient = choice.light_gain * lighting_fit(&sources, probe, choice.viewpoint, arena);
    }
    const Finish *liquid = choice.viewpoint ? probe_liquid_at(probe, choice.viewpoint->eye) : NULL;
    if (liquid) {
        builder_settings(staging->builder)->view.medium = finish_medium(liquid, assets->load, 1, *ambient);
    }
    return stage_surfaces(level, staging, &sources, choice, *ambient) &&
           lighting_stage(&sources, staging, choice.has_sky ? sky_openings(level, arena) : NULL, choice.light_gain);
}
