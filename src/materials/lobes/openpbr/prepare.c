// From a point's inputs to its slabs. The formulas are those of the specification.
#include "materials/lobes/lambert.h"
#include "materials/lobes/openpbr/slabs.h"
#include "materials/lobes/subsurface.h"

static const float LEAST_BEND = 2e-3f; // of a rough surface's index from 1, below which its half vector is lost

// Gauss's rule for the mean over light that comes evenly from all directions: cosines, and their weights.
static const Vec2 MEAN_RULE[] = {{0.13976f, 0.06236f}, {0.41641f, 0.25970f}, {0.72316f, 0.40693f}, {0.9429f, 0.27101f}};

#define FRACTION(input) vsaturate(vx(inputs[input]))

OpenPbrFacets openpbr_facets(const Float3 *inputs, const OpenPbrTables *tables) {
    Float roughness = FRACTION(SPECULAR_ROUGHNESS);
    Float ior = index_of(inputs[SPECULAR_IOR]);
    Float2 etas = {ior, ior};
    OpenPbrFacets facets = {.anisotropy = FRACTION(SPECULAR_ANISOTROPY), .coat_eta = splat(1)};
    if (tables->parts & PART_COAT) {
        facets.coat_width = vmax(vsquare(FRACTION(COAT_ROUGHNESS)), tables->least_coat_width);
        facets.coat_anisotropy = FRACTION(COAT_ANISOTROPY);
        facets.coat_eta = index_of(inputs[COAT_IOR]);
        Float both = vsqrt(vsqrt(vmin(vsquare(vsquare(roughness)) + 2 * vsquare(facets.coat_width), 1)));
        roughness = vlerp(roughness, both, FRACTION(COAT_WEIGHT));
        etas.y = vlerp(ior, vmax(ior / facets.coat_eta, facets.coat_eta / ior), FRACTION(COAT_WEIGHT));
    }
    Float gain = vsafe_sqrt(vx(inputs[SPECULAR_WEIGHT]));
    Float amplitudes[] = {vclamp(gain * (etas.x - 1) / (etas.x + 1), -0.92f, 0.92f),
                          vclamp(gain * (etas.y - 1) / (etas.y + 1), -0.92f, 0.92f)};
    facets.eta = (1 + amplitudes[0]) / (1 - amplitudes[0]);
    facets.gloss_eta = (1 + amplitudes[1]) / (1 - amplitudes[1]);
    facets.width = vmax(vsquare(roughness), tables->least_width);
    Mask is_straight = vabs(facets.eta - 1) < LEAST_BEND;
    if (tables->parts & PART_GLASS) {
        bool has_highlight = tables->parts & (PART_METAL | PART_FILM | PART_COAT);
        facets.width = vselect(is_straight & mask_if(!has_highlight), 0, facets.width);
        facets.eta = vselect(is_straight & (facets.width >= SMOOTH_ALPHA), 1 + LEAST_BEND, facets.eta);
    }
    // Each face turns a ray by (eta - 1) times its facet's tilt, where a reflection turns it by twice the tilt.
    facets.sheet_width = vselect(is_straight | (facets.width < SMOOTH_ALPHA), 0,
                                 vclamp(facets.width * vabs(facets.eta - 1) * 0.7071f, 2 * SMOOTH_ALPHA, 1));
    return facets;
}

static void add_matte(Matte *matte, const Slabs *slabs, Float3 color, Float3 weight) {
    if (!(slabs->parts & PART_ROUGH_DIFFUSE)) {
        matte->once = madd3(color, weight, matte->once);
        return;
    }
    Float roughness = slabs->matte_roughness;
    Float constant = 1 / (1 + (0.5f - 2 / (3 * PI)) * roughness);
    Float kept = constant * (1 + (2.0f / 3 - 28 / (15 * PI)) * roughness);
    weight = mul3(mul3(weight, color), constant);
    matte->once = add3(matte->once, weight);
    matte->more = madd3(weight, div3(mul3(color, kept * roughness), madd3(color, kept - 1, 1.0f)), matte->more);
}

