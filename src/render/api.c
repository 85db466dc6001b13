// The public library, shoal/shoal.h.
#include "shoal/shoal.h"

#include "base/threads.h"
#include "render/deliver.h"
#include "render/styling.h"

// What a scene and its pictures keep of the load options.
typedef struct Host {
    void (*on_message)(void *user, ShoalSeverity severity, const char *message);
    void *user;
    int threads;
} Host;

struct ShoalScene {
    Arena *arena;
    Host host;
    Diag diag; // goes through the call that is running
    Job job;
    Styling styling;
    uint32_t own_seed;
};

struct ShoalPicture {
    Arena *arena;
    Host host;
    Mark mark;
    const Inputs *inputs; // that went into it
    const char *const *allowed;
    size_t allowed_count;
    GuidedPicture guided; // for a styled picture, only its colour
    Picture layers;
    Output output;
};

// One call into the library. Its result is the first thing in `arena`, which goes if the call fails.
typedef struct Call {
    Host host;
    bool (*work)(struct Call *call);
    Visit *visit;
    Diag diag;
    Arena *arena;
    void *subject;
    const void *options;
    const char *text;
    void *result;
} Call;

typedef struct Message {
    const Host *host;
    Severity severity;
    const char *text;
} Message;

static void give_message(void *data) {
    static const ShoalSeverity severities[] = {
        [SEVERITY_NOTE] = SHOAL_NOTE, [SEVERITY_WARNING] = SHOAL_WARNING, [SEVERITY_ERROR] = SHOAL_ERROR};
    const Message *message = data;
    message->host->on_message(message->host->user, severities[message->severity], message->text);
}

static void pass_message(void *data, Severity severity, const char *text) {
    const Call *call = data;
    threads_call_back(call->visit, give_message, &(Message){&call->host, severity, text});
}

static bool do_work(void *data) {
    Call *call = data;
    return call->work(call);
}

static bool run(Call *call, const char *doing, bool (*work)(Call *)) {
    Visit visit = {call->host.threads, doing, &call->diag, do_work, call};
    call->work = work;
    call->visit = &visit;
    call->diag = call->host.on_message ? (Diag){.sink = pass_message, .user = call} : (Diag){.quiet = true};
    bool succeeded = threads_run(&visit);
    call->visit = NULL;
    if (!succeeded) {
        arena_destroy(call->arena);
        call->result = NULL;
    }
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
    ARRAY_PUSH(arena, &copy, NULL);
    return copy.items; // ends with NULL too
}

const char *shoal_version(void) {
    return SHOAL_VERSION;
}

static bool load(Call *call) {
    const ShoalLoadOptions *options = call->options;
    if (!options || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "shoal_scene_load needs a path, and options with their size set");
    }
    Arena *arena = call->arena = arena_create(NULL);
    ShoalScene *scene = call->result = ARENA_NEW(arena, ShoalScene);
    *scene = (ShoalScene){.arena = arena, .host = call->host, .diag = call->diag};
    JobOptions job = {.path = arena_string(arena, call->text, strlen(call->text)),
                      .width = options->width,
                      .height = options->height,
                      .integrator = options->integrator,
                      .allows_stand_ins = options->stand_ins};
    job.input.games = copy_list(options->games, arena, &job.input.game_count);
    job.plugin_folders = copy_list(options->plugin_folders, arena, &job.plugin_folder_count);
    job.allowed = copy_list(options->allow, arena, &job.allowed_count);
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

