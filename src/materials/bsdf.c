// Moves between world space and the frame that models work in.
#include "materials/lobes/lambert.h"

static Vec3 to_world(const Bsdf *bsdf, Vec3 above) {
    return bsdf->frame.x * above[0] + bsdf->frame.y * above[1] + bsdf->frame.z * (above[2] * bsdf->side);
}

// A shading normal can send a perfect lobe to the wrong side of the real surface. Mirroring it back loses no light.
static Vec3 keep_side(const Bsdf *bsdf, Vec3 direction, unsigned lobes) {
    float height = vec3_dot(direction, bsdf->geom_above);
    bool is_wrong = (height < 0) != ((lobes & LOBE_TRANSMIT) != 0);
    return is_wrong ? direction - bsdf->geom_above * (2 * height) : direction;
}

BsdfValue bsdf_eval(const Bsdf *bsdf, Vec3 direction) {
    float cosine = vec3_dot(direction, bsdf->frame.z) * bsdf->side;
    if (bsdf->model == &lambert_model) {
        return lambert_eval(*(const Vec3 *)bsdf->data, bsdf->lobes ? cosine : 0);
    }
    if (!(bsdf->lobes & LOBE_NON_DELTA) || cosine == 0) {
        return (BsdfValue){0};
    }
    return bsdf->model->eval(bsdf,
                             vec3(vec3_dot(direction, bsdf->frame.x), vec3_dot(direction, bsdf->frame.y), cosine));
}

bool bsdf_sample(const Bsdf *bsdf, Vec3 u, Transport transport, BsdfSample *sample) {
    if (!bsdf->lobes) {
        return false;
    }
    if (bsdf->model == &lambert_model) {
        *sample = lambert_sample(*(const Vec3 *)bsdf->data, u);
        sample->direction = to_world(bsdf, sample->direction);
        return true;
    }
    if (!bsdf->model->sample(bsdf, u, sample)) {
        return false;
    }
    sample->direction = to_world(bsdf, sample->direction);
    if (!(sample->lobes & LOBE_NON_DELTA)) {
        sample->direction = keep_side(bsdf, sample->direction, sample->lobes);
    }
    if (transport == TRANSPORT_PHOTON) {
        sample->weight *= square(sample->eta);
    }
    return true;
}

int bsdf_specular(const Bsdf *bsdf, BsdfSample lobes[2]) {
    int count = bsdf->lobes & LOBE_SPECULAR ? bsdf->model->specular(bsdf, lobes) : 0;
    for (int i = 0; i < count; i++) {
        lobes[i].direction = keep_side(bsdf, to_world(bsdf, lobes[i].direction), lobes[i].lobes);
    }
    return count;
}

void bsdf_lambertian(Vec3 normal, Vec3 reflectance, Bsdf *bsdf) {
    bsdf->frame = frame_about(normal);
    bsdf->view_local = bsdf->view_above = vec3(0, 0, 1);
    bsdf->geom_above = normal;
    bsdf->side = 1;
    bsdf->lobes = lambert_prepare(reflectance, bsdf->storage).lobes;
    bsdf->model = &lambert_model;
    bsdf->data = bsdf->storage;
    bsdf->interior = NULL;
}

Vec3 bsdf_albedo(const Bsdf *bsdf) {
    return bsdf->model->albedo(bsdf);
}
