// formats/quake/lighting/guess.c: first guesses at a map's sources, from its entities and finishes.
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

static float irradiance_of(float value) {
    return PI * light_from_display(vec3_splat(minf(value / QUAKE_UNIT, 4)))[0];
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
    lamp->guess = irradiance_of(value) * square(lamp->core);
}

static void set_falloff(Source *lamp, const Entity *entity, float value, bool is_quake3) {
    float wait = entity_number(entity, is_quake3 ? "fade" : "wait", 1);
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
        set_linear(lamp, value, value / wait);
    }
}

// `mangle` is yaw, pitch and roll here, with positive pitch upward.
static Vec3 mangle_direction(Vec3 mangle) {
    return angles_to_transform(vec3(-mangle[1], mangle[0], 0), vec3_splat(0)).x;
}

static void aim(Source *lamp, const Level *level, const Entity *entity) {
    const float default_cone = 40;
    const float default_radius = 64;
    const Entity *target = entities_target(&level->entities, entity);
    Vec3 mangle;
    float cone = entity_number(entity, "angle", 0);
    if (target && !vec3_is_zero(target->origin - entity->origin)) {
        Vec3 offset = target->origin - entity->origin;
        lamp->direction = vec3_normalize_or(offset, vec3(0, 0, -1));
        cone = level->is_quake3
                   ? 2 * degrees(atan2f(entity_number(entity, "radius", default_radius) + 16, vec3_length(offset)))
                   : cone;
    } else if (!level->is_quake3 && entity_vector(entity, "mangle", &mangle)) {
        lamp->direction = mangle_direction(mangle);
    } else {
        return;
    }
    lamp->angle = cone > 0 ? minf(cone, 359) : default_cone;
}

static float light_value(const Entity *entity) {
    float value = entity_number(entity, "light", entity_number(entity, "_light", 0));
    return value == 0 ? DEFAULT_LIGHT : value;
}

static Vec3 light_hue(const Entity *entity) {
    bool burns = strstr(entity->kind, "torch") || (strstr(entity->kind, "flame") && !strstr(entity->kind, "white"));
    Vec3 hue = entity_color(entity, "_color", entity_color(entity, "color", vec3_splat(1)));
    bool is_pale = vec3_smallest(hue) > 0.5f * vec3_largest(hue);
    return burns && is_pale ? FIRELIGHT : hue;
}

static Source lamp_of(const Probe *probe, const Entity *entity, float top) {
    Source lamp = {.kind = SOURCE_LAMP, .hue = light_hue(entity), .position = entity->origin};
    set_falloff(&lamp, entity, light_value(entity), probe->level->is_quake3);
    aim(&lamp, probe->level, entity);
    Vec3 above = entity->origin + vec3(0, 0, top + LARGEST_BULB);
    if (top > 0 && probe_sees(probe, entity->origin, above + vec3(0, 0, 1))) {
        lamp.position = above;
    }
    lamp.radius = 0.7f * probe_clearance(probe, lamp.position, LARGEST_BULB);
    return lamp;
}

static MapSun sun_of_quake(const Level *level) {
    const Entity *world = level->entities.list.items;
    Vec3 mangle = vec3(0, -90, 0);
    if (!entity_vector(world, "_sun_mangle", &mangle)) {
        entity_vector(world, "_sunlight_mangle", &mangle);
    }
    float value = entity_number(world, "_sunlight", entity_number(world, "_sun_light", 0));
    return (MapSun){.direction = -mangle_direction(mangle),
                    .hue = entity_color(world, "_sunlight_color", entity_color(world, "_sun_color", vec3_splat(1))),
                    .brightness = irradiance_of(maxf(value, 0)) / PI,
                    .angle = 2 * entity_number(world, "_sunlight_penumbra", 0)};
}

// A light with `_surface` is a pattern for the faces with that texture.
static Vec3 surface_light(const Level *level, const Finish *finish) {
    for (size_t i = 0; i < level->entities.list.count && !level->is_quake3; i++) {
        const Entity *entity = &level->entities.list.items[i];
        const char *texture = entity_text(entity, "_surface");
        if (texture && strcasecmp(texture, finish->name) == 0) {
            return light_hue(entity) * irradiance_of(maxf(light_value(entity), 0)) / PI;
        }
    }
    return finish_shed(finish);
}

// The sky's light takes half its hue from what the sky looks like, and half from what the map asks for.
static Vec3 sky_light(const Level *level, const Finish *finish) {
    const Entity *world = level->entities.list.items;
    Vec3 shed = finish_shed(finish);
    Vec3 asked =
        level->is_quake3 ? color_hue(shed, vec3_splat(1)) : entity_color(world, "_sunlight2_color", vec3_splat(1));
    Vec3 hue = vec3_lerp(asked, level->is_quake3 ? vec3_splat(1) : color_hue(shed, vec3_splat(1)), 0.3f);
    return hue * maxf(color_luminance(shed), irradiance_of(maxf(entity_number(world, "_sunlight2", 0), 0)) / PI);
}

static void add(Sources *sources, Source source, Arena *arena) {
    source.strength = source.guess;
    if (source.guess > 0) {
        ARRAY_PUSH(arena, sources, source);
    }
}

Sources lighting_guess(const Probe *probe, const float *tops, Arena *arena) {
    const float least_sun_angle = 1;
    const Level *level = probe->level;
    Sources sources = {0};
    MapSun sun = level->is_quake3 ? (MapSun){0} : sun_of_quake(level);
    for (uint32_t i = 0; i < level->finishes.count; i++) {
        const Finish *finish = level->finishes.items[i];
        if (finish && finish->kind != FINISH_HIDDEN) {
            Vec3 shed = finish->kind == FINISH_SKY ? sky_light(level, finish) : surface_light(level, finish);
            add(&sources,
                (Source){SOURCE_SURFACE, color_hue(shed, vec3_splat(1)), .guess = color_luminance(shed), .finish = i},
                arena);
            sun = finish->sun.brightness > sun.brightness ? finish->sun : sun;
        }
    }
    add(&sources,
        (Source){SOURCE_SUN, sun.hue, .guess = PI * sun.brightness, .direction = sun.direction,
                 .angle = clampf(sun.angle, least_sun_angle, 90)},
        arena);
    for (size_t i = 0; i < level->entities.list.count; i++) {
        const Entity *entity = &level->entities.list.items[i];
        bool is_off = !level->is_quake3 && (entity->flags & STARTS_OFF) && entity_text(entity, "targetname");
        if (words_start_with(entity->kind, "light") && strcmp(entity->kind, "lightjunior") != 0 && !is_off &&
            light_value(entity) > 0 && !entity_text(entity, "_surface") && entity_number(entity, "_sun", 0) == 0) {
            add(&sources, lamp_of(probe, entity, tops[i]), arena);
        }
    }
    return sources;
}
