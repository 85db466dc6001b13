// Reads a model through Assimp: its meshes, and the tree of nodes that places them.
#include "formats/mesh/assimp_files.h"
#include "formats/mesh/assimp_materials.h"
#include "formats/mesh/model.h"

#include "base/limits.h"
#include "base/trial.h"
#include "math/color.h"
#include "math/random.h"
#include "shapes/sticks.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <sys/stat.h>

static const float CREASE_DEGREES = 40; // where a mesh has no normals, sharper edges stay sharp

typedef struct ModelSource {
    const char *path;
    ModelFiles *files;
} ModelSource;

static const struct aiScene *parse(const ModelSource *source) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene =
        aiImportFileExWithProperties(source->path, 0, model_files_for_assimp(source->files), settings);
    aiReleasePropertyStore(settings);
    return scene;
}

// Assimp's checks would refuse a whole file for one mesh without faces, such as a point cloud; so such a file goes
// without them, and without the steps that rely on them. On failure the scene is released.
static const struct aiScene *process(const struct aiScene *scene, unsigned steps) {
    bool can_check = true;
    for (unsigned i = 0; scene && i < scene->mNumMeshes; i++) {
        can_check &= scene->mMeshes[i]->mNumFaces > 0 && scene->mMeshes[i]->mNumVertices > 0;
    }
    return scene ? aiApplyPostProcessing(scene, aiProcess_Triangulate |
                                                    (can_check ? aiProcess_ValidateDataStructure | steps : 0))
                 : NULL;
}

static void try_import(const void *source) {
    aiReleaseImport(process(parse(source), 0));
}

// Assimp's parsers crash or loop on many damaged files. The slow steps after them see only what it has validated.
static bool assimp_survives(const ModelSource *source) {
    struct stat status;
    unsigned megabytes = stat(source->path, &status) == 0 ? (unsigned)(status.st_size >> 20) : 0;
    return trial_survives(try_import, source, LIMIT_MODEL_SECONDS + megabytes);
}

static const struct aiScene *import_file(const char *path, Load *load, Place place) {
    ModelSource source = {path, model_files_create(path, load)};
    if (!assimp_survives(&source)) {
        diag_error(load->diag, place, "cannot read the model '%s': it is damaged, and Assimp crashes or stalls on it",
                   path);
        return NULL;
    }
    const struct aiScene *scene = parse(&source);
    if (!model_files_admit(source.files, place)) {
        aiReleaseImport(scene);
        return NULL;
    }
    const char *reason = scene ? "its meshes, materials or nodes contradict each other" : aiGetErrorString();
    scene = process(scene, aiProcess_SortByPType | aiProcess_FindInvalidData | aiProcess_GenSmoothNormals |
                               aiProcess_JoinIdenticalVertices | aiProcess_GenUVCoords);
    if (!scene) {
        diag_error(load->diag, place, "cannot read the model '%s': %s", path, reason);
    }
    return scene;
}

static void release_scene(void *scene) {
    aiReleaseImport(scene);
}

static const struct aiMetadataEntry *find_metadata(const struct aiScene *scene, const char *key, aiMetadataType type) {
    const struct aiMetadata *metadata = scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        if (strcmp(metadata->mKeys[i].data, key) == 0 && metadata->mValues[i].mType == type) {
            return &metadata->mValues[i];
        }
    }
    return NULL;
}

static void describe_format(const Imported *imported, Model *model) {
    static const char *const formats[][2] = {
        {"glTF", "gltf"}, {"Wavefront", "obj"}, {"FBX", "fbx"}, {"Stereolithography", "stl"}};
    const struct aiMetadataEntry *importer = find_metadata(imported->scene, "SourceAsset_Format", AI_AISTRING);
    model->format = "model";
    for (size_t i = 0; importer && i < COUNT_OF(formats); i++) {
        if (strstr(((const struct aiString *)importer->mData)->data, formats[i][0])) {
            model->format = formats[i][1];
        }
    }
    const struct aiMetadataEntry *up_axis = find_metadata(imported->scene, "UpAxis", AI_INT32);
    if (strcmp(model->format, "stl") == 0 || (up_axis && *(const int32_t *)up_axis->mData == 2)) {
        model->up = vec3(0, 0, 1);
        model->front = vec3(0, -1, 0);
    }
}

