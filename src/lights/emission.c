// From points of charts to photons, and back.
#include "lights/chart.h"
#include "math/search.h"
#include "math/stream.h"
#include "math/warp.h"

enum { MOST_OPENINGS = 64 }; // along one ray

// A Chart for each lane.
typedef struct ChartLanes {
    Float3 center, axis;
    Float curvature, half_side, size, hollow;
    Int kind, first, count, sea_sun;
} ChartLanes;

static ALWAYS_INLINE ChartLanes chart_lanes(const Charts *charts, Int index) {
    const Chart *each[LANES] = {LANE_LIST(i, &charts->list.items[LANE(index, i) / 2])};
    Float4 sizes = GATHER4(i, &each[i]->curvature), numbers = GATHER4(i, &each[i]->kind);
    return (ChartLanes){GATHER3(i, &each[i]->center),
                        GATHER3(i, &each[i]->axis),
                        vx(sizes),
                        vy(sizes),
                        vz(sizes),
                        vw(sizes),
                        (Int)float_bits(vx(numbers)),
                        (Int)float_bits(vy(numbers)),
                        (Int)float_bits(vz(numbers)),
                        (Int)float_bits(vw(numbers))};
}

Int charts_find(const Charts *charts, Int source, Mask active) {
    const LightSet *lights = charts->lights;
    active &= source != (int)NO_SOURCE;
    Int area = source / 2 - (int32_t)lights->lamp_count;
    Int chart = iselect(source < 0, ~source, source / 2 + lights->infinite_count);
    FOR_LANES (i, active & (source >= 0) & (area >= 0)) {
        LANE(chart, i) = charts->of_areas[LANE(area, i)];
    }
    return iselect(active, 2 * chart, -1);
}

Mask charts_refract(const Charts *charts, Int chart) {
    return GATHER_MASK(i, charts->list.items[LANE(chart, i) / 2].sea_sun >= 0);
}

static LightSample sample_infinite(const Light *light, const SampleContext *context, Float2 u, Mask active) {
    Sun sun;
    if (!light_as_sun(light, &sun)) {
        return light_types[light->kind]->sample(light, context, u, active);
    }
    Frame frame = frame_about(splat3(sun.direction));
    Float3 direction = frame_to_world(&frame, warp_cone(splat(2 * square(sinf(sun.radius / 2))), u.x, u.y));
    return (LightSample){direction, splat3(sun.irradiance), splat(INFINITY), splat((1 + cosf(sun.radius)) / 2)};
}

static LightSample sample_geometry(const Charts *charts, const ChartLanes *chart, const SampleContext *context,
                                   Float3 u, Mask active) {
    Int index = isplat(0);
    Float probability = splat(0);
    FOR_LANES (i, active) {
        int32_t first = LANE(chart->first, i), last = first + LANE(chart->count, i) - 1;
        int32_t found = LANE(index, i) = SEARCH_LAST(k, first, last, charts->area_sums[k] <= LANE(vz(u), i));
        LANE(probability, i) = (found < last ? charts->area_sums[found + 1] : 1) - charts->area_sums[found];
    }
    const LightSet *lights = charts->lights;
    LightSample sample = area_sample(lights->areas, index, &lights->aggregate, context, (Float2){vx(u), vy(u)}, active);
    sample.pdf *= probability;
    sample.source += 2 * (index + (int32_t)lights->lamp_count);
    return sample;
}

// For the lanes whose lights have a place.
static void sample_placed(const Charts *charts, const ChartLanes *chart, const SampleContext *context, Float3 u,
                          Mask active, LightSample *sample) {
    Mask on_area = active & (chart->kind == (int)CHART_AREA), on_lamp = active & (chart->kind == (int)CHART_LAMP);
    if (vany(on_area)) {
        LightSample own = sample_geometry(charts, chart, context, u, on_area);
        *sample = light_sample_select(on_area, &own, sample);
    }
    if (vany(on_lamp)) {
        Int lamp = iselect(on_lamp, chart->first, 0);
        LightSample own = lamps_sample(charts->lights, lamp, context->position, (Float2){vx(u), vy(u)}, on_lamp);
        own.pdf *= vsquare(own.distance / (1 - LAMP_SHORTFALL));
        own.source = 2 * lamp;
        *sample = light_sample_select(on_lamp, &own, sample);
    }
}

