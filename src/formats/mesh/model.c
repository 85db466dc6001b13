// Shape "model".
#include "formats/mesh/model.h"

void model_stage_part(const ModelPart *part, Builder *builder, ShapeSetup setup) {
    setup.reversed ^= part->is_inside_out;
    setup.name = setup.name ? setup.name : part->name;
    if (part->has_twin) {
        Graph *graph = builder_load(builder)->graph;
        Node is_back = graph_apply(graph, "backfacing", NULL, 0);
        Node is_front = setup.reversed != part->is_inside_out
                            ? is_back
                            : GRAPH_APPLY(graph, "sub", graph_scalar(graph, 1), is_back);
        setup.alpha = setup.alpha == NO_NODE ? is_front : GRAPH_APPLY(graph, "*", setup.alpha, is_front);
    }
    if (setup.material == part->look.material) {
        setup.emitter = setup.emitter ? setup.emitter : part->look.emitter;
        setup.hidden |= part->look.is_single_sided && !part->has_twin && setup.reversed == part->is_inside_out
                            ? HIDDEN_FROM_BEHIND
                            : 0;
    }
    if (part->pose) {
        builder_add_posed_mesh(builder, part->mesh, part->pose, part->pose_data, &setup);
    } else {
        builder_add_shared_mesh(builder, part->mesh, part->places.items, part->places.count, &setup);
    }
}

static const Material *choose_material(const ShapeRequest *request, const ModelLook *look) {
    if (!params_bool(request->params, "materials") || (!look->name && !request->has_default_material)) {
        return request->dress(request, NULL, &look->nodes);
    }
    return look->name && request->has_material(request, look->name) ? request->dress(request, look->name, &look->nodes)
                                                                    : look->material;
}

static bool check_choices(const ShapeRequest *request, const Model *model) {
    Diag *diag = builder_load(request->builder)->diag;
    if (params_given(request->params, "pose") && model->animations.count == 0) {
        return diag_error(diag, params_place(request->params, "pose"), "this model has no animation");
    }
    return params_int(request->params, "skin") == 0 || model->skins.count > 0 ||
           diag_error(diag, params_place(request->params, "skin"), "this model has no variants of its materials");
}

static bool add(ShapeRequest *request) {
    Load *load = builder_load(request->builder);
    const Params *params = request->params;
    ModelRequest wanted = {load, .place = params_place(params, "filename"), params_string(params, "pose"),
                           params_int(params, "skin")};
    wanted.path = finder_find(&load->finder, params_string(params, "filename"), wanted.place);
    const Model *model = wanted.path ? model_read(&wanted) : NULL;
    if (!model || !check_choices(request, model)) {
        return false;
    }
    ShapeSetup setup = request->setup;
    setup.is_import = true;
    for (const ModelPart *part = model->parts.items; part < model->parts.items + model->parts.count; part++) {
        setup.material = choose_material(request, &part->look);
        if (!setup.material) {
            return false;
        }
        model_stage_part(part, request->builder, setup);
    }
    bool has_lights = model->lights.count > 0 && params_bool(params, "lights");
    if (has_lights && request->is_in_object) {
        diag_warning(load->diag, wanted.place,
                     "an object cannot hold lights, so this model's are left out; \"bool lights\" false says so");
    }
    for (size_t i = 0; has_lights && !request->is_in_object && i < model->lights.count; i++) {
        const ModelLight *light = &model->lights.items[i];
        builder_add_import_light(request->builder, light->type, light->params, light->place, &setup);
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
            {"lights", PARAM_BOOL, "true", .doc = "Whether a glTF file's lights shine."},
            {"pose", PARAM_STRING,
             .doc = "A glTF animation's name or number, or `rest`; `@SECONDS` after it starts it there."},
            {"skin", PARAM_INT, "0", .doc = "A variant of a glTF file's materials, from 1.", .max = 1e6f},
            {0},
        },
    .add = add,
};
