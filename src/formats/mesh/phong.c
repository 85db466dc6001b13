// The OpenPBR material that is nearest to a Phong one.
#include "formats/mesh/phong.h"

#define APPLY(...) GRAPH_APPLY(graph, __VA_ARGS__)
#define SCALAR(value) graph_scalar(graph, value)

// From black to white, in widths of the picture. The formats give bumps no unit.
static const float BUMP_HEIGHT = 0.01f;

static float number(const Phong *phong, PhongValue value, float fallback) {
    return phong->is_given[value] ? phong->values[value][0] : fallback;
}

static Node picture(Graph *graph, const PhongMap *map, TextureChannel channel, bool is_data) {
    Transform to_picture = {vec3(map->scale[0], 0, 0), vec3(0, map->scale[1], 0),
                            .origin = map->offset * vec3(1, 1, 0)};
    TextureOptions options = {channel != TEXTURE_COLOR && map->channel != TEXTURE_COLOR ? map->channel : channel, false,
                              map->clamps ? MIP_CLAMP : MIP_REPEAT, is_data,
                              model_mapped_uv(graph, graph_apply(graph, "uv", NULL, 0), &to_picture)};
    return APPLY("+", APPLY("*", texture_from_file(graph, map->file, options), SCALAR(map->gain)), SCALAR(map->base));
}

// A picture takes the place of its value, which exporters leave at anything.
static Node color_of(Graph *graph, const Phong *phong, PhongValue value, float fallback) {
    return phong->maps[value].file
               ? picture(graph, &phong->maps[value], TEXTURE_COLOR, false)
               : graph_vector(graph, phong->is_given[value] ? vec3_max(phong->values[value], vec3_splat(0))
                                                            : vec3_splat(fallback));
}

static Node fraction_of(Graph *graph, const Phong *phong, PhongValue value, float fallback) {
    return phong->maps[value].file ? picture(graph, &phong->maps[value], TEXTURE_MEAN, true)
                                   : SCALAR(saturate(number(phong, value, fallback)));
}

static bool has(const Phong *phong, PhongValue value) {
    return phong->is_given[value] || phong->maps[value].file;
}

static Node largest(Graph *graph, Node color) {
    return APPLY("max", APPLY("x", color), APPLY("max", APPLY("y", color), APPLY("z", color)));
}

// An exponent n matches microfacets of width sqrt(2 / (n + 2)) (Walter et al. 2007).
static Node roughness_of(Graph *graph, const Phong *phong, bool is_traced) {
    float exponent = maxf(number(phong, PHONG_EXPONENT, 0), 0);
    if (has(phong, PHONG_ROUGHNESS)) {
        return fraction_of(graph, phong, PHONG_ROUGHNESS, 0);
    }
    if (phong->is_blenders) {
        return phong->maps[PHONG_EXPONENT].file ? fraction_of(graph, phong, PHONG_EXPONENT, 0)
                                                : SCALAR(1 - sqrtf(saturate(exponent / 1000)));
    }
    Node varied = phong->maps[PHONG_EXPONENT].file
                      ? APPLY("*", SCALAR(exponent), fraction_of(graph, phong, PHONG_EXPONENT, 0))
                      : SCALAR(exponent);
    return is_traced ? SCALAR(0) : APPLY("sqrt", APPLY("sqrt", APPLY("/", SCALAR(2), APPLY("+", varied, SCALAR(2)))));
}

// Exporters disagree on whether an opacity of 0 is clear or solid.
static float plain_opacity(const Phong *phong) {
    float opacity = saturate(number(phong, PHONG_OPACITY, 1 - number(phong, PHONG_CLEARNESS, 0)));
    return opacity > 0 ? opacity : 1;
}

