#include "formats/quake/scene/map.h"

#include "formats/quake/scene/items.h"
#include "math/frame.h"

// All of the sky's triangles, or NULL if there are none.
static Mesh *sky_openings(const Level *level, Arena *arena) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        count += level_description(level, i)->kind == DESCRIPTION_SKY;
    }
    Mesh *mesh = count > 0 ? mesh_create(arena, 3 * count, count, 0) : NULL;
    uint32_t vertex = 0;
    for (uint32_t i = 0; mesh && i < level->triangles.count; i++) {
        Vec3 corners[3];
        level_corners(level, i, corners);
        for (int corner = 0; corner < 3 && level_description(level, i)->kind == DESCRIPTION_SKY; corner++, vertex++) {
            vec3_store(mesh->positions + (size_t)3 * vertex, corners[corner]);
            mesh->indices[vertex] = vertex;
        }
    }
    return mesh;
}

static DescriptionUse use_of(const StagedMap *map, uint32_t description) {
    DescriptionUse use = {
        .group = "wall", .ambient = map->ambient, .air = map->air->medium, .liquid = map->air->liquids[description]};
    use.ambient *= map->level->descriptions.items[description]->kind == DESCRIPTION_SOLID ? map->choice.contrast
                                                                                          : 1; // lit windows gain too
    for (size_t i = 0; i < map->sources.count; i++) {
        const Source *source = &map->sources.items[i];
        if (source->kind == SOURCE_SURFACE && source->description == description) {
            use.shed = source->hue * (source->strength * map->choice.light_gain);
        }
    }
    return use;
}

// Each quad becomes an instance that turns to the camera. One that keeps upright does so about its longer axis.
static void stage_sprites(const Mesh *mesh, Facing facing, ShapeSetup setup, Builder *builder) {
    Arena *arena = builder_load(builder)->arena;
    Transform map_to_world = motion_at(&setup.to_world, 0);
    ShapeSetup own = setup;
    own.to_world = motion_still(transform_identity());
    own.precise = NULL;
    for (size_t first = 0; first + 6 <= (size_t)3 * mesh->triangle_count; first += 6) {
        Mesh *quad = mesh_gather(mesh, mesh->indices + first, 6, arena);
        quad->indices = arena_copy(arena, (const uint32_t[]){0, 1, 2, 3, 4, 5}, sizeof(uint32_t[6]));
        quad->triangle_count = 2;
        Vec3 corner = vec3_load(quad->positions),
             sides[3] = {vec3_load(quad->positions + 3) - corner, vec3_load(quad->positions + 6) - corner};
        sides[2] = sides[1] - sides[0];
        int longest = vec3_length(sides[1]) > vec3_length(sides[0]);
        longest = vec3_length(sides[2]) > vec3_length(sides[longest]) ? 2 : longest; // the diagonal
        Vec3 one = sides[(longest + 1) % 3], other = sides[(longest + 2) % 3], normal = vec3_cross(sides[0], sides[1]);
        Vec3 up = facing == FACING_CAMERA ? vec3(0, 0, 1) : vec3_length(one) > vec3_length(other) ? one : other;
        Frame frame = frame_along(vec3_normalize_or(normal, vec3(1, 0, 0)), up);
        Transform to_map = {frame.z, -frame.y, frame.x, bounds_center(mesh_bounds(quad))}, to_own;
        if (transform_invert(&to_map, &to_own)) {
            mesh_transform(quad, &to_own);
            uint32_t object = builder_begin_object(builder);
            builder_add_mesh(builder, quad, &own);
            builder_end_object(builder);
            builder_add_instance(builder, object,
                                 &(ShapeSetup){motion_still(transform_compose(&map_to_world, &to_map)),
                                               .name = setup.name, .facing = facing, .place = setup.place});
        }
    }
}

// Where the scene's sky shows in place of the map's, the map's air must still end.
static bool dress_window(const StagedMap *map, const Staging *staging, ShapeSetup *setup) {
    Params none = {0};
    *setup = (ShapeSetup){staging->setup.to_world, material_create(builder_load(staging->builder), "interface", &none),
                          .inside = staging->setup.outside, .outside = map->air->medium, .place = staging->setup.place};
    return setup->material != NULL;
}

bool map_stage_triangles(const StagedMap *map, LevelTriangles triangles, const Staging *staging) {
    const Level *level = map->level;
    Mesh **meshes = level_meshes(level, triangles, builder_load(staging->builder)->arena);
    bool is_world = !builder_is_in_object(staging->builder);
    for (uint32_t i = 0; i < level->descriptions.count; i++) {
        const MaterialDescription *description = level->descriptions.items[i];
        bool is_window = meshes[i] && description->kind == DESCRIPTION_SKY && !map->choice.has_sky;
        if (!meshes[i] || (is_window && !map->air->medium)) {
            continue;
        }
        DescriptionUse use = use_of(map, i);
        use.shed = is_world && !description->facing ? use.shed : vec3_splat(0);
        ShapeSetup setup;
        if (!(is_window ? dress_window(map, staging, &setup) : description_dress(description, staging, use, &setup))) {
            return false;
        }
        setup.name = setup.name || !is_world ? setup.name : "worldspawn";
        if (description->facing && is_world) {
            stage_sprites(meshes[i], description->facing, setup, staging->builder);
        } else {
            builder_add_mesh(staging->builder, meshes[i], &setup);
        }
    }
    return true;
}

bool map_stage(Assets *assets, const Probe *probe, const Staging *staging, MapChoice choice, StagedMap *map) {
    const Level *level = probe->level;
    Arena *arena = assets->load->arena;
    float *tops = ARENA_ARRAY(arena, float, level->entities.list.count);
    if (choice.has_items && !items_stage(assets, probe, staging, tops)) {
        return false;
    }
    *map = (StagedMap){level, choice, .ambient = 1};
    if (choice.light_gain > 0) {
        map->sources = lighting_guess(probe, choice.demo_tops ? choice.demo_tops : tops, arena);
        map->ambient = choice.light_gain * lighting_fit(&map->sources, probe, &choice.views, choice.contrast, arena);
    }
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        map->has_caustics |=
            description_is_liquid(level_description(level, i)) || level_description(level, i)->is_mirror;
    }
    map->air = air_stage(probe, staging, &choice.views, choice.air, map->ambient);
    return map->air &&
           map_stage_triangles(map, choice.demo_tops ? level_submodel(level, 0) : level->triangles, staging) &&
           lighting_stage(&map->sources, staging, choice.has_sky ? sky_openings(level, arena) : NULL, choice.light_gain,
                          !choice.demo_tops);
}

bool map_choose_materials(Assets *assets, const Level *level, const char *wish, Place place, Staging *staging) {
    Load *load = assets->load;
    if (strcmp(wish, "relief") == 0) {
        return true;
    }
    const SourceFile *named = NULL;
    if (strcmp(wish, "guessed") != 0) {
        const char *path =
            place.file ? finder_find(&load->finder, wish, place) : finder_find_input(&load->finder, wish);
        named = path ? file_read_text(path, load->arena, load->diag, place) : NULL;
        if (!named) {
            return false;
        }
    }
    Rules *rules = ARENA_NEW(load->arena, Rules);
    staging->rules = rules;
    staging->is_plain = false;
    return rules_read(rules, assets, level->file.name, named);
}
