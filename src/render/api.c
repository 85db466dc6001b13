// The public library, shoal/shoal.h.
#include "shoal/shoal.h"

#include "render/styling.h"

#include <fenv.h>
#include <omp.h>

// What a scene and its pictures keep of the load options.
typedef struct Host {
    void (*on_message)(void *user, ShoalSeverity severity, const char *message);
    void *user;
    int threads;
} Host;

struct ShoalScene {
    Arena *arena;
    Host host;
    Diag diag;
    Job job;
    Styling styling;
    uint32_t own_seed;
};

struct ShoalPicture {
    Arena *arena;
    Host host;
    int samples;
    GuidedPicture guided; // for a styled picture, only its colour
    Picture layers;
    Output output;
};

// One call into the library. Its result is the first thing in `arena`, which goes if the call fails.
typedef struct Call {
    Host host;
    Diag diag;
    Arena *arena;
    void *subject;
    const void *options;
    const char *text;
    void *result;
} Call;

static void pass_message(void *data, Severity severity, const char *message) {
    static const ShoalSeverity severities[] = {
        [SEVERITY_NOTE] = SHOAL_NOTE, [SEVERITY_WARNING] = SHOAL_WARNING, [SEVERITY_ERROR] = SHOAL_ERROR};
    const Host *host = data;
    host->on_message(host->user, severities[severity], message);
}

static Diag diag_for(Host *host) {
    return host->on_message ? (Diag){.sink = pass_message, .user = host} : (Diag){.quiet = true};
}

// Leaves the caller's thread as it was: tracing changes how it rounds tiny numbers.
static bool run(Call *call, const char *doing, bool (*work)(void *)) {
    fenv_t floating_point;
    fegetenv(&floating_point);
    fesetenv(FE_DFL_ENV);
    int threads = omp_get_max_threads();
    omp_set_num_threads(call->host.threads > 0 ? call->host.threads : threads);
    call->diag = diag_for(&call->host);
    bool succeeded = memory_guard(&call->diag, doing, work, call);
    if (!succeeded && call->arena) {
        arena_destroy(call->arena);
        call->result = NULL;
    }
    omp_set_num_threads(threads);
    fesetenv(&floating_point);
    return succeeded;
}

// A program built for an earlier version gives a shorter struct. False if it gives no size.
static bool copy_options(const void *given, void *options, size_t size) {
    size_t given_size = given ? *(const size_t *)given : 0;
    memset(options, 0, size);
    if (given) {
        memcpy(options, given, MIN(given_size, size));
    }
    return !given || given_size > 0;
}

static const char *const *copy_list(const char *const *list, Arena *arena, size_t *count) {
    ARRAY(const char *) copy = {0};
    for (; list && *list; list++) {
        ARRAY_PUSH(arena, &copy, arena_string(arena, *list, strlen(*list)));
    }
    *count = copy.count;
    return copy.items;
}

const char *shoal_version(void) {
    return SHOAL_VERSION;
}

static bool load(void *data) {
    Call *call = data;
    const ShoalLoadOptions *options = call->options;
    if (!options || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "shoal_scene_load needs a path, and options with their size set");
    }
    Arena *arena = call->arena = arena_create(NULL);
    ShoalScene *scene = call->result = ARENA_NEW(arena, ShoalScene);
    *scene = (ShoalScene){.arena = arena, .host = call->host, .diag = diag_for(&call->host)};
    scene->diag.user = &scene->host;
    JobOptions job = {.path = arena_string(arena, call->text, strlen(call->text)),
                      .width = options->width,
                      .height = options->height,
                      .integrator = options->integrator};
    job.input.games = copy_list(options->games, arena, &job.input.game_count);
    job.plugin_folders = copy_list(options->plugin_folders, arena, &job.plugin_folder_count);
    if (!job_load(&job, arena, &scene->diag, &scene->job)) {
        return false;
    }
    scene->own_seed = scene->job.settings->seed;
    return styling_prepare(&scene->styling, &(StyleRequest){0}, &scene->job, &(TraceOptions){0});
}

ShoalScene *shoal_scene_load(const char *path, const ShoalLoadOptions *options) {
    ShoalLoadOptions whole;
    bool has_size = copy_options(options, &whole, sizeof whole);
    Call call = {{whole.on_message, whole.user, whole.threads}, .options = has_size ? &whole : NULL, .text = path};
    run(&call, "loading a scene", load);
    return call.result;
}

void shoal_scene_free(ShoalScene *scene) {
    if (scene) {
        arena_destroy(scene->arena);
    }
}

static ShoalPicture *start_picture(Call *call) {
    call->arena = arena_create(NULL);
    ShoalPicture *picture = call->result = ARENA_NEW(call->arena, ShoalPicture);
    *picture = (ShoalPicture){.arena = call->arena, .host = call->host};
    return picture;
}

static bool pass_progress(void *data, const Progress *progress) {
    const ShoalRenderOptions *options = data;
    return options->on_progress(options->user, progress->share);
}

// The picture outlives the scene, so it keeps no pointer into it.
static bool keep_guides(const ShoalScene *scene, const Trace *trace, Diag *diag, ShoalPicture *picture) {
    Arena *arena = picture->arena;
    GuidedPicture traced;
    if (!styling_trace_guides(trace, scene->job.options.is_animation, arena, diag, &traced)) {
        return false;
    }
    traced.style = picture->guided.style;
    for (size_t i = 0; i < traced.guides.material_count; i++) {
        GuideMaterial *material = &traced.guides.materials[i];
        *material =
            (GuideMaterial){arena_format(arena, "%s", material->name), arena_format(arena, "%s", material->group)};
    }
    picture->guided = traced;
    guided_store(&picture->guided, &picture->output.exr, arena);
    return true;
}

