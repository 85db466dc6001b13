// The volumetric path tracer: starts paths at the camera, and takes groups of them through the stages.
#include "integrators/path/tracer.h"
#include "math/warp.h"
#include "scene/media.h"

// A path branches only before its first non-delta vertex, and those that are past it go first. So no more than this
// many are alive at once.
enum { MOST_PATHS = 8 * GROUP };

typedef struct PathStack {
    Path *paths[MOST_PATHS];
    int count;
} PathStack;

typedef struct Wave {
    Path room[MOST_PATHS];
    PathStack unused, fresh, scattered;
    Vertex vertices[2 * GROUP]; // of the group's paths, then of their branches
} Wave;

static void push(PathStack *stack, Path *path) {
    stack->paths[stack->count++] = path;
}
static Path *pop(PathStack *stack) {
    return stack->paths[--stack->count];
}

// Without a branch, because whether a path goes on is a matter of chance.
static void put_back(Wave *wave, Path *path, bool goes_on) {
    PathStack *const stacks[] = {&wave->unused, &wave->unused, &wave->fresh, &wave->scattered};
    push(stacks[2 * goes_on + (path->non_delta_count > 0)], path);
}

static void start_path(const Tracer *tracer, const SamplePlan *plan, Pixel pixel, FilmSample *sample, Path *path) {
    const Scene *scene = tracer->scene;
    path->sampler = sampler_start(plan, pixel.x, pixel.y);
    Vec4 u = sampler_set(&path->sampler, 0);
    FilterSample filter = tracer->splats ? (FilterSample){{u[0] - 0.5f, u[1] - 0.5f}, 1}
                                         : camera_sample_filter(scene->camera, u[0], u[1]);
    Vec2 raster = {(float)pixel.x + 0.5f + filter.offset.x, (float)pixel.y + 0.5f + filter.offset.y};
    CameraRay start = camera_ray(scene->camera, raster, warp_disk(u[2], u[3]), rng_float(&path->sampler.rng));
    // Member by member: zeroing the whole of either struct first would cost as much as the rest of this.
    path->ray = start.ray;
    path->ray.time = minf(start.ray.time, scene->aggregate.shutter_close);
    path->throughput = vec3_splat(1);
    path->pixel = pixel;
    path->sample = sample;
    path->light = sample->light;
    path->medium = scene_camera_medium(scene, &path->ray);
    path->width = start.width;
    path->spread = start.spread;
    path->travelled = 0;
    path->roulette_scale = 1;
    path->depth = path->non_delta_count = path->boundary_count = path->specular_count = 0;
    path->inner_reflections = 0;
    path->next_set = 1;
    path->is_inscatter = false;
    path->notes_features = tracer->wants_features;
    for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
        sample->light[layer] = vec3_splat(0);
    }
    sample->albedo = sample->normal = vec3_splat(0);
    sample->depth = 0;
    sample->weight = filter.weight;
    sample->offset = filter.offset;
}

// Sets each ray's length, and the surface of its vertex.
static void find_surfaces(Tracer *tracer, Path *const *group, int count, bool from_camera, Vertex *vertices) {
    const Aggregate *aggregate = &tracer->scene->aggregate;
    const Ray *rays[GROUP] = {0};
    Hit hits[GROUP];
    for (int i = 0; i < count; i++) {
        rays[i] = &group[i]->ray;
    }
    aggregate_intersect_many(aggregate, rays, count, from_camera, hits);
    tracer->rays += count;
    for (int i = 0; i < count; i++) {
        group[i]->ray.length = hits[i].distance;
        if (hits[i].distance < INFINITY) {
            aggregate_surface_on_ray(aggregate, &hits[i], rays[i], &vertices[i].surface);
        }
    }
}

// Lists the vertices of the branches, and returns their number.
static int split_paths(Tracer *tracer, Wave *wave, Path *const *group, int count, Vertex **reached) {
    int branch_count = 0;
    for (int i = 0; i < count; i++) {
        if (group[i]->medium && group[i]->non_delta_count == 0) {
            Path *branch = pop(&wave->unused);
            reached[branch_count] = &wave->vertices[GROUP + branch_count];
            if (path_split(tracer, group[i], branch, reached[branch_count])) {
                branch_count++;
            } else {
                push(&wave->unused, branch);
            }
        }
    }
    return branch_count;
}

static void advance_group(Tracer *tracer, Wave *wave, Path *const *group, int count, bool from_camera) {
    find_surfaces(tracer, group, count, from_camera, wave->vertices);
    Vertex *reached[2 * GROUP];
    int reached_count = tracer->scene->has_media ? split_paths(tracer, wave, group, count, reached) : 0;
    for (int i = 0; i < count; i++) {
        HitOutcome outcome = path_shade_hit(tracer, group[i], &wave->vertices[i]);
        if (outcome == HIT_VERTEX) {
            reached[reached_count++] = &wave->vertices[i];
        } else {
            put_back(wave, group[i], outcome == HIT_BOUNDARY);
        }
    }
    Vertex *non_delta[2 * GROUP + 1];
    int non_delta_count = 0;
    for (int i = 0; i < reached_count; i++) {
        non_delta[non_delta_count] = reached[i];
        non_delta_count += reached[i]->is_non_delta;
    }
    vertices_next_event(tracer, non_delta, non_delta_count);
    for (int i = 0; i < reached_count; i++) {
        if (from_camera && vertex_forks(reached[i])) {
            Path *branch = pop(&wave->unused);
            bool branch_goes_on;
            put_back(wave, reached[i]->path, vertex_fork(tracer, reached[i], branch, &branch_goes_on));
            put_back(wave, branch, branch_goes_on);
        } else {
            put_back(wave, reached[i]->path, vertex_sample_bsdf(tracer, reached[i]));
        }
    }
    shadows_flush(tracer);
}

static void advance_waiting(Tracer *tracer, Wave *wave) {
    Path *group[GROUP];
    int count = 0;
    while (count < GROUP && wave->scattered.count + wave->fresh.count > 0) {
        group[count++] = pop(wave->scattered.count > 0 ? &wave->scattered : &wave->fresh);
    }
    advance_group(tracer, wave, group, count, false);
}

void path_trace(Tracer *tracer, const SamplePlan *plan, const Pixel *pixels, int count, FilmSample *samples) {
    Wave wave;
    wave.unused.count = wave.fresh.count = wave.scattered.count = 0;
    for (int i = MOST_PATHS - 1; i >= 0; i--) {
        push(&wave.unused, &wave.room[i]);
    }
    for (int first = 0; first < count; first += GROUP) {
        Path *group[GROUP];
        int size = MIN(count - first, GROUP);
        for (int i = 0; i < size; i++) {
            group[i] = pop(&wave.unused);
            start_path(tracer, plan, pixels[first + i], &samples[first + i], group[i]);
        }
        tracer->shadow_rng = rng_seeded(rng_bits(&group[0]->sampler.rng), 2);
        advance_group(tracer, &wave, group, size, true);
        int may_wait = first + GROUP < count ? GROUP - 1 : 0;
        while (wave.fresh.count + wave.scattered.count > may_wait) {
            advance_waiting(tracer, &wave);
        }
    }

    // One sample that overflowed would spoil its pixel for good.
    for (int i = 0; i < count; i++) {
        Vec3 *light = samples[i].light;
        if (!vec3_is_finite(light[0] + light[1] + light[2] + light[3])) {
            memset(light, 0, sizeof samples[i].light);
            tracer->dropped++;
        }
    }
}
