// formats/quake/scene/shapes.c: Shape "quakemodel" and Shape "quakemap". Both keep the file's own units, with z up.
#include "formats/quake/models/figure.h"
#include "formats/quake/quake.h"
#include "formats/quake/scene/items.h"
#include "formats/quake/scene/map.h"
#include "formats/quake/vfs/locate.h"

typedef struct Opened {
    Assets assets;
    Staging staging;
    GameFile file;
} Opened;

static bool read_replacements(const ShapeRequest *request, Load *load, Staging *staging) {
    const Param *pairs = params_find(request->params, "replace");
    staging->replacement_count = pairs ? pairs->count / 2 : 0;
    staging->replacements = ARENA_ARRAY(load->arena, struct Replacement, staging->replacement_count);
    for (size_t i = 0; i < staging->replacement_count; i++) {
        const char *name = pairs->strings[2 * i + 1];
        if (!request->has_material(request, name)) {
            return diag_error(load->diag, pairs->value_place,
                              "no material is named '%s'; make it with MakeNamedMaterial", name);
        }
        staging->replacements[i] = (struct Replacement){pairs->strings[2 * i], request->dress(request, name, NULL)};
        if (!staging->replacements[i].material) {
            return false;
        }
    }
    return true;
}

static bool open_shape(const ShapeRequest *request, Opened *opened) {
    Load *load = builder_load(request->builder);
    const Params *params = request->params;
    const char *filter = params_string(params, "filter");
    opened->assets = (Assets){.load = load,
                              .game = {.load = load},
                              .to_world = motion_at(&request->setup.to_world, 0),
                              .nearest = filter ? strcmp(filter, "nearest") == 0 : request->options->nearest};
    opened->staging =
        (Staging){.builder = request->builder, .setup = request->setup, .is_plain = opened->assets.nearest};
    if (request->has_default_material) {
        opened->staging.setup.material = NULL;
    }
    const Param *games = params_find(params, "game");
    for (size_t i = 0; games && i < games->count; i++) {
        Lookup game = finder_look_beside(&load->finder, games->strings[i]);
        if (game.outside) {
            return finder_refuse(&load->finder, games->strings[i], game.outside, true, games->value_place);
        }
        if (!game.path) {
            return diag_error(load->diag, games->value_place, "cannot find the game '%s'", games->strings[i]);
        }
        if (!game_add(&opened->assets.game, game.path)) {
            return false;
        }
    }
    return read_replacements(request, load, &opened->staging) &&
           locate_file(params_string(params, "filename"), request->options, params_place(params, "filename"),
                       &opened->assets, &opened->file);
}

static bool add_model(ShapeRequest *request) {
    const Params *params = request->params;
    Opened opened;
    if (!open_shape(request, &opened)) {
        return false;
    }
    opened.staging.setup.is_import = true;
    if (level_recognise(opened.file.bytes)) {
        const Level *box = level_read(&opened.assets, &opened.file);
        return box && items_stage_box(box, &opened.staging);
    }
    FigureChoice choice = {.pose = params_string(params, "pose"),
                           .frame = params_float(params, "frame"),
                           .skin = params_int(params, "skin"),
                           .skin_name = params_string(params, "skinname"),
                           .weapon = params_string(params, "weapon"),
                           .place = params->place};
    const Figure *figure = (locate_is_player(opened.file.name) ? figure_from_player : figure_from_model)(
        &opened.assets, &opened.file, &choice);
    return figure && figure_stage(figure, &opened.staging, true);
}

typedef struct LateMap {
    Opened opened;
    Probe probe;
    MapChoice choice;
} LateMap;

// Where the scene's camera stands, or at each of some of its keys.
static Viewpoints camera_views(const View *view, const Transform *to_world, Arena *arena) {
    enum { MOST = 8 };
    const Motion *motion = &view->camera_to_world;
    size_t keys = (size_t)motion->key_count, count = MAX(MIN(keys, (size_t)MOST), (size_t)1);
    Viewpoints views = {0};
    Transform to_map;
    for (size_t i = 0; i < count && transform_invert(to_world, &to_map); i++) {
        Transform camera = motion_at(motion, count > 1 ? motion->keys[i * (keys - 1) / (count - 1)].time : 0);
        camera = transform_compose(&to_map, &camera);
        ARRAY_PUSH(arena, &views, (Viewpoint){.eye = camera.origin, .angles = angles_toward(camera.z)});
    }
    return views;
}

