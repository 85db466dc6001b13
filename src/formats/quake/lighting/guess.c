// formats/quake/lighting/guess.c: first guesses at a map's sources, from its entities and descriptions.
#include "formats/quake/lighting/lighting.h"
#include "formats/quake/vfs/words.h"
#include "math/warp.h"

#include <strings.h>

enum { FALLOFF_LINEAR, FALLOFF_INVERSE, FALLOFF_SQUARE, FALLOFF_NONE, FALLOFF_MINIMUM, FALLOFF_SOFT_SQUARE };
enum { STARTS_OFF = 1, QUAKE3_LINEAR = 1 };
static const float DEFAULT_LIGHT = 300;
static const float QUAKE_UNIT = 256;   // the light that shows a texture as it is
static const float QUAKE3_REACH = 118; // times a light's value: the squared distance at which it does that
static const float FARTHEST = 4096;
static const float LARGEST_BULB = 6;
static const Vec3 FIRELIGHT = {1.42f, 0.93f, 0.46f};

float light_irradiance(float value) {
    return PI * light_from_display(vec3_splat(clampf(value / QUAKE_UNIT, 0, 4)))[0];
}

// For a light that shows a texture as it is at `distance`. `fade` is how many times farther it still matters.
static void set_reach(Source *lamp, float distance, float core_fraction, float fade) {
    lamp->core = core_fraction * distance;
    lamp->range = minf(fade * distance, FARTHEST);
    lamp->guess = PI * square(distance);
}

// For a light that starts at `value` and falls evenly to nothing at `range`.
static void set_linear(Source *lamp, float value, float range) {
    lamp->range = minf(range, FARTHEST);
    lamp->core = 0.3f * lamp->range;
    lamp->guess = light_irradiance(value) * square(lamp->core);
}

static void set_falloff(Source *lamp, const Level *level, const Entity *entity) {
    const Entity *world = level->entities.list.items;
    bool is_quake3 = level->is_quake3;
    float gain = is_quake3 ? entity_number(entity, "scale", 1) : 2 * entity_number(world, "_range", 0.5f);
    float value = light_entity_value(entity) * (gain > 0 ? gain : 1), end = entity_number(entity, "_falloff", 0);
    float wait = is_quake3 ? entity_number(entity, "fade", 1)
                           : entity_number(entity, "wait", 1) * entity_number(world, "_dist", 1);
    wait = wait > 1e-3f ? wait : 1;
    int falloff = (int)entity_number(entity, "delay", FALLOFF_LINEAR);
    if (is_quake3 && !(entity->flags & QUAKE3_LINEAR)) {
        set_reach(lamp, sqrtf(QUAKE3_REACH * value), 0.5f, 4);
    } else if (is_quake3) {
        set_linear(lamp, 3 * value, value / wait);
    } else if (falloff == FALLOFF_INVERSE) {
        set_reach(lamp, 128 / wait * value / QUAKE_UNIT, 0.5f, 8);
    } else if (falloff == FALLOFF_SQUARE || falloff == FALLOFF_SOFT_SQUARE) {
        set_reach(lamp, 128 / wait * sqrtf(value / QUAKE_UNIT), falloff == FALLOFF_SQUARE ? 0.5f : 1.5f, 9);
    } else if (falloff == FALLOFF_NONE || falloff == FALLOFF_MINIMUM) {
        set_linear(lamp, value, FARTHEST);
    } else {
        set_linear(lamp, value, end > 0 ? end : light_entity_value(entity) / wait);
    }
}

Vec3 light_mangle_direction(Vec3 mangle) {
    return angles_to_transform(vec3(-mangle[1], mangle[0], 0), vec3_splat(0)).x;
}

bool light_entity_aim(const Level *level, const Entity *entity, Vec3 *direction) {
    const Entity *target = entities_target(&level->entities, entity);
    Vec3 mangle;
    if (target && !vec3_is_zero(target->origin - entity->origin)) {
        *direction = vec3_normalize_or(target->origin - entity->origin, vec3(0, 0, -1));
        return true;
    }
    if (!level->is_quake3 && entity_vector(entity, "mangle", &mangle)) {
        *direction = light_mangle_direction(mangle);
        return true;
    }
    return false;
}

static void aim(Source *lamp, const Level *level, const Entity *entity) {
    const float default_cone = 40, default_radius = 64, soft_edge = 0.3f;
    if (!light_entity_aim(level, entity, &lamp->direction)) {
        return;
    }
    float cone = entity_number(entity, "angle", 0), inner = entity_number(entity, "_softangle", 0);
    if (level->is_quake3) {
        float distance = vec3_length(entities_target(&level->entities, entity)->origin - entity->origin);
        cone = 2 * degrees(atan2f(entity_number(entity, "radius", default_radius) + 16, distance));
    }
    lamp->angle = cone > 0 ? minf(cone, 359) : default_cone;
    lamp->soft_edge = inner > 0 && inner < lamp->angle ? 1 - inner / lamp->angle : soft_edge;
}

// The value may follow a colour, as in "255 128 0 300".
static int read_light(const Entity *entity, float numbers[4]) {
    const char *text = entity_text(entity, entity_key(entity, "light", "_light"));
    return text ? words_numbers(text, numbers, 4) : 0;
}

float light_entity_value(const Entity *entity) {
    float numbers[4] = {0};
    float value = numbers[read_light(entity, numbers) == 4 ? 3 : 0];
    return value == 0 ? DEFAULT_LIGHT : value;
}

static bool burns(const char *name) {
    return strstr(name, "torch") || strstr(name, "fire") || (strstr(name, "flame") && !strstr(name, "white"));
}

