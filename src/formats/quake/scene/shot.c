#include "formats/quake/scene/shot.h"

#include "formats/quake/demo/cast.h"
#include "formats/quake/demo/flashes.h"
#include "formats/quake/scene/flight.h"

enum { SAMPLES = 128, LIGHT_SAMPLES = 2, METERED_VIEWS = 12 };
static const char FILM[] = "\"string curve\" \"filmic\" \"bool denoise\" true";
static const char FILTER[] = "\"bool splat\" true";
static const float BRIGHTEST_SAMPLE = 8; // times the ambient light; the tone curve shows it as white
static const float BLOOM = 0.04f, CONTRAST = 1.6f;

// The exposure comes from the surfaces in view, not from the picture, where a black sky would mislead it; so it also
// holds for a crop and through an animation.
static bool set_up_picture(const StagedMap *map, const InputOptions *options, Builder *builder) {
    Load *load = builder_load(builder);
    Settings *settings = builder_settings(builder);
    settings->samples = SAMPLES;
    Params transport = {0};
    params_set_int(&transport, load->arena, "lightsamples", TYPE_INTEGER, LIGHT_SAMPLES);
    Params *film = ARENA_NEW(load->arena, Params), *filter = ARENA_NEW(load->arena, Params);
    params_set_float(film, load->arena, "exposure", -log2f(map->ambient));
    params_set_float(film, load->arena, "maxcomponentvalue", BRIGHTEST_SAMPLE * map->ambient);
    params_set_float(film, load->arena, "bloom", options->nearest ? 0 : BLOOM);
    return settings_override(settings, load, map->has_caustics ? "photon" : "path", &transport) &&
           params_from_text(FILM, load->arena, load->diag, film) && view_set_film(&settings->view, load, "rgb", film) &&
           params_from_text(FILTER, load->arena, load->diag, filter) &&
           view_set_filter(&settings->view, load, "gaussian", filter) &&
           viewpoint_set_camera(&map->choice.views.items[0], &settings->view, load);
}

static bool choose_mood(Assets *assets, const Level *level, const InputOptions *options, Staging *staging,
                        MapChoice *choice) {
    *choice = (MapChoice){.has_sky = true,
                          .light_gain = 1,
                          .contrast = options->nearest || level->is_quake3 ? 1 : CONTRAST,
                          .air = {options->has_haze ? options->haze : (float)!options->nearest, true}};
    const char *usual = options->nearest ? "relief" : "guessed";
    return map_choose_materials(assets, level, options->materials ? options->materials : usual, NO_PLACE, staging);
}

static Transform fly(const void *flight, Moment moment) {
    Viewpoint viewpoint = flight_at(flight, moment.time);
    return viewpoint_camera(&viewpoint);
}

bool shot_of_map(Assets *assets, const Probe *probe, const Viewpoints *offered, const InputOptions *options,
                 Staging *staging) {
    Load *load = assets->load;
    MapChoice choice;
    if (!choose_mood(assets, probe->level, options, staging, &choice)) {
        return false;
    }
    Viewpoints stops = {0};
    for (size_t i = 0; i < MAX(options->flight_count, (size_t)1); i++) {
        Viewpoint stop;
        if (!viewpoint_choose(offered, options->flight_count ? options->flight[i] : options->camera, load, &stop)) {
            return false;
        }
        if (!stop.kind) {
            viewpoint_check(&stop, probe, load->diag, NO_PLACE);
        }
        ARRAY_PUSH(load->arena, &stops, stop);
    }
    if (stops.count > 1) {
        const float *times = options->flight_times;
        const MapFlight *flight = flight_create(stops, times[0], times[1], load->arena);
        for (int i = 0; i < METERED_VIEWS; i++) {
            ARRAY_PUSH(load->arena, &choice.views,
                       flight_at(flight, lerp(times[0], times[1], (float)i / (METERED_VIEWS - 1))));
        }
        builder_move_camera(staging->builder, (Mover){.at = fly, .data = flight});
    } else {
        choice.views = stops;
    }
    choice.has_items = true;
    StagedMap map;
    return map_stage(assets, probe, staging, choice, &map) && set_up_picture(&map, options, staging->builder);
}

static Transform follow_player(const void *demo, Moment moment) {
    Viewpoint viewpoint = demo_viewpoint(demo, moment.time);
    return viewpoint_camera(&viewpoint);
}

// A demo names its map, but not the version of it.
static void check_match(const Demo *demo, const Probe *probe, const Viewpoints *views, Diag *diag) {
    size_t outside = 0;
    for (size_t i = 0; i < views->count; i++) {
        outside += !probe_is_inside(probe, views->items[i].eye);
    }
    if (4 * outside > views->count) {
        diag_warning(
            diag, PLACE_FILE(demo->file.shown),
            "its camera is often outside %s; was it recorded on another version of that map? It calls its own \"%s\"",
            probe->level->file.shown, demo->title);
    }
}

bool shot_of_demo(Assets *assets, const Probe *probe, const Demo *demo, const InputOptions *options, Staging *staging) {
    Arena *arena = assets->load->arena;
    MapChoice choice;
    Cast *cast =
        choose_mood(assets, probe->level, options, staging, &choice) ? cast_gather(assets, demo, probe->level) : NULL;
    if (!cast) {
        return false;
    }
    for (int i = 0; i < 2 * METERED_VIEWS; i++) {
        ARRAY_PUSH(arena, &choice.views, demo_viewpoint(demo, demo_duration(demo) * (float)i / (2 * METERED_VIEWS)));
    }
    check_match(demo, probe, &choice.views, assets->load->diag);
    choice.demo_tops = cast_tops(cast, arena);
    StagedMap *map = ARENA_NEW(arena, StagedMap);
    if (!map_stage(assets, probe, staging, choice, map) || !cast_stage(cast, map, staging)) {
        return false;
    }
    flashes_stage(cast, map, staging);
    builder_move_camera(staging->builder, (Mover){.at = follow_player, .data = demo});
    return set_up_picture(map, options, staging->builder);
}
