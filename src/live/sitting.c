// Refines one view: a small draft at once, then larger ones, then pass after pass at the full size.
#include "live/state.h"

#include "base/clock.h"

enum { USUAL_WIDTH = 960, USUAL_SAMPLES = 256, PROBE_PICTURES = 2 };
enum { SMALLEST_STYLED_WIDTH = 120 };     // in less, a style's marks hide the picture
static const double FIRST_SECONDS = 0.05; // for the first draft's pass
static const double FIRST_GUESS = 5e-6;   // seconds a sample
static const double TRACING_OVER_SHOWING = 3, LEAST_PAUSE_SECONDS = 0.1;

static Aim aim_from(const cJSON *camera) {
    Aim aim = {.has_aperture = cJSON_IsNumber(json_get(camera, "aperture")),
               .fov_degrees = (float)json_number(camera, "fov", 1e-3, 179, 0),
               .focus = (float)json_number(camera, "focus", 1e-6, 1e30, 0),
               .aperture = (float)json_number(camera, "aperture", 0, 1e12, 0)};
    aim.has_look_at = json_point(camera, "eye", aim.eye) && json_point(camera, "target", aim.target);
    return aim;
}

static View shrunk(View view, int divisor) {
    view.width = MAX((view.width + divisor / 2) / divisor, 1);
    view.height = MAX((view.height + divisor / 2) / divisor, 1);
    memcpy(view.crop, (const float[]){0, 0, 1, 1}, sizeof view.crop);
    return view;
}

static const Scene *aimed_scene(const Live *live, const Sitting *sitting) {
    const Scene *scene = live->world->scene;
    View view = scene->settings.view;
    Load load = *live->world->job.load;
    load.arena = load.finder.arena = sitting->arena;
    load.diag = load.finder.diag = &sitting->messages->diag;
    Aim aim = aim_from(json_get(live->wishes, "camera"));
    view = view_aim(&view, &aim, scene->settings.origin, &load) ? view : scene->settings.view;
    int usual = 1;
    while (!live->request->job.width && MAX(view.width, view.height) > usual * USUAL_WIDTH) {
        usual *= 2;
    }
    view = shrunk(view, (int)json_number(live->wishes, "shrink", 1, 64, usual));
    Scene *aimed = scene_with_view(scene, &view, sitting->arena);
    aimed->settings.sampled = (PixelRect){0};
    return aimed;
}

const Scene *sitting_scene(const Sitting *sitting, int divisor, Arena *arena) {
    View view = shrunk(sitting->scene->settings.view, divisor);
    return scene_with_view(sitting->scene, &view, arena);
}

Sitting *sitting_create(Live *live) {
    Arena *arena = arena_create(live->arena);
    Sitting *sitting = ARENA_NEW(arena, Sitting);
    *sitting = (Sitting){arena, .messages = messages_create(arena), .number = ++live->count, .draft_count = 2};
    sitting->scene = aimed_scene(live, sitting);
    const View *view = &sitting->scene->settings.view;
    double seconds =
        (live->seconds_a_sample > 0 ? live->seconds_a_sample : FIRST_GUESS) * view->width * view->height / 4;
    for (; seconds > FIRST_SECONDS && sitting->draft_count < MOST_DRAFTS; seconds /= 4) {
        sitting->draft_count++;
    }
    TraceOptions options = {.denoise = DENOISE_ALWAYS};
    show_want_layer(json_text(live->wishes, "layer"), &options);
    for (int i = 0; i < sitting->draft_count; i++) {
        Arena *own = arena_create(arena);
        sitting->drafts[i] =
            (Draft){own, trace_describe(sitting_scene(sitting, 1 << (sitting->draft_count - 1 - i), own), &options)};
    }
    sitting_style_again(sitting);
    return sitting;
}

void sitting_style_again(Sitting *sitting) {
    sitting->is_styled = false;
    sitting->next_styled = 0;
    for (int i = 1; i < sitting->draft_count; i++) {
        if (has_guides(&sitting->drafts[i].guided) || sitting->drafts[i - 1].trace.film.width < SMALLEST_STYLED_WIDTH) {
            sitting->next_styled = i;
        }
    }
}

