#include "formats/quake/models/skins.h"

#include "base/suggest.h"
#include "formats/quake/vfs/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

// Skins of "lower.md3" are "lower_NAME.skin", or as later Quake engines have it, "lower.md3_NAME.skin".
static const char *skin_prefix(const Assets *assets, const AliasModel *model, bool keeps_extension) {
    Arena *arena = assets->load->arena;
    return arena_format(arena, "%s_",
                        keeps_extension ? model->file.name : words_without_extension(model->file.name, arena));
}

// -1 if it is not a number.
static long number_of(const char *name) {
    return *name && !name[strspn(name, "0123456789")] && strlen(name) < 7 ? strtol(name, NULL, 10) : -1;
}

static int compare_skins(const void *a, const void *b) {
    const char *first = *(const char *const *)a, *second = *(const char *const *)b;
    int order = (strcmp(second, "default") == 0) - (strcmp(first, "default") == 0);
    order =
        order || number_of(first) < 0 || number_of(second) < 0 ? order : (int)(number_of(first) - number_of(second));
    order = order ? order : (number_of(second) >= 0) - (number_of(first) >= 0);
    return order ? order : strcmp(first, second);
}

int skins_count(const AliasModel *model, Names files) {
    size_t count = model->is_md3 ? files.count : (size_t)model->skin_count;
    for (int i = 0; files.count == 0 && i < model->surface_count; i++) {
        count = MAX(count, model->surfaces[i].shaders.count);
    }
    for (size_t i = 0; i < files.count; i++) {
        count = MAX(count, (size_t)(number_of(files.items[i]) + 1));
    }
    return (int)count;
}

// Numbered files go by their numbers, which may have gaps. NULL in one of those.
static const char *file_of_skin(Names files, int skin) {
    const char *by_place = NULL;
    for (size_t i = 0; i < files.count; i++) {
        if (number_of(files.items[i]) == skin) {
            return files.items[i];
        }
        by_place = i == (size_t)skin && number_of(files.items[i]) < 0 ? files.items[i] : by_place;
    }
    return by_place;
}

Names skins_names(Assets *assets, const AliasModel *model) {
    Arena *arena = assets->load->arena;
    Names names = {0};
    Names files =
        model->is_md3 ? game_list(&assets->game, game_beside(&assets->game, model->file.name, ""), ".skin") : names;
    for (size_t i = 0; i < 2 * files.count; i++) {
        const char *prefix = skin_prefix(assets, model, i % 2);
        if (!words_start_with(files.items[i / 2], prefix)) {
            continue;
        }
        const char *name = words_without_extension(files.items[i / 2] + strlen(prefix), arena);
        ARRAY_PUSH(arena, &names, name);
    }
    if (names.count > 0) {
        qsort((void *)names.items, names.count, sizeof(const char *), compare_skins);
    }
    return names;
}

// In lower case, and without a suffix such as "_1", which marks a level of detail.
static const char *surface_key(const char *name, Arena *arena) {
    char *key = words_plain_name(name, arena);
    size_t length = strlen(key);
    if (length > 2 && key[length - 2] == '_') {
        key[length - 2] = '\0';
    }
    return key;
}

static const char *trimmed(const char *start, const char *end, Arena *arena) {
    while (start < end && (isspace((unsigned char)*start) || *start == '"')) {
        start++;
    }
    while (end > start && (isspace((unsigned char)end[-1]) || end[-1] == '"')) {
        end--;
    }
    return arena_string(arena, start, (size_t)(end - start));
}

// Lines are "surface,shader".
static Map parse_skin(Bytes bytes, Arena *arena) {
    Map shaders = {0};
    Words text = words_open(bytes);
    for (const char *line = text.at; line < text.end;) {
        const char *end = line + strcspn(line, "\r\n");
        const char *comma = memchr(line, ',', (size_t)(end - line));
        const char *shader = comma ? trimmed(comma + 1, end, arena) : "";
        if (*shader) {
            const char *surface = trimmed(line, comma, arena);
            map_put(&shaders, arena, words_plain_name(surface, arena), (void *)shader);
            if (!map_get(&shaders, surface_key(surface, arena))) {
                map_put(&shaders, arena, surface_key(surface, arena), (void *)shader);
            }
        }
        line = end < text.end ? end + 1 : end;
    }
    return shaders;
}

static bool check_number(const Assets *assets, const AliasModel *model, const FigureChoice *choice, int count) {
    return (choice->skin >= 0 && choice->skin < MAX(count, 1)) ||
           diag_error(assets->load->diag, choice->place, "there is no skin %d: '%s' has skins 0 to %d", choice->skin,
                      model->file.name, MAX(count, 1) - 1);
}

