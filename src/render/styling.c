#include "render/styling.h"

#include "gbuffer/gbuffer.h"
#include "shaderlang/graph.h"

// A program that reads the scene's textures is the one thing that text cannot carry.
static const char *text_to_save(const Styling *styling, Load *load) {
    const char *text = style_to_text(&styling->style, load->arena);
    Diag silent = diag_silent();
    Load alone = {load->arena, &silent, load->finder, graph_create(load->arena)};
    Style read = {0};
    if (style_parse(&read, source_from_text("", text, load->arena).file, NULL, &alone) && style_bind(&read, &alone)) {
        return text;
    }
    if (styling->request.guides) {
        diag_warning(load->diag, NO_PLACE, "the style reads the scene's textures, so the trace is saved without it");
    }
    return NULL;
}

// The style has its own lines already, unless the request names another.
static bool complete(Styling *styling, Load *load) {
    const StyleRequest *request = &styling->request;
    if (request->style && !style_read(&styling->style, request->style, load)) {
        return false;
    }
    if (request->svg && !style_has_stage(&styling->style, "lines") &&
        !style_add(&styling->svg_only, "lines", &(Params){0}, NULL, load)) {
        return false;
    }
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *setting = request->settings[i];
        bool is_for_svg = style_has_target(&styling->svg_only, setting, load->arena);
        if (!style_set(is_for_svg ? &styling->svg_only : &styling->style, setting, load)) {
            return false;
        }
    }
    if (!style_bind(&styling->style, load) || !style_bind(&styling->svg_only, load)) {
        return false;
    }
    styling->request.guides |= request->is_partial && styling->style.stages.count > 0;
    styling->saved = styling->style.stages.count > 0 ? text_to_save(styling, load) : NULL;
    bool has_paper = request->is_animation && styling->style.stages.count > 0;
    styling->needs_guides = request->guides || request->svg || has_paper || style_guides_read(&styling->style);
    return true;
}

bool styling_prepare(Styling *styling, const StyleRequest *request, Job *job, TraceOptions *options) {
    *styling = (Styling){.request = *request};
    for (size_t i = 0; !request->style && i < job->settings->style.count; i++) {
        const StyleLine *line = &job->settings->style.items[i];
        if (!style_add(&styling->style, line->stage, &line->params, NULL, job->load)) {
            return false;
        }
    }
    bool ok = complete(styling, job->load);
    options->wants_layers |= styling->needs_guides;
    return ok;
}

Load *styling_load_create(const char *const *allowed, size_t allowed_count, Arena *arena, Diag *diag) {
    Load *load = load_create(arena, diag);
    for (size_t i = 0; i < allowed_count; i++) {
        scope_grant(load->finder.scope, allowed[i]);
    }
    return load;
}

// Measured at 1280 x 720, with the hungriest preset and noisy pictures. A style's memory is free again before files are
// made.
size_t styling_memory(const Styling *styling, bool layers) {
    enum {
        SHOWN = 24,
        GUIDES = 260,
        STYLE = 200,
        PICTURE_FILE = 72,
        LAYERS_FILE = 260,
        GUIDES_FILE = 260,
        SUMS_FILE = 256
    };
    size_t sums = styling->request.is_partial ? SUMS_FILE * (layers || styling->needs_guides ? 4 : 1) : 0;
    size_t files = PICTURE_FILE + (layers ? LAYERS_FILE : 0) + (styling->request.guides ? GUIDES_FILE : 0) + sums;
    return SHOWN + (styling->needs_guides ? GUIDES : 0) +
           MAX(styling->style.stages.count > 0 ? (size_t)STYLE : 0, files);
}

bool styling_prepare_saved(Styling *styling, const StyleRequest *request, const GuidedPicture *guided, Load *load) {
    *styling = (Styling){.request = *request};
    if (!request->style && guided->style &&
        !style_parse(&styling->style, source_from_text("the saved style", guided->style, load->arena).file, NULL,
                     load)) {
        return false;
    }
    return complete(styling, load);
}