// A confined sun shines anew from each opening that its ray crosses. One of them stands for all.
static Mask start_at_opening(const Aggregate *openings, Float u, Mask active, Emission *emission) {
    Ray ray = emission->ray;
    Float count = splat(0);
    Stream stream = {float_bits(u)};
    Mask goes_on = active;
    for (int i = 0; i < MOST_OPENINGS && vany(goes_on); i++) {
        Hit hit;
        ray = ray_where(goes_on, ray);
        goes_on &= aggregate_intersect(openings, &ray, &hit);
        ray.origin = ray_at(&ray, vselect(goes_on, hit.distance, 0));
        ray.origin = ray_at(&ray, 1e-4f * (largest3(abs3(ray.origin)) + vselect(goes_on, hit.distance, 0)));
        count += vselect(goes_on, 1, 0);
        Mask takes = goes_on & (stream_float(&stream, goes_on) * count < 1);
        emission->ray.origin = select3(takes, ray.origin, emission->ray.origin);
    }
    emission->power = mul3(emission->power, vselect(active, count, 1));
    emission->behind = vselect(active, 0, emission->behind);
    return active & (count == 0);
}

Mask charts_sample_emission(const Charts *charts, Int index, Float2 point, Float3 u, Float time, Mask active,
                            Emission *emission) {
    const LightSet *lights = charts->lights;
    ChartLanes chart = chart_lanes(charts, index);
    LightSample light = {0};
    SampleContext context = {chart.center, .time = time};
    Mask is_infinite = active & (chart.kind >= (int)CHART_SUN);
    FOR_DISTINCT (each, chart.first, is_infinite) {
        LightSample own =
            sample_infinite(lights->infinite[each.value].light, &context, (Float2){vx(u), vy(u)}, each.lanes);
        own.source = isplat(~each.value);
        light = light_sample_select(each.lanes, &own, &light);
    }
    Frame frame = frame_about(select3(chart.kind == (int)CHART_SKY, light.direction, chart.axis));
    Float x = point.x * chart.half_side, y = point.y * chart.half_side;
    Float rise = 0.5f * chart.curvature * (x * x + y * y);
    Float narrowing2 = 1 - 0.5f * chart.curvature * rise;
    Mask is_back = has_flag(index, 1);
    Float3 target = frame_to_world(&frame, float3(x * vsafe_sqrt(narrowing2), y * vsafe_sqrt(narrowing2),
                                                  vselect(is_back, 2 / chart.curvature - rise, rise)));
    context.position = add3(chart.center, target);
    active &= (narrowing2 > 0.5f) & vnot(is_back & is_infinite);
    sample_placed(charts, &chart, &context, u, active, &light);

    Float cosine = dot3(light.direction, sub3(frame.z, mul3(target, chart.curvature)));
    Ray back = {context.position, light.direction};
    Float near = splat(-INFINITY), far = light.distance;
    active &= ray_clip(&back, charts->reach, &near, &far) & (light.pdf > 0) & (cosine > 0) & is_lit3(light.radiance);
    *emission = (Emission){endless_ray(ray_at(&back, far), negate3(light.direction), time),
                           mul3(light.radiance, cosine * vsquare(chart.half_side) / light.pdf), light.distance - far,
                           vselect(chart.kind == (int)CHART_LAMP, LAMP_SHORTFALL * light.distance, 0), light.source};
    FOR_DISTINCT (each, chart.first, active & is_infinite) {
        const Aggregate *openings = lights->infinite[each.value].light->openings;
        active &= openings ? vnot(start_at_opening(openings, vz(u), each.lanes, emission)) : ALL_LANES;
    }
    return active;
}

