// Sums a pixel's probes up as a few points, one for each surface, so that no normal or colour is averaged across an
// edge.
#include "gbuffer/probe.h"

#include "materials/material.h"
#include "math/color.h"
#include "shaderlang/picture.h"

// Further places that vote on the coverage where there is an edge: one in each row and column of an 8 x 8 grid.
static const Vec2 VOTERS[] = {{0.5625f, 0.3125f}, {0.4375f, 0.6875f}, {0.8125f, 0.5625f}, {0.3125f, 0.1875f},
                              {0.1875f, 0.8125f}, {0.0625f, 0.4375f}, {0.6875f, 0.9375f}, {0.9375f, 0.0625f}};

static const float SAME_SURFACE_COSINE = 0.87f;
static const float SAME_SURFACE_STEP = 2; // in pixel widths

// In a pattern that is no bitmap, detail of about this many pixels is flattened, unless it stands out by so much.
static const float FLATTENED_PIXELS = 5, GRAIN = 0.08f, FEATURE = 0.18f;

typedef struct Cluster {
    Stop first;
    GuidePoint sum;
    int summed, votes;
} Cluster;

static uint32_t hash_way(const Probe *probe) {
    uint32_t hash = 0;
    for (int i = 0; i < probe->count; i++) {
        const Stop *stop = &probe->stops[i];
        if (stop->geometry) {
            hash = hash_pair(hash_pair(hash, 2 * stop->geometry->id + stop->transmitted), stop->hit.instance);
        }
    }
    return probe_end(probe)->geometry ? hash : 0;
}

static bool belongs(const Cluster *cluster, const Stop *stop, uint32_t way) {
    if (cluster->sum.object != way || !stop->geometry) {
        return cluster->sum.object == way;
    }
    float off_plane = fabsf(vec3_dot(stop->position - cluster->first.position, cluster->first.geom_normal));
    return vec3_dot(stop->normal, cluster->first.normal) > SAME_SURFACE_COSINE &&
           off_plane < SAME_SURFACE_STEP * stop->footprint + stop->offset;
}

static Vec3 filtered_albedo(const GuideGeometry *entry, Surface surface, Vec3 albedo) {
    Bsdf bsdf;
    surface.footprint *= entry->has_bitmaps ? 1 : FLATTENED_PIXELS;
    pictures_read_flat(true);
    material_bsdf(appearance_of(surface.geometry)->material, &surface, 0.5f, &bsdf);
    pictures_read_flat(false);
    Vec3 flat = vec3_max(bsdf_albedo(&bsdf), vec3_splat(0));
    float difference = vec3_largest(vec3_abs(vec3_sqrt(flat) - vec3_sqrt(vec3_abs(albedo))));
    return entry->has_bitmaps ? flat : vec3_lerp(flat, albedo, smoothstep(GRAIN, FEATURE, difference));
}

// In the world's units.
static Vec3 rest_position(const GuideTracer *tracer, const Stop *stop, const Surface *surface) {
    float scale = vec3_length(tracer->steady->instances[stop->hit.instance].to_world.x) *
                  tracer_geometry(tracer, stop)->rest_scale;
    Vec3 position = surface->object_position, corners[3];
    if (stop->geometry->rest) {
        mesh_corners(stop->geometry->rest, stop->hit.primitive, corners);
        position = corners[0] + stop->hit.u * (corners[1] - corners[0]) + stop->hit.v * (corners[2] - corners[0]);
    }
    return position * (scale > 0 ? scale : 1);
}

static float sunlit(const GuideTracer *tracer, const Stop *stop) {
    const Scene *scene = tracer->scene;
    if (!aggregate_is_under_field(tracer->steady, stop->position) ||
        !lights_refract_at(scene->lights, scene->aggregate.field_geometry)) {
        return 0;
    }
    Vec3 sun = lights_refracted_direction(scene->lights);
    Ray ray = endless_ray(stop->position + stop->geom_normal * maxf(stop->offset, stop->footprint), sun,
                          scene->aggregate.shutter_open);
    float cosine = vec3_dot(stop->normal, sun);
    return cosine > 0 && !aggregate_occluded_by_solids(tracer->steady, &ray) ? cosine : 0;
}

static void add_surface(const GuideTracer *tracer, const Stop *stop, Cluster *cluster) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    Surface surface;
    aggregate_surface_detail(aggregate, &stop->hit, stop->direction, tracer->scene->time, &surface);
    surface.footprint = stop->footprint;
    Bsdf bsdf;
    material_bsdf(appearance_of(stop->geometry)->material, &surface, 0.5f, &bsdf);
    Vec3 albedo = appearance_of(stop->geometry)->emitter && !appearance_of(stop->geometry)->material->needs_detail
                      ? vec3_splat(1)
                      : bsdf_albedo(&bsdf);

    GuidePoint *sum = &cluster->sum;
    sum->position += stop->position - tracer->origin;
    if (tracer->window.is_animation) {
        sum->carry += rest_position(tracer, stop, &surface) - stop->position;
    }
    sum->normal += stop->normal;
    sum->bumped += vec3_facing(bsdf.frame.z, stop->normal);
    sum->albedo += albedo;
    sum->depth += stop->depth;
    if (cluster->summed == 0) {
        sum->filtered = appearance_of(stop->geometry)->material->needs_detail
                            ? filtered_albedo(tracer_geometry(tracer, stop), surface, albedo)
                            : albedo;
        sum->sunlit = sunlit(tracer, stop);
    }
}