GuideParts styling_guides_read(const Styling *styling, const GuidedPicture *guided) {
    return (styling->request.guides ? GUIDES_WHOLE : 0) | (guided->is_animated ? GUIDES_SURFACES : 0) |
           style_guides_read(&styling->style) | style_guides_read(&styling->svg_only);
}

static GuidedPicture plain_picture(const Trace *trace) {
    return (GuidedPicture){.color = trace->picture.color,
                           .matte = trace->picture.matte,
                           .look = trace->look,
                           .time = trace->scene ? trace->scene->time : 0};
}

bool styling_trace_surfaces(const Trace *trace, bool is_animation, Halt halt, Arena *arena, Diag *diag,
                            GuidedPicture *guided) {
    const Film *film = &trace->film;
    *guided = plain_picture(trace);
    guided->is_animated = is_animation;
    GuideWindow window = {film->x0, film->y0, film->width, film->height, is_animation, halt};
    if (!gbuffer_trace(trace->scene, window, arena, diag, &guided->guides)) {
        return false;
    }
    bool is_estimated = false;
    for (int i = 0; i < trace->scene->medium_count; i++) {
        is_estimated |= trace->scene->media[i] && medium_varies(trace->scene->media[i]);
    }
    arena_trim();
    guided_settle(guided, is_estimated, arena);
    return true;
}

bool styling_trace_guides(const Trace *trace, bool is_animation, Arena *arena, Diag *diag, GuidedPicture *guided) {
    arena_trim();
    if (!styling_trace_surfaces(trace, is_animation, (Halt){0}, arena, diag, guided)) {
        return false;
    }
    arena_trim();
    guided_develop(guided, &trace->picture, (Halt){0}, arena);
    if (guided->matte.alpha.pixels) {
        guided_drop_background(guided);
    }
    arena_trim();
    return true;
}

bool styling_finish(const Styling *styling, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                    Output *output) {
    const StyleRequest *request = &styling->request;
    Strokes strokes = {arena};
    if (styling->style.stages.count > 0) {
        Image styled;
        if (!style_apply(&styling->style, guided, name, arena, diag, &styled, request->svg ? &strokes : NULL)) {
            return false;
        }
        output_restyle(output, &styled, &guided->matte, &guided->look, request->guides, arena);
    }
    Image unused;
    if (styling->svg_only.stages.count > 0 &&
        !style_apply(&styling->svg_only, guided, name, arena, diag, &unused, &strokes)) {
        return false;
    }
    if (request->svg) {
        output->svg = strokes_to_svg(&strokes, guided->color.width, guided->color.height, arena);
    }
    if (request->guides && has_guides(guided)) {
        GuidedPicture with_style = *guided;
        with_style.style = styling->saved;
        guided_store(&with_style, &output->exr, arena);
    }
    return true;
}

bool styling_apply(const Styling *styling, const Trace *trace, Arena *arena, Diag *diag, Output *output) {
    GuidedPicture guided = plain_picture(trace);
    if (styling->needs_guides && !styling_trace_guides(trace, styling->request.is_animation, arena, diag, &guided)) {
        return false;
    }
    return styling_finish(styling, &guided, "the trace", arena, diag, output);
}

bool styling_apply_stored(const StyleRequest *request, const Trace *trace, const ExrFile *stored, const char *name,
                          Load *load, Output *output) {
    Arena *arena = load->arena;
    Diag *diag = load->diag;
    GuidedPicture guided = plain_picture(trace);
    if (!guided_restore(&guided, stored, GUIDES_WHOLE, name, arena, diag)) {
        return false;
    }
    if (has_guides(&guided) && trace->picture.layer_variance.pixels) {
        guided_develop(&guided, &trace->picture, (Halt){0}, arena);
    }
    Styling styling;
    return styling_prepare_saved(&styling, request, &guided, load) &&
           styling_finish(&styling, &guided, name, arena, diag, output);
}

Output styling_output_of(const GuidedPicture *guided, Arena *arena) {
    Window window = guided->window;
    Trace trace = {.film = {window.x0, window.y0, guided->color.width, guided->color.height, window.full_width,
                            window.full_height},
                   .picture = {.color = guided->color, .matte = guided->matte},
                   .look = guided->look};
    return output_create(&trace, false, arena);
}
