// Makes a material from its parameters.
#include "materials/plugin.h"
#include "materials/program.h"
#include "shaderlang/texture.h"

// Scenes name a normal map by its file, where any other texture parameter would hold a program.
static bool load_normal_map(Load *load, Params *params) {
    const Param *given = params_find(params, "normalmap");
    if (!given || given->type != TYPE_STRING) {
        return true;
    }
    if (given->count == 1 && given->strings[0][0] == '\0') {
        params_remove(params, "normalmap");
        return true;
    }
    Param filename = *given;
    filename.name = "filename";
    Params image = {.place = params->place};
    ARRAY_PUSH(load->arena, &image.list, filename);
    params_set_string(&image, load->arena, "encoding", "linear");
    Transform identity = transform_identity();
    Node node = texture_create(load, "imagemap", true, &image, &identity);
    params_set_int(params, load->arena, "normalmap", TYPE_NODE, (int32_t)node);
    return node != NO_NODE;
}

static bool read_input(Load *load, const Params *params, const ParamSpec *row, Node *node) {
    *node = NO_NODE;
    if (!params_find(params, row->name)) {
        return true;
    }
    switch (row->kind) {
    case PARAM_FLOAT_TEXTURE:
    case PARAM_COLOR_TEXTURE:
        return graph_from_param(load, params, row->name, row->kind, node);
    case PARAM_FLOAT:
        *node = graph_scalar(load->graph, params_float(params, row->name));
        return true;
    case PARAM_COLOR:
    case PARAM_VECTOR:
        *node = graph_vector(load->graph, params_vec3(params, row->name));
        return true;
    default:
        return true;
    }
}

static bool varies(const Graph *graph, Node node) {
    Vec3 value;
    return node != NO_NODE && !graph_constant(graph, node, &value);
}

static bool read_shared(MaterialSetup *setup) {
    Load *load = setup->load;
    Material *material = setup->material;
    if (!graph_from_param(load, setup->params, "displacement", PARAM_FLOAT_TEXTURE, &setup->height) ||
        !graph_from_param(load, setup->params, "normalmap", PARAM_COLOR_TEXTURE, &setup->normal_map) ||
        !graph_from_param(load, setup->params, "emission", PARAM_COLOR_TEXTURE, &material->emission) ||
        !graph_from_param(load, setup->params, "opacity", PARAM_COLOR_TEXTURE, &material->opacity)) {
        return false;
    }
    material->priority = params_int(setup->params, "priority");
    return true;
}

static void drop_idle_shared(Load *load, Material *material) {
    Vec3 value;
    if (material->emission != NO_NODE && graph_constant(load->graph, material->emission, &value) &&
        !mask_any(value > 0)) {
        material->emission = NO_NODE;
    }
    if (material->opacity != NO_NODE) {
        bool is_opaque = graph_constant(load->graph, material->opacity, &value) && mask_all(value >= 1);
        Node thirds = graph_vector(load->graph, vec3_splat(1.0f / 3));
        material->opacity = is_opaque ? NO_NODE : GRAPH_APPLY(load->graph, "dot", material->opacity, thirds);
    }
}

// A dispersion becomes the last input.
static void settle_indices(MaterialSetup *setup, MaterialProgram *program) {
    const float typical = 0.02f, least = 1e-5f;
    Material *material = setup->material;
    Vec3 value = vec3_splat(0);
    if (setup->dispersion != NO_NODE && !graph_constant(setup->load->graph, setup->dispersion, &value)) {
        value = vec3_splat(typical);
    }
    material->dispersion = fabsf(value[0]) < least ? 0 : value[0];
    program->relative_indices = material->priority > 0 ? setup->indices : 0;
    program->dispersive_index = material->dispersion == 0 ? NO_OUTPUT : __builtin_ctzll(setup->indices);
    if (material->dispersion != 0) {
        setup->inputs[program->input_count++] = setup->dispersion;
    }
}

static bool compile_turns(const MaterialSetup *setup, MaterialProgram *program) {
    Node outputs[TURNS];
    int count = 0;
    for (int i = 0; i < TURNS; i++) {
        program->turns[i].output = setup->turns[i].node == NO_NODE ? NO_OUTPUT : count;
        program->turns[i].is_map = setup->turns[i].is_map;
        outputs[count] = setup->turns[i].node;
        count += setup->turns[i].node != NO_NODE;
    }
    program->is_tilted = setup->is_tilted;
    program->turn_shader = count > 0 ? shader_compile(setup->load, outputs, count, setup->params->place) : NULL;
    return count == 0 || program->turn_shader;
}

