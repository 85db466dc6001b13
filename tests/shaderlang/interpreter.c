#include "shaderlang/interpreter.h"

#include "math/frame.h"
#include "math/noise.h"
#include "math/spectrum.h"
#include "shaderlang/operators.h"

#include <criterion/criterion.h>
#include <stdlib.h>

static double ratio(double a, double b) {
    return b == 0 ? 0 : fmax(fmin(a / b, VALUE_LIMIT), -VALUE_LIMIT);
}

static double unit(double a) {
    return fmin(fmax(a, 0), 1);
}

// clang-format off
static double by_component(Op op, double a, double b, double c, double d, double e) {
    double t = b == c ? a >= b : unit(ratio(a - b, c - b));
    switch (op) {
    case op_add: return a + b;
    case op_negate: return -a;
    case op_subtract: return a - b;
    case op_multiply: return a * b;
    case op_divide: return ratio(a, b);
    case op_min: return fmin(a, b);
    case op_max: return fmax(a, b);
    case op_sqrt: return sqrt(fmax(a, 0));
    case op_pow: return (a == 0 && b < 0) || isnan(pow(a, b)) ? 0 : pow(a, b);
    case op_abs: return fabs(a);
    case op_floor: return floor(a);
    case op_fract: return a - floor(a);
    case op_mod: return b == 0 ? 0 : a - b * floor(a / b);
    case op_exp: return exp(a);
    case op_log: return a > 0 ? log(a) : 0;
    case op_sin: return sin(a);
    case op_cos: return cos(a);
    case op_acos: return acos(fmin(fmax(a, -1), 1));
    case op_atan2: return atan2(a == 0 ? 0 : a, b == 0 ? 0 : b);
    case op_mix: return (1 - b) * a + b * c;
    case op_clamp: return fmin(fmax(a, b), c);
    case op_step: return a >= b;
    case op_smoothstep: return t * t * (3 - 2 * t);
    case op_remap: return d + ratio(a - b, c - b) * (e - d);
    case op_quantize: return ratio(floor(a * b + 0.5), b);
    case op_less: return a < b;
    case op_greater: return a > b;
    case op_select: return a != 0 ? b : c;
    default: cr_assert_fail("the interpreter lacks '%s'", operators[op].word); return 0;
    }
}

static Triple spread(double s) { return (Triple){{s, s, s}}; }
static Triple widen(Vec3 v) { return (Triple){{v[0], v[1], v[2]}}; }
static Vec3 narrow(const double *v) { return vec3((float)v[0], (float)v[1], (float)v[2]); }
static double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
// clang-format on

static Triple to_hsv(double r, double g, double b) {
    double value = fmax(r, fmax(g, b));
    double chroma = value - fmin(r, fmin(g, b));
    double sixths = value == r ? ratio(g - b, chroma) : (value == g ? 2 + (b - r) / chroma : 4 + (r - g) / chroma);
    return (Triple){{sixths < 0 ? sixths / 6 + 1 : sixths / 6, ratio(chroma, value), value}};
}

static double from_hsv(const double *hsv, double offset) {
    double k = fmod(offset + 6 * (hsv[0] - floor(hsv[0])), 6);
    return hsv[2] * (1 - unit(hsv[1]) * unit(fmin(k, 4 - k)));
}

static double reflectance(double cosine, double eta) {
    double sine = eta > 0 ? sqrt(1 - cosine * cosine) / eta : 1;
    if (sine >= 1) {
        return 1;
    }
    double far = eta == 1 ? cosine : sqrt(1 - sine * sine);
    return (pow((cosine - eta * far) / (cosine + eta * far), 2) + pow((eta * cosine - far) / (eta * cosine + far), 2)) /
           2;
}

static Triple tangent_of(const Surface *surface) {
    return vec3_is_zero(surface->normal) ? spread(0) : widen(frame_along(surface->normal, surface->dpdu).x);
}

static Triple glow_of(double kelvin) {
    float place = (float)(BLACKBODY_COOLEST * BLACKBODY_STEPS / fmax(kelvin, BLACKBODY_COOLEST));
    int step = MIN((int)place, BLACKBODY_STEPS - 1);
    return widen(vec3_lerp(blackbody_colors()[step], blackbody_colors()[step + 1], place - (float)step));
}

