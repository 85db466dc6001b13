// shoal compare
#include "cli/job_options.h"
#include "cli/subject.h"
#include "figure/comparison.h"

#include <string.h>

static const Option compare_options[] = {
    {"--output", OPTION_TEXT, "FILE",
     "Write an .html page, a .png or .jpg sheet, or a .pdf or .svg figure; repeatable.", .alias = "-o"},
    {"--styles", OPTION_TEXT, "A,B",
     "Presets or style files to show after the photoreal picture; for one input alone, by default all presets."},
    {"--set", OPTION_TEXT, "STAGE.PARAMETER=VALUE", "Adjust every style that has this stage; repeatable."},
    {"--only", OPTION_TEXT, "NAMES", "Style only the shapes or materials of these names."},
    {"--except", OPTION_TEXT, "NAMES", "Leave the shapes or materials of these names photoreal."},
    {"--integrators", OPTION_TEXT, "A,B", "Render each scene with each of these, side by side."},
    {"--labels", OPTION_TEXT, "A,B",
     "Name the inputs, or else all the pictures. Given more than once, each is one label."},
    {"--inset", OPTION_NUMBER, "X0,Y0,X1,Y1", "Enlarge this part, in fractions or pixels; repeatable.",
     .max = LIMIT_IMAGE_SIDE},
    {"--reference", OPTION_TEXT, "FILE", "Give each picture its errors against this one, and a map of them."},
    {"--ground", OPTION_TEXT, "light|dark", "By default, light for a PDF or SVG, and otherwise dark.",
     .choices = "light dark"},
    {"--columns", OPTION_INTEGER, "N", "How many pictures a sheet has in a row.", .min = 1, .max = 64},
    {"--tile-width", OPTION_INTEGER, "PIXELS", "Shrink a sheet's pictures to this width.", .min = 16, .max = 16384},
    {0},
};

typedef ARRAY(const char *) Names;

// What one run of the command has so far.
typedef struct Comparing {
    const Arguments *arguments;
    Destinations destinations;
    Grade grade;
    Names labels, integrators;
    Measured reference;
    Comparison comparison;
    Subject last;
    Arena *arena;
    Diag *diag;
} Comparing;

static Names names_from(const Arguments *arguments, const char *option, Arena *arena) {
    size_t count;
    const char **given = arguments_all(arguments, option, arena, &count);
    Names names = {0};
    for (size_t i = 0; i < count; i++) {
        char *rest = arena_format(arena, "%s", given[i]);
        for (const char *name; (name = strsep(&rest, count > 1 ? "" : ","));) {
            ARRAY_PUSH(arena, &names, name + strspn(name, " "));
        }
    }
    return names;
}

static bool is_document(const char *path) {
    return path_has_extension(path, ".pdf") || path_has_extension(path, ".svg");
}

static bool is_light(const Arguments *arguments, const char *path) {
    const char *ground = arguments_text(arguments, "--ground");
    return ground ? strcmp(ground, "light") == 0 : is_document(path);
}

static bool show(Comparing *comparing, const Arguments *arguments, const char *input, const char *integrator) {
    bool is_alone = arguments->operands.count == 1 && !integrator && !arguments_has(arguments, "--reference");
    comparing->last = (Subject){input, integrator, is_alone, &comparing->grade};
    return subject_show(&comparing->last, arguments, &comparing->destinations, comparing->arena, comparing->diag);
}

// It takes no style.
static bool read_reference(Comparing *comparing, const char *input) {
    Arguments plain = {comparing->arguments->command};
    for (size_t i = 0; i < comparing->arguments->options.count; i++) {
        Argument argument = comparing->arguments->options.items[i];
        if (!strstr("--styles --set --only --except", argument.option->name)) {
            ARRAY_PUSH(comparing->arena, &plain.options, argument);
        }
    }
    if (!image_is_one(input)) {
        return diag_error(comparing->diag, PLACE_FILE(input),
                          "a reference is a picture: render it first, with many samples");
    }
    bool ok = show(comparing, &plain, input, NULL);
    comparing->reference = ok ? comparing->last.showings.items->picture : (Measured){0};
    return ok;
}

static const char *joined(const char *first, const char *second, Arena *arena) {
    return first && second ? arena_format(arena, "%s: %s", first, second) : first ? first : second;
}

static bool add_exhibits(Comparing *comparing, const char *row, const char *integrator) {
    Arena *arena = comparing->arena;
    const Subject *subject = &comparing->last;
    for (size_t i = 0; i < subject->showings.count; i++) {
        const Showing *showing = &subject->showings.items[i];
        const char *name = joined(row, integrator, arena);
        Exhibit exhibit = {joined(name, name && subject->showings.count == 1 ? NULL : showing->name, arena),
                           showing->picture.shown};
        Errors errors;
        if (comparing->reference.shown.pixels) {
            if (!metrics_compare(&showing->picture, &comparing->reference, subject->input, arena, comparing->diag,
                                 &errors)) {
                return false;
            }
            exhibit.map = errors.map;
            exhibit.caption = arena_format(arena, "relative MSE %.3g   PSNR %.1f dB   SSIM %.3f   FLIP %.3f",
                                           errors.relative_mse, errors.psnr, errors.ssim, errors.flip);
        }
        ARRAY_PUSH(arena, &comparing->comparison.exhibits, exhibit);
    }
    return true;
}