// Models 6 and 7 refract. Models 4 and 9 are panes, but Maya writes 4 for everything, so they count only if something
// gets through. Returns whether it is glass.
static bool set_glass(const Phong *phong, int model, const Mesh *mesh, Recipe *recipe) {
    Graph *graph = recipe->load->graph;
    Vec3 filter = phong->is_given[PHONG_FILTER] && !vec3_is_zero(phong->values[PHONG_FILTER])
                      ? phong->values[PHONG_FILTER]
                      : vec3_splat(1);
    bool is_solid = model == 6 || model == 7;
    float weight = is_solid ? 1 : model == 4 || model == 9 ? 1 - plain_opacity(phong) : 0;
    if (phong->is_blenders) {
        is_solid = true;
        weight = phong->is_given[PHONG_FILTER] ? saturate(phong->values[PHONG_FILTER][0]) : 0;
    } else if (model == 4 && !phong->is_given[PHONG_OPACITY] && !phong->is_given[PHONG_CLEARNESS]) {
        weight = 1 - saturate(vec3_mean(filter)); // Maya's filter is its opacity
        filter = vec3_splat(1);
    }
    if (weight > 0) {

        is_solid = is_solid && !(mesh && mesh_is_sheet(mesh, recipe->load->arena));

        recipe_set(recipe, "transmission_weight", SCALAR(weight));
        recipe_set(recipe, "transmission_color",
                   APPLY("pow",
                         phong->is_blenders ? color_of(graph, phong, PHONG_DIFFUSE, 1) : graph_vector(graph, filter),
                         SCALAR(is_solid ? 0.5f : 1)));
        params_set_int(&recipe->params, recipe->load->arena, "geometry_thin_walled", TYPE_BOOL, !is_solid);
    }
    return weight > 0;
}

// Files name normal maps as "bump" too. Those are mostly the blue of an unturned normal.
static bool looks_like_normals(const RawImage *image) {
    enum { PROBES = 61 };
    const float margin = 0.125f;
    size_t pixel_count = (size_t)image->width * image->height;
    int blue = 0;
    for (size_t i = 0; image->channels >= 3 && i < PROBES; i++) {
        size_t first = i * pixel_count / PROBES * image->channels;
        blue += raw_value(image, first + 2) > maxf(raw_value(image, first), raw_value(image, first + 1)) + margin;
    }
    return blue > PROBES / 2;
}

static bool set_bumps(const Phong *phong, Recipe *recipe) {
    Graph *graph = recipe->load->graph;
    const PhongMap *bump = &phong->maps[PHONG_BUMP], *normal = &phong->maps[PHONG_NORMAL];
    const RawImage *pixels = bump->file && !normal->file ? texture_file_pixels(recipe->load, bump->file) : NULL;
    normal = pixels && looks_like_normals(pixels) ? bump : normal;
    if (normal->file) {
        recipe_set(recipe, "geometry_normal",
                   APPLY("mix", SCALAR(0.5f), graph_vector(graph, vec3(normal->strength, normal->strength, 1)),
                         picture(graph, normal, TEXTURE_COLOR, true)));
    } else if (pixels) {
        Node rate =
            APPLY("dot", graph_apply(graph, "uv_rate", NULL, 0), graph_vector(graph, 0.5f * vec3_abs(bump->scale)));
        recipe_set(recipe, "displacement",
                   APPLY("/",
                         APPLY("*", picture(graph, bump, TEXTURE_MEAN, true), SCALAR(BUMP_HEIGHT * bump->strength)),
                         rate));
    }
    return pixels || normal->file || !bump->file;
}

