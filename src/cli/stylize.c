// shoal stylize
#include "cli/job_options.h"
#include "cli/style_options.h"

static const Option output_options[] = {
    {"--output", OPTION_TEXT, "FILE", "Write a .png, .jpg or .exr, or the lines as .svg; repeatable.", .alias = "-o"},
    {"--light", OPTION_TEXT, "GROUP=GAIN", "Multiply one of the --light-groups by a number, or by R,G,B; repeatable."},
    {"--crop", OPTION_NUMBER, "X0,Y0,X1,Y1", "Keep this part: fractions of the image from its top left, or pixels.",
     .max = LIMIT_IMAGE_SIDE},
    {0},
};

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the picture goes, with -o FILE");
    }
    arena_hoard();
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
    size_t light_count;
    const char **lights = arguments_all(arguments, "--light", arena, &light_count);
    bool has_other_work = light_count > 0 || request.svg || arguments_has(arguments, "--crop");
    for (const Option *option = grade_options; option->name; option++) {
        has_other_work |= arguments_has(arguments, option->name);
    }
    if (!request.style && !guided.style && !has_other_work) {
        return usage_error(diag, "choose a style with --style: a file, or one of %s", style_preset_list(arena));
    }
    Styling styling;
    Grade grade;
    PixelRect part;
    if (!grade_from(arguments, arena, diag, &grade) ||
        !crop_from(arguments, guided.color.width, guided.color.height, diag, &part) ||
        !styling_prepare_saved(&styling, &request, &guided, load) ||
        !destinations_spare(&destinations, load->finder.inputs) ||
        !guided_restore(&guided, &file, styling_guides_read(&styling), input, arena, diag) ||
        !guided_relight(&guided, &file, lights, light_count, input, arena, diag)) {
        return EXIT_FAILED;
    }
    guided_set_look(&guided, grade_look(&grade, guided.look));
    Output output = styling_output_of(&guided, arena);
    output.grade = &grade;
    styling.kept = part;
    if (!styling_finish(&styling, &guided, input, arena, diag, &output)) {
        return EXIT_FAILED;
    }
    if (arguments_has(arguments, "--crop")) {
        output_crop(&output, part, arena);
    }
    return deliver_to_all(&destinations, &output, (Mark){.is_finished = true}, paths, path_count) ? EXIT_DONE
                                                                                                  : EXIT_FAILED;
}

const Command command_stylize = {
    "stylize", "IMAGE", "Style a trace that was saved with --guides, or any picture.",
    (const Option *const[]){output_options, style_options, grade_options, general_options, NULL}, run};
