// shoal render
#include "base/threads.h"
#include "cli/job_options.h"
#include "cli/ranks.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/style_options.h"

#include <sys/resource.h>
#include <unistd.h>

#define CHECKPOINT_SECONDS 60

enum { MOST_FRAMES = 1 << 24 }; // a float tells their times apart

static const Option output_options[] = {
    {"--output", OPTION_TEXT, "FILE",
     "Write an .exr, .png, .jpg or .tif; the lines as .svg; or frames as .mp4, .webm or .gif. Repeatable. By default, "
     "the scene's file name.",
     .alias = "-o"},
    {"--layers", OPTION_FLAG, NULL, "Add layers of light, albedo, normal, depth and motion to an EXR."},
    {"--light-groups", OPTION_FLAG, NULL, "Add a layer for each group of lights to an EXR."},
    {"--cryptomatte", OPTION_FLAG, NULL, "Add Cryptomatte layers for objects and materials to an EXR."},
    {"--guides", OPTION_FLAG, NULL, "Keep the EXR unstyled, with all that `stylize` needs."},
    {"--stats", OPTION_TEXT, "FILE", "Write counts and times as JSON."},
    {0},
};

static const Option long_render_options[] = {
    {"--checkpoint", OPTION_TEXT, "FILE", "Save progress there, and resume from it if it exists."},
    {"--checkpoint-every", OPTION_NUMBER, "SECONDS", "How often to save; 60 by default.", .min = 1e-6, .max = 1e9},
    {"--write-every", OPTION_NUMBER, "SECONDS", "Refresh the output files this often.", .min = 1e-6, .max = 1e9},
    {"--display-server", OPTION_TEXT, "HOST:PORT", "Stream the picture to the tev viewer.", .is_local = true},
    {"--passes", OPTION_INTEGER, "A:B", "Trace samples A up to, not including, B into an EXR for `merge`.",
     .max = INT32_MAX},
    {"--frames", OPTION_INTEGER, "A:B", "Render frames A to B into numbered files, skipping finished ones.",
     .max = MOST_FRAMES},
    {"--fps", OPTION_NUMBER, "RATE", "Frames a second; 24 by default.", .min = 1e-3, .max = 1e6},
    {"--overwrite", OPTION_FLAG, NULL, "With --frames, replace the frames of another render."},
    {"--no-mpi", OPTION_FLAG, NULL, "Render alone, even under a launcher such as mpirun."},
    {0},
};

static bool writes_exr(const Arguments *arguments, Arena *arena) {
    size_t count;
    const char **paths = arguments_all(arguments, "--output", arena, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found |= path_has_extension(paths[i], ".exr");
    }
    return found;
}

static const char *find_misuse(const Arguments *arguments, Arena *arena) {
    const Argument *passes = arguments_find(arguments, "--passes");
    const Argument *frames = arguments_find(arguments, "--frames");
    const Argument *crop = arguments_find(arguments, "--crop");
    if (passes && passes->numbers[0] >= passes->numbers[1]) {
        return "--passes A:B needs A to be less than B, which is not included";
    }
    if (passes && arguments_has(arguments, "--noise")) {
        return "--noise needs the whole picture's samples, so it does not go with --passes";
    }
    if (passes && !writes_exr(arguments, arena) && !arguments_has(arguments, "--checkpoint")) {
        return "--passes needs somewhere to keep its sums for `merge`: add -o NAME.exr";
    }
    if (frames && frames->numbers[0] > frames->numbers[1]) {
        return "--frames A:B needs A to be at most B";
    }
    if (crop && (crop->numbers[0] >= crop->numbers[2] || crop->numbers[1] >= crop->numbers[3])) {
        return "--crop X0,Y0,X1,Y1 needs X0 to be less than X1, and Y0 less than Y1";
    }
    if (arguments_has(arguments, "--checkpoint-every") && !arguments_has(arguments, "--checkpoint")) {
        return "--checkpoint-every needs --checkpoint FILE";
    }
    size_t count;
    const char **paths = arguments_all(arguments, "--output", arena, &count);
    for (size_t i = 0; i < count; i++) {
        if (video_is_one(paths[i]) && (!frames || passes)) {
            return "a video needs --frames A:B, and no --passes";
        }
    }
    if (arguments_has(arguments, "--fps") && !frames) {
        return "--fps needs --frames A:B";
    }
    if (arguments_has(arguments, "--overwrite") && !frames) {
        return "--overwrite needs --frames A:B; a single picture replaces the file that -o names";
    }
    return NULL;
}

