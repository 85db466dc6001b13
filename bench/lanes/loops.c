#include "loops.h"

#include "math/gather.h"

enum { BATCHES = POINTS / LANES };

static void make_surfaces(const Point *points, Surface *surfaces) {
    for (int batch = 0; batch < BATCHES; batch++, points += LANES) {
        Float3 normal = GATHER3(i, &points[i].normal);
        surfaces[batch] = (Surface){.position = GATHER3(i, &points[i].position),
                                    .geom_normal = normal,
                                    .normal = normal,
                                    .view = GATHER3(i, &points[i].view),
                                    .dpdu = GATHER3(i, &points[i].dpdu),
                                    .dpdv = GATHER3(i, &points[i].dpdv),
                                    .color = splat3(1),
                                    .uv = {GATHER(Float, i, points[i].uv[0]), GATHER(Float, i, points[i].uv[1])},
                                    .footprint = GATHER(Float, i, points[i].footprint)};
    }
}

double time_shader(const Shader *shader, const Point *points, Vec3 *values) {
    Surface surfaces[BATCHES];
    Float3 results[BATCHES];
    make_surfaces(points, surfaces);
    double nanoseconds = BEST_NANOSECONDS(i, BATCHES, shader_run(shader, &surfaces[i], NULL, ALL_LANES, &results[i]));
    for (int i = 0; i < POINTS; i++) {
        values[i] = lane3(results[i / LANES], i % LANES);
    }
    return nanoseconds;
}

static void bound_near(const Shader *shader, Float3 position) {
    volatile Box bound = shader_bound(shader, &(Box){position, add3(position, 0.2f)}, splat(0), ALL_LANES);
    (void)bound;
}

double time_bound(const Shader *shader, const Point *points) {
    Surface surfaces[BATCHES];
    make_surfaces(points, surfaces);
    return BEST_NANOSECONDS(i, BATCHES, bound_near(shader, surfaces[i].position));
}

static void shade_vertex(const Material *material, const Surface *surface, const Point *points, Bsdf *bsdf) {
    BsdfSample sample;
    material_shade(material, surface, ALL_LANES, bsdf);
    Float3 sum = bsdf_eval(bsdf, GATHER3(i, &points[i].light)).value;
    if (vany(bsdf_sample(bsdf, GATHER3(i, &points[i].u), TRANSPORT_CAMERA, &sample))) {
        sum = add3(sum, add3(sample.weight, sample.direction));
    }
    volatile Float3 kept = sum;
    (void)kept;
}

double time_vertex(const Material *material, const Point *points) {
    Surface surfaces[BATCHES];
    Bsdf bsdf = {0};
    make_surfaces(points, surfaces);
    return BEST_NANOSECONDS(i, BATCHES, shade_vertex(material, &surfaces[i], points + (size_t)i * LANES, &bsdf));
}
