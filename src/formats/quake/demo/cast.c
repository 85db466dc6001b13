#include "formats/quake/demo/cast.h"

#include "formats/quake/models/figure.h"
#include "formats/quake/scene/items.h"
#include "formats/quake/vfs/words.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ACTORS = 8192, ALPHA_STEPS = 8 };

typedef struct Prop {
    bool is_read;
    GameFile file;
    const AliasModel *model;
    const Level *box;
    uint32_t submodel; // of the map, or 0
} Prop;

// A stretch of time in which an entity has one role.
typedef struct Part {
    const DemoTrack *track;
    float from, until;
} Part;

typedef struct Role {
    const Prop *prop;
    const char *name;
    FigureChoice choice;
    float alpha;
    const Figure *figure; // or NULL
    ARRAY(Part) parts;
} Role;

typedef struct Actor {
    const Demo *demo;
    const Role *role;
    Vec3 offset;       // by which its mesh has been moved already
    ARRAY(Part) parts; // in order, with no overlap
    Mover place;
} Actor;

struct Cast {
    Assets *assets;
    const Demo *demo;
    const Level *level;
    Prop *props;
    Map roles;
    Names missing;
    size_t actor_count;
};

static bool read_prop(Cast *cast, const char *name, Prop *prop) {
    Assets *assets = cast->assets;
    float number = 0;
    prop->is_read = true;
    if (*name == '*') {
        bool is_there =
            words_numbers(name + 1, &number, 1) && number >= 1 && number < (float)cast->level->submodel_count;
        prop->submodel = is_there ? (uint32_t)number : 0;
        return true;
    }
    if (!game_has(&assets->game, name)) {
        ARRAY_PUSH(assets->load->arena, &cast->missing, name);
        return true;
    }
    if (!game_read(&assets->game, name, NO_PLACE, &prop->file)) {
        return false;
    }
    if (level_recognise(prop->file.bytes)) {
        prop->box = level_read(assets, &prop->file);
    } else {
        prop->model = alias_read(&prop->file, assets->load);
    }
    return prop->box || prop->model;
}

// Sets `*found` to NULL if nothing shows.
static bool find_role(Cast *cast, const DemoState *state, Role **found) {
    Arena *arena = cast->assets->load->arena;
    Prop *prop = &cast->props[state->model];
    const char *name = cast->demo->models.items[state->model];
    int alpha = state->alpha ? ((state->alpha - 1) * ALPHA_STEPS + 127) / 254 : ALPHA_STEPS;
    *found = NULL;
    if (state->model > DEMO_WORLD && !prop->is_read && !read_prop(cast, name, prop)) {
        return false;
    }
    const AliasModel *model = prop->model;
    if (alpha == 0 || !(model || prop->box || prop->submodel)) {
        return true;
    }
    int skin = model && model->is_sprite ? state->frame : state->skin;
    FigureChoice choice = {.skin = model && skin < model->skin_count ? skin : 0, .colors = model ? state->colors : 0};
    char key[64];
    snprintf(key, sizeof key, "%d %d %d %d", state->model, choice.skin, choice.colors, alpha);
    *found = map_get(&cast->roles, key);
    if (*found) {
        return true;
    }
    if (cast->roles.entries.count >= MOST_ACTORS) {
        return diag_error(cast->assets->load->diag, PLACE_FILE(cast->demo->file.shown),
                          "it shows more than %d kinds of thing", MOST_ACTORS);
    }
    Role role = {prop, name, choice, (float)alpha / ALPHA_STEPS,
                 model ? figure_from_model(cast->assets, &prop->file, &choice) : NULL};
    *found = arena_copy(arena, &role, sizeof role);
    map_put(&cast->roles, arena, arena_format(arena, "%s", key), *found);
    return !model || role.figure;
}

static bool gather_parts(Cast *cast, const DemoTrack *track) {
    const Role *last = NULL;
    for (size_t i = 0; i < track->keys.count; i++) {
        const DemoKey *key = &track->keys.items[i];
        float until = i + 1 < track->keys.count && key[1].follows ? nextafterf(key[1].from, -INFINITY) : key->until;
        Role *role;
        if (!find_role(cast, &key->state, &role)) {
            return false;
        }
        if (role && role == last && key->follows) {
            role->parts.items[role->parts.count - 1].until = until;
        } else if (role) {
            ARRAY_PUSH(cast->assets->load->arena, &role->parts, (Part){track, key->from, until});
        }
        last = role;
    }
    return true;
}

Cast *cast_gather(Assets *assets, const Demo *demo, const Level *level) {
    Arena *arena = assets->load->arena;
    Cast *cast = ARENA_NEW(arena, Cast);
    *cast = (Cast){assets, demo, level, ARENA_ARRAY(arena, Prop, demo->models.count)};
    for (size_t i = 0; i < demo->tracks.count; i++) {
        if (!gather_parts(cast, demo->tracks.items[i])) {
            return NULL;
        }
    }
    items_report_missing(cast->missing, &demo->file, assets->load);
    return cast;
}

const Demo *cast_demo(const Cast *cast) {
    return cast->demo;
}

uint32_t cast_model_flags(const Cast *cast, int model) {
    return cast->props[model].model ? cast->props[model].model->flags : 0;
}