// clang-format off
static Triple apply(Op op, const Triple *in, const Surface *surface) {
    const double *a = in[0].at;
    const double *b = in[1].at;
    double length = sqrt(dot(a, a));
    double twice = 2 * dot(a, b);
    switch (op) {
    case op_pi: return spread(PI);
    case op_vec: return (Triple){{a[0], b[0], in[2].at[0]}};
    case op_x: return spread(a[0]);
    case op_y: return spread(a[1]);
    case op_z: return spread(a[2]);
    case op_dot: return spread(dot(a, b));
    case op_cross: return (Triple){{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
    case op_magnitude: return spread(length);
    case op_distance: return spread(hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]));
    case op_normalize: return (Triple){{ratio(a[0], length), ratio(a[1], length), ratio(a[2], length)}};
    case op_reflect: return (Triple){{twice * b[0] - a[0], twice * b[1] - a[1], twice * b[2] - a[2]}};
    case op_position: return widen(surface->position);
    case op_object_position: return widen(surface->object_position);
    case op_uv: return (Triple){{surface->uv.x, surface->uv.y, 0}};
    case op_surf_norm: return widen(surface->normal);
    case op_geom_norm: return widen(surface->geom_normal);
    case op_view_dir: return widen(surface->view);
    case op_vertex_color: return widen(surface->color);
    case op_instance_random: return spread(surface->instance_random);
    case op_time: return spread(surface->time);
    case op_footprint: return spread(surface->footprint);
    case op_noise: return spread(noise_gradient(narrow(a), 0));
    case op_fbm: return spread(noise_fbm(narrow(a), (float)b[0], 0));
    case op_turbulence: return spread(noise_turbulence(narrow(a), (float)b[0], 0));
    case op_voronoi: return spread(noise_voronoi(narrow(a)));
    case op_voronoi_edge: return spread(noise_voronoi_edge(narrow(a)));
    case op_voronoi_cell: return spread(noise_voronoi_cell(narrow(a)));
    case op_voronoi_site: return widen(noise_voronoi_site(narrow(a)));
    case op_voronoi_second: return spread(noise_voronoi_second(narrow(a)));
    case op_tangent: return tangent_of(surface);
    case op_object_norm: return widen(surface->normal);
    case op_backfacing: return spread(vec3_dot(surface->view, surface->geom_normal) < 0);
    case op_curvature: case op_ocean_height: case op_blur: case op_model_metalness: return spread(0); // without a scene
    case op_ao: return spread(1);
    case op_model_color: return spread(0.8);
    case op_model_roughness: return spread(0.3);
    case op_blackbody: return glow_of(a[0]);
    case op_checker: return spread(fabs(fmod(floor(a[0] + 1e-4) + floor(a[1] + 1e-4) + floor(a[2] + 1e-4), 2)));
    case op_hash: return spread(unit_from_bits(hash_vec3(narrow(a) + 0.0f)));
    case op_luminance: return spread(0.2126 * a[0] + 0.7152 * a[1] + 0.0722 * a[2]);
    case op_rgb_to_hsv: return to_hsv(fmax(a[0], 0), fmax(a[1], 0), fmax(a[2], 0));
    case op_hsv_to_rgb: return (Triple){{from_hsv(a, 5), from_hsv(a, 3), from_hsv(a, 1)}};
    case op_fresnel: return spread(reflectance(fmin(fabs(a[0]), 1), b[0]));
    default: break;
    }
    Triple result;
    for (int i = 0; i < 3; i++) {
        result.at[i] = by_component(op, a[i], b[i], in[2].at[i], in[3].at[i], in[4].at[i]);
    }
    return result;
}
// clang-format on

// Rounding errs by a fraction of the result. Where terms cancel, or a series is cut short, it errs by a fraction of
// those.
static Triple shaken(Op op, const Triple *in, Triple result, Rng *shake) {
    bool is_scalar = result.at[0] == result.at[1] && result.at[1] == result.at[2];
    bool cancels =
        op == op_sin || op == op_cos || op == op_mod || op == op_fresnel || op == op_hsv_to_rgb || op == op_rgb_to_hsv;
    double terms = op == op_cross || op == op_reflect || op == op_dot
                       ? sqrt(dot(in[0].at, in[0].at) * dot(in[1].at, in[1].at))
                       : cancels;
    for (int i = 0; i < 3; i++) {
        double size = fabs(result.at[i]) + terms + (op == op_mod ? fabs(in[0].at[i]) : 0);
        double moved = result.at[i] + (shake && operator_arity(op) > 0 ? 1e-6 * size * (rng_float(shake) - 0.5) : 0);
        moved = shake && fabs(result.at[i]) < 1e-6 * size && rng_bits(shake) % 2 ? 0 : moved; // or cancel exactly
        result.at[i] = is_scalar && i > 0 ? result.at[0] : (float)fmax(fmin(moved, VALUE_LIMIT), -VALUE_LIMIT);
    }
    return result;
}

Triple interpret(const char *program, const Surface *surface, Rng *shake) {
    Triple stack[256] = {0};
    Triple *top = stack + 2; // the first free place, with room below for looking at operands that are not there
    for (const char *word = program; *word; word += strcspn(word, " ") + 1) {
        Op op = operator_find(word, strcspn(word, " "));
        Triple last = top[-1];
        if (op < OP_COUNT) {
            top -= operator_arity(op);
            *top = shaken(op, top, apply(op, top, surface), shake);
            top++;
        } else if (strncmp(word, "dup ", 4) == 0) {
            *top++ = last;
        } else if (strncmp(word, "over ", 5) == 0) {
            *top = top[-2];
            top++;
        } else if (strncmp(word, "swap ", 5) == 0) {
            top[-1] = top[-2];
            top[-2] = last;
        } else {
            *top++ = spread(strtof(word, NULL));
        }
    }
    return top[-1];
}
