// Chooses a path's way on from a vertex.
#include "base/limits.h"
#include "integrators/path/tracer.h"

static const float BROADEST_HIGHLIGHT = 0.5f; // as a density

enum { LONG_PATH = 1024, LONG_STRAY = 16 };

static ALWAYS_INLINE void note_non_delta_bounce(Path *path, const SampleContext *from, Float pdf, Mask active) {
    path->non_delta_count += one_where(active);
    path->from = *from;
    path->scatter_pdf = vselect(active, pdf, path->scatter_pdf);
    path->specular_count = iselect(active, 0, path->specular_count);
    path->boundary_count = isplat(0);
    path->is_refracted = NO_LANES;
    path->spread = vmax(vselect(active, NON_DELTA_SPREAD / vsqrt(vmax(pdf, 0.1f)), 0), path->spread);
}

static void note_specular_bounce(const Tracer *tracer, Path *path, const Surface *surface, const BsdfSample *lobe,
                                 Mask active) {
    const LightSet *lights = tracer->scene->lights;
    SampleContext from = lights_context(lights, NULL, path->ray.origin, ZERO3, surface->time);
    path->is_refracted = active & has_flag(lobe->lobes, LOBE_TRANSMIT) & vnot(from.gets_refracted) &
                         mask_if(lights_refract_at(lights, surface_geometry(surface)));
    path->from.position = select3(active, from.position, path->from.position);
    path->from.normal = select3(active, 0.0f, path->from.normal);
    path->from.time = surface->time;
    path->from.is_sheltered = (active & from.is_sheltered) | (vnot(active) & path->from.is_sheltered);
    path->specular_count += one_where(active);
    path->boundary_count = isplat(0);
}

// Where nothing absorbs, throughput never falls, so roulette must end paths by their length. Surviving each step d past
// d0 with probability 1 - k / d, a path reaches d with about (d0 / d)^k: the mean length is finite if k > 1, and
// weights grow only slowly. A thick cloud needs its long paths. One that has strayed from all geometry, in a fog
// without end, seldom comes back.
static Float long_path_survival(const Scene *scene, const Path *path) {
    Mask strays = (path->depth > (int)LONG_STRAY) & (path->region > 0) & mask_if(!scene->aggregate.field_geometry) &
                  vnot(box_holds(scene->aggregate.bounds, path->ray.origin));
    Float k = vselect(path->depth > (int)LONG_PATH, 2, vselect(strays, 1.5f, 0));
    return 1 - k / to_float(iclamp(path->depth, 1, LIMIT_PATH_DEPTH));
}

// Russian roulette. The first bounce is always followed. Sparing paths until they are half as strong gives about a
// quarter less noise in the same time.
static ALWAYS_INLINE Mask survives(const Tracer *tracer, Path *path, Float u) {
    Float size = largest3(abs3(path->throughput)) * path->roulette_scale * 2;
    Float probability = vselect(path->depth > 1, vmin(size, 1), 1);
    if (tracer->max_depth == UNLIMITED_DEPTH && vany(path->depth > (int)LONG_STRAY)) {
        probability = vmin(probability, long_path_survival(tracer->scene, path));
    }
    path->throughput = mul3(path->throughput, 1 / probability);
    return u < probability;
}

// Light that is found from here on goes to the vertex's entry in the log, if it has one.
static ALWAYS_INLINE void follow_log(Path *path, Mask active) {
    path->light = iselect(active & (path->logged >= 0), path->logged, path->light);
    path->logged = isplat(-1);
}

// Sends the path on by a lobe of the surface. The lobe decides the side, and not its direction: near the outline of a
// coarse smooth mesh the two disagree, and ending those paths would darken it.
static ALWAYS_INLINE Mask leave_surface(const Scene *scene, Path *path, const Surface *surface, const BsdfSample *lobe,
                                        Mask active) {
    Float3 side = surface_side(surface, has_flag(lobe->lobes, LOBE_TRANSMIT));
    Mask is_specular = has_flag(lobe->lobes, LOBE_SPECULAR);
    path->ray = scattered_ray(scene, surface, side, lobe->direction, active & vnot(is_specular));
    path->roulette_scale *= vsquare(lobe->eta);
    Mask stays = has_flag(lobe->lobes, LOBE_SUBSURFACE);
    path->region =
        iselect(stays, path->region, scene_region_beyond(scene, surface, side, path->region, active & vnot(stays)));
    return active & (is_specular | surface_allows(surface, side, lobe->direction));
}

