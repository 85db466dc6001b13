#include "formats/quake/materials/script.h"

#include "formats/quake/bsp/entities.h"
#include "formats/quake/vfs/words.h"

// Skips to the end of the block that has just been opened. False if it has none.
static bool skip_block(Words *words) {
    for (int depth = 1; depth > 0;) {
        Word word = words_next(words);
        if (!word.text) {
            return false;
        }
        depth += word_is(word, "{") - word_is(word, "}");
    }
    return true;
}

// Notes where each shader's text starts. The first of a name in a file wins, and the last file. Like ioquake3, this
// leaves out a whole file if a brace is missing.
static void index_file(Assets *assets, const GameFile *file) {
    Arena *arena = assets->load->arena;
    Map bodies = {0};
    Words words = words_open(file->bytes);
    Word name = {""};
    for (Word word = words_next(&words); word.text; word = words_next(&words)) {
        if (!word_is(word, "{")) {
            name = word;
            continue;
        }
        const char *key =
            words_without_extension(words_plain_name(arena_string(arena, name.text, name.length), arena), arena);
        if (!map_get(&bodies, key)) {
            map_put(&bodies, arena, key, arena_copy(arena, &words, sizeof words));
        }
        if (!skip_block(&words)) {
            diag_warning(assets->load->diag, PLACE_FILE(file->shown),
                         "the shader '%.80s' has no closing brace, so this file is left out, as in the game", key);
            return;
        }
        name = (Word){""};
    }
    for (size_t i = 0; i < bodies.entries.count; i++) {
        map_put(&assets->scripts, arena, bodies.entries.items[i].name, bodies.entries.items[i].value);
    }
}

static void index_scripts(Assets *assets) {
    assets->has_read_scripts = true;
    Names names = game_list_shallow(&assets->game, "scripts", ".shader");
    for (size_t i = 0; i < names.count; i++) {
        GameFile file;
        if (game_read(&assets->game, names.items[i], NO_PLACE, &file)) {
            index_file(assets, &file);
        }
    }
}

// A keyword's arguments: the rest of its line, up to any brace, without parentheses.
typedef ScriptMove Arguments;

static Arguments read_arguments(Words *words) {
    Arguments arguments = {0};
    for (size_t count = 0;;) {
        Words before = *words;
        Word word = words_next_on_line(words);
        if (!word.text || word_is(word, "{") || word_is(word, "}")) {
            *words = before;
            return arguments;
        }
        if (count < COUNT_OF(arguments.words) && !word_is(word, "(") && !word_is(word, ")")) {
            arguments.words[count++] = word;
        }
    }
}

static void add_move(ScriptMove *moves, int *count, const Word *arguments) {
    if (*count < MOST_MOVES) {
        memcpy(moves[(*count)++].words, arguments, sizeof moves->words);
    }
}

static Vec3 three_numbers(const Word *words) {
    return vec3(word_number(words[0]), word_number(words[1]), word_number(words[2]));
}

static const char *file_name(Word word, Arena *arena) {
    return word.text && !word_is(word, "-") ? arena_string(arena, word.text, word.length) : NULL;
}

// As in the game, a word that it does not know is GL_ONE.
static Factor factor_of(Word word, bool is_own) {
    static const struct {
        const char *word;
        Factor own, under;
    } factors[] = {{"gl_zero", BY_ZERO, BY_ZERO},
                   {"gl_src_color", BY_ONE, BY_COLOR},
                   {"gl_one_minus_src_color", BY_ONE, BY_INVERSE_COLOR},
                   {"gl_dst_color", BY_UNDER, BY_ONE},
                   {"gl_one_minus_dst_color", BY_INVERSE_UNDER, BY_ONE},
                   {"gl_src_alpha", BY_ALPHA, BY_ALPHA},
                   {"gl_one_minus_src_alpha", BY_INVERSE_ALPHA, BY_INVERSE_ALPHA},
                   {"gl_one_minus_dst_alpha", BY_ZERO, BY_ZERO},
                   {"gl_src_alpha_saturate", BY_ZERO, BY_ONE}};
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (word_is(word, factors[i].word)) {
            return is_own ? factors[i].own : factors[i].under;
        }
    }
    return BY_ONE;
}

