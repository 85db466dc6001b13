#include "npr/style/style.h"

#include "base/suggest.h"

#include <dirent.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#define PRESET_EXTENSION ".style"

enum { MOST_INCLUDES = 64 }; // in one style, at any depth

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

static const char *find_preset(const char *name, Suggester *suggester, Arena *arena) {
    for (const char *const *preset = style_presets(arena); *preset; preset++) {
        if (strcasecmp(*preset, name) == 0) {
            return arena_format(arena, "%s/%s" PRESET_EXTENSION, file_find_bundled("styles", arena), *preset);
        }
        suggest_offer(suggester, *preset);
    }
    return NULL;
}

static bool include(Style *style, Token name, const char *folder, Load *load) {
    if (++style->include_count > MOST_INCLUDES) {
        return diag_error(load->diag, name.place,
                          "a style may have at most %d Include lines in all; does it include itself?", MOST_INCLUDES);
    }
    const char *wanted = token_text(name, load->arena);
    Suggester suggester = {.wrong = wanted};
    const char *preset = find_preset(wanted, &suggester, load->arena);
    Finder beside = load->finder;
    beside.folder = folder ? folder : beside.folder;
    if (!preset && !strpbrk(wanted, "./\\") && !finder_look_beside(&beside, wanted).path) {
        return suggest_error(&suggester, load->diag, name.place, "style");
    }
    const char *path = preset ? finder_find_input(&beside, preset) : finder_find(&beside, wanted, name.place);
    const SourceFile *file = path ? file_read_text(path, load->arena, load->diag, name.place) : NULL;
    return file && style_parse(style, file, path_folder(path, load->arena), load);
}

bool style_parse(Style *style, const SourceFile *file, const char *folder, Load *load) {
    Tokens tokens = tokens_open(file, load->diag);
    for (Token word = tokens_next(&tokens); word.kind != TOKEN_END; word = tokens_next(&tokens)) {
        const char *directive = word.kind == TOKEN_WORD ? token_text(word, load->arena) : "";
        bool is_include = strcasecmp(directive, "Include") == 0;
        if (!is_include && strcasecmp(directive, "Stylize") != 0) {
            return refuse_token(word, "Stylize or Include: a style file holds nothing else", load->diag);
        }
        Token name = tokens_next(&tokens);
        if (name.kind != TOKEN_STRING) {
            return refuse_token(name,
                                is_include ? "a preset's or a file's name in quotes"
                                           : "a stage's name in quotes, such as \"lines\"",
                                load->diag);
        }
        Params params = {.place = name.place};
        bool is_read = is_include ? include(style, name, folder, load)
                                  : params_parse(&tokens, load->arena, &params) &&
                                        style_add(style, token_text(name, load->arena), &params, folder, load);
        if (!is_read) {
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
    const char *preset = find_preset(name, &suggester, load->arena);
    if (preset) {
        return preset;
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
        parts |= stage->needs_guides ? GUIDES_SURFACES | stage->type->also_reads | stage->also_reads : 0;
    }
    return parts;
}

const Stage *style_find(const Style *style, const char *name) {
    for (size_t i = style->stages.count; i > 0; i--) {
        if (strcmp(style->stages.items[i - 1].type->info.name, name) == 0) {
            return &style->stages.items[i - 1];
        }
    }
    return NULL;
}
