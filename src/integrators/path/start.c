// Starts paths at the camera.
#include "integrators/path/tracer.h"
#include "math/warp.h"
#include "scene/media.h"

static Int starting_region(const Scene *scene, const Ray *ray, Mask active) {
    const CameraMedia *media = &scene->camera_media;
    Int region = isplat(media->at_center);
    if (media->minds_ocean || media->minds_solids) {
        FOR_LANES (i, active & vnot(is_zero3(sub3(ray->origin, media->center)))) {
            SingleRay one = ray_of_lane(ray, i);
            LANE(region, i) = scene_camera_region(scene, &one);
        }
    }
    return region;
}

static void start_packet(Tracer *tracer, const Pixel *pixels, Int sample, Mask active) {
    const Scene *scene = tracer->scene;
    Int x = GATHER(Int, i, pixels[LANE(sample, i)].x), y = GATHER(Int, i, pixels[LANE(sample, i)].y);
    Sampler sampler = sampler_start(tracer->plan, x, y);
    Float4 u = sampler_next(tracer->plan, &sampler, ALL_LANES);
    FilterSample filter = tracer->splats ? (FilterSample){{vx(u) - 0.5f, vy(u) - 0.5f}, splat(1)}
                                         : camera_sample_filter(scene->camera, vx(u), vy(u));
    Float2 raster = {to_float(x) + 0.5f + filter.offset.x, to_float(y) + 0.5f + filter.offset.y};
    CameraRay start =
        camera_ray(scene->camera, raster, warp_disk(vz(u), vw(u)), stream_float(&sampler.stream, ALL_LANES));
    start.ray.time = vmin(start.ray.time, scene->aggregate.shutter_close);
    Path path = {.ray = start.ray,
                 .throughput = splat3(start.weight),
                 .sampler = sampler,
                 .sample = sample,
                 .light = sample,
                 .logged = isplat(-1),
                 .region = starting_region(scene, &start.ray, active),
                 .width = start.width,
                 .spread = start.spread,
                 .roulette_scale = splat(1),
                 .notes_features = mask_if(tracer->wants_features)};
    path_keep(tracer, &(Packet){sample}, &path, active & (start.weight > 0));
    if (tracer->aovs && aovs_first_group(tracer->aovs) > 0) {
        aovs_add(tracer, &path, isplat(0), float3(start.weight, 0, 0), active);
    }
    Vec4 *filters = &tracer->wave->filters[LANE(sample, 0)];
    scatter_quads((void *const[LANES]){LANE_LIST(i, filters + i)}, 0,
                  (Float4){filter.offset.x, filter.offset.y, filter.weight});
}

void paths_start(Tracer *tracer, const Pixel *pixels, int count) {
    assert(count <= MOST_PIXELS);
    Wave *wave = tracer->wave;
    wave->keeps_rest = tracer->photons || tracer->scene->wavelengths;
    wave->keeps_marks = tracer->aovs || tracer->scene->minds_ray_kinds;
    if (tracer->aovs) {
        memset(wave->aovs, 0, (size_t)count * aovs_count(tracer->aovs) * sizeof(Vec4));
    }
    wave->rows_used = count;
    wave->unused.count = 0;
    memset(wave->light, 0, (size_t)count * LIGHT_LAYERS * sizeof(Vec3));
    memset(wave->features, 0, tracer->wants_features ? count * sizeof(Features) : 0);
    for (int first = 0; first < count; first += LANES) {
        Int sample = lane_numbers() + first;
        start_packet(tracer, pixels, imin(sample, count - 1), sample < count);
    }
}
