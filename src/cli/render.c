// shoal render
#include "cli/job_options.h"
#include "cli/progress.h"
#include "cli/session.h"
#include "cli/style_options.h"

#include <signal.h>
#include <sys/resource.h>

#define CHECKPOINT_SECONDS 60
#define FRAMES_A_SECOND 24

enum { MOST_FRAMES = 1 << 24 }; // a float tells their times apart

static const Option output_options[] = {
    {"--output", OPTION_TEXT, "FILE",
     "Write an .exr, .png or .jpg, or the lines as .svg; repeatable. By default, the scene's file name.",
     .alias = "-o"},
    {"--layers", OPTION_FLAG, NULL, "Add light layers, albedo, normal and depth to an EXR."},
    {"--guides", OPTION_FLAG, NULL, "Keep the EXR unstyled, with all that `stylize` needs."},
    {"--stats", OPTION_TEXT, "FILE", "Write counts and times as JSON."},
    {0},
};

static const Option long_render_options[] = {
    {"--checkpoint", OPTION_TEXT, "FILE", "Save progress there, and resume from it if it exists."},
    {"--checkpoint-every", OPTION_NUMBER, "SECONDS", "How often to save; 60 by default.", .min = 1e-6, .max = 1e9},
    {"--write-every", OPTION_NUMBER, "SECONDS", "Refresh the output files this often.", .min = 1e-6, .max = 1e9},
    {"--display-server", OPTION_TEXT, "HOST:PORT", "Stream the picture to the tev viewer."},
    {"--passes", OPTION_INTEGER, "A:B", "Trace samples A up to, not including, B into an EXR for `merge`.",
     .max = INT32_MAX},
    {"--frames", OPTION_INTEGER, "A:B", "Render frames A to B into numbered files, skipping finished ones.",
     .max = MOST_FRAMES},
    {"--fps", OPTION_NUMBER, "RATE", "Frames a second; 24 by default.", .min = 1e-3, .max = 1e6},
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
    if (arguments_has(arguments, "--fps") && !frames) {
        return "--fps needs --frames A:B";
    }
    return NULL;
}

static bool check_distinct(const Arguments *arguments, const char *path, Diag *diag) {
    const char *checkpoint = arguments_text(arguments, "--checkpoint");
    if (checkpoint && strcmp(path, checkpoint) == 0) {
        return diag_error(diag, NO_PLACE, "cannot write '%s': it is the checkpoint", path);
    }
    return check_is_not_input(path, arguments->operands.items[0], diag);
}

static bool check_destinations(const Session *session, const Arguments *arguments) {
    if (!cluster_is_leader(session->options.cluster)) {
        return true;
    }
    for (size_t i = 0; i < session->path_count; i++) {
        if (!output_check_writable(session->paths[i], session->diag) ||
            !check_distinct(arguments, session->paths[i], session->diag)) {
            return false;
        }
    }
    const char *stats = arguments_text(arguments, "--stats");
    return !stats || (file_check_writable(stats, session->diag) && check_distinct(arguments, stats, session->diag));
}

static void read_options(const Arguments *arguments, Cluster *cluster, Session *session) {
    session->paths = arguments_all(arguments, "--output", session->arena, &session->path_count);
    session->layers = arguments_has(arguments, "--layers");
    session->guides = arguments_has(arguments, "--guides");
    session->write_seconds = arguments_number(arguments, "--write-every", 0);
    session->options = trace_options_from(arguments);
    session->options.cluster = cluster;
    session->options.checkpoint = arguments_text(arguments, "--checkpoint");
    session->options.checkpoint_seconds = arguments_number(arguments, "--checkpoint-every", CHECKPOINT_SECONDS);
    const Argument *passes = arguments_find(arguments, "--passes");
    if (passes) {
        session->options.share = (PassRange){(uint32_t)passes->numbers[0], (uint32_t)passes->numbers[1]};
    }
}

