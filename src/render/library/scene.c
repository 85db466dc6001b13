// Loads scenes, and renders them.
#include "render/library/call.h"

const char *shoal_version(void) {
    return SHOAL_VERSION;
}

// Of a scene that is given as text.
typedef struct Source {
    const char *folder;
} Source;

static const char *kept(const char *text, Arena *arena) {
    return text ? arena_string(arena, text, strlen(text)) : NULL;
}

static bool load(Call *call) {
    const ShoalLoadOptions *options = call->options;
    if (!options || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "loading needs a path or a text, and options with their size set");
    }
    Arena *arena = call->arena = arena_create(NULL);
    ShoalScene *scene = call->result = ARENA_NEW(arena, ShoalScene);
    *scene = (ShoalScene){.arena = arena, .host = call->host, .diag = call->diag};
    const Source *source = call->subject;
    JobOptions job = {.path = source ? "scene" : kept(call->text, arena),
                      .text = source ? call->text : NULL,
                      .folder = source ? kept(source->folder, arena) : NULL,
                      .input = {.camera = kept(options->camera, arena),
                                kept(options->pose, arena),
                                .is_transparent = options->transparent},
                      .width = options->width,
                      .height = options->height,
                      .integrator = options->integrator,
                      .allows_stand_ins = options->stand_ins};
    job.defines = call_copy_list(options->defines, arena, &job.define_count);
    job.input.games = call_copy_list(options->games, arena, &job.input.game_count);
    job.plugin_folders = call_copy_list(options->plugin_folders, arena, &job.plugin_folder_count);
    job.allowed = call_copy_list(options->allow, arena, &job.allowed_count);
    if (!job_load(&job, arena, &scene->diag, &scene->job)) {
        return false;
    }
    scene->own_seed = scene->job.settings->seed;
    return styling_prepare(&scene->styling, &(StyleRequest){0}, &scene->job, &(TraceOptions){0});
}

static ShoalScene *load_from(const char *text, Source *source, const ShoalLoadOptions *options) {
    ShoalLoadOptions whole;
    bool has_size = call_copy_options(options, &whole, sizeof whole);
    Call call = {{whole.on_message, whole.user, whole.threads},
                 .subject = source,
                 .options = has_size ? &whole : NULL,
                 .text = text};
    call_run(&call, "loading a scene", load);
    return call.result;
}

ShoalScene *shoal_scene_load(const char *path, const ShoalLoadOptions *options) {
    return load_from(path, NULL, options);
}

ShoalScene *shoal_scene_load_text(const char *text, const char *folder, const ShoalLoadOptions *options) {
    return load_from(text, &(Source){folder}, options);
}

static bool set_camera(Call *call) {
    ShoalScene *scene = call->subject;
    const ShoalCamera *camera = call->options;
    if (!scene || !camera || !camera->eye != !camera->target || !(camera->fov >= 0 && camera->fov < 180) ||
        !(camera->focus >= 0 && camera->focus <= 1e30) ||
        (camera->aperture && !(*camera->aperture >= 0 && *camera->aperture <= 1e12))) {
        return diag_error(&call->diag, NO_PLACE,
                          "a camera needs its size set, an eye and a target or neither, a field of view under 180 "
                          "degrees, and no negative length");
    }
    Aim aim = {camera->eye != NULL, camera->aperture != NULL, .fov_degrees = (float)camera->fov, (float)camera->focus,
               camera->aperture ? (float)*camera->aperture : 0};
    for (int i = 0; camera->eye && i < 3; i++) {
        aim.eye[i] = camera->eye[i];
        aim.target[i] = camera->target[i];
    }
    scene->diag.user = call;
    return job_aim(&scene->job, &aim);
}

bool shoal_scene_set_camera(ShoalScene *scene, const ShoalCamera *camera) {
    ShoalCamera whole;
    bool has_size = call_copy_options(camera, &whole, sizeof whole);
    Call call = {scene ? scene->host : (Host){0}, .subject = scene, .options = has_size ? &whole : NULL};
    return call_run(&call, "moving the camera", set_camera);
}

void shoal_scene_free(ShoalScene *scene) {
    if (scene) {
        arena_destroy(scene->arena);
    }
}

typedef struct Report {
    const ShoalRenderOptions *options;
    double done;
    bool goes_on;
} Report;

