// formats/quake/lighting/suns.c: first guesses at a map's suns and at the light of its sky.
#include "formats/quake/lighting/lighting.h"
#include "formats/quake/vfs/words.h"

enum { MOST_SUNS = 16 };

static void add_sun(Sources *sources, MapSun sun, Arena *arena) {
    const float least_angle = 1;
    if (sun.brightness > 0) {
        ARRAY_PUSH(arena, sources,
                   (Source){SOURCE_SUN, sun.hue, PI * sun.brightness, PI * sun.brightness, .direction = sun.direction,
                            .angle = clampf(sun.angle, least_angle, 90)});
    }
}

static MapSun world_sun(const Entity *world, const char *value, const char *mangle, const char *color) {
    Vec3 angles = vec3(0, -90, 0);
    entity_vector(world, mangle, &angles);
    return (MapSun){.direction = -light_mangle_direction(angles),
                    .hue = entity_color(world, color, vec3_splat(1)),
                    .brightness = light_irradiance(entity_number(world, value, 0)) / PI,
                    .angle = 2 * entity_number(world, "_sunlight_penumbra", 0)};
}

static bool is_light_with(const Entity *entity, const char *key) {
    return words_start_with(entity->kind, "light") && entity_number(entity, key, 0) != 0;
}

void lighting_guess_suns(const Level *level, Sources *sources, Arena *arena) {
    const Entity *world = level->entities.list.items;
    size_t first = sources->count;
    if (!level->is_quake3) {
        const char *mangle = entity_key(world, "_sun_mangle", entity_key(world, "_sunlight_mangle", "_sun_angle"));
        add_sun(sources,
                world_sun(world, entity_key(world, "_sunlight", "_sun_light"), mangle,
                          entity_key(world, "_sunlight_color", "_sun_color")),
                arena);
        add_sun(sources, world_sun(world, "_sun2", "_sun2_mangle", "_sun2_color"), arena);
    }
    MapSun brightest = {0};
    for (size_t i = 0; i < level->descriptions.count; i++) {
        const MaterialDescription *description = level->descriptions.items[i];
        brightest = description && description->sun.brightness > brightest.brightness ? description->sun : brightest;
    }
    add_sun(sources, brightest, arena);
    for (size_t i = 1; i < level->entities.list.count && sources->count < first + MOST_SUNS; i++) {
        const Entity *entity = &level->entities.list.items[i];
        if (is_light_with(entity, "_sun")) {
            Vec3 aim = vec3(0, 0, -1);
            light_entity_aim(level, entity, &aim);
            add_sun(sources,
                    (MapSun){.direction = -aim,
                             .hue = light_entity_hue(entity),
                             .brightness = light_irradiance(light_entity_value(entity)) / PI,
                             .angle = 2 * entity_number(entity, "_deviance", 0)},
                    arena);
        }
    }
}

// The upper dome and the lower one are a single light here, since the sky is one surface. Only the brighter counts.
static Vec3 dome_light(const Level *level, const char *key, const char *color, const char *other_color) {
    const Entity *world = level->entities.list.items;
    Vec3 light = entity_color(world, entity_key(world, color, other_color), vec3_splat(1)) *
                 light_irradiance(entity_number(world, key, 0));
    for (size_t i = 1; i < level->entities.list.count; i++) {
        const Entity *entity = &level->entities.list.items[i];
        if (is_light_with(entity, key)) {
            light += light_entity_hue(entity) * light_irradiance(light_entity_value(entity));
        }
    }
    return light / PI;
}

// The light takes most of its hue from what the map asks for, and the rest from what the sky looks like.
Vec3 lighting_guess_sky(const Level *level, const MaterialDescription *sky, bool *is_stated) {
    const Vec3 white = vec3_splat(1);
    Vec3 shed = description_shed(sky);
    if (level->is_quake3) {
        return vec3_lerp(color_hue(shed, white), white, 0.3f) * color_luminance(shed);
    }
    Vec3 upper = dome_light(level, "_sunlight2", "_sunlight2_color", "_sunlight_color2");
    Vec3 lower = dome_light(level, "_sunlight3", "_sunlight3_color", "_sunlight_color3");
    Vec3 asked = color_luminance(lower) > color_luminance(upper) ? lower : upper;
    *is_stated = !vec3_is_zero(asked);
    return vec3_lerp(color_hue(asked, white), color_hue(shed, white), 0.3f) *
           maxf(color_luminance(shed), color_luminance(asked));
}
