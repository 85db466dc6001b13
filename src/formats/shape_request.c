#include "formats/shape_request.h"

#include "base/text.h"
#include "formats/mesh/model.h"
#include "formats/mesh/ply.h"
#include "formats/quake/quake.h"

#include <stdatomic.h>

static const TypeInfo *const file_shapes[] = {&shape_plymesh.info, &shape_model.info, &shape_quakemodel.info,
                                              &shape_quakemap.info, NULL};

const Registry *shapes_with_files(Arena *arena) {
    return registry_with(&shape_registry, file_shapes, arena);
}

bool take_user_values(Params *params, Arena *arena, Diag *diag, const UserValue **values) {
    const size_t prefix = strlen("user:");
    size_t count = 0;
    for (size_t i = 0; i < params->list.count; i++) {
        count += strncmp(params->list.items[i].name, "user:", prefix) == 0;
    }
    UserValue *next = count > 0 ? ARENA_ARRAY(arena, UserValue, count + 1) : NULL;
    *values = next;
    for (size_t i = params->list.count; next && i-- > 0;) {
        const Param *param = &params->list.items[i];
        if (strncmp(param->name, "user:", prefix) != 0) {
            continue;
        }
        if ((!param->floats && !param->integers) || param->count < 1 || param->count > 3) {
            return diag_error(diag, param->name_place, "a user's value is a number, a colour or a vector");
        }
        next->key = attribute_key(param->name + prefix);
        for (size_t k = 0; k < (param->count == 2 ? 2 : 3); k++) {
            next->value[k] = param->floats ? param->floats[k % param->count] : (float)param->integers[k % param->count];
        }
        next++;
        params_remove(params, param->name);
    }
    return true;
}

// pbrt-v3 cuts a hole only where a value or a texture is exactly 0.
static Node binary(const ShapeRequest *request, const char *name, Node alpha) {
    Graph *graph = builder_load(request->builder)->graph;
    bool is_binary =
        alpha != NO_NODE && request->has_binary_alpha && params_find(request->params, name)->type != TYPE_STRING;
    return is_binary ? GRAPH_APPLY(graph, ">", alpha, graph_scalar(graph, 0)) : alpha;
}

static bool read_shared_params(ShapeRequest *request) {
    Load *load = builder_load(request->builder);
    ShapeSetup *setup = &request->setup;
    if (!graph_from_param(load, request->params, "alpha", PARAM_FLOAT_TEXTURE, &setup->alpha) ||
        !graph_from_param(load, request->params, "shadowalpha", PARAM_FLOAT_TEXTURE, &setup->shadow_alpha) ||
        !graph_from_param(load, request->params, "deform", PARAM_COLOR_TEXTURE, &setup->deform)) {
        return false;
    }
    setup->alpha = binary(request, "alpha", setup->alpha);
    setup->shadow_alpha = binary(request, "shadowalpha", setup->shadow_alpha);
    setup->edge_length = setup->deform != NO_NODE && params_given(request->params, "edgelength")
                             ? params_float(request->params, "edgelength")
                             : 0;
    setup->name = params_given(request->params, "name")
                      ? arena_format(load->arena, "%s", params_string(request->params, "name"))
                      : NULL;
    setup->hidden |= hidden_by(request->params);
    if (setup->hidden & HIDDEN_FROM_SHADOWS) {
        setup->shadow_alpha = graph_scalar(load->graph, 0);
    }
    Vec3 alpha;
    if (setup->alpha != NO_NODE && graph_constant(load->graph, setup->alpha, &alpha) && alpha[0] >= 1) {
        setup->alpha = NO_NODE;
    }
    // Leaves repeat their `alpha` in it.
    if (setup->shadow_alpha == setup->alpha ||
        (setup->shadow_alpha != NO_NODE && graph_constant(load->graph, setup->shadow_alpha, &alpha) && alpha[0] >= 1)) {
        setup->shadow_alpha = NO_NODE;
    }
    return true;
}

static bool look_alike(const ShapeSetup *a, const ShapeSetup *b) {
    return a->material == b->material && a->emitter == b->emitter && a->inside == b->inside &&
           a->outside == b->outside && a->alpha == b->alpha && a->shadow_alpha == b->shadow_alpha &&
           a->deform == b->deform && a->edge_length == b->edge_length && a->values == b->values &&
           a->hidden == b->hidden && strcmp(a->name ? a->name : "", b->name ? b->name : "") == 0 &&
           a->reversed == b->reversed && mask_all(a->anchor == b->anchor) && a->to_world.keys == b->to_world.keys &&
           transform_equal(&a->to_world.still, &b->to_world.still);
}

static void join_crowd(const Mesh *mesh, ShapeRequest *request) {
    Arena *arena = builder_load(request->builder)->arena;
    ShapeCrowd *crowd = request->crowd;
    if (!look_alike(&crowd->setup, &request->setup) || !growing_mesh_append(&crowd->growing, mesh, arena)) {
        *crowd = (ShapeCrowd){growing_mesh_start(mesh, arena), .setup = request->setup};
        builder_add_mesh(request->builder, crowd->growing.mesh, &request->setup);
    }
}