static void add_probe(const GuideTracer *tracer, const Probe *probe, Cluster *cluster) {
    const Stop *stop = probe_end(probe);
    GuidePoint *sum = &cluster->sum;
    if (stop->geometry) {
        add_surface(tracer, stop, cluster);
        sum->throughput += probe->throughput;
        sum->footprint += stop->footprint;
    } else {
        // The first ray's direction, so that paper carried by the sky is not bent by waves.
        const Stop *first = &probe->stops[0];
        sum->position += first->direction;
        sum->normal -= stop->direction;
        sum->bumped -= stop->direction;
        sum->albedo += 1;
        sum->filtered = vec3_splat(1);
        sum->throughput += 1;
        sum->footprint += stop->footprint;
    }
    sum->view -= stop->direction;
    cluster->summed++;
}

static Cluster *find_cluster(Cluster *clusters, int count, const Probe *probe) {
    uint32_t way = hash_way(probe);
    for (int i = 0; i < count; i++) {
        if (belongs(&clusters[i], probe_end(probe), way)) {
            return &clusters[i];
        }
    }
    return NULL;
}

static Cluster start_cluster(const GuideTracer *tracer, const Probe *probe) {
    Cluster cluster = {.first = *probe_end(probe)};
    cluster.sum.object = hash_way(probe);
    cluster.sum.material = tracer_geometry(tracer, &cluster.first)->material;
    cluster.sum.via = probe->count > 1 ? tracer_geometry(tracer, probe->stops)->material : GUIDE_BACKGROUND;
    return cluster;
}

static GuidePoint mean_point(const Cluster *cluster) {
    GuidePoint point = cluster->sum;
    float fraction = 1.0f / cluster->summed;
    point.view = vec3_normalize_or(point.view, -cluster->first.direction);
    point.normal = vec3_normalize_or(point.normal, point.view);
    point.bumped = vec3_normalize_or(point.bumped, point.normal);
    point.position *= fraction;
    point.carry *= fraction;
    point.albedo *= fraction;
    point.throughput *= fraction;
    point.depth *= fraction;
    point.footprint *= fraction;
    point.coverage = cluster->votes;
    return point;
}

// Keeps the clusters with the most votes.
static int choose_points(Cluster *clusters, int count, GuidePoint points[PIXEL_POINTS], Sighting *first) {
    int kept = 0;
    float votes = 0;
    for (; kept < MIN(count, PIXEL_POINTS); kept++) {
        Cluster *best = clusters;
        for (int k = 1; k < count; k++) {
            best = clusters[k].votes > best->votes ? &clusters[k] : best;
        }
        if (kept == PIXEL_POINTS - 1 && best->votes == 1) {
            break; // a sliver of a third surface is not worth its room in the file
        }
        if (kept == 0 && first) {
            *first = (Sighting){best->first.geometry, best->first.hit.instance};
        }
        points[kept] = mean_point(best);
        votes += best->votes;
        best->votes = 0;
    }
    for (int i = 0; i < kept; i++) {
        points[i].coverage /= votes;
    }
    return kept;
}

int guide_pixel_points(const GuideTracer *tracer, int x, int y, const Probe *const probes[PIXEL_PROBES], bool has_edge,
                       GuidePoint points[PIXEL_POINTS]) {
    Cluster clusters[PIXEL_PROBES + 1];
    int count = 0;
    for (int i = 0; i < PIXEL_PROBES; i++) {
        Cluster *cluster = find_cluster(clusters, count, probes[i]);
        if (!cluster) {
            cluster = &clusters[count++];
            *cluster = start_cluster(tracer, probes[i]);
        }
        add_probe(tracer, probes[i], cluster);
        cluster->votes++;
    }
    for (size_t i = 0; has_edge && i < COUNT_OF(VOTERS); i++) {
        Probe voter;
        Vec2 raster = {x + VOTERS[i].x, y + VOTERS[i].y};
        probe_trace(tracer, raster, false, &voter);
        Cluster *cluster = find_cluster(clusters, count, &voter);
        if (!cluster && count < PIXEL_POINTS) {
            probe_trace(tracer, raster, true, &voter);
            cluster = &clusters[count++];
            *cluster = start_cluster(tracer, &voter);
            add_probe(tracer, &voter, cluster);
        }
        if (cluster) {
            cluster->votes++;
        }
    }
    return choose_points(clusters, count, points,
                         tracer->sightings ? &tracer->sightings[(size_t)y * tracer->window.width + x] : NULL);
}
