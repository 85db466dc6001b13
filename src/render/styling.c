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

bool styling_limit(Style *style, const StyleRequest *request, Load *load) {
    return (!request->only || style_limit(style, "materials", request->only, load)) &&
           (!request->except || style_limit(style, "except", request->except, load));
}

// The style has its own lines already, unless the request names another.
static bool complete(Styling *styling, Load *load) {
    const StyleRequest *request = &styling->request;
    if (request->style && !style_read(&styling->style, request->style, load)) {
        return false;
    }
    if (request->svg && !style_find(&styling->style, "lines") &&
        !style_add(&styling->svg_only, "lines", &(Params){0}, NULL, load)) {
        return false;
    }
    for (size_t i = 0; i < request->setting_count; i++) {
        const char *setting = request->settings[i];
        bool is_for_svg = style_has_target(&styling->svg_only, setting, load->arena) &&
                          !style_has_target(&styling->style, setting, load->arena);
        if (!style_set(is_for_svg ? &styling->svg_only : &styling->style, setting, load)) {
            return false;
        }
    }
    if (((styling_is_painted(styling) || !request->svg) && !styling_limit(&styling->style, request, load)) ||
        (styling->svg_only.stages.count > 0 && !styling_limit(&styling->svg_only, request, load)) ||
        !style_bind(&styling->style, load) || !style_bind(&styling->svg_only, load)) {
        return false;
    }
    styling->request.guides |= request->is_partial && styling->style.stages.count > 0;
    styling->saved = styling->style.stages.count > 0 ? text_to_save(styling, load) : NULL;
    bool is_part = (request->is_animation || request->is_cropped) && styling->style.stages.count > 0;
    styling->needs_guides = request->guides || request->svg || is_part || style_guides_read(&styling->style);
    return true;
}

bool styling_prepare(Styling *styling, const StyleRequest *request, Job *job, TraceOptions *options) {
    *styling = (Styling){.request = *request};
    PixelRect part = view_cropped(&job->settings->view);
    styling->request.is_cropped = part.width < job->settings->view.width || part.height < job->settings->view.height;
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

GuideParts styling_guides_read(const Styling *styling) {
    return (styling->request.guides ? GUIDES_WHOLE : 0) | (styling_is_painted(styling) ? GUIDES_SURFACES : 0) |
           style_guides_read(&styling->style) | style_guides_read(&styling->svg_only);
}

bool styling_is_painted(const Styling *styling) {
    return styling->style.stages.count > 0;
}

// The margin is about as far as a stage looks, or a stroke runs.
void styling_widen_crop(Styling *styling, View *view) {
    const int margin = (int)minf(64 * style_scale(&styling->style, view->height), LIMIT_IMAGE_SIDE);
    PixelRect part = view_cropped(view);
    int x0 = MAX(part.x0 - margin, 0), y0 = MAX(part.y0 - margin, 0);
    view_crop_pixels(view, x0, y0, MIN(part.x0 + part.width + margin, view->width),
                     MIN(part.y0 + part.height + margin, view->height));
    styling->kept = (PixelRect){part.x0 - x0, part.y0 - y0, part.width, part.height};
}

static bool check_names(const Styling *styling, const Guides *guides, Arena *arena, Diag *diag) {
    return style_check_names(&styling->style, guides, arena, diag) &&
           style_check_names(&styling->svg_only, guides, arena, diag);
}

bool styling_meet_scene(Styling *styling, const Scene *scene, bool is_kept, Arena *arena, Diag *diag) {
    const Stage *retexture = style_find(&styling->style, "retexture"), *shot = style_find(&styling->style, "shot");
    if (retexture && params_bool(&retexture->params, "bounce") && !is_kept && !(shot && shot->needs_guides) &&
        !stage_is_limited(retexture) && strcmp(params_string(&retexture->params, "albedo"), "filtered") == 0) {
        gbuffer_flatten_textures(scene, true, arena);
    }
    if (!styling->needs_guides || styling->has_met) {
        return true;
    }
    styling->has_met = true;
    Guides guides = gbuffer_list_materials(scene, arena);
    return check_names(styling, &guides, arena, diag);
}

bool styling_finish(const Styling *styling, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                    Output *output) {
    const StyleRequest *request = &styling->request;
    Strokes strokes = {arena};
    if (!styling->has_met && has_guides(guided) && !check_names(styling, &guided->guides, arena, diag)) {
        return false;
    }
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
        PixelRect part =
            styling->kept.width > 0 ? styling->kept : (PixelRect){0, 0, guided->color.width, guided->color.height};
        const Stage *shot = style_find(styling_is_painted(styling) ? &styling->style : &styling->svg_only, "shot");
        output->svg = strokes_to_svg(
            &strokes, (SvgPage){part.x0, part.y0, part.width, part.height, shot && params_bool(&shot->params, "plot")},
            arena);
    }
    if (request->guides && has_guides(guided)) {
        GuidedPicture with_style = *guided;
        with_style.style = styling->saved;
        guided_store(&with_style, &output->exr, arena);
    }
    return true;
}

bool styling_apply(const Styling *styling, const Trace *trace, Arena *arena, Diag *diag, Output *output) {
    GuidedPicture guided = guiding_plain(trace);
    Guiding guiding = {GUIDES_SURFACES | styling_guides_read(styling), styling->request.is_animation, styling->meter};
    if (styling->needs_guides && !guiding_trace(trace, guiding, arena, diag, &guided)) {
        return false;
    }
    return styling_finish(styling, &guided, "the trace", arena, diag, output);
}

bool styling_apply_stored(const StyleRequest *request, const Trace *trace, const ExrFile *stored, const char *name,
                          Load *load, Output *output) {
    Arena *arena = load->arena;
    Diag *diag = load->diag;
    GuidedPicture guided = guiding_plain(trace);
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