static void read_blend(const Word *arguments, ScriptStage *stage) {
    bool is_filter = word_is(arguments[0], "filter"), is_blend = word_is(arguments[0], "blend");
    Factor own = is_filter ? BY_UNDER : is_blend ? BY_ALPHA : factor_of(arguments[0], true);
    Factor under = is_filter ? BY_ZERO : is_blend ? BY_INVERSE_ALPHA : factor_of(arguments[1], false);
    stage->own_factor = own;
    stage->under_factor = under;
    stage->adds_by_alpha = own == BY_ALPHA;
    stage->blend = BLEND_OTHER;
    if (own == BY_ONE && under == BY_ZERO) {
        stage->blend = BLEND_REPLACE;
    } else if ((own == BY_ONE || own == BY_ALPHA) && (under == BY_ONE || under == BY_INVERSE_ALPHA)) {
        stage->blend = under == BY_ONE ? BLEND_ADD : BLEND_ALPHA;
    } else if ((own == BY_UNDER && under == BY_ZERO) || (own == BY_ZERO && under == BY_COLOR)) {
        stage->blend = BLEND_MULTIPLY;
    } else if (own == BY_INVERSE_ALPHA && under == BY_ALPHA) {
        stage->blend = BLEND_UNDER;
    }
}

// The mean of `wave FUNCTION BASE AMPLITUDE ...`, given from the function on.
static float wave_mean(const Word *words) {
    bool is_one_sided = word_is(words[0], "sawtooth") || word_is(words[0], "inversesawtooth");
    float amplitude = word_number(words[2]);
    float middle = word_number(words[1]) + (is_one_sided ? amplitude / 2 : 0);
    float swing = is_one_sided ? amplitude / 3 : amplitude * 0.7f;
    return (saturate(middle - swing) + saturate(middle) + saturate(middle + swing)) / 3;
}

static void read_generator(Word key, const Word *arguments, ScriptStage *stage) {
    bool is_constant = word_is(arguments[0], "const");
    bool is_wave = word_is(arguments[0], "wave");
    if (word_is(key, "alphagen")) {
        stage->alpha = is_constant ? saturate(word_number(arguments[1])) : stage->alpha;
        stage->alpha = is_wave ? wave_mean(arguments + 1) : stage->alpha;
        stage->alpha_by_vertex = word_is(arguments[0], "vertex");
        stage->alpha_by_highlight = word_is(arguments[0], "lightingspecular");
        stage->alpha_by_distance = word_is(arguments[0], "portal");
        return;
    }
    stage->tint = is_constant ? vec3_clamp(three_numbers(arguments + 1), 0, 1) : stage->tint;
    stage->tint = is_wave ? vec3_splat(wave_mean(arguments + 1)) : stage->tint;
    stage->is_lit = word_is(arguments[0], "vertex") || word_is(arguments[0], "exactvertex") ||
                    word_is(arguments[0], "lightingdiffuse");
}

static void read_stage_line(Word key, const Word *arguments, ScriptStage *stage, Arena *arena) {
    if (word_is(key, "map") || word_is(key, "clampmap") || word_is(key, "animmap")) {
        Word name = arguments[word_is(key, "animmap")];
        stage->is_lightmap = word_is(name, "$lightmap");
        stage->is_clamped = word_is(key, "clampmap");
        stage->images[0] = name.text && (*name.text == '$' || *name.text == '*') ? NULL : file_name(name, arena);
        stage->images_a_second = word_is(key, "animmap") ? word_number(arguments[0]) : 0;
        for (int i = 1; i < MOST_STAGE_IMAGES; i++) {
            stage->images[i] = stage->images_a_second > 1e-6f ? file_name(arguments[i + 1], arena) : NULL;
        }
    } else if (word_is(key, "blendfunc")) {
        read_blend(arguments, stage);
    } else if (word_is(key, "alphafunc")) {
        stage->alpha_test = word_is(arguments[0], "lt128") ? -0.5f : 0.5f;
        stage->alpha_test = word_is(arguments[0], "gt0") ? 0.1f : stage->alpha_test;
    } else if (word_is(key, "rgbgen") || word_is(key, "alphagen")) {
        read_generator(key, arguments, stage);
    } else if (word_is(key, "tcgen")) {
        stage->is_reflection = word_is(arguments[0], "environment");
        stage->is_lightmap |= word_is(arguments[0], "lightmap");
        if (word_is(arguments[0], "vector")) {
            add_move(stage->moves, &stage->move_count, arguments);
        }
    } else if (word_is(key, "tcmod")) {
        add_move(stage->moves, &stage->move_count, arguments);
    } else if (word_is(key, "detail")) {
        stage->is_detail = true;
    }
}

