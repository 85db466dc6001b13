#include "materials/openpbr_setup.h"

static const float NITS = 1000; // in a radiance of 1

static bool varies(const MaterialSetup *setup, OpenPbrInput input) {
    return !input_is_constant(setup, (int)input, &(Vec3){0});
}

static bool may_exceed(const MaterialSetup *setup, OpenPbrInput input, float limit) {
    Vec3 value;
    return !input_is_constant(setup, (int)input, &value) || value[0] > limit;
}

static bool may_be_under_one(const MaterialSetup *setup, OpenPbrInput input) {
    Vec3 value;
    return !input_is_constant(setup, (int)input, &value) || value[0] < 1;
}

// Returns `part` if it is there. If not, the inputs from `first` to `last` become 0, and their textures are never read.
static unsigned keep_if(MaterialSetup *setup, bool is_there, unsigned part, OpenPbrInput first, OpenPbrInput last) {
    for (OpenPbrInput input = first; input <= last && !is_there; input++) {
        setup->inputs[input] = NO_NODE;
    }
    return is_there ? part : 0;
}

static unsigned find_parts(MaterialSetup *setup) {
    bool is_thin = params_bool(setup->params, "geometry_thin_walled");
    bool has_dielectric = may_be_under_one(setup, BASE_METALNESS);
    bool has_opaque = has_dielectric && may_be_under_one(setup, TRANSMISSION_WEIGHT);
    unsigned parts = may_exceed(setup, BASE_METALNESS, 0) ? PART_METAL : 0;
    parts |= keep_if(setup, has_opaque && may_exceed(setup, BASE_DIFFUSE_ROUGHNESS, 0), PART_ROUGH_DIFFUSE,
                     BASE_DIFFUSE_ROUGHNESS, BASE_DIFFUSE_ROUGHNESS);
    parts |= keep_if(setup, has_dielectric && may_exceed(setup, TRANSMISSION_WEIGHT, 0),
                     is_thin ? PART_SHEET : PART_GLASS, TRANSMISSION_WEIGHT, DISPERSION_ABBE);
    parts |= keep_if(setup, has_opaque && may_exceed(setup, SUBSURFACE_WEIGHT, 0),
                     is_thin ? PART_PAPER : PART_SUBSURFACE, SUBSURFACE_WEIGHT, SUBSURFACE_G);
    parts |= keep_if(setup, may_exceed(setup, COAT_WEIGHT, 0), PART_COAT, COAT_WEIGHT, COAT_DARKENING);
    parts |= keep_if(setup, may_exceed(setup, FUZZ_WEIGHT, 0), PART_FUZZ, FUZZ_WEIGHT, FUZZ_ROUGHNESS);
    parts |= keep_if(setup, may_exceed(setup, FILM_WEIGHT, 0), PART_FILM, FILM_WEIGHT, FILM_IOR);
    bool reflects = may_exceed(setup, SPECULAR_WEIGHT, 0) || parts & (PART_FILM | PART_GLASS);
    return parts | (has_dielectric && reflects ? PART_GLOSS : 0);
}

static Node take(MaterialSetup *setup, OpenPbrInput input) {
    Node node = setup->inputs[input];
    setup->inputs[input] = NO_NODE;
    return node;
}

