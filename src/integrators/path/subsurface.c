// Takes paths through a material's interior, and on from where they come out.
#include "integrators/path/tracer.h"
#include "integrators/path/walk.h"

// Returns the lanes that came out.
static Mask take_walks(Tracer *tracer, const Vertex *vertex, Mask active, Walk walks[LANES]) {
    Path *path = vertex->path;
    const Interior *interior = bsdf_interior(&vertex->bsdf);
    Bits seed = stream_bits(&path->sampler.stream, active);
    Int came_out = isplat(0);
    FOR_LANES (i, active) {
        Medium medium = {.phase = {PHASE_HG, LANE(interior->g, i)},
                         .sigma_a = lane3(interior->sigma_a, i),
                         .sigma_s = lane3(interior->sigma_s, i)};
        walks[i] = (Walk){ray_of_lane(&path->ray, i), lane3(path->throughput, i), medium,
                          appearance_of(surface_geometry(vertex->surface))->material, LANE(seed, i)};
        LANE(came_out, i) = walk_beneath(&tracer->scene->aggregate, &walks[i], &tracer->rays);
    }
    return came_out != 0;
}

// Light comes out as from a white diffuse surface.
static void come_out(Tracer *tracer, Packet *packet, Path path, const Hit *hit, Mask active) {
    Surface surface;
    aggregate_surface_on_ray(&tracer->scene->aggregate, hit, &path.ray, &surface);
    surface.footprint = path.width;
    surface.view = facing3(surface.normal, facing3(surface.geom_normal, path.ray.direction));
    Vertex exit = {packet, &path, .surface = &surface};
    bsdf_lambertian(surface.view, splat3(1.0f), active, &exit.bsdf);
    vertex_finish_surface(tracer->scene, &exit);
    vertex_scatter(tracer, &exit, false);
}

void vertex_go_beneath(Tracer *tracer, const Vertex *vertex, Mask active) {
    Walk walks[LANES] = {0};
    active = take_walks(tracer, vertex, active, walks);
    if (!vany(active)) {
        return;
    }
    Path path = *vertex->path;
    path.ray.origin = GATHER3(i, &walks[i].ray.origin);
    path.ray.direction = GATHER3(i, &walks[i].ray.direction);
    path.throughput = GATHER3(i, &walks[i].throughput);
    path.logged = isplat(-1);
    path.merges = (CameraSums){path.merges.kernel}; // no photon comes this way
    Hit all;
    rows_load(&all, sizeof all, (const void *const[LANES]){LANE_LIST(i, &walks[i].hit)});
    all = hit_filled(&all, active);
    FOR_DISTINCT (group, hit_group(&tracer->scene->aggregate, &all), active) {
        Hit hit = hit_filled(&all, group.lanes);
        come_out(tracer, vertex->packet, path, &hit, group.lanes);
    }
}
