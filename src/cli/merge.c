// shoal merge
#include "cli/job_options.h"
#include "cli/style_options.h"
#include "gbuffer/sight.h"
#include "render/partial.h"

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
static bool make_output(const Arguments *arguments, const Merged *merged, Load *load, Output *output) {
    Arena *arena = load->arena;
    const ExrFile *extras = &merged->extras;
    bool layers = extras->parts.count == 0 || exr_find_channel(extras->parts.items[0], "direct.R", false);
    bool is_partial = arguments_has(arguments, "--partial");
    StyleRequest request = style_request_from(arguments, arena);
    request.guides = merged->wants_guides;
    request.is_partial = is_partial;
    *output = output_create(&merged->trace, layers, arena);
    if (extras->parts.count > 0 && sight_is_in(extras->parts.items[0])) {
        if (!exr_load(extras->parts.items[0], arena)) {
            return false;
        }
        sight_copy(extras->parts.items[0], output->exr.parts.items[0], arena);
    }
    if (!styling_apply_stored(&request, &merged->trace, extras, arguments->operands.items[0], load, output)) {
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
    Load *load = style_load_from(arguments, arena, diag);
    const char **parts = ARENA_ARRAY(arena, const char *, arguments->operands.count);
    for (size_t i = 0; i < arguments->operands.count; i++) {
        parts[i] = finder_find_input(&load->finder, arguments->operands.items[i]);
        if (!parts[i]) {
            return EXIT_FAILED;
        }
    }
    load->finder.folder = path_folder(parts[0], arena);
    Destinations destinations = {arena, diag, load->finder.inputs};
    Merged merged;
    Grade grade;
    if (!grade_from(arguments, arena, diag, &grade) || !claim_pictures(paths, path_count, &destinations) ||
        !partial_merge(parts, arguments->operands.count, arena, diag, &merged) ||
        !choose_denoising(arguments, &merged.trace, diag)) {
        return EXIT_FAILED;
    }
    note_gaps(&merged.trace, diag);
    Look own_look = merged.trace.film_look;
    merged.trace.film_look = grade_look(&grade, own_look);
    trace_develop(&merged.trace, arena, diag);
    merged.trace.film_look = own_look; // for the sums
    Output output;
    Mark mark = {.is_finished = true, .samples = merged.trace.passes};
    if (!make_output(arguments, &merged, load, &output)) {
        return EXIT_FAILED;
    }
    output.grade = &grade;
    if (!destinations_spare(&destinations, load->finder.inputs) ||
        !deliver_to_all(&destinations, &output, mark, paths, path_count)) {
        return EXIT_FAILED;
    }
    for (size_t i = 0; i < path_count; i++) {
        diag_note(diag, NO_PLACE, "wrote %s: %u samples a pixel", paths[i], merged.trace.passes);
    }
    return EXIT_DONE;
}

const Command command_merge = {
    "merge", "PART...", "Add up partial renders, from --passes, and checkpoints.",
    (const Option *const[]){merge_options, style_options, grade_options, general_options, NULL}, run};
