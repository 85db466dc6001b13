// shoal render
#include "cli/job_options.h"
#include "cli/progress.h"
#include "cli/style_options.h"

#include <inttypes.h>
#include <sys/resource.h>

static const Option output_options[] = {
    {"--output", OPTION_TEXT, "FILE", "Write an .exr, .png or .jpg; repeatable. By default, the scene's file name.",
     .alias = "-o"},
    {"--layers", OPTION_FLAG, NULL, "Add light layers, albedo, normal and depth to an EXR."},
    {"--guides", OPTION_FLAG, NULL, "Keep the EXR unstyled, with all that `stylize` needs."},
    {"--stats", OPTION_TEXT, "FILE", "Write counts and times as JSON."},
    {0},
};

static bool write_stats(const char *path, const Job *job, const Trace *trace, Arena *arena, Diag *diag) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    const char *json = arena_format(arena,
                                    "{\"samples\": %" PRIu64 ", \"samples_per_pixel\": %u, \"rays\": %" PRIu64
                                    ", \"photons\": %" PRIu64 ", \"load_seconds\": %.6f, \"render_seconds\": %.6f"
                                    ", \"peak_bytes\": %ld}\n",
                                    trace->counts.samples, trace->passes, trace->counts.rays, trace->counts.photons,
                                    job->load_seconds, trace->seconds, usage.ru_maxrss * 1024);
    return file_replace_bytes(path, (Bytes){(const uint8_t *)json, strlen(json)}, diag);
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    const char *stats = arguments_text(arguments, "--stats");
    for (size_t i = 0; i < path_count; i++) {
        if (!image_check_writable(paths[i], diag)) {
            return EXIT_FAILED;
        }
    }
    JobOptions job_options = job_options_from(arguments, arena);
    Job job;
    if ((stats && !file_check_writable(stats, diag)) || !job_load(&job_options, arena, diag, &job)) {
        return EXIT_FAILED;
    }
    if (path_count == 0) {
        paths[path_count++] = output_default_path(&job.settings->view, job_options.path, arena, diag);
        if (!image_check_writable(paths[0], diag)) {
            return EXIT_FAILED;
        }
    }
    bool layers = arguments_has(arguments, "--layers");
    TraceOptions options = trace_options_from(arguments);
    options.wants_layers = options.wants_features = layers;
    StyleRequest request = style_request_from(arguments, arena);
    Styling styling;
    Trace trace;
    if (!styling_prepare(&styling, &request, &job, &options) || !trace_with_progress(&job, &options, arena, &trace)) {
        return EXIT_FAILED;
    }
    Output output = output_create(&trace, layers, arena);
    bool written = styling_apply(&styling, &trace, arena, diag, &output);
    for (size_t i = 0; written && i < path_count; i++) {
        written = output_write(&output, paths[i], diag);
        diag_note(diag, NO_PLACE, "wrote %s: %u samples a pixel in %.1f s", paths[i], trace.passes, trace.seconds);
    }
    return written && (!stats || write_stats(stats, &job, &trace, arena, diag)) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_render = {
    "render", "INPUT", "Render a scene file, a Quake map or model, or a mesh file.",
    (const Option *const[]){output_options, trace_options, style_options, input_options, general_options, NULL}, run};
