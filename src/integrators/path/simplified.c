// What pbrt's simpler integrators do in place of the path tracer's own stages.
#include "integrators/path/tracer.h"
#include "math/warp.h"

Mask vertex_sample_evenly(const Vertex *vertex, Float2 u, BsdfSample *sample) {
    const Bsdf *bsdf = &vertex->bsdf;
    Float sides = vselect(has_flag(bsdf->lobes, LOBE_TRANSMIT), 2, 1), cosine = 1 - sides * u.x;
    Float3 direction = frame_to_world(&bsdf->frame, warp_direction(cosine * bsdf->side, u.y));
    *sample = (BsdfSample){direction, mul3(bsdf_eval(bsdf, direction).value, 2 * PI * sides), 1 / (2 * PI * sides),
                           splat(1), iselect(cosine < 0, LOBE_NON_DELTA | LOBE_TRANSMIT, LOBE_NON_DELTA)};
    return vertex->is_non_delta;
}

void add_occlusion(Tracer *tracer, Path *path, const Surface *surface, Mask active) {
    const Simplified *simplified = &tracer->scene->settings.simplified;
    Frame frame = frame_about(surface_side(surface, NO_LANES));
    Float open = splat(0);
    for (int i = 0; i < simplified->occlusion.rays; i++) {
        Float4 u = path_numbers(tracer, path, active);
        Float3 local = simplified->is_uniform ? warp_direction(1 - vx(u), vy(u)) : warp_cosine(vx(u), vy(u));
        Ray ray = surface_ray_from(surface, frame.z, frame_to_world(&frame, local));
        ray.length = vselect(active, simplified->occlusion.reach, 0);
        open += vselect(aggregate_occluded(&tracer->scene->aggregate, &ray), 0,
                        simplified->is_uniform ? 2 * vz(local) : splat(1));
        tracer->rays += count_lanes(active);
    }
    add_light(tracer, path->sample, isplat(LAYER_DIRECT),
              mul3(path->throughput, open * (simplified->occlusion.scale / (float)simplified->occlusion.rays)), active);
}
