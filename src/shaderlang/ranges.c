// The interval rules, and the loop that runs a shader on them. An operator whose operands are single values needs none.
#include "shaderlang/interval.h"
#include "shaderlang/program.h"

// Where and when a bound holds.
typedef struct Extent {
    Box region;
    Float time;
    Mask active;
} Extent;

static const Surface no_surface;

// A rule gives one component of its operator's result.
typedef struct Ranges {
    Interval a, b, c, d, e; // that component of each operand
    Box whole[3];           // the first three operands
    int component;
    Float3 (*value)(const Operands *in); // the operator itself
    const void *data;
    const Extent *extent;
} Ranges;

static ALWAYS_INLINE Float value_at(const Ranges *in, Float3 a, Float3 b, Float3 c) {
    Operands operands = {a,           b,    c,       splat3(in->d.low), splat3(in->e.low), in->extent->active,
                         &no_surface, NULL, in->data};
    return component_of(in->value(&operands), in->component);
}

static Interval range_point(const Ranges *in) {
    Float value = value_at(in, in->whole[0].low, in->whole[1].low, in->whole[2].low);
    return (Interval){value, value};
}

// For an operator that never falls as any operand rises.
static Interval range_rising(const Ranges *in) {
    return (Interval){range_point(in).low, value_at(in, in->whole[0].high, in->whole[1].high, in->whole[2].high)};
}

static Interval range_falling(const Ranges *in) {
    Interval ends = range_rising(in);
    return (Interval){ends.high, ends.low};
}

// For one that only rises or only falls along the ranges.
static Interval range_either_way(const Ranges *in) {
    Interval ends = range_rising(in);
    return interval_spanning(ends.low, ends.high);
}

// For one that rises with its first operand and falls with its second.
static Interval range_step(const Ranges *in) {
    const Box *whole = in->whole;
    return (Interval){value_at(in, whole[0].low, whole[1].high, whole[2].low),
                      value_at(in, whole[0].high, whole[1].low, whole[2].low)};
}

// For one that has its extremes where its first two operands have theirs.
static Interval at_corners(const Ranges *in) {
    Interval opposite = range_step(in);
    return interval_union(range_either_way(in), interval_spanning(opposite.low, opposite.high));
}

static Interval range_pow(const Ranges *in) {
    Ranges sizes = *in;
    sizes.whole[0] = box_abs(in->whole[0]);
    Mask is_tame = (interval_abs(in->a).low > 0) | (in->b.low > 0);
    Interval size = interval_select(is_tame, at_corners(&sizes), interval_between(0, VALUE_LIMIT));
    return interval_select(in->a.low >= 0, size, (Interval){-size.high, size.high});
}

static Interval range_fract(const Ranges *in) {
    return interval_select(vfloor(in->a.low) == vfloor(in->a.high), range_rising(in), interval_between(0, 1));
}

static Interval range_mod(const Ranges *in) {
    Mask one_period = vfloor(quotient(in->a.low, in->b.low)) == vfloor(quotient(in->a.high, in->b.low));
    return interval_select(one_period & (in->b.low == in->b.high), range_rising(in),
                           interval_union(in->b, interval_between(0, 0)));
}

static Interval range_log(const Ranges *in) {
    const float least = -104; // the logarithm of the smallest float
    Interval ends = range_rising(in);
    return interval_select(in->a.low > 0, ends, interval_between(least, vmax(ends.high, 0)));
}

// A wave reaches its crest or trough only if the range of angles holds one.
static Interval wave_range(const Ranges *in, float crest) {
    Float slack = 1e-6f * interval_abs(in->a).high;
    Float from = (in->a.low - crest - slack) / (2 * PI);
    Float to = (in->a.high - crest + slack) / (2 * PI);
    Interval ends = range_either_way(in);
    return (Interval){vselect(vfloor(to + 0.5f) >= from + 0.5f, -1, ends.low),
                      vselect(vfloor(to) >= from, 1, ends.high)};
}

static Interval range_atan2(const Ranges *in) {
    Mask meets_cut = interval_holds_zero(in->a) & (in->b.low <= 0);
    return interval_select(meets_cut, interval_between(-PI, PI), at_corners(in));
}

static Interval mix_at(const Ranges *in, Float t) {
    return interval_add(interval_spanning((1 - t) * in->a.low, (1 - t) * in->a.high),
                        interval_spanning(t * in->c.low, t * in->c.high));
}

// A mix is linear in its selector, so its extremes lie at the selector's.
static Interval range_mix(const Ranges *in) {
    Interval range = interval_union(mix_at(in, in->b.low), mix_at(in, in->b.high));
    // Far outside 0 to 1, the two terms cancel and rounding can lose what lies between the ends.
    Float slack = 1e-6f * vmax(interval_abs(in->b).high - 1, 0) * interval_abs(in->a).high;
    return interval_limited((Interval){range.low - slack, range.high + slack});
}

static Interval range_smoothstep(const Ranges *in) {
    Interval width = interval_subtract(in->c, in->b);
    Interval t = interval_divide(interval_subtract(in->a, in->b), width);
    return interval_select(interval_holds_zero(width), interval_between(0, 1), (Interval){vease(t.low), vease(t.high)});
}