static void give_progress(void *data) {
    Report *report = data;
    report->goes_on = report->options->on_progress(report->options->user, report->done);
}

static bool pass_progress(void *data, const Progress *progress) {
    const Call *call = data;
    Report report = {call->options, progress->done};
    threads_call_back(call->visit, give_progress, &report);
    return report.goes_on;
}

// The picture outlives the scene, so it keeps no pointer into it.
static bool keep_guides(const ShoalScene *scene, const Trace *trace, Diag *diag, ShoalPicture *picture) {
    Arena *arena = picture->arena;
    GuidedPicture traced;
    if (!guiding_trace(trace, (Guiding){GUIDES_WHOLE, scene->job.options.is_animation, scene->styling.meter}, arena,
                       diag, &traced)) {
        return false;
    }
    traced.style = picture->guided.style;
    picture->guided = traced;
    guided_store(&picture->guided, &picture->output.exr, arena);
    return true;
}

static bool is_cancelled(const void *options) {
    const volatile int *cancel = ((const ShoalRenderOptions *)options)->cancel;
    return cancel && __atomic_load_n(cancel, __ATOMIC_RELAXED);
}

static bool trace_frozen(Call *call, const Scene *frozen, ShoalPicture *picture) {
    const ShoalScene *scene = call->subject;
    const ShoalRenderOptions *options = call->options;
    Diag *diag = &call->diag;
    bool guides = options->guides || scene->styling.needs_guides;
    TraceOptions limits = {.samples = options->samples,
                           .seconds = options->seconds,
                           .noise = (float)options->noise,
                           .wants_layers = options->layers || guides,
                           .wants_features = options->layers,
                           .wants_lobes = options->layers,
                           .wants_groups = options->light_groups,
                           .denoise = options->denoise      ? DENOISE_ALWAYS
                                      : options->no_denoise ? DENOISE_NEVER
                                                            : DENOISE_IF_SCENE_ASKS,
                           .output_bytes = styling_memory(&(Styling){.needs_guides = guides}, false),
                           .on_progress = options->on_progress ? pass_progress : NULL,
                           .user = call,
                           .halt = {is_cancelled, options}};
    Trace trace;
    if (!trace_film(frozen, &limits, picture->arena, diag, &trace) || trace.passes == 0) {
        return false;
    }
    trace.denoise &= !is_cancelled(options);
    trace_develop(&trace, picture->arena, diag);
    picture->mark = (Mark){!trace.was_stopped, .samples = trace.passes};
    picture->inputs = inputs_copy_files(scene->job.load->finder.inputs, picture->arena);
    picture->layers = trace.picture;
    picture->output = output_create(&trace, options->layers, picture->arena);
    picture->guided = guiding_plain(&trace);
    if (scene->styling.style.stages.count > 0) {
        picture->guided.style = style_to_text(&scene->styling.style, picture->arena);
    }
    return !guides || is_cancelled(options) || keep_guides(scene, &trace, diag, picture);
}

static bool render(Call *call) {
    ShoalScene *scene = call->subject;
    const ShoalRenderOptions *options = call->options;
    if (!scene || !options || !isfinite(options->time)) {
        return diag_error(&call->diag, NO_PLACE,
                          "shoal_render needs a scene, and options with their size set and a finite time");
    }
    ShoalPicture *picture = call_start_picture(call, scene->job.options.allowed);
    scene->diag.user = call;
    scene->job.settings->seed = options->seed ? options->seed : scene->own_seed;
    scene->job.options.is_animation = options->is_frame;
    Arena *scratch = arena_create(picture->arena);
    bool is_metered = options->is_frame && (options->guides || scene->styling.needs_guides);
    scene->styling.meter = is_metered ? guiding_meter_shot(&scene->job, scratch) : NULL;
    const Scene *frozen =
        scene->styling.meter || !is_metered ? job_freeze(&scene->job, (float)options->time, scratch) : NULL;
    bool traced = frozen && trace_frozen(call, frozen, picture);
    arena_destroy(scratch);
    return traced;
}

ShoalPicture *shoal_render(ShoalScene *scene, const ShoalRenderOptions *options) {
    ShoalRenderOptions whole;
    bool has_size = call_copy_options(options, &whole, sizeof whole);
    Call call = {scene ? scene->host : (Host){0}, .subject = scene, .options = has_size ? &whole : NULL};
    call_run(&call, "rendering", render);
    return call.result;
}
