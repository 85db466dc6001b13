// formats/quake/scene/alone.c: a map, model or game that is the whole input.
#include "formats/mesh/studio.h"
#include "formats/quake/demo/demo.h"
#include "formats/quake/models/skins.h"
#include "formats/quake/quake.h"
#include "formats/quake/scene/items.h"
#include "formats/quake/scene/shot.h"
#include "formats/quake/vfs/locate.h"
#include "formats/quake/vfs/words.h"

static const float STUDIO_SIZE = 256; // a map no larger that has no viewpoint is an item

bool quake_recognise(const char *path, const InputOptions *options, Arena *arena) {
    const char *found = file_find(NULL, path, arena);
    if (!found) {
        return options->game_count > 0 || locate_archive(path, arena);
    }
    if (path_is_folder(found) || locate_is_player(found)) {
        return true;
    }
    Bytes start = file_read_start(found, arena);
    bool is_pak = archive_recognise(start) && (start.data[1] == 'A' || !path_has_extension(found, ".3mf"));
    return is_pak || level_recognise(start) || alias_recognise(start) || path_has_extension(found, ".bsp") ||
           path_has_extension(found, ".dem");
}

static void add_list(InputInfo *info, const char *name, Names names, Arena *arena) {
    if (names.count > 0) {
        ARRAY_PUSH(arena, &info->lists, (InputList){name, {names.items, names.count, names.capacity}});
    }
}

static bool list_game(const char *path, const InputOptions *options, Load *load, InputInfo *info) {
    Game game = {.load = load};
    if (!locate_games(options, &game) || !game_add(&game, path)) {
        return false;
    }
    Names models = game_list(&game, "", ".mdl");
    Names md3s = game_list(&game, "", ".md3");
    for (size_t i = 0; i < md3s.count; i++) {
        ARRAY_PUSH(load->arena, &models, md3s.items[i]);
    }
    Names tables = game_list(&game, "", ".cfg");
    Names players = {0};
    for (size_t i = 0; i < tables.count; i++) {
        if (locate_is_player(tables.items[i])) {
            ARRAY_PUSH(load->arena, &players, path_folder(tables.items[i], load->arena));
        }
    }
    info->format = path_is_folder(path) ? "game folder" : "game archive";
    info->is_listing = true;
    add_list(info, "maps", game_list(&game, "", ".bsp"), load->arena);
    add_list(info, "models", models, load->arena);
    add_list(info, "players", players, load->arena);
    add_list(info, "demos", game_list(&game, "", ".dem"), load->arena);
    return info->lists.count > 0 || diag_error(load->diag, PLACE_FILE(path), "it holds no Quake map or model");
}

static bool enter_studio(Bounds bounds, const InputOptions *options, Staging *staging) {
    StudioSubject subject = {.bounds = bounds_is_empty(bounds) ? (Bounds){.low = vec3_splat(0)} : bounds,
                             .up = vec3(0, 0, 1),
                             .front = vec3(1, 0, 0)};
    return studio_set_up(staging->builder, options, subject, &staging->setup.to_world);
}

static void describe_figure(const Figure *figure, Arena *arena, InputInfo *info) {
    const AliasModel *first = figure->pieces[0].model;
    info->format = first->is_md3 ? "MD3" : first->is_sprite ? "SPR1" : "MDL6";
    info->format = figure->piece_count > 1 ? "MD3 player" : info->format;
    info->bounds = figure_bounds(figure, 0, arena);
    for (const FigurePiece *piece = figure->pieces; piece < figure->pieces + figure->piece_count; piece++) {
        for (int i = 0; i < piece->model->surface_count; i++) {
            info->triangles += piece->model->surfaces[i].mesh->triangle_count;
        }
    }
    ARRAY_PUSH(arena, &info->facts, (InputFact){"frames", first->frame_count});
    ARRAY_PUSH(arena, &info->facts, (InputFact){"skins", skins_count(first, figure->skins)});
    add_list(info, "poses", figure->animations, arena);
    add_list(info, "skin_files", figure->skins, arena);
}

static bool load_figure(Assets *assets, const GameFile *file, const InputOptions *options, Staging *staging,
                        InputInfo *info) {
    Arena *arena = assets->load->arena;
    FigureChoice choice = {.pose = options->pose, .skin = options->skin};
    const Figure *figure =
        (locate_is_player(file->name) ? figure_from_player : figure_from_model)(assets, file, &choice);
    if (!figure) {
        return false;
    }
    describe_figure(figure, arena, info);
    info->takes = TAKES_POSE | TAKES_SKIN | TAKES_TURNTABLE;
    return enter_studio(figure_sweep(figure, arena), options, staging) && figure_stage(figure, staging, true);
}

