// The interval rules, and the loop that runs a shader on them. An operator whose operands are single values needs none.
#include "base/limits.h"
#include "shaderlang/interval.h"
#include "shaderlang/program.h"

// Where and when a bound holds.
typedef struct Extent {
    Bounds region;
    float time;
} Extent;

static const Surface no_surface;

typedef struct Ranges {
    Bounds a, b, c, d, e;
    Vec4 (*value)(const Operands *in); // the operator itself
    const void *data;
    const Extent *extent;
} Ranges;

static ALWAYS_INLINE Vec4 value_at(const Ranges *in, Vec4 a, Vec4 b, Vec4 c) {
    return in->value(&(Operands){a, b, c, in->d.low, in->e.low, .surface = &no_surface, .data = in->data});
}

static Bounds range_point(const Ranges *in) {
    Vec4 value = value_at(in, in->a.low, in->b.low, in->c.low);
    return (Bounds){value, value};
}

// For an operator that never falls as any operand rises.
static Bounds range_rising(const Ranges *in) {
    return (Bounds){value_at(in, in->a.low, in->b.low, in->c.low), value_at(in, in->a.high, in->b.high, in->c.high)};
}

static Bounds range_falling(const Ranges *in) {
    Bounds ends = range_rising(in);
    return (Bounds){ends.high, ends.low};
}

// For one that only rises or only falls along the ranges.
static Bounds range_either_way(const Ranges *in) {
    Bounds ends = range_rising(in);
    return interval_spanning(ends.low, ends.high);
}

// For one that rises with its first operand and falls with its second.
static Bounds range_step(const Ranges *in) {
    return (Bounds){value_at(in, in->a.low, in->b.high, in->c.low), value_at(in, in->a.high, in->b.low, in->c.low)};
}

// For one that has its extremes where its first two operands have theirs.
static Bounds at_corners(const Ranges *in) {
    Bounds opposite = range_step(in);
    return bounds_union(range_either_way(in), interval_spanning(opposite.low, opposite.high));
}

static Bounds range_pow(const Ranges *in) {
    Bounds positive = interval_between(0, VALUE_LIMIT);
    Ranges sizes = *in;
    sizes.a = interval_abs(in->a);
    Bounds size = interval_select((sizes.a.low > 0) | (in->b.low > 0), at_corners(&sizes), positive);
    return interval_select(in->a.low >= 0, size, (Bounds){-size.high, size.high});
}

static Bounds range_fract(const Ranges *in) {
    return interval_select(vec4_floor(in->a.low) == vec4_floor(in->a.high), range_rising(in), interval_between(0, 1));
}

static Bounds range_mod(const Ranges *in) {
    Int4 one_period = vec4_floor(quotient(in->a.low, in->b.low)) == vec4_floor(quotient(in->a.high, in->b.low));
    return interval_select(one_period & (in->b.low == in->b.high), range_rising(in), bounds_with(in->b, vec3_splat(0)));
}

static Bounds range_log(const Ranges *in) {
    const float least = -104; // the logarithm of the smallest float
    Bounds ends = range_rising(in);
    return interval_select(in->a.low > 0, ends, (Bounds){vec3_splat(least), vec3_max(ends.high, vec3_splat(0))});
}

// A wave reaches its crest or trough only if the range of angles holds one.
static Bounds wave_range(const Ranges *in, float crest) {
    Vec4 slack = 1e-6f * interval_abs(in->a).high;
    Vec4 from = (in->a.low - crest - slack) / (2 * PI);
    Vec4 to = (in->a.high - crest + slack) / (2 * PI);
    Bounds ends = range_either_way(in);
    return (Bounds){vec3_select(vec4_floor(to + 0.5f) >= from + 0.5f, vec3_splat(-1), ends.low),
                    vec3_select(vec4_floor(to) >= from, vec3_splat(1), ends.high)};
}

static Bounds range_atan2(const Ranges *in) {
    Int4 meets_cut = interval_holds_zero(in->a) & (in->b.low <= 0);
    return interval_select(meets_cut, interval_between(-PI, PI), at_corners(in));
}

