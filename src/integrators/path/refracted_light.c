// Next-event estimation with the lights' refracted samples: at a path's vertices, and as shafts along the rays that the
// camera sees directly.
#include "integrators/path/tracer.h"

static void add_shadow(Tracer *tracer, Path *path, const RefractedSample *sample, Shadow shadow) {
    shadow.ray.length = sample->distance;
    shadow.radiance *= path->throughput * sample->irradiance;
    if (!vec3_is_zero(shadow.radiance)) {
        shadow.radiance *= shadow_visibility_in_air(tracer->scene, shadow.ray.origin, shadow.ray.time, sample,
                                                    &path->sampler.rng, &tracer->rays);
        shadows_add(tracer, shadow);
    }
}

void refracted_light_at_vertex(Tracer *tracer, const Vertex *vertex, Vec4 u) {
    const LightSet *lights = tracer->scene->lights;
    Path *path = vertex->path;
    for (int sun = lights_refracted_count(lights) - 1; sun >= 0; sun--) {
        RefractedSample sample = lights_sample_refracted(lights, sun, &vertex->context, vertex->on_surface, u);
        Shadow shadow = shadow_from(tracer->scene, vertex, sample.direction, INFINITY);
        shadow.radiance = vertex_eval(vertex, sample.direction).value;
        shadow.sum = vertex_layer(vertex, LAYER_CAUSTIC);
        add_shadow(tracer, path, &sample, shadow);
    }
}

void refracted_light_along_ray(Tracer *tracer, Path *path, Vec2 u) {
    const LightSet *lights = tracer->scene->lights;
    const Medium *medium = path->medium;
    Rng *rng = &path->sampler.rng;
    for (int sun = lights_refracted_count(lights) - 1; sun >= 0; sun--) {
        Ray to_point = path->ray;
        RefractedSample sample = lights_sample_shaft(lights, sun, &path->ray, medium, u, rng, &to_point.length);
        Vec3 position = ray_at(&to_point, to_point.length);
        Vec3 scattered = medium_at(medium, position, to_point.time).sigma_s *
                         phase_eval(&medium->phase, vec3_dot(to_point.direction, sample.direction));
        add_shadow(tracer, path, &sample,
                   (Shadow){
                       .ray = {position, sample.direction, .time = to_point.time},
                       .radiance = scattered * medium_transmittance(medium, &to_point, rng),
                       .sum = &path->sample->light[LAYER_INSCATTER],
                       .medium = medium,
                   });
    }
}
