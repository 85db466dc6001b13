#include "cli/subject.h"

#include "cli/job_options.h"

#include <strings.h>

enum { EXHIBIT_BYTES_A_PIXEL = 36 }; // its picture, and its part of the sheet or page

typedef struct Entry {
    const char *name;
    Style style;
} Entry;

typedef struct Entries {
    ARRAY(Entry) list;
    bool is_default; // then those that a plain picture cannot take are left out
} Entries;

typedef struct Work {
    Subject *subject;
    const Arguments *arguments;
    Destinations *destinations;
    Entries entries;
    GuidedPicture guided;
    bool is_cropped; // already
} Work;

static bool read_entries(const Arguments *arguments, Load *load, Entries *entries) {
    Arena *arena = load->arena;
    ARRAY_PUSH(arena, &entries->list, (Entry){"photoreal"});
    if (!entries->is_default && !arguments_has(arguments, "--styles")) {
        return true;
    }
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
    StyleRequest request = style_request_from(arguments, load->arena);
    for (Entry *entry = entries->list.items; entry <= last; entry++) {
        bool takes_limit = entry->style.stages.count > 0 || last == entries->list.items;
        if ((takes_limit && !styling_limit(&entry->style, &request, load)) || !style_bind(&entry->style, load)) {
            return false;
        }
    }
    return true;
}

static bool load_picture(Work *work, Arena *arena, Diag *diag) {
    Load *load = style_load_from(work->arguments, arena, diag);
    const char *input = finder_find_input(&load->finder, work->subject->input);
    ExrFile file;
    return input && read_entries(work->arguments, load, &work->entries) &&
           adjust_entries(work->arguments, load, &work->entries) &&
           destinations_spare(work->destinations, load->finder.inputs) &&
           guided_open(input, arena, diag, &work->guided, &file) &&
           guided_restore(&work->guided, &file, work->entries.list.count > 1 ? GUIDES_WHOLE : 0, input, arena, diag);
}

static bool trace_input(Work *work, Arena *arena, Diag *diag) {
    Subject *subject = work->subject;
    Entries *entries = &work->entries;
    JobOptions job_options = job_options_from(work->arguments, arena);
    job_options.path = subject->input;
    job_options.integrator = subject->integrator ? subject->integrator : job_options.integrator;
    TraceOptions options = trace_options_from(work->arguments);
    Job job = {0};
    bool is_loaded = job_options_read_piped(&job_options, arena, diag) && job_load(&job_options, arena, diag, &job);
    subject->is_misused = job.is_misused;
    if (!is_loaded || !read_entries(work->arguments, job.load, entries) ||
        !adjust_entries(work->arguments, job.load, entries)) {
        return false;
    }
    Styling own;
    if (entries->is_default && job.settings->style.count > 0) {
        if (!styling_prepare(&own, &(StyleRequest){0}, &job, &options)) {
            return false;
        }
        ARRAY_PUSH(arena, &entries->list, (Entry){"the scene's style", own.style});
    }
    bool has_styles = options.wants_layers = entries->list.count > 1;
    Styling heaviest = {.style.stages.count = has_styles, .needs_guides = has_styles};
    options.output_bytes = styling_memory(&heaviest, false) + entries->list.count * EXHIBIT_BYTES_A_PIXEL;
    Trace trace = {0};
    bool is_traced = destinations_spare(work->destinations, job.load->finder.inputs) &&
                     trace_with_progress(&job, &options, arena, &trace);
    subject->passes = trace.passes;
    subject->was_stopped = trace.was_stopped;
    work->is_cropped = true;
    work->guided = guiding_plain(&trace);
    return is_traced && (!has_styles || guiding_trace(&trace, (Guiding){GUIDES_WHOLE}, arena, diag, &work->guided));
}

// Its pictures outlive the work, in `kept`.
static bool show_entry(const Work *work, const Entry *entry, PixelRect part, Arena *scratch, Diag *diag, Arena *kept) {
    const GuidedPicture *guided = &work->guided;
    Output output = styling_output_of(guided, scratch);
    bool is_styled = entry->style.stages.count > 0;
    Image styled;
    if (has_guides(guided) && !style_check_names(&entry->style, &guided->guides, scratch, diag)) {
        return false;
    }
    if (is_styled &&
        !style_apply(&entry->style, guided, path_last_name(work->subject->input), scratch, diag, &styled, NULL)) {
        return false;
    }
    if (is_styled) {
        output_restyle(&output, &styled, &guided->matte, &guided->look, true, scratch);
    }
    Image shown = shown_over(&(Shown){output.shown, output.alpha}, 1, scratch);
    Showing showing = {arena_format(kept, "%s", entry->name),
                       {image_crop(&shown, part.x0, part.y0, part.width, part.height, kept)}};
    if (!is_styled && !guided->is_for_display) {
        showing.picture.light = image_crop(&guided->color, part.x0, part.y0, part.width, part.height, kept);
    }
    ARRAY_PUSH(kept, &work->subject->showings, showing);
    return true;
}

bool subject_show(Subject *subject, const Arguments *arguments, Destinations *destinations, Arena *arena, Diag *diag) {
    Work work = {subject,
                 arguments,
                 destinations,
                 {.is_default = subject->takes_all_presets && !arguments_has(arguments, "--styles")}};
    Arena *own = arena_create(arena);
    if (!(image_is_one(subject->input) ? load_picture : trace_input)(&work, own, diag)) {
        return false;
    }
    guided_set_look(&work.guided, grade_look(subject->grade, work.guided.look));
    PixelRect part = {0, 0, work.guided.color.width, work.guided.color.height};
    bool ok = work.is_cropped || crop_from(arguments, part.width, part.height, diag, &part);
    for (size_t i = 0; ok && i < work.entries.list.count; i++) {
        const Entry *entry = &work.entries.list.items[i];
        Arena *scratch = arena_create(own);
        ok = (work.entries.is_default && !style_suits(&entry->style, &work.guided)) ||
             show_entry(&work, entry, part, scratch, diag, arena);
        arena_destroy(scratch);
    }
    destinations->inputs = inputs_copy_files(destinations->inputs, arena);
    arena_destroy(own);
    return ok;
}
