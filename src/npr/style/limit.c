// Matches the names in a stage's `materials` and `except`.
#include "npr/style/stage.h"

#include "base/map.h"
#include "base/suggest.h"
#include "base/text.h"

#include <fnmatch.h>

enum { NAMES = 3, MOST_LISTED = 60 };

bool stage_is_limited(const Stage *stage) {
    return params_find(&stage->params, "materials") || params_find(&stage->params, "except");
}

static const char *name_of(const GuideMaterial *material, int which) {
    return (const char *[NAMES]){material->instance, material->shape, material->name}[which];
}

// A set of Choice.
static unsigned match(const char *pattern, const GuideMaterial *material) {
    for (int i = 0; i < NAMES; i++) {
        const char *name = name_of(material, i);
        if ((*name || i == NAMES - 1) && (strcmp(pattern, name) == 0 || fnmatch(pattern, name, FNM_CASEFOLD) == 0)) {
            return CHOSEN_SEEN | CHOSEN_VIA;
        }
    }
    if (strcasecmp(pattern, material->group) != 0) {
        return 0;
    }
    return strcmp(material->group, "water") == 0 ? CHOSEN_SEEN | CHOSEN_VIA : CHOSEN_SEEN;
}

static unsigned match_any(const Param *patterns, const GuideMaterial *material) {
    unsigned choice = 0;
    for (size_t i = 0; patterns && i < patterns->count; i++) {
        choice |= match(patterns->strings[i], material);
    }
    return choice;
}

const uint8_t *stage_choose(const Stage *stage, const Guides *guides, Arena *arena) {
    const Param *wanted = params_find(&stage->params, "materials");
    const Param *unwanted = params_find(&stage->params, "except");
    uint8_t *chosen = ARENA_ARRAY(arena, uint8_t, guides->material_count);
    for (size_t i = 0; i < guides->material_count; i++) {
        const GuideMaterial *material = &guides->materials[i];
        chosen[i] = (wanted ? match_any(wanted, material) : CHOSEN_SEEN) | match_any(unwanted, material) * REFUSED_SEEN;
    }
    chosen[GUIDE_BACKGROUND] &= CHOSEN_SEEN | REFUSED_SEEN; // as a `via` it means no window at all
    return chosen;
}

static bool is_known(const char *pattern, const Guides *guides) {
    static const char *const groups[] = {"model", "wall", "water", "background"};
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        is_found |= strcasecmp(pattern, groups[i]) == 0;
    }
    for (size_t i = 0; i < guides->material_count && !is_found; i++) {
        is_found = match(pattern, &guides->materials[i]);
    }
    return is_found;
}

static const char *describe_miss(const char *pattern, const Guides *guides, Arena *arena) {
    Map seen = {0};
    Text names = text_start(arena);
    Suggester suggester = {.wrong = pattern};
    for (int which = 0; which < NAMES; which++) {
        for (size_t i = GUIDE_BACKGROUND + 1; i < guides->material_count; i++) {
            const char *name = name_of(&guides->materials[i], which);
            if (*name && !map_get(&seen, name)) {
                map_put(&seen, arena, name, &seen);
                suggest_offer(&suggester, name);
                text_add(&names, seen.entries.count <= MOST_LISTED ? arena_format(arena, "%.60s, ", name) : "");
            }
        }
    }
    if (seen.entries.count > MOST_LISTED) {
        text_format(&names, "%zu more, ", seen.entries.count - MOST_LISTED);
    }
    return arena_format(arena, "nothing is named '%.60s'%s There are: %smodel, wall, water, background", pattern,
                        suggest_is_near(&suggester) ? suggest_hint(&suggester) : ".", names.chars);
}

bool stage_check_names(const Stage *stage, const Guides *guides, Arena *arena, Diag *diag) {
    bool is_strict = stage->type == &stage_shot && params_bool(&stage->params, "strict");
    for (int side = 0; side < 2; side++) {
        const Param *patterns = params_find(&stage->params, side ? "except" : "materials");
        for (size_t i = 0; patterns && i < patterns->count; i++) {
            if (is_known(patterns->strings[i], guides)) {
                continue;
            }
            const char *message = describe_miss(patterns->strings[i], guides, arena);
            if (is_strict) {
                return diag_error(diag, NO_PLACE, "%s", message);
            }
            diag_warning(diag, patterns->value_place, "%s", message);
        }
    }
    return true;
}
