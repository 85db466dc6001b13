#include "formats/quake/scene/items.h"

#include "formats/quake/models/figure.h"
#include "formats/quake/scene/item_table.h"
#include "formats/quake/vfs/words.h"

static const float LONGEST_DROP = 256; // in Quake; in Quake III things fall all the way
enum { SUSPENDED = 1, MOST_NAMED_MISSING = 6 };

// A model in one pose and skin, which any number of entities share.
typedef struct Prop {
    bool is_missing;
    uint32_t object;
    Bounds bounds;
    Facing facing;
} Prop;

typedef struct Stager {
    Assets *assets;
    const Probe *probe;
    const Staging *staging;
    Map props;
    Names missing;
} Stager;

bool items_stage_box(const Level *box, const Staging *staging) {
    Mesh **meshes = level_meshes(box, box->triangles, builder_load(staging->builder)->arena);
    for (size_t i = 0; i < box->descriptions.count; i++) {
        ShapeSetup setup;
        if (!meshes[i]) {
            continue;
        }
        if (!description_dress(box->descriptions.items[i], staging, (DescriptionUse){.group = "model", .ambient = 1},
                               &setup)) {
            return false;
        }
        builder_add_mesh(staging->builder, meshes[i], &setup);
    }
    return true;
}

// The table's pose and skin are wishes: a mod's model may have neither.
static const Figure *read_figure(Assets *assets, const GameFile *file, const ItemKind *kind) {
    const AliasModel *model = alias_read(file, assets->load);
    if (!model) {
        return NULL;
    }
    Animation animation;
    FigureChoice choice = {.pose = alias_find_animation(model, kind->pose, &animation) ? kind->pose : NULL,
                           .skin = kind->skin < model->skin_count ? kind->skin : 0};
    return figure_from_model(assets, file, &choice);
}

static bool read_prop(Stager *stager, const char *name, const ItemKind *kind, Prop *prop) {
    Assets *assets = stager->assets;
    GameFile file;
    if (!game_read(&assets->game, name, NO_PLACE, &file)) {
        return false;
    }
    bool is_box = level_recognise(file.bytes);
    const Level *box = is_box ? level_read(assets, &file) : NULL;
    const Figure *figure = is_box ? NULL : read_figure(assets, &file, kind);
    if (!box && !figure) {
        return false;
    }
    Staging staging = *stager->staging;
    staging.setup.to_world = motion_still(transform_identity());
    prop->bounds = box ? box->bounds : figure_sweep(figure, assets->load->arena);
    prop->facing = box ? FACING_FIXED : figure->pieces[0].model->facing;
    prop->object = builder_begin_object(staging.builder);
    bool staged = box ? items_stage_box(box, &staging) : figure_stage(figure, &staging, false);
    builder_end_object(staging.builder);
    return staged;
}

static const Prop *prop_for(Stager *stager, const char *name, const ItemKind *kind) {
    Arena *arena = stager->assets->load->arena;
    bool is_missing = !game_has(&stager->assets->game, name);
    const char *key =
        is_missing ? name : arena_format(arena, "%s %s %d", name, kind->pose ? kind->pose : "", kind->skin);
    Prop *prop = map_get(&stager->props, key);
    if (prop) {
        return prop;
    }
    prop = ARENA_NEW(arena, Prop);
    map_put(&stager->props, arena, key, prop);
    prop->is_missing = is_missing;
    if (is_missing) {
        ARRAY_PUSH(arena, &stager->missing, name);
    }
    return is_missing || read_prop(stager, name, kind, prop) ? prop : NULL;
}

// The height of the floor under a point, through any liquid; -INFINITY if there is none within `length`.
static float floor_under(const Probe *probe, Vec3 point, float length) {
    enum { MOST_LIQUIDS = 4 };
    ProbeHit hit;
    for (int i = 0; i < MOST_LIQUIDS && probe_cast(probe, point, vec3(0, 0, -1), length, &hit); i++) {
        point[2] -= hit.distance;
        if (!description_is_liquid(hit.description)) {
            return hit.is_back || hit.description->kind == DESCRIPTION_SKY ? -INFINITY : point[2];
        }
        point[2] -= 0.1f;
    }
    return -INFINITY;
}

