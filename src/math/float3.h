// math/float3.h: vectors and colours in lanes. With one lane a Float3 is a Vec3, a Float2 a Vec2 and a Float4 a Vec4.
//
// The macros take a Float3, a Vec3, a Float or a plain number for any vector, as in `mul3(throughput, 0.5f)`.
#pragma once

#include "math/color.h"
#include "math/lanes_math.h"

#if LANES == 1
typedef Vec2 Float2;
typedef Vec3 Float3;
typedef Vec4 Float4;
typedef Vec4 __attribute__((may_alias)) AnyFloat4;
#define vx(...) ((__VA_ARGS__)[0])
#define vy(...) ((__VA_ARGS__)[1])
#define vz(...) ((__VA_ARGS__)[2])
#define vw(...) ((__VA_ARGS__)[3])
#define splat3(...) _Generic((__VA_ARGS__), Float3 : float3_itself, default : vec3_splat)(__VA_ARGS__)
#define BY_COMPONENT(operator, a, b) (a) operator(b)
#else
typedef struct Float2 {
    Float x, y;
} Float2;
typedef struct Float3 {
    Float x, y, z;
} Float3;
typedef struct __attribute__((may_alias)) Float4 {
    Float x, y, z, w;
} Float4, AnyFloat4;
#define vx(...) ((__VA_ARGS__).x)
#define vy(...) ((__VA_ARGS__).y)
#define vz(...) ((__VA_ARGS__).z)
#define vw(...) ((__VA_ARGS__).w)
// clang-format off
#define BY_COMPONENT(operator, a, b) (Float3){(a).x operator (b).x, (a).y operator (b).y, (a).z operator (b).z}
// clang-format on

static ALWAYS_INLINE Float3 float3_of_vec3(Vec3 v) {
    return (Float3){splat(v[0]), splat(v[1]), splat(v[2])};
}
static ALWAYS_INLINE Float3 float3_of_float(Float x) {
    return (Float3){x, x, x};
}
static ALWAYS_INLINE Float3 float3_of_number(float x) {
    return float3_of_float(splat(x));
}

#ifdef __clang__
// Its _Generic takes any two vectors of four floats for one type.
#define OVERLOAD(Type, result)                                                                                         \
    static ALWAYS_INLINE __attribute__((overloadable)) Float3 splat3(Type v) {                                         \
        return result;                                                                                                 \
    }
OVERLOAD(Float3, v)
OVERLOAD(Vec3, float3_of_vec3(v))
OVERLOAD(Float, float3_of_float(v))
OVERLOAD(float, float3_of_number(v))
#else
// clang-format off
#define splat3(...) \
    _Generic((__VA_ARGS__), Float3: float3_itself, Vec3: float3_of_vec3, Float: float3_of_float, default: float3_of_number)(__VA_ARGS__)
// clang-format on
#endif
#endif

#define float3(x, y, z) ((Float3){splat(x), splat(y), splat(z)})
#define ZERO3 ((Float3){0})
#define add3(a, b) float3_add(splat3(a), splat3(b))
#define sub3(a, b) float3_subtract(splat3(a), splat3(b))
#define mul3(a, b) float3_multiply(splat3(a), splat3(b))
#define div3(a, b) float3_divide(splat3(a), splat3(b))
#define madd3(a, b, c) float3_add(mul3(a, b), splat3(c)) // a b + c
#define min3(a, b) float3_min(splat3(a), splat3(b))
#define max3(a, b) float3_max(splat3(a), splat3(b))
#define clamp3(v, low, high) float3_min(max3(v, low), splat3(high))
#define lerp3(a, b, t) float3_lerp(splat3(a), splat3(b), splat3(t))
#define select3(mask, yes, no) float3_select(mask, splat3(yes), splat3(no))
#define dot3(a, b) sum3(mul3(a, b))
#define cross3(a, b) float3_cross(splat3(a), splat3(b))

// A Float3 of a function of each component.
#define MAP3(function, v) ((Float3){function(vx(v)), function(vy(v)), function(vz(v))})

static ALWAYS_INLINE Float3 float3_itself(Float3 v) {
    return v;
}
static ALWAYS_INLINE Float3 float3_add(Float3 a, Float3 b) {
    return BY_COMPONENT(+, a, b);
}
static ALWAYS_INLINE Float3 float3_subtract(Float3 a, Float3 b) {
    return BY_COMPONENT(-, a, b);
}
static ALWAYS_INLINE Float3 float3_multiply(Float3 a, Float3 b) {
    return BY_COMPONENT(*, a, b);
}
static ALWAYS_INLINE Float3 float3_divide(Float3 a, Float3 b) {
    return BY_COMPONENT(/, a, b);
}

#if LANES == 1
#define float3_min vec3_min
#define float3_max vec3_max
#define float3_cross vec3_cross
#define abs3 vec3_abs
#define sqrt3 vec3_sqrt
#define exp3 vec3_exp

