// What the materials of all model formats share.
#include "formats/mesh/model.h"

void recipe_set(Recipe *recipe, const char *name, Node node) {
    if (node != NO_NODE) {
        params_set_int(&recipe->params, recipe->load->arena, name, TYPE_NODE, (int32_t)node);
    }
}

Material *recipe_make(Recipe *recipe, ModelLook *look) {
    const Params *params = &recipe->params;
    look->needs_tangents = params_find(params, "geometry_normal") || params_find(params, "geometry_coat_normal") ||
                           params_find(params, "geometry_tangent");
    Material *material = material_create(recipe->load, "openpbr", &recipe->params);
    if (material) {
        material->name = look->name ? look->name : material->name;
        material->emits_outward |= look->is_single_sided;
    }
    look->material = material;
    return material;
}

// The colours of a scan have its highlights in them already.
bool model_plain_look(Load *load, bool has_colors, PictureFile *picture, ModelLook *look) {
    Graph *graph = load->graph;
    Node color = picture      ? texture_from_file(graph, picture, (TextureOptions){0})
                 : has_colors ? graph_apply(graph, "vertex_color", NULL, 0)
                              : graph_vector(graph, vec3(0.66f, 0.6f, 0.52f));
    *look = (ModelLook){.nodes = {color, graph_scalar(graph, 0.65f), graph_scalar(graph, 0)}};
    Recipe recipe = {load};
    recipe_set(&recipe, "base_color", color);
    recipe_set(&recipe, "specular_roughness", look->nodes.roughness);
    recipe_set(&recipe, "specular_weight", graph_scalar(graph, picture || has_colors ? 0 : 0.5f));
    return recipe_make(&recipe, look) != NULL;
}

Node model_mapped_uv(Graph *graph, Node uv, const Transform *map) {
    Node origin = graph_vector(graph, map->origin);
    if (map->x[1] == 0 && map->y[0] == 0) {
        return GRAPH_APPLY(graph, "+", GRAPH_APPLY(graph, "*", uv, graph_vector(graph, vec3(map->x[0], map->y[1], 1))),
                           origin);
    }
    Node along_u = GRAPH_APPLY(graph, "*", GRAPH_APPLY(graph, "x", uv), graph_vector(graph, map->x));
    return GRAPH_APPLY(graph, "+", along_u,
                       GRAPH_APPLY(graph, "+",
                                   GRAPH_APPLY(graph, "*", GRAPH_APPLY(graph, "y", uv), graph_vector(graph, map->y)),
                                   origin));
}

// Models often keep the paths of their author's machine, with the files beside them or in a folder "textures".
bool model_find_file(const ModelRequest *request, const char *folder, const char *name, const char **path) {
    Load *load = request->load;
    Arena *arena = load->arena;
    const char *own = path_folder(request->path, arena), *last = path_last_name(name);
    const char *above = arena_format(arena, "../textures/%s", last);
    const char *const tried[] = {name, last, arena_format(arena, "textures/%s", last), above};
    const char *outside = NULL;
    *path = folder ? finder_look(&load->finder, folder, name).path : NULL;
    for (size_t i = 0; !*path && i < COUNT_OF(tried); i++) {
        Lookup lookup = finder_look(&load->finder, own, tried[i]);
        *path = lookup.path && !path_is_folder(lookup.path) ? lookup.path : NULL;
        // The model does not name the folder above, so that is worth a word only if the file is there.
        outside = outside || (tried[i] == above && !file_find(own, above, arena)) ? outside : lookup.outside;
    }
    if (*path) {
        return finder_admit(&load->finder, *path, request->place);
    }
    return !outside || finder_refuse(&load->finder, name, outside, false, request->place);
}

bool model_find_picture(const ModelRequest *request, const char *name, PictureFile **file) {
    const char *path = NULL;
    if (!model_find_file(request, request->picture_folder, name, &path)) {
        return false;
    }
    if (!path) {
        diag_warning(request->load->diag, request->place, "the picture '%s' of '%s' is left out: it cannot be found",
                     name, request->path);
    }
    *file = path ? texture_model_file(request->load->graph, path, request->place) : NULL;
    return true;
}
