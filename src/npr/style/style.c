#include "npr/style/style.h"

#include "base/suggest.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#define PRESET_EXTENSION ".style"

bool style_add(Style *style, const char *stage, const Params *params, const char *folder, Load *load) {
    Stage added = {registry_find(&stage_registry, stage), params_copy(params, load->arena), folder};
    if (!added.type) {
        return registry_bind(&stage_registry, stage, &added.params, load->arena, load->diag) != NULL; // reports it
    }
    ARRAY_PUSH(load->arena, &style->stages, added);
    return true;
}

static bool refuse_token(Token token, const char *wanted, Diag *diag) {
    return token.kind != TOKEN_ERROR && diag_error(diag, token.place, "expected %s", wanted);
}

bool style_parse(Style *style, const SourceFile *file, const char *folder, Load *load) {
    Tokens tokens = tokens_open(file, load->diag);
    for (Token word = tokens_next(&tokens); word.kind != TOKEN_END; word = tokens_next(&tokens)) {
        if (word.kind != TOKEN_WORD || strcasecmp(token_text(word, load->arena), "Stylize") != 0) {
            return refuse_token(word, "Stylize: a style file holds nothing else", load->diag);
        }
        Token name = tokens_next(&tokens);
        if (name.kind != TOKEN_STRING) {
            return refuse_token(name, "a stage's name in quotes, such as \"lines\"", load->diag);
        }
        Params params = {.place = name.place};
        if (!params_parse(&tokens, load->arena, &params) ||
            !style_add(style, token_text(name, load->arena), &params, folder, load)) {
            return false;
        }
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *entries) {
    closedir(entries);
}

const char *const *style_presets(Arena *arena) {
    ARRAY(const char *) names = {0};
    const char *folder = file_find_bundled("styles", arena);
    DIR *entries = folder ? opendir(folder) : NULL;
    if (entries) {
        arena_defer(arena, close_folder, entries);
    }
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        if (path_has_extension(entry->d_name, PRESET_EXTENSION)) {
            ARRAY_PUSH(arena, &names,
                       arena_string(arena, entry->d_name, strlen(entry->d_name) - strlen(PRESET_EXTENSION)));
        }
    }
    ARRAY_PUSH(arena, &names, NULL);
    qsort(names.items, names.count - 1, sizeof(const char *), compare_names);
    return names.items;
}

static const char *find_style(const char *name, Load *load) {
    Suggester suggester = {.wrong = name};
    for (const char *const *preset = style_presets(load->arena); *preset; preset++) {
        if (strcasecmp(*preset, name) == 0) {
            return arena_format(load->arena, "%s/%s" PRESET_EXTENSION, file_find_bundled("styles", load->arena),
                                *preset);
        }
        suggest_offer(&suggester, *preset);
    }
    struct stat status;
    if (strpbrk(name, "./") || stat(name, &status) == 0) {
        return name;
    }
    suggest_offer(&suggester, "none");
    suggest_error(&suggester, load->diag, NO_PLACE, "style");
    return NULL;
}

bool style_read(Style *style, const char *name_or_path, Load *load) {
    if (strcasecmp(name_or_path, "none") == 0) {
        return true;
    }
    const char *found = find_style(name_or_path, load);
    const char *path = found ? finder_find_input(&load->finder, found) : NULL;
    const SourceFile *file = path ? file_read_text(path, load->arena, load->diag, NO_PLACE) : NULL;
    size_t earlier = style->stages.count;
    return file && style_parse(style, file, path_folder(path, load->arena), load) &&
           (style->stages.count > earlier ||
            diag_error(load->diag, PLACE_FILE(path),
                       "this style is empty: it has no Stylize line. For no style, use --style none"));
}

static bool bind_stage(Stage *stage, Load *load) {
    if (!registry_bind(&stage_registry, stage->type->info.name, &stage->params, load->arena, load->diag)) {
        return false;
    }
    stage->needs_guides = stage->type->needs_guides || stage_is_limited(stage);
    Load beside = *load;
    beside.finder.folder = stage->folder ? stage->folder : load->finder.folder;
    return !stage->type->prepare || stage->type->prepare(stage, &beside);
}

bool style_bind(Style *style, Load *load) {
    size_t kept = 0;
    for (size_t i = 0; i < style->stages.count; i++) {
        Stage *stage = &style->stages.items[i];
        if (!bind_stage(stage, load)) {
            return false;
        }
        if (params_bool(&stage->params, "enabled")) {
            style->stages.items[kept++] = *stage;
        }
    }
    style->stages.count = kept;
    return true;
}

GuideParts style_guides_read(const Style *style) {
    GuideParts parts = 0;
    for (size_t i = 0; i < style->stages.count; i++) {
        const Stage *stage = &style->stages.items[i];
        parts |= stage->needs_guides ? GUIDES_SURFACES | stage->type->also_reads : 0;
    }
    return parts;
}

bool style_has_stage(const Style *style, const char *name) {
    for (size_t i = 0; i < style->stages.count; i++) {
        if (strcmp(style->stages.items[i].type->info.name, name) == 0) {
            return true;
        }
    }
    return false;
}

static const Stage *stage_lacking_guides(const Style *style, const GuidedPicture *guided) {
    for (size_t i = 0; i < style->stages.count && !has_guides(guided); i++) {
        const Stage *stage = &style->stages.items[i];
        if (stage->needs_guides && !params_bool(&stage->params, "optional")) {
            return stage;
        }
    }
    return NULL;
}

bool style_suits(const Style *style, const GuidedPicture *guided) {
    return !stage_lacking_guides(style, guided);
}

bool style_apply(const Style *style, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                 Image *result, Strokes *strokes) {
    const Stage *lacking = stage_lacking_guides(style, guided);
    if (lacking) {
        return diag_error(diag, lacking->params.place,
                          "this '%s' stage needs to know the surfaces behind the picture, and '%s' has no guides; "
                          "save them with `shoal render SCENE --guides -o FILE.exr`",
                          lacking->type->info.name, name);
    }
    Arena *scratch = arena_create(arena);
    Canvas canvas = canvas_create(guided, scratch);
    canvas.collected = strokes;
    for (size_t i = 0; i < style->stages.count; i++) {
        if (canvas.guides || !style->stages.items[i].needs_guides) {
            stage_run(&style->stages.items[i], &canvas, scratch);
        }
    }
    *result = image_create(arena, canvas.raster.width, canvas.raster.height, canvas.alpha ? 4 : 3);
#pragma omp parallel for
    for (size_t i = 0; i < image_area(result); i++) {
        vec3_store(result->pixels + result->channels * i, canvas.raster.pixels[i]);
        if (canvas.alpha) {
            result->pixels[4 * i + 3] = canvas.alpha[i];
        }
    }
    arena_destroy(scratch);
    return true;
}
