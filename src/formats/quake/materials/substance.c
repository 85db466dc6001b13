#include "formats/quake/materials/substance.h"

#include "base/suggest.h"
#include "formats/quake/vfs/words.h"

#include <fnmatch.h>
#include <strings.h>

typedef struct Kind {
    const char *name;
    Substance substance;
    const char *hints; // parts of textures' names, each followed by a space
} Kind;

// Of the hints that a name holds, the first kind's wins.
enum { GLASS, SLIME, WOOD, EARTH, METAL, TILE, STONE, KINDS };
static const Kind KIND_LIST[KINDS] = {
    [GLASS] = {"glass", {0.03f, 0.07f, 0, 0.15f}, "glas window screen scrn monitor crystal ice_ "},
    [SLIME] = {"slime", {0.09f, 0.06f, 0, 1.2f}, "slime goo flesh meat gut blood skin organ swamp wet tongue intest "},
    [WOOD] = {"wood", {0.3f, 0.025f, 0, 0.7f}, "wood plank crate board_ barrel book shelf "},
    [EARTH] = {"earth",
               {0.8f, 0, 0, 1.4f},
               "dirt grass gras gravel sand mud ground moss terrain snow cloth banner carpet "},
    [METAL] = {"metal",
               {0.2f, 0.04f, 0.7f, 0.7f},
               "met iron steel rust chrome copp cop1 cop2 cop3 bronze brass gold grate pipe rivet riv tech tek comp "
               "plat_ plat1 plate lift support base_ clang chain tlight ecop twall "},
    [TILE] = {"tile", {0.13f, 0.045f, 0, 0.7f}, "marb tile floor flr flor "},
    [STONE] = {"stone",
               {0.38f, 0.022f, 0, 1.25f},
               "brick brk ston rock block blok wall city church conc csl column arch step stp cobb "},
};

static bool has_hint(const char *name, const Kind *kind) {
    for (const char *hint = kind->hints; *hint; hint = strchr(hint, ' ') + 1) {
        if (memmem(name, strlen(name), hint, strcspn(hint, " "))) {
            return true;
        }
    }
    return false;
}

// Brown with a grain is wood, a strong green is slime, and a cold grey is metal.
static const Kind *guess_by_texels(const MaterialDescription *description) {
    Vec3 hue = description->mean_color / maxf(vec3_largest(description->mean_color), 1e-6f);
    if (hue[0] == 1 && hue[2] < 0.5f && hue[1] > 0.3f && description->grain > 0.35f) {
        return &KIND_LIST[WOOD];
    }
    if (hue[1] == 1 && maxf(hue[0], hue[2]) < 0.5f) {
        return &KIND_LIST[SLIME];
    }
    return &KIND_LIST[hue[2] == 1 && hue[0] > 0.55f && hue[0] < 0.95f ? METAL : STONE];
}

// The texture's own name counts before that of its folder.
static const Kind *guess(const MaterialDescription *description) {
    const char *const names[] = {words_last_name(description->name), description->name};
    for (size_t i = 0; i < COUNT_OF(names) * KINDS; i++) {
        if (has_hint(names[i / KINDS], &KIND_LIST[i % KINDS])) {
            return &KIND_LIST[i % KINDS];
        }
    }
    return guess_by_texels(description);
}

static float changed(float value, float change) {
    return change < 0 ? value : change;
}

Substance substance_of(const MaterialDescription *description, const Rules *rules) {
    Substance substance = guess(description)->substance;
    for (size_t i = 0; i < rules->count; i++) {
        const Rule *rule = &rules->items[i];
        if (strcasecmp(rule->pattern, description->name) == 0 ||
            fnmatch(rule->pattern, description->name, FNM_CASEFOLD) == 0 ||
            fnmatch(rule->pattern, words_last_name(description->name), FNM_CASEFOLD) == 0) {
            Substance base = rule->kind ? *rule->kind : substance, change = rule->changes;
            substance = (Substance){changed(base.roughness, change.roughness), changed(base.gloss, change.gloss),
                                    changed(base.metalness, change.metalness), changed(base.relief, change.relief)};
        }
    }
    return substance;
}

typedef struct Line {
    const SourceFile *file;
    size_t at, end;
} Line;

// Of no length at the end of the line.
static Place next_word(Line *line) {
    const char *text = line->file->text;
    line->at += strspn(text + line->at, " \t=,");
    Place word = {line->file, line->at,
                  line->at < line->end ? MIN(strcspn(text + line->at, " \t=,"), line->end - line->at) : 0};
    line->at += word.length;
    return word;
}

static bool read_setting(Line *line, Place word, Rule *rule, Load *load) {
    static const char *const names[] = {"roughness", "gloss", "metalness", "relief"};
    float *const fields[] = {&rule->changes.roughness, &rule->changes.gloss, &rule->changes.metalness,
                             &rule->changes.relief};
    Suggester suggester = {.wrong = arena_string(load->arena, word.file->text + word.offset, word.length)};
    for (int i = 0; i < KINDS; i++) {
        suggest_offer(&suggester, KIND_LIST[i].name);
        if (strcasecmp(suggester.wrong, KIND_LIST[i].name) == 0) {
            rule->kind = &KIND_LIST[i].substance;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggest_offer(&suggester, names[i]);
        if (strcasecmp(suggester.wrong, names[i]) == 0) {
            Place value = next_word(line);
            double number = -1, most = fields[i] == &rule->changes.relief ? 100 : 1;
            bool is_sound =
                number_parse(value.file->text + value.offset, value.length, &number) && number >= 0 && number <= most;
            *fields[i] = (float)number;
            return is_sound || diag_error(load->diag, value.length ? value : word, "'%s' needs a number from 0 to %g",
                                          names[i], most);
        }
    }
    return suggest_error(&suggester, load->diag, word, "material or setting");
}

static bool parse(Rules *rules, const SourceFile *file, Load *load) {
    for (size_t start = 0; start < file->length; start += strcspn(file->text + start, "\r\n") + 1) {
        size_t length = strcspn(file->text + start, "#\r\n");
        const char *comment = memmem(file->text + start, length, "//", 2);
        Line line = {file, start, comment ? (size_t)(comment - file->text) : start + length};
        Place pattern = next_word(&line), word = next_word(&line);
        if (pattern.length == 0) {
            continue;
        }
        if (word.length == 0) {
            return diag_error(load->diag, pattern, "expected a material after this texture, such as metal");
        }
        Rule rule = {
            words_plain_name(arena_string(load->arena, file->text + pattern.offset, pattern.length), load->arena),
            NULL,
            {-1, -1, -1, -1}};
        for (; word.length > 0; word = next_word(&line)) {
            if (!read_setting(&line, word, &rule, load)) {
                return false;
            }
        }
        ARRAY_PUSH(load->arena, rules, rule);
    }
    return true;
}

bool rules_read(Rules *rules, Assets *assets, const char *map, const SourceFile *named) {
    Load *load = assets->load;
    const char *const names[] = {"shoal.materials",
                                 arena_format(load->arena, "%s.materials", words_without_extension(map, load->arena))};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        GameFile file;
        if (game_has(&assets->game, names[i]) &&
            (!game_read_text(&assets->game, names[i], &file) ||
             !parse(rules, source_from_text(file.shown, (const char *)file.bytes.data, load->arena).file, load))) {
            return false;
        }
    }
    return !named || parse(rules, named, load);
}
