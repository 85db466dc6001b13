// lights/emitter.c: what makes a shape glow.
#include "lights/light_type.h"
#include "shaderlang/texture.h"

static const TypeInfo diffuse = {
    .name = "diffuse",
    .doc = "Makes shapes glow equally in all directions of their outside.",
    .params =
        (const ParamSpec[]){
            {.name = "L", .kind = PARAM_COLOR_TEXTURE, .fallback = "1", .doc = "Radiance."},
            {.name = "scale", .kind = PARAM_COLOR, .fallback = "1", .doc = "Multiplies the light."},
            {.name = "filename",
             .kind = PARAM_STRING,
             .doc = "A picture, by the shape's uv, that multiplies the light."},
            {.name = "twosided", .kind = PARAM_BOOL, .fallback = "false", .doc = "Whether the inside glows too."},
            {.name = "power",
             .kind = PARAM_FLOAT,
             .fallback = "0",
             .doc = "If positive, scales each shape to give off this much. As in pbrt, each triangle of a mesh is a "
                    "shape."},
            {.name = "importance",
             .kind = PARAM_FLOAT,
             .fallback = "1",
             .min = 1e-3f,
             .max = 1e3f,
             .doc = "Multiplies the fraction of shadow rays that the light gets. It changes only the noise."},
            LIGHT_GROUP_PARAM,
            VISIBILITY_PARAMS,
            {.name = "samples", .kind = PARAM_INT},
            {.name = "nsamples", .kind = PARAM_INT},
            {0},
        },
};

const Registry emitter_registry = {.what = "area light", .types = (const TypeInfo *const[]){&diffuse, NULL}};

static Emitter *create(Load *load, Node radiance, bool two_sided, Place place) {
    Emitter *emitter = ARENA_NEW(load->arena, Emitter);
    *emitter = (Emitter){.importance = 1, .two_sided = two_sided};
    if (graph_constant(load->graph, radiance, &emitter->radiance)) {
        return emitter;
    }
    emitter->radiance = vec3_splat(1);
    emitter->pattern = shader_compile(load, &radiance, 1, place);
    return emitter->pattern ? emitter : NULL;
}

static Node picture_node(Load *load, const Params *params) {
    Params texture = {.place = params->place};
    ARRAY_PUSH(load->arena, &texture.list, *params_find(params, "filename"));
    params_set_string(&texture, load->arena, "wrap", "clamp");
    Transform identity = transform_identity();
    return texture_create(load, "imagemap", true, &texture, &identity);
}

const Emitter *emitter_create(Load *load, const char *type, Params *params) {
    Node radiance = NO_NODE;
    if (!registry_bind(&emitter_registry, type, params, load->arena, load->diag) ||
        !graph_from_param(load, params, "L", PARAM_COLOR_TEXTURE, &radiance)) {
        return NULL;
    }
    const char *filename = params_string(params, "filename");
    if (filename && filename[0]) {
        Node picture = picture_node(load, params);
        if (picture == NO_NODE) {
            return NULL;
        }
        radiance = GRAPH_APPLY(load->graph, "*", radiance, picture);
    }
    Emitter *emitter = create(load, radiance, params_bool(params, "twosided"), params_place(params, "L"));
    if (emitter) {
        emitter->radiance *= params_vec3(params, "scale");
        emitter->power = maxf(params_float(params, "power"), 0);
        emitter->importance = params_float(params, "importance");
    }
    return emitter && light_read_traits(load, params, &emitter->traits) ? emitter : NULL;
}

const Emitter *emitter_from_node(Load *load, Node radiance, bool two_sided) {
    return create(load, radiance, two_sided, NO_PLACE);
}

const Emitter *emitter_with_disguise(Load *load, Vec3 radiance, Node seen, bool two_sided) {
    Emitter *emitter = ARENA_NEW(load->arena, Emitter);
    *emitter = (Emitter){.radiance = radiance, .importance = 1, .two_sided = two_sided};
    emitter->disguise = shader_compile(load, &seen, 1, NO_PLACE);
    return emitter->disguise ? emitter : NULL;
}

LightTraits appearance_light_traits(const Appearance *glowing) {
    LightTraits traits = glowing->emitter->traits;
    traits.hidden |= glowing->hidden & HIDDEN_FROM_REFLECTIONS;
    return traits;
}

bool emitter_needs_detail(const Emitter *emitter) {
    return emitter->pattern || emitter->disguise;
}

bool emitter_states_power(const Emitter *emitter) {
    return emitter->power > 0;
}