// Where the mean free path is 0, a walk would be diffuse reflection.
static void prepare_subsurface(Slabs *slabs, const Float3 *inputs, Float weight) {
    Float3 color = reflectance_of(inputs[SUBSURFACE_COLOR]);
    Float g = vclamp(vx(inputs[SUBSURFACE_G]), -1, 1);
    slabs->color = madd3(color, weight, slabs->color);
    if (slabs->parts & PART_PAPER) {
        slabs->paper = (Matte){0};
        add_matte(&slabs->matte, slabs, color, splat3(0.5f * weight * (1 - g)));
        add_matte(&slabs->paper, slabs, color, splat3(0.5f * weight * (1 + g)));
        return;
    }
    Float3 paths =
        mul3(reflectance_of(inputs[SUBSURFACE_RADIUS_SCALE]), vclamp(vx(inputs[SUBSURFACE_RADIUS]), 0, 1e12f));
    slabs->subsurface = vselect(is_lit3(paths), weight, 0);
    slabs->interior = interior_from_albedo(color, max3(paths, 1e-3f * largest3(paths)), vclamp(g, -0.95f, 0.95f));
    add_matte(&slabs->matte, slabs, color, splat3(weight - slabs->subsurface));
}

static void prepare_metal(Slabs *slabs, const Float3 *inputs, const OpenPbrTables *tables,
                          const OpenPbrFacets *facets) {
    const float edge = 1.0f / 7, edge_fifth = 0.462664f; // (1 - edge)^5
    Float3 head_on = slabs->metal.head_on = mul3(reflectance_of(inputs[BASE_COLOR]), FRACTION(BASE_WEIGHT));
    slabs->metal.dip = mul3(mul3(lerp3(head_on, 1.0f, edge_fifth), sub3(1.0f, reflectance_of(inputs[SPECULAR_COLOR]))),
                            1 / (edge * (1 - edge) * edge_fifth));
    Float3 root = min3(sqrt3(head_on), 0.999f);
    slabs->metal.index = div3(add3(root, 1.0f), sub3(1.0f, root));
    slabs->metal.albedos = facet_albedos(tables->white, facets->width, facets->anisotropy, splat(1));
    slabs->metal.weight = FRACTION(SPECULAR_WEIGHT);
    Float3 mean = ZERO3;
    for (size_t i = 0; i < COUNT_OF(MEAN_RULE); i++) {
        mean = madd3(metal_fresnel(slabs, splat(MEAN_RULE[i].x)), MEAN_RULE[i].y, mean);
    }
    Float lost = WHITE_LOST(facet_albedos_mean(&slabs->metal.albedos));
    Float weight = FRACTION(BASE_METALNESS);
    slabs->metal.more = mul3(div3(mul3(mean, mean), madd3(mean, -lost, 1.0f)),
                             vselect(slabs->facets.is_smooth, 0, weight * (1 - lost)));
    slabs->metal.weight *= weight;
    slabs->color = madd3(head_on, slabs->metal.weight, slabs->color);
}

// A medium has one colour, which is the lightest of a texture's. Each crossing of the surface makes up half of the
// rest.
static Float3 surface_tint(const Float3 *inputs, const OpenPbrTables *tables) {
    Float3 color = reflectance_of(inputs[TRANSMISSION_COLOR]);
    if (!tables->filling_color) {
        return color;
    }
    Float3 rest = sqrt3(reflectance_of(div3(add3(color, 1e-9f), add3(*tables->filling_color, 1e-9f))));
    return select3(vx(inputs[TRANSMISSION_DEPTH]) > 0, rest, color);
}