// A mix is linear in its selector, so its extremes lie at the selector's.
static Bounds range_mix(const Ranges *in) {
    Bounds range = bounds_empty();
    for (int end = 0; end < 2; end++) {
        Vec4 t = end ? in->b.high : in->b.low;
        range = bounds_union(range, interval_add(interval_spanning((1 - t) * in->a.low, (1 - t) * in->a.high),
                                                 interval_spanning(t * in->c.low, t * in->c.high)));
    }
    // Far outside 0 to 1, the two terms cancel and rounding can lose what lies between the ends.
    Vec4 slack = 1e-6f * vec3_max(interval_abs(in->b).high - 1, vec3_splat(0)) * interval_abs(in->a).high;
    return interval_limited((Bounds){range.low - slack, range.high + slack});
}

static Bounds range_smoothstep(const Ranges *in) {
    Bounds width = interval_subtract(in->c, in->b);
    Bounds t = interval_divide(interval_subtract(in->a, in->b), width);
    return interval_select(interval_holds_zero(width), interval_between(0, 1), (Bounds){eased(t.low), eased(t.high)});
}

static Bounds range_remap(const Ranges *in) {
    Bounds t = interval_divide(interval_subtract(in->a, in->b), interval_subtract(in->c, in->b));
    return interval_limited(interval_add(in->d, interval_multiply(t, interval_subtract(in->e, in->d))));
}

static Bounds range_quantize(const Ranges *in) {
    Bounds scaled = interval_multiply(in->a, in->b);
    return interval_divide((Bounds){vec4_floor(scaled.low + 0.5f), vec4_floor(scaled.high + 0.5f)}, in->b);
}

static Bounds range_dot(const Ranges *in) {
    return interval_limited(interval_sum(interval_multiply(in->a, in->b)));
}

static Bounds range_cross(const Ranges *in) {
    Bounds first = interval_multiply(in->a, interval_turned(in->b));
    Bounds second = interval_multiply(in->b, interval_turned(in->a));
    return interval_limited(interval_turned(interval_subtract(first, second)));
}

static Bounds range_normalize(const Ranges *in) {
    Bounds unit = interval_divide(in->a, interval_length(in->a));
    return (Bounds){vec3_clamp(unit.low, -1, 1), vec3_clamp(unit.high, -1, 1)};
}

static Bounds range_reflect(const Ranges *in) {
    Bounds along = interval_multiply(range_dot(in), in->b);
    return interval_limited(interval_subtract(interval_add(along, along), in->a));
}

static Bounds range_less(const Ranges *in) {
    Bounds ends = range_step(in);
    return (Bounds){ends.high, ends.low};
}

static Bounds range_select(const Ranges *in) {
    Bounds where_zero = interval_select(in->a.low == in->a.high, in->c, bounds_union(in->b, in->c));
    return interval_select(interval_holds_zero(in->a), where_zero, in->b);
}

static Bounds octaves_range(Bounds box, float octaves) {
    NoiseRange range = noise_fbm_range(box, octaves);
    return interval_between(range.low, range.high);
}

// The distance to the nearest site changes no faster than the point moves.
static Bounds range_voronoi(const Ranges *in) {
    float reach = bounds_radius(in->a) + 1e-5f + 1e-6f * vec3_largest(interval_abs(in->a).high);
    float middle = reach < 1 ? noise_voronoi(bounds_center(in->a)) : 0;
    return interval_between(saturate(middle - reach), saturate(middle + reach));
}

static Bounds range_rgb_to_hsv(const Ranges *in) {
    return (Bounds){vec3(0, 0, maxf(vec3_largest(in->a.low), 0)), vec3(1, 1, maxf(vec3_largest(in->a.high), 0))};
}

static Bounds range_image(const Ranges *in) {
    const MipMap *map = &((const PictureView *)in->data)->picture->map;
    return interval_limited(interval_between(map->least, map->most));
}

#define PERLIN_PEAK 1.05f

static Bounds range_pbrt_sum(const Ranges *in) {
    float peak = 0;
    for (int octave = 0; octave <= (int)in->c.high[0] + 1; octave++) {
        peak = PERLIN_PEAK + peak * interval_abs(in->b).high[0];
    }
    return interval_limited(interval_between(-peak - PERLIN_PEAK, peak + PERLIN_PEAK));
}

