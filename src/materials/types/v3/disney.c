#include "materials/lobes/disney.h"
#include "materials/lobes/subsurface.h"
#include "materials/type.h"

// clang-format off
enum { COLOR, METALLIC, ROUGHNESS, ANISOTROPIC, ETA, SPECULAR_TINT, SPECTRANS, SHEEN, SHEEN_TINT, COAT, COAT_GLOSS, DISTANCE, FLATNESS, DIFFTRANS };
// clang-format on

static const ParamSpec params[] = {
    [COLOR] = {"color", PARAM_COLOR_TEXTURE, "0.5", "The base colour."},
    [METALLIC] = {"metallic", PARAM_FLOAT_TEXTURE, "0", "How much of it is metal."},
    [ROUGHNESS] = {"roughness", PARAM_FLOAT_TEXTURE, "0.5", "The square root of the highlight's width."},
    [ANISOTROPIC] = {"anisotropic", PARAM_FLOAT_TEXTURE, "0", "Stretches the highlight along u."},
    [ETA] = {"eta", PARAM_FLOAT_TEXTURE, "1.5", "Index of refraction."},
    [SPECULAR_TINT] = {"speculartint", PARAM_FLOAT_TEXTURE, "0", "Tints the highlight of a partial metal."},
    [SPECTRANS] = {"spectrans", PARAM_FLOAT_TEXTURE, "0", "How much of it is glass."},
    [SHEEN] = {"sheen", PARAM_FLOAT_TEXTURE, "0", "A rim of light, as on cloth."},
    [SHEEN_TINT] = {"sheentint", PARAM_FLOAT_TEXTURE, "0.5", "How much of the base's hue that takes."},
    [COAT] = {"clearcoat", PARAM_FLOAT_TEXTURE, "0", "A second, faint highlight."},
    [COAT_GLOSS] = {"clearcoatgloss", PARAM_FLOAT_TEXTURE, "1", "How sharp that is."},
    [DISTANCE] = {"scatterdistance", PARAM_COLOR_TEXTURE, "0",
                  "How far light spreads beneath a surface that is not thin."},
    [FLATNESS] = {"flatness", PARAM_FLOAT_TEXTURE, "0", "Flattens the shading of a thin surface."},
    [DIFFTRANS] = {"difftrans", PARAM_FLOAT_TEXTURE, "1", "Twice the diffuse light that a thin surface lets through."},
    {"thin", PARAM_BOOL, "false", "A sheet with no inside."},
    {0},
};

static bool setup(MaterialSetup *material) {
    Vec3 anisotropy;
    material->is_anisotropic = !input_is_constant(material, ANISOTROPIC, &anisotropy) || anisotropy[0] != 0;
    setup_refraction(material, ETA, NO_NODE);
    bool is_thin = params_bool(material->params, "thin");
    material->tables = arena_copy(material->load->arena, &is_thin, sizeof is_thin);
    return true;
}

#define FRACTION(input) vsaturate(vx(inputs[input]))

static Microfacet facets_of(Float roughness, Float anisotropy) {
    Float aspect = vsqrt(1 - 0.9f * anisotropy);
    return microfacet_rough(vsquare(roughness) / aspect, vsquare(roughness) * aspect);
}

// The mean free path that spreads light as Burley's profile of this length does (Christensen and Burley 2015).
static Float3 mean_free_path(Float3 color, Float3 length) {
    Float3 from_peak = abs3(sub3(color, 0.8f));
    return mul3(length, madd3(mul3(from_peak, from_peak), mul3(from_peak, 7.0f), sub3(1.85f, color)));
}

static void set_diffuse(Disney *disney, const Float3 *inputs, Float weight) {
    Float3 color = disney->retro = mul3(disney->color, weight);
    if (disney->is_thin) {
        Float through = 0.5f * vclamp(vx(inputs[DIFFTRANS]), 0, 2);
        disney->translucent = mul3(disney->color, through);
        disney->diffuse = mul3(color, (1 - through) * (1 - FRACTION(FLATNESS)));
        disney->flat = mul3(color, (1 - through) * FRACTION(FLATNESS));
        return;
    }
    Float3 distance = clamp3(inputs[DISTANCE], 0.0f, 1e12f);
    disney->diffuse = select3(is_lit3(distance), 0.0f, color);
    disney->beneath = vselect(is_lit3(distance), weight, 0);
    if (vany(is_lit3(distance))) {
        distance = max3(distance, 1e-3f * largest3(distance));
        disney->interior =
            interior_from_albedo(disney->color, mean_free_path(disney->color, mul3(distance, 0.2f)), splat(0));
    }
}

static Scattering prepare(const Float3 *inputs, const void *is_thin, void *storage) {
    Disney *disney = storage;
    Float3 color = reflectance_of(inputs[COLOR]);
    Float3 tint = select3(luminance3(color) > 1e-12f, mul3(color, 1 / luminance3(color)), 1.0f);
    Float eta = index_of(inputs[ETA]), roughness = FRACTION(ROUGHNESS);
    Float matte = (1 - FRACTION(METALLIC)) * (1 - FRACTION(SPECTRANS));
    *disney = (Disney){
        .color = color,
        .sheen = mul3(lerp3(1.0f, tint, FRACTION(SHEEN_TINT)), matte * vclamp(vx(inputs[SHEEN]), 0, 100)),
        .roughness = roughness,
        .eta = vselect(vabs(eta - 1) < 2e-3f, 1.002f, eta), // between equal indices no facet is found
        .facets = facets_of(roughness, FRACTION(ANISOTROPIC)),
        .metallic = FRACTION(METALLIC),
        .head_on = lerp3(mul3(lerp3(1.0f, tint, FRACTION(SPECULAR_TINT)), fresnel_dielectric(splat(1), eta)), color,
                         FRACTION(METALLIC)),
        .clear = mul3(sqrt3(color), FRACTION(SPECTRANS)),
        .is_thin = *(const bool *)is_thin,
        .coat = vclamp(vx(inputs[COAT]), 0, 100),
        .coat_alpha = vlerp(0.1f, 0.001f, FRACTION(COAT_GLOSS)),
    };
    disney->clear_facets =
        disney->is_thin ? facets_of((0.65f * eta - 0.35f) * roughness, FRACTION(ANISOTROPIC)) : disney->facets;
    set_diffuse(disney, inputs, matte);
    return disney_prepare(disney);
}

const MaterialType material_disney = {
    .info = {"disney", "From pbrt-v3: Disney's principled material of 2015.", params},
    .setup = setup,
    .prepare = prepare,
    .may_gain_energy = true,
};
