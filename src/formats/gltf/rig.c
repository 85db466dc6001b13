// The tree of nodes, and the animations that move it.
#include "formats/gltf/gltf.h"

#include "base/limits.h"
#include "base/suggest.h"

typedef enum Path { TRANSLATION, ROTATION, SCALE, WEIGHTS, PATHS } Path;

typedef struct Track {
    const float *times, *values; // a cubic key has its incoming tangent, its value and its outgoing tangent
    size_t count, width;
    bool is_stepped, is_cubic;
} Track;

typedef struct Joint {
    int parent;
    Vec4 rest[WEIGHTS];
    Transform local; // at rest
    const float *weights;
    size_t weight_count;
    const Track *tracks[PATHS];
    bool is_root, shows, moves;
} Joint;

struct Rig {
    Joint *joints;
    float start, duration; // in seconds
    bool is_chosen;        // so that a still shows it too
};

Transform transform_from_parts(Vec3 translation, Vec4 rotation, Vec3 scale) {
    float w = rotation[3], gain = 2 / maxf(vec3_dot(rotation, rotation) + w * w, 1e-20f);
    Vec3 axes[] = {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)}, v = vec3(rotation[0], rotation[1], rotation[2]);
    for (int i = 0; i < 3; i++) {
        axes[i] = (axes[i] + gain * vec3_cross(v, vec3_cross(v, axes[i]) + w * axes[i])) * scale[i];
    }
    return (Transform){axes[0], axes[1], axes[2], vec3(translation[0], translation[1], translation[2])};
}

static Vec4 slerp(Vec4 from, Vec4 to, float t) {
    float cosine = vec3_dot(from, to) + from[3] * to[3], angle = acosf(minf(fabsf(cosine), 1));
    to = cosine < 0 ? -to : to;
    return angle < 1e-3f ? vec3_lerp(from, to, t) : from * sinf((1 - t) * angle) + to * sinf(t * angle);
}

