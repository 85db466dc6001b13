// Puts models into scenes: Shape "model", and a model rendered by itself.
#include "formats/mesh/model.h"

#include "formats/mesh/studio.h"

static void add_instances(const ModelPart *part, Builder *builder, ShapeSetup setup) {
    ShapeSetup in_object = setup;
    in_object.to_world = motion_still(transform_identity());
    in_object.is_import = false;
    uint32_t object = builder_begin_object(builder);
    builder_add_mesh(builder, part->mesh, &in_object);
    builder_end_object(builder);
    for (size_t i = 0; i < part->places.count; i++) {
        builder_add_import_instance(builder, object, &part->places.items[i], &setup);
    }
}

static void add_copies(const ModelPart *part, Builder *builder, ShapeSetup setup) {
    bool reversed = setup.reversed;
    for (size_t i = 0; i < part->places.count; i++) {
        const Transform *place = &part->places.items[i];
        Mesh *mesh = i + 1 < part->places.count ? mesh_clone(part->mesh, builder_load(builder)->arena) : part->mesh;
        mesh_transform(mesh, place);
        setup.reversed = reversed != (transform_determinant(place) < 0 && !mesh->normals);
        builder_add_mesh(builder, mesh, &setup);
    }
}

// Objects do not nest, a deformation works in the model's space, and a part turns about the model's origin, not its
// own. In those cases a repeated part is copied.
static void add_part(const ModelPart *part, Builder *builder, ShapeSetup setup, bool is_in_object) {
    if (part->has_twin) {
        Graph *graph = builder_load(builder)->graph;
        Node cosine = GRAPH_APPLY(graph, "dot", graph_apply(graph, "view_dir", NULL, 0),
                                  graph_apply(graph, "geom_norm", NULL, 0));
        Node is_front = GRAPH_APPLY(graph, setup.reversed ? "<" : ">", cosine, graph_scalar(graph, 0));
        setup.alpha = setup.alpha == NO_NODE ? is_front : GRAPH_APPLY(graph, "*", setup.alpha, is_front);
    }
    if (part->places.count > 1 && !is_in_object && setup.deform == NO_NODE && setup.to_world.key_count == 0) {
        add_instances(part, builder, setup);
    } else {
        add_copies(part, builder, setup);
    }
}

bool model_load_alone(const char *path, const InputOptions *options, Builder *builder, InputInfo *info) {
    Model model = {0};
    ShapeSetup setup = {0};
    if (!model_read(path, builder_load(builder), NO_PLACE, &model) ||
        !studio_set_up(builder, options, (StudioSubject){model.bounds, model.up, model.front}, &setup.to_world)) {
        return false;
    }
    for (size_t i = 0; i < model.parts.count; i++) {
        setup.material = model.parts.items[i].material;
        add_part(&model.parts.items[i], builder, setup, false);
    }
    info->format = model.format;
    info->has_own_figures = true;
    info->triangles = model.triangle_count;
    info->bounds = model.bounds;
    return true;
}

static const Material *choose_material(const ShapeRequest *request, const ModelPart *part) {
    if (!params_bool(request->params, "materials") || (!part->material_name && !request->has_default_material)) {
        return request->setup.material;
    }
    const Material *named =
        part->material_name && request->find_material ? request->find_material(request, part->material_name) : NULL;
    return named ? named : part->material;
}

static bool add(ShapeRequest *request) {
    Load *load = builder_load(request->builder);
    Place place = params_place(request->params, "filename");
    const char *path = finder_find(&load->finder, params_string(request->params, "filename"), place);
    Model model = {0};
    if (!path || !model_read(path, load, place, &model)) {
        return false;
    }
    for (size_t i = 0; i < model.parts.count; i++) {
        ShapeSetup setup = request->setup;
        setup.is_import = true;
        setup.material = choose_material(request, &model.parts.items[i]);
        add_part(&model.parts.items[i], request->builder, setup, request->is_in_object);
    }
    return true;
}

const FileShapeType shape_model = {
    .info.name = "model",
    .info.doc = "A glTF, GLB, OBJ, FBX, STL or PLY model, with its materials and textures. A named material of the "
                "scene replaces the model's of the same name.",
    .info.params =
        (const ParamSpec[]){
            {"filename", PARAM_STRING, .required = true, .doc = "The file."},
            {"materials", PARAM_BOOL, "true", .doc = "Whether it wears its own materials, not the current one."},
            {0},
        },
    .add = add,
};
