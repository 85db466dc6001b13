#include "formats/quake/demo/flashes.h"

#include "formats/quake/models/alias.h"

enum { MOST_FLASHES = 64 };
static const Vec3 FIRE = {1.45f, 0.92f, 0.45f};

typedef struct Show {
    const Cast *cast;
    const StagedMap *map;
    Staging staging;
} Show;

// A light that more than doubles the usual one at `reach`.
static Source flash_lamp(const Show *show, Vec3 position, Vec3 hue, float reach, float brightness) {
    return (Source){SOURCE_LAMP,
                    hue,
                    3 * PI * show->map->ambient * square(reach) * brightness,
                    .position = position,
                    .core = 0.4f * reach,
                    .range = 7 * reach};
}

static void gather_flashes(const Show *show, float time, Sources *lamps, Arena *arena) {
    const Demo *demo = cast_demo(show->cast);
    for (size_t i = 0; i < demo->flashes.count && lamps->count < MOST_FLASHES; i++) {
        const DemoFlash *flash = &demo->flashes.items[i];
        float age = (time - flash->time) / (flash->is_explosion ? 0.5f : 0.12f);
        if (age >= 0 && age < 1) {
            ARRAY_PUSH(arena, lamps,
                       flash_lamp(show, flash->origin, FIRE, flash->is_explosion ? 170 : 80, square(1 - age)));
        }
    }
}

// A light within its model would be shut in, so a rocket's is in its exhaust and any other's is above it.
static void gather_glows(const Show *show, float time, Sources *lamps, Arena *arena) {
    const float behind = 20, above = 36;
    const Demo *demo = cast_demo(show->cast);
    for (size_t i = 0; i < demo->tracks.count && lamps->count < MOST_FLASHES; i++) {
        DemoPose pose;
        if (!demo_pose(demo->tracks.items[i], time, &pose) || demo->tracks.items[i]->kind != TRACK_ENTITY) {
            continue;
        }
        const DemoState *state = &pose.state;
        if (cast_model_flags(show->cast, state->model) & ALIAS_ROCKET) {
            Vec3 ahead = angles_to_transform(state->angles * vec3(-1, 1, 1), vec3_splat(0)).x;
            ARRAY_PUSH(arena, lamps, flash_lamp(show, state->origin - behind * ahead, FIRE, 65, 1));
        } else if (state->effects & (EFFECT_BRIGHT_LIGHT | EFFECT_DIM_LIGHT)) {
            ARRAY_PUSH(arena, lamps,
                       flash_lamp(show, state->origin + vec3(0, 0, above), vec3_splat(1),
                                  state->effects & EFFECT_BRIGHT_LIGHT ? 130 : 60, 1));
        }
    }
}

static bool add_lights(const void *data, Moment moment, Load *load, Lights *lights) {
    const Show *show = data;
    Sources lamps = {0};
    gather_flashes(show, moment.time, &lamps, load->arena);
    gather_glows(show, moment.time, &lamps, load->arena);
    for (size_t i = 0; i < show->map->sources.count; i++) {
        Source lamp = show->map->sources.items[i];
        if (lamp.style) {
            lamp.strength *=
                light_from_display(vec3_splat(demo_style(cast_demo(show->cast), lamp.style, moment.time)))[0];
            ARRAY_PUSH(load->arena, &lamps, lamp);
        }
    }
    for (const Source *lamp = lamps.items; lamp && lamp < lamps.items + lamps.count; lamp++) {
        Light *light = lamp->strength > 0 ? lighting_create_lamp(lamp, &show->staging, load, 1) : NULL;
        if (light) {
            ARRAY_PUSH(load->arena, lights, light);
        } else if (lamp->strength > 0) {
            return false;
        }
    }
    return true;
}

void flashes_stage(const Cast *cast, const StagedMap *map, const Staging *staging) {
    Arena *arena = builder_load(staging->builder)->arena;
    builder_add_light_show(staging->builder,
                           (LightShow){add_lights, arena_copy(arena, &(Show){cast, map, *staging}, sizeof(Show))});
}
