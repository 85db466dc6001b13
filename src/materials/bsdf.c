// Moves between world space and the frame that models work in.
#include "materials/lobes/lambert.h"

static ALWAYS_INLINE Float3 to_world(const Bsdf *bsdf, Float3 above) {
    return frame_to_world(&bsdf->frame, float3(vx(above), vy(above), vz(above) * bsdf->side));
}

// A shading normal can send a perfect lobe to the wrong side of the real surface. Mirroring it back loses no light.
static ALWAYS_INLINE Float3 keep_side(const Bsdf *bsdf, Float3 direction, Int lobes) {
    Float height = dot3(direction, bsdf->geom_above);
    Mask is_wrong = ((height < 0) != has_flag(lobes, LOBE_TRANSMIT)) & vnot(has_flag(lobes, LOBE_NON_DELTA));
    return madd3(bsdf->geom_above, vselect(is_wrong, -2 * height, 0), direction);
}

BsdfValue bsdf_eval(const Bsdf *bsdf, Float3 direction) {
    Float cosine = dot3(direction, bsdf->frame.z) * bsdf->side;
    if (bsdf->scattering.model == &lambert_model) {
        return lambert_eval(*(const Float3 *)bsdf->data, vselect(bsdf->lobes != 0, cosine, 0));
    }
    Mask scatters = has_flag(bsdf->lobes, LOBE_NON_DELTA) & (cosine != 0);
    if (!vany(scatters)) {
        return (BsdfValue){0};
    }
    Float3 above = float3(dot3(direction, bsdf->frame.x), dot3(direction, bsdf->frame.y), cosine);
    return value_where(scatters, bsdf->scattering.model->eval(bsdf, above));
}

Float3 bsdf_diffuse_fraction(const Bsdf *bsdf, Float3 direction) {
    const BsdfModel *model = bsdf->scattering.model;
    Float3 above = frame_to_local(&bsdf->frame, direction);
    above = float3(vx(above), vy(above), vz(above) * bsdf->side);
    Float3 fraction = splat3(vselect(bsdf->scattering.is_matte, 1, 0));
    if (model->diffuse) {
        Float3 part = model->diffuse(bsdf, float3(vx(above), vy(above), vmax(vz(above), 1e-6f)));
        fraction = min3(max3(div3(part, max3(bsdf_eval(bsdf, direction).value, 1e-20f)), 0.0f), 1.0f);
    }
    return select3(vz(above) > 0, fraction, 0.0f);
}

Mask bsdf_sample(const Bsdf *bsdf, Float3 u, Transport transport, BsdfSample *sample) {
    if (bsdf->scattering.model == &lambert_model) {
        *sample = lambert_sample(*(const Float3 *)bsdf->data, u);
        sample->direction = to_world(bsdf, sample->direction);
        return bsdf->lobes != 0;
    }
    *sample = bsdf->scattering.model->sample(bsdf, u);
    sample->direction = keep_side(bsdf, to_world(bsdf, sample->direction), sample->lobes);
    if (transport == TRANSPORT_PHOTON) {
        sample->weight = mul3(sample->weight, vsquare(sample->eta));
    }
    return (bsdf->lobes != 0) & (sample->lobes != 0);
}

static BsdfSample lobe_in_world(const Bsdf *bsdf, BsdfSample lobe) {
    lobe.direction = keep_side(bsdf, to_world(bsdf, lobe.direction), lobe.lobes);
    return sample_select(has_flag(bsdf->lobes, LOBE_SPECULAR) & (lobe.lobes != 0), lobe, (BsdfSample){0});
}

SpecularLobes bsdf_specular(const Bsdf *bsdf) {
    if (!vany(has_flag(bsdf->lobes, LOBE_SPECULAR))) {
        return (SpecularLobes){0};
    }
    SpecularLobes lobes = bsdf->scattering.model->specular(bsdf);
    return (SpecularLobes){lobe_in_world(bsdf, lobes.reflected), lobe_in_world(bsdf, lobes.transmitted)};
}

void bsdf_lambertian(Float3 normal, Float3 reflectance, Mask active, Bsdf *bsdf) {
    bsdf->frame = frame_about(normal);
    bsdf->view_above = float3(0, 0, 1);
    bsdf->geom_above = normal;
    bsdf->side = splat(1);
    bsdf->is_tilted = false;
    bsdf->scattering = lambert_prepare(reflectance, &bsdf->storage);
    bsdf->lobes = iselect(active, bsdf->scattering.lobes, 0);
    bsdf->data = &bsdf->storage;
    bsdf->prepared = NULL;
}

Float3 bsdf_albedo(const Bsdf *bsdf) {
    return bsdf->scattering.model->albedo(bsdf);
}