// The games rest a box on the floor, so the highest floor under its middle and its corners counts.
static Vec3 resting_place(const Probe *probe, const Entity *entity, const ItemKind *kind, Vec3 middle) {
    const float half_width = 14;
    const float start_above = 6;
    Vec3 origin = entity->origin;
    bool is_quake3 = probe->level->is_quake3;
    if (kind->footing == FOOTING_FIXED || (is_quake3 && (entity->flags & SUSPENDED))) {
        return origin;
    }
    static const Vec3 feet[] = {{0, 0, 0}, {1, 1, 0}, {1, -1, 0}, {-1, 1, 0}, {-1, -1, 0}};
    float floor = -INFINITY;
    for (size_t i = 0; i < COUNT_OF(feet); i++) {
        Vec3 foot = origin + vec3(middle[0], middle[1], start_above) + half_width * feet[i];
        floor = maxf(floor, floor_under(probe, foot, is_quake3 ? INFINITY : LONGEST_DROP));
    }
    origin[2] = floor > -INFINITY ? minf(floor + kind->lift, origin[2] + start_above) : origin[2];
    return origin;
}

static bool stage_one(Stager *stager, const Entity *entity, const ItemKind *kind, const char *name, float *top) {
    const Prop *prop = prop_for(stager, name, kind);
    if (!prop || prop->is_missing || bounds_is_empty(prop->bounds)) {
        return prop != NULL;
    }
    bool is_box = path_has_extension(name, ".bsp"); // whose origin is a corner
    Vec3 origin = resting_place(stager->probe, entity, kind, is_box ? bounds_center(prop->bounds) : vec3_splat(0));
    Vec3 angles = entity_angles(entity) * vec3(-1, 1, 1); // a model's pitch is the other way from a camera's
    Transform in_map = angles_to_transform(is_box ? vec3_splat(0) : angles, origin);
    Transform map_to_world = motion_at(&stager->staging->setup.to_world, 0);
    Motion to_world = motion_still(transform_compose(&map_to_world, &in_map));
    builder_add_instance(stager->staging->builder, prop->object,
                         &(ShapeSetup){to_world, .name = entity_text(entity, "classname"), .facing = prop->facing,
                                       .place = stager->staging->setup.place});
    *top = prop->bounds.high[2];
    return true;
}

void items_report_missing(Names missing, const GameFile *user, Load *load) {
    const char *names = "";
    for (size_t i = 0; i < MIN(missing.count, (size_t)MOST_NAMED_MISSING); i++) {
        names = arena_format(load->arena, "%s%s%s", names, i ? ", " : "", missing.items[i]);
    }
    if (missing.count > 0) {
        diag_warning(load->diag, PLACE_FILE(user->shown),
                     "%zu of the models that stand in this map are not in the game's files, and are left out: %s%s",
                     missing.count, names, missing.count > MOST_NAMED_MISSING ? " and more" : "");
    }
}

// Mods let a map place any model or sprite by its name.
static const ItemKind *named_kind(const Entity *entity, ItemKind *kind, Arena *arena) {
    const char *name = entity_text(entity, entity_key(entity, "mdl", "model"));
    if (!name || !words_start_with(entity->kind, "misc_") ||
        !(path_has_extension(name, ".mdl") || path_has_extension(name, ".spr"))) {
        return NULL;
    }
    int frame = (int)clampf(entity_number(entity, "frame", 0), 0, UINT16_MAX);
    bool is_sprite = path_has_extension(name, ".spr");
    *kind = (ItemKind){entity->kind, .model = name, .pose = is_sprite ? NULL : arena_format(arena, "%d", frame),
                       .skin = is_sprite ? frame : (int)clampf(entity_number(entity, "skin", 0), 0, UINT16_MAX)};
    return kind;
}

bool items_stage(Assets *assets, const Probe *probe, const Staging *staging, float *tops) {
    const Level *level = probe->level;
    Stager stager = {.assets = assets, .probe = probe, .staging = staging};
    for (size_t i = 1; i < level->entities.list.count; i++) {
        const Entity *entity = &level->entities.list.items[i];
        ItemKind named;
        const ItemKind *kind = item_kind_of(entity, level->entities.list.items, level->is_quake3);
        kind = kind || level->is_quake3 ? kind : named_kind(entity, &named, assets->load->arena);
        if (!kind || !level_spawns(level, entity)) {
            continue;
        }
        if (!stage_one(&stager, entity, kind, kind->model, &tops[i]) ||
            (kind->shell && !stage_one(&stager, entity, kind, kind->shell, &tops[i]))) {
            return false;
        }
    }
    items_report_missing(stager.missing, &level->file, assets->load);
    return true;
}