static bool add_rows(Comparing *comparing) {
    const Arguments *arguments = comparing->arguments;
    size_t count = arguments->operands.count;
    for (size_t i = 0; i < count && !comparing->last.was_stopped; i++) {
        const char *input = arguments->operands.items[i];
        size_t renders = image_is_one(input) ? 0 : comparing->integrators.count;
        const char *row = comparing->labels.count == count ? comparing->labels.items[i]
                          : count > 1 || (renders == 0 && comparing->reference.shown.pixels) ? path_last_name(input)
                                                                                             : NULL;
        for (size_t k = 0; k < MAX(renders, 1) && !comparing->last.was_stopped; k++) {
            const char *integrator = renders > 0 ? comparing->integrators.items[k] : NULL;
            if (!show(comparing, arguments, input, integrator) || !add_exhibits(comparing, row, integrator)) {
                return false;
            }
        }
        comparing->comparison.exhibits.items[comparing->comparison.exhibits.count - 1].ends_row = true;
    }
    return true;
}

// With another number of labels, they name the inputs, or are a mistake that should not cost the pictures.
static void label_pictures(Comparing *comparing) {
    Names labels = comparing->labels;
    size_t count = comparing->comparison.exhibits.count, inputs = comparing->arguments->operands.count;
    for (size_t i = 0; labels.count != inputs && i < MIN(labels.count, count); i++) {
        comparing->comparison.exhibits.items[i].name = labels.items[i];
    }
    if (labels.count > 0 && labels.count != inputs && labels.count != count) {
        diag_warning(comparing->diag, NO_PLACE, "there are %zu labels, for %zu inputs and %zu pictures", labels.count,
                     inputs, count);
    }
}

// Pixels are the first picture's.
static bool add_insets(Comparing *comparing) {
    const Image *first = &comparing->comparison.exhibits.items->image;
    for (size_t i = 0; i < comparing->arguments->options.count; i++) {
        const Argument *given = &comparing->arguments->options.items[i];
        if (strcmp(given->option->name, "--inset") != 0) {
            continue;
        }
        View view = {first->width, first->height};
        view_crop(&view, (const float[]){(float)given->numbers[0], (float)given->numbers[1], (float)given->numbers[2],
                                         (float)given->numbers[3]});
        PixelRect part = view_cropped(&view);
        if (part.width < 1 || part.height < 1) {
            return diag_error(comparing->diag, NO_PLACE, "--inset %s holds no pixel of the %d x %d picture",
                              given->text, first->width, first->height);
        }
        Vec4 edges =
            (Vec4){(float)part.x0, (float)part.y0, (float)(part.x0 + part.width), (float)(part.y0 + part.height)} /
            (Vec4){(float)first->width, (float)first->height, (float)first->width, (float)first->height};
        ARRAY_PUSH(comparing->arena, &comparing->comparison.insets, (Inset){edges[0], edges[1], edges[2], edges[3]});
    }
    return true;
}

static bool write_comparison(const Comparing *comparing, const char *path) {
    Comparison comparison = comparing->comparison;
    comparison.is_light = is_light(comparing->arguments, path);
    Output output = {.grade = &comparing->grade};
    Mark mark = {!comparing->last.was_stopped, .samples = comparing->last.passes};
    return (output_is_page(path) ? comparison_page(&comparison, comparing->arena, comparing->diag, &output.document)
            : is_document(path)  ? comparison_document(&comparison, path_has_extension(path, ".pdf"), comparing->arena,
                                                       comparing->diag, &output.document)
                                 : comparison_sheet(&comparison, comparing->arena, comparing->diag, &output.shown)) &&
           deliver_to_all(&comparing->destinations, &output, mark, &path, 1);
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the comparison goes, with -o FILE.html, .png, .pdf or .svg");
    }
    Comparing comparing = {arguments,
                           {arena, diag},
                           .labels = names_from(arguments, "--labels", arena),
                           names_from(arguments, "--integrators", arena),
                           .arena = arena,
                           diag};
    comparing.comparison = (Comparison){path_last_name(arguments->operands.items[0]),
                                        .columns = (int)arguments_number(arguments, "--columns", 0),
                                        (int)arguments_number(arguments, "--tile-width", 0)};
    for (size_t i = 0; i < path_count; i++) {
        if (!(output_is_page(paths[i]) || is_document(paths[i]) || image_check_format(paths[i], 1, 1, diag)) ||
            !destinations_claim(&comparing.destinations, paths[i], "-o")) {
            return EXIT_FAILED;
        }
    }
    const char *reference = arguments_text(arguments, "--reference");
    if (!grade_from(arguments, arena, diag, &comparing.grade) ||
        (reference && !read_reference(&comparing, reference)) || !add_rows(&comparing) || !add_insets(&comparing)) {
        return comparing.last.is_misused ? EXIT_USAGE : exit_status(false, comparing.last.was_stopped);
    }
    label_pictures(&comparing);
    bool all_written = true;
    for (size_t i = 0; i < path_count; i++) {
        all_written &= write_comparison(&comparing, paths[i]);
    }
    return all_written ? exit_status(true, comparing.last.was_stopped) : EXIT_FAILED;
}

const Command command_compare = {
    "compare", "INPUT...",
    "Show scenes, traces or pictures side by side and in styles: as a web page, a sheet or a figure.",
    (const Option *const[]){compare_options, trace_options, grade_options, input_options, general_options, NULL}, run};
