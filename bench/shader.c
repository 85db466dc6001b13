// How long RPN programs take, beside the same expressions written in C.
#include "shaderlang/shader.h"
#include "base/clock.h"
#include "math/noise.h"
#include "math/random.h"
#include "shaderlang/texture.h"

#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 256, REPEATS = 100, TRIALS = 30, PICTURE_SIDE = 512 };

typedef Vec3 (*Evaluator)(const Shader *shader, const Surface *surface);

static Vec3 constant_in_c(const Shader *shader, const Surface *surface) {
    (void)shader;
    (void)surface;
    return vec3(0.2f, 0.4f, 0.6f);
}

static Vec3 rust_in_c(const Shader *shader, const Surface *surface) {
    (void)shader;
    float rust = smoothstep(0, 0.3f, noise_fbm(surface->position * 3, 4, surface->footprint * 3));
    return vec3_lerp(vec3(0.6f, 0.6f, 0.7f), vec3(0.4f, 0.1f, 0), rust) * (surface->normal[1] * 0.25f + 0.75f);
}

static Vec3 wood_in_c(const Shader *shader, const Surface *surface) {
    (void)shader;
    float radius = vec3_length(surface->position * vec3(1, 0, 1));
    float ring = sinf(radius * 40 + noise_gradient(surface->position * 2, surface->footprint * 2) * 6);
    return vec3_lerp(vec3(0.5f, 0.3f, 0.1f), vec3(0.2f, 0.1f, 0), fabsf(ring));
}

static Vec3 sheen_in_c(const Shader *shader, const Surface *surface) {
    (void)shader;
    Vec3 skin = vec3_lerp(vec3_splat(0.8f), vec3(0.2f, 0.3f, 0.4f), smoothstep(-0.2f, 0.2f, surface->normal[1]));
    float rim = powf(1 - fabsf(vec3_dot(surface->normal, surface->view)), 5);
    return skin * (sinf(surface->position[0] * 9) * 0.1f + 1) + rim;
}

static Vec3 arithmetic_in_c(const Shader *shader, const Surface *surface) {
    (void)shader;
    Vec3 color =
        vec3_lerp(vec3(0.8f, 0.1f, 0.1f), vec3(0.1f, 0.2f, 0.6f), smoothstep(0, 2, vec3_length(surface->position)));
    return color * sqrtf(fabsf(vec3_dot(surface->normal, vec3(0, 0.6f, 0.8f)))) * 0.9f + 0.05f;
}

static const struct Case {
    const char *name, *program;
    Evaluator in_c;
} cases[] = {
    {"constant", "1 2 3 vec 0.2 * dup min", constant_in_c},
    {"rust: fbm",
     "0.6 0.6 0.7 vec  position 3 * 4 fbm 0 0.3 smoothstep  0.4 0.1 0 vec  mix  surf_norm 0 1 0 vec dot 0.25 * 0.75 + "
     "*",
     rust_in_c},
    {"wood: noise, sin",
     "0.5 0.3 0.1 vec  position 1 0 1 vec * magnitude 40 *  position 2 * noise 6 * +  sin abs  0.2 0.1 0 vec  mix",
     wood_in_c},
    {"sheen: pow, sin",
     "0.8  surf_norm y -0.2 0.2 smoothstep  0.2 0.3 0.4 vec  mix  position x 9 * sin 0.1 * 1 + *  1 surf_norm view_dir "
     "dot abs sub 5 pow +",
     sheen_in_c},
    {"arithmetic only",
     "0.8 0.1 0.1 vec  position magnitude 0 2 smoothstep  0.1 0.2 0.6 vec  mix  surf_norm 0 3 4 vec normalize dot abs "
     "sqrt *  0.9 * 0.05 +",
     arithmetic_in_c},
    {"water density", "0.8  position z 2 18 smoothstep  1.6  mix"},
    {"noise", "position noise"},
    {"8 octaves of fbm", "position 8 fbm"},
    {"voronoi", "position voronoi"},
    {"picture, magnified", "uv 0.01 * texture_at picture"},
    {"picture, minified", "uv 4 * texture_at picture"},
    {"triplanar, minified", "position 4 * triplanar picture"},
};

static Vec3 bound_near(const Shader *shader, const Surface *surface) {
    return shader_bound(shader, (Bounds){surface->position, surface->position + 0.2f}, 0).high;
}

// The best of several trials. Both sides are called through a pointer, as a material would call them.
static double nanoseconds(Evaluator volatile evaluate, const Shader *shader, const Surface *surfaces) {
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = clock_seconds();
        for (int i = 0; i < POINTS * REPEATS; i++) {
            evaluate(shader, &surfaces[i % POINTS]);
        }
        best = fmin(best, clock_seconds() - start);
    }
    return best * 1e9 / (POINTS * REPEATS);
}

static bool measure(const struct Case *test, Load *load, const Surface *surfaces) {
    Node node = graph_parse(load, source_from_text(test->name, test->program, load->arena));
    const Shader *shader = node ? shader_compile(load, &node, 1, NO_PLACE) : NULL;
    if (!shader || !texture_load_images(load)) {
        return false;
    }
    double program = nanoseconds(shader_eval, shader, surfaces);
    printf("| %s | %.1f | %.1f |", test->name, nanoseconds(bound_near, shader, surfaces), program);
    if (!test->in_c) {
        puts(" | |");
        return true;
    }
    double in_c = nanoseconds(test->in_c, NULL, surfaces);
    printf(" %.1f | %.1f |\n", in_c, program / in_c);
    for (int i = 0; i < POINTS; i++) {
        if (vec3_largest(vec3_abs(shader_eval(shader, &surfaces[i]) - test->in_c(NULL, &surfaces[i]))) > 1e-4f) {
            return diag_error(load->diag, NO_PLACE, "'%s' differs from its C", test->name);
        }
    }
    return true;
}

int main(void) {
    Arena *arena = arena_create(NULL);
    Load load = *load_create(arena, &(Diag){0});
    RawImage picture = {PICTURE_SIDE, PICTURE_SIDE, 3, arena_alloc(arena, PICTURE_SIDE * PICTURE_SIDE, 3),
                        .is_srgb = true};
    texture_name(load.graph, "picture", true, texture_from_image(load.graph, &picture, (TextureOptions){0}));

    Rng rng = rng_seeded(1, 0);
    Surface *surfaces = ARENA_ARRAY(arena, Surface, POINTS);
    for (int i = 0; i < POINTS; i++) {
        Surface *surface = &surfaces[i];
        *surface = (Surface){.position = 2 * rng_vec4(&rng) - 1, .view = {0, 1, 0}, .footprint = 0.002f};
        surface->normal = vec3_normalize(vec3_normalize(rng_vec4(&rng) - 0.5f) + surface->view); // as an eye meets them
        surface->dpdu = vec3_normalize(vec3_cross(surface->normal, surface->position));
        surface->dpdv = vec3_cross(surface->normal, surface->dpdu);
        surface->uv = (Vec2){rng_float(&rng), rng_float(&rng)};
    }
    puts("| Program | Bound, ns | Value, ns | In C, ns | Ratio |\n|---|---|---|---|---|");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(cases); i++) {
        ok = measure(&cases[i], &load, surfaces);
    }
    arena_destroy(arena);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
