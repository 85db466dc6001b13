// The program has no upper bound, so it is run on intervals, for one finite stretch of the ray at a time.
#include "media/program_density.h"

#include "shaderlang/shader.h"

static const float STRETCH_DEPTH = 4; // the optical depth that the bounds of one stretch may leave uncertain
static const float MOST_DEPTH = 1e3f; // the same for a stretch that no shortening tames, as at a pole
static const float HORIZON = 1e9f;    // an endless ray is in the clear beyond this
enum { MOST_SHORTENINGS = 8 };

typedef struct ProgramDensity {
    const Shader *shader;
    Bounds extent;
} ProgramDensity;

bool program_density_set(Medium *medium, Load *load, Node node, const Bounds *extent, Place place) {
    Vec3 constant;
    if (!extent && graph_constant(load->graph, node, &constant)) {
        medium->sigma_a *= maxf(constant[0], 0);
        medium->sigma_s *= maxf(constant[0], 0);
        return true;
    }
    ProgramDensity *density = ARENA_NEW(load->arena, ProgramDensity);
    density->shader = shader_compile(load, &node, 1, place);
    density->extent = extent ? *extent : (Bounds){vec3_splat(-HORIZON), vec3_splat(HORIZON)};
    medium->data = density;
    return density->shader != NULL;
}

MediumPoint program_density_at(const Medium *medium, Vec3 position, float time) {
    const ProgramDensity *density = medium->data;
    if (mask_any((position < density->extent.low) | (position > density->extent.high))) {
        return medium_at_density(medium, 0);
    }
    Surface point = {.position = position, .object_position = position, .time = time};
    return medium_at_density(medium, clampf(shader_eval(density->shader, &point)[0], 0, 1e20f));
}

Stretch program_density_next_stretch(const Medium *medium, const Ray *ray, Stretch last) {
    const ProgramDensity *density = medium->data;
    float start = last.end;
    float enter = 0;
    float leave = ray->length;
    if (!bounds_clip(density->extent, ray->origin, ray->direction, &enter, &leave) || start >= leave) {
        return (Stretch){start, ray->length, 0, 0};
    }
    if (start < enter) {
        return (Stretch){start, enter, 0, 0};
    }
    float sigma_t = maxf(vec3_largest(medium->sigma_a + medium->sigma_s), 1e-20f);
    float length = start > enter ? 3 * (last.end - last.start) : 3 * STRETCH_DEPTH / sigma_t;
    for (int i = 0;; i++) {
        float end = minf(start + maxf(length, 1e-4f * start), leave);
        Vec3 first = ray_at(ray, start);
        Bounds range = shader_bound(density->shader, bounds_with((Bounds){first, first}, ray_at(ray, end)), ray->time);
        float low = clampf(range.low[0], 0, 1e20f);
        float high = clampf(range.high[0], low, low + MOST_DEPTH / (sigma_t * (end - start)));
        float uncertainty = (high - low) * sigma_t * (end - start);
        if (uncertainty <= 2 * STRETCH_DEPTH || i == MOST_SHORTENINGS) {
            return (Stretch){start, end, low, high};
        }
        length = (end - start) * sqrtf(0.5f * STRETCH_DEPTH / uncertainty); // right if the density changes steadily
    }
}