// Coat and fuzz dim it as they do on average. The fuzz's mean albedo is close to 0.45 times its squared roughness.
static void set_emission(MaterialSetup *setup, unsigned parts) {
    Graph *graph = setup->load->graph;
    const Node *inputs = setup->inputs;
    bool emits = may_exceed(setup, EMISSION_LUMINANCE, 0);
    Node luminance = GRAPH_APPLY(graph, "/", take(setup, EMISSION_LUMINANCE), graph_scalar(graph, NITS));
    Node radiance = GRAPH_APPLY(graph, "*", luminance, take(setup, EMISSION_COLOR)), one = graph_scalar(graph, 1);
    if (!emits) {
        return;
    }
    if (parts & PART_COAT) {
        radiance =
            GRAPH_APPLY(graph, "*", radiance, GRAPH_APPLY(graph, "mix", one, inputs[COAT_WEIGHT], inputs[COAT_COLOR]));
    }
    if (parts & PART_FUZZ) {
        Node albedo = GRAPH_APPLY(graph, "*", GRAPH_APPLY(graph, "*", inputs[FUZZ_ROUGHNESS], inputs[FUZZ_ROUGHNESS]),
                                  GRAPH_APPLY(graph, "*", inputs[FUZZ_WEIGHT], graph_scalar(graph, 0.45f)));
        radiance = GRAPH_APPLY(graph, "*", radiance, GRAPH_APPLY(graph, "mix", one, albedo, inputs[FUZZ_COLOR]));
    }
    Material *material = setup->material;
    material->emission =
        material->emission == NO_NODE ? radiance : GRAPH_APPLY(graph, "+", radiance, material->emission);
    material->emits_outward = parts & PART_GLASS;
}

static void set_geometry(MaterialSetup *setup, unsigned parts) {
    Material *material = setup->material;
    Node opacity = take(setup, GEOMETRY_OPACITY);
    material->opacity =
        material->opacity == NO_NODE ? opacity : GRAPH_APPLY(setup->load->graph, "*", opacity, material->opacity);
    setup->is_anisotropic = may_exceed(setup, SPECULAR_ANISOTROPY, 0) || may_exceed(setup, COAT_ANISOTROPY, 0);
    setup->is_tilted = setup->normal_map != NO_NODE ||
                       (setup->height != NO_NODE && !graph_constant(setup->load->graph, setup->height, &(Vec3){0}));
    for (int turn = 0; turn < TURNS; turn++) {
        Node node = take(setup, GEOMETRY_NORMAL + turn);
        if (node != NO_NODE && (turn < TURN_COAT_NORMAL || parts & PART_COAT)) {
            const Param *param = params_find(setup->params, material->type->info.params[GEOMETRY_NORMAL + turn].name);
            setup->turns[turn] = (Turn){node, param->type == TYPE_TEXTURE || param->type == TYPE_NODE};
            setup->is_tilted = true;
        }
    }
}

static bool set_filling(MaterialSetup *setup, OpenPbrTables *tables) {
    const Node outputs[FILLING_OUTPUTS] = {setup->inputs[TRANSMISSION_COLOR], setup->inputs[TRANSMISSION_DEPTH],
                                           take(setup, TRANSMISSION_SCATTER), take(setup, TRANSMISSION_G)};
    if (!(tables->parts & PART_GLASS) || !may_exceed(setup, TRANSMISSION_DEPTH, 0)) {
        return true;
    }
    Load *load = setup->load;
    Filling *filling = setup->material->filling = ARENA_NEW(load->arena, Filling);
    *filling = (Filling){shader_compile(load, outputs, FILLING_OUTPUTS, setup->params->place),
                         medium_create_clear(load), .lightest = vec3_splat(1)};
    graph_constant(load->graph, outputs[FILLING_COLOR], &filling->lightest);
    tables->filling_color = &filling->lightest;
    return filling->shader != NULL;
}

// Returns whether the indices differ between paths.
static bool set_indices(MaterialSetup *setup, unsigned parts) {
    bool disperses = parts & PART_GLASS && may_exceed(setup, DISPERSION_SCALE, 0);
    Node scale = take(setup, DISPERSION_SCALE), abbe = take(setup, DISPERSION_ABBE);
    setup_refraction(setup, SPECULAR_IOR, disperses ? GRAPH_APPLY(setup->load->graph, "/", abbe, scale) : NO_NODE);
    setup->indices |= UINT64_C(1) << COAT_IOR | UINT64_C(1) << FILM_IOR;
    return disperses || setup->material->priority > 0;
}

