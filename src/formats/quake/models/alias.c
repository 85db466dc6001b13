#include "formats/quake/models/alias.h"

#include "base/reader.h"
#include "base/suggest.h"

#include <ctype.h>
#include <strings.h>

static const float FRAMES_A_SECOND = 10; // as Quake plays its monsters
static const float MD3_UNIT = 1.0f / 64;

bool alias_recognise(Bytes start) {
    return start.size >= 4 && (memcmp(start.data, "IDPO", 4) == 0 || memcmp(start.data, "IDP3", 4) == 0 ||
                               memcmp(start.data, "IDSP", 4) == 0);
}

const AliasModel *alias_read(const GameFile *file, Load *load) {
    if (!alias_recognise(file->bytes)) {
        diag_error(load->diag, PLACE_FILE(file->shown),
                   "not an MDL or MD3 model or a sprite: it does not start with IDPO, IDP3 or IDSP");
        return NULL;
    }
    uint8_t last = file->bytes.data[3];
    return (last == '3' ? md3_read : last == 'O' ? mdl_read : sprite_read)(file, load);
}

// The length of a frame's name without its number.
static size_t stem_length(const char *name) {
    size_t length = strlen(name);
    while (length > 0 && isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return length;
}

// How many frames from `first` on have its name with another number.
static int run_length(const AliasModel *model, int first) {
    const char *name = model->frames[first].name;
    size_t length = stem_length(name);
    int end = first + 1;
    while (end < model->frame_count && stem_length(model->frames[end].name) == length &&
           strncasecmp(model->frames[end].name, name, length) == 0) {
        end++;
    }
    return end - first;
}

Names alias_animation_names(const AliasModel *model, Arena *arena) {
    Names names = {0};
    for (int i = 0; i < model->frame_count; i += run_length(model, i)) {
        const char *name = model->frames[i].name;
        size_t length = run_length(model, i) > 1 ? stem_length(name) : strlen(name);
        if (length > 0) {
            ARRAY_PUSH(arena, &names, arena_string(arena, name, length));
        }
    }
    return names;
}

static bool find_by_name(const AliasModel *model, const char *pose, Animation *animation) {
    for (int i = 0; i < model->frame_count; i += run_length(model, i)) {
        const char *name = model->frames[i].name;
        if (strlen(pose) == stem_length(name) && strncasecmp(name, pose, strlen(pose)) == 0) {
            int count = run_length(model, i);
            *animation = (Animation){.first = i, .count = count, .loop_count = count, .rate = FRAMES_A_SECOND};
            return true;
        }
    }
    for (int i = 0; i < model->frame_count; i++) {
        if (strcasecmp(model->frames[i].name, pose) == 0) {
            *animation = (Animation){.first = i, .count = 1};
            return true;
        }
    }
    return false;
}

// "FIRST:LAST", for the many models whose frames' names do not tell their animations apart.
static bool find_by_range(const AliasModel *model, const char *pose, Animation *animation) {
    const char *colon = strchr(pose, ':');
    double first = 0;
    double last = 0;
    if (!colon || !number_parse(pose, (size_t)(colon - pose), &first) ||
        !number_parse(colon + 1, strlen(colon + 1), &last) || first != floor(first) || last != floor(last) ||
        !(first >= 0 && first <= last && last < model->frame_count)) {
        return false;
    }
    int count = (int)(last - first) + 1;
    *animation = (Animation){.first = (int)first, .count = count, .loop_count = count, .rate = FRAMES_A_SECOND};
    return true;
}

bool alias_find_animation(const AliasModel *model, const char *pose, Animation *animation) {
    double number = 0;
    if (pose && !number_parse(pose, strlen(pose), &number)) {
        return find_by_name(model, pose, animation) || find_by_range(model, pose, animation);
    }
    *animation = (Animation){.count = model->frame_count, .start = (float)number};
    return number >= 0 && number <= model->frame_count - 1;
}

bool alias_animation(const AliasModel *model, const char *pose, Load *load, Place place, Animation *animation) {
    if (alias_find_animation(model, pose, animation) || !pose) {
        return true;
    }
    double number = 0;
    if (number_parse(pose, strcspn(pose, ":"), &number)) {
        return diag_error(load->diag, place, "there is no frame %s: '%s' has frames 0 to %d", pose, model->file.name,
                          model->frame_count - 1);
    }
    Suggester suggester = {.wrong = pose};
    Names names = alias_animation_names(model, load->arena);
    for (size_t i = 0; i < names.count; i++) {
        suggest_offer(&suggester, names.items[i]);
    }
    return suggest_error(&suggester, load->diag, place, "frame or animation");
}

static PoseBlend group_blend(const AliasFrame *frame, float time) {
    if (frame->pose_count == 1) {
        return (PoseBlend){frame->first_pose, frame->first_pose, 0};
    }
    float clock = fmodf(maxf(time, 0), frame->ends[frame->pose_count - 1]);
    int pose = 0;
    while (pose < frame->pose_count - 1 && frame->ends[pose] <= clock) {
        pose++;
    }
    float began = pose > 0 ? frame->ends[pose - 1] : 0;
    return (PoseBlend){frame->first_pose + pose, frame->first_pose + (pose + 1) % frame->pose_count,
                       saturate((clock - began) / (frame->ends[pose] - began))};
}

// The frame that is shown at the whole number `step` of an animation.
static const AliasFrame *frame_at(const AliasModel *model, const Animation *animation, double step) {
    int count = MAX(animation->count, 1);
    if (step >= count) {
        int loop = MIN(animation->loop_count, count);
        step = loop > 0 ? count - loop + fmod(step - count, loop) : count - 1;
    }
    int frame = animation->first + (animation->backward ? count - 1 - (int)step : (int)step);
    return &model->frames[clampi(frame, 0, model->frame_count - 1)];
}

PoseBlend alias_blend_at(const AliasModel *model, const Animation *animation, float time) {
    double position = fmax(animation->start + (double)animation->rate * time, 0);
    double step = floor(position);
    PoseBlend blend = group_blend(frame_at(model, animation, step), time);
    if (position > step && animation->count > 1) {
        blend.to = group_blend(frame_at(model, animation, step + 1), time).from;
        blend.fraction = (float)(position - step);
    }
    return blend;
}

PoseBlend alias_blend_between(const AliasModel *model, int from, int to, float fraction, float time) {
    PoseBlend later = group_blend(&model->frames[to < model->frame_count ? to : 0], time);
    PoseBlend earlier = group_blend(&model->frames[from < model->frame_count ? from : 0], time);
    return fraction < 1 && from != to ? (PoseBlend){earlier.from, later.from, fraction} : later;
}

bool alias_moves(const AliasModel *model, const Animation *animation) {
    return (animation->rate > 0 && animation->count > 1) ||
           frame_at(model, animation, floorf(animation->start))->pose_count > 1;
}

static Vec3 mdl_position(const AliasModel *model, const AliasSurface *surface, int pose, uint32_t vertex) {
    const uint8_t *packed = surface->poses[pose] + (size_t)4 * surface->sources[vertex];
    return vec3(packed[0], packed[1], packed[2]) * model->scale + model->offset;
}

static Vec3 md3_position(const AliasSurface *surface, int pose, uint32_t vertex, Vec3 *normal) {
    enum { VERTEX_SIZE = 8 };
    Reader reader = {.bytes = {surface->poses[pose] + (size_t)VERTEX_SIZE * vertex, VERTEX_SIZE}};
    Vec3 position = vec3_splat(0);
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = (float)reader_i16(&reader) * MD3_UNIT;
    }
    float from_pole = (float)reader_u8(&reader) * (2 * PI / 256);
    float around = (float)reader_u8(&reader) * (2 * PI / 256);
    *normal = vec3(cosf(around) * sinf(from_pole), sinf(around) * sinf(from_pole), cosf(from_pole));
    return position;
}