static void prepare_glass(Slabs *slabs, const Float3 *inputs, const OpenPbrTables *tables, const OpenPbrFacets *facets,
                          Float weight) {
    slabs->glass.weight = weight;
    slabs->glass.reflect = mul3(reflectance_of(inputs[SPECULAR_COLOR]), weight);
    slabs->glass.transmit = surface_tint(inputs, tables);
    slabs->color = madd3(slabs->glass.transmit, weight, slabs->color);
    if (slabs->parts & PART_SHEET) {
        slabs->glass.sheet = microfacet_stretched(facets->sheet_width, facets->anisotropy);
        slabs->glass.albedos[0] = facet_albedos(tables->sheet, facets->sheet_width, facets->anisotropy, splat(1));
    } else {
        slabs->glass.albedos[0] = facet_albedos(tables->glass[0], facets->width, facets->anisotropy, facets->eta);
        slabs->glass.albedos[1] = facet_albedos(tables->glass[1], facets->width, facets->anisotropy, 1 / facets->eta);
    }
}

// Light that a rough base scatters is mostly trapped under the coat, and meets the base again.
static void prepare_coat(Slabs *slabs, const Float3 *inputs, const OpenPbrTables *tables, const OpenPbrFacets *facets) {
    Float weight = slabs->coat.weight = FRACTION(COAT_WEIGHT);
    Float eta = slabs->coat.eta = facets->coat_eta;
    Float3 color = reflectance_of(inputs[COAT_COLOR]);
    slabs->coat.facets = microfacet_stretched(facets->coat_width, facets->coat_anisotropy);
    slabs->coat.albedos = facet_albedos(tables->coat, facets->coat_width, facets->coat_anisotropy, eta);
    slabs->coat.depth = mul3(MAP3(vlog, color), -0.5f);

    Float mean = splat(0);
    for (size_t i = 0; i < COUNT_OF(MEAN_RULE); i++) {
        mean += fresnel_dielectric(splat(MEAN_RULE[i].x), eta) * MEAN_RULE[i].y;
    }
    Float trapped = vsaturate(1 - (1 - mean) / vsquare(eta));
    Float smoothness = vlerp(fresnel_dielectric(splat(1), facets->gloss_eta), 1, FRACTION(BASE_METALNESS));
    Float roughness = vlerp(1, FRACTION(SPECULAR_ROUGHNESS), smoothness);
    Float returned = vmin(vlerp(fresnel_dielectric(splat(1), eta), trapped, roughness), 0.99f);
    Float3 darkening = div3(1 - returned, madd3(reflectance_of(slabs->color), -returned, 1.0f));
    slabs->coat.darkening = lerp3(1.0f, darkening, weight * FRACTION(COAT_DARKENING));
    slabs->color = mul3(slabs->color, lerp3(1.0f, color, weight));
}

// Sums over MEAN_RULE. The tables know the means of the bare quantities exactly, so the rule has only ratios to find.
static Reach mean_reach(const Slabs *slabs) {
    Reach sum = {0};
    for (size_t i = 0; i < COUNT_OF(MEAN_RULE); i++) {
        Float3 direction = warp_direction(splat(MEAN_RULE[i].x), splat(0.125f));
        Reach reach = {0};
        slabs_reach(slabs, direction, direction, vz(direction), &reach);
        Float *to = (Float *)&sum;
        for (size_t k = 0; k < sizeof sum / sizeof(Float); k++) {
            to[k] += ((const Float *)&reach)[k] * MEAN_RULE[i].y;
        }
    }
    return sum;
}

static ALWAYS_INLINE Float scale_of(Float table_mean, Float bare, Float r) {
    return (bare + 1e-5f) / vmax((table_mean + 1e-5f) * r, 1e-12f);
}
static ALWAYS_INLINE Float3 scales_of(Float table_mean, Float bare, Float3 r) {
    return float3(scale_of(table_mean, bare, vx(r)), scale_of(table_mean, bare, vy(r)),
                  scale_of(table_mean, bare, vz(r)));
}

