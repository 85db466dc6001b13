// shaderlang/values.h: what each operator computes, in lanes. Inline, so that the evaluator has no calls for the cheap
// ones.
//
// A scalar fills all components. Given operands within VALUE_LIMIT, each result is within it too.
#pragma once

#include "geometry/queries.h"
#include "math/fresnel.h"
#include "math/noise.h"
#include "math/spectrum.h"
#include "math/stream.h"
#include "shaderlang/filter.h"
#include "shaderlang/operators.h"
#include "shaderlang/picture.h"

typedef struct Operands {
    Float3 a, b, c, d, e;
    Mask active; // the others need not be worked out, but must be finite
    const Surface *surface;
    const Float3 *inputs;
    const void *data; // of the node
} Operands;

// What `op_input` has as its data.
typedef struct InputSlot {
    const char *name;
    int index;
    bool is_vector;
} InputSlot;

// What `op_attribute` has as its data.
typedef struct AttributeName {
    uint64_t key;
    const char *label;
} AttributeName;

#if LANES == 1
// For when the operator is not known beforehand.
Vec3 operator_value(Op op, const Operands *in);
#endif

static ALWAYS_INLINE Float limited(Float x) {
    return vclamp(x, -VALUE_LIMIT, VALUE_LIMIT);
}
static ALWAYS_INLINE Float3 limited3(Float3 v) {
    return clamp3(v, -VALUE_LIMIT, VALUE_LIMIT);
}
static ALWAYS_INLINE Float one_if(Mask mask) {
    return vselect(mask, 1, 0);
}

// For what may be NaN.
static ALWAYS_INLINE Float cleaned(Float x) {
    return vselect(vabs(x) >= 0, limited(x), 0);
}
static ALWAYS_INLINE Float3 cleaned3(Float3 v) {
    return MAP3(cleaned, v);
}

static ALWAYS_INLINE Float quotient(Float a, Float b) {
    return vselect(b != 0, limited(a / b), 0);
}

// A negative base has whole powers only.
static inline __attribute__((const)) Float real_power(Float base, Float power) {
    Float size = vselect(base == 0, one_if(power == 0), vmin(vpow(vabs(base), power), VALUE_LIMIT));
    Float sign = vselect(vfract(0.5f * power) == 0, 1, vselect(vfract(power) == 0, -1, 0));
    return vselect(base < 0, sign * size, size);
}

static inline Float3 hsv_from_rgb(Float3 rgb) {
    Float r = vx(rgb), g = vy(rgb), b = vz(rgb);
    Float value = largest3(rgb);
    Float chroma = value - smallest3(rgb);
    Float sixths =
        vselect(value == r, (g - b) / chroma, vselect(value == g, 2 + (b - r) / chroma, 4 + (r - g) / chroma));
    Mask is_grey = chroma < 1 / VALUE_LIMIT;
    return float3(vselect(is_grey, 0, vfract(sixths / 6)), vselect(is_grey, 0, chroma / value), value);
}

static ALWAYS_INLINE Float pure_hue(Float sixths) {
    return vsaturate(vabs(sixths - vselect(sixths >= 6, 6, 0) - 3) - 1);
}

static inline Float3 rgb_from_hsv(Float3 hsv) {
    Float3 sixths = add3(6 * vfract(vx(hsv)), vec3(0, 4, 2));
    return mul3(madd3(sub3(MAP3(pure_hue, sixths), 1.0f), vsaturate(vy(hsv)), 1.0f), vz(hsv));
}

// Exactly 0 for equal products, where a fused multiply and add would leave rounding for `normalize` to blow up.
static ALWAYS_INLINE Float exact_difference(Float first, Float second) {
    return vselect(first != second, first - second, 0);
}

static ALWAYS_INLINE Float3 exact_cross(Float3 a, Float3 b) {
    return float3(exact_difference(vy(a) * vz(b), vz(a) * vy(b)), exact_difference(vz(a) * vx(b), vx(a) * vz(b)),
                  exact_difference(vx(a) * vy(b), vy(a) * vx(b)));
}

static ALWAYS_INLINE Float3 further_input(const Float3 *inputs, const InputSlot *slot) {
    Float3 value = inputs ? inputs[slot->index] : ZERO3;
    return cleaned3(slot->is_vector ? value : splat3(vx(value)));
}

static ALWAYS_INLINE Float median_size(Float3 v) {
    v = abs3(v);
    return vmax(vmin(vx(v), vy(v)), vmin(vmax(vx(v), vy(v)), vz(v)));
}

// The footprint's width in a pattern's own space. An inactive lane's is so wide that its detail costs nothing.
static ALWAYS_INLINE Float pattern_width(const Operands *in, Float3 rate) {
    return vselect(in->active, vx(rate) * filter_width(in->surface), VALUE_LIMIT);
}