static Mask sample_phase(const Tracer *tracer, const Vertex *vertex, Float4 u) {
    Path *path = vertex->path;
    Float3 axis = select3(vz(u) < vertex->sun_probability, vertex->sunward, path->ray.direction);
    Float3 direction =
        medium_sample_phase(vertex->medium, &(Ray){vertex->context.position, axis, .time = path->ray.time},
                            (Float2){vx(u), vy(u)}, &path->sampler.stream, vertex->active);
    BsdfValue scatter = vertex_eval(vertex, direction);
    if (tracer->photons) {
        merges_note_bounce(tracer, vertex, scatter.value, direction, ALL_LANES);
    }
    if (tracer->wave->keeps_marks) {
        path->marks = marks_after(vertex, direction, NO_LANES, NO_LANES);
    }
    Float3 weight = mul3(scatter.value, 1 / scatter.pdf);
    path->throughput = mul3(path->throughput, weight);
    path->roulette_scale /= vmax(mean3(weight), 0.05f); // a sunward path is faint, but will find much light
    path->ray = endless_ray(vertex->context.position, direction, path->ray.time);
    note_non_delta_bounce(path, &vertex->context, scatter.pdf, ALL_LANES);
    follow_log(path, ALL_LANES);
    return vertex->active;
}

static ALWAYS_INLINE Mask sample_surface(Tracer *tracer, const Vertex *vertex, Float4 u) {
    Path *path = vertex->path;
    BsdfSample lobe;
    Mask active = vertex->active & (tracer->scene->settings.simplified.is_uniform
                                        ? vertex_sample_evenly(vertex, (Float2){vx(u), vy(u)}, &lobe)
                                        : bsdf_sample(&vertex->bsdf, xyz(u), TRANSPORT_CAMERA, &lobe));
    if (tracer->photons) {
        merges_note_bounce(tracer, vertex, mul3(lobe.weight, lobe.pdf), lobe.direction,
                           has_flag(lobe.lobes, LOBE_NON_DELTA));
    }
    if (tracer->wave->keeps_marks) { // light that goes beneath is marked where it comes out
        Mask stays = has_flag(lobe.lobes, LOBE_SUBSURFACE);
        Marks marks = marks_after(vertex, lobe.direction, vnot(has_flag(lobe.lobes, LOBE_NON_DELTA)),
                                  has_flag(lobe.lobes, LOBE_TRANSMIT));
        path->marks = (Marks){marks.diffuse, iselect(stays, path->marks.flags, marks.flags)};
    }
    active = leave_surface(tracer->scene, path, vertex->surface, &lobe, active);
    path->throughput = mul3(path->throughput, lobe.weight);
    path->inner_reflections = iselect(is_inner_reflection(&vertex->bsdf, &lobe), path->inner_reflections + 1, 0);
    Mask goes_beneath = active & has_flag(lobe.lobes, LOBE_SUBSURFACE);
    if (vany(goes_beneath)) {
        vertex_go_beneath(tracer, vertex, goes_beneath);
    }
    Mask is_specular = has_flag(lobe.lobes, LOBE_SPECULAR);
    note_non_delta_bounce(path, &vertex->context, lobe.pdf, vnot(is_specular));
    if (vany(active & is_specular)) {
        note_specular_bounce(tracer, path, vertex->surface, &lobe, active & is_specular);
    }
    follow_log(path, vnot(is_specular) & (lobe.pdf < BROADEST_HIGHLIGHT));
    return active & vnot(goes_beneath);
}

static ALWAYS_INLINE void go_on(Tracer *tracer, Vertex *vertex, Float4 u) {
    Mask goes_on = vertex->medium ? sample_phase(tracer, vertex, u) : sample_surface(tracer, vertex, u);
    goes_on &= survives(tracer, vertex->path, vw(u));
    path_keep(tracer, vertex->packet, vertex->path, goes_on);
}

