// The depth map for drop shadows: the models that are in view, as a key light above the camera sees them.
#include "gbuffer/probe.h"

#include <stdlib.h>

enum { MOST_LAYERS = 24, MOST_WITNESSES = 20000, MOST_SIDE = 2048 };

static const float STRAY_FRACTION = 0.01f; // of the models' pixels, at each side: far ones must not stretch the map
static const float MARGIN = 0.5f;          // of the map's width, for what is hidden or out of the picture

// The axis nearest to the top of the picture; or, for a camera that looks steeply down, to the floor's normal.
static Vec3 guess_up(const Guides *guides) {
    const float floor_weight = 0.9f;
    size_t area = (size_t)guides->width * guides->height;
    size_t stride = area / MOST_WITNESSES | 1;
    Vec3 normals = {0};
    float count = 0;
    for (size_t i = 0; i < area; i += stride) {
        const GuidePoint *point = &guides->points[i];
        if (strcmp(guides->materials[point->material].group, "wall") == 0) {
            normals += point->normal;
            count++;
        }
    }
    Vec3 up = guides->camera.y + floor_weight * normals / maxf(count, 1);
    Vec3 size = vec3_abs(up);
    return vec3_normalize(vec3_select(size == vec3_largest(size), up, vec3_splat(0)));
}

// Nearly overhead, so that a shadow lies at its model's feet.
static Vec3 light_travel(const Guides *guides) {
    const Frame *camera = &guides->camera;
    Vec3 up = guess_up(guides);
    return -vec3_normalize(up + 0.3f * camera->x + 0.15f * camera->z);
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static Bounds visible_models(const Guides *guides, const Frame *frame, Arena *scratch) {
    size_t area = (size_t)guides->width * guides->height;
    size_t stride = area / MOST_WITNESSES | 1;
    Bounds bounds = bounds_empty();
    float *places = ARENA_ARRAY(scratch, float, area / stride + 1);
    for (int axis = 0; axis < 3; axis++) {
        size_t count = 0;
        for (size_t i = 0; i < area; i += stride) {
            if (strcmp(guides->materials[guides->points[i].material].group, "model") == 0) {
                places[count++] = frame_to_local(frame, guides->points[i].position)[axis];
            }
        }
        if (count > 0) {
            qsort(places, count, sizeof(float), compare_floats);
            size_t strays = STRAY_FRACTION * count;
            bounds.low[axis] = places[strays];
            bounds.high[axis] = places[count - 1 - strays];
        }
    }
    return bounds;
}

// Passes through ceilings to the first model, then on to the wall that its shadow falls on. Returns the model's size.
static float trace_texel(const GuideTracer *tracer, ShadowMap *map, int x, int y) {
    const Aggregate *aggregate = tracer->steady;
    size_t texel = (size_t)y * map->side + x;
    Vec3 start = tracer->origin + map->corner + frame_to_world(&map->frame, vec3(x + 0.5f, y + 0.5f, 0) * map->texel);
    map->model[texel] = -1;
    map->stopper[texel] = INFINITY;
    float depth = 0;
    float radius = 0;
    for (int i = 0; i < MOST_LAYERS; i++) {
        Ray ray = {start + map->frame.z * depth, map->frame.z, INFINITY, tracer->scene->time};
        Hit hit;
        if (!aggregate_intersect_solids(aggregate, &ray, &hit)) {
            break;
        }
        depth += hit.distance;
        const GuideGeometry *geometry = &tracer->geometries[hit.instance][hit.geometry];
        if (geometry->is_wall && map->model[texel] >= 0) {
            map->stopper[texel] = depth;
            break;
        }
        map->under[texel] = geometry->is_model ? depth : map->under[texel];
        if (geometry->is_model && map->model[texel] < 0) {
            map->model[texel] = depth;
            radius = geometry->radius * vec3_length(aggregate->instances[hit.instance].to_world.x);
        }
        depth += 0.1f * map->texel;
    }
    return radius;
}

// The median over the texels that show a model.
static float typical_radius(float *radii, size_t count) {
    size_t stride = count / MOST_WITNESSES | 1;
    size_t kept = 0;
    for (size_t i = 0; i < count; i += stride) {
        if (radii[i] > 0) {
            radii[kept++] = radii[i];
        }
    }
    qsort(radii, kept, sizeof(float), compare_floats);
    return radii[kept / 2];
}

void guide_trace_shadow_map(const GuideTracer *tracer, Guides *guides, Arena *arena, Arena *scratch) {
    const Guides *framing = tracer->window.whole ? tracer->window.whole : guides;
    const View *view = &tracer->scene->settings.view;
    Frame frame = frame_along(light_travel(framing), guides->camera.x);
    Bounds bounds = visible_models(framing, &frame, scratch);
    float width = vec3_largest(bounds.high - bounds.low);
    if (bounds_is_empty(bounds) || !(width > 0)) {
        return;
    }
    Vec3 corner = bounds_center(bounds) - (0.5f + MARGIN) * width;
    int side = MIN((int)ceilf(sqrtf((float)view->width * (float)view->height)), MOST_SIDE);
    size_t area = (size_t)side * side;
    ShadowMap *map = &guides->shadow_map;
    *map = (ShadowMap){
        .side = side,
        .frame = frame,
        .corner = frame_to_world(&frame, corner),
        .texel = (1 + 2 * MARGIN) * width / side,
        .model = ARENA_ARRAY(arena, float, area),
        .under = ARENA_ARRAY(arena, float, area),
        .stopper = ARENA_ARRAY(arena, float, area),
    };
    float *radii = ARENA_ARRAY(scratch, float, area);
#pragma omp parallel for schedule(dynamic, 8)
    for (int y = 0; y < side; y++) {
        geometry_prepare_thread();
        for (int x = 0; x < side; x++) {
            radii[(size_t)y * side + x] = trace_texel(tracer, map, x, y);
        }
    }
    map->radius = minf(typical_radius(radii, area), width / 2);
}