static void read_options(const Arguments *arguments, Session *session) {
    Arena *arena = session->arena;
    session->paths = arguments_all(arguments, "--output", arena, &session->path_count);
    session->is_named = session->path_count > 0;
    session->layers = arguments_has(arguments, "--layers");
    session->guides = arguments_has(arguments, "--guides");
    session->cryptomatte = arguments_has(arguments, "--cryptomatte");
    session->write_seconds = arguments_number(arguments, "--write-every", 0);
    session->checkpoint_seconds = arguments_number(arguments, "--checkpoint-every", CHECKPOINT_SECONDS);
    session->options = trace_options_from(arguments);
    session->options.wants_groups = arguments_has(arguments, "--light-groups");
    session->options.checkpoint = arguments_text(arguments, "--checkpoint");
    const Argument *passes = arguments_find(arguments, "--passes");
    if (passes) {
        session->options.range = (PassRange){(uint32_t)passes->numbers[0], (uint32_t)passes->numbers[1]};
    }
    const Argument *range = arguments_find(arguments, "--frames");
    if (range) {
        Frames frames = {(int)range->numbers[0], (int)range->numbers[1],
                         arguments_number(arguments, "--fps", FRAMES_A_SECOND),
                         arguments_has(arguments, "--overwrite")};
        session->frames = arena_copy(arena, &frames, sizeof frames);
    }
}

// What can be told before the wait for the scene.
static bool claim_named_files(const Arguments *arguments, Session *session) {
    Destinations *destinations = &session->destinations;
    const char *stats = arguments_text(arguments, "--stats");
    const char *checkpoint = session->frames ? NULL : session->options.checkpoint;
    return claim_pictures(session->paths, session->frames ? 0 : session->path_count, destinations) &&
           (!checkpoint || destinations_claim(destinations, checkpoint, "--checkpoint")) &&
           (!stats || destinations_claim(destinations, stats, "--stats"));
}

// A video's frames are pictures like any others, until the last is done.
static bool plan_videos(Session *session) {
    for (size_t i = 0; i < session->path_count; i++) {
        Video video;
        if (!video_is_one(session->paths[i])) {
            continue;
        }
        if (!video_plan(session->paths[i], cluster_is_leader(session->options.cluster) ? &session->destinations : NULL,
                        session->arena, &video)) {
            return false;
        }
        ARRAY_PUSH(session->arena, &session->videos, video);
        session->paths[i] = video.pattern;
    }
    return true;
}

static bool load(const Arguments *arguments, Session *session) {
    TraceOptions *options = &session->options;
    JobOptions job = job_options_from(arguments, session->arena);
    job.is_animation = session->frames != NULL;
    job.wants_fingerprint = options->checkpoint || options->cluster || options->range.end > 0 || session->frames;
    if (!job_options_read_piped(&job, session->arena, session->diag) ||
        !job_load(&job, session->arena, session->diag, &session->job)) {
        return false;
    }
    session->layers |= strcmp(session->job.settings->view.film_type->name, "gbuffer") == 0;
    options->wants_layers = options->wants_features = options->wants_lobes = session->layers;
    StyleRequest request = style_request_from(arguments, session->arena);
    if (!styling_prepare(&session->styling, &request, &session->job, options)) {
        return false;
    }
    if (session->styling.request.is_cropped && styling_is_painted(&session->styling) && !session_keeps_trace(session)) {
        styling_widen_crop(&session->styling, &session->job.settings->view);
    }
    return session->diag->errors == 0;
}

// A rank that is dealt whole frames writes them itself, so every rank needs their names.
static bool name_the_picture(Session *session, bool writes) {
    const char *wished =
        destinations_wished_by(&session->job.settings->view, session->job.options.path, session->arena, session->diag);
    session->paths[session->path_count++] = session->frames ? frames_choose_pattern(session, wished)
                                            : writes        ? destinations_choose(&session->destinations, wished)
                                                            : wished;
    return session->paths[0] != NULL;
}

// Now that all that is read is known.
static bool settle_files(Session *session, const Arguments *arguments) {
    bool writes = cluster_is_leader(session->options.cluster);
    if (!destinations_spare(&session->destinations, session->job.load->finder.inputs) ||
        (!session->is_named && !name_the_picture(session, writes))) {
        return false;
    }
    PixelRect part = view_cropped(&session->job.settings->view);
    for (size_t i = 0; i < session->path_count; i++) {
        if (!output_check_format(session->paths[i], part.width, part.height, session->diag) ||
            (writes && !image_prepare_format(session->paths[i], session->diag))) {
            return false;
        }
    }
    bool keeps_layers = session->options.checkpoint;
    for (size_t i = 0; i < session->path_count; i++) {
        keeps_layers |= path_has_extension(session->paths[i], ".exr");
    }
    static const char *const layered[] = {"--layers", "--light-groups", "--cryptomatte", "--color-space"};
    for (size_t i = 0; i < COUNT_OF(layered) && !keeps_layers && !session->is_misused; i++) {
        session->is_misused = arguments_has(arguments, layered[i]);
        if (session->is_misused) {
            usage_error(session->diag, "%s needs an EXR or a checkpoint to hold its result: add -o NAME.exr",
                        layered[i]);
        }
    }
    return session->diag->errors == 0 && (!writes || !session->frames || frames_check(session));
}