void sitting_show_again(Sitting *sitting) {
    sitting->is_shown = false;
    sitting->probed = 0;
    sitting_style_again(sitting);
}

static bool always(const void *unused) {
    (void)unused;
    return true;
}

// Only the last draft is trained.
static bool start_draft(Draft *draft, bool is_last, Halt halt) {
    Trace *trace = &draft->trace;
    Arena *arena = arena_create(draft->arena);
    draft->integrator = integrator_create(trace->scene, &trace->film, is_last ? halt : (Halt){always}, arena);
    if (is_last && halt_is_due(halt)) {
        draft->integrator = NULL;
        arena_destroy(arena);
        return false;
    }
    film_allocate(&trace->film, draft->arena);
    return true;
}

static uint32_t wanted_passes(const Live *live) {
    return live->request->samples > 0 ? live->request->samples : USUAL_SAMPLES;
}

static void trace_pass(Live *live, Halt halt) {
    Sitting *sitting = live->sitting;
    int index = MIN(sitting->traced, sitting->draft_count - 1);
    Draft *draft = &sitting->drafts[index];
    Trace *trace = &draft->trace;
    bool is_last = index == sitting->draft_count - 1;
    if (!draft->integrator && !start_draft(draft, is_last, halt)) {
        return;
    }
    double start = clock_seconds();
    if (!integrator_pass(draft->integrator, trace->passes, halt, &trace->film, &trace->counts)) {
        return;
    }
    double now = clock_seconds();
    trace->passes++;
    trace->seconds += now - start;
    draft->is_finished = is_last && trace->passes == wanted_passes(live);
    live->seconds_a_sample =
        index == 0 ? (now - start) / trace->film.width / trace->film.height : live->seconds_a_sample;
    sitting->traced = index + 1;
    arena_destroy(draft->developed);
    arena_destroy(draft->lit);
    draft->developed = draft->lit = NULL;
    double pause = fmax(TRACING_OVER_SHOWING * sitting->showing_seconds, LEAST_PAUSE_SECONDS);
    if (trace->passes <= 2 || draft->is_finished || now > sitting->shown_at + pause) {
        sitting->is_shown = sitting->is_styled = false;
    }
}

// A style starts on a small draft, whose guides are soon traced, and works up to the largest.
static void style_next(Live *live, Halt halt) {
    Sitting *sitting = live->sitting;
    bool had_guides = has_guides(&sitting->drafts[sitting->next_styled].guided);
    double start = clock_seconds();
    if (show_styled(live, &sitting->drafts[sitting->next_styled], halt)) {
        sitting->showing_seconds += had_guides ? clock_seconds() - start : 0;
        sitting->shown_at = clock_seconds();
        sitting->is_styled = sitting->next_styled == sitting->draft_count - 1;
        sitting->next_styled += !sitting->is_styled;
    }
}

// The first picture is never dropped, or a camera that keeps moving would show none.
bool sitting_advance(Live *live) {
    Sitting *sitting = live->sitting;
    Halt halt = live_halt(live);
    if (probe_is_wished(live)) {
        bool is_first = sitting->probed == 0;
        sitting->probed +=
            sitting->probed < PROBE_PICTURES && probe_show(live, is_first ? 4 : 1, is_first ? (Halt){0} : halt);
        return sitting->probed < PROBE_PICTURES;
    }
    if (sitting->traced == 0) {
        trace_pass(live, (Halt){0});
    }
    if (!sitting->is_shown) {
        double start = clock_seconds();
        sitting->is_shown =
            show_draft(live, &sitting->drafts[sitting->traced - 1], sitting->traced == 1 ? (Halt){0} : halt);
        sitting->shown_at = clock_seconds();
        sitting->showing_seconds = sitting->shown_at - start;
    } else if (live->dress.style.stages.count > 0 && !sitting->is_styled && sitting->next_styled < sitting->traced) {
        style_next(live, halt);
    } else if (sitting->drafts[sitting->draft_count - 1].trace.passes < wanted_passes(live)) {
        trace_pass(live, halt);
    } else {
        return false;
    }
    return true;
}
