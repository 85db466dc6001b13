// Scatters photons. A photon draws its direction as a camera path would, with the light as the view. It then takes its
// weight from the material as a camera path that came the other way sees it. So both ends agree on shading normals,
// refraction, programs that read `view_dir`, and plugins that are not reciprocal.
#include "integrators/photon/trace.h"

// A photon that can bring less than this fraction of its first power is ended at random.
static const float FAINT = 0.5f;
enum { LONG_PATH = 64 }; // past this, mirrors or a cloud that lose nothing must not hold it for ever

// Settles what depends on where the direct lanes first meet something. Returns the lanes that are still of use.
static Mask weigh_first_vertex(const Photons *photons, PhotonPath *path, Float3 position, Mask active) {
    Mask arrives = active & path->is_direct;
    if (!vany(arrives)) {
        return active;
    }
    Arrival arrival = {position, negate3(path->ray.direction), path->distance, path->is_refracted};
    PhotonSums sums = photon_sums_at_arrival(photons, path->chart, &arrival, arrives);
    path->sums.density = vselect(arrives, sums.density, path->sums.density);
    path->sums.paths = vselect(arrives, sums.paths, path->sums.paths);
    path->power =
        select3(arrives, mul3(path->power, charts_falloff(photons->charts, path->chart, &arrival)), path->power);
    path->first_power = vselect(arrives, largest3(path->power), path->first_power);
    return active & (path->sums.density > 0) & (path->first_power > 0);
}

// Roulette by what it can still bring: its power, and about the root of the weight of a merge on a matte surface.
static Mask survives(const Photons *photons, PhotonPath *path, Mask active) {
    float kernel = square(photons->on_surface.fixed + photons->on_surface.scale * photons->typical_width);
    Float count = path->sums.density * kernel;
    Float merge = PI * count * vmax(later_ratio(count), 1);
    Float use = vselect(path->sums.paths > 0, vmin(merge / vsqrt(path->sums.paths), 1), 1);
    Float probability =
        vmin(largest3(abs3(path->power)) / (path->first_power * FAINT) * vselect(path->is_direct, 1, use), 1);
    probability = vmin(probability, vselect(path->depth > (int)LONG_PATH, 1 - 4 / to_float(path->depth), 1));
    path->power = mul3(path->power, 1 / probability);
    return active & (stream_float(&path->stream, active) < probability) &
           (path->depth < photons->scene->settings.max_depth);
}

// `breadth` is 0 for a specular lobe. The lanes that `stay_direct` have entered the sea.
static void note_scatter(PhotonPath *path, Float breadth, float thinness, Mask is_specular, Mask stay_direct) {
    path->sums.paths += vselect(path->is_direct, vsquare(breadth), 0);
    path->sums.later += vselect(path->is_direct, 0, vsquare(breadth * thinness));
    path->is_refracted = path->is_direct = stay_direct;
    path->is_caustic &= is_specular;
    path->depth += 1;
    path->boundary_count = isplat(0);
}

void photon_scatter_in_medium(PhotonTracer *tracer, Packet *packet, PhotonPath *path, const Medium *medium) {
    Float3 position = ray_at(&path->ray, path->ray.length);
    path->distance += path->ray.length;
    Mask active = weigh_first_vertex(tracer->photons, path, position, packet->active & vnot(path->is_refracted));
    Float4 u = stream_float4(&path->stream, active);
    Ray arriving = endless_ray(position, path->ray.direction, path->ray.time);
    Float3 direction = medium_sample_phase(medium, &arriving, (Float2){vx(u), vy(u)}, &path->stream, active);
    Float3 value = medium_phase(medium, &arriving, direction, active);
    path->power = mul3(path->power, mul3(value, 1 / mean3(value)));
    note_scatter(path, lobe_breadth(value, splat(1)), photons_thinness(tracer->photons, medium), NO_LANES, NO_LANES);
    path->ray = endless_ray(position, direction, path->ray.time);
    photon_keep(tracer, packet, path, survives(tracer->photons, path, active));
}