static void add_curves(const Curves *curves, ShapeRequest *request) {
    Arena *arena = builder_load(request->builder)->arena;
    ShapeCrowd alone = {0}, *crowd = request->crowd ? request->crowd : &alone;
    if (!look_alike(&crowd->setup, &request->setup) || !growing_curves_append(&crowd->curves, curves, arena)) {
        *crowd = (ShapeCrowd){.curves = growing_curves_start(curves, arena), request->setup};
        builder_add_curves(request->builder, crowd->curves.curves, &request->setup);
    }
}

// Those with the same numbers share a mesh.
static bool add_quadric(const ShapeType *type, ShapeRequest *request) {
    static const Mover in_place = {{.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}}};
    Load *load = builder_load(request->builder);
    Text key = text_start(request->scratch);
    text_add(&key, type->info.name);
    for (const ParamSpec *row = type->info.params; row->name; row++) {
        const Param *param = params_find(request->params, row->name);
        for (size_t i = 0; param && param->floats && i < param->count; i++) {
            text_format(&key, " %s %a", row->name, param->floats[i]);
        }
    }
    Mesh *mesh = map_get(&load->tables, key.chars);
    mesh = mesh ? mesh
                : type->make_mesh(&(MeshRequest){request->params, load->arena, request->scratch, .diag = load->diag});
    if (mesh && mesh->triangle_count > 0) {
        mesh->is_analytic = true;
        map_put(&load->tables, load->arena, key.chars, mesh);
        builder_add_shared_mesh(request->builder, mesh, &in_place, 1, &request->setup);
    }
    return mesh != NULL;
}

// Only a mesh can be deformed, or sampled as a light.
static bool add_mesh(const ShapeType *type, ShapeRequest *request) {
    const Load *load = builder_load(request->builder);
    bool joins = type->comes_in_crowds && request->crowd;
    MeshRequest wanted = {
        .params = request->params,
        .arena = joins ? request->scratch : load->arena,
        .scratch = request->scratch,
        .diag = load->diag,
    };
    Curves curves = {0};
    if (type->make_curves && !request->setup.emitter && request->setup.deform == NO_NODE &&
        !type->make_curves(&wanted, &curves)) {
        return false;
    }
    if (curves.span_count > 0) {
        add_curves(&curves, request);
        return true;
    }
    Mesh *mesh = type->make_mesh(&wanted);
    if (!mesh || mesh->triangle_count == 0) {
        return mesh != NULL;
    }
    if (joins) {
        join_crowd(mesh, request);
    } else {
        request->keeps_scratch = wanted.keeps_scratch;
        builder_add_mesh(request->builder, mesh, &request->setup);
    }
    return true;
}

// A mirroring transform turns pbrt's quadrics inside out, and exporters undo that with ReverseOrientation. Here they
// stay right side out either way. Lights are left alone, because pbrt samples those as if nothing had turned.
static void forgive_mirrored_quadric(ShapeSetup *setup) {
    if (!setup->emitter && transform_determinant(&setup->to_world.still) < 0) {
        setup->reversed = false;
    }
}

bool shape_add(const char *type, ShapeRequest *request) {
    Diag *diag = builder_load(request->builder)->diag;
    if (!take_user_values(request->params, builder_load(request->builder)->arena, diag, &request->setup.values)) {
        return false;
    }
    const void *found = registry_bind(request->registry, type, request->params, request->scratch, diag);
    if (!found || !read_shared_params(request)) {
        return false;
    }
    if (!registry_find(&shape_registry, type)) {
        return ((const FileShapeType *)found)->add(request);
    }
    if (strcmp(type, "ocean") == 0) {
        Ocean ocean;
        return ocean_from_params(request->params, diag, &ocean) &&
               builder_add_ocean(request->builder, &ocean, &request->setup);
    }
    const ShapeType *shape = found;
    if (shape->is_quadric) {
        forgive_mirrored_quadric(&request->setup);
    }
    if (strcmp(type, "sphere") == 0 && sphere_is_whole(request->params) && request->setup.deform == NO_NODE) {
        float radius = params_float(request->params, "radius");
        if (radius > 0) {
            builder_add_sphere(request->builder, radius, &request->setup);
        }
        return true;
    }
    return (shape->is_quadric ? add_quadric : add_mesh)(shape, request);
}

bool shape_jobs_run(const ShapeJobs *jobs, Diag *diag) {
    atomic_bool failed = false;
#pragma omp parallel for schedule(dynamic) if (jobs->count > 1)
    for (size_t i = 0; i < jobs->count; i++) {
        if (!failed && !memory_guard(diag, "reading a mesh", jobs->items[i].run, jobs->items[i].data)) {
            failed = true;
        }
    }
    return !failed;
}
