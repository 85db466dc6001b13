// shoal compare
#include "cli/job_options.h"
#include "cli/style_options.h"
#include "npr/comparison.h"

#include <omp.h>
#include <strings.h>

static const Option compare_options[] = {
    {"--output", OPTION_TEXT, "FILE", "Write an .html page, or a .png or .jpg sheet; repeatable.", .alias = "-o"},
    {"--styles", OPTION_TEXT, "A,B",
     "Presets or style files to show after the photoreal picture; by default, all presets."},
    {"--set", OPTION_TEXT, "STAGE.PARAMETER=VALUE", "Adjust every style that has this stage; repeatable."},
    {"--columns", OPTION_INTEGER, "N", "How many pictures a sheet has in a row.", .min = 1, .max = 64},
    {"--tile-width", OPTION_INTEGER, "PIXELS", "Shrink a sheet's pictures to this width.", .min = 16, .max = 16384},
    {0},
};

typedef struct Entry {
    const char *name;
    Style style;
} Entry;

typedef struct Entries {
    ARRAY(Entry) list;
    bool is_default; // then those that a plain picture cannot take are left out
} Entries;

static const char *file_name(const char *path) {
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static bool is_page(const char *path) {
    return path_has_extension(path, ".html") || path_has_extension(path, ".htm");
}

static bool read_entries(const Arguments *arguments, Load *load, Entries *entries) {
    Arena *arena = load->arena;
    ARRAY_PUSH(arena, &entries->list, (Entry){"photoreal"});
    entries->is_default = !arguments_has(arguments, "--styles");
    char *rest = arena_format(arena, "%s",
                              entries->is_default ? style_preset_list(arena) : arguments_text(arguments, "--styles"));
    for (const char *name; (name = strsep(&rest, ","));) {
        name += strspn(name, " ");
        if (!*name || strcasecmp(name, "none") == 0 || strcasecmp(name, "photoreal") == 0) {
            continue;
        }
        Entry entry = {file_name(name)};
        if (!style_read(&entry.style, name, load)) {
            return false;
        }
        ARRAY_PUSH(arena, &entries->list, entry);
    }
    return true;
}

static bool adjust_entries(const Arguments *arguments, Load *load, Entries *entries) {
    size_t count;
    const char **settings = arguments_all(arguments, "--set", load->arena, &count);
    Entry *last = &entries->list.items[entries->list.count - 1];
    for (size_t i = 0; i < count; i++) {
        bool is_used = false;
        for (Entry *entry = entries->list.items; entry <= last; entry++) {
            // If no style takes it, the last one says why.
            if (style_has_target(&entry->style, settings[i], load->arena) || (entry == last && !is_used)) {
                is_used = true;
                if (!style_set(&entry->style, settings[i], load)) {
                    return false;
                }
            }
        }
    }
    for (Entry *entry = entries->list.items; entry <= last; entry++) {
        if (!style_bind(&entry->style, load)) {
            return false;
        }
    }
    return true;
}

static bool load_picture(const Arguments *arguments, Arena *arena, Diag *diag, Entries *entries,
                         GuidedPicture *guided) {
    omp_set_num_threads((int)arguments_number(arguments, "--threads", omp_get_max_threads()));
    Load *load = styling_empty_load(arena, diag);
    return read_entries(arguments, load, entries) && adjust_entries(arguments, load, entries) &&
           guided_read(arguments->operands.items[0], arena, diag, guided);
}

static bool trace_input(const Arguments *arguments, Arena *arena, Diag *diag, Entries *entries, GuidedPicture *guided) {
    JobOptions job_options = job_options_from(arguments, arena);
    TraceOptions options = trace_options_from(arguments);
    Job job;
    if (!job_load(&job_options, arena, diag, &job) || !read_entries(arguments, job.load, entries) ||
        !adjust_entries(arguments, job.load, entries)) {
        return false;
    }
    Styling own;
    if (entries->is_default && job.settings->style.count > 0) {
        if (!styling_prepare(&own, &(StyleRequest){0}, &job, &options)) {
            return false;
        }
        ARRAY_PUSH(arena, &entries->list, (Entry){"the scene's style", own.style});
    }
    options.wants_layers = true;
    Trace trace;
    return trace_with_progress(&job, &options, arena, &trace) &&
           styling_trace_guides(&trace, false, arena, diag, guided);
}

static bool style_all(const Entries *entries, const GuidedPicture *guided, Arena *arena, Diag *diag,
                      Comparison *comparison) {
    for (const Entry *entry = entries->list.items; entry < entries->list.items + entries->list.count; entry++) {
        if (entries->is_default && !style_suits(&entry->style, guided)) {
            continue;
        }
        Exhibit exhibit = {entry->name};
        if (!style_apply(&entry->style, guided, comparison->title, arena, diag, &exhibit.image, NULL)) {
            return false;
        }
        ARRAY_PUSH(arena, &comparison->exhibits, exhibit);
    }
    return true;
}

static bool write_comparison(const Arguments *arguments, const Comparison *comparison, const char *path, Arena *arena,
                             Diag *diag) {
    if (is_page(path)) {
        Bytes page;
        return comparison_page(comparison, arena, diag, &page) && file_replace_bytes(path, page, diag);
    }
    SheetLayout layout = {(int)arguments_number(arguments, "--columns", 0),
                          (int)arguments_number(arguments, "--tile-width", 0)};
    Image sheet;
    return comparison_sheet(comparison, layout, arena, diag, &sheet) && image_write(path, &sheet, diag);
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the comparison goes, with -o FILE.html or -o FILE.png");
    }
    const char *input = arguments->operands.items[0];
    for (size_t i = 0; i < path_count; i++) {
        bool is_writable =
            is_page(paths[i]) ? file_check_writable(paths[i], diag) : image_check_writable(paths[i], diag);
        if (!is_writable || !check_is_not_input(paths[i], input, diag)) {
            return EXIT_FAILED;
        }
    }
    Entries entries = {0};
    GuidedPicture guided;
    Comparison comparison = {file_name(input)};
    bool ok = (image_can_encode(input) ? load_picture : trace_input)(arguments, arena, diag, &entries, &guided) &&
              style_all(&entries, &guided, arena, diag, &comparison);
    for (size_t i = 0; ok && i < path_count; i++) {
        ok = write_comparison(arguments, &comparison, paths[i], arena, diag);
    }
    return ok ? EXIT_DONE : EXIT_FAILED;
}

const Command command_compare = {
    "compare", "INPUT", "Show one trace, or a saved one, in many styles: as a web page or a labelled sheet.",
    (const Option *const[]){compare_options, trace_options, input_options, general_options, NULL}, run};
