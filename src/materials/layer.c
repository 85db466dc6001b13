#include "materials/layer.h"

float table_width(const MaterialSetup *setup, int roughness) {
    Vec3 alpha_x;
    Vec3 alpha_y;
    if (!input_is_constant(setup, roughness + 1, &alpha_x) || !input_is_constant(setup, roughness + 2, &alpha_y)) {
        return ALL_WIDTHS;
    }
    Microfacet facets = microfacet(alpha_x[0], alpha_y[0]);
    return microfacet_width(&facets);
}

CoatTables *setup_layer(MaterialSetup *setup) {
    setup_roughness(setup, LAYER_ROUGHNESS, ROUGHNESS_PBRT_V4);
    setup_index(setup, LAYER_ETA);
    CoatTables *tables = ARENA_NEW(setup->load->arena, CoatTables);
    tables->eta = maxf(setup->material->eta, 1);

    Vec3 thickness;
    Vec3 albedo;
    bool is_even =
        input_is_constant(setup, LAYER_THICKNESS, &thickness) && input_is_constant(setup, LAYER_ALBEDO, &albedo);

    // The depth counts each crossing of the layer, and each scattering on the way.
    float scatterings = is_even ? 1.25f * maxf(thickness[0], 0) * saturate(vec3_mean(albedo)) : 0;
    int depth = params_int(setup->params, "maxdepth");
    tables->bounces = MAX((int)((float)(depth + 1) / (2 + 2 * scatterings)), depth > 0 ? 1 : 0);

    // An even, clear layer is exact in the tables; any other is left to `layer_haze`.
    if (is_even && !mask_any(albedo > 0)) {
        tables->thickness = maxf(thickness[0], 0);
        setup->inputs[LAYER_THICKNESS] = NO_NODE;
    }

    tables->coat = coat_table(setup->load->arena, tables, table_width(setup, LAYER_ROUGHNESS));
    setup->tables = tables;
    return tables;
}
