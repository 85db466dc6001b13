#include "render/job.h"

#include "base/clock.h"
#include "base/text.h"
#include "materials/plugin.h"
#include "render/identity.h"
#include "scene/scene.h"

static bool override_view(const JobOptions *options, View *view, Diag *diag) {
    if (options->width || options->height) {
        view->width = options->width;
        view->height = options->height;
    }
    if (!image_check_size(view->width, view->height, diag, NO_PLACE)) {
        return false;
    }
    if (options->has_crop) {
        view_crop(view, options->crop);
    }
    PixelRect part = view_cropped(view);
    if (part.width < 1 || part.height < 1) {
        return diag_error(diag, NO_PLACE, "the crop leaves no pixel of the %d x %d picture", view->width, view->height);
    }
    return true;
}

bool job_aim(Job *job, const Aim *aim) {
    View view = job->settings->view;
    if (!view_aim(&view, aim, job->settings->origin, job->load)) {
        return false;
    }
    job->settings->view = view;
    if (aim->has_look_at) {
        builder_move_camera(job->builder, (Mover){0});
    }
    return true;
}

static bool override_settings(const JobOptions *options, Job *job) {
    Settings *settings = job->settings;
    if (!settings_override(settings, job->load, options->integrator, &options->transport)) {
        return false;
    }
    if (options->input.is_transparent) {
        params_set_int(&settings->view.film_params, job->load->arena, "transparent", TYPE_BOOL, true);
    }
    if (options->has_bloom) {
        params_set_float(&settings->view.film_params, job->load->arena, "bloom", options->bloom);
    }
    if (options->has_seed) {
        settings->seed = options->seed;
    }
    job->is_misused = !job_aim(job, &options->aim);
    return !job->is_misused && override_view(options, &settings->view, job->load->diag);
}

typedef struct Loading {
    const JobOptions *options;
    Job *job;
} Loading;

static bool describe_input(Job *job) {
    const JobOptions *options = &job->options;
    for (size_t i = 0; i < options->define_count; i++) {
        if (!defines_give(job->load->defines, options->defines[i])) {
            job->is_misused = true;
            return false;
        }
    }
    if (options->folder) {
        job->load->finder.folder = options->folder;
        scope_grant(job->load->finder.scope, options->folder);
    }
    return options->describe ? options->describe(job->builder, options->user)
           : options->text   ? input_load_text(options->path, options->text, &options->input, job->builder, &job->info)
                             : input_load(options->path, &options->input, job->builder, &job->info);
}

static bool load_input(void *data) {
    const JobOptions *options = ((Loading *)data)->options;
    Job *job = ((Loading *)data)->job;
    if (!plugins_load(job->load, options->plugin_folders, options->plugin_folder_count)) {
        return false;
    }
    job->builder = builder_create(job->load);
    job->settings = builder_settings(job->builder);
    if (!describe_input(job)) {
        return false;
    }
    const char *idle = input_idle_option(&options->input, &job->info);
    job->is_misused = idle ? !diag_error(job->load->diag, NO_PLACE, "%s", idle)
                           : !options->may_leave_defines_unused && !defines_check_used(job->load->defines);
    return !job->is_misused && override_settings(options, job);
}

bool job_load(const JobOptions *options, Arena *arena, Diag *diag, Job *job) {
    double start = clock_seconds();
    *job = (Job){.options = *options, .load = load_create(arena, diag)};
    for (size_t i = 0; i < options->allowed_count; i++) {
        scope_grant(job->load->finder.scope, options->allowed[i]);
    }
    job->options.input.is_animation = options->is_animation;
    job->load->cache = options->cache;
    job->load->journal = options->journal;
    job->load->allows_stand_ins = options->allows_stand_ins;
    job->load->finder.inputs->wants_checksums = options->wants_fingerprint;
    int earlier_errors = diag->errors;
    bool loaded =
        memory_guard(diag, arena_format(arena, "loading '%s'", options->path), load_input, &(Loading){options, job});
    job->files = identity_of_files(job->load->finder.inputs, arena); // a style's files come later, and change no sum
    job->load_seconds = clock_seconds() - start;
    return loaded && diag->errors == earlier_errors;
}

typedef struct Freezing {
    Job *job;
    float time;
    Arena *arena;
    const Scene *scene;
} Freezing;

static bool freeze(void *data) {
    Freezing *freezing = data;
    freezing->scene =
        builder_freeze(freezing->job->builder, freezing->time, freezing->job->options.is_animation, freezing->arena);
    return freezing->scene != NULL;
}

const Scene *job_freeze(Job *job, float time, Arena *arena) {
    Diag *diag = job->load->diag;
    if (job->info.is_listing) {
        diag_error(diag, NO_PLACE,
                   "this is a game folder or archive: give it with --game, and name one of the maps or models that "
                   "`shoal info` lists");
        return NULL;
    }
    double start = clock_seconds();
    int earlier_errors = diag->errors;
    Freezing freezing = {job, time, arena, NULL};
    bool frozen = memory_guard(diag, "building the scene", freeze, &freezing);

    job->load_seconds += clock_seconds() - start;
    return frozen && diag->errors == earlier_errors ? freezing.scene : NULL;
}

// Only what was given.
static const char *describe_map_options(const InputOptions *input, Arena *arena) {
    Text text = text_start(arena);
    for (size_t i = 0; i < input->flight_count; i++) {
        text_format(&text, "--camera %zu=%s, from %.9g s to %.9g s\n", i + 1, input->flight[i], input->flight_times[0],
                    input->flight_times[1]);
    }
    text_add(&text, input->has_haze ? arena_format(arena, "--haze=%.9g\n", input->haze) : "");
    text_add(&text, input->materials ? arena_format(arena, "--materials=%s\n", path_last_name(input->materials)) : "");
    return text.chars;
}

static const char *describe_input_options(const InputOptions *input, Arena *arena) {
    static const char *const dialects[] = {[DIALECT_DETECT] = "unset", [DIALECT_V3] = "v3", [DIALECT_V4] = "v4"};
    return arena_format(arena, "--dialect=%s\n--camera=%s\n--pose=%s\n--skin=%d\n--nearest=%s\n--turntable=%.9g\n%s",
                        dialects[input->dialect], input->camera ? input->camera : "unset",
                        input->pose ? input->pose : "unset", input->skin, input->nearest ? "on" : "off",
                        input->turntable_period, describe_map_options(input, arena));
}

const char *job_identity(const Job *job, float time, bool is_adaptive, Arena *arena) {
    const Settings *settings = job->settings;
    View view = job->options.is_animation ? view_for_animation(settings->view) : settings->view;
    PixelRect part = view_cropped(&view);
    return arena_format(arena,
                        "Shoal version=" SHOAL_VERSION "\n-D=%s\n%s%s"
                        "--resolution=%dx%d\n--crop=%d,%d,%d,%d\n--seed=%u\n%s"
                        "--noise=%s\nframe's time=%.9g\nshutter time=%.9g\n%s",
                        defines_describe(job->load->defines, arena), aim_describe(&job->options.aim, arena),
                        describe_input_options(&job->options.input, arena), view.width, view.height, part.x0, part.y0,
                        part.x0 + part.width, part.y0 + part.height, settings->seed, settings_describe(settings, arena),
                        is_adaptive ? "on" : "off", time, view.shutter_close - view.shutter_open, job->files);
}
