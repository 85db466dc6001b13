// Reads a glTF or GLB file, and lists what its nodes hold.
#include "formats/gltf/gltf.h"

#include "base/limits.h"
#include "base/module.h"
#include "base/trial.h"
#include "formats/mesh/side_files.h"

// As Blender's exporter turns watts into candelas and lux.
static const float LUMENS_A_WATT = 683;

// Lights that give the model less than this, in lux, were set for a viewer in which 1 is white.
static const float DIMMEST_REAL_LIGHT = 12;

static const char *const known_extensions[] = {"KHR_draco_mesh_compression",
                                               "KHR_lights_punctual",
                                               "KHR_materials_anisotropy",
                                               "KHR_materials_clearcoat",
                                               "KHR_materials_dispersion",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_ior",
                                               "KHR_materials_iridescence",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_sheen",
                                               "KHR_materials_specular",
                                               "KHR_materials_transmission",
                                               "KHR_materials_unlit",
                                               "KHR_materials_variants",
                                               "KHR_materials_volume",
                                               "KHR_mesh_quantization",
                                               "KHR_node_visibility",
                                               "KHR_texture_transform",
                                               "KHR_xmp",
                                               "KHR_xmp_json_ld",
                                               "EXT_mesh_gpu_instancing",
                                               "EXT_meshopt_compression",
                                               "EXT_texture_webp"};

static bool is_known(const char *extension) {
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++) {
        found |= strcmp(extension, known_extensions[i]) == 0;
    }
    return found;
}

static bool check_extensions(const Gltf *gltf) {
    GltfNames required = gltf->document->extensions_required, used = gltf->document->extensions_used;
    for (size_t i = 0; i < required.count; i++) {
        if (!is_known(required.items[i])) {
            return GLTF_ERROR(gltf, "it needs the extension %.80s, which Shoal does not read", required.items[i]);
        }
    }
    for (size_t i = 0; i < used.count; i++) {
        if (!is_known(used.items[i])) {
            diag_warning(gltf->load->diag, gltf->request->place,
                         "'%s' is drawn without its extension %.80s, which Shoal does not read", gltf->request->path,
                         used.items[i]);
        }
    }
    return true;
}

static bool add_places(Gltf *gltf, int node, ModelPart *part) {
    Arena *arena = gltf->load->arena;
    GltfAttributes instancing = gltf->document->nodes.items[node].instancing;
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Floats given[3] = {0};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        int accessor = gltf_attribute(instancing, names[i]), width = i == 1 ? 4 : 3;
        if (accessor >= 0 && !gltf_floats(gltf, accessor, width, width, &given[i])) {
            return false;
        }
        count = MAX(count, given[i].count);
    }
    if (!gltf_spend(gltf, MAX(count, 1) * sizeof(Mover))) {
        return false;
    }
    for (size_t i = 0; i < MAX(count, 1); i++) {
        Vec4 parts[] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (size_t k = 0; k < COUNT_OF(parts); k++) {
            parts[k] = i < given[k].count ? vec3_load_padded(given[k].values + i * given[k].width) : parts[k];
        }
        Transform inner = transform_from_parts(parts[0], parts[1], parts[2]);
        ARRAY_PUSH(arena, &part->places, rig_mover(gltf->rig, node, &inner, arena));
    }
    return true;
}

static const char *name_of(const Gltf *gltf, const char *first, const char *second, const char *kind, int index) {
    return first[0] || second[0] ? arena_format(gltf->load->arena, "%s", first[0] ? first : second)
                                 : arena_format(gltf->load->arena, "%s %d", kind, index);
}

// `pieces` has those of each mesh that has been read.
static bool add_mesh(Gltf *gltf, int node, Piece **pieces, Model *model) {
    const GltfNode *source = &gltf->document->nodes.items[node];
    const GltfMesh *mesh = &gltf->document->meshes.items[source->mesh];
    bool is_new = !pieces[source->mesh];
    pieces[source->mesh] = is_new ? ARENA_ARRAY(gltf->scratch, Piece, mesh->primitives.count) : pieces[source->mesh];
    for (size_t i = 0; i < mesh->primitives.count; i++) {
        const GltfPrimitive *primitive = &mesh->primitives.items[i];
        Piece *piece = &pieces[source->mesh][i];
        if (is_new && !gltf_piece(gltf, primitive, piece)) {
            return false;
        }
        if (!piece->mesh) {
            continue;
        }
        ModelPart part = {piece->mesh, piece->look, name_of(gltf, source->name, mesh->name, "node", node),
                          .is_sticks = piece->is_sticks};
        bool is_posed =
            !piece->is_sticks && (source->skin >= 0 || (primitive->targets.count > 0 && source->instancing.count == 0));
        if (!gltf_spend(gltf, 4 * sizeof part) ||
            (is_posed ? !gltf_pose_part(gltf, primitive, piece, node, &part) : !add_places(gltf, node, &part))) {
            return false;
        }
        ARRAY_PUSH(gltf->load->arena, &model->parts, part);
    }
    return true;
}

