// shoal compare
#include "cli/job_options.h"
#include "cli/style_options.h"
#include "npr/comparison.h"

#include <strings.h>

enum { EXHIBIT_BYTES_A_PIXEL = 36 }; // its picture, and its part of the sheet or page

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

// What one run of the command has so far.
typedef struct Comparing {
    const Arguments *arguments;
    Destinations destinations;
    Entries entries;
    GuidedPicture guided;
    Trace trace; // zeroed if the input is a picture
    bool is_misused;
} Comparing;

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
        Entry entry = {path_last_name(name)};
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

static bool load_picture(Comparing *comparing, Arena *arena, Diag *diag) {
    const Arguments *arguments = comparing->arguments;
    Load *load = style_load_from(arguments, arena, diag);
    const char *input = finder_find_input(&load->finder, arguments->operands.items[0]);
    return input && read_entries(arguments, load, &comparing->entries) &&
           adjust_entries(arguments, load, &comparing->entries) &&
           destinations_spare(&comparing->destinations, load->finder.inputs) &&
           guided_read(input, arena, diag, &comparing->guided);
}

static bool trace_input(Comparing *comparing, Arena *arena, Diag *diag) {
    const Arguments *arguments = comparing->arguments;
    Entries *entries = &comparing->entries;
    JobOptions job_options = job_options_from(arguments, arena);
    TraceOptions options = trace_options_from(arguments);
    Job job;
    bool is_loaded = job_load(&job_options, arena, diag, &job);
    comparing->is_misused = job.is_misused;
    if (!is_loaded || !read_entries(arguments, job.load, entries) || !adjust_entries(arguments, job.load, entries)) {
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
    Styling heaviest = {.style.stages.count = 1, .needs_guides = true};
    options.output_bytes = styling_memory(&heaviest, false) + entries->list.count * EXHIBIT_BYTES_A_PIXEL;
    return destinations_spare(&comparing->destinations, job.load->finder.inputs) &&
           trace_with_progress(&job, &options, arena, &comparing->trace) &&
           styling_trace_guides(&comparing->trace, false, arena, diag, &comparing->guided);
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

static bool write_comparison(const Comparing *comparing, const Comparison *comparison, const char *path, Arena *arena,
                             Diag *diag) {
    SheetLayout layout = {(int)arguments_number(comparing->arguments, "--columns", 0),
                          (int)arguments_number(comparing->arguments, "--tile-width", 0)};
    Output output = {0};
    Mark mark = {!comparing->trace.was_stopped, .samples = comparing->trace.passes};
    return (output_is_page(path) ? comparison_page(comparison, arena, diag, &output.page)
                                 : comparison_sheet(comparison, layout, arena, diag, &output.shown)) &&
           deliver_to_all(&comparing->destinations, &output, mark, &path, 1);
}

static ExitStatus run(const Arguments *arguments, Arena *arena, Diag *diag) {
    size_t path_count;
    const char **paths = arguments_all(arguments, "--output", arena, &path_count);
    if (path_count == 0) {
        return usage_error(diag, "say where the comparison goes, with -o FILE.html or -o FILE.png");
    }
    const char *input = arguments->operands.items[0];
    Comparing comparing = {arguments, {arena, diag}};
    for (size_t i = 0; i < path_count; i++) {
        if (!(output_is_page(paths[i]) || image_check_format(paths[i], 1, 1, diag)) ||
            !destinations_claim(&comparing.destinations, paths[i], "-o")) {
            return EXIT_FAILED;
        }
    }
    Comparison comparison = {path_last_name(input)};
    if (!(image_can_encode(input) ? load_picture : trace_input)(&comparing, arena, diag) ||
        !style_all(&comparing.entries, &comparing.guided, arena, diag, &comparison)) {
        return comparing.is_misused ? EXIT_USAGE : exit_status(false, comparing.trace.was_stopped);
    }
    bool all_written = true;
    for (size_t i = 0; i < path_count; i++) {
        all_written &= write_comparison(&comparing, &comparison, paths[i], arena, diag);
    }
    return all_written ? exit_status(true, comparing.trace.was_stopped) : EXIT_FAILED;
}

const Command command_compare = {
    "compare", "INPUT", "Show one trace, or a saved one, in many styles: as a web page or a labelled sheet.",
    (const Option *const[]){compare_options, trace_options, input_options, general_options, NULL}, run};