static Interval range_remap(const Ranges *in) {
    Interval t = interval_divide(interval_subtract(in->a, in->b), interval_subtract(in->c, in->b));
    return interval_limited(interval_add(in->d, interval_multiply(t, interval_subtract(in->e, in->d))));
}

static Interval range_quantize(const Ranges *in) {
    Interval scaled = interval_multiply(in->a, in->b);
    return interval_divide((Interval){vfloor(scaled.low + 0.5f), vfloor(scaled.high + 0.5f)}, in->b);
}

// Of a component of the first operand and one of the second.
static Interval product_of(const Ranges *in, int first, int second) {
    return interval_multiply(box_side(in->whole[0], first), box_side(in->whole[1], second));
}

static Interval range_dot(const Ranges *in) {
    return interval_limited(
        interval_add(interval_add(product_of(in, 0, 0), product_of(in, 1, 1)), product_of(in, 2, 2)));
}

static Interval range_cross(const Ranges *in) {
    int i = in->component;
    return interval_limited(interval_subtract(product_of(in, i + 1, i + 2), product_of(in, i + 2, i + 1)));
}

static Interval range_distance(const Ranges *in) {
    const Box *whole = in->whole;
    return interval_limited(box_length((Box){sub3(whole[0].low, whole[1].high), sub3(whole[0].high, whole[1].low)}));
}

static Interval range_normalize(const Ranges *in) {
    Interval unit = interval_divide(in->a, box_length(in->whole[0]));
    return (Interval){vclamp(unit.low, -1, 1), vclamp(unit.high, -1, 1)};
}

static Interval range_reflect(const Ranges *in) {
    Interval along = interval_multiply(range_dot(in), in->b);
    return interval_limited(interval_subtract(interval_add(along, along), in->a));
}

static Interval range_less(const Ranges *in) {
    Interval ends = range_step(in);
    return (Interval){ends.high, ends.low};
}

static Interval range_select(const Ranges *in) {
    Interval where_zero = interval_select(in->a.low == in->a.high, in->c, interval_union(in->b, in->c));
    return interval_select(interval_holds_zero(in->a), where_zero, in->b);
}

static Interval octaves_range(const Ranges *in, Interval octaves) {
    Interval range = interval_between(-1, 1);
    FOR_LANES (i, in->extent->active & (octaves.low == octaves.high)) {
        Bounds box = {lane3(in->whole[0].low, i), lane3(in->whole[0].high, i)};
        NoiseRange found = noise_fbm_range(box, LANE(octaves.low, i));
        LANE(range.low, i) = found.low;
        LANE(range.high, i) = found.high;
    }
    return range;
}

// The distance to the nearest site changes no faster than the point moves.
static Interval range_voronoi(const Ranges *in) {
    Box box = in->whole[0];
    Float reach = 0.5f * length3(sub3(box.high, box.low)) + 1e-5f + 1e-6f * largest3(box_abs(box).high);
    Float middle = vany(reach < 1) ? noise_voronoi(lerp3(box.low, box.high, 0.5f)) : splat(0);
    return (Interval){vsaturate(middle - reach), vsaturate(middle + reach)};
}

static Interval range_ocean_height(const Ranges *in) {
    const Geometry *ocean = *(const Geometry *const *)in->data;
    if (!ocean) {
        return interval_between(0, 0);
    }
    const Transform *to_world = &ocean->to_object;
    float reach = 1.001f * ocean->field->amplitude * fabsf(to_world->y[1]) + 1e-6f * fabsf(to_world->origin[1]);
    bool is_level = to_world->x[1] == 0 && to_world->z[1] == 0;
    return is_level ? interval_between(to_world->origin[1] - reach, to_world->origin[1] + reach) : interval_anything();
}

// Red falls as the body warms and blue rises, but green has a crest.
static Interval range_blackbody(const Ranges *in) {
    return in->component == 1 ? interval_between(0, 1 / LUMINANCE_WEIGHTS[1]) : range_either_way(in);
}

static Interval range_rgb_to_hsv(const Ranges *in) {
    Interval value = {vmax(largest3(in->whole[0].low), 0), vmax(largest3(in->whole[0].high), 0)};
    return in->component == 2 ? value : interval_between(0, 1);
}

static Interval range_image(const Ranges *in) {
    const TexturePicture *picture = ((const PictureView *)in->data)->picture;
    return interval_limited(interval_between(picture->map.least, picture->map.most));
}

#define PERLIN_PEAK 1.05f

static Interval range_pbrt_sum(const Ranges *in) {
    Float peak = splat(0);
    for (int octave = 0; octave <= (int)LANE(in->c.high, 0) + 1; octave++) {
        peak = PERLIN_PEAK + peak * interval_abs(in->b).high;
    }
    return interval_limited((Interval){-peak - PERLIN_PEAK, peak + PERLIN_PEAK});
}

#define RULE(name, ...)                                                                                                \
    static Interval range_##name(UNUSED const Ranges *in) {                                                            \
        return __VA_ARGS__;                                                                                            \
    }
