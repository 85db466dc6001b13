#include "materials/layer.h"

#include "materials/lobes/coated_metal.h"

float table_width(const MaterialSetup *setup, int roughness) {
    Vec3 alpha_x;
    Vec3 alpha_y;
    if (!input_is_constant(setup, roughness + 1, &alpha_x) || !input_is_constant(setup, roughness + 2, &alpha_y)) {
        return ALL_WIDTHS;
    }
    Microfacet facets = microfacet(alpha_x[0], alpha_y[0]);
    return microfacet_width(&facets);
}

// Materials that differ only in their colours share these.
static const CoatTables *shared_tables(Load *load, CoatTables wanted, float width) {
    const char *key =
        arena_format(load->arena, "coat %a %a %d %a", wanted.eta, wanted.thickness, wanted.bounces, width);
    CoatTables *tables = map_get(&load->tables, key);
    if (!tables) {
        tables = arena_copy(load->arena, &wanted, sizeof wanted);
        tables->coat = coat_table(load->arena, tables, width);
        map_put(&load->tables, load->arena, key, tables);
    }
    return tables;
}

const CoatTables *layer_over_metal(Load *load, const CoatTables *coat, float metal_width) {
    const char *key = arena_format(load->arena, "metal under %p %a", (const void *)coat, metal_width);
    CoatTables *tables = map_get(&load->tables, key);
    if (!tables) {
        tables = arena_copy(load->arena, coat, sizeof *coat);
        tables->metal = coated_metal_tables(load->arena, tables, metal_width);
        map_put(&load->tables, load->arena, key, tables);
    }
    return tables;
}

const CoatTables *setup_layer(MaterialSetup *setup) {
    setup_roughness(setup, LAYER_ROUGHNESS, ROUGHNESS_PBRT_V4);
    setup_index(setup, LAYER_ETA);
    CoatTables wanted = {.eta = maxf(setup->material->eta, 1)};

    Vec3 thickness;
    Vec3 albedo;
    bool is_even =
        input_is_constant(setup, LAYER_THICKNESS, &thickness) && input_is_constant(setup, LAYER_ALBEDO, &albedo);

    // The depth counts each crossing of the layer, and each scattering on the way.
    float scatterings = is_even ? 1.25f * maxf(thickness[0], 0) * saturate(vec3_mean(albedo)) : 0;
    int depth = params_int(setup->params, "maxdepth");
    wanted.bounces = MAX((int)((float)(depth + 1) / (2 + 2 * scatterings)), depth > 0 ? 1 : 0);

    // An even, clear layer is exact in the tables; any other is left to `layer_haze`.
    if (is_even && !mask_any(albedo > 0)) {
        wanted.thickness = maxf(thickness[0], 0);
        setup->inputs[LAYER_THICKNESS] = NO_NODE;
    }

    setup->tables = shared_tables(setup->load, wanted, table_width(setup, LAYER_ROUGHNESS));
    return setup->tables;
}