static ShoalPicture *start_picture(Call *call, const char *const *allowed) {
    call->arena = arena_create(NULL);
    ShoalPicture *picture = call->result = ARENA_NEW(call->arena, ShoalPicture);
    *picture = (ShoalPicture){.arena = call->arena, .host = call->host};
    picture->allowed = copy_list(allowed, call->arena, &picture->allowed_count);
    return picture;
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
    if (!styling_trace_guides(trace, scene->job.options.is_animation, arena, diag, &traced)) {
        return false;
    }
    traced.style = picture->guided.style;
    picture->guided = traced;
    guided_store(&picture->guided, &picture->output.exr, arena);
    return true;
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
                           .denoise = options->denoise ? DENOISE_ALWAYS : DENOISE_IF_SCENE_ASKS,
                           .output_bytes = styling_memory(&(Styling){.needs_guides = guides}, false),
                           .on_progress = options->on_progress ? pass_progress : NULL,
                           .user = call};
    Trace trace;
    if (!trace_scene(frozen, &limits, picture->arena, diag, &trace)) {
        return false;
    }
    picture->mark = (Mark){!trace.was_stopped, .samples = trace.passes};
    picture->inputs = inputs_copy_files(scene->job.load->finder.inputs, picture->arena);
    picture->layers = trace.picture;
    picture->output = output_create(&trace, options->layers, picture->arena);
    picture->guided = (GuidedPicture){
        .color = trace.picture.color, .matte = trace.picture.matte, .look = trace.look, .time = frozen->time};
    if (scene->styling.style.stages.count > 0) {
        picture->guided.style = style_to_text(&scene->styling.style, picture->arena);
    }
    return !guides || keep_guides(scene, &trace, diag, picture);
}

static bool render(Call *call) {
    ShoalScene *scene = call->subject;
    const ShoalRenderOptions *options = call->options;
    if (!scene || !options || !isfinite(options->time)) {
        return diag_error(&call->diag, NO_PLACE,
                          "shoal_render needs a scene, and options with their size set and a finite time");
    }
    ShoalPicture *picture = start_picture(call, scene->job.options.allowed);
    scene->diag.user = call;
    scene->job.settings->seed = options->seed ? options->seed : scene->own_seed;
    scene->job.options.is_animation = options->is_frame;
    Arena *scratch = arena_create(picture->arena);
    const Scene *frozen = job_freeze(&scene->job, (float)options->time, scratch);
    bool traced = frozen && trace_frozen(call, frozen, picture);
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

static bool stylize(Call *call) {
    const ShoalPicture *source = call->subject;
    if (!source) {
        return diag_error(&call->diag, NO_PLACE, "shoal_stylize needs a picture");
    }
    ShoalPicture *picture = start_picture(call, source->allowed);
    Arena *scratch = arena_create(picture->arena);
    StyleRequest request = {.style = call->text};
    request.settings = copy_list(call->options, scratch, &request.setting_count);
    Load *load = styling_load_create(source->allowed, source->allowed_count, scratch, &call->diag);
    load->finder.inputs = inputs_copy_files(source->inputs, scratch);
    Styling styling;
    Image styled;
    if (!styling_prepare_saved(&styling, &request, &source->guided, load) ||
        !style_apply(&styling.style, &source->guided, "the picture", scratch, &call->diag, &styled, NULL)) {
        return false;
    }
    picture->mark = source->mark;
    picture->inputs = inputs_copy_files(load->finder.inputs, picture->arena);
    styled = image_copy(&styled, picture->arena);
    output_restyle(&picture->output, &styled, &source->guided.matte, &source->guided.look, true, picture->arena);
    picture->guided = (GuidedPicture){.color = picture->output.shown, .look = look_neutral()};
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
    return picture ? (int)picture->mark.samples : 0;
}

static bool write_picture(Call *call) {
    const ShoalPicture *picture = call->subject;
    if (!picture || !call->text) {
        return diag_error(&call->diag, NO_PLACE, "shoal_picture_write needs a picture and a path");
    }
    call->arena = arena_create(NULL);
    Destinations destinations = {call->arena, &call->diag, picture->inputs};
    bool is_written = destinations_claim(&destinations, call->text, "the picture") &&
                      deliver_output(&destinations, &picture->output, picture->mark, call->text, ROUTE_ONLY_THERE,
                                     &call->diag) == DELIVERY_DONE;
    arena_destroy(call->arena);
    call->arena = NULL;
    return is_written;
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
