// Adapts a plugin's functions to a scattering model, and chooses between its rough and perfect lobes for it.
#include "materials/lobes/glass.h"
#include "materials/plugin.h"

typedef struct PluginData {
    _Alignas(16) unsigned char own[SHOAL_MATERIAL_DATA_SIZE];
    const ShoalMaterial *plugin;
} PluginData;

static ShoalVec3 to_plugin(Vec3 v) {
    return (ShoalVec3){v[0], v[1], v[2]};
}

static Vec3 from_plugin(ShoalVec3 v) {
    return vec3(v.x, v.y, v.z);
}

static Vec3 albedo(const Bsdf *bsdf) {
    const PluginData *data = bsdf->data;
    return reflectance_of(from_plugin(data->plugin->albedo(data->own)));
}

static int specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    const PluginData *data = bsdf->data;
    if (!data->plugin->smooth) {
        return 0;
    }
    ShoalSmooth smooth = data->plugin->smooth(data->own, to_plugin(bsdf->view_above), bsdf->side < 0);
    float eta = index_of(vec3_splat(smooth.eta));
    int count = 0;
    if (mask_any(from_plugin(smooth.reflected) > 0)) {
        lobes[count++] = mirror_lobe(bsdf->view_above, from_plugin(smooth.reflected));
    }
    if (mask_any(from_plugin(smooth.transmitted) > 0) && fresnel_dielectric(bsdf->view_above[2], eta) < 1) {
        lobes[count++] = window_lobe(bsdf->view_above, eta, from_plugin(smooth.transmitted));
    }
    return count;
}

static float non_delta_probability(const Bsdf *bsdf) {
    if (!(bsdf->lobes & LOBE_NON_DELTA) || !(bsdf->lobes & LOBE_SPECULAR)) {
        return bsdf->lobes & LOBE_NON_DELTA ? 1 : 0;
    }
    BsdfSample lobes[2];
    int count = specular(bsdf, lobes);
    float rough = vec3_sum(albedo(bsdf)) + 0.03f; // never 0, as the albedo is only a guide
    float total = rough;
    for (int i = 0; i < count; i++) {
        total += vec3_sum(lobes[i].weight);
    }
    return rough / total;
}

static BsdfValue eval(const Bsdf *bsdf, Vec3 direction) {
    const PluginData *data = bsdf->data;
    ShoalScatter scatter = data->plugin->eval(data->own, to_plugin(bsdf->view_above), to_plugin(direction));
    return (BsdfValue){from_plugin(scatter.value), scatter.pdf * non_delta_probability(bsdf)};
}

static bool sample(const Bsdf *bsdf, Vec3 u, BsdfSample *result) {
    const PluginData *data = bsdf->data;
    float probability = non_delta_probability(bsdf);
    if (u[2] >= probability) {
        u[2] = minf((u[2] - probability) / (1 - probability), ONE_BELOW);
        if (!sample_specular_lobes(bsdf, u, result)) {
            return false;
        }
        result->weight /= 1 - probability;
        result->pdf *= 1 - probability;
        return true;
    }
    u[2] = minf(u[2] / probability, ONE_BELOW);
    ShoalVec3 direction = {0};
    return data->plugin->sample(data->own, to_plugin(bsdf->view_above), to_plugin(u), &direction) &&
           take_rough(from_plugin(direction), eval(bsdf, from_plugin(direction)), 1, result);
}

static const BsdfModel model = {eval, sample, specular, albedo};

Scattering plugin_prepare(const Vec3 *inputs, const void *plugin, void *storage) {
    _Static_assert(sizeof(PluginData) <= BSDF_STORAGE, "a plugin's data must fit in a Bsdf");
    PluginData *data = storage;
    data->plugin = plugin;
    ShoalVec3 clamped[SHOAL_MATERIAL_MAX_PARAMETERS] = {0};
    const ShoalParameter *rows = data->plugin->parameters;
    for (int i = 0; rows && rows[i].name; i++) {
        clamped[i] = to_plugin(vec3_clamp(inputs[i], rows[i].min, rows[i].max));
    }
    data->plugin->prepare(clamped, data->own);
    unsigned lobes = data->plugin->transmits ? LOBE_TRANSMIT : 0;
    return (Scattering){&model,
                        lobes | (data->plugin->eval ? LOBE_NON_DELTA : 0) | (data->plugin->smooth ? LOBE_SPECULAR : 0)};
}