// What the way back gives a photon.
typedef struct Adjoint {
    Float3 weight;
    Float breadth;
} Adjoint;

// Turns the vertex to face the direction of `lobe`.
static Adjoint look_back(const Material *material, Vertex *vertex, Surface *surface, const BsdfSample *lobe,
                         Mask active) {
    Bsdf *bsdf = &vertex->bsdf;
    Float3 to_light = surface->view;
    Float in = vabs(dot3(to_light, surface->geom_normal)), out = vabs(dot3(lobe->direction, surface->geom_normal));
    surface->view = select3(active, lobe->direction, to_light);
    material_shade(material, surface, active, bsdf);
    Mask is_specular = has_flag(lobe->lobes, LOBE_SPECULAR);
    Adjoint adjoint = {0};
    if (vany(active & vnot(is_specular))) {
        Float3 value = vertex_eval(vertex, to_light).value;
        adjoint = (Adjoint){mul3(value, out / (in * lobe->pdf)),
                            vselect(is_specular, 0, vertex_breadth(vertex, value, to_light))};
    }
    if (vany(active & is_specular)) { // the cosines are Veach's 1997 correction for shading normals
        SpecularLobes lobes = bsdf_specular(bsdf);
        Float3 fraction =
            select3(has_flag(lobe->lobes, LOBE_TRANSMIT), lobes.transmitted.weight, lobes.reflected.weight);
        Float3 normal = bsdf_normal_above(bsdf);
        Float bend = vabs(dot3(to_light, normal)) / vmax(vabs(dot3(surface->view, normal)), 1e-6f);
        Float cosines = vselect(has_flag(lobe->lobes, LOBE_TRANSMIT), bend, 1) * out / in;
        adjoint.weight = select3(is_specular, mul3(fraction, cosines / lobe->pdf), adjoint.weight);
    }
    return adjoint;
}

static void bounce(PhotonTracer *tracer, Packet *packet, PhotonPath path, const Material *material, Surface *surface,
                   Mask active) {
    const Photons *photons = tracer->photons;
    Float3 to_light = surface->view;
    Vertex vertex;
    vertex.medium = NULL;
    vertex.surface = surface;
    vertex.bsdf.prepared = NULL;
    material_shade(material, surface, active, &vertex.bsdf);
    BsdfSample lobe;
    active &= bsdf_sample(&vertex.bsdf, xyz(stream_float4(&path.stream, active)), TRANSPORT_PHOTON, &lobe);
    Mask transmits = has_flag(lobe.lobes, LOBE_TRANSMIT), is_specular = has_flag(lobe.lobes, LOBE_SPECULAR);
    Float3 side = surface_side(surface, transmits);
    active &= vnot(has_flag(lobe.lobes, LOBE_SUBSURFACE)) & (dot3(lobe.direction, side) > 0);
    if (!vany(active)) {
        return;
    }
    path.inner_reflections = iselect(is_inner_reflection(&vertex.bsdf, &lobe), path.inner_reflections + 1, 0);
    Adjoint adjoint = look_back(material, &vertex, surface, &lobe, active);
    surface->view = to_light;
    path.power = mul3(path.power, adjoint.weight);
    path.region = scene_region_beyond(photons->scene, surface, side, path.region, active);
    path.ray = surface_ray_from(surface, side, lobe.direction);
    Mask enters_sea = lights_refract_at(photons->scene->lights, surface_geometry(surface))
                          ? (path.depth == 0) & is_specular & transmits & charts_refract(photons->charts, path.chart)
                          : NO_LANES;
    note_scatter(&path, adjoint.breadth, 1, is_specular, enters_sea);
    photon_keep(tracer, packet, &path, survives(photons, &path, active));
}

