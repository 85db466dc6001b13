// Adapts a plugin's functions to a scattering model, one lane at a time, and chooses between its rough and perfect
// lobes for it.
#include "materials/lobes/glass.h"
#include "materials/plugin.h"

typedef struct PluginData {
    _Alignas(16) unsigned char own[LANES][SHOAL_MATERIAL_DATA_SIZE];
    PluginTables tables;
} PluginData;

static const ShoalMaterial *plugin_of(const Bsdf *bsdf) {
    return ((const PluginData *)bsdf->data)->tables.plugin;
}

static const void *own_data(const Bsdf *bsdf, int lane) {
    const PluginData *data = bsdf->data;
    return data->tables.constant ? data->tables.constant : data->own[lane];
}

static ShoalVec3 to_plugin(const Float3 *v, int lane) {
    Vec3 one = lane3(*v, lane);
    return (ShoalVec3){one[0], one[1], one[2]};
}

static Vec3 from_plugin(ShoalVec3 v) {
    return vec3(v.x, v.y, v.z);
}

static Float3 albedo(const Bsdf *bsdf) {
    Unpacked colors = {0};
    FOR_LANES (i, bsdf->lobes != 0) {
        colors.lanes[i] = from_plugin(plugin_of(bsdf)->albedo(own_data(bsdf, i)));
    }
    return reflectance_of(pack3(&colors));
}

static SpecularLobes specular(const Bsdf *bsdf) {
    Unpacked reflected = {0}, transmitted = {0};
    Float eta = splat(1);
    FOR_LANES (i, has_flag(bsdf->lobes, LOBE_SPECULAR)) {
        ShoalSmooth smooth =
            plugin_of(bsdf)->smooth(own_data(bsdf, i), to_plugin(&bsdf->view_above, i), LANE(bsdf->side, i) < 0);
        reflected.lanes[i] = from_plugin(smooth.reflected);
        transmitted.lanes[i] = from_plugin(smooth.transmitted);
        LANE(eta, i) = smooth.eta;
    }
    eta = index_of(splat3(eta));
    Float3 through = select3(fresnel_dielectric(vz(bsdf->view_above), eta) < 1, pack3(&transmitted), 0.0f);
    return (SpecularLobes){mirror_lobe(bsdf->view_above, pack3(&reflected)),
                           window_lobe(bsdf->view_above, eta, through)};
}

static Float non_delta_probability(const Bsdf *bsdf) {
    if (!plugin_of(bsdf)->eval || !plugin_of(bsdf)->smooth) {
        return splat(plugin_of(bsdf)->eval ? 1.0f : 0.0f);
    }
    SpecularLobes lobes = specular(bsdf);
    Float rough = sum3(albedo(bsdf)) + 0.03f; // never 0, as the albedo is only a guide
    return rough / (rough + sum3(add3(lobes.reflected.weight, lobes.transmitted.weight)));
}

static BsdfValue eval_where(Mask active, const Bsdf *bsdf, Float3 direction, Float probability) {
    Unpacked values = {0};
    Float pdf = splat(0);
    FOR_LANES (i, active) {
        ShoalScatter scatter =
            plugin_of(bsdf)->eval(own_data(bsdf, i), to_plugin(&bsdf->view_above, i), to_plugin(&direction, i));
        values.lanes[i] = from_plugin(scatter.value);
        LANE(pdf, i) = scatter.pdf;
    }
    return (BsdfValue){pack3(&values), pdf * probability};
}

// A plugin is promised unit directions, which a lane that its caller will ignore need not have.
static BsdfValue eval(const Bsdf *bsdf, Float3 direction) {
    Mask is_fit = (vabs(dot3(direction, direction) - 1) < 0.01f) & (vz(direction) != 0);
    return eval_where(is_fit & (bsdf->lobes != 0), bsdf, direction, non_delta_probability(bsdf));
}

static BsdfSample sample(const Bsdf *bsdf, Float3 u) {
    Float probability = non_delta_probability(bsdf);
    Mask is_rough = vz(u) < probability;
    Float3 rough_u = float3(vx(u), vy(u), vmin(vz(u) / probability, ONE_BELOW));
    Unpacked directions = {0};
    Int found = isplat(0);
    FOR_LANES (i, is_rough & (bsdf->lobes != 0)) {
        ShoalVec3 direction = {0};
        LANE(found, i) = plugin_of(bsdf)->sample(own_data(bsdf, i), to_plugin(&bsdf->view_above, i),
                                                 to_plugin(&rough_u, i), &direction);
        directions.lanes[i] = from_plugin(direction);
    }
    Float3 direction = pack3(&directions);
    BsdfSample rough = take_non_delta(direction, eval_where(found != 0, bsdf, direction, probability));
    if (!any_needs(bsdf, vnot(is_rough))) {
        return rough;
    }
    Float within = vmin((vz(u) - probability) / (1 - probability), ONE_BELOW);
    return sample_select(is_rough, rough, choose_specular(specular(bsdf), within, 1 - probability));
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering plugin_prepare(const Float3 *inputs, const void *tables, void *storage) {
    _Static_assert(sizeof(PluginData) <= sizeof(BsdfStorage), "a plugin's data must fit in a Bsdf");
    PluginData *data = storage;
    data->tables = *(const PluginTables *)tables;
    const ShoalMaterial *plugin = data->tables.plugin;
    for (int lane = 0; lane < LANES && !data->tables.constant; lane++) {
        Vec3 own_inputs[SHOAL_MATERIAL_MAX_PARAMETERS];
        for (int i = 0; plugin->parameters && plugin->parameters[i].name; i++) {
            own_inputs[i] = lane3(inputs[i], lane);
        }
        plugin_fill(plugin, own_inputs, data->own[lane]);
    }
    int lobes = (plugin->transmits ? LOBE_TRANSMIT : 0) | (plugin->eval ? LOBE_NON_DELTA : 0);
    return (Scattering){&model, isplat(lobes | (plugin->smooth ? LOBE_SPECULAR : 0))};
}