// Up to four numbers, from `first` on.
static Vec4 track_at(const Track *track, size_t first, float time, bool is_rotation) {
    size_t key = 0, stride = track->width * (track->is_cubic ? 3 : 1);
    for (size_t end = track->count; key + 1 < end;) {
        size_t middle = (key + end) / 2;
        *(track->times[middle] <= time + 1e-6f * time ? &key : &end) = middle;
    }
    const float *own = track->values + key * stride + (track->is_cubic ? track->width : 0) + first;
    float span = key + 1 < track->count ? track->times[key + 1] - track->times[key] : 0;
    if (track->is_stepped || !(span > 0) || time <= track->times[key]) {
        return vec3_load_padded(own);
    }
    Vec4 from = vec3_load_padded(own), to = vec3_load_padded(own + stride);
    float t = (time - track->times[key]) / span;
    if (!track->is_cubic) {
        return is_rotation ? slerp(from, to, t) : vec3_lerp(from, to, t);
    }
    Vec4 leaving = vec3_load_padded(own + track->width), arriving = vec3_load_padded(own + 2 * track->width);
    return vec3_lerp(from, to, t * t * (3 - 2 * t)) + span * t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

// Negative for the rest pose. Past its end, an animation starts again.
static float animation_time(const Rig *rig, Moment moment) {
    if (!rig->is_chosen && !moment.is_frame && moment.time == 0) {
        return -1;
    }
    float time = maxf(moment.time + rig->start, 0);
    return time > rig->duration * (1 + 1e-5f) && rig->duration > 0 ? fmodf(time, rig->duration) : time;
}

static Transform local_transform(const Joint *joint, float time) {
    if (time < 0 || (!joint->tracks[TRANSLATION] && !joint->tracks[ROTATION] && !joint->tracks[SCALE])) {
        return joint->local;
    }
    Vec4 parts[WEIGHTS];
    for (Path path = 0; path < WEIGHTS; path++) {
        parts[path] =
            joint->tracks[path] ? track_at(joint->tracks[path], 0, time, path == ROTATION) : joint->rest[path];
    }
    return transform_from_parts(parts[TRANSLATION], parts[ROTATION], parts[SCALE]);
}

Transform rig_transform(const Rig *rig, int node, Moment moment) {
    Transform whole = transform_identity();
    for (; node >= 0; node = rig->joints[node].parent) {
        Transform local = local_transform(&rig->joints[node], animation_time(rig, moment));
        whole = transform_compose(&local, &whole);
    }
    return whole;
}

float rig_weight(const Rig *rig, int node, size_t target, Moment moment) {
    const Joint *joint = &rig->joints[node];
    float time = animation_time(rig, moment);
    if (time >= 0 && joint->tracks[WEIGHTS] && target < joint->tracks[WEIGHTS]->width) {
        return track_at(joint->tracks[WEIGHTS], target, time, false)[0];
    }
    return target < joint->weight_count ? joint->weights[target] : 0;
}

bool rig_shows(const Rig *rig, int node) {
    return rig->joints[node].shows;
}

bool rig_moves(const Rig *rig, int node) {
    return rig->joints[node].moves;
}

bool rig_morphs(const Rig *rig, int node) {
    return rig->joints[node].tracks[WEIGHTS] != NULL;
}

float rig_duration(const Rig *rig) {
    return rig->duration;
}

typedef struct Rider {
    const Rig *rig;
    int node;
    Transform inner;
} Rider;

static Transform rider_at(const void *data, Moment moment) {
    const Rider *rider = data;
    Transform outer = rig_transform(rider->rig, rider->node, moment);
    return transform_compose(&outer, &rider->inner);
}

Mover rig_mover(const Rig *rig, int node, const Transform *inner, Arena *arena) {
    Rider rider = {rig, node, inner ? *inner : transform_identity()};
    Transform still = rider_at(&rider, (Moment){0});
    return rig_moves(rig, node) ? (Mover){still, rider_at, arena_copy(arena, &rider, sizeof rider)} : (Mover){still};
}

static Vec4 numbers_or(GltfNumbers numbers, size_t first, size_t count, Vec4 fallback) {
    for (size_t i = 0; i < count && first + count <= numbers.count; i++) {
        fallback[i] = (float)numbers.items[first + i];
    }
    return fallback;
}

static Joint joint_of(const Gltf *gltf, const GltfNode *node) {
    const Vec4 zero = {0};
    Joint joint = {-1,
                   {numbers_or(node->translation, 0, 3, zero), numbers_or(node->rotation, 0, 4, (Vec4){0, 0, 0, 1}),
                    numbers_or(node->scale, 0, 3, vec3(1, 1, 1))}};
    joint.local = node->matrix.count == 16
                      ? (Transform){numbers_or(node->matrix, 0, 3, zero), numbers_or(node->matrix, 4, 3, zero),
                                    numbers_or(node->matrix, 8, 3, zero), numbers_or(node->matrix, 12, 3, zero)}
                      : transform_from_parts(joint.rest[TRANSLATION], joint.rest[ROTATION], joint.rest[SCALE]);
    bool has_mesh = (size_t)node->mesh < gltf->document->meshes.count;
    GltfNumbers given =
        node->weights.count > 0 || !has_mesh ? node->weights : gltf->document->meshes.items[node->mesh].weights;
    float *weights = ARENA_ARRAY(gltf->load->arena, float, given.count);
    for (size_t i = 0; i < given.count; i++) {
        weights[i] = (float)given.items[i];
    }
    joint.weights = weights;
    joint.weight_count = given.count;
    return joint;
}

static bool link_joints(Gltf *gltf, Joint *joints) {
    const GltfDocument *document = gltf->document;
    for (size_t i = 0; i < document->nodes.count; i++) {
        GltfIndices children = document->nodes.items[i].children;
        for (size_t k = 0; k < children.count; k++) {
            if (!GLTF_HAS(gltf, nodes, children.items[k])) {
                return false;
            }
            if (joints[children.items[k]].parent >= 0) {
                return GLTF_ERROR(gltf, "nodes[%d] has two parents", children.items[k]);
            }
            joints[children.items[k]].parent = (int)i;
        }
    }
    for (size_t i = 0; i < document->roots.count; i++) {
        if (!GLTF_HAS(gltf, nodes, document->roots.items[i])) {
            return false;
        }
        joints[document->roots.items[i]].is_root = true;
    }
    return true;
}

static bool inherit(Gltf *gltf, Joint *joints, int node) {
    Joint *joint = &joints[node];
    bool is_hidden = false;
    joint->shows = !gltf->document->has_scene;
    for (int above = node, depth = 0; above >= 0; above = joints[above].parent) {
        if (++depth > LIMIT_NESTING) {
            return GLTF_ERROR(gltf, "its nodes are nested more than %d deep, or in a loop", LIMIT_NESTING);
        }
        joint->shows |= joints[above].is_root;
        joint->moves |=
            joints[above].tracks[TRANSLATION] || joints[above].tracks[ROTATION] || joints[above].tracks[SCALE];
        is_hidden |= gltf->document->nodes.items[above].is_hidden;
    }
    joint->shows &= !is_hidden;
    return true;
}

// NULL for a channel of something else.
static const Track **slot_of(const Gltf *gltf, Rig *rig, const GltfChannel *channel) {
    static const char *const names[PATHS] = {"translation", "rotation", "scale", "weights"};
    for (Path path = 0; path < PATHS && (size_t)channel->node < gltf->document->nodes.count; path++) {
        if (strcmp(channel->path, names[path]) == 0) {
            return &rig->joints[channel->node].tracks[path];
        }
    }
    return NULL;
}

static bool add_track(Gltf *gltf, Rig *rig, const GltfChannel *channel) {
    const Track **slot = slot_of(gltf, rig, channel);
    int width = channel->path[0] == 'w' ? 1 : channel->path[0] == 'r' ? 4 : 3;
    Floats times, values;
    if (!slot || !gltf_floats(gltf, channel->input, 1, 1, &times) ||
        !gltf_floats(gltf, channel->output, width, width, &values) ||
        !gltf_spend(gltf, (times.count + values.count * width) * sizeof(float))) {
        return !slot;
    }
    Arena *arena = gltf->load->arena;
    Track track = {arena_copy(arena, times.values, times.count * sizeof(float)),
                   arena_copy(arena, values.values, values.count * width * sizeof(float)), times.count,
                   .is_stepped = strcmp(channel->interpolation, "STEP") == 0,
                   .is_cubic = strcmp(channel->interpolation, "CUBICSPLINE") == 0};
    size_t each = times.count > 0 ? values.count / times.count / (track.is_cubic ? 3 : 1) : 0;
    if (each == 0) {
        return GLTF_ERROR(gltf, "accessors[%d] has too few values for the keys of its animation", channel->output);
    }
    track.width = width == 1 ? each : (size_t)width;
    rig->duration = maxf(rig->duration, times.values[times.count - 1]);
    *slot = arena_copy(arena, &track, sizeof track);
    return true;
}

// One that moves what an earlier one does is an alternative to it. Others, such as Blender's one for each object, join
// it.
static bool add_animation(Gltf *gltf, Rig *rig, const GltfAnimation *animation) {
    for (size_t i = 0; i < animation->channels.count; i++) {
        const Track **slot = slot_of(gltf, rig, &animation->channels.items[i]);
        if (slot && *slot) {
            return true;
        }
    }
    for (size_t i = 0; i < animation->channels.count; i++) {
        if (!add_track(gltf, rig, &animation->channels.items[i])) {
            return false;
        }
    }
    return true;
}

// The pose is an animation's name or number, or "rest", or nothing for all; and may end in "@SECONDS".
static bool choose_animations(Gltf *gltf, Rig *rig, const char *pose) {
    const char *sign = pose ? strrchr(pose, '@') : NULL;
    double number = 0;
    if (sign && number_parse(sign + 1, strlen(sign + 1), &number)) {
        rig->start = (float)fmin(number, 1e9);
        pose = arena_string(gltf->scratch, pose, sign - pose);
    }
    rig->is_chosen = pose != NULL;
    const GltfAnimation *animations = gltf->document->animations.items;
    size_t count = gltf->document->animations.count;
    Suggester suggester = {.wrong = pose};
    for (size_t i = 0; i < count; i++) {
        if (pose && pose[0] && strcmp(animations[i].name, pose) == 0) {
            return add_animation(gltf, rig, &animations[i]);
        }
        if ((!pose || !pose[0]) && !add_animation(gltf, rig, &animations[i])) {
            return false;
        }
        if (pose) {
            suggest_offer(&suggester, animations[i].name);
        }
    }
    if (!pose || !pose[0] || strcmp(pose, "rest") == 0 || count == 0) {
        return true;
    }
    if (number_parse(pose, strlen(pose), &number) && number >= 0 && number < (double)count) {
        return add_animation(gltf, rig, &animations[(size_t)number]);
    }
    return suggest_error(&suggester, gltf->load->diag, gltf->request->place, "animation");
}

Rig *rig_create(Gltf *gltf) {
    size_t count = gltf->document->nodes.count;
    Rig *rig = ARENA_NEW(gltf->load->arena, Rig);
    rig->joints = ARENA_ARRAY(gltf->load->arena, Joint, count);
    for (size_t i = 0; i < count; i++) {
        rig->joints[i] = joint_of(gltf, &gltf->document->nodes.items[i]);
    }
    bool ok = link_joints(gltf, rig->joints) && choose_animations(gltf, rig, gltf->request->pose);
    for (size_t i = 0; ok && i < count; i++) {
        ok = inherit(gltf, rig->joints, (int)i);
    }
    return ok ? rig : NULL;
}