// It looks along -z.
static void add_camera(const Gltf *gltf, int node, Model *model) {
    const GltfNode *source = &gltf->document->nodes.items[node];
    const GltfCamera *camera = &gltf->document->cameras.items[source->camera];
    ARRAY_PUSH(
        gltf->load->arena, &model->cameras,
        (ModelCamera){name_of(gltf, source->name, camera->name, "camera", source->camera),
                      rig_mover(gltf->rig, node, NULL, gltf->load->arena), camera->is_orthographic,
                      (float)(camera->is_orthographic ? fabs(camera->ymag) : tan(fmin(fabs(camera->yfov), 3.1) / 2)),
                      (float)fabs(camera->aspect)});
}

// A spot's edge falls as a square, whose mean a smooth step has if it spans two thirds as much.
static void add_light(const Gltf *gltf, int node, Model *model) {
    Arena *arena = gltf->load->arena;
    const GltfLight *source = &gltf->document->lights.items[gltf->document->nodes.items[node].light];
    bool is_sun = strcmp(source->type, "directional") == 0, is_spot = strcmp(source->type, "spot") == 0;
    ModelLight light = {is_sun    ? "distant"
                        : is_spot ? "spot"
                                  : "point",
                        .place = rig_mover(gltf->rig, node, NULL, arena)};
    Vec3 color = source->color.count == 3
                     ? vec3((float)source->color.items[0], (float)source->color.items[1], (float)source->color.items[2])
                     : vec3_splat(1);
    params_set_vec3(&light.params, arena, is_sun ? "L" : "I", TYPE_RGB,
                    vec3_clamp(color * (float)source->intensity, 0, 1e15f));
    if (is_sun || is_spot) {
        params_set_vec3(&light.params, arena, "to", TYPE_VECTOR3, vec3(0, 0, -1));
    }
    if (!is_sun && source->range > 0) {
        params_set_float(&light.params, arena, "range", (float)fmin(source->range, 1e15));
    }
    if (is_spot) {
        float inner = cosf(clampf((float)source->inner_angle, 0, PI)),
              outer = cosf(clampf((float)source->outer_angle, 0, PI));
        float edge = degrees(acosf(lerp(outer, inner, 1.0f / 3)));
        params_set_float(&light.params, arena, "coneangle", edge);
        params_set_float(&light.params, arena, "conedeltaangle", maxf(edge - degrees(acosf(inner)), 0.01f));
    }
    ARRAY_PUSH(arena, &model->lights, light);
}

static void scale_lights(const Gltf *gltf, Model *model) {
    Bounds *boxes = ARENA_ARRAY(gltf->scratch, Bounds, model->parts.count);
    for (size_t i = 0; i < model->parts.count && model->lights.count > 0; i++) {
        boxes[i] =
            transform_bounds(&model->parts.items[i].places.items->still, mesh_bounds(model->parts.items[i].mesh));
    }
    float brightest = 0;
    for (size_t i = 0; i < model->lights.count && brightest < DIMMEST_REAL_LIGHT; i++) {
        const ModelLight *light = &model->lights.items[i];
        Vec3 at = light->place.still.origin;
        float nearest = INFINITY;
        for (const Bounds *box = boxes; box < boxes + model->parts.count && nearest > 1; box++) {
            nearest = minf(nearest, vec3_length(at - vec3_max(box->low, vec3_min(at, box->high))));
        }
        bool is_sun = params_find(&light->params, "L");
        brightest = maxf(brightest, vec3_largest(params_vec3(&light->params, is_sun ? "L" : "I")) /
                                        (is_sun ? 1 : square(maxf(nearest, 1))));
    }
    for (size_t i = 0; i < model->lights.count; i++) {
        params_set_float(&model->lights.items[i].params, gltf->load->arena, "scale",
                         brightest < DIMMEST_REAL_LIGHT ? 1 : 1 / LUMENS_A_WATT);
    }
}