static void set_layers(const Phong *phong, Recipe *recipe) {
    Graph *graph = recipe->load->graph;
    recipe_set(recipe, "fuzz_weight", fraction_of(graph, phong, PHONG_SHEEN, 0));
    recipe_set(recipe, "coat_weight", fraction_of(graph, phong, PHONG_COAT, 0));
    recipe_set(recipe, "coat_roughness", fraction_of(graph, phong, PHONG_COAT_ROUGHNESS, 0));
    recipe_set(recipe, "specular_roughness_anisotropy", fraction_of(graph, phong, PHONG_ANISOTROPY, 0));
    float angle = 2 * PI * number(phong, PHONG_TURN, 0);
    if (angle != 0 && number(phong, PHONG_ANISOTROPY, 0) > 0) {
        recipe_set(recipe, "geometry_tangent", graph_vector(graph, 0.5f + 0.5f * vec3(cosf(angle), sinf(angle), 0)));
    }
    bool is_dark =
        phong->is_given[PHONG_EMISSION] && vec3_is_zero(phong->values[PHONG_EMISSION]) && !phong->is_blenders;
    recipe_set(recipe, "emission", is_dark ? NO_NODE : color_of(graph, phong, PHONG_EMISSION, 0));
}

// A specular colour of 0.5 stands for an ordinary plastic's highlight. In a mirror it is the reflectance itself.
static ModelNodes set_base(const Phong *phong, int model, bool is_glass, Recipe *recipe) {
    Graph *graph = recipe->load->graph;
    bool is_physical = has(phong, PHONG_ROUGHNESS) || has(phong, PHONG_METALNESS);
    bool is_mirror = !is_physical && !phong->is_blenders && (model == 3 || model == 5 || model == 8);
    Node one = SCALAR(1), specular = color_of(graph, phong, PHONG_SPECULAR, is_physical ? 0.5f : 0),
         shine = largest(graph, specular);
    ModelNodes nodes = {
        color_of(graph, phong, PHONG_DIFFUSE, is_mirror ? 0 : 0.6f), roughness_of(graph, phong, is_mirror || is_glass),
        fraction_of(graph, phong, PHONG_METALNESS,
                    phong->is_blenders && (model == 3 || model == 6) ? number(phong, PHONG_AMBIENT, 0) : 0)};
    if (is_mirror) {
        nodes.metalness = APPLY("/", shine, APPLY("+", shine, largest(graph, nodes.color)));
        nodes.color = APPLY("+", nodes.color, specular);
    } else if (!is_glass) {
        Node weight = model < 2 && !is_physical ? SCALAR(0) : APPLY("*", SCALAR(2), APPLY("min", shine, one));
        recipe_set(recipe, "specular_weight", APPLY("mix", weight, nodes.metalness, one));
        recipe_set(recipe, "specular_color",
                   APPLY("mix", APPLY("select", shine, APPLY("/", specular, shine), one), nodes.metalness, one));
    }
    float index = number(phong, PHONG_INDEX, 0);
    recipe_set(recipe, "specular_ior",
               SCALAR(index > 1 && (is_glass || is_physical || phong->is_blenders) ? index : 1.5f));
    return nodes;
}

bool phong_look(const ModelRequest *request, const Phong *phong, const Mesh *mesh, bool has_colors, ModelLook *look) {
    Graph *graph = request->load->graph;
    Recipe recipe = {request->load, {.place = request->place}};
    int model = (int)clampf(number(phong, PHONG_MODEL, 2), 0, 10);
    bool is_glass = set_glass(phong, model, mesh, &recipe);
    *look = (ModelLook){.name = phong->name, .nodes = set_base(phong, model, is_glass, &recipe)};
    if (has_colors) {
        look->nodes.color = APPLY("*", look->nodes.color, graph_apply(graph, "vertex_color", NULL, 0));
    }
    recipe_set(&recipe, "base_color", look->nodes.color);
    recipe_set(&recipe, "base_metalness", look->nodes.metalness);
    recipe_set(&recipe, "specular_roughness", look->nodes.roughness);
    const PhongMap *mask = &phong->maps[PHONG_OPACITY];
    recipe_set(&recipe, "geometry_opacity",
               mask->file ? picture(graph, mask, TEXTURE_MASK, mask->file != phong->maps[PHONG_DIFFUSE].file)
                          : SCALAR(is_glass && !phong->is_blenders ? 1 : plain_opacity(phong)));
    set_layers(phong, &recipe);
    return set_bumps(phong, &recipe) && recipe_make(&recipe, look);
}