static void read_stage(Words *words, Script *script, Arena *arena) {
    ScriptStage stage = {.alpha = 1, .tint = vec3_splat(1)};
    for (Word key = words_next(words); key.text && !word_is(key, "}"); key = words_next(words)) {
        Arguments arguments = read_arguments(words);
        read_stage_line(key, arguments.words, &stage, arena);
    }
    bool shows_by_alpha = stage.blend == BLEND_ALPHA || (stage.blend == BLEND_ADD && stage.adds_by_alpha);
    stage.is_detail |= stage.alpha_by_highlight && shows_by_alpha; // a painted highlight
    if (script->stage_count < MOST_STAGES) {
        script->stages[script->stage_count++] = stage;
    }
}

static void read_surface_parameter(Word word, Script *script) {
    script->is_lava |= word_is(word, "lava");
    script->is_fog |= word_is(word, "fog");
    script->is_unlit |= word_is(word, "nolightmap");
    if (word_is(word, "sky")) {
        script->kind = DESCRIPTION_SKY;
    } else if (word_is(word, "slime")) {
        script->kind = DESCRIPTION_SLIME;
    } else if (word_is(word, "water") && script->kind == DESCRIPTION_SOLID) {
        script->kind = DESCRIPTION_WATER;
    } else if (word_is(word, "nodraw") && script->kind == DESCRIPTION_SOLID) {
        script->kind = DESCRIPTION_HIDDEN;
    }
}

// RED GREEN BLUE INTENSITY AZIMUTH ELEVATION [DEVIANCE]
static MapSun sun_of(const Word *arguments) {
    const float displayed_as_one = 90;
    Vec3 angles = vec3(-word_number(arguments[5]), word_number(arguments[4]), 0);
    return (MapSun){
        .direction = angles_to_transform(angles, vec3_splat(0)).x,
        .hue = color_hue(light_from_display(vec3_max(three_numbers(arguments), vec3_splat(0))), vec3_splat(1)),
        .brightness = light_from_display(vec3_splat(clampf(word_number(arguments[3]) / displayed_as_one, 0, 2)))[0],
        .angle = 2 * word_number(arguments[6]),
    };
}

static void read_line(Word key, const Word *arguments, Script *script, Arena *arena) {
    if (word_is(key, "surfaceparm")) {
        read_surface_parameter(arguments[0], script);
    } else if (word_is(key, "skyparms")) {
        script->kind = DESCRIPTION_SKY;
        script->sky_box = file_name(arguments[0], arena);
    } else if (word_is(key, "q3map_surfacelight") || word_is(key, "q3map_skylight")) {
        script->surface_light = maxf(word_number(arguments[0]), script->surface_light);
    } else if (word_is(key, "q3map_lightimage")) {
        script->light_image = file_name(arguments[0], arena);
    } else if (word_is(key, "qer_editorimage")) {
        script->editor_image = file_name(arguments[0], arena);
    } else if (word_is(key, "q3map_sun") || word_is(key, "q3map_sunext")) {
        MapSun sun = sun_of(arguments);
        script->sun = sun.brightness > script->sun.brightness ? sun : script->sun;
    } else if (word_is(key, "fogparms")) {
        script->fog = vec3_clamp(three_numbers(arguments), 0, 1);
        script->fog[3] = maxf(word_number(arguments[3]), 1);
    } else if (word_is(key, "deformvertexes")) {
        add_move(script->deforms, &script->deform_count, arguments);
    } else if (word_is(key, "polygonoffset")) {
        script->is_decal = true;
    } else if (word_is(key, "portal") || (word_is(key, "sort") && word_is(arguments[0], "portal"))) {
        script->is_portal = true;
    }
}

bool script_find(Assets *assets, const char *name, Script *script) {
    if (!assets->has_read_scripts) {
        index_scripts(assets);
    }
    const Words *body = map_get(&assets->scripts, name);
    if (!body) {
        return false;
    }
    *script = (Script){0};
    Words words = *body;
    for (Word key = words_next(&words); key.text && !word_is(key, "}"); key = words_next(&words)) {
        if (word_is(key, "{")) {
            read_stage(&words, script, assets->load->arena);
        } else {
            Arguments arguments = read_arguments(&words);
            read_line(key, arguments.words, script, assets->load->arena);
        }
    }
    return true;
}
