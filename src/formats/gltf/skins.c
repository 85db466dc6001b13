// Morph targets and skins.
#include "formats/gltf/gltf.h"

enum { INFLUENCES = 4, MOST_SETS = 8 };

typedef struct Target {
    const float *positions, *normals, *tangents; // offsets; or NULL
} Target;

typedef struct Pose {
    const Rig *rig;
    int node;
    const Target *targets;
    size_t target_count;
    const int *joints;
    const Transform *inverse_binds;
    size_t joint_count, set_count;
    const float *indices[MOST_SETS], *weights[MOST_SETS];
    Transform *matrices; // room for the joints' at one moment

} Pose;

static void add_offsets(float *values, size_t stride, const float *offsets, float weight, size_t count) {
    for (size_t i = 0; values && offsets && weight != 0 && i < 3 * count; i++) {
        values[i / 3 * stride + i % 3] += weight * offsets[i];
    }
}

static Transform blended(const Pose *pose, size_t vertex) {
    Transform sum = {0};
    float total = 0;
    for (size_t k = 0; k < pose->set_count * INFLUENCES; k++) {
        size_t place = vertex * INFLUENCES + k % INFLUENCES;
        float weight = pose->weights[k / INFLUENCES][place], joint = pose->indices[k / INFLUENCES][place];
        if (weight > 0 && joint >= 0 && joint < (float)pose->joint_count) {
            const Transform *own = &pose->matrices[(size_t)joint];
            sum = (Transform){sum.x + own->x * weight, sum.y + own->y * weight, sum.z + own->z * weight,
                              sum.origin + own->origin * weight};
            total += weight;
        }
    }
    return total > 0 ? (Transform){sum.x / total, sum.y / total, sum.z / total, sum.origin / total}
                     : transform_identity();
}

// A skinned mesh takes no notice of its own node's transform.
static void pose_mesh(const void *data, Moment moment, Mesh *mesh) {
    const Pose *pose = data;
    for (size_t i = 0; i < pose->target_count; i++) {
        float weight = rig_weight(pose->rig, pose->node, i, moment);
        add_offsets(mesh->positions, 3, pose->targets[i].positions, weight, mesh->vertex_count);
        add_offsets(mesh->normals, 3, pose->targets[i].normals, weight, mesh->vertex_count);
        add_offsets(mesh->tangents, 4, pose->targets[i].tangents, weight, mesh->vertex_count);
    }
    for (size_t i = 0; i < pose->joint_count; i++) {
        Transform joint = rig_transform(pose->rig, pose->joints[i], moment);
        pose->matrices[i] = transform_compose(&joint, &pose->inverse_binds[i]);
    }
    for (size_t i = 0; pose->set_count > 0 && i < mesh->vertex_count; i++) {
        Transform own = blended(pose, i);
        Mesh vertex = {1, .positions = mesh->positions + 3 * i, .normals = mesh->normals ? mesh->normals + 3 * i : NULL,
                       .tangents = mesh->tangents ? mesh->tangents + 4 * i : NULL};
        mesh_transform(&vertex, &own);
    }
    if (pose->set_count == 0) {
        Transform place = rig_transform(pose->rig, pose->node, moment);
        mesh_transform(mesh, &place);
    }
}

static bool read_offsets(Gltf *gltf, const Piece *piece, GltfAttributes target, const char *name,
                         const float **offsets) {
    int accessor = gltf_attribute(target, name);
    return accessor < 0 || (*offsets = gltf_vertex_values(gltf, piece, accessor, 3, 3)) != NULL;
}

static bool read_targets(Gltf *gltf, const GltfPrimitive *primitive, const Piece *piece, Pose *pose) {
    Target *targets = ARENA_ARRAY(gltf->load->arena, Target, primitive->targets.count);
    pose->targets = targets;
    pose->target_count = primitive->targets.count;
    for (size_t i = 0; i < pose->target_count; i++) {
        GltfAttributes target = primitive->targets.items[i];
        bool counts = rig_morphs(gltf->rig, pose->node) || rig_weight(gltf->rig, pose->node, i, (Moment){0}) != 0;
        if (counts && (!read_offsets(gltf, piece, target, "POSITION", &targets[i].positions) ||
                       !read_offsets(gltf, piece, target, "NORMAL", &targets[i].normals) ||
                       !read_offsets(gltf, piece, target, "TANGENT", &targets[i].tangents))) {
            return false;
        }
    }
    return true;
}

