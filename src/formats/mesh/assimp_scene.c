// Reads a model through Assimp: its meshes, and the tree of nodes that places them.
#include "formats/mesh/assimp.h"

#include "base/limits.h"
#include "base/trial.h"
#include "formats/quake/vfs/archive.h"
#include "math/color.h"
#include "shapes/corners.h"
#include "shapes/sticks.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <sys/stat.h>

typedef struct ModelSource {
    const char *path;
    struct aiFileIO *functions;
} ModelSource;

static const struct aiScene *parse(const ModelSource *source) {
    struct aiPropertyStore *settings = aiCreatePropertyStore();

    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene = aiImportFileExWithProperties(source->path, 0, source->functions, settings);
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

static const struct aiScene *import_file(const ModelRequest *request, Arena *scratch) {
    SideFiles *files = side_files_create(request->path, request->load, scratch);
    struct aiFileIO functions = assimp_file_functions(files);
    ModelSource source = {request->path, arena_copy(scratch, &functions, sizeof functions)};
    if (!assimp_survives(&source)) {
        model_error(request, "it is damaged, and Assimp crashes or stalls on it");
        return NULL;
    }
    const struct aiScene *scene = parse(&source);
    if (!side_files_admit(files, request->place)) {
        aiReleaseImport(scene);
        return NULL;
    }
    const char *reason = scene ? "its meshes, materials or nodes contradict each other" : aiGetErrorString();
    scene = process(scene, aiProcess_SortByPType | aiProcess_GenUVCoords);
    if (!scene) {
        model_error(request, "%s", reason);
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

static double metadata_number(const struct aiScene *scene, const char *key, double fallback) {
    const struct aiMetadataEntry *whole = find_metadata(scene, key, AI_INT32),
                                 *single = find_metadata(scene, key, AI_FLOAT),
                                 *twice = find_metadata(scene, key, AI_DOUBLE);
    return whole    ? *(const int32_t *)whole->mData
           : single ? *(const float *)single->mData
           : twice  ? *(const double *)twice->mData
                    : fallback;
}

// Assimp drops the unit that 3MF and AMF state at the head of their XML.
static float printing_unit(const char *path, Arena *scratch) {
    static const struct {
        const char *name;
        float metres;
    } units[] = {{"micron", 1e-6f}, {"centimeter", 0.01f}, {"inch", 0.0254f},
                 {"foot", 0.3048f}, {"feet", 0.3048f},     {"meter", 1}};
    Bytes text = file_read_start(path, scratch);
    Diag silent = diag_silent();
    const Archive *archive = archive_recognise(text) ? archive_open(path, scratch, &silent) : NULL;
    for (size_t i = 0; archive && i < archive->entries.entries.count; i++) {
        const char *name = archive->entries.entries.items[i].name;
        if (path_has_extension(name, ".model") && archive_read(archive, name, scratch, &silent, &text)) {
            break;
        }
    }
    const char *stated = text.size > 0 ? strstr((const char *)text.data, " unit=") : NULL;
    for (size_t i = 0; stated && stated[strlen(" unit=")] && i < COUNT_OF(units); i++) {
        if (strncmp(stated + strlen(" unit='"), units[i].name, strlen(units[i].name)) == 0) {
            return units[i].metres;
        }
    }
    return 1e-3f;
}

// Returns the metres in its unit. Assimp turns and scales the other formats that state either.
static float describe_format(const ModelRequest *request, const struct aiScene *scene, Model *model, Arena *scratch) {
    const struct aiMetadataEntry *importer = find_metadata(scene, "SourceAsset_Format", AI_AISTRING);
    const char *name = importer ? ((const struct aiString *)importer->mData)->data : "";
    bool is_printed = strcasestr(name, "3mf") || strstr(name, "AMF") || strstr(name, "Additive");
    model->format = strstr(name, "FBX") ? "fbx" : "model";
    int up = is_printed ? 2 : (int)clampf((float)metadata_number(scene, "UpAxis", 1), 0, 2);
    model->up = vec3(up == 0, up == 1, up == 2) * (metadata_number(scene, "UpAxisSign", 1) < 0 ? -1.0f : 1.0f);
    model->front = up == 2 ? -vec3(0, 1, 0) : vec3(0, 0, 1);
    float centimetres = (float)metadata_number(scene, "UnitScaleFactor", 100);
    return is_printed                                  ? printing_unit(request->path, scratch)
           : centimetres > 0 && centimetres < INFINITY ? centimetres / 100
                                                       : 1;
}

static Mesh *copy_vertices(const struct aiMesh *source, Arena *arena) {
    size_t count = source->mNumVertices;
    size_t bytes = count * sizeof(struct aiVector3D);
    Mesh *mesh = ARENA_NEW(arena, Mesh);
    mesh->vertex_count = count;
    mesh->positions = arena_copy(arena, source->mVertices, bytes);
    mesh->normals = source->mNormals ? arena_copy(arena, source->mNormals, bytes) : NULL;
    mesh->uvs = source->mTextureCoords[0] ? ARENA_ARRAY(arena, float, 2 * count) : NULL;
    mesh->colors = source->mColors[0] ? ARENA_ARRAY(arena, float, 3 * count) : NULL;
    for (size_t i = 0; mesh->uvs && i < count; i++) {
        memcpy(mesh->uvs + 2 * i, &source->mTextureCoords[0][i], 2 * sizeof(float));
    }
    for (size_t i = 0; mesh->colors && i < count; i++) {
        const struct aiColor4D *color = &source->mColors[0][i];
        vec3_store(mesh->colors + 3 * i, vec3(srgb_to_linear(saturate(color->r)), srgb_to_linear(saturate(color->g)),
                                              srgb_to_linear(saturate(color->b))));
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

// Part i is mesh i, until the parts are finished.
static bool place_node(const ModelRequest *request, const struct aiNode *node, const Transform *parent, int depth,
                       Model *model) {
    if (depth > LIMIT_NESTING) {
        return model_error(request, "its nodes are nested more than %d deep", LIMIT_NESTING);
    }
    const struct aiMatrix4x4 *m = &node->mTransformation;
    Transform local = {vec3(m->a1, m->b1, m->c1), vec3(m->a2, m->b2, m->c2), vec3(m->a3, m->b3, m->c3),
                       vec3(m->a4, m->b4, m->c4)};
    Transform place = transform_compose(parent, &local);
    for (unsigned i = 0; i < node->mNumMeshes && node->mMeshes[i] < model->parts.count; i++) {
        ModelPart *part = &model->parts.items[node->mMeshes[i]];
        part->name = part->name || node->mName.length == 0 ? part->name
                                                           : arena_format(request->load->arena, "%s", node->mName.data);
        ARRAY_PUSH(request->load->arena, &part->places, (Mover){place});
    }
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        if (!place_node(request, node->mChildren[i], &place, depth + 1, model)) {
            return false;
        }
    }
    return true;
}

// NULL if it is too large.
static Mesh *make_mesh(const struct aiMesh *source, const ModelLook *look, Arena *arena) {
    if (source->mNumVertices > LIMIT_MESH_ELEMENTS || source->mNumFaces > LIMIT_MESH_ELEMENTS) {
        return NULL;
    }
    Mesh *mesh = copy_vertices(source, arena);
    if (!has_triangles(source)) {
        bool has_lines = source->mNumFaces > 0;
        return sticks_create(mesh, has_lines ? copy_faces(source, 2, arena) : NULL,
                             has_lines ? source->mNumFaces : mesh->vertex_count, arena);
    }
    mesh->triangle_count = source->mNumFaces;
    mesh->indices = copy_faces(source, 3, arena);
    if (!mesh->normals) {
        Arena *scratch = arena_create(arena);
        mesh = mesh_with_corners(
            mesh, (Corners){.normals = corners_smooth_normals(mesh, CREASE_DEGREES, NULL, scratch)}, arena);
        arena_destroy(scratch);
    }
    if (look->needs_tangents && mesh->uvs) {
        mesh_smooth_tangents(mesh, arena);
    }
    return mesh;
}

static bool convert_scene(const ModelRequest *request, const struct aiScene *scene, Model *model, Arena *scratch) {
    Arena *arena = request->load->arena;
    Transform to_metres = transform_scale(vec3_splat(describe_format(request, scene, model, scratch)));
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        ARRAY_PUSH(arena, &model->parts, (ModelPart){0});
    }
    if (scene->mRootNode && !place_node(request, scene->mRootNode, &to_metres, 0, model)) {
        return false;
    }
    ModelLook *looks = ARENA_ARRAY(scratch, ModelLook, 2 * (size_t)scene->mNumMaterials); // without colours, and with
    PictureFile **embedded = ARENA_ARRAY(scratch, PictureFile *, scene->mNumTextures);
    model->parts.count = 0;
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *source = scene->mMeshes[i];
        ModelPart part = model->parts.items[i];
        if (part.places.count == 0 || source->mNumVertices == 0 || source->mMaterialIndex >= scene->mNumMaterials) {
            continue;
        }
        ModelLook *look = &looks[2 * (size_t)source->mMaterialIndex + (source->mColors[0] != NULL)];
        if (!look->material && !assimp_look(request, scene, scene->mMaterials[source->mMaterialIndex],
                                            source->mColors[0] != NULL, embedded, look)) {
            return false;
        }
        part.look = *look;
        part.is_sticks = !has_triangles(source);
        part.mesh = make_mesh(source, look, arena);
        if (!part.mesh) {
            return model_error(request, "a mesh is past the limit of %d triangles", LIMIT_MESH_ELEMENTS);
        }
        model->parts.items[model->parts.count++] = part;
    }
    return true;
}

bool assimp_read(const ModelRequest *request, Model *model) {
    Arena *scratch = arena_create(request->load->arena);
    const struct aiScene *scene = import_file(request, scratch);
    if (scene) {
        arena_defer(scratch, release_scene, (void *)scene); // even if memory runs out
    }
    bool ok = scene && convert_scene(request, scene, model, scratch);
    arena_destroy(scratch);
    return ok;
}