static bool load(const Arguments *arguments, Session *session) {
    TraceOptions *options = &session->options;
    JobOptions job = job_options_from(arguments, session->arena);
    job.threads = job.threads ? job.threads : cluster_threads(options->cluster);
    job.is_animation = arguments_has(arguments, "--frames");
    job.wants_fingerprint = options->checkpoint || options->cluster || options->share.end > 0;
    if (!check_destinations(session, arguments) || !job_load(&job, session->arena, session->diag, &session->job)) {
        return false;
    }
    const View *view = &session->job.settings->view;
    if (session->path_count == 0) {
        session->paths[session->path_count++] = output_default_path(view, job.path, session->arena, session->diag);
        if (!check_destinations(session, arguments)) {
            return false;
        }
    }
    session->layers |= strcmp(view->film_type->name, "gbuffer") == 0;
    options->wants_layers = options->wants_features = session->layers;
    StyleRequest request = style_request_from(arguments, session->arena);
    return styling_prepare(&session->styling, &request, &session->job, options) && session->diag->errors == 0;
}

static bool write_stats(const char *path, const Session *session) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const char *noise = session->options.noise > 0 ? arena_format(session->arena, "%.6g", session->noise) : "null";
    const char *json = arena_format(
        session->arena,
        "{\"samples\": %.0f, \"samples_per_pixel\": %u, \"rays\": %.0f, \"photons\": %.0f, \"noise\": %s, "
        "\"load_seconds\": %.6f, \"render_seconds\": %.6f, \"peak_bytes\": %ld}\n",
        session->totals[TOTAL_SAMPLES], session->passes, session->totals[TOTAL_RAYS], session->totals[TOTAL_PHOTONS],
        noise, session->job.load_seconds, session->trace_seconds, usage.ru_maxrss * 1024);
    return file_replace_bytes(path, (Bytes){(const uint8_t *)json, strlen(json)}, session->diag);
}

static bool render(const Arguments *arguments, Session *session) {
    const Argument *frames = arguments_find(arguments, "--frames");
    Shot still = {0, "", session->paths, session->paths, session->options.checkpoint};
    if (!(frames ? session_animate(session, (int)frames->numbers[0], (int)frames->numbers[1],
                                   arguments_number(arguments, "--fps", FRAMES_A_SECOND))
                 : session_render(session, &still))) {
        return false;
    }
    cluster_gather(session->options.cluster, session->totals, TOTALS);
    const char *stats = arguments_text(arguments, "--stats");
    return !stats || !cluster_is_leader(session->options.cluster) || write_stats(stats, session);
}

// Every rank reads the same scene, so the leader's warnings speak for all.
static void print_for_follower(void *cluster, Severity severity, const char *message) {
    if (severity != SEVERITY_WARNING) {
        fprintf(stderr, "rank %d: %s\n", cluster_rank(cluster), message);
    }
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    const char *misuse = find_misuse(arguments, arena);
    if (misuse) {
        return usage_error(diag, "%s", misuse);
    }
    Cluster *cluster;
    if (!cluster_join(arena, diag, &cluster)) {
        return EXIT_FAILED;
    }
    Session session = {.arena = arena, .diag = diag};
    const char *viewer = arguments_text(arguments, "--display-server");
    if (!cluster_is_leader(cluster)) {
        diag->sink = print_for_follower;
        diag->user = cluster;
    } else if (viewer && !(session.display = display_open(viewer, diag))) {
        cluster_leave(cluster, false);
        return EXIT_USAGE;
    }
    read_options(arguments, cluster, &session);
    bool succeeded = load(arguments, &session) && render(arguments, &session);
    display_close(session.display);
    cluster_leave(cluster, succeeded);
    if (!succeeded) {
        return EXIT_FAILED;
    }
    return session.was_stopped ? EXIT_SIGNALLED + (interrupt_received() ? interrupt_received() : SIGTERM) : EXIT_DONE;
}

const Command command_render = {"render", "INPUT", "Render a scene file, a Quake map or model, or a mesh file.",
                                (const Option *const[]){output_options, trace_options, style_options, input_options,
                                                        long_render_options, general_options, NULL},
                                run};