// Where the ray from `from`, which is measured from the chart's centre, leaves the sphere. With k the curvature and z
// the axis, that is k |p|^2 = 2 p . z.
static Float2 point_on_chart(const ChartLanes *chart, Float3 from, Float3 direction, Mask *is_back) {
    Float k = chart->curvature;
    Float b = k * dot3(from, direction) - dot3(direction, chart->axis);
    Float c = k * dot3(from, from) - 2 * dot3(from, chart->axis);
    Float root = vsafe_sqrt(b * b - k * c);
    Float3 target = madd3(direction, vselect(b > 0, -c / (b + root), (root - b) / k), from);
    Frame frame = frame_about(chart->axis);
    Float x = dot3(target, frame.x), y = dot3(target, frame.y);
    Float height = k * dot3(target, chart->axis); // from 0 to 2
    *is_back = height > 1;
    Float scale = 1 / (vsqrt(0.5f + 0.5f * vabs(1 - height)) * chart->half_side);
    return (Float2){x * scale, y * scale};
}

EmissionPdf charts_pdf_emission(const Charts *charts, Int index, const Arrival *arrival, Mask active) {
    const LightSet *lights = charts->lights;
    ChartLanes chart = chart_lanes(charts, index);
    Float3 position = arrival->position;
    Float3 direction = select3(arrival->is_refracted, chart.axis, arrival->direction);
    FOR_DISTINCT (each, chart.sea_sun, active & arrival->is_refracted) { // as if the sea were flat
        RefractedSample flat = sea_sample_flat(lights->sea, each.value, position);
        position = select3(each.lanes, madd3(flat.direction, flat.distance, position), position);
    }
    Float3 from = sub3(position, chart.center);
    // Nearer than this, a light fills no more than half of all directions.
    Float distance2 = vsquare(arrival->distance) + chart.size * (INV_PI / 2);
    Mask is_placed = chart.kind < (int)CHART_SUN;
    Float spread = vselect(is_placed, 1 / (vsquare(chart.curvature) * distance2), 1);
    Float solid_angle = chart.size / vselect(is_placed, distance2, 1);
    Mask is_sky = active & (chart.kind == (int)CHART_SKY);
    FOR_DISTINCT (each, chart.first, is_sky) {
        const Light *sky = lights->infinite[each.value].light;
        Float pdf = light_types[sky->kind]->escape(sky, direction, &(SampleContext){chart.center}, each.lanes).pdf;
        solid_angle = vselect(each.lanes, 1 / pdf, solid_angle);
        active &= vnot(each.lanes) | (pdf > 0);
    }
    chart.axis = select3(is_sky, direction, chart.axis);
    Mask is_back;
    Float2 point = point_on_chart(&chart, from, negate3(direction), &is_back);
    Mask is_inside = (chart.hollow > 0) & (length3(sub3(from, mul3(chart.axis, 1 / chart.curvature))) < chart.hollow);
    active &= box_holds(charts->reach, position) & vnot(is_inside) & (vabs(point.x) < 1) & (vabs(point.y) < 1);
    Mask is_hittable = GATHER_MASK(i, charts->list.items[LANE(index, i) / 2].is_hittable) & vnot(arrival->is_refracted);
    return (EmissionPdf){(index & ~1) + one_where(is_back),
                         {vselect(active, point.x, 0), vselect(active, point.y, 0)},
                         vselect(active, spread / vsquare(chart.half_side), 0),
                         vselect(active & is_hittable, solid_angle, 0)};
}

Float charts_falloff(const Charts *charts, Int chart, const Arrival *arrival) {
    const LightSet *lights = charts->lights;
    Int lamp = chart / 2 - lights->infinite_count;
    Mask on_lamp = (lamp >= 0) & (lamp < (int32_t)lights->lamp_count);
    if (!vany(on_lamp)) {
        return splat(1);
    }
    Float falloff = lamps_falloff(lights, iselect(on_lamp, lamp, 0), arrival->position);
    return vselect(on_lamp, falloff * vsquare(arrival->distance), 1);
}