void alias_pose(const AliasModel *model, const AliasSurface *surface, PoseBlend blend, Mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 from;
        Vec3 to;
        if (model->is_md3) {
            Vec3 normals[2];
            from = md3_position(surface, blend.from, i, &normals[0]);
            to = md3_position(surface, blend.to, i, &normals[1]);
            vec3_store(mesh->normals + (size_t)3 * i,
                       vec3_normalize_or(vec3_lerp(normals[0], normals[1], blend.fraction), normals[0]));
        } else {
            from = mdl_position(model, surface, blend.from, i);
            to = mdl_position(model, surface, blend.to, i);
        }
        vec3_store(mesh->positions + (size_t)3 * i, vec3_lerp(from, to, blend.fraction));
    }
    if (!model->is_md3) { // an MDL's own normals come from a table of only 162
        Arena *scratch = arena_create(NULL);
        Mesh smooth = *mesh;
        mesh_smooth_normals(&smooth, scratch);
        memmove(mesh->normals, smooth.normals, sizeof(float) * 3 * mesh->vertex_count);
        arena_destroy(scratch);
    }
}

Transform alias_tag(const AliasModel *model, const char *name, PoseBlend blend) {
    for (int i = 0; i < model->tag_count; i++) {
        if (strcasecmp(model->tag_names[i], name) == 0) {
            const MotionKey keys[] = {{model->tags[(size_t)blend.from * model->tag_count + i], 0},
                                      {model->tags[(size_t)blend.to * model->tag_count + i], 1}};
            return motion_at(&(Motion){.keys = keys, .key_count = 2}, blend.fraction);
        }
    }
    return transform_identity();
}
