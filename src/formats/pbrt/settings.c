// The directives before WorldBegin: camera, film, sampler and their like.
#include "formats/pbrt/parser.h"

#include "formats/pbrt/upgrade.h"

static const ParamSpec sampler_params[] = {
    {"pixelsamples", PARAM_INT, "16", .min = 1, .max = INFINITY, .doc = "Samples a pixel."},
    {"xsamples", PARAM_INT, "4", .min = 1, .max = 1 << 15, .doc = "For `stratified`, samples across a pixel."},
    {"ysamples", PARAM_INT, "4", .min = 1, .max = 1 << 15, .doc = "For `stratified`, samples down a pixel."},
    {"seed", PARAM_INT, .doc = "Chooses the noise."},
    {"randomization", PARAM_STRING},
    {"jitter", PARAM_BOOL},
    {"dimensions", PARAM_INT},
    {"samplepixelcenter", PARAM_BOOL},
    {"minsamples", PARAM_INT},
    {"maxsamples", PARAM_INT},
    {0},
};

static const ParamSpec option_params[] = {
    {"seed", PARAM_INT, .doc = "Chooses the noise."},
    {"disablepixeljitter", PARAM_BOOL},
    {"disabletexturefiltering", PARAM_BOOL},
    {"disablewavelengthjitter", PARAM_BOOL},
    {"displacementedgescale", PARAM_FLOAT},
    {"forcediffuse", PARAM_BOOL},
    {"msereferenceimage", PARAM_STRING},
    {"msereferenceout", PARAM_STRING},
    {"pixelstats", PARAM_BOOL},
    {"rendercoordsys", PARAM_STRING},
    {"wavefront", PARAM_BOOL},
    {0},
};

bool directive_camera(Parser *parser) {
    Motion64 to_camera = current_motion(parser);
    if (!motion64_invert(&to_camera, parser->arena, &parser->camera_to_world)) {
        return diag_error(parser->diag, parser->directive, "the camera's transform flattens space, and has no inverse");
    }
    name_coordinate_system(parser, "camera", parser->camera_to_world);
    parser->camera_medium = parser->state.outside;
    return read_described(parser, "a camera's type", parser->arena, &parser->camera);
}

bool directive_film(Parser *parser) {
    if (!read_described(parser, "a film's type", parser->arena, &parser->film)) {
        return false;
    }
    if (parser->options->dialect == DIALECT_DETECT) {
        parser->dialect = strcmp(parser->film.type.text, "image") == 0 ? DIALECT_V3 : DIALECT_V4;
    }
    return true;
}

bool directive_pixel_filter(Parser *parser) {
    return read_described(parser, "a filter's type", parser->arena, &parser->filter);
}

bool directive_sampler(Parser *parser) {
    return read_described(parser, "a sampler's type", parser->arena, &parser->sampler);
}

bool directive_integrator(Parser *parser) {
    return read_described(parser, "an integrator's type", parser->arena, &parser->integrator);
}

bool directive_without_effect(Parser *parser) {
    Described ignored;
    return read_described(parser, "a type", parser->arena, &ignored);
}

bool directive_option(Parser *parser) {
    Params params = {.place = parser->directive};
    if (!read_params(parser, parser->arena, &params) ||
        !params_bind(&params, option_params, "Option", parser->arena, parser->diag)) {
        return false;
    }
    static const char *const change_the_picture[] = {"disablepixeljitter", "disabletexturefiltering", "forcediffuse",
                                                     "displacementedgescale"};
    for (size_t i = 0; i < COUNT_OF(change_the_picture); i++) {
        const Param *option = params_find(&params, change_the_picture[i]);
        if (option && (option->type == TYPE_BOOL ? option->integers[0] : option->floats[0] != 1) &&
            !load_stand_in(parser->load, option->name_place,
                           arena_format(parser->arena, "with the option '%s'", option->name), "it has no effect")) {
            return false;
        }
    }
    if (params_given(&params, "seed")) {
        builder_settings(parser->builder)->seed = params_int(&params, "seed");
    }
    return true;
}

bool directive_stylize(Parser *parser) {
    Described stage;
    if (!read_described(parser, "a stage's name", parser->arena, &stage)) {
        return false;
    }
    ARRAY_PUSH(parser->arena, &builder_settings(parser->builder)->style, (StyleLine){stage.type.text, stage.params});
    return true;
}

bool directive_world_begin(Parser *parser) {
    if (parser->world_begun) {
        return diag_error(parser->diag, parser->directive, "a scene has only one WorldBegin");
    }
    if (!parser->camera_medium.text && parser->state.outside.text && !parser->camera.type.text) {
        parser->camera_medium = parser->state.outside;
    }
    parser->world_begun = true;
    choose_origin(parser);
    Motion64 identity = motion64_still(transform64_from(transform_identity()));
    parser->state.placement = placement_from_motion(identity);
    name_coordinate_system(parser, "world", identity);
    return make_early_media(parser);
}

bool directive_world_end(Parser *parser) {
    return parser->world_begun || diag_error(parser->diag, parser->directive, "WorldEnd has no WorldBegin");
}

// Shoal's own sampler serves all but the one that has no pattern.
static bool apply_sampler(Parser *parser, Settings *settings) {
    Params *params = &parser->sampler.params;
    if (!params_bind(params, sampler_params, "the sampler", parser->arena, parser->diag)) {
        return false;
    }
    const char *type = parser->sampler.type.text;
    settings->is_unstratified = strcmp(type, "independent") == 0 || strcmp(type, "random") == 0;
    bool is_grid = params_given(params, "xsamples") || params_given(params, "ysamples");
    settings->samples =
        is_grid ? params_int(params, "xsamples") * params_int(params, "ysamples") : params_int(params, "pixelsamples");
    if (params_given(params, "seed")) {
        settings->seed = params_int(params, "seed");
    }
    return true;
}

// The view keeps the list, so it must outlive the parser.
static Params *lasting_params(const Parser *parser, const Described *described) {
    return arena_copy(parser->arena, &described->params, sizeof(Params));
}

bool finish_settings(Parser *parser) {
    Settings *settings = builder_settings(parser->builder);
    View *view = &settings->view;
    Load *load = parser->load;
    upgrade_settings(parser);
    const char *camera = parser->camera.type.text;
    const char *film = parser->film.type.text;
    const char *filter = parser->filter.type.text;
    const char *integrator = parser->integrator.type.text;
    Motion camera_to_world = motion64_about(&parser->camera_to_world, vec3_splat(0), settings->origin, parser->arena);
    if (parser->dialect == DIALECT_V3 && (parser->state.outside.text || parser->camera_medium.text)) {
        parser->camera_medium = parser->state.outside; // pbrt-v3 makes its camera last
    }
    view->up = parser->camera_up;
    view->states_medium = parser->camera_medium.place.file != NULL;
    return (!film || view_set_film(view, load, film, lasting_params(parser, &parser->film))) &&
           (!filter || view_set_filter(view, load, filter, lasting_params(parser, &parser->filter))) &&
           (!camera || view_set_camera(view, load, camera, lasting_params(parser, &parser->camera), camera_to_world)) &&
           find_medium(parser, parser->camera_medium, &view->medium) &&
           (!parser->sampler.type.text || apply_sampler(parser, settings)) &&
           (!integrator ||
            settings_set_integrator(settings, load, integrator, lasting_params(parser, &parser->integrator)));
}