static bool trace_frozen(const ShoalScene *scene, const Scene *frozen, const ShoalRenderOptions *options, Diag *diag,
                         ShoalPicture *picture) {
    bool guides = options->guides || scene->styling.needs_guides;
    TraceOptions limits = {.samples = options->samples,
                           .seconds = options->seconds,
                           .noise = (float)options->noise,
                           .wants_layers = options->layers || guides,
                           .wants_features = options->layers,
                           .denoise = options->denoise ? DENOISE_ALWAYS : DENOISE_IF_SCENE_ASKS,
                           .on_progress = options->on_progress ? pass_progress : NULL,
                           .user = (void *)options};
    Trace trace;
    if (!trace_scene(frozen, &limits, picture->arena, diag, &trace)) {
        return false;
    }
    picture->samples = (int)trace.passes;
    picture->layers = trace.picture;
    picture->output = output_create(&trace, options->layers, picture->arena);
    picture->guided = (GuidedPicture){.color = trace.picture.color, .look = trace.look, .time = frozen->time};
    if (scene->styling.style.stages.count > 0) {
        picture->guided.style = style_to_text(&scene->styling.style, picture->arena);
    }
    return !guides || keep_guides(scene, &trace, diag, picture);
}

static bool render(void *data) {
    Call *call = data;
    ShoalScene *scene = call->subject;
    const ShoalRenderOptions *options = call->options;
    if (!scene || !options || !isfinite(options->time)) {
        return diag_error(&call->diag, NO_PLACE,
                          "shoal_render needs a scene, and options with their size set and a finite time");
    }
    ShoalPicture *picture = start_picture(call);
    scene->job.settings->seed = options->seed ? options->seed : scene->own_seed;
    scene->job.options.is_animation = options->is_frame;
    Arena *scratch = arena_create(picture->arena);
    const Scene *frozen = job_freeze(&scene->job, (float)options->time, scratch);
    bool traced = frozen && trace_frozen(scene, frozen, options, &call->diag, picture);
    arena_destroy(scratch);
    return traced;
}

ShoalPicture *shoal_render(ShoalScene *scene, const ShoalRenderOptions *options) {
    ShoalRenderOptions whole;
    bool has_size = copy_options(options, &whole, sizeof whole);
    Call call = {scene ? scene->host : (Host){0}, .subject = scene, .options = has_size ? &whole : NULL};
    run(&call, "rendering", render);
    return call.result;
}

static bool stylize(void *data) {
    Call *call = data;
    const ShoalPicture *source = call->subject;
    if (!source) {
        return diag_error(&call->diag, NO_PLACE, "shoal_stylize needs a picture");
    }
    ShoalPicture *picture = start_picture(call);
    Arena *scratch = arena_create(picture->arena);
    StyleRequest request = {.style = call->text};
    request.settings = copy_list(call->options, scratch, &request.setting_count);
    Styling styling;
    Image styled;
    if (!styling_prepare_saved(&styling, &request, &source->guided, scratch, &call->diag) ||
        !style_apply(&styling.style, &source->guided, "the picture", scratch, &call->diag, &styled, NULL)) {
        return false;
    }
    picture->samples = source->samples;
    picture->guided = (GuidedPicture){.color = image_copy(&styled, picture->arena), .look = look_neutral()};
    picture->output.shown = picture->guided.color;
    arena_destroy(scratch);
    return true;
}

ShoalPicture *shoal_stylize(const ShoalPicture *picture, const char *style, const char *const *settings) {
    Call call = {picture ? picture->host : (Host){0}, .subject = (void *)picture, .options = settings, .text = style};
    run(&call, "stylising", stylize);
    return call.result;
}

ShoalPixels shoal_picture_pixels(const ShoalPicture *picture, ShoalLayer layer) {
    if (!picture || (unsigned)layer > SHOAL_LAYER_DEPTH) {
        return (ShoalPixels){0};
    }
    const Picture *layers = &picture->layers;
    const Image *const images[] = {
        [SHOAL_LAYER_SHOWN] = &picture->output.shown,
        [SHOAL_LAYER_LINEAR] = &picture->guided.color,
        [SHOAL_LAYER_DIRECT] = &layers->layers[LAYER_DIRECT],
        [SHOAL_LAYER_INDIRECT] = &layers->layers[LAYER_INDIRECT],
        [SHOAL_LAYER_CAUSTIC] = &layers->layers[LAYER_CAUSTIC],
        [SHOAL_LAYER_INSCATTER] = &layers->layers[LAYER_INSCATTER],
        [SHOAL_LAYER_ALBEDO] = &layers->albedo,
        [SHOAL_LAYER_NORMAL] = &layers->normal,
        [SHOAL_LAYER_DEPTH] = &layers->depth,
    };
    return (ShoalPixels){images[layer]->width, images[layer]->height, images[layer]->channels, images[layer]->pixels};
}

int shoal_picture_samples(const ShoalPicture *picture) {
    return picture ? picture->samples : 0;
}

static bool write_picture(void *data) {
    Call *call = data;
    const ShoalPicture *picture = call->subject;
    if (!picture || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "shoal_picture_write needs a picture and a path");
    }
    if (picture->output.exr.parts.count == 0) {
        return image_write(call->text, &picture->output.shown, &call->diag);
    }
    return output_write(&picture->output, call->text, &call->diag);
}

bool shoal_picture_write(const ShoalPicture *picture, const char *path) {
    Call call = {picture ? picture->host : (Host){0}, .subject = (void *)picture, .text = path};
    return run(&call, "writing a picture", write_picture);
}

void shoal_picture_free(ShoalPicture *picture) {
    if (picture) {
        arena_destroy(picture->arena);
    }
}