// The octaves of pbrt's textures are a constant.
static ALWAYS_INLINE int pbrt_octaves(const Operands *in) {
    Float octaves = vx(in->c);
    return (int)LANE(octaves, 0);
}

// Texels are fetched one lane at a time.
static inline Float3 picture_value(const PictureView *view, Float3 at, Float3 across, Float3 along, Mask active) {
    Unpacked points, acrosses, alongs;
    unpack3(at, &points);
    unpack3(limited3(across), &acrosses);
    unpack3(limited3(along), &alongs);
    FOR_LANES (i, active) {
        points.lanes[i] = picture_sample(view, points.lanes[i], acrosses.lanes[i], alongs.lanes[i]);
    }
    return cleaned3(pack3(&points));
}

static inline Float3 unit_tangent(const Surface *surface) {
    Float3 tangent, bitangent;
    surface_tangents(surface, &tangent, &bitangent);
    return select3(is_zero3(surface->normal), 0.0f, frame_along(surface->normal, tangent).x);
}

static inline Float3 blackbody_value(Float kelvin) {
    const Vec3 *colors = blackbody_colors();
    Float place = (BLACKBODY_COOLEST * BLACKBODY_STEPS) / vmax(kelvin, BLACKBODY_COOLEST);
    Int step = to_index(place, BLACKBODY_STEPS - 1);
    return lerp3(GATHER3(i, colors + LANE(step, i)), GATHER3(i, colors + LANE(step, i) + 1), place - to_float(step));
}

static inline Float ocean_value(const Geometry *const *ocean, Float3 point) {
    return *ocean ? cleaned(ocean_height_at(*ocean, clamp3(point, -1e9f, 1e9f))) : splat(0);
}

#define UNUSED __attribute__((unused))

// A Float3 from `in`.
#define VECTOR(name, ...)                                                                                              \
    static inline Float3 value_##name(UNUSED const Operands *in) {                                                     \
        return __VA_ARGS__;                                                                                            \
    }

// A Float from `in`.
#define SCALAR(name, ...) VECTOR(name, splat3(splat(__VA_ARGS__)))

// A Float from the Floats `a` to `e`, for each component.
#define EACH(name, ...)                                                                                                \
    static ALWAYS_INLINE Float each_##name(UNUSED Float a, UNUSED Float b, UNUSED Float c, UNUSED Float d,             \
                                           UNUSED Float e) {                                                           \
        return __VA_ARGS__;                                                                                            \
    }                                                                                                                  \
    VECTOR(name, (Float3){EACH_OF(name, vx), EACH_OF(name, vy), EACH_OF(name, vz)})
#define EACH_OF(name, part) each_##name(part(in->a), part(in->b), part(in->c), part(in->d), part(in->e))

// clang-format off
EACH(add, limited(a + b))
EACH(negate, -a)
EACH(subtract, limited(a - b))
EACH(multiply, limited(a * b))
EACH(multiply_add, limited(a * b + c))
EACH(divide, quotient(a, b))
EACH(min, vmin(a, b))
EACH(max, vmax(a, b))
EACH(sqrt, vsafe_sqrt(a))
EACH(pow, real_power(a, b))
EACH(abs, vabs(a))
EACH(floor, vfloor(a))
EACH(fract, vmin(vfract(a), ONE_BELOW))
EACH(mod, vclamp(a - b * vfloor(quotient(a, b)), vmin(b, 0), vmax(b, 0)))
EACH(exp, limited(vexp(a)))
EACH(log, vselect(a > 0, vlog(a), 0))
EACH(sin, vsin(a))
EACH(cos, vcos(a))
EACH(acos, vacos(a))
EACH(atan2, vatan2(a + 0.0f, b)) // the sum makes a negative zero positive
SCALAR(pi, PI)

EACH(mix, limited((1 - b) * a + b * c))
EACH(clamp, vclamp(a, b, c))
EACH(step, one_if(a >= b))
EACH(smoothstep, vselect(b == c, one_if(a >= b), vease((a - b) / (c - b))))
EACH(ease, vease((a - b) * c))
EACH(remap, limited(d + quotient(a - b, c - b) * (e - d)))
EACH(quantize, quotient(vfloor(a * b + 0.5f), b))

VECTOR(vec, float3(vx(in->a), vx(in->b), vx(in->c)))
SCALAR(x, vx(in->a))
SCALAR(y, vy(in->a))
SCALAR(z, vz(in->a))
VECTOR(zy, float3(vz(in->a), vy(in->a), 0))
VECTOR(xz, float3(vx(in->a), vz(in->a), 0))
SCALAR(dot, limited(dot3(in->a, in->b)))
VECTOR(cross, limited3(exact_cross(in->a, in->b)))
SCALAR(magnitude, limited(length3(in->a)))
SCALAR(distance, limited(length3(sub3(in->a, in->b))))
VECTOR(normalize, normalize3_or(in->a, ZERO3))
VECTOR(reflect, limited3(sub3(mul3(in->b, 2 * vx(value_dot(in))), in->a)))