// Sends on the paths for which the surface only parts two regions, and returns their lanes.
static Mask cross_interface(PhotonTracer *tracer, Packet *packet, PhotonPath *shared, Surface *surface) {
    const Scene *scene = tracer->photons->scene;
    Mask crosses = appearance_of(surface_geometry(surface))->hidden & HIDDEN_FROM_SHADOWS
                       ? packet->active
                       : surface_is_passed(scene, surface, shared->region,
                                           stream_float(&shared->stream, packet->active), packet->active);
    PhotonPath path = *shared;
    path.region = scene_region_beyond(scene, surface, path.ray.direction, path.region, crosses);
    path.ray = surface_ray(surface, path.ray.direction);
    path.boundary_count += 1;
    photon_keep(tracer, packet, &path, crosses & (path.boundary_count < (int)MOST_BOUNDARIES));
    return crosses;
}

// Neighbours in the lattice of starts get wavelengths far apart, by steps of the root of 2.
static void take_wavelength(const Photons *photons, PhotonPath *path, Mask active) {
    Float u = to_unit((Bits)path->number * 0x6a09e667U + photons->seed);
    Float3 weight = scene_choose_wavelength(photons->scene, u, active, &path->spectral_shift);
    path->power = mul3(path->power, weight);
}

// Returns the lanes that go on. Shadow rays answer for the light that they let through, and camera paths for all that
// has met a curve; see `merge_at_vertex`.
static Mask leave_to_other_strategies(PhotonPath *path, const Surface *surface, Mask active) {
    const Shader *shadow_alpha = appearance_of(surface_geometry(surface))->shadow_alpha;
    if (shadow_alpha) {
        active &=
            vnot(path->is_direct) | (stream_float(&path->stream, active) < mean3(shader_eval(shadow_alpha, surface)));
    }
    return surface_geometry(surface)->curves ? NO_LANES : active;
}

void photon_scatter_on_surface(PhotonTracer *tracer, Packet *packet, PhotonPath *path) {
    const Photons *photons = tracer->photons;
    Hit hit;
    ROWS_LOAD(tracer->rays.wave->hits, Hit, packet->rows, &hit);
    Surface surface;
    aggregate_surface_on_ray(&photons->scene->aggregate, &hit, &path->ray, &surface);
    surface.footprint = photons->typical_width * vselect(path->is_caustic, 0.5f, 3);
    surface.spectral_shift = path->spectral_shift;
    path->distance += hit.distance;
    Mask active = packet->active;
    bool casts_no_shadow = appearance_of(surface_geometry(&surface))->hidden & HIDDEN_FROM_SHADOWS;
    if (may_be_passed(surface_geometry(&surface)) && !casts_no_shadow) {
        active &= vnot(cross_interface(tracer, packet, path, &surface));
    }
    const Material *whole = appearance_of(surface_geometry(&surface))->material;
    if (whole->lobes & (LOBE_NON_DELTA | LOBE_SUBSURFACE)) {
        photon_deposit(tracer, tracer->surfaces, path, surface.position, surface_side(&surface, NO_LANES), path->power,
                       active & vnot(path->is_direct));
    }
    if (casts_no_shadow) {
        cross_interface(tracer, packet, path, &surface);
        return;
    }
    active &= takes_sea_photons(&surface) ? ALL_LANES : vnot(path->is_refracted);
    active = weigh_first_vertex(photons, path, surface.position,
                                active & (path->depth + 1 < photons->scene->settings.max_depth));
    active = leave_to_other_strategies(path, &surface, active);
    if (whole->dispersion != 0) {
        take_wavelength(photons, path, active & (path->spectral_shift == 0));
        surface.spectral_shift = path->spectral_shift;
    }
    face_true_surface(&surface, path->inner_reflections);
    MaterialChoice choice;
    material_choice_start(whole, stream_float(&path->stream, active), active, &choice);
    for (const Material *material; (material = material_choose(&choice, &surface));) {
        bounce(tracer, packet, *path, material, &surface, choice.lanes);
    }
}
