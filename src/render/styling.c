#include "render/styling.h"

#include "integrators/guide.h"
#include "shaderlang/graph.h"

// The style has its own lines already, unless the request names another.
static bool complete(Styling *styling, Load *load) {
    const StyleRequest *request = &styling->request;
    if (request->style && !style_read(&styling->style, request->style, load)) {
        return false;
    }
    if (request->svg && !style_has_stage(&styling->style, &stage_lines) &&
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
    bool has_paper = request->is_animation && styling->style.stages.count > 0;
    styling->needs_guides = request->guides || request->svg || has_paper || style_needs_guides(&styling->style);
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

Load *styling_empty_load(Arena *arena, Diag *diag) {
    Load *load = ARENA_NEW(arena, Load);
    *load = (Load){.arena = arena, .diag = diag, .graph = graph_create(arena), .folder = "."};
    return load;
}

bool styling_prepare_saved(Styling *styling, const StyleRequest *request, const GuidedPicture *guided, Arena *arena,
                           Diag *diag) {
    *styling = (Styling){.request = *request};
    Load *load = styling_empty_load(arena, diag);
    if (!request->style && guided->style &&
        !style_parse(&styling->style, source_from_text("the saved style", guided->style, arena).file, NULL, load)) {
        return false;
    }
    return complete(styling, load);
}

static GuidedPicture plain_picture(const Trace *trace) {
    return (GuidedPicture){
        .color = trace->picture.color, .look = trace->look, .time = trace->scene ? trace->scene->time : 0};
}

bool styling_trace_guides(const Trace *trace, bool is_animation, Arena *arena, Diag *diag, GuidedPicture *guided) {
    const Film *film = &trace->film;
    *guided = plain_picture(trace);
    guided->is_animated = is_animation;
    if (!guide_trace(trace->scene, (GuideWindow){film->x0, film->y0, film->width, film->height, is_animation}, arena,
                     diag, &guided->guides)) {
        return false;
    }
    guided_settle(guided, arena);
    guided_develop(guided, &trace->picture, arena);
    return true;
}

bool styling_finish(const Styling *styling, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                    Output *output) {
    const StyleRequest *request = &styling->request;
    Strokes strokes = {arena};
    if (styling->style.stages.count > 0) {
        if (!style_apply(&styling->style, guided, name, arena, diag, &output->shown, request->svg ? &strokes : NULL)) {
            return false;
        }
        if (!request->guides) {
            output_restyle_exr(output, &output->shown, arena);
        }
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
        with_style.style = styling->style.stages.count > 0 ? style_to_text(&styling->style, arena) : NULL;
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
                          Arena *arena, Diag *diag, Output *output) {
    GuidedPicture guided = plain_picture(trace);
    if (!guided_restore(&guided, stored, name, arena, diag)) {
        return false;
    }
    if (has_guides(&guided) && trace->picture.layer_variance.pixels) {
        guided_develop(&guided, &trace->picture, arena);
    }
    Styling styling;
    return styling_prepare_saved(&styling, request, &guided, arena, diag) &&
           styling_finish(&styling, &guided, name, arena, diag, output);
}
