// formats/quake/demo/playback.c: a demo between its messages.
#include "formats/quake/demo/demo.h"

#include <stddef.h>

static const float THINK = 0.1f;   // seconds between a monster's frames and steps
static const float TELEPORT = 100; // a move that is longer is not shown

// The last of `count` records whose time, a float at `offset` within it, is not after `time`; or else the first.
static size_t find_time(const void *records, size_t count, size_t size, size_t offset, float time) {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        float own;
        memcpy(&own, (const char *)records + middle * size + offset, sizeof own);
        *(own <= time ? &low : &high) = middle;
    }
    return low;
}
#define FIND_TIME(array, type, field, time)                                                                            \
    find_time((array).items, (array).count, sizeof(type), offsetof(type, field), time)

static float fraction_between(float from, float until, float time) {
    return until > from ? saturate((time - from) / (until - from)) : 0;
}

static bool is_near(const DemoState *a, const DemoState *b) {
    return a->model == b->model && vec3_largest(vec3_abs(a->origin - b->origin)) < TELEPORT;
}

static void move_toward(DemoState *state, const DemoState *from, const DemoState *to, float fraction) {
    if (is_near(from, to)) {
        Vec3 angles = from->angles + angles_turn(from->angles, to->angles) * fraction;
        state->origin = vec3_lerp(from->origin, to->origin, fraction);
        state->angles = angles;
    }
}

// A new frame, and a monster's step, each take one think to arrive.
static void look_back(const DemoKey *key, float time, DemoPose *pose) {
    enum { MOST_KEYS = 32 };
    const DemoState *now = &key->state;
    bool has_frame = false, has_step = !now->steps;
    for (int i = 0; i < MOST_KEYS && key->follows && time - key->from < THINK && key[-1].state.model == now->model;
         i++, key--) {
        const DemoState *before = &key[-1].state;
        float fraction = saturate((time - key->from) / THINK);
        if (!has_frame && before->frame != now->frame) {
            has_frame = true;
            pose->old_frame = before->frame;
            pose->fraction = fraction;
        }
        if (!has_step && !(vec3_is_zero(before->origin - now->origin) && vec3_is_zero(before->angles - now->angles))) {
            has_step = true;
            move_toward(&pose->state, before, now, fraction);
        }
    }
}

bool demo_pose(const DemoTrack *track, float time, DemoPose *pose) {
    if (!track || track->keys.count == 0) {
        return false;
    }
    size_t index = FIND_TIME(track->keys, DemoKey, from, time);
    const DemoKey *key = &track->keys.items[index];
    bool goes_on = index + 1 < track->keys.count && key[1].follows;
    *pose = (DemoPose){key->state, key->state.frame, 1};
    if (goes_on && !key->state.steps) {
        move_toward(&pose->state, &key->state, &key[1].state, fraction_between(key->until, key[1].from, time));
    }
    look_back(key, time, pose);
    return time >= key->from && (goes_on || time <= key->until);
}

float demo_duration(const Demo *demo) {
    return demo->views.items[demo->views.count - 1].time;
}

static DemoView view_at(const Demo *demo, float time) {
    size_t index = FIND_TIME(demo->views, DemoView, time, time);
    DemoView view = demo->views.items[index];
    const DemoView *next = &demo->views.items[MIN(index + 1, demo->views.count - 1)];
    float fraction = next->was_turned ? 0 : fraction_between(view.time, next->time, time);
    view.angles += angles_turn(view.angles, next->angles) * fraction;
    view.punch = vec3_lerp(view.punch, next->punch, fraction);
    view.velocity = vec3_lerp(view.velocity, next->velocity, fraction);
    return view;
}

const DemoTrack *demo_viewer(const Demo *demo, float time) {
    return view_at(demo, time).viewer;
}

// On stairs the eye is at its mean height over the last moment, and not jolted up each step.
static Vec3 body_position(const Demo *demo, const DemoView *view, float time) {
    enum { LOOKS = 8 };
    const float moment = 0.15f, highest_step = 12;
    DemoPose now = {0}, then;
    demo_pose(view->viewer, time, &now);
    float lag = 0;
    for (int i = 1; i <= LOOKS; i++) {
        float earlier = time - moment * (float)i / LOOKS;
        if (demo_pose(view->viewer, earlier, &then) && is_near(&now.state, &then.state) &&
            view_at(demo, earlier).is_on_ground) {
            lag += clampf(now.state.origin[2] - then.state.origin[2], 0, highest_step) / LOOKS;
        }
    }
    return now.state.origin - vec3(0, 0, lag);
}

static float bob_of(const Demo *demo, const DemoView *view, float time) {
    const float period = 0.6f, height_a_speed = 0.02f;
    float swing = 0.3f + 0.7f * sinf(2 * PI * fmodf(demo->clock + time, period) / period);
    return clampf(hypotf(view->velocity[0], view->velocity[1]) * height_a_speed * swing, -7, 4);
}

Viewpoint demo_viewpoint(const Demo *demo, float time) {
    const float most_lean = 2, lean_speed = 200, dead_roll = 80;
    DemoView view = view_at(demo, time);
    if (view.is_intermission) {
        DemoPose pose = {0};
        demo_pose(view.viewer, time, &pose);
        return (Viewpoint){.eye = pose.state.origin, .angles = pose.state.angles};
    }
    Vec3 angles = view.angles + view.punch;
    float sideways = -vec3_dot(view.velocity, angles_to_transform(view.angles, vec3_splat(0)).y);
    angles[2] = view.is_dead ? dead_roll : angles[2] + most_lean * clampf(sideways / lean_speed, -1, 1);
    return (Viewpoint){.eye = body_position(demo, &view, time) + vec3(0, 0, view.height + bob_of(demo, &view, time)),
                       .angles = angles};
}

// The game draws the weapon over all else. Shrunk about the eye it looks the same, and cannot reach into a wall.
Transform demo_weapon_place(const Demo *demo, float time) {
    const float size = 0.3f, lift = 2, sway = 0.4f;
    DemoView view = view_at(demo, time);
    Transform axes = angles_to_transform(view.angles, demo_viewpoint(demo, time).eye);
    Vec3 offset = axes.x * (sway * bob_of(demo, &view, time)) + axes.z * lift;
    return (Transform){axes.x * size, axes.y * size, axes.z * size, axes.origin + offset * size};
}

float demo_style(const Demo *demo, int style, float time) {
    if (demo->styles[style].count == 0) {
        return 1;
    }
    const char *pattern = demo->styles[style].items[FIND_TIME(demo->styles[style], DemoStyle, time, time)].pattern;
    size_t length = strlen(pattern);
    if (length == 0) {
        return 1;
    }
    float position = fmodf(maxf(demo->clock + time, 0) * 10, (float)length);
    size_t letter = (size_t)position % length;
    return clampf(
        (lerp(pattern[letter], pattern[(letter + 1) % length], position - floorf(position)) - 'a') / ('m' - 'a'), 0, 2);
}
