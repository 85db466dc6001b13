#include "formats/quake/scene/viewpoint.h"

#include "formats/quake/vfs/words.h"

#include <stdlib.h>

static const float FOV_DEGREES = 70; // from top to bottom; the games' own 90 across a 4:3 screen is 74
static const float ASPECT = 16.0f / 9;
enum { QUAKE_EYE = 22, QUAKE3_EYE = 35 };     // above a spawn point
static const float INTERMISSION_MERIT = 1000; // more than any spawn point's

Vec3 viewpoint_direction(const Viewpoint *viewpoint, Vec2 point) {
    Transform axes = angles_to_transform(viewpoint->angles, viewpoint->eye);
    float half = tanf(radians(FOV_DEGREES / 2));
    return vec3_normalize(axes.x + axes.y * ((1 - 2 * point.x) * half * ASPECT) + axes.z * ((1 - 2 * point.y) * half));
}

enum { LOOKS = 128 };

static bool has_face(const uint32_t *faces, int count, uint32_t face) {
    for (int i = 0; i < count; i++) {
        if (faces[i] == face) {
            return true;
        }
    }
    return false;
}

// How much there is to look at: the logarithm of the number of faces in view.
static float variety(const Probe *probe, const Viewpoint *viewpoint) {
    uint32_t faces[LOOKS];
    int count = 0;
    for (int i = 0; i < LOOKS; i++) {
        ProbeHit hit;
        Vec3 direction = viewpoint_direction(viewpoint, lattice_point(i, LOOKS, 0));
        if (probe_cast(probe, viewpoint->eye, direction, INFINITY, &hit) && hit.description->kind != DESCRIPTION_SKY) {
            faces[count] = probe->level->triangles.items[hit.triangle].face;
            count += !has_face(faces, count, faces[count]);
        }
    }
    return log2f(1 + (float)count);
}

// Between 0 and 1: how far the middle of the picture is from being blocked by a wall close by.
static float way_ahead(const Probe *probe, const Viewpoint *viewpoint) {
    enum { MIDDLE_LOOKS = 16 };
    const float far_enough = 600;
    float sum = 0;
    for (int i = 0; i < MIDDLE_LOOKS; i++) {
        Vec2 u = lattice_point(i, MIDDLE_LOOKS, 0);
        Vec3 direction = viewpoint_direction(viewpoint, (Vec2){lerp(0.35f, 0.65f, u.x), lerp(0.4f, 0.55f, u.y)});
        ProbeHit hit;
        sum += probe_cast(probe, viewpoint->eye, direction, far_enough, &hit) ? hit.distance / far_enough : 1;
    }
    return sum / MIDDLE_LOOKS;
}

// The mean logarithm of the distance to what is seen, in which sky and what is too far to make out count as near, and
// the back of a wall as nothing. It is negative for a view from inside a wall, or of next to nothing.
static float openness(const Probe *probe, const Viewpoint *viewpoint) {
    const float sky_distance = 80;
    const float best_distance = 1000;
    float sum = 0;
    int backs = 0;
    int blanks = 0;
    for (int i = 0; i < LOOKS; i++) {
        ProbeHit hit;
        if (!probe_cast(probe, viewpoint->eye, viewpoint_direction(viewpoint, lattice_point(i, LOOKS, 0)), INFINITY,
                        &hit) ||
            (hit.is_back && !description_is_liquid(hit.description))) {
            backs++;
        } else {
            float distance = minf(hit.distance, maxf(square(best_distance) / hit.distance, sky_distance));
            bool is_blank = hit.description->kind == DESCRIPTION_SKY ||
                            vec3_largest(hit.description->mean_color + hit.description->mean_glow) < 0.005f;
            blanks += is_blank;
            sum += log2f(1 + (is_blank ? sky_distance : distance));
        }
    }
    return backs > LOOKS / 2 || backs + blanks > LOOKS * 7 / 8 ? -1 : sum / LOOKS;
}

static bool viewpoint_of(const Probe *probe, const Entity *entity, Viewpoint *viewpoint) {
    const float cramped = 5; // the openness of a wall about thirty units away
    const Level *level = probe->level;
    *viewpoint = (Viewpoint){.eye = entity->origin, .angles = entity_angles(entity)};
    if (strcmp(entity->kind, "info_intermission") == 0 || strcmp(entity->kind, "info_player_intermission") == 0) {
        const Entity *target = level->is_quake3 ? entities_target(&level->entities, entity) : NULL;
        entity_vector(entity, "mangle", &viewpoint->angles);
        viewpoint->angles = target ? angles_toward(target->origin - entity->origin) : viewpoint->angles;
        viewpoint->kind = "intermission";
        viewpoint->merit = openness(probe, viewpoint);
        viewpoint->merit = viewpoint->merit > cramped ? INTERMISSION_MERIT : viewpoint->merit;
        return true;
    }
    if (words_start_with(entity->kind, "info_player_") ||
        (words_start_with(entity->kind, "team_ctf_") &&
         (strstr(entity->kind, "player") || strstr(entity->kind, "spawn")))) {
        viewpoint->eye[2] += level->is_quake3 ? QUAKE3_EYE : QUAKE_EYE;
        viewpoint->kind = "spawn";
        viewpoint->merit = openness(probe, viewpoint);
        viewpoint->merit += viewpoint->merit > 0 ? variety(probe, viewpoint) + 2 * way_ahead(probe, viewpoint) : 0;
        return true;
    }
    return false;
}