static Mesh *copy_vertices(const Imported *imported, const struct aiMesh *source) {
    Arena *arena = imported->load->arena;
    size_t count = source->mNumVertices;
    size_t bytes = count * sizeof(struct aiVector3D);
    Mesh *mesh = ARENA_NEW(arena, Mesh);
    mesh->vertex_count = count;
    mesh->positions = arena_copy(arena, source->mVertices, bytes);
    mesh->normals = source->mNormals ? arena_copy(arena, source->mNormals, bytes) : NULL;
    mesh->uvs = source->mTextureCoords[0] ? ARENA_ARRAY(arena, float, 2 * count) : NULL;
    mesh->colors = source->mColors[0] ? ARENA_ARRAY(arena, float, 3 * count) : NULL;
    Transform to_picture = imported_uv_transform(imported, imported->scene->mMaterials[source->mMaterialIndex]);
    for (size_t i = 0; mesh->uvs && i < count; i++) {
        Vec3 uv = transform_point(&to_picture, vec3(source->mTextureCoords[0][i].x, source->mTextureCoords[0][i].y, 0));
        mesh->uvs[2 * i] = uv[0];
        mesh->uvs[2 * i + 1] = uv[1];
    }
    for (size_t i = 0; mesh->colors && i < count; i++) {
        const float rgb[] = {source->mColors[0][i].r, source->mColors[0][i].g, source->mColors[0][i].b};
        for (size_t c = 0; c < 3; c++) {
            mesh->colors[3 * i + c] = imported->is_gltf ? saturate(rgb[c]) : srgb_to_linear(saturate(rgb[c]));
        }
    }
    return mesh;
}

// The first `size` vertices of each face, repeating the last of a face that has fewer.
static uint32_t *copy_faces(const struct aiMesh *source, size_t size, Arena *arena) {
    uint32_t *indices = ARENA_ARRAY(arena, uint32_t, size * source->mNumFaces);
    for (size_t face = 0; face < source->mNumFaces; face++) {
        for (size_t i = 0; i < size && source->mFaces[face].mNumIndices > 0; i++) {
            uint32_t index = source->mFaces[face].mIndices[MIN(i, source->mFaces[face].mNumIndices - 1)];
            indices[size * face + i] = index < source->mNumVertices ? index : 0;
        }
    }
    return indices;
}

static bool has_triangles(const struct aiMesh *mesh) {
    return mesh->mNumFaces > 0 && (mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) != 0;
}

static bool is_stand_in(const struct aiMaterial *material, const char *name, const Model *model) {
    return strcmp(model->format, "stl") == 0 || (strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0 &&
                                                 aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE) == 0);
}

// `made` remembers, for each of the file's materials, the first part that has it.
static bool dress_part(const Imported *imported, unsigned index, ModelPart *made, const Model *model, ModelPart *part) {
    if (!made[index].material) {
        const struct aiMaterial *source = imported->scene->mMaterials[index];
        struct aiString name = {0};
        aiGetMaterialString(source, AI_MATKEY_NAME, &name);
        if (is_stand_in(source, name.data, model)) {
            made[index].material = model_plain_material(imported->load, imported->has_colors);
        } else {
            Material *material = imported_material(imported, source);
            made[index].material = material;
            made[index].material_name = arena_string(imported->load->arena, name.data, name.length);
            if (material && name.length > 0) {
                material->name = made[index].material_name;
            }
        }
    }
    part->material = made[index].material;
    part->material_name = made[index].material_name;
    return part->material != NULL;
}

// Part i is mesh i, until the parts are finished.
static bool place_node(const Imported *imported, const struct aiNode *node, const Transform *parent, int depth,
                       Model *model) {
    if (depth > LIMIT_NESTING) {
        return diag_error(imported->load->diag, imported->place, "the nodes of '%s' are nested more than %d deep",
                          imported->path, LIMIT_NESTING);
    }
    const struct aiMatrix4x4 *m = &node->mTransformation;
    Transform local = {vec3(m->a1, m->b1, m->c1), vec3(m->a2, m->b2, m->c2), vec3(m->a3, m->b3, m->c3),
                       vec3(m->a4, m->b4, m->c4)};
    Transform place = transform_compose(parent, &local);
    for (unsigned i = 0; i < node->mNumMeshes && node->mMeshes[i] < model->parts.count; i++) {
        ARRAY_PUSH(imported->load->arena, &model->parts.items[node->mMeshes[i]].places, place);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!place_node(imported, node->mChildren[i], &place, depth + 1, model)) {
            return false;
        }
    }
    return true;
}

