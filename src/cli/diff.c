// shoal diff
#include "cli/job_options.h"
#include "cli/report.h"
#include "cli/style_options.h"
#include "figure/metrics.h"

static const Option diff_options[] = {
    {"--output", OPTION_TEXT, "MAP", "Write FLIP's error at each pixel, in false colour.", .alias = "-o"},
    {"--json", OPTION_FLAG, NULL, "Print JSON."},
    {0},
};

static bool read_operand(const char *name, Load *load, Measured *measured) {
    const char *path = finder_find_input(&load->finder, name);
    GuidedPicture guided;
    if (!path || !guided_open(path, load->arena, load->diag, &guided, &(ExrFile){0})) {
        return false;
    }
    *measured = measured_of(&guided, load->arena);
    return true;
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    if (arguments->operands.count != 2) {
        return usage_error(diag, "give two pictures: the one to measure, and its reference");
    }
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count), *const *names =
                                                                                       arguments->operands.items;
    Load *load = style_load_from(arguments, arena, diag);
    Destinations destinations = {arena, diag, load->finder.inputs};
    Measured image, reference;
    Errors errors;
    if (!claim_pictures(paths, path_count, &destinations) || !read_operand(names[0], load, &image) ||
        !read_operand(names[1], load, &reference) || !destinations_spare(&destinations, load->finder.inputs) ||
        !metrics_compare(&image, &reference, names[0], arena, diag, &errors)) {
        return EXIT_FAILED;
    }
    cJSON *report = report_create(arena);
    const InputFact figures[] = {{"mse", errors.mse},
                                 {"relative_mse", errors.relative_mse},
                                 {"psnr", errors.psnr},
                                 {"ssim", errors.ssim},
                                 {"flip", errors.flip}};
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        cJSON_AddItemToObject(report, figures[i].name, report_number((float)figures[i].value));
    }
    report_print(report, arguments_has(arguments, "--json"));
    return deliver_to_all(&destinations, &(Output){errors.map}, (Mark){.is_finished = true}, paths, path_count)
               ? EXIT_DONE
               : EXIT_FAILED;
}

const Command command_diff = {"diff", "IMAGE...",
                              "Measure a picture against a reference: MSE, relative MSE, PSNR, SSIM and FLIP.",
                              (const Option *const[]){diff_options, general_options, NULL}, run};
