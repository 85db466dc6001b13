// Makes vertices of what the paths have met.
#include "integrators/path/tracer.h"

// Textures seen after a non-delta bounce are filtered this much wider than the cone.
static const float INDIRECT_TEXTURE_BLUR = 6;
static const float SUNWARD_PROBABILITY = 0.15f, SUNWARD_BOUNCES = 4;

// In sunlit water, a direction near the sun's finds far more light at the next vertex than any other, so some are drawn
// about it (Buras and Mayer 2011). Each such choice raises the weight of the other paths, so the probabilities along a
// path must have a finite sum.
static void favour_sun(const Scene *scene, Vertex *vertex) {
    Mask pays = vertex->context.gets_refracted & mask_if(vertex->medium->phase.g > 0.5f);
    Float bounces = to_float(vertex->path->non_delta_count) / SUNWARD_BOUNCES;
    vertex->sun_probability = vselect(pays, SUNWARD_PROBABILITY / (1 + vsquare(bounces)), 0);
    vertex->sunward = vany(pays) ? lights_refracted_direction(scene->lights) : vec3(0, 0, 1);
}

static ALWAYS_INLINE Mask may_scatter(const Tracer *tracer, const Path *path) {
    return (path->depth < tracer->max_depth) &
           ((path->non_delta_count == 0) | mask_if(!tracer->scene->settings.simplified.is_direct));
}

// The vertex is at the end of the path's ray.
void shade_medium(Tracer *tracer, Vertex *vertex, const Medium *medium) {
    Path *path = vertex->path;
    path_advance(path, path->ray.length);
    path->is_inscatter |= path->non_delta_count == 0;
    vertex->medium = medium;
    vertex->is_non_delta = vertex->active = vertex->packet->active & may_scatter(tracer, path);
    path->depth += 1;
    tracer->cut_short += count_lanes(vertex->packet->active & vnot(vertex->active));
    // A similar medium would change what a limit on depth means, and the paths that photons weigh.
    if (medium->similar && tracer->max_depth == UNLIMITED_DEPTH && !tracer->photons) {
        path->region = iselect(path->non_delta_count >= medium->true_scatters, medium->similar->id, path->region);
    }
    vertex->context =
        lights_context(tracer->scene->lights, NULL, ray_at(&path->ray, path->ray.length), ZERO3, path->ray.time);
    favour_sun(tracer->scene, vertex);
    vertex_scatter(tracer, vertex, false);
}

void vertex_finish_surface(const Scene *scene, Vertex *vertex) {
    const Surface *surface = vertex->surface;
    const Bsdf *bsdf = &vertex->bsdf;
    vertex->medium = NULL;
    vertex->active = bsdf->lobes != 0;
    vertex->is_non_delta = has_flag(bsdf->lobes, LOBE_NON_DELTA);
    Float3 lit_side = mul3(bsdf->frame.z, vselect(has_flag(bsdf->lobes, LOBE_TRANSMIT), 0, bsdf->side));
    vertex->context =
        lights_context(scene->lights, surface_geometry(surface), surface->position, lit_side, surface->time);
}

static void note_features(const Tracer *tracer, const Vertex *vertex, Mask active) {
    Path *path = vertex->path;
    active &= path->notes_features & (path->non_delta_count == 0) &
              ((vertex->bsdf.lobes & ~LOBE_TRANSMIT) != (int)LOBE_SPECULAR);
    if (!vany(active)) {
        return;
    }
    Unpacked albedos, normals;
    unpack3(bsdf_albedo(&vertex->bsdf), &albedos);
    unpack3(bsdf_normal_above(&vertex->bsdf), &normals);
    Float clearness = vsaturate(mean3(path->throughput) * path->roulette_scale);
    FOR_LANES (i, active) {
        Features *features = &tracer->wave->features[LANE(path->sample, i)];
        *features = (Features){albedos.lanes[i], normals.lanes[i], LANE(clearness, i), features->depth};
    }
    path->notes_features &= vnot(active);
}