static bool compile(const MaterialSetup *setup, MaterialProgram *program) {
    Load *load = setup->load;
    Node outputs[PROGRAM_MAX_OUTPUTS];
    int count = 0;
    for (int i = 0; i < program->input_count; i++) {
        if (!input_is_constant(setup, i, &program->inputs[i])) {
            program->inputs[i] = vec3_splat(0.5f); // a typical value, to learn which lobes there may be
            program->varying[count] = (uint8_t)i;
            outputs[count++] = setup->inputs[i];
        }
    }
    program->varying_count = count;
    program->is_constant = count == 0 && !program->relative_indices && program->dispersive_index == NO_OUTPUT;
    program->has_normal_map = setup->normal_map != NO_NODE;
    bool follows_uv = program->has_normal_map || graph_reads_uv(load->graph, setup->height);
    program->bumps =
        (Bumps){follows_uv ? params_choice(setup->params, material_registry.shared, "bumpframe") : BUMPS_TRUE,
                graph_reads_weights(load->graph, setup->height)};
    if (program->has_normal_map) {
        outputs[count++] = setup->normal_map;
    } else if (varies(load->graph, setup->height)) {
        outputs[count++] = setup->height;
        program->height_shader = shader_compile(load, &setup->height, 1, setup->params->place);
        if (!program->height_shader) {
            return false;
        }
    }
    program->shader = count > 0 ? shader_compile(load, outputs, count, setup->params->place) : NULL;
    return count == 0 || program->shader;
}

static bool reads_detail(const Graph *graph, Node node) {
    return node != NO_NODE && graph_needs_detail(graph, node);
}

static bool needs_detail(const MaterialSetup *setup, const MaterialProgram *program) {
    const Graph *graph = setup->load->graph;
    bool needs = program->is_anisotropic || program->is_tilted || program->has_normal_map ||
                 reads_detail(graph, setup->height) || reads_detail(graph, setup->material->emission) ||
                 reads_detail(graph, setup->material->opacity);
    for (int i = 0; i < program->input_count; i++) {
        needs |= reads_detail(graph, setup->inputs[i]);
    }
    return needs;
}

static Material *create(Load *load, const MaterialType *type, const Params *params) {
    Material *material = ARENA_NEW(load->arena, Material);
    MaterialProgram *program = ARENA_NEW(load->arena, MaterialProgram);
    *material = (Material){.type = type, .name = type->info.name, .program = program};
    ARRAY_PUSH(load->arena, &load->programs, program);
    MaterialSetup setup = {.load = load, .params = params, .material = material};
    for (const ParamSpec *row = type->info.params; row->name && row->doc; row++) {
        assert(program->input_count < MATERIAL_MAX_INPUTS - 1);
        if (!read_input(load, params, row, &setup.inputs[program->input_count++])) {
            return NULL;
        }
    }
    if (!read_shared(&setup) || (type->setup && !type->setup(&setup))) {
        return NULL;
    }
    drop_idle_shared(load, material);
    settle_indices(&setup, program);
    if (!compile(&setup, program) || !compile_turns(&setup, program)) {
        return NULL;
    }
    program->tables = setup.tables;
    program->is_anisotropic = setup.is_anisotropic;
    program->type_index = registry_place(&material_registry, &type->info);
    Prepared *prepared = ARENA_NEW(load->arena, Prepared);
    prepared->scattering = type->prepare(program->inputs, program->tables, &prepared->storage);
    program->prepared = prepared;
    material->lobes |= prepared->scattering.lobes;
    material->is_shiny = prepared->scattering.lobes && !prepared->scattering.is_matte;
    if (program->relative_indices && material->lobes & LOBE_TRANSMIT) {
        material->lobes |= LOBE_SPECULAR; // between equal indices
    }
    material->is_uniform = !program->shader && !program->turn_shader;
    material->needs_detail = needs_detail(&setup, program);
    return material;
}

const Registry *materials_of(const Load *load) {
    return load->materials ? load->materials : &material_registry;
}

Material *material_create(Load *load, const char *type_name, Params *params) {
    if (!load_normal_map(load, params)) {
        return NULL;
    }
    const Registry *registry = materials_of(load);
    const MaterialType *type = registry_bind(registry, type_name, params, load->arena, load->diag);
    if (!type) {
        if (!registry_find(registry, type_name)) {
            diag_note(load->diag, NO_PLACE, "if '%.60s' is a plugin, name its folder with --plugins", type_name);
        }
        return NULL;
    }
    return create(load, type, params);
}