// The film is exposed for the map's light, unless it says how it is to be or the scene brings a sun or a sky.
static bool stage_late(void *data) {
    LateMap *late = data;
    const Staging *staging = &late->opened.staging;
    Load *load = builder_load(staging->builder);
    View *view = &builder_settings(staging->builder)->view;
    bool has_own_sky = builder_has_infinite_light(staging->builder); // before the map adds its own
    late->choice.views = camera_views(view, &late->opened.assets.to_world, load->arena);
    StagedMap map;
    if (!map_stage(&late->opened.assets, &late->probe, staging, late->choice, &map)) {
        return false;
    }
    Params *film = &view->film_params;
    if (late->choice.light_gain > 0 && !params_given(film, "exposure") && !params_given(film, "iso") &&
        !params_given(film, "scale") && !has_own_sky) {
        params_set_float(film, load->arena, "exposure", -log2f(map.ambient / late->choice.light_gain));
    }
    return true;
}

static bool add_map(ShapeRequest *request) {
    const Params *params = request->params;
    Load *load = builder_load(request->builder);
    if (builder_is_in_object(request->builder)) {
        return diag_error(load->diag, params->place,
                          "a map has lights and instances, so it cannot be inside an object");
    }
    builder_need_right_handed_camera(request->builder);
    LateMap *late = ARENA_NEW(load->arena, LateMap);
    Opened *opened = &late->opened;
    const Level *level = open_shape(request, opened) ? level_read(&opened->assets, &opened->file) : NULL;
    late->choice = (MapChoice){.has_items = params_bool(params, "items"),
                               .has_sky = params_bool(params, "sky"),
                               .light_gain = params_float(params, "light"),
                               .contrast = 1,
                               .air = {params_float(params, "haze"), params_bool(params, "fog")}};
    request->keeps_scratch = true;
    builder_put_off(request->builder, (LateWork){stage_late, late});
    return level && probe_create(level, load->arena, load->diag, &late->probe) &&
           map_choose_materials(&opened->assets, level, params_string(params, "materials"),
                                params_given(params, "materials") ? params_place(params, "materials") : params->place,
                                &opened->staging);
}

// clang-format off
#define SHARED_PARAMS \
    {"filename", PARAM_STRING, .required = true, .doc = "The file, on disk or inside a game."}, \
    {"game", PARAM_STRINGS, .doc = "Game folders and archives; later ones win, and `--game` wins over all."}, \
    {"replace", PARAM_STRINGS, .group = 2, \
     .doc = "Pairs of a texture's name, which may hold `*` and `?`, and the named material to use instead."}, \
    {"filter", PARAM_STRING, .choices = "smooth nearest", .doc = "How textures are enlarged; by default as `--nearest` says."}
// clang-format on

const FileShapeType shape_quakemodel = {
    .info.name = "quakemodel",
    .info.doc =
        "A Quake or Quake III model, or a player by its folder. It wears its own skin unless a material is set.",
    .info.params =
        (const ParamSpec[]){
            SHARED_PARAMS,
            {"frame", PARAM_FLOAT, "0", "The frame, which may lie between two; with a `pose`, how far into that.",
             .max = 1e6f},
            {"pose", PARAM_STRING,
             .doc = "A frame's name; or an animation's, or frames as in `6:11`, which then play as time goes on."},
            {"skin", PARAM_INT, "0", "The skin's number.", .max = 1e6f},
            {"skinname", PARAM_STRING, .doc = "For an MD3: the name of a .skin file, such as `red`."},
            {"weapon", PARAM_STRING, .doc = "For a player: the model in its hand, or `none`."},
            {0},
        },
    .add = add_model,
};

const FileShapeType shape_quakemap = {
    .info.name = "quakemap",
    .info.doc = "A Quake or Quake III map, with its lights and what stands in it.",
    .info.params =
        (const ParamSpec[]){
            SHARED_PARAMS,
            {"items", PARAM_BOOL, "true", "Whether monsters, items and torches are there."},
            {"sky", PARAM_BOOL, "true", "Whether it has its own sky and sun. If not, the scene's shine in."},
            {"light", PARAM_FLOAT, "1", "Multiplies the map's own light; 0 leaves it to the scene.", .max = 1e6f},
            {"fog", PARAM_BOOL, "true", "Whether it has the fog that it asks for."},
            {"haze", PARAM_FLOAT, "0", "How hazy its air is; 1 shows shafts and halos.", .max = 100},
            {"materials", PARAM_STRING, "relief",
             "`guessed` tells metal from stone and wood, as does the name of a file of rules; with `relief` all are "
             "alike."},
            {0},
        },
    .add = add_map,
};
