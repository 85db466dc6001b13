// shoal merge
#include "cli/job_options.h"
#include "cli/style_options.h"
#include "render/partial.h"

#include <omp.h>

static const Option merge_options[] = {
    {"--output", OPTION_TEXT, "FILE", "Write an .exr, .png or .jpg; repeatable.", .alias = "-o"},
    {"--partial", OPTION_FLAG, NULL, "Keep the sums in the EXR, so that it can be merged again."},
    {"--denoise", OPTION_FLAG, NULL, "Denoise; the parts must have been made with --denoise or --layers."},
    {"--no-denoise", OPTION_FLAG, NULL, "Do not, even if the parts asked for it."},
    {0},
};

static bool choose_denoising(const Arguments *arguments, Trace *trace, Diag *diag) {
    DenoiseWish wish = trace_options_from(arguments).denoise;
    if (wish == DENOISE_ALWAYS && !(trace->film.wants_features && trace->film.wants_layers)) {
        return diag_error(diag, NO_PLACE, "these parts cannot be denoised: render them with --denoise or --layers");
    }
    trace->denoise = wish == DENOISE_ALWAYS || (wish == DENOISE_IF_SCENE_ASKS && trace->denoise);
    return true;
}

static void note_gaps(const Trace *trace, Diag *diag) {
    uint32_t next = 0;
    for (size_t i = 0; i < trace->ranges.count; i++) {
        PassRange range = trace->ranges.items[i];
        if (range.first > next) {
            diag_note(diag, NO_PLACE, "no part holds passes %u:%u", next, range.first);
        }
        next = range.end;
    }
}

// Guides do not depend on the passes, so any one part's serve for all.
static bool make_output(const Arguments *arguments, const Merged *merged, Arena *arena, Diag *diag, Output *output) {
    const ExrFile *extras = &merged->extras;
    bool layers = extras->parts.count == 0 || exr_floats(extras->parts.items[0], "direct.R");
    bool is_partial = arguments_has(arguments, "--partial");
    StyleRequest request = style_request_from(arguments, arena);
    request.guides = merged->wants_guides;
    request.is_partial = is_partial;
    *output = output_create(&merged->trace, layers, arena);
    if (!styling_apply_stored(&request, &merged->trace, extras, arguments->operands.items[0], arena, diag, output)) {
        return false;
    }
    if (is_partial) {
        partial_embed(output, &merged->trace, merged->wants_guides, arena);
    }
    return true;
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the picture goes: -o FILE");
    }
    for (size_t i = 0; i < path_count; i++) {
        if (!output_check_writable(paths[i], diag)) {
            return EXIT_FAILED;
        }
        for (size_t part = 0; part < arguments->operands.count; part++) {
            if (!check_is_not_input(paths[i], arguments->operands.items[part], diag)) {
                return EXIT_FAILED;
            }
        }
    }
    omp_set_num_threads((int)arguments_number(arguments, "--threads", omp_get_max_threads()));
    Merged merged;
    if (!partial_merge(arguments->operands.items, arguments->operands.count, arena, diag, &merged) ||
        !choose_denoising(arguments, &merged.trace, diag)) {
        return EXIT_FAILED;
    }
    note_gaps(&merged.trace, diag);
    trace_develop(&merged.trace, arena, diag);
    Output output;
    if (!make_output(arguments, &merged, arena, diag, &output)) {
        return EXIT_FAILED;
    }
    for (size_t i = 0; i < path_count; i++) {
        if (!output_write(&output, paths[i], diag)) {
            return EXIT_FAILED;
        }
        diag_note(diag, NO_PLACE, "wrote %s: %u samples a pixel", paths[i], merged.trace.passes);
    }
    return EXIT_DONE;
}

const Command command_merge = {"merge", "PART...", "Add up partial renders, from --passes, and checkpoints.",
                               (const Option *const[]){merge_options, style_options, general_options, NULL}, run};