Vec3 light_entity_hue(const Entity *entity) {
    float numbers[4] = {0};
    Vec3 hue = vec3_splat(1);
    if (read_light(entity, numbers) == 4) {
        hue = color_hue(light_from_display(vec3_max(vec3_load(numbers), vec3_splat(0))), hue);
    }
    hue = entity_color(entity, entity_key(entity, "_color", "color"), hue);
    bool is_pale = vec3_smallest(hue) > 0.5f * vec3_largest(hue);
    return burns(entity->kind) && is_pale ? FIRELIGHT : hue;
}

// A flame is a real, small source. It is much brighter close by than the compilers' lights, which gives it a halo.
static Source lamp_of(const Probe *probe, const Entity *entity, float top) {
    const float flame_core = 0.4f;
    bool is_quake3 = probe->level->is_quake3;
    Source lamp = {.kind = SOURCE_LAMP,
                   .hue = light_entity_hue(entity),
                   .position = entity->origin,
                   .style = is_quake3 ? 0 : (int)clampf(entity_number(entity, "style", 0), 0, UINT8_MAX),
                   .is_off = !is_quake3 && (entity->flags & STARTS_OFF) && entity_text(entity, "targetname")};
    set_falloff(&lamp, probe->level, entity);
    aim(&lamp, probe->level, entity);
    Vec3 above = entity->origin + vec3(0, 0, top + LARGEST_BULB);
    if (top > 0 && probe_sees(probe, entity->origin, above + vec3(0, 0, 1))) {
        lamp.position = above;
    }
    lamp.burns = burns(entity->kind);
    lamp.core *= lamp.burns ? flame_core : 1;
    lamp.radius =
        0.7f * probe_clearance(probe, lamp.position, maxf(LARGEST_BULB, entity_number(entity, "_deviance", 0)));
    return lamp;
}

// A light with `_surface` is a pattern for the faces with that texture.
static Vec3 surface_light(const Level *level, const MaterialDescription *description) {
    for (size_t i = 0; i < level->entities.list.count && !level->is_quake3; i++) {
        const Entity *entity = &level->entities.list.items[i];
        const char *texture = entity_text(entity, "_surface");
        if (texture && strcasecmp(texture, description->name) == 0) {
            return light_entity_hue(entity) * light_irradiance(light_entity_value(entity)) / PI;
        }
    }
    return description_shed(description);
}

static void add(Sources *sources, Source source, Arena *arena) {
    source.strength = source.guess;
    if (source.guess > 0) {
        ARRAY_PUSH(arena, sources, source);
    }
}

// Quake III's flames are a few crossed sheets, which get one lamp between them.
static void add_flames(const Probe *probe, Sources *sources, Arena *arena) {
    enum { MOST_FLAMES = 512 };
    const float apart = 56, reach = 45;
    const Level *level = probe->level;
    size_t first = sources->count;
    for (uint32_t i = 0; i < level->triangles.count && sources->count < first + MOST_FLAMES; i++) {
        const MaterialDescription *description = level_description(level, i);
        Vec3 corners[3];
        level_corners(level, i, corners);
        Source lamp = {SOURCE_LAMP, color_hue(description->mean_glow, FIRELIGHT), .burns = true,
                       .position = (vec3_min(corners[0], vec3_min(corners[1], corners[2])) +
                                    vec3_max(corners[0], vec3_max(corners[1], corners[2]))) /
                                   2};
        bool is_new = description->kind == DESCRIPTION_GLOW && burns(description->name);
        for (size_t other = first; is_new && other < sources->count; other++) {
            is_new = vec3_length(sources->items[other].position - lamp.position) > apart;
        }
        if (is_new) {
            set_reach(&lamp, reach, 0.4f, 12);
            lamp.hue = vec3_lerp(lamp.hue, vec3_splat(1), 0.25f);
            lamp.radius = 0.7f * probe_clearance(probe, lamp.position, LARGEST_BULB);
            add(sources, lamp, arena);
        }
    }
}

static bool is_lamp(const Entity *entity) {
    static const char *const other_kinds[] = {"_sun", "_sunlight2", "_sunlight3", "_nostaticlight"};
    for (size_t i = 0; i < COUNT_OF(other_kinds); i++) {
        if (entity_number(entity, other_kinds[i], 0) != 0) {
            return false;
        }
    }
    return words_start_with(entity->kind, "light") && strcmp(entity->kind, "lightjunior") != 0 &&
           light_entity_value(entity) > 0 && !entity_text(entity, "_surface");
}

Sources lighting_guess(const Probe *probe, const float *tops, Arena *arena) {
    const Level *level = probe->level;
    Sources sources = {0};
    for (uint32_t i = 0; i < level->descriptions.count; i++) {
        const MaterialDescription *description = level->descriptions.items[i];
        if (description && description->kind != DESCRIPTION_HIDDEN) {
            bool is_dome = false;
            Vec3 shed = description->kind == DESCRIPTION_SKY ? lighting_guess_sky(level, description, &is_dome)
                                                             : surface_light(level, description);
            add(&sources,
                (Source){SOURCE_SURFACE, color_hue(shed, vec3_splat(1)), .guess = color_luminance(shed),
                         .description = i, .is_dome = is_dome},
                arena);
        }
    }
    lighting_guess_suns(level, &sources, arena);
    if (level->has_light) {
        add_flames(probe, &sources, arena);
    }
    for (size_t i = 0; i < level->entities.list.count; i++) {
        if (is_lamp(&level->entities.list.items[i])) {
            add(&sources, lamp_of(probe, &level->entities.list.items[i], tops[i]), arena);
        }
    }
    return sources;
}
