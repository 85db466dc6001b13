// shaderlang/operators.h: the one table of operators. It drives the reader, the type check, the evaluator, the interval
// rules and the reference page.
//
// To add a word: a row here, its value in values.h and its rule in ranges.c.
#pragma once

#include "base/common.h"

enum { MAX_OPERANDS = 5 };

// Every value is finite: results stop at plus or minus this, whose square still fits a float. So NaN cannot arise.
#define VALUE_LIMIT 1e18f

typedef enum OpFlag {
    OP_PURE = 0,
    OP_VARIES = 1 << 0,             // is never folded: it reads the surface, or a picture that is not loaded yet
    OP_DETAIL = 1 << 1 | OP_VARIES, // reads the surface's detail
    OP_TIME = 1 << 2 | OP_VARIES,
    OP_COSTLY = 1 << 3,           // worth a jump to avoid
    OP_RATE = 1 << 4 | OP_COSTLY, // the compiler adds an operand: how fast the first one changes in space
    OP_DERIVATIVES =
        1 << 5 | OP_COSTLY,        // the compiler adds two: the first one's change across and along the ray's footprint
    OP_OCEAN = 1 << 6 | OP_TIME,   // its data is where the graph keeps the frame's ocean
    OP_MODEL = 1 << 7 | OP_VARIES, // stands for a node of an imported material
    OP_WEIGHTS = 1 << 8 | OP_DETAIL, // reads where on its triangle the point lies
    OP_UV = 1 << 9 | OP_DETAIL,
} OpFlag;