// Starts all but one of each first vertex's branches, and leaves that to the path itself. Their directions step along
// Roberts' R2 sequence, and they then take other sets of numbers.
static void branch_out(Tracer *tracer, Vertex *vertex, Float4 u, Mask active) {
    const int sets_apart = SAMPLER_SETS / MOST_BRANCHES;
    float count = (float)tracer->branches;
    Path *path = vertex->path;
    Packet *own = vertex->packet;
    Mask all = vertex->active;
    path->throughput = mul3(path->throughput, vselect(active, 1 / count, 1));
    // Where the light from beyond is noisy enough to branch for, it is also worth following twice as far.
    path->roulette_scale *= vselect(active, 2 * count, 1);
    for (int i = 1; i < tracer->branches; i++) {
        Path branch = *path;
        branch.sampler = sampler_branch(&path->sampler, active);
        branch.sampler.next_set += i * sets_apart;
        Packet packet = wave_claim(tracer->wave, active);
        vertex->packet = &packet;
        vertex->path = &branch;
        vertex->active = active;
        go_on(tracer, vertex,
              (Float4){vfract(vx(u) + (float)i * 0.7548777f), vfract(vy(u) + (float)i * 0.5698403f),
                       vfract(vz(u) + (float)i / count), vfract(vw(u) + (float)i * 0.618034f)});
        rows_append(&tracer->wave->unused, packet.rows, packet.ends);
    }
    vertex->packet = own;
    vertex->path = path;
    vertex->active = all;
}

void vertex_sample_bsdf(Tracer *tracer, Vertex *vertex) {
    Path *path = vertex->path;
    Float4 u = path_numbers(tracer, path, vertex->active);
    Mask is_first = vertex->active & vertex->is_non_delta & (path->non_delta_count == 0);
    if (tracer->branches == 0) {
        vertex->active &= vnot(is_first);
    }
    // In air a sample costs so little that more passes, with their better spread, do as well.
    is_first &= path->region > 0;
    if (tracer->branches > 1 && vany(is_first) && wave_room(tracer->wave) >= MOST_PIXELS + MOST_BRANCHES * LANES) {
        branch_out(tracer, vertex, u, is_first); // it leaves room for the forks
    }
    go_on(tracer, vertex, u);
}

static void follow_lobe(Tracer *tracer, Packet *packet, Path path, const Surface *surface, const BsdfSample *lobe,
                        Mask active) {
    path.throughput = mul3(path.throughput, div3(lobe->weight, vsquare(lobe->eta)));
    path.marks.flags = iselect(has_flag(lobe->lobes, LOBE_TRANSMIT), AOV_TRANSMISSION, AOV_GLOSSY) | (int)MARK_STRAYED;
    leave_surface(tracer->scene, &path, surface, lobe, active);
    note_specular_bounce(tracer, &path, surface, lobe, active);
    path_keep(tracer, packet, &path, active);
}

void vertex_fork(Tracer *tracer, Vertex *vertex) {
    const Geometry *geometry = surface_geometry(vertex->surface);
    Mask forks = vertex->bsdf.lobes == (LOBE_SPECULAR | LOBE_TRANSMIT);
    const Appearance *appearance = appearance_of(geometry);
    if (!vany(forks) || tracer->scene->settings.simplified.is_uniform ||
        !(appearance_is_boundary(appearance) || appearance->holds_medium || geometry->kind == GEOMETRY_HEIGHT_FIELD)) {
        return;
    }
    vertex->active &= vnot(forks);
    SpecularLobes lobes = bsdf_specular(&vertex->bsdf);
    Mask transmits = forks & (lobes.transmitted.lobes != 0);
    Mask reflects = forks & (lobes.reflected.lobes != 0);
    Path branch = *vertex->path;
    branch.sampler = sampler_branch(&vertex->path->sampler, forks);
    branch.notes_features &= vnot(transmits);
    Packet packet = wave_claim(tracer->wave, reflects);
    follow_lobe(tracer, &packet, branch, vertex->surface, &lobes.reflected, reflects);
    follow_lobe(tracer, vertex->packet, *vertex->path, vertex->surface, &lobes.transmitted, transmits);
}