// For the lobes to be reciprocal, as much must cross one way as the other, in a space with eta^2 times the room.
static void scale_glass(Slabs *slabs, const Reach *sum) {
    Float *scales = slabs->glass.scales;
    scales[0] = scale_of(GLASS_LOST(facet_albedos_mean(&slabs->glass.albedos[0])), sum->bare_glass[0], sum->glass[0]);
    Float inner = 1 / scale_of(GLASS_LOST(facet_albedos_mean(&slabs->glass.albedos[1])), sum->bare_glass[1],
                               sum->glass[1] - sum->turned_back);
    // The rule cannot see the edge of total reflection, so what is turned back is summed where it leaves.
    Float turned_back = (mean3(sub3(1.0f, add3(sum->gloss, sum->body)))) / vsquare(slabs->eta);
    scales[1] = 1 / (inner + vmax(turned_back, 0));
    Float ratio = scales[0] * vsquare(slabs->eta) / scales[1];
    Float most = 1 - fresnel_dielectric(splat(0.5f), vmax(slabs->eta, 1 / slabs->eta));
    slabs->glass.crosses[0] = most * vmin(ratio, 1);
    slabs->glass.crosses[1] = most * vmin(1 / ratio, 1);
}

static void set_scales(Slabs *slabs) {
    Float under_gloss = 1 - GLOSS_REFLECTED(facet_albedos_mean(&slabs->gloss));
    unsigned parts = slabs->parts;
    if (!(parts & (PART_COVER | PART_FILM | PART_ROUGH_DIFFUSE | PART_SHEET | PART_GLASS))) {
        slabs->body_scale = splat3(1 / vmax(under_gloss, 1e-6f));
        if (parts & PART_METAL) {
            slabs->metal.scale = 1 / vmax(WHITE_LOST(facet_albedos_mean(&slabs->metal.albedos)), 1e-12f);
        }
        return;
    }
    Reach sum = mean_reach(slabs);
    slabs->body_scale = scales_of(under_gloss, 1 - sum.bare_gloss, sum.body);
    slabs->matte_scale = scales_of(under_gloss, 1 - sum.bare_gloss, sum.matte);
    if (parts & PART_METAL) {
        slabs->metal.scale = scale_of(WHITE_LOST(facet_albedos_mean(&slabs->metal.albedos)), sum.bare_metal, sum.metal);
    }
    if (parts & PART_SHEET) {
        Float lost = WHITE_LOST(facet_albedos_mean(&slabs->glass.albedos[0]));
        slabs->glass.sheet_scale = scales_of(lost, sum.bare_sheet, sum.sheet_rest);
    }
    if (parts & PART_GLASS) {
        scale_glass(slabs, &sum);
    }
}

static Int lobes_of(const Slabs *slabs) {
    unsigned parts = slabs->parts;
    Int highlight = iselect(slabs->facets.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA);
    Int lobes =
        lobes_if_lit(slabs->matte.once, LOBE_NON_DELTA) | (parts & (PART_GLOSS | PART_METAL) ? highlight : isplat(0));
    if (parts & (PART_GLASS | PART_SHEET)) {
        Int through =
            parts & PART_SHEET ? iselect(slabs->glass.sheet.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA) : highlight;
        lobes |= iselect(slabs->glass.weight > 0, through | LOBE_TRANSMIT, 0);
    }
    if (parts & PART_PAPER) {
        lobes |= lobes_if_lit(slabs->paper.once, LOBE_NON_DELTA | LOBE_TRANSMIT);
    }
    if (parts & PART_SUBSURFACE) {
        lobes |= iselect(slabs->subsurface > 0, LOBE_SUBSURFACE | LOBE_TRANSMIT, 0);
    }
    if (parts & PART_COAT) {
        lobes |=
            iselect(slabs->coat.weight > 0, iselect(slabs->coat.facets.is_smooth, LOBE_SPECULAR, LOBE_NON_DELTA), 0);
    }
    return parts & PART_FUZZ ? lobes | iselect(slabs->fuzz.weight > 0, LOBE_NON_DELTA, 0) : lobes;
}

