// shoal stylize
#include "cli/job_options.h"
#include "cli/style_options.h"

static const Option output_options[] = {
    {"--output", OPTION_TEXT, "FILE", "Write a .png, .jpg or .exr, or the lines as .svg; repeatable.", .alias = "-o"},
    {0},
};

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the picture goes, with -o FILE");
    }
    Load *load = style_load_from(arguments, arena, diag);
    const char *input = finder_find_input(&load->finder, arguments->operands.items[0]);
    Destinations destinations = {arena, diag, load->finder.inputs};
    if (!input || !claim_pictures(paths, path_count, &destinations)) {
        return EXIT_FAILED;
    }
    load->finder.folder = path_folder(input, arena);
    StyleRequest request = style_request_from(arguments, arena);
    GuidedPicture guided;
    ExrFile file;
    if (!guided_open(input, arena, diag, &guided, &file)) {
        return EXIT_FAILED;
    }
    if (!request.style && !guided.style && !request.svg) {
        return usage_error(diag, "choose a style with --style: a file, or one of %s", style_preset_list(arena));
    }
    Trace trace = {.picture.color = guided.color, .look = guided.look};
    trace.film.width = guided.color.width;
    trace.film.height = guided.color.height;
    Output output = output_create(&trace, false, arena);
    Styling styling;
    bool ok = styling_prepare_saved(&styling, &request, &guided, load) &&
              destinations_spare(&destinations, load->finder.inputs) &&
              guided_restore(&guided, &file, styling_guides_read(&styling, &guided), input, arena, diag) &&
              styling_finish(&styling, &guided, input, arena, diag, &output) &&
              deliver_to_all(&destinations, &output, (Mark){.is_finished = true}, paths, path_count);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command command_stylize = {"stylize", "IMAGE", "Style a trace that was saved with --guides, or any picture.",
                                 (const Option *const[]){output_options, style_options, general_options, NULL}, run};