Viewpoints viewpoints_find(const Probe *probe, Arena *arena) {
    enum { MOST = 1024 };
    const Entities *entities = &probe->level->entities;
    Viewpoints found = {0};
    for (size_t i = 0; i < entities->list.count && found.count < MOST; i++) {
        Viewpoint viewpoint;
        if (viewpoint_of(probe, &entities->list.items[i], &viewpoint)) {
            size_t place = found.count;
            ARRAY_PUSH(arena, &found, viewpoint);
            for (; place > 0 && found.items[place - 1].merit < viewpoint.merit; place--) {
                found.items[place] = found.items[place - 1];
            }
            found.items[place] = viewpoint;
        }
    }
    return found;
}

const char *viewpoint_describe(const Viewpoint *viewpoint, size_t index, Arena *arena) {
    Vec3 eye = viewpoint->eye + 0.0f; // which turns -0 into 0
    Vec3 angles = vec3_floor(10 * viewpoint->angles + 0.5f) / 10 + 0.0f;
    return arena_format(arena, "%zu: %s %g %g %g %.4g %.4g %.4g", index + 1, viewpoint->kind, eye[0], eye[1], eye[2],
                        angles[0], angles[1], angles[2]);
}

// Blanks the words that the games print or take with a position. Returns how far the eye is above that.
static float take_labels(char *text) {
    static const struct {
        const char *text;
        float lift;
    } labels[] = {{"setviewpos", 26},
                  {"viewpos", QUAKE_EYE},
                  {"player pos", QUAKE_EYE},
                  {"setpos", QUAKE_EYE},
                  {"camera pos", 0}};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        char *found = strcasestr(text, labels[i].text);
        if (found) {
            memset(found, ' ', strlen(labels[i].text));
            return labels[i].lift;
        }
    }
    return 0;
}

bool viewpoint_choose(const Viewpoints *viewpoints, const char *wish, Load *load, Viewpoint *chosen) {
    Diag *diag = load->diag;
    char *text = arena_format(load->arena, "%s", wish ? wish : "1");
    float lift = take_labels(text), numbers[7] = {0};
    int count = words_numbers(text, numbers, COUNT_OF(numbers));
    bool is_plain = text[strspn(text, "0123456789+-.eE \t\r\n,():]")] == '\0';
    if (is_plain && count >= (lift > 0 ? 3 : 4) && count <= 6) {
        Vec3 angles = count == 4 ? vec3(0, numbers[3], 0) : vec3_load(numbers + 3);
        *chosen = (Viewpoint){.eye = vec3_load(numbers) + vec3(0, 0, lift), .angles = angles};
        return true;
    }
    if (!is_plain || count != 1) {
        return diag_error(diag, NO_PLACE, "camera '%s' is neither a number nor \"X Y Z PITCH YAW [ROLL]\"", wish);
    }
    if (numbers[0] < 1 || numbers[0] > (float)viewpoints->count || numbers[0] != floorf(numbers[0])) {
        return diag_error(diag, NO_PLACE,
                          "there is no camera %g: the map has %zu, numbered from 1, which `shoal info` lists",
                          numbers[0], viewpoints->count);
    }
    *chosen = viewpoints->items[(size_t)numbers[0] - 1];
    return true;
}

void viewpoint_check(const Viewpoint *viewpoint, const Probe *probe, Diag *diag, Place place) {
    if (!probe_is_inside(probe, viewpoint->eye)) {
        diag_warning(diag, place,
                     "the camera at %g %g %g is outside the map or within a wall; `shoal info` lists the map's own",
                     viewpoint->eye[0], viewpoint->eye[1], viewpoint->eye[2]);
    }
}

Transform viewpoint_camera(const Viewpoint *viewpoint) {
    Transform axes = angles_to_transform(viewpoint->angles, viewpoint->eye);
    return (Transform){.x = -axes.y, .y = axes.z, .z = axes.x, .origin = viewpoint->eye};
}

bool viewpoint_set_camera(const Viewpoint *viewpoint, View *view, Load *load) {
    Params *params = ARENA_NEW(load->arena, Params);
    params_set_float(params, load->arena, "fov", FOV_DEGREES);
    view->up = vec3(0, 0, 1);
    return view_set_camera(view, load, "perspective", params, motion_still(viewpoint_camera(viewpoint)));
}

Viewpoint viewpoint_invent(const Probe *probe) {
    enum { TRIES = 256, HEADINGS = 4 };
    const float eye_height = 46;
    const Level *level = probe->level;
    Viewpoint best = {.kind = "floor", .eye = bounds_center(level->bounds), .merit = -1};
    for (size_t i = 0; i < level->triangles.count; i += level->triangles.count / TRIES + 1) {
        Vec3 corners[3];
        level_corners(level, (uint32_t)i, corners);
        Vec3 across = vec3_cross(corners[1] - corners[0], corners[2] - corners[0]);
        for (int heading = 0; heading < HEADINGS && across[2] > 0.9f * vec3_length(across); heading++) {
            Viewpoint view = {.kind = best.kind,
                              .eye = (corners[0] + corners[1] + corners[2]) / 3 + vec3(0, 0, eye_height),
                              .angles = vec3(0, 360.0f / HEADINGS * ((float)heading + 0.5f), 0)};
            view.merit = openness(probe, &view);
            best = view.merit > best.merit ? view : best;
        }
    }
    return best;
}
