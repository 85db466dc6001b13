#include "formats/quake/bsp/entities.h"

#include "formats/quake/materials/bitmap.h"
#include "formats/quake/vfs/words.h"

#include <strings.h>

// Reads the fields after an opening brace. False if the closing one is missing.
static bool parse_fields(Words *words, Arena *arena, Entity *entity) {
    for (Word key = words_next(words); !word_is(key, "}"); key = words_next(words)) {
        Word value = words_next(words);
        if (!key.text || !value.text || word_is(value, "}")) {
            return false;
        }
        EntityField field = {arena_string(arena, key.text, key.length), arena_string(arena, value.text, value.length)};
        ARRAY_PUSH(arena, &entity->fields, field);
    }
    const char *kind = entity_text(entity, "classname");
    entity->kind = words_plain_name(kind ? kind : "", arena);
    entity->flags = (unsigned)maxf(entity_number(entity, "spawnflags", 0), 0);
    entity_vector(entity, "origin", &entity->origin);
    return true;
}

static bool parse(Bytes text, const GameFile *file, const char *what, Load *load, Entities *entities) {
    *entities = (Entities){0};
    Words words = words_open(text);
    for (Word word = words_next(&words); word.text; word = words_next(&words)) {
        Entity entity = {0};
        if (!word_is(word, "{") || !parse_fields(&words, load->arena, &entity)) {
            return diag_error(load->diag, PLACE_FILE(file->shown),
                              "%s is damaged: entity %zu is not keys and values between braces", what,
                              entities->list.count);
        }
        entities->has_monsters |= words_start_with(entity.kind, "monster_");
        ARRAY_PUSH(load->arena, &entities->list, entity);
    }
    if (entities->list.count == 0) {
        ARRAY_PUSH(load->arena, &entities->list, (Entity){.kind = "worldspawn"});
    }
    for (size_t i = entities->list.count; i-- > 0;) {
        const char *name = entity_text(&entities->list.items[i], "targetname");
        if (name) {
            map_put(&entities->named, load->arena, name, &entities->list.items[i]);
        }
    }
    return true;
}

// CCITT's, of all but the closing NUL.
static unsigned checksum(Bytes lump) {
    unsigned crc = 0xffff;
    for (size_t i = 0; i + 1 < lump.size; i++) {
        crc ^= (unsigned)lump.data[i] << 8;
        for (int bit = 0; bit < 8; bit++) {
            crc = (crc << 1 ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
        }
    }
    return crc;
}

// QuakeSpasm first tries a file for this version of the map alone.
bool entities_read(Assets *assets, Bytes lump, const GameFile *map, Entities *entities) {
    Load *load = assets->load;
    const char *stem = words_without_extension(map->name, load->arena);
    const char *const names[] = {arena_format(load->arena, "%s@%04x.ent", stem, checksum(lump)),
                                 arena_format(load->arena, "%s.ent", stem)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GameFile file;
        if (game_has(&assets->game, names[i])) {
            return game_read_text(&assets->game, names[i], &file) &&
                   parse(file.bytes, &file, "the list of entities", load, entities);
        }
    }
    return parse(lump, map, "the entities lump", load, entities);
}

const char *entity_key(const Entity *entity, const char *key, const char *other) {
    return entity_text(entity, key) ? key : other;
}

const Entity *entities_target(const Entities *entities, const Entity *entity) {
    const char *target = entity_text(entity, "target");
    return target ? map_get(&entities->named, target) : NULL;
}

const char *entity_text(const Entity *entity, const char *key) {
    for (size_t i = entity->fields.count; i-- > 0;) {
        if (strcasecmp(entity->fields.items[i].key, key) == 0) {
            return entity->fields.items[i].value;
        }
    }
    return NULL;
}

float entity_number(const Entity *entity, const char *key, float fallback) {
    const char *text = entity_text(entity, key);
    float number = 0;
    return text && words_numbers(text, &number, 1) == 1 ? number : fallback;
}

bool entity_vector(const Entity *entity, const char *key, Vec3 *vector) {
    const char *text = entity_text(entity, key);
    float numbers[3] = {0};
    if (!text || words_numbers(text, numbers, 3) < 2) {
        return false;
    }
    *vector = vec3_load(numbers);
    return true;
}

Vec3 entity_color(const Entity *entity, const char *key, Vec3 fallback) {
    Vec3 color = vec3_splat(0);
    entity_vector(entity, key, &color);
    return color_hue(light_from_display(vec3_max(color, vec3_splat(0))), fallback);
}

Vec3 entity_angles(const Entity *entity) {
    Vec3 angles = vec3(0, entity_number(entity, "angle", 0), 0);
    entity_vector(entity, "angles", &angles);
    return angles;
}

Transform angles_to_transform(Vec3 angles, Vec3 origin) {
    Transform pitch = transform_rotate(angles[0], vec3(0, 1, 0));
    Transform yaw = transform_rotate(angles[1], vec3(0, 0, 1));
    Transform roll = transform_rotate(angles[2], vec3(1, 0, 0));
    Transform tilt = transform_compose(&pitch, &roll);
    Transform result = transform_compose(&yaw, &tilt);
    result.origin = origin;
    return result;
}

Vec3 angles_toward(Vec3 direction) {
    float pitch = -atan2f(direction[2], hypotf(direction[0], direction[1]));
    return vec3(degrees(pitch), degrees(atan2f(direction[1], direction[0])), 0);
}

Vec3 angles_turn(Vec3 from, Vec3 to) {
    return to - from - 360 * vec3_floor((to - from) / 360 + 0.5f);
}
