#include "formats/input.h"

#include "formats/mesh/model.h"
#include "formats/pbrt/pbrt.h"
#include "formats/quake/quake.h"

#define SPACES " \t\r\n"

const char *input_first_word(Bytes start, Arena *arena) {
    const char *text = (const char *)start.data;

    for (text += strspn(text, SPACES); *text == '#'; text += strspn(text, SPACES)) {
        text += strcspn(text, "\r\n");
    }
    return arena_string(arena, text, strcspn(text, SPACES "\"[#"));
}

// What is neither goes to the scene reader, whose messages point at what is wrong.
static bool load_scene_or_model(const char *name, const InputOptions *options, Builder *builder, InputInfo *info) {
    Load *load = builder_load(builder);
    const char *path = finder_find_input(&load->finder, name);
    if (!path) {
        return false;
    }
    load->finder.folder = path_folder(path, load->arena);
    Bytes start = file_read_start(path, load->arena);
    text_decode(start, load->arena, &start);
    const char *word = input_first_word(start, load->arena);
    if (!pbrt_recognise(word) && !input_refuse_foreign(path, start, load->diag, NO_PLACE)) {
        return false;
    }
    if (!pbrt_recognise(word) && model_recognise(path, start, word)) {
        return model_load_alone(path, options, builder, info);
    }
    return pbrt_load_file(path, options, builder, info);
}

bool input_load(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    quake_grant_games(path, options, builder_load(builder));
    if (quake_recognise(path, options, builder_load(builder)->arena)) {
        return quake_load_alone(path, options, builder, info);
    }
    return load_scene_or_model(path, options, builder, info);
}

bool input_load_text(const char *name, const char *text, const InputOptions *options, Builder *builder,
                     InputInfo *info) {
    Load *load = builder_load(builder);
    quake_grant_games(NULL, options ? options : &(InputOptions){0}, load);
    const SourceFile *source = source_from_text(name, text, load->arena).file;
    inputs_check_bytes(load->finder.inputs, name, (Bytes){(const uint8_t *)source->text, source->length});
    return pbrt_load_source(source, options ? options : &(InputOptions){0}, builder, info ? info : &(InputInfo){0});
}

const char *input_idle_option(const InputOptions *options, const InputInfo *info) {
    if (options->camera && !(info->takes & TAKES_CAMERA)) {
        return "--camera needs a Quake map, or a model that has cameras";
    }
    if (options->flight_count > 0 && !(info->takes & TAKES_FLIGHT)) {
        return "a flight through several cameras needs a Quake map";
    }
    if ((options->materials || options->has_haze) && !(info->takes & TAKES_MOOD)) {
        return "--haze and --materials need a Quake map or demo; in a scene, give them to the \"quakemap\" shape";
    }
    if (options->pose && !(info->takes & TAKES_POSE)) {
        return "--pose needs a Quake model, or a glTF model that has animations; in a scene, give the shape a \"pose\"";
    }
    if (options->has_skin && !(info->takes & TAKES_SKIN)) {
        return "--skin needs a Quake model, or a glTF model that has variants; in a scene, give the shape a \"skin\"";
    }
    return options->turntable_period > 0 && !(info->takes & TAKES_TURNTABLE) ? "--turntable needs a model by itself"
                                                                             : NULL;
}