static bool finish_part(const Imported *imported, const struct aiMesh *source, Model *model, ModelPart *part) {
    Arena *arena = imported->load->arena;
    if (source->mNumVertices <= LIMIT_MESH_ELEMENTS && source->mNumFaces <= LIMIT_MESH_ELEMENTS) {
        Mesh *mesh = copy_vertices(imported, source);
        for (size_t i = 0; i < part->places.count; i++) {
            model_include_vertices(model, mesh, &part->places.items[i]);
        }
        if (has_triangles(source)) {
            mesh->triangle_count = source->mNumFaces;
            mesh->indices = copy_faces(source, 3, arena);
            model->triangle_count += (uint64_t)mesh->triangle_count * part->places.count;
        }
        if (mesh->indices) {
            part->mesh = mesh;
        } else if (source->mNumFaces > 0) {
            part->mesh = sticks_create(mesh, copy_faces(source, 2, arena), source->mNumFaces, arena);
        } else {
            part->mesh = sticks_create(mesh, NULL, mesh->vertex_count, arena);
        }
    }
    return part->mesh ||
           diag_error(imported->load->diag, imported->place, "a mesh of '%s' is past the limit of %d triangles",
                      imported->path, LIMIT_MESH_ELEMENTS);
}

// A card with two faces is two single-sided parts, back to back. Which of them a ray meets would be left to rounding.
static void find_twins(Model *model, Arena *arena) {
    Map seen = {0};
    for (size_t i = 0; i < model->parts.count; i++) {
        ModelPart *part = &model->parts.items[i];
        uint64_t sum = 0; // the same in any order
        for (size_t corner = 0; corner < 3 * (size_t)part->mesh->triangle_count; corner++) {
            sum += hash_vec3(
                transform_point(&part->places.items[0], mesh_position(part->mesh, part->mesh->indices[corner])) + 0.0f);
        }
        const char *key = arena_format(arena, "%llx %zu", (unsigned long long)sum, part->places.count);
        ModelPart *twin = map_get(&seen, key);
        if (twin && !((twin->material->lobes | part->material->lobes) & LOBE_TRANSMIT)) {
            twin->has_twin = part->has_twin = true;
        }
        map_put(&seen, arena, key, part);
    }
}

static bool convert_scene(Imported *imported, Model *model) {
    const struct aiScene *scene = imported->scene;
    Arena *arena = imported->load->arena;
    describe_format(imported, model);
    imported->is_gltf = strcmp(model->format, "gltf") == 0;
    bool has_surfaces = false;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        has_surfaces |= has_triangles(scene->mMeshes[i]);
        imported->has_colors |= scene->mMeshes[i]->mColors[0] != NULL;
        ARRAY_PUSH(arena, &model->parts, (ModelPart){0});
    }
    Transform identity = transform_identity();
    if (!imported_read_pictures(imported) ||
        (scene->mRootNode && !place_node(imported, scene->mRootNode, &identity, 0, model))) {
        return false;
    }
    ModelPart *made = ARENA_ARRAY(arena, ModelPart, scene->mNumMaterials);
    model->parts.count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *source = scene->mMeshes[i];
        ModelPart part = model->parts.items[i];
        if (part.places.count == 0 || source->mNumVertices == 0 || source->mMaterialIndex >= scene->mNumMaterials ||
            has_surfaces != has_triangles(source)) {
            continue;
        }
        if (!finish_part(imported, source, model, &part) ||
            !dress_part(imported, source->mMaterialIndex, made, model, &part)) {
            return false;
        }
        model->parts.items[model->parts.count++] = part;
    }
    if (imported->is_gltf) {
        find_twins(model, arena);
    }
    return true;
}

bool model_import(const char *path, Load *load, Place place, Model *model) {
    Imported imported = {.scene = import_file(path, load, place), .path = path, .load = load, .place = place};
    if (!imported.scene) {
        return false;
    }
    Arena *holder = arena_create(load->arena); // releases the scene even if memory runs out
    arena_defer(holder, release_scene, (void *)imported.scene);
    bool ok = convert_scene(&imported, model);
    arena_destroy(holder);
    return ok;
}