// Sends on the paths for which the surface only parts two regions, or is hidden, and returns their lanes. What casts no
// shadow still `glows`.
static Mask cross_interface(const Tracer *tracer, const Vertex *vertex, Surface *surface, Mask *glows) {
    Mask active = vertex->packet->active;
    Float u = stream_float(&vertex->path->sampler.stream, active);
    Path path = *vertex->path;
    Mask crosses = surface_is_passed(tracer->scene, surface, path.region, u, active) |
                   (active & (path.depth == 0) & surface_is_unseen(surface));
    unsigned hidden = appearance_of(surface_geometry(surface))->hidden;
    Mask is_reflection = hidden > HIDDEN_FROM_BEHIND && tracer->wave->keeps_marks
                             ? stream_float(&vertex->path->sampler.stream, active) < mean3(marks_reflection(&path))
                             : NO_LANES;
    path.sampler = vertex->path->sampler;
    crosses |= active & is_reflection & mask_if(hidden & HIDDEN_FROM_REFLECTIONS);
    *glows = active & vnot(crosses);
    crosses |= active & vnot(is_reflection) & (path.depth > 0) & mask_if(hidden & HIDDEN_FROM_SHADOWS);
    path.region = scene_region_beyond(tracer->scene, surface, path.ray.direction, path.region, crosses);
    path.ray = surface_ray(surface, path.ray.direction);
    path.boundary_count += 1;
    path_keep(tracer, vertex->packet, &path, crosses & (path.boundary_count < (int)MOST_BOUNDARIES));
    return crosses;
}

// Each of a mix's materials makes a vertex of its own lanes.
static void shade_materials(Tracer *tracer, Vertex *vertex, const Material *whole, Mask active, bool from_camera) {
    const Surface *surface = vertex->surface;
    Path *shared = vertex->path;
    Path own;
    MaterialChoice choice;
    material_choice_start(whole, whole->mix_depth > 0 ? stream_float(&shared->sampler.stream, active) : splat(0),
                          active, &choice);
    for (const Material *material; (material = material_choose(&choice, surface));) {
        vertex->path = vany(choice.left) ? memcpy(&own, shared, sizeof own) : shared;
        material_shade(material, surface, choice.lanes, &vertex->bsdf);
        vertex_finish_surface(tracer->scene, vertex);
        if (tracer->wants_features) {
            note_features(tracer, vertex, choice.lanes);
        }
        if (tracer->log) {
            scatter_log_surface(tracer, vertex, vertex->is_non_delta & (shared->non_delta_count == 0));
        }
        vertex_scatter(tracer, vertex, from_camera);
    }
}

void shade_surface(Tracer *tracer, Vertex *vertex, bool from_camera) {
    Path *path = vertex->path;
    Hit hit;
    ROWS_LOAD(tracer->wave->hits, Hit, vertex->packet->rows, &hit);
    Surface surface;
    aggregate_surface_on_ray(&tracer->scene->aggregate, &hit, &path->ray, &surface);
    vertex->surface = &surface;
    path_advance(path, hit.distance);
    surface.footprint = path->width * vselect(path->non_delta_count > 0, INDIRECT_TEXTURE_BLUR, 0.5f);

    const Appearance *appearance = appearance_of(surface_geometry(&surface));
    Mask active = vertex->packet->active;
    surface.spectral_shift = path->spectral_shift;
    Mask glows = active;
    Mask stops = may_be_passed(surface_geometry(&surface)) || appearance->hidden
                     ? active & vnot(cross_interface(tracer, vertex, &surface, &glows))
                     : active;
    if (tracer->wants_features) {
        FOR_LANES (i, stops & (path->depth == 0)) {
            tracer->wave->features[LANE(path->sample, i)].depth = LANE(path->travelled, i);
        }
    }
    if (tracer->aovs) {
        Mask met = stops;
        stops = aovs_meet(tracer, path, appearance->material, stops);
        glows &= stops | vnot(met);
    }
    if (appearance->emitter) { // but not in a hole
        emission_at_surface(tracer, path, &surface,
                            appearance->material->is_interface && !appearance->hidden ? active : glows);
    }
    if (tracer->scene->settings.simplified.occlusion.rays > 0) {
        add_occlusion(tracer, path, &surface, stops);
        return;
    }
    stops &= may_scatter(tracer, path);
    path->depth += 1;
    if (appearance->material->dispersion != 0) {
        Mask is_white = stops & (path->spectral_shift == 0);
        Float u = vx(path_numbers(tracer, path, is_white));
        path->throughput =
            mul3(path->throughput, scene_choose_wavelength(tracer->scene, u, is_white, &path->spectral_shift));
        surface.spectral_shift = path->spectral_shift;
    }
    face_true_surface(&surface, path->inner_reflections);
    shade_materials(tracer, vertex, appearance->material, stops, from_camera);
}