static bool read_joints(Gltf *gltf, const GltfSkin *skin, Pose *pose) {
    Arena *arena = gltf->load->arena;
    size_t count = pose->joint_count = skin->joints.count;
    Floats binds = {0};
    if ((skin->inverse_binds >= 0 && !gltf_floats(gltf, skin->inverse_binds, 16, 16, &binds)) ||
        !gltf_spend(gltf, 2 * count * sizeof(Transform))) {
        return false;
    }
    Transform *inverses = ARENA_ARRAY(arena, Transform, count);
    int *joints = ARENA_ARRAY(arena, int, count);
    for (size_t i = 0; i < count; i++) {
        joints[i] = skin->joints.items[i];
        if (!GLTF_HAS(gltf, nodes, joints[i])) {
            return false;
        }
        const float *m = i < binds.count ? binds.values + 16 * i : NULL;
        inverses[i] =
            m ? (Transform){vec3_load(m), vec3_load(m + 4), vec3_load(m + 8), vec3_load(m + 12)} : transform_identity();
    }
    pose->joints = joints;
    pose->inverse_binds = inverses;
    pose->matrices = ARENA_ARRAY(arena, Transform, count);
    return true;
}

static bool read_skin(Gltf *gltf, const GltfPrimitive *primitive, const Piece *piece, int skin, Pose *pose) {
    for (size_t set = 0; set < MOST_SETS; set = ++pose->set_count) {
        int joints = gltf_attribute(primitive->attributes, arena_format(gltf->scratch, "JOINTS_%zu", set));
        int weights = gltf_attribute(primitive->attributes, arena_format(gltf->scratch, "WEIGHTS_%zu", set));
        if (joints < 0 || weights < 0) {
            break;
        }
        pose->indices[set] = gltf_vertex_values(gltf, piece, joints, INFLUENCES, INFLUENCES);
        pose->weights[set] =
            pose->indices[set] ? gltf_vertex_values(gltf, piece, weights, INFLUENCES, INFLUENCES) : NULL;
        if (!pose->weights[set]) {
            return false;
        }
    }
    return pose->set_count == 0 ||
           (GLTF_HAS(gltf, skins, skin) && read_joints(gltf, &gltf->document->skins.items[skin], pose));
}

bool gltf_pose_part(Gltf *gltf, const GltfPrimitive *primitive, const Piece *piece, int node, ModelPart *part) {
    Arena *arena = gltf->load->arena;
    int skin = gltf->document->nodes.items[node].skin;
    Pose *pose = ARENA_NEW(arena, Pose);
    *pose = (Pose){gltf->rig, node};
    if (!read_targets(gltf, primitive, piece, pose) || (skin >= 0 && !read_skin(gltf, primitive, piece, skin, pose)) ||
        !gltf_spend(gltf, 6 * sizeof(float) * piece->mesh->vertex_count)) {
        return false;
    }
    bool moves = rig_morphs(gltf->rig, node) || (pose->set_count == 0 && rig_moves(gltf->rig, node));
    for (size_t i = 0; i < pose->joint_count; i++) {
        moves |= rig_moves(gltf->rig, pose->joints[i]);
    }
    Transform place = rig_transform(gltf->rig, node, (Moment){0});
    part->is_inside_out = pose->set_count == 0 && !piece->mesh->normals && transform_determinant(&place) < 0;
    ARRAY_PUSH(arena, &part->places, (Mover){transform_identity()});
    if (moves) {
        part->pose = pose_mesh;
        part->pose_data = pose;
    } else {
        part->mesh = mesh_clone(piece->mesh, arena);
        pose_mesh(pose, (Moment){0}, part->mesh);
    }
    return true;
}