// A width that varies is kept just above a perfect mirror's, so that the material has the same lobes everywhere.
static void make_tables(MaterialSetup *setup, OpenPbrTables *tables, bool indices_vary) {
    Load *load = setup->load;
    unsigned parts = tables->parts;
    bool coat_width_varies = varies(setup, COAT_ROUGHNESS);
    bool width_varies = varies(setup, SPECULAR_ROUGHNESS) || coat_width_varies ||
                        (varies(setup, COAT_WEIGHT) && may_exceed(setup, COAT_ROUGHNESS, 0));
    bool coat_eta_varies = varies(setup, COAT_IOR) || setup->material->priority > 0;
    bool eta_varies = indices_vary || varies(setup, SPECULAR_IOR) || varies(setup, SPECULAR_WEIGHT);
    bool gloss_eta_varies = eta_varies || varies(setup, COAT_IOR) || varies(setup, COAT_WEIGHT);
    tables->least_coat_width = coat_width_varies ? 2 * SMOOTH_ALPHA : 0;
    tables->least_width = width_varies || (tables->is_tilted && parts & PART_COAT) ? 2 * SMOOTH_ALPHA : 0;

    Vec3 inputs[MATERIAL_MAX_INPUTS];
    for (int i = 0; i < MATERIAL_MAX_INPUTS; i++) {
        inputs[i] = input_is_constant(setup, i, &inputs[i]) ? inputs[i] : vec3_splat(0.5f);
    }
    OpenPbrFacets facets = openpbr_facets(inputs, tables);
    setup->material->eta = varies(setup, SPECULAR_IOR) || varies(setup, SPECULAR_WEIGHT) ? 0 : facets.eta;
    setup->material->eta = parts & PART_SHEET ? 1 : setup->material->eta;
    setup->material->lobes |= eta_varies && parts & (PART_GLASS | PART_SHEET) ? LOBE_SPECULAR : 0;

    FacetRange base = {width_varies ? VARIES : facets.width,
                       varies(setup, SPECULAR_ANISOTROPY) ? VARIES : facets.anisotropy,
                       gloss_eta_varies ? VARIES : facets.gloss_eta};
    tables->gloss = facet_table(load, FACETS_GLOSS, parts & PART_GLOSS ? base : (FacetRange){0, 0, 1});
    base.eta = eta_varies ? VARIES : facets.eta;
    tables->white = parts & PART_METAL ? facet_table(load, FACETS_WHITE, base) : NULL;
    for (int side = 0; side < 2 && parts & PART_GLASS; side++) {
        tables->glass[side] = facet_table(load, FACETS_GLASS, base);
        base.eta = eta_varies ? VARIES : 1 / base.eta;
    }
    base.width = width_varies || eta_varies ? VARIES : facets.sheet_width;
    tables->sheet = parts & PART_SHEET ? facet_table(load, FACETS_WHITE, base) : NULL;
    FacetRange coat = {coat_width_varies ? VARIES : facets.coat_width,
                       varies(setup, COAT_ANISOTROPY) ? VARIES : facets.coat_anisotropy,
                       coat_eta_varies ? VARIES : facets.coat_eta};
    tables->coat = parts & PART_COAT ? facet_table(load, FACETS_GLOSS, coat) : NULL;
    float fuzz_width = varies(setup, FUZZ_ROUGHNESS) ? VARIES : square(saturate(inputs[FUZZ_ROUGHNESS][0]));
    tables->fuzz = parts & PART_FUZZ ? fuzz_table(load, fuzz_width) : NULL;
    tables->fringes = parts & PART_FILM ? fringes_table(load) : NULL;
}

bool openpbr_setup(MaterialSetup *setup) {
    OpenPbrTables *tables = ARENA_NEW(setup->load->arena, OpenPbrTables);
    tables->parts = find_parts(setup);
    set_emission(setup, tables->parts);
    set_geometry(setup, tables->parts);
    tables->is_tilted = setup->is_tilted;
    make_tables(setup, tables, set_indices(setup, tables->parts));
    setup->tables = tables;
    return set_filling(setup, tables);
}