// The columns: name, word, types, flags, interval rule, stack effect, group, manual.
//
// Types are the operands', `>`, and the result's. `s` is a scalar; `v` is a vector, to which a scalar spreads; `a` is
// either, and as a result is a vector if any `a` operand is. A row without a group is the compiler's own.
// clang-format off
#define OPERATORS(X) \
    X(add, "+", "aa>a", OP_PURE, rising, "a b -- c", "Arithmetic", "The sum.") \
    X(negate, "-", "a>a", OP_PURE, falling, "a -- -a", "Arithmetic", "Negation, of one value. Subtraction is `sub`.") \
    X(subtract, "sub", "aa>a", OP_PURE, subtract, "a b -- c", "Arithmetic", "a minus b.") \
    X(multiply, "*", "aa>a", OP_PURE, multiply, "a b -- c", "Arithmetic", "The product.") \
    X(divide, "/", "aa>a", OP_PURE, divide, "a b -- c", "Arithmetic", "a over b; 0 if b is 0.") \
    X(min, "min", "aa>a", OP_PURE, rising, "a b -- c", "Arithmetic", "The lesser.") \
    X(max, "max", "aa>a", OP_PURE, rising, "a b -- c", "Arithmetic", "The greater.") \
    X(sqrt, "sqrt", "a>a", OP_PURE, rising, "a -- b", "Arithmetic", "The square root; 0 below 0.") \
    X(pow, "pow", "aa>a", OP_COSTLY, pow, "a b -- c", "Arithmetic", "a to the power b; 0 where that is no real number.") \
    X(abs, "abs", "a>a", OP_PURE, abs, "a -- b", "Arithmetic", "The absolute value.") \
    X(floor, "floor", "a>a", OP_PURE, rising, "a -- b", "Arithmetic", "Rounds down.") \
    X(fract, "fract", "a>a", OP_PURE, fract, "a -- b", "Arithmetic", "What rounding down leaves, from 0 to 1.") \
    X(mod, "mod", "aa>a", OP_PURE, mod, "a b -- c", "Arithmetic", "The remainder of a over b, with the sign of b; 0 if b is 0.") \
    X(exp, "exp", "a>a", OP_PURE, rising, "a -- b", "Arithmetic", "e to the power a.") \
    X(log, "log", "a>a", OP_COSTLY, log, "a -- b", "Arithmetic", "The natural logarithm; 0 at and below 0.") \
    X(sin, "sin", "a>a", OP_PURE, sin, "radians -- b", "Arithmetic", "The sine.") \
    X(cos, "cos", "a>a", OP_PURE, cos, "radians -- b", "Arithmetic", "The cosine.") \
    X(acos, "acos", "a>a", OP_COSTLY, falling, "a -- radians", "Arithmetic", "The angle whose cosine is a, from 0 to pi.") \
    X(atan2, "atan2", "aa>a", OP_COSTLY, atan2, "y x -- radians", "Arithmetic", "The angle of the point (x, y), from -pi to pi.") \
    X(pi, "pi", ">s", OP_PURE, point, "-- s", "Arithmetic", "3.14159.") \
    X(mix, "mix", "aaa>a", OP_PURE, mix, "a t b -- c", "Shaping", "(1 - t) a + t b. The selector is in the middle.") \
    X(clamp, "clamp", "aaa>a", OP_PURE, rising, "a low high -- b", "Shaping", "a, kept between low and high.") \
    X(step, "step", "aa>a", OP_PURE, step, "a edge -- b", "Shaping", "0 below the edge, else 1.") \
    X(smoothstep, "smoothstep", "aaa>a", OP_PURE, smoothstep, "a from to -- b", "Shaping", "Eases from 0 at `from` to 1 at `to`, which may be the lesser.") \
    X(remap, "remap", "aaaaa>a", OP_PURE, remap, "a from0 from1 to0 to1 -- b", "Shaping", "The straight line that takes from0 to to0 and from1 to to1. Does not clamp.") \
    X(quantize, "quantize", "aa>a", OP_PURE, quantize, "a steps -- b", "Shaping", "Rounds to the nearest multiple of 1 / steps.") \
    X(vec, "vec", "sss>v", OP_PURE, rising, "x y z -- v", "Vectors", "A vector or colour.") \
    X(x, "x", "v>s", OP_PURE, rising, "v -- s", "Vectors", "The first component, or red.") \
    X(y, "y", "v>s", OP_PURE, rising, "v -- s", "Vectors", "The second component, or green.") \
    X(z, "z", "v>s", OP_PURE, rising, "v -- s", "Vectors", "The third component, or blue.") \
    X(dot, "dot", "vv>s", OP_PURE, dot, "v w -- s", "Vectors", "The dot product.") \
    X(cross, "cross", "vv>v", OP_PURE, cross, "v w -- u", "Vectors", "The cross product.") \
    X(magnitude, "magnitude", "v>s", OP_PURE, magnitude, "v -- s", "Vectors", "The length.") \
    X(distance, "distance", "vv>s", OP_PURE, distance, "v w -- s", "Vectors", "The distance between two points.") \
    X(normalize, "normalize", "v>v", OP_PURE, normalize, "v -- w", "Vectors", "To unit length; 0 stays 0.") \
    X(reflect, "reflect", "vv>v", OP_PURE, reflect, "v normal -- w", "Vectors", "The mirror image of a direction that points away from the surface, as `view_dir` does.") \
    X(less, "<", "aa>a", OP_PURE, less, "a b -- c", "Choice", "1 if a is less than b, else 0.") \
    X(greater, ">", "aa>a", OP_PURE, step, "a b -- c", "Choice", "1 if a is greater than b, else 0.") \
    X(select, "select", "aaa>a", OP_PURE, select, "test yes no -- c", "Choice", "`no` where the test is 0, else `yes`.") \
    X(position, "position", ">v", OP_VARIES, region, "-- v", "Inputs", "The point, in world space.") \
    X(object_position, "object_position", ">v", OP_DETAIL, region, "-- v", "Inputs", "The point in its shape's own space, so that a pattern moves with the shape.") \
    X(uv, "uv", ">v", OP_UV, point, "-- v", "Inputs", "The texture coordinates, as (u, v, 0).") \
    X(surf_norm, "surf_norm", ">v", OP_VARIES, point, "-- v", "Inputs", "The unit surface normal, in world space.") \
    X(geom_norm, "geom_norm", ">v", OP_VARIES, point, "-- v", "Inputs", "The unit normal of the flat triangle, without smoothing.") \
    X(view_dir, "view_dir", ">v", OP_VARIES, point, "-- v", "Inputs", "The unit direction toward where the ray came from.") \
    X(vertex_color, "vertex_color", ">v", OP_DETAIL, point, "-- v", "Inputs", "The mesh's vertex colour; white if it has none.") \
    X(instance_random, "instance_random", ">s", OP_DETAIL, point, "-- s", "Inputs", "A number from 0 to 1, the same all over one instance or shape.") \
    X(time, "time", ">s", OP_TIME, time, "-- s", "Inputs", "The time in seconds.") \
    X(footprint, "footprint", ">s", OP_VARIES, point, "-- s", "Inputs", "The width that the ray stands for here, in world units, for fading a pattern of your own.") \
    X(blur, "blur", "v>s", OP_VARIES | OP_RATE, anything, "p -- s", "Inputs", "The same width in the units of p, however the program has scaled it.") \
    X(tangent, "tangent", ">v", OP_DETAIL, point, "-- v", "Geometry", "The unit direction along the surface in which u grows, or the model's own tangent.") \
    X(object_norm, "object_norm", ">v", OP_DETAIL, point, "-- v", "Geometry", "The unit normal in the space of `object_position`.") \
    X(backfacing, "backfacing", ">s", OP_VARIES, point, "-- s", "Geometry", "1 where the surface is seen from behind or inside, else 0.") \
    X(curvature, "curvature", ">s", OP_WEIGHTS | OP_COSTLY, point, "-- s", "Geometry", "The mean curvature in world units: 1 / r on a ball, negative in a hollow, 0 on a flat face.") \
    X(ao, "ao", "s>s", OP_VARIES | OP_COSTLY, unit, "radius -- s", "Geometry", "How open the surface is within the radius, from 0 in a crevice to 1. A negative radius looks inside, and so finds edges.") \
    X(ocean_height, "ocean_height", "v>s", OP_OCEAN, ocean_height, "p -- s", "Geometry", "The y of the ocean's surface above or below the point, now; 0 if there is no ocean.") \
    X(model_color, "model_color", ">v", OP_MODEL, point, "-- v", "Inputs", "In a material that replaces a model's: the base colour of that. Elsewhere 0.8.") \
    X(model_roughness, "model_roughness", ">s", OP_MODEL, point, "-- s", "Inputs", "Its roughness, as `openpbr` takes it. Elsewhere 0.3.") \
    X(model_metalness, "model_metalness", ">s", OP_MODEL, point, "-- s", "Inputs", "Its metalness. Elsewhere 0.") \
    X(noise, "noise", "v>s", OP_RATE, noise, "p -- s", "Patterns", "Smooth noise from -1 to 1, mostly within 0.5 of 0, with features about 1 across.") \
    X(fbm, "fbm", "vs>s", OP_RATE, fbm, "p octaves -- s", "Patterns", "Up to 16 octaves of noise, each twice as fine and half as strong; from -1 to 1.") \
    X(turbulence, "turbulence", "vs>s", OP_RATE, unit, "p octaves -- s", "Patterns", "The same of the absolute value of noise: creased, from 0 to 1.") \
    X(voronoi, "voronoi", "v>s", OP_COSTLY, voronoi, "p -- s", "Patterns", "The distance to the nearest of random sites about 1 apart, from 0 to 1.") \
    X(voronoi_edge, "voronoi_edge", "v>s", OP_COSTLY, unit, "p -- s", "Patterns", "0 on the borders between those sites' cells, rising to at most 1 inside: cracks.") \
    X(voronoi_cell, "voronoi_cell", "v>s", OP_COSTLY, unit, "p -- s", "Patterns", "A number from 0 to 1, the same all over one of those cells.") \
    X(voronoi_site, "voronoi_site", "v>v", OP_COSTLY, voronoi_site, "p -- v", "Patterns", "The nearest site itself.") \
    X(voronoi_second, "voronoi_second", "v>s", OP_COSTLY, voronoi_second, "p -- s", "Patterns", "The distance to the second nearest site, from 0 to 1.5.") \
    X(checker, "checker", "v>s", OP_DERIVATIVES, unit, "p -- s", "Patterns", "0 and 1 in alternate unit cubes; 0 in the one from (0, 0, 0) to (1, 1, 1).") \
    X(hash, "hash", "v>s", OP_PURE, unit, "p -- s", "Patterns", "An unrelated number from 0 to 1 for each point. After `floor`, one for each tile.") \
    X(luminance, "luminance", "v>s", OP_PURE, rising, "rgb -- s", "Colour and optics", "The brightness of a colour.") \
    X(rgb_to_hsv, "rgb_to_hsv", "v>v", OP_PURE, rgb_to_hsv, "rgb -- hsv", "Colour and optics", "Hue and saturation from 0 to 1, and value. Negative components count as 0.") \
    X(hsv_to_rgb, "hsv_to_rgb", "v>v", OP_PURE, hsv_to_rgb, "hsv -- rgb", "Colour and optics", "The reverse. Hue wraps round; saturation is kept from 0 to 1.") \
    X(fresnel, "fresnel", "ss>s", OP_PURE, unit, "cosine eta -- s", "Colour and optics", "The fraction of light that a smooth surface of index eta reflects.") \
    X(blackbody, "blackbody", "s>v", OP_PURE, blackbody, "kelvin -- rgb", "Colour and optics", "The colour of a glowing body, with luminance 1. It changes from 500 K up.") \
    X(attribute, "attribute", "a>a", OP_WEIGHTS | OP_COSTLY, attribute, NULL, NULL, NULL) \
    X(constant, "constant", ">a", OP_PURE, point, NULL, NULL, NULL) \
    X(input, "input", ">a", OP_VARIES, point, NULL, NULL, NULL) \
    X(image, "image", "v>v", OP_VARIES | OP_DERIVATIVES, image, NULL, NULL, NULL) \
    X(pbrt_noise, "pbrt_noise", "v>s", OP_COSTLY, pbrt_noise, NULL, NULL, NULL) \
    X(pbrt_fbm, "pbrt_fbm", "vss>s", OP_RATE, pbrt_sum, NULL, NULL, NULL) \
    X(pbrt_turbulence, "pbrt_turbulence", "vss>s", OP_RATE, pbrt_sum, NULL, NULL, NULL) \
    X(zy, "zy", "v>v", OP_PURE, rising, NULL, NULL, NULL) \
    X(xz, "xz", "v>v", OP_PURE, rising, NULL, NULL, NULL) \
    X(plane_weights, "plane_weights", "v>v", OP_VARIES | OP_DERIVATIVES, unit, NULL, NULL, NULL) \
    X(multiply_add, "multiply_add", "aaa>a", OP_PURE, multiply_add, NULL, NULL, NULL) \
    X(ease, "ease", "aaa>a", OP_PURE, either_way, NULL, NULL, NULL) \
    X(across, "across", ">v", OP_VARIES, point, NULL, NULL, NULL) \
    X(along, "along", "v>v", OP_VARIES, anything, NULL, NULL, NULL) \
    X(step_in_uv, "step_in_uv", "v>v", OP_DETAIL, anything, NULL, NULL, NULL) \
    X(uv_step_in_object, "uv_step_in_object", "v>v", OP_DETAIL, anything, NULL, NULL, NULL) \
    X(object_rate, "object_rate", ">s", OP_DETAIL, point, NULL, NULL, NULL) \
    X(uv_rate, "uv_rate", ">v", OP_DETAIL, point, NULL, NULL, NULL) \
    X(median_size, "median_size", "v>s", OP_PURE, anything, NULL, NULL, NULL)
// clang-format on

typedef enum Op {
#define X(name, ...) op_##name,
    OPERATORS(X)
#undef X
        OP_COUNT
} Op;

typedef struct Operator {
    const char *word;
    const char *types;
    unsigned flags;
    const char *effect, *group, *doc;
} Operator;

extern const Operator operators[OP_COUNT];

static inline bool flags_have(unsigned flags, OpFlag flag) {
    return (flags & flag) == flag;
}

// How many operands a program gives it.
int operator_arity(Op op);

// OP_COUNT if there is no such word. The compiler's own rows are found too.
Op operator_find(const char *word, size_t length);
