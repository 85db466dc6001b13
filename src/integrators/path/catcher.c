// A shadow catcher's light, with the scene's shadows and without. Both come from the same samples, so their ratio is
// exactly 1 where nothing is in the way.
#include "integrators/path/tracer.h"

enum { LIGHT_SAMPLES = 4, MOST_OBSTACLES = 16 };

// A catcher's shadow on another is in the photograph already.
static Mask is_behind_catcher(Tracer *tracer, Ray ray, Mask active) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    Mask is_behind = NO_LANES;
    for (int obstacle = 0; obstacle < MOST_OBSTACLES && vany(active); obstacle++) {
        ray = ray_where(active, ray);
        Hit hit;
        active = aggregate_intersect_solids(aggregate, &ray, &hit);
        tracer->rays += count_lanes(active);
        is_behind |=
            GATHER_MASK(i, LANE(active, i) && appearance_of(aggregate_geometry(aggregate, LANE(hit.instance, i),
                                                                               LANE(hit.geometry, i)))
                                                      ->material->stands_for == STANDS_FOR_GROUND);
        active &= vnot(is_behind);
        Float past = hit.distance + 1e-5f * (hit.distance + largest3(abs3(ray.origin)));
        ray = (Ray){ray_at(&ray, past), ray.direction, ray.length - past, ray.time};
    }
    return is_behind;
}

static void add_sample(Tracer *tracer, const Vertex *vertex, Ray ray, Float3 light, Float3 visibility, Mask active) {
    light = mul3(mul3(light, vertex_eval(vertex, ray.direction).value), vertex->path->throughput);
    active &= vnot(is_zero3(light));
    aovs_add(tracer, vertex->path, isplat(AOV_LIT), mul3(light, visibility), active);
    aovs_add(tracer, vertex->path, isplat(AOV_OPEN), light,
             active & vnot(is_behind_catcher(tracer, ray, active & is_zero3(visibility))));
}

// The sea's own dimming and its caustics belong to the photograph too.
static void add_refracted(Tracer *tracer, const Vertex *vertex, Float4 u, Mask active) {
    const Scene *scene = tracer->scene;
    for (int sun = lights_refracted_count(scene->lights) - 1; sun >= 0; sun--) {
        RefractedSample sample = lights_sample_refracted(scene->lights, sun, &vertex->context,
                                                         &vertex->surface->footprint, splat(0), splat(0), u, active);
        Shadow shadow = shadow_from(scene, vertex, sample.direction, splat(INFINITY), active);
        Float3 visibility =
            shadow_visibility_refracted(scene, shadow, &sample, &vertex->path->sampler.stream, active, &tracer->rays);
        add_sample(tracer, vertex, shadow.ray, sample.irradiance, splat3(vselect(is_zero3(visibility), 0, 1)), active);
    }
}

void catcher_measure(Tracer *tracer, const Vertex *vertex) {
    const Scene *scene = tracer->scene;
    Path *path = vertex->path;
    Mask active = vertex->is_non_delta & has_flag(path->marks.flags, MARK_CAUGHT) & (path->non_delta_count == 0);
    if (!vany(active)) {
        return;
    }
    Float4 u = path_numbers(tracer, path, active);
    for (int i = 0; i < LIGHT_SAMPLES; i++) {
        LightSample light;
        Mask is_lit = lights_sample(scene->lights, &vertex->context,
                                    xyz(numbers_of_sample(u, (float)i, splat(LIGHT_SAMPLES))), active, &light);
        if (!vany(is_lit)) {
            continue;
        }
        Shadow shadow = shadow_from(scene, vertex, light.direction, light.distance, is_lit);
        Ray ray = shadow.ray;
        Mask casts =
            is_lit & vnot(has_flag(traits_of(scene->lights, light.source, is_lit).hidden, HIDDEN_FROM_SHADOWS));
        Float3 visibility =
            select3(casts, shadow_visibility(scene, &shadow, &path->sampler.stream, casts, &tracer->rays), 1.0f);
        add_sample(tracer, vertex, ray, mul3(light.radiance, 1 / (light.pdf * LIGHT_SAMPLES)), visibility, is_lit);
    }
    if (vany(active & vertex->context.gets_refracted)) {
        add_refracted(tracer, vertex, u, active & vertex->context.gets_refracted);
    }
}