// Leaves `shaders` empty if the model has no .skin file.
static bool read_skin_file(Assets *assets, const AliasModel *model, const FigureChoice *choice, Map *shaders) {
    Load *load = assets->load;
    Names names = skins_names(assets, model);
    if (!choice->skin_name && !check_number(assets, model, choice, skins_count(model, names))) {
        return false;
    }
    const char *name = choice->skin_name ? choice->skin_name : file_of_skin(names, choice->skin);
    if (!name) {
        return true;
    }
    for (int keeps_extension = 0; keeps_extension < 2; keeps_extension++) {
        const char *path = arena_format(load->arena, "%s%s.skin", skin_prefix(assets, model, keeps_extension), name);
        GameFile file;
        if (game_has(&assets->game, path) && game_read(&assets->game, path, choice->place, &file)) {
            *shaders = parse_skin(file.bytes, load->arena);
            return true;
        }
    }
    Suggester suggester = {.wrong = name};
    for (size_t i = 0; i < names.count; i++) {
        suggest_offer(&suggester, names.items[i]);
    }
    return suggest_error(&suggester, load->diag, choice->place, "skin");
}

static const MaterialDescription **dress_md3(Assets *assets, const AliasModel *model, const FigureChoice *choice) {
    Arena *arena = assets->load->arena;
    Map shaders = {0};
    assets->is_quake3 |= !game_has(&assets->game, "gfx/palette.lmp") && !words_start_with(model->file.name, "progs/");
    if (!read_skin_file(assets, model, choice, &shaders)) {
        return NULL;
    }
    const MaterialDescription **descriptions = ARENA_ARRAY(arena, const MaterialDescription *, model->surface_count);
    for (int i = 0; i < model->surface_count; i++) {
        const AliasSurface *surface = &model->surfaces[i];
        const char *shader = map_get(&shaders, words_plain_name(surface->name, arena));
        shader = shader ? shader : map_get(&shaders, surface_key(surface->name, arena));
        shader = shader                       ? shader
                 : surface->shaders.count > 0 ? surface->shaders.items[(size_t)choice->skin % surface->shaders.count]
                                              : "";
        descriptions[i] = description_named(assets, *shader ? shader : model->file.name, model->file.name);
    }
    return descriptions;
}

// A shirt and trousers each take one of the palette's rows. The later rows run from light to dark.
static Texels in_team_colors(Texels texels, int colors, Arena *arena) {
    enum { SHIRT_ROW = 1, TROUSERS_ROW = 6, FIRST_BACKWARD_ROW = 8 };
    size_t count = texels.indices ? (size_t)texels.stride * texels.height : 0;
    uint8_t *indices = count ? arena_copy(arena, texels.indices, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        int row = indices[i] / 16 == SHIRT_ROW ? colors / 16 : colors % 16, shade = indices[i] % 16;
        if (indices[i] / 16 == SHIRT_ROW || indices[i] / 16 == TROUSERS_ROW) {
            indices[i] = (uint8_t)(16 * row + (row < FIRST_BACKWARD_ROW ? shade : 15 - shade));
        }
    }
    texels.indices = indices;
    return texels;
}

const MaterialDescription **skins_dress(Assets *assets, const AliasModel *model, const FigureChoice *choice) {
    if (model->is_md3) {
        return dress_md3(assets, model, choice);
    }
    if (!check_number(assets, model, choice, model->skin_count) || !bitmap_need_palette(assets, &model->file)) {
        return NULL;
    }
    Arena *arena = assets->load->arena;
    const char *name = words_without_extension(words_last_name(model->file.name), arena);
    const AliasSkin *skin = model->skin_count > 0 ? &model->skins[choice->skin] : &(AliasSkin){&(Texels){0}, NULL, 1};
    DescriptionFrame *frames = ARENA_ARRAY(arena, DescriptionFrame, skin->frame_count);
    for (int i = 0; i < skin->frame_count; i++) {
        const char *within = skin->frame_count > 1 ? arena_format(arena, "_%d", i) : "";
        frames[i] = (DescriptionFrame){choice->colors ? in_team_colors(skin->frames[i], choice->colors - 1, arena)
                                                      : skin->frames[i],
                                       arena_format(arena, "%s_%d%s", model->file.name, choice->skin, within)};
    }
    MaterialDescription description = description_from_frames(assets, name, frames, skin->ends, skin->frame_count);
    if (model->is_sprite) { // the game does not light it
        description = (MaterialDescription){name, .alpha = description.alpha, .glow = description.color,
                                            .mean_glow = description.mean_color};
    }
    const MaterialDescription **descriptions = ARENA_NEW(arena, const MaterialDescription *);
    *descriptions = arena_copy(arena, &description, sizeof description);
    return descriptions;
}