static void prepare_base(Slabs *slabs, const Float3 *inputs, const OpenPbrTables *tables, const OpenPbrFacets *facets) {
    Float dielectric = 1 - FRACTION(BASE_METALNESS);
    Float opaque = dielectric * (1 - FRACTION(TRANSMISSION_WEIGHT));
    Float subsurface = opaque * FRACTION(SUBSURFACE_WEIGHT);
    slabs->facets = microfacet_stretched(facets->width, facets->anisotropy);
    slabs->gloss = facet_albedos(tables->gloss, facets->width, facets->anisotropy, facets->gloss_eta);
    slabs->eta = facets->eta;
    slabs->gloss_eta = facets->gloss_eta;
    slabs->gloss_color = mul3(reflectance_of(inputs[SPECULAR_COLOR]), opaque);
    slabs->matte_roughness = FRACTION(BASE_DIFFUSE_ROUGHNESS);
    slabs->matte = (Matte){0};
    Float diffuse = (opaque - subsurface) * FRACTION(BASE_WEIGHT);
    slabs->color = mul3(reflectance_of(inputs[BASE_COLOR]), diffuse);
    add_matte(&slabs->matte, slabs, reflectance_of(inputs[BASE_COLOR]), splat3(diffuse));
    if (slabs->parts & (PART_SUBSURFACE | PART_PAPER)) {
        prepare_subsurface(slabs, inputs, subsurface);
    }
    if (slabs->parts & PART_METAL) {
        prepare_metal(slabs, inputs, tables, facets);
    }
    if (slabs->parts & (PART_GLASS | PART_SHEET)) {
        prepare_glass(slabs, inputs, tables, facets, dielectric - opaque);
    }
}

Scattering openpbr_prepare(const Float3 *inputs, const void *untyped_tables, void *storage) {
    _Static_assert(sizeof(Slabs) <= sizeof(BsdfStorage), "the slabs must fit in a Bsdf");
    const OpenPbrTables *tables = untyped_tables;
    if (!tables->parts && !tables->is_tilted) {
        return lambert_prepare(mul3(reflectance_of(inputs[BASE_COLOR]), FRACTION(BASE_WEIGHT)), storage);
    }
    if (tables->parts == PART_GLOSS && !tables->is_tilted) {
        return plastic_prepare(inputs, tables, storage);
    }
    Slabs *slabs = storage;
    slabs->parts = tables->parts;
    OpenPbrFacets facets = openpbr_facets(inputs, tables);
    if (slabs->parts & PART_FILM) {
        slabs->film =
            (ThinFilm){tables->fringes, FRACTION(FILM_WEIGHT), 1000 * vclamp(vx(inputs[FILM_THICKNESS]), 0, 1e3f),
                       vlerp(1, facets.coat_eta, FRACTION(COAT_WEIGHT)), index_of(inputs[FILM_IOR])};
    }
    prepare_base(slabs, inputs, tables, &facets);
    if (slabs->parts & PART_COAT) {
        prepare_coat(slabs, inputs, tables, &facets);
    }
    if (slabs->parts & PART_FUZZ) {
        slabs->fuzz.layer = fuzz_of(tables->fuzz, vclamp(vx(inputs[FUZZ_ROUGHNESS]), FUZZ_LEAST_ROUGHNESS, 1));
        slabs->fuzz.weight = FRACTION(FUZZ_WEIGHT);
        slabs->fuzz.color = mul3(reflectance_of(inputs[FUZZ_COLOR]), slabs->fuzz.weight);
    }
    set_scales(slabs);
    return (Scattering){&openpbr_model, lobes_of(slabs)};
}