#define RULE(name, ...)                                                                                                \
    static Bounds range_##name(__attribute__((unused)) const Ranges *in) {                                             \
        return __VA_ARGS__;                                                                                            \
    }
// clang-format off
RULE(anything, interval_anything())
RULE(unit, interval_between(0, 1))
RULE(region, in->extent->region)
RULE(time, interval_limited(interval_between(in->extent->time, in->extent->time)))
RULE(subtract, interval_limited(interval_subtract(in->a, in->b)))
RULE(multiply, interval_limited(interval_multiply(in->a, in->b)))
RULE(multiply_add, interval_limited(interval_add(interval_multiply(in->a, in->b), in->c)))
RULE(divide, interval_divide(in->a, in->b))
RULE(abs, interval_abs(in->a))
RULE(sin, wave_range(in, PI / 2))
RULE(cos, wave_range(in, 0))
RULE(magnitude, interval_limited(interval_length(in->a)))
RULE(distance, interval_limited(interval_length(interval_subtract(in->a, in->b))))
RULE(noise, octaves_range(in->a, 1))
RULE(fbm, in->b.low[0] == in->b.high[0] ? octaves_range(in->a, in->b.low[0]) : interval_between(-1, 1))
RULE(hsv_to_rgb, interval_between(minf(in->a.low[2], 0), maxf(in->a.high[2], 0)))
RULE(pbrt_noise, interval_between(-PERLIN_PEAK, PERLIN_PEAK))
// clang-format on
#undef RULE

static ALWAYS_INLINE Bounds apply_rule(Op op, Vec4 (*value)(const Operands *), Bounds (*rule)(const Ranges *),
                                       int arity, const Instruction *instruction, const Bounds *slots,
                                       const Extent *extent) {
    const Slot *from = instruction->operands;
    Ranges in = {slots[slot_index(from[0])], slots[slot_index(from[1])],
                 slots[slot_index(from[2])], slots[slot_index(from[3])],
                 slots[slot_index(from[4])], value,
                 instruction->data,          extent};
    Int4 is_single = in.a.low == in.a.high;
    for (int i = 1; i < arity; i++) {
        is_single &= slots[slot_index(from[i])].low == slots[slot_index(from[i])].high;
    }
    if (arity > 0 && mask_all(is_single)) {
        return range_point(&in);
    }
    // A value times itself, which the product's rule would take for two unrelated ones.
    if ((op == op_multiply || op == op_multiply_add || op == op_dot) && from[0] == from[1]) {
        in.a = in.b = interval_abs(in.a);
    }
    return rule(&in);
}

// Each operator gets a copy with its rule and its value compiled in.
#define X(name, word, types, flags, rule, ...)                                                                         \
    __attribute__((flatten)) static void bound_##name(const Instruction *instruction, Bounds *slots,                   \
                                                      const Extent *extent) {                                          \
        slots[slot_index(instruction->result)] =                                                                       \
            apply_rule(op_##name, value_##name, range_##rule, (int)sizeof(types) - 3, instruction, slots, extent);     \
    }
OPERATORS(X)
#undef X

Bounds shader_bound(const Shader *shader, Bounds region, float time) {
    static void (*const rules[OP_COUNT])(const Instruction *, Bounds *, const Extent *) = {
#define X(name, ...) bound_##name,
        OPERATORS(X)
#undef X
    };
    Bounds slots[LIMIT_SHADER_SLOTS];
    for (int i = 0; i < shader->constant_count; i++) {
        slots[i] = (Bounds){shader->constants[i], shader->constants[i]};
    }
    Extent extent = {interval_limited(region), time};
    for (const Instruction *next = shader->code; next->op != OP_END; next++) {
        if (next->op != OP_SKIP) {
            rules[next->op](next, slots, &extent);
            continue;
        }
        Bounds selector = slots[slot_index(next->operands[0])];
        Vec4 idle = slots[slot_index(next->operands[1])].low;
        if (mask_all((selector.low == idle) & (selector.high == idle))) {
            next += next->skip;
            slots[slot_index(next->result)] = interval_between(0, 0);
        }
    }
    return slots[slot_index(shader->outputs[0])];
}