static bool convert(Gltf *gltf, Model *model) {
    const GltfDocument *document = gltf->document;
    if (gltf->request->skin > (int)document->variants.count && document->variants.count > 0) {
        return GLTF_ERROR(gltf, "it has no skin %d; 0 is its own materials, and it has %zu variants",
                          gltf->request->skin, document->variants.count);
    }
    Piece **pieces = ARENA_ARRAY(gltf->scratch, Piece *, document->meshes.count);
    for (int i = 0; i < (int)document->nodes.count; i++) {
        const GltfNode *node = &document->nodes.items[i];
        if (!rig_shows(gltf->rig, i)) {
            continue;
        }
        if ((node->mesh >= 0 && (!GLTF_HAS(gltf, meshes, node->mesh) || !add_mesh(gltf, i, pieces, model))) ||
            (node->camera >= 0 && !GLTF_HAS(gltf, cameras, node->camera)) ||
            (node->light >= 0 && !GLTF_HAS(gltf, lights, node->light))) {
            return false;
        }
        if (node->camera >= 0) {
            add_camera(gltf, i, model);
        }
        if (node->light >= 0) {
            add_light(gltf, i, model);
        }
    }
    scale_lights(gltf, model);
    model->duration = rig_duration(gltf->rig);
    for (size_t i = 0; i < document->animations.count; i++) {
        const char *name = document->animations.items[i].name;
        ARRAY_PUSH(gltf->load->arena, &model->animations,
                   name[0] ? arena_format(gltf->load->arena, "%s", name) : arena_format(gltf->load->arena, "%zu", i));
    }
    for (size_t i = 0; i < document->variants.count; i++) {
        ARRAY_PUSH(gltf->load->arena, &model->skins,
                   arena_format(gltf->load->arena, "%zu: %s", i + 1, document->variants.items[i]));
    }
    return true;
}

typedef struct Reading {
    const GltfBridge *bridge;
    GltfRequest request;
    SideFiles *files;
    const char *folder;
} Reading;

static bool open_buffer(void *user, const char *name, const uint8_t **bytes, size_t *size) {
    Reading *reading = user;
    Bytes file;
    if (!side_file_open(reading->files, reading->folder, name, &file)) {
        return false;
    }
    *bytes = file.data;
    *size = file.size;

    reading->request.most_unpacked_bytes += LIMIT_MODEL_GROWTH * file.size;
    return true;
}

static void try_reading(const void *data) {
    Reading *reading = (Reading *)data;
    reading->bridge->read(&reading->request);
}

// tinygltf and Draco trust some of what a file says, so each is first tried in another process.
static const GltfDocument *read_document(Gltf *gltf) {
    const ModelRequest *request = gltf->request;
    Load *load = gltf->load;
    Reading reading = {module_load("shoal_gltf.so", "shoal_gltf_bridge", load->diag),
                       .files = side_files_create(request->path, load, gltf->scratch),
                       .folder = path_folder(request->path, gltf->scratch)};
    Bytes file;
    if (!reading.bridge || !file_read(request->path, gltf->scratch, load->diag, request->place, &file)) {
        return NULL;
    }
    text_decode(file, gltf->scratch, &file);
    reading.request =
        (GltfRequest){file.data, file.size, LIMIT_MODEL_BYTES + LIMIT_MODEL_GROWTH * file.size, open_buffer, &reading};
    if (!trial_survives(try_reading, &reading, LIMIT_MODEL_SECONDS + (unsigned)(file.size >> 20))) {
        GLTF_ERROR(gltf, "it is damaged, and its reader crashes or stalls on it");
        return NULL;
    }
    GltfDocument *document = reading.bridge->read(&reading.request);
    if (document) {
        arena_defer(gltf->scratch, reading.bridge->release, document);
    }
    gltf->room = reading.request.most_unpacked_bytes;
    return side_files_admit(reading.files, request->place) &&
                   (document || GLTF_ERROR(gltf, "%s", reading.request.error))
               ? document
               : NULL;
}

bool gltf_read(const ModelRequest *request, Model *model) {
    Gltf gltf = {request, request->load, .scratch = arena_create(request->load->arena)};
    model->format = "gltf";
    gltf.document = read_document(&gltf);
    bool ok = gltf.document && check_extensions(&gltf);
    if (ok) {
        gltf.values = ARENA_ARRAY(gltf.scratch, const void *, gltf.document->accessors.count);
        gltf.images = ARENA_ARRAY(gltf.scratch, PictureFile *, gltf.document->images.count);
        gltf.rig = rig_create(&gltf);
        ok = gltf.rig && convert(&gltf, model);
    }
    arena_destroy(gltf.scratch);
    return ok;
}
