// Flattens each bitmap once, within the islands of all the meshes that wear it.
#include "gbuffer/probe.h"

#include "base/map.h"
#include "shaderlang/picture.h"

typedef struct Wearers {
    struct TexturePicture *picture;
    ARRAY(const Mesh *) meshes;
    bool has_other_shapes;
} Wearers;

typedef struct Wardrobe {
    Arena *arena;
    Map pictures;
    const Mesh *mesh; // in hand; or NULL
} Wardrobe;

static void note_wearer(void *data, struct TexturePicture *picture) {
    Wardrobe *wardrobe = data;
    const char *key = arena_format(wardrobe->arena, "%p", (void *)picture);
    if (!map_get(&wardrobe->pictures, key)) {
        map_put(&wardrobe->pictures, wardrobe->arena, key,
                arena_copy(wardrobe->arena, &(Wearers){picture}, sizeof(Wearers)));
    }
    Wearers *wearers = map_get(&wardrobe->pictures, key);
    wearers->has_other_shapes |= !wardrobe->mesh;
    if (wardrobe->mesh &&
        (wearers->meshes.count == 0 || wearers->meshes.items[wearers->meshes.count - 1] != wardrobe->mesh)) {
        ARRAY_PUSH(wardrobe->arena, &wearers->meshes, wardrobe->mesh);
    }
}

void gbuffer_flatten_textures(const Scene *scene, bool for_good, Arena *arena) {
    const Aggregate *aggregate = &scene->aggregate;
    Wardrobe wardrobe = {arena_create(arena)};
    for (const Object *object = aggregate->objects; object < aggregate->objects + aggregate->object_count; object++) {
        for (uint32_t i = 0; i < object->geometry_count; i++) {
            wardrobe.mesh = object->geometries[i].mesh;
            material_each_picture(appearance_of(&object->geometries[i])->material, note_wearer, &wardrobe);
        }
    }
    for (size_t i = 0; i < wardrobe.pictures.entries.count; i++) {
        const Wearers *wearers = wardrobe.pictures.entries.items[i].value;
        picture_flatten(wearers->picture, wearers->meshes.items, wearers->has_other_shapes ? 0 : wearers->meshes.count,
                        for_good);
    }
    arena_destroy(wardrobe.arena);
}
