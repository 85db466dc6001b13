// Lays a chart about each light.
#include "lights/chart.h"
#include "lights/sea_tables.h"

typedef struct Layout {
    Charts *charts;
    Vec3 focus;
    float span; // from the focus to the farthest point in reach
    Arena *arena;
} Layout;

// The sphere passes through the focus if it can. It must hold the light, so that each ray leaves it once.
static void add_about(const Layout *layout, Chart chart, Bounds light) {
    Vec3 to_light = bounds_center(light) - layout->focus;
    float distance = vec3_length_wide(to_light);
    float radius = maxf(maxf(distance, 2 * bounds_radius(light)), 1e-3f * layout->span);
    chart.axis = vec3_normalize_or(to_light, vec3(0, 1, 0));
    chart.center = layout->focus - chart.axis * (radius - distance);
    chart.curvature = 1 / radius;
    chart.half_side = minf((float)M_SQRT2 * radius, 4 * (layout->span + radius - distance));
    chart.sea_sun = -1;
    ARRAY_PUSH(layout->arena, &layout->charts->list, chart);
}

static void add_infinite(const Layout *layout, int index) {
    const LightSet *lights = layout->charts->lights;
    const Light *light = lights->infinite[index].light;
    Chart chart = {layout->focus,
                   vec3(0, 0, 1),
                   .half_side = layout->span,
                   .kind = CHART_SKY,
                   .first = index,
                   .sea_sun = -1,
                   .is_hittable = index < lights->visible_count};
    Sun sun;
    if (light_as_sun(light, &sun)) {
        chart.kind = CHART_SUN;
        chart.axis = sun.direction;
        chart.size = 4 * PI * square(sinf(sun.radius / 2));
        chart.half_side /= maxf(cosf(sun.radius), 0.25f);
    }
    for (int i = 0; i < lights_refracted_count(lights); i++) {
        chart.sea_sun = lights->sea->suns[i].light == light ? i : chart.sea_sun;
    }
    ARRAY_PUSH(layout->arena, &layout->charts->list, chart);
}

static Bounds bounds_in_motion(AreaLight light, const Aggregate *aggregate) {
    Bounds bounds = bounds_empty();
    for (int step = 0; step < (light.traits & AREA_MOVES ? MOTION_STEPS : 1); step++) {
        float time = lerp(aggregate->shutter_open, aggregate->shutter_close, (float)step / (MOTION_STEPS - 1));
        bounds = bounds_union(bounds, area_place(&light, aggregate, time));
    }
    return bounds;
}

// Returns how many area lights the geometry has.
static uint32_t add_geometry(const Layout *layout, uint32_t first) {
    Charts *charts = layout->charts;
    const AreaLight *areas = charts->lights->areas;
    uint32_t count = area_count(areas[first].geometry);
    Bounds bounds = bounds_empty();
    double total = 0;
    for (uint32_t i = first; i < first + count; i++) {
        bounds = bounds_union(bounds, bounds_in_motion(areas[i], &charts->lights->aggregate));
        total += areas[i].area;
    }
    double before = 0;
    for (uint32_t i = first; i < first + count; before += areas[i++].area) {
        charts->of_areas[i] = (int32_t)charts->list.count;
        charts->area_sums[i] = total > 0 ? (float)(before / total) : 0;
    }
    int32_t traits = areas[first].traits;
    add_about(layout,
              (Chart){.size = (float)total * (traits & AREA_SPHERE ? 0.25f : 0.5f),
                      .hollow = areas[first].radius,
                      .kind = CHART_AREA,
                      .first = (int32_t)first,
                      .count = (int32_t)count,
                      .is_hittable = !(traits & AREA_INVISIBLE)},
              bounds);
    return count;
}

const Charts *charts_create(const LightSet *lights, Vec3 focus, Bounds reach, Arena *arena) {
    Charts *charts = ARENA_NEW(arena, Charts);
    *charts = (Charts){lights, reach, .of_areas = ARENA_ARRAY(arena, int32_t, lights->area_count),
                       .area_sums = ARENA_ARRAY(arena, float, lights->area_count)};
    Layout layout = {charts, focus, vec3_length_wide(vec3_max(reach.high - focus, focus - reach.low)), arena};
    for (int i = 0; i < lights->infinite_count; i++) {
        add_infinite(&layout, i);
    }
    for (uint32_t i = 0; i < lights->lamp_count; i++) {
        add_about(&layout, (Chart){.kind = CHART_LAMP, .first = (int32_t)i},
                  bulb_light_bounds(&lights->lamps[i]->bulb).bounds);
    }
    for (uint32_t first = 0; first < lights->area_count;) {
        first += add_geometry(&layout, first);
    }
    return charts;
}

int charts_count(const Charts *charts) {
    return 2 * (int)charts->list.count;
}

bool charts_have_unhittable(const Charts *charts) {
    for (size_t i = 0; i < charts->list.count; i++) {
        if (!charts->list.items[i].is_hittable) {
            return true;
        }
    }
    return false;
}

int charts_find_refracted(const Charts *charts, int sun) {
    for (int i = 0; i < charts->lights->infinite_count; i++) {
        if (charts->list.items[i].sea_sun == sun) {
            return 2 * i;
        }
    }
    return -1;
}
