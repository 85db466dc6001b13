#include "integrators/path/scatter_log.h"

#include "integrators/path/tracer.h"

static const float LEAST_MATTE = 0.25f; // of a surface's reflectance

static void add_entries(const Tracer *tracer, Path *path, const Material *material, Float3 albedo, Float3 direction,
                        Float distance, Mask active) {
    ScatterLog *log = tracer->log;
    Float3 throughput = max3(mul3(path->throughput, albedo), 1e-20f);
    FOR_LANES (i, active) {
        if (log->count == MOST_FIRST_SCATTERS) {
            return;
        }
        int place = LANE(path->logged, i) = MOST_PIXELS + log->count;
        Vec3 *light = tracer->wave->light + (size_t)place * LIGHT_LAYERS;
        memset(light, 0, LIGHT_LAYERS * sizeof(Vec3));
        uint32_t pixel = LANE(path->sampler.pixel, i);
        log->entries[log->count++] =
            (FirstScatter){.light = light,
                           .throughput = lane3(throughput, i),
                           .direction = lane3(direction, i),
                           .sample_light = tracer->wave->light + (size_t)LANE(path->sample, i) * LIGHT_LAYERS,
                           .material = material,
                           .medium = scene_medium(tracer->scene, LANE(path->region, i)),
                           .pixel = {(int)(pixel & 0xffff), (int)(pixel >> 16)},
                           .distance = LANE(distance, i),
                           .width = LANE(path->width, i),
                           .spread = LANE(path->spread, i),
                           .depth = LANE(path->depth, i),
                           .boundary_count = LANE(path->boundary_count, i)};
    }
}

void scatter_log_surface(const Tracer *tracer, const Vertex *vertex, Mask active) {
    active &= (vertex->path->region > 0) | mask_if(tracer->log->wants_dry_surfaces);
    if (!vany(active)) {
        return;
    }
    Float3 albedo = bsdf_albedo(&vertex->bsdf);
    Float3 normal = bsdf_normal_above(&vertex->bsdf);
    Float3 off_highlight = normalize3(madd3(normal, 2.0f, vertex->surface->view));
    Mask is_matte = PI * sum3(bsdf_eval(&vertex->bsdf, off_highlight).value) >= LEAST_MATTE * sum3(albedo);
    const Material *material = appearance_of(surface_geometry(vertex->surface))->material;
    add_entries(tracer, vertex->path, material, albedo, normal, vertex->path->travelled, active & is_matte);
}

void scatter_log_medium(const Tracer *tracer, Path *path, Float3 transmittance, Mask active) {
    add_entries(tracer, path, NULL, max3(sub3(1.0f, transmittance), 1e-6f), path->ray.direction, path->ray.length,
                active);
}