// clang-format off
RULE(anything, interval_anything())
RULE(unit, interval_between(0, 1))
RULE(region, box_side(in->extent->region, in->component))
RULE(time, interval_limited(interval_between(in->extent->time, in->extent->time)))
RULE(subtract, interval_limited(interval_subtract(in->a, in->b)))
RULE(multiply, interval_limited(interval_multiply(in->a, in->b)))
RULE(multiply_add, interval_limited(interval_add(interval_multiply(in->a, in->b), in->c)))
RULE(divide, interval_divide(in->a, in->b))
RULE(abs, interval_abs(in->a))
RULE(sin, wave_range(in, PI / 2))
RULE(cos, wave_range(in, 0))
RULE(magnitude, interval_limited(box_length(in->whole[0])))
RULE(noise, octaves_range(in, interval_between(1, 1)))
RULE(fbm, octaves_range(in, in->b))
RULE(hsv_to_rgb, interval_union(box_side(in->whole[0], 2), interval_between(0, 0)))
RULE(attribute, in->a)
RULE(voronoi_site, interval_limited((Interval){in->a.low - 2 - 1e-6f * vabs(in->a.low), in->a.high + 2 + 1e-6f * vabs(in->a.high)}))
RULE(voronoi_second, interval_between(0, VORONOI_SECOND_REACH))
RULE(pbrt_noise, interval_between(-PERLIN_PEAK, PERLIN_PEAK))
// clang-format on
#undef RULE

typedef struct Slots {
    Float *low, *high;
} Slots;

static ALWAYS_INLINE Box box_load(Slots slots, Operand operand) {
    return (Box){operand_load(slots.low, &operand), operand_load(slots.high, &operand)};
}

static ALWAYS_INLINE void store_result(Slots slots, Operand result, const Interval *components) {
    for (int i = 0; i <= 2 * result.step; i++) {
        slots.low[result.slot + i] = components[i].low;
        slots.high[result.slot + i] = components[i].high;
    }
}

static ALWAYS_INLINE void apply_rule(Op op, Float3 (*value)(const Operands *), Interval (*rule)(const Ranges *),
                                     int arity, const Instruction *instruction, Slots slots, const Extent *extent) {
    const Operand *from = instruction->operands;
    Box boxes[MAX_OPERANDS];
    Mask is_single = mask_if(arity > 0) & extent->active;
#pragma GCC unroll 5
    for (int i = 0; i < MAX_OPERANDS; i++) {
        boxes[i] = box_load(slots, from[i]);
        is_single &= i < arity ? is_zero3(sub3(boxes[i].high, boxes[i].low)) : ALL_LANES;
    }
    // A value times itself, which the product's rule would take for two unrelated ones.
    if ((op == op_multiply || op == op_multiply_add || op == op_dot) && from[0].slot == from[1].slot) {
        boxes[0] = boxes[1] = box_abs(boxes[0]);
    }
    Interval results[3];
    for (int i = 0; i <= 2 * instruction->result.step; i++) {
        Ranges in = {box_side(boxes[0], i),
                     box_side(boxes[1], i),
                     box_side(boxes[2], i),
                     box_side(boxes[3], i),
                     box_side(boxes[4], i),
                     {boxes[0], boxes[1], boxes[2]},
                     i,
                     value,
                     instruction->data,
                     extent};
        results[i] = rule(&in);
        results[i] = vany(is_single) ? interval_select(is_single, range_point(&in), results[i]) : results[i];
    }
    store_result(slots, instruction->result, results);
}

// Each operator gets a copy with its rule and its value compiled in.
#define X(name, word, types, flags, rule, ...)                                                                         \
    __attribute__((flatten)) static void bound_##name(const Instruction *instruction, Slots slots,                     \
                                                      const Extent *extent) {                                          \
        apply_rule(op_##name, value_##name, range_##rule, (int)sizeof(types) - 3, instruction, slots, extent);         \
    }
OPERATORS(X)
#undef X

Box shader_bound(const Shader *shader, const Box *region, Float time, Mask active) {
    static void (*const rules[OP_COUNT])(const Instruction *, Slots, const Extent *) = {
#define X(name, ...) bound_##name,
        OPERATORS(X)
#undef X
    };
    Float low[shader->slot_count], high[shader->slot_count];
    Slots slots = {low, high};
    for (int i = 0; i < shader->constant_count; i++) {
        low[i] = high[i] = splat(shader->constants[i]);
    }
    Extent extent = {{limited3(region->low), limited3(region->high)}, time, active};
    for (const Instruction *next = shader->code; next->op != OP_END; next++) {
        if (next->op != OP_SKIP) {
            rules[next->op](next, slots, &extent);
            continue;
        }
        Box selector = box_load(slots, next->operands[0]);
        Float idle = low[next->operands[1].slot];
        if (vall((is_zero3(sub3(selector.low, idle)) & is_zero3(sub3(selector.high, idle))) | vnot(active))) {
            next += next->skip;
            store_result(slots, next->result, (Interval[3]){0});
        }
    }
    return box_load(slots, shader->outputs[0]);
}