const float *cast_tops(const Cast *cast, Arena *arena) {
    const Entities *entities = &cast->level->entities;
    float *tops = ARENA_ARRAY(arena, float, entities->list.count);
    for (size_t i = 0; i < cast->roles.entries.count; i++) {
        const Role *role = cast->roles.entries.items[i].value;
        float top = role->figure ? figure_sweep(role->figure, arena).high[2] : 0;
        for (size_t j = 0; top > 0 && j < MIN(role->parts.count, (size_t)MOST_ACTORS); j++) {
            const DemoTrack *track = role->parts.items[j].track;
            for (size_t e = 0; track->kind == TRACK_STATIC && e < entities->list.count; e++) {
                tops[e] =
                    vec3_length(entities->list.items[e].origin - track->keys.items[0].state.origin) < 1 ? top : tops[e];
            }
        }
    }
    return tops;
}

// NULL while the actor is off stage.
static const DemoTrack *actor_pose(const Actor *actor, float time, DemoPose *pose) {
    for (const Part *part = actor->parts.items; part < actor->parts.items + actor->parts.count && part->from <= time;
         part++) {
        if (time <= part->until && part->track != demo_viewer(actor->demo, time) &&
            demo_pose(part->track, time, pose)) {
            return part->track;
        }
    }
    return NULL;
}

static Transform place_actor(const void *data, Moment moment) {
    const float spin = 100; // degrees a second
    const Actor *actor = data;
    DemoPose pose;
    const DemoTrack *track = actor_pose(actor, moment.time, &pose);
    if (!track || track->kind == TRACK_WEAPON) {
        return track ? demo_weapon_place(actor->demo, moment.time) : (Transform){0};
    }
    const AliasModel *model = actor->role->prop->model;
    Vec3 angles = pose.state.angles * vec3(model && !model->is_sprite ? -1 : 1, 1, 1);
    angles[1] =
        model && (model->flags & ALIAS_SPINS) ? fmodf(spin * (actor->demo->clock + moment.time), 360) : angles[1];
    Transform place = angles_to_transform(angles, pose.state.origin);
    Transform own = transform_scale(vec3_splat(pose.state.scale ? (float)pose.state.scale / 16 : 1));
    own.origin = transform_vector(&own, -actor->offset);
    return transform_compose(&place, &own);
}

static PoseBlend blend_actor(const void *data, float time) {
    const Actor *actor = data;
    DemoPose pose;
    return actor_pose(actor, time, &pose)
               ? alias_blend_between(actor->role->prop->model, pose.old_frame, pose.state.frame, pose.fraction, time)
               : (PoseBlend){0};
}

static bool is_posed(const Role *role) {
    const AliasModel *model = role->prop->model;
    return model && (model->frame_count > 1 || model->frames[0].pose_count > 1);
}

static bool make_object(const Actor *actor, const StagedMap *map, Staging staging, uint32_t *object) {
    const Role *role = actor->role;
    Load *load = builder_load(staging.builder);
    staging.setup.alpha = role->alpha < 1 ? graph_scalar(load->graph, role->alpha) : NO_NODE;
    staging.ambient = 2 * map->ambient;
    *object = builder_begin_object(staging.builder);
    bool is_staged;
    if (role->figure) {
        Figure *figure = arena_copy(load->arena, role->figure, sizeof *figure);
        figure->pieces[0].blend_at = is_posed(role) ? blend_actor : NULL;
        figure->pieces[0].data = actor;
        is_staged = figure_stage(figure, &staging, false);
    } else {
        is_staged = role->prop->box
                        ? items_stage_box(role->prop->box, &staging)
                        : map_stage_triangles(map, level_submodel(map->level, role->prop->submodel), &staging);
    }
    builder_end_object(staging.builder);
    return is_staged;
}

static int compare_parts(const void *a, const void *b) {
    const Part *first = a, *second = b;
    return first->from != second->from ? (first->from > second->from ? 1 : -1)
                                       : first->track->number - second->track->number;
}

static bool stage_role(Cast *cast, Role *role, const StagedMap *map, const Staging *staging) {
    Load *load = builder_load(staging->builder);
    qsort(role->parts.items, role->parts.count, sizeof(Part), compare_parts);
    ARRAY(Actor *) actors = {0};
    for (const Part *part = role->parts.items; part < role->parts.items + role->parts.count; part++) {
        size_t free = 0;
        while (free < actors.count &&
               actors.items[free]->parts.items[actors.items[free]->parts.count - 1].until >= part->from) {
            free++;
        }
        if (free == actors.count && ++cast->actor_count > MOST_ACTORS) {
            return diag_error(load->diag, PLACE_FILE(cast->demo->file.shown), "it needs more than %d models at once",
                              MOST_ACTORS);
        }
        if (free == actors.count) {
            Actor actor = {cast->demo, role,
                           role->prop->submodel ? map->level->submodels[role->prop->submodel].offset : vec3_splat(0)};
            ARRAY_PUSH(load->arena, &actors, arena_copy(load->arena, &actor, sizeof actor));
        }
        ARRAY_PUSH(load->arena, &actors.items[free]->parts, *part);
    }
    uint32_t object = 0;
    for (size_t i = 0; i < actors.count; i++) {
        Actor *actor = actors.items[i];
        if ((i == 0 || is_posed(role)) && !make_object(actor, map, *staging, &object)) {
            return false;
        }
        actor->place = (Mover){.at = place_actor, .data = actor};
        ShapeSetup setup = {staging->setup.to_world,
                            .name = words_without_extension(words_last_name(role->name), load->arena),
                            .facing = role->prop->model ? role->prop->model->facing : FACING_FIXED};
        builder_add_moving_instance(staging->builder, object, &actor->place, &setup);
    }
    return true;
}

bool cast_stage(Cast *cast, const StagedMap *map, const Staging *staging) {
    for (size_t i = 0; i < cast->roles.entries.count; i++) {
        if (!stage_role(cast, cast->roles.entries.items[i].value, map, staging)) {
            return false;
        }
    }
    return true;
}