static void describe_level(const Level *level, const Viewpoints *viewpoints, Arena *arena, InputInfo *info) {
    info->format = level->format;
    info->triangles = level->triangle_count;
    info->bounds = level->bounds;
    size_t lights = 0;
    for (size_t i = 0; i < level->entities.list.count; i++) {
        lights += words_start_with(level->entities.list.items[i].kind, "light");
    }
    ARRAY_PUSH(arena, &info->facts, (InputFact){"faces", (double)level->face_count});
    ARRAY_PUSH(arena, &info->facts, (InputFact){"lights", (double)lights});
    Names cameras = {0};
    for (size_t i = 0; i < viewpoints->count; i++) {
        ARRAY_PUSH(arena, &cameras, viewpoint_describe(&viewpoints->items[i], i, arena));
    }
    add_list(info, "cameras", cameras, arena);
    Names textures = {0};
    for (size_t i = 0; i < level->descriptions.count; i++) {
        if (level->descriptions.items[i] && level->descriptions.items[i]->kind != DESCRIPTION_HIDDEN) {
            ARRAY_PUSH(arena, &textures, level->descriptions.items[i]->name);
        }
    }
    add_list(info, "textures", textures, arena);
}

static bool load_level(Assets *assets, const GameFile *file, const InputOptions *options, Staging *staging,
                       InputInfo *info) {
    Load *load = assets->load;
    const Level *level = level_read(assets, file);
    Probe *probe = ARENA_NEW(load->arena, Probe);
    if (!level || !probe_create(level, load->arena, load->diag, probe)) {
        return false;
    }
    Viewpoints viewpoints = viewpoints_find(probe, load->arena);
    if (viewpoints.count == 0 && bounds_radius(level->bounds) > STUDIO_SIZE) {
        ARRAY_PUSH(load->arena, &viewpoints, viewpoint_invent(probe));
    }
    describe_level(level, &viewpoints, load->arena, info);
    info->takes =
        viewpoints.count == 0 && !options->camera ? TAKES_TURNTABLE : TAKES_CAMERA | TAKES_FLIGHT | TAKES_MOOD;
    if (viewpoints.count == 0 && !options->camera) {
        return enter_studio(level->bounds, options, staging) && items_stage_box(level, staging);
    }
    return shot_of_map(assets, probe, &viewpoints, options, staging);
}

static bool load_demo(Assets *assets, const GameFile *file, const InputOptions *options, Staging *staging,
                      InputInfo *info) {
    Load *load = assets->load;
    const Demo *demo = demo_read(file, load->arena, load->diag);
    if (!demo) {
        return false;
    }
    const char *name = demo->models.items[DEMO_WORLD];
    if (!game_has(&assets->game, name)) {
        return diag_error(load->diag, PLACE_FILE(file->shown),
                          "it plays on %s, which is not in the game's files; name its game with --game", name);
    }
    GameFile map;
    const Level *level = game_read(&assets->game, name, NO_PLACE, &map) ? level_read(assets, &map) : NULL;
    Probe *probe = ARENA_NEW(load->arena, Probe);
    if (!level || !probe_create(level, load->arena, load->diag, probe)) {
        return false;
    }
    describe_level(level, &(Viewpoints){0}, load->arena, info);
    info->format = arena_format(load->arena, "demo of protocol %d, on %s", demo->protocol, name);
    info->takes = TAKES_MOOD;
    ARRAY_PUSH(load->arena, &info->facts, (InputFact){"seconds", roundf(100 * demo_duration(demo)) / 100.0});
    return shot_of_demo(assets, probe, demo, options, staging);
}

static bool is_whole_game(const char *path, Arena *arena) {
    if (path_is_folder(path)) {
        return !file_find(path, "animation.cfg", arena);
    }
    return archive_recognise(file_read_start(path, arena));
}

void quake_grant_games(const char *path, const InputOptions *options, Load *load) {
    for (size_t i = 0; i < options->game_count; i++) {
        game_grant(load, options->games[i]);
    }
    const char *found = path ? file_find(NULL, path, load->arena) : NULL;
    const char *input = found || !path ? found : locate_archive(path, load->arena);
    if (input && path_is_folder(input) && is_whole_game(input, load->arena)) {
        game_grant(load, input);
    } else if (input) {
        const char *file = path_is_folder(input) ? path_join(input, "animation.cfg", load->arena) : input;
        scope_grant(load->finder.scope, input);
        scope_grant(load->finder.scope, path_folder(file, load->arena));
        game_grant_around(load, file, quake_recognise(path, options, load->arena));
    }
}

bool quake_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Load *load = builder_load(builder);
    load->finder.folder = "";
    const char *found = file_find(NULL, path, load->arena);
    if (found && is_whole_game(found, load->arena)) {
        return list_game(found, options, load, info);
    }
    Assets assets = {
        .load = load, .game = {.load = load}, .to_world = transform_identity(), .nearest = options->nearest};
    Staging staging = {
        .builder = builder, .is_plain = options->nearest, .setup = {.to_world = motion_still(transform_identity())}};
    GameFile file;
    if (!locate_file(path, options, NO_PLACE, &assets, &file)) {
        return false;
    }
    info->has_own_figures = true;
    if (path_has_extension(file.name, ".dem")) {
        return load_demo(&assets, &file, options, &staging, info);
    }
    bool is_level =
        level_recognise(file.bytes) || (!alias_recognise(file.bytes) && path_has_extension(file.name, ".bsp"));
    return (is_level ? load_level : load_figure)(&assets, &file, options, &staging, info);
}