EACH(less, one_if(a < b))
EACH(greater, one_if(a > b))
EACH(select, vselect(a != 0, b, c))

VECTOR(position, cleaned3(in->surface->position))
VECTOR(object_position, cleaned3(in->surface->object_position))
VECTOR(uv, float3(cleaned(in->surface->uv.x), cleaned(in->surface->uv.y), 0))
VECTOR(surf_norm, cleaned3(in->surface->normal))
VECTOR(geom_norm, cleaned3(in->surface->geom_normal))
VECTOR(view_dir, cleaned3(in->surface->view))
VECTOR(vertex_color, cleaned3(in->surface->color))
SCALAR(instance_random, in->surface->instance_random)
SCALAR(time, cleaned(in->surface->time))
SCALAR(footprint, cleaned(in->surface->footprint))
VECTOR(tangent, cleaned3(unit_tangent(in->surface)))
VECTOR(object_norm, cleaned3(surface_object_normal(in->surface)))
SCALAR(backfacing, one_if(dot3(in->surface->view, in->surface->geom_normal) < 0))
SCALAR(curvature, cleaned(surface_curvature(in->surface, in->active)))
SCALAR(ao, surface_openness(in->surface, vx(in->a), in->active))
SCALAR(ocean_height, ocean_value(in->data, in->a))
VECTOR(attribute, cleaned3(surface_attribute(in->surface, ((const AttributeName *)in->data)->key, in->a, in->active)))
VECTOR(model_color, splat3(0.8f))
SCALAR(model_roughness, 0.3f)
SCALAR(model_metalness, 0.0f)
VECTOR(constant, in->a)
VECTOR(input, further_input(in->inputs, in->data))

SCALAR(blur, limited(pattern_width(in, in->b)))
SCALAR(noise, noise_gradient(in->a, pattern_width(in, in->b)))
SCALAR(fbm, noise_fbm(in->a, vx(in->b), pattern_width(in, in->c)))
SCALAR(turbulence, noise_turbulence(in->a, vx(in->b), pattern_width(in, in->c)))
SCALAR(voronoi, noise_voronoi(in->a))
SCALAR(voronoi_edge, noise_voronoi_edge(in->a))
SCALAR(voronoi_cell, noise_voronoi_cell(in->a))
VECTOR(voronoi_site, limited3(noise_voronoi_site(in->a)))
SCALAR(voronoi_second, noise_voronoi_second(in->a))
SCALAR(checker, filter_checker(in->a, mul3(max3(abs3(in->b), abs3(in->c)), filter_width(in->surface))))
SCALAR(hash, to_unit(hash3(add3(in->a, 0.0f))))
SCALAR(pbrt_noise, noise_reference(in->a))
SCALAR(pbrt_fbm, limited(noise_reference_fbm(in->a, vx(in->b), pbrt_octaves(in), pattern_width(in, in->d) * PBRT_WIDTH_FRACTION)))
SCALAR(pbrt_turbulence, limited(noise_reference_turbulence(in->a, vx(in->b), pbrt_octaves(in), pattern_width(in, in->d) * PBRT_WIDTH_FRACTION)))
VECTOR(image, picture_value(in->data, in->a, mul3(in->b, filter_width(in->surface)), mul3(in->c, filter_width(in->surface)), in->active))

SCALAR(luminance, limited(luminance3(in->a)))
VECTOR(rgb_to_hsv, hsv_from_rgb(max3(in->a, 0.0f)))
VECTOR(hsv_to_rgb, rgb_from_hsv(in->a))
SCALAR(fresnel, vsaturate(fresnel_dielectric(vmin(vabs(vx(in->a)), 1), vmax(vx(in->b), 0))))
VECTOR(blackbody, blackbody_value(vx(in->a)))

VECTOR(plane_weights, filter_plane_weights(in->surface, in->b, in->c))
VECTOR(across, cleaned3(filter_across(in->surface)))
VECTOR(along, cleaned3(filter_along(in->surface, in->a)))
VECTOR(step_in_uv, cleaned3(filter_step_in_uv(in->surface, in->a)))
VECTOR(uv_step_in_object, cleaned3(madd3(in->surface->object_dpdu, vx(in->a), mul3(in->surface->object_dpdv, vy(in->a)))))
SCALAR(object_rate, cleaned(filter_object_rate(in->surface)))
VECTOR(uv_rate, cleaned3(filter_uv_rate(in->surface)))
SCALAR(median_size, median_size(in->a))
// clang-format on

#undef EACH_OF
#undef EACH
#undef SCALAR
#undef VECTOR