static bool write_stats(const char *path, const Session *session) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const InputFact figures[] = {{"samples", session->totals[TOTAL_SAMPLES]},
                                 {"samples_per_pixel", session->passes},
                                 {"rays", session->totals[TOTAL_RAYS]},
                                 {"photons", session->totals[TOTAL_PHOTONS]},
                                 {"dropped_samples", session->totals[TOTAL_DROPPED]},
                                 {"noise", session->options.noise > 0 ? session->noise : NAN}, // NaN is written as null
                                 {"load_seconds", session->job.load_seconds},
                                 {"render_seconds", session->trace_seconds},
                                 {"peak_bytes", (double)usage.ru_maxrss * 1024}};
    cJSON *json = report_create(session->arena);
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        cJSON_AddNumberToObject(json, figures[i].name, figures[i].value);
    }
    char text[1024];
    if (!cJSON_PrintPreallocated(json, text, sizeof text, false)) {
        memory_exhausted();
    }
    const Bytes pieces[] = {{(const uint8_t *)text, strlen(text)}, {(const uint8_t *)"\n", 1}};
    return destinations_write(&session->destinations, path, pieces, COUNT_OF(pieces), session->diag);
}

// A picture that could not be written does not cost the figures. Ranks that failed cannot be waited for, though.
static bool render(const Arguments *arguments, Session *session) {
    Cluster *cluster = session->options.cluster;
    Shot still = {0, "", session->paths, session->path_count, session->options.checkpoint, &session->destinations};
    bool is_part = session->frames || session->styling.request.is_cropped;
    bool succeeded = (!is_part || session_meter(session)) &&
                     (session->frames ? session_animate(session) : session_render(session, &still));
    if (!succeeded && (cluster || session->passes == 0)) {
        return false;
    }
    cluster_gather(cluster, session->totals, TOTALS);
    for (size_t i = 0; succeeded && !session->was_stopped && cluster_is_leader(cluster) && i < session->videos.count;
         i++) {
        const Frames *frames = session->frames;
        succeeded =
            video_finish(&session->videos.items[i], frames->first, frames->last, frames->rate, &session->destinations);
    }
    const char *stats = arguments_text(arguments, "--stats");
    return (!stats || !cluster_is_leader(cluster) || write_stats(stats, session)) && succeeded;
}

// Every rank reads the same scene, so the leader's warnings speak for all.
static void print_for_follower(void *cluster, Severity severity, const char *message) {
    if (severity != SEVERITY_WARNING) {
        fprintf(stderr, "rank %d: %s\n", cluster_rank(cluster), message);
    }
}

// The launched ranks share the render if their commands agree. Otherwise each has its own.
static bool prepare(const Arguments *arguments, Cluster *launched, Session *session) {
    Diag *diag = session->diag;
    bool is_shared = ranks_have_one_command(launched, arguments, session->arena);
    session->options.cluster = is_shared ? launched : NULL;
    if (!is_shared && cluster_is_leader(launched)) {
        diag_note(diag, NO_PLACE, "the ranks' commands differ, so each renders its own");
    }
    if (!arguments_has(arguments, "--threads")) {
        threads_use(cluster_threads(launched), diag);
    }
    bool is_leader = cluster_is_leader(session->options.cluster);
    if (!is_leader) {
        diag->sink = print_for_follower;
        diag->user = launched;
    }
    return grade_from(arguments, session->arena, diag, &session->grade) && plan_videos(session) &&
           (!is_leader || claim_named_files(arguments, session)) && load(arguments, session) &&
           settle_files(session, arguments) &&
           (!launched || (is_shared ? ranks_check_same_scene : ranks_check_apart)(launched, session));
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    const char *misuse = find_misuse(arguments, arena);
    if (misuse) {
        return usage_error(diag, "%s", misuse);
    }
    signals_catch_save();
    Session session = {.arena = arena, .diag = diag, .destinations = {arena, diag}};
    const char *viewer = arguments_text(arguments, "--display-server");
    if (viewer && !(session.display = display_open(viewer, diag))) {
        return EXIT_USAGE;
    }
    read_options(arguments, &session);
    Cluster *launched = NULL;
    bool succeeded = (arguments_has(arguments, "--no-mpi") || cluster_join(arena, diag, &launched)) &&
                     prepare(arguments, launched, &session);
    if (succeeded && !session.options.cluster) {
        cluster_leave(launched, true);
        launched = NULL;
    }
    succeeded = succeeded && render(arguments, &session);
    display_close(session.display);
    cluster_leave(launched, succeeded);
    for (size_t i = 0; i < session.videos.count; i++) {
        rmdir(session.videos.items[i].folder);
    } // if it is empty
    return session.job.is_misused || session.is_misused ? EXIT_USAGE
                                                        : exit_status(succeeded, succeeded && session.was_stopped);
}

const Command command_render = {"render", "INPUT", "Render a scene file, a Quake map or model, or a mesh file.",
                                (const Option *const[]){output_options, trace_options, style_options, grade_options,
                                                        input_options, long_render_options, general_options, NULL},
                                run};
