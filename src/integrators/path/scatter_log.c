#include "integrators/path/scatter_log.h"

static const float LEAST_MATTE = 0.25f; // of a surface's reflectance

static Vec3 *add_entry(ScatterLog *log, const Path *path, const Material *material, Vec3 albedo, Vec3 direction,
                       float distance) {
    if (log->count == MOST_FIRST_SCATTERS) {
        return NULL;
    }
    FirstScatter *entry = &log->entries[log->count++];
    *entry = (FirstScatter){.throughput = vec3_max(path->throughput * albedo, vec3_splat(1e-20f)),
                            .direction = direction,
                            .sample = path->sample,
                            .material = material,
                            .medium = path->medium,
                            .pixel = path->pixel,
                            .distance = distance,
                            .width = path->width,
                            .spread = path->spread,
                            .depth = path->depth,
                            .boundary_count = path->boundary_count};
    return entry->light;
}

Vec3 *scatter_log_surface(ScatterLog *log, const Vertex *vertex) {
    if (!vertex->path->medium && !log->wants_dry_surfaces) {
        return NULL;
    }
    Vec3 albedo = bsdf_albedo(&vertex->bsdf);
    Vec3 normal = bsdf_normal_above(&vertex->bsdf);
    Vec3 off_highlight = vec3_normalize(2 * normal + vertex->surface.view);
    bool is_matte = PI * vec3_sum(bsdf_eval(&vertex->bsdf, off_highlight).value) >= LEAST_MATTE * vec3_sum(albedo);
    const Material *material = appearance_of(vertex->surface.geometry)->material;
    return is_matte ? add_entry(log, vertex->path, material, albedo, normal, vertex->path->travelled) : NULL;
}

Vec3 *scatter_log_medium(ScatterLog *log, const Path *path, Vec3 transmittance) {
    if (vec3_is_zero(path->medium->sigma_s) || !vec3_is_zero(path->medium->emission)) {
        return NULL;
    }
    return add_entry(log, path, NULL, vec3_max(1 - transmittance, vec3_splat(1e-6f)), path->ray.direction,
                     path->ray.length);
}
