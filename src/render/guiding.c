#include "render/guiding.h"

#include "gbuffer/gbuffer.h"

enum { METER_PIXELS = 160 * 90, METER_SAMPLES = 4 };

GuidedPicture guiding_plain(const Trace *trace) {
    const Film *film = &trace->film;
    return (GuidedPicture){.color = trace->picture.color,
                           .matte = trace->picture.matte,
                           .window = {film->x0, film->y0, film->full_width, film->full_height},
                           .look = trace->look,
                           .time = trace->scene ? trace->scene->time : 0};
}

bool guiding_surfaces(const Trace *trace, Guiding guiding, Arena *arena, Diag *diag, GuidedPicture *guided) {
    const Film *film = &trace->film;
    *guided = guiding_plain(trace);
    guided->is_animated = guiding.is_animation;
    GuideWindow window = {film->x0,
                          film->y0,
                          film->width,
                          film->height,
                          guiding.is_animation,
                          guiding.parts,
                          guiding.halt,
                          guiding.meter && !guiding.is_animation ? &guiding.meter->guides : NULL};
    if (!gbuffer_trace(trace->scene, window, arena, diag, &guided->guides)) {
        return false;
    }
    bool is_estimated = false;
    for (int i = 0; i < trace->scene->medium_count; i++) {
        is_estimated |= trace->scene->media[i] && medium_varies(trace->scene->media[i]);
    }
    arena_trim();
    if (guiding.parts & GUIDES_INNER_LINES && !halt_is_due(guiding.halt)) {
        guided_find_inner_lines(&guided->guides, arena);
    }
    guided_settle(guided, is_estimated, arena);
    return !halt_is_due(guiding.halt);
}

static bool trace_lit(const Trace *trace, Guiding guiding, Arena *arena, Diag *diag, GuidedPicture *guided) {
    if (!guiding_surfaces(trace, guiding, arena, diag, guided)) {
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

bool guiding_meter(const Scene *scene, Arena *arena, Diag *diag, GuidedPicture *meter) {
    View view = scene->settings.view;
    float shrink = minf(sqrtf(METER_PIXELS / ((float)view.width * (float)view.height)), 1);
    view.width = MAX((int)(shrink * (float)view.width + 0.5f), 1);
    view.height = MAX((int)(shrink * (float)view.height + 0.5f), 1);
    view_crop(&view, (const float[]){0, 0, 1, 1});
    Arena *scratch = arena_create(arena);
    TraceOptions options = {.samples = METER_SAMPLES, .wants_layers = true, .denoise = DENOISE_NEVER};
    Trace trace;
    bool ok = trace_scene(scene_with_view(scene, &view, scratch), &options, scratch, diag, &trace) &&
              trace_lit(&trace, (Guiding){GUIDES_SURFACES}, arena, diag, meter);
    if (ok) {
        // Its colour is remade from the light without noise, which also leaves it opaque.
        meter->color = image_create(arena, view.width, view.height, 3);
        for (size_t i = 0; i < image_area(&meter->color); i++) {
            const GuidePoint *point = &meter->guides.points[i];
            Vec3 shown = meter->light[i] * guided_reflectance(point->albedo, point->throughput) + meter->haze[i];
            vec3_store(meter->color.pixels + 3 * i, shown / vec3_max(look_gain(&meter->look), vec3_splat(1e-30f)));
        }
        meter->matte = (Matte){0};
        meter->is_meter = true;
    }
    arena_destroy(scratch);
    return ok;
}

const GuidedPicture *guiding_meter_shot(Job *job, Arena *arena) {
    Arena *scratch = arena_create(arena);
    const Scene *scene = job_freeze(job, 0, scratch);
    GuidedPicture *meter = ARENA_NEW(arena, GuidedPicture);
    bool ok = scene && guiding_meter(scene, arena, job->load->diag, meter);
    arena_destroy(scratch);
    return ok ? meter : NULL;
}

bool guiding_trace(const Trace *trace, Guiding guiding, Arena *arena, Diag *diag, GuidedPicture *guided) {
    arena_trim();
    GuidedPicture *meter = ARENA_NEW(arena, GuidedPicture);
    if (guiding.meter) {
        *meter = guided_copy_meter(guiding.meter, arena);
    } else if (!guiding_meter(trace->scene, arena, diag, meter)) {
        return false;
    }
    guided_set_look(meter, trace->look);
    guided_round(meter);
    guiding.meter = meter;
    if (!trace_lit(trace, guiding, arena, diag, guided)) {
        return false;
    }
    guided->meter = meter;
    return true;
}