static ALWAYS_INLINE Float3 float3_select(Mask mask, Float3 yes, Float3 no) {
    return mask ? yes : no;
}
static ALWAYS_INLINE Float3 xyz(Float4 v) {
    return v;
}
#else
static ALWAYS_INLINE Float3 float3_min(Float3 a, Float3 b) {
    return (Float3){vmin(a.x, b.x), vmin(a.y, b.y), vmin(a.z, b.z)};
}
static ALWAYS_INLINE Float3 float3_max(Float3 a, Float3 b) {
    return (Float3){vmax(a.x, b.x), vmax(a.y, b.y), vmax(a.z, b.z)};
}
static ALWAYS_INLINE Float3 float3_cross(Float3 a, Float3 b) {
    return (Float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static ALWAYS_INLINE Float3 abs3(Float3 v) {
    return MAP3(vabs, v);
}
static ALWAYS_INLINE Float3 sqrt3(Float3 v) {
    return MAP3(vsqrt, v);
}
static inline Float3 exp3(Float3 v) {
    return MAP3(vexp, v);
}
static ALWAYS_INLINE Float3 float3_select(Mask mask, Float3 yes, Float3 no) {
    return (Float3){vselect(mask, yes.x, no.x), vselect(mask, yes.y, no.y), vselect(mask, yes.z, no.z)};
}
static ALWAYS_INLINE Float3 xyz(Float4 v) {
    return (Float3){v.x, v.y, v.z};
}
#endif

#define lane3(v, i) vec3(LANE(vx(v), i), LANE(vy(v), i), LANE(vz(v), i))

static ALWAYS_INLINE Float3 negate3(Float3 v) {
    return mul3(v, -1.0f);
}
static ALWAYS_INLINE Float3 float3_lerp(Float3 a, Float3 b, Float3 t) {
    return madd3(t, sub3(b, a), a);
}
static ALWAYS_INLINE Float sum3(Float3 v) {
    return vx(v) + vy(v) + vz(v);
}
static ALWAYS_INLINE Float mean3(Float3 v) {
    return sum3(v) * (1.0f / 3);
}
static ALWAYS_INLINE Float largest3(Float3 v) {
    return vmax(vmax(vx(v), vy(v)), vz(v));
}
static ALWAYS_INLINE Float smallest3(Float3 v) {
    return vmin(vmin(vx(v), vy(v)), vz(v));
}
static ALWAYS_INLINE Float luminance3(Float3 color) {
    return dot3(color, LUMINANCE_WEIGHTS);
}
static ALWAYS_INLINE Mask is_zero3(Float3 v) {
    return sum3(abs3(v)) == 0;
}
// Whether any component is above zero.
static ALWAYS_INLINE Mask is_lit3(Float3 v) {
    return (vx(v) > 0) | (vy(v) > 0) | (vz(v) > 0);
}
static ALWAYS_INLINE Float length3(Float3 v) {
    return vsqrt(dot3(v, v));
}
static ALWAYS_INLINE Float3 normalize3(Float3 v) {
    return mul3(v, 1 / length3(v));
}

// `fallback` where `v` has no direction. Its square may be past the range of a float, as that of an area is in a scene
// 10^9 units across.
static ALWAYS_INLINE Float3 normalize3_or(Float3 v, Float3 fallback) {
    Float length = length3(v);
    Mask is_plain = (length > 1e-18f) & (length < INFINITY);
    if (__builtin_expect(vall(is_plain), 1)) {
        return mul3(v, 1 / length);
    }
    v = mul3(v, vselect(is_plain, 1, vselect(length < 1, 0x1p64f, 0x1p-64f)));
    length = length3(v);
    return select3(((length > 1e-18f) & (length < 1e18f)) | is_plain, mul3(v, 1 / length), fallback);
}

// `v` or its opposite, whichever lies on the side of `toward`.
static ALWAYS_INLINE Float3 facing3(Float3 v, Float3 toward) {
    return mul3(v, vselect(dot3(v, toward) < 0, -1, 1));
}

// The mirror image of a direction that points away from the surface.
static ALWAYS_INLINE Float3 reflect3(Float3 away, Float3 normal) {
    return sub3(mul3(normal, 2 * dot3(away, normal)), away);
}

static ALWAYS_INLINE Float4 lerp4(Float4 a, Float4 b, Float t) {
    return (Float4){vlerp(vx(a), vx(b), t), vlerp(vy(a), vy(b), t), vlerp(vz(a), vz(b), t), vlerp(vw(a), vw(b), t)};
}
static ALWAYS_INLINE Float4 splat4(Vec4 v) {
    return (Float4){splat(v[0]), splat(v[1]), splat(v[2]), splat(v[3])};
}
