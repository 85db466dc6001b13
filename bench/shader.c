// How long RPN programs take for each point, in lanes, beside the same expressions written in scalar C.
#include "lanes/loops.h"
#include "math/noise.h"
#include "math/random.h"
#include "math/widths.h"
#include "shaderlang/texture.h"

#include <stdio.h>
#include <stdlib.h>

enum { PICTURE_SIDE = 512 };

typedef Vec3 (*Evaluator)(const Point *surface);

static Vec3 constant_in_c(const Point *surface) {
    (void)surface;
    return vec3(0.2f, 0.4f, 0.6f);
}

static Vec3 rust_in_c(const Point *surface) {
    float rust = smoothstep(0, 0.3f, noise_fbm(surface->position * 3, 4, surface->footprint * 3));
    return vec3_lerp(vec3(0.6f, 0.6f, 0.7f), vec3(0.4f, 0.1f, 0), rust) * (surface->normal[1] * 0.25f + 0.75f);
}

static Vec3 wood_in_c(const Point *surface) {
    float radius = vec3_length(surface->position * vec3(1, 0, 1));
    float ring = sinf(radius * 40 + noise_gradient(surface->position * 2, surface->footprint * 2) * 6);
    return vec3_lerp(vec3(0.5f, 0.3f, 0.1f), vec3(0.2f, 0.1f, 0), fabsf(ring));
}

static Vec3 sheen_in_c(const Point *surface) {
    Vec3 skin = vec3_lerp(vec3_splat(0.8f), vec3(0.2f, 0.3f, 0.4f), smoothstep(-0.2f, 0.2f, surface->normal[1]));
    float rim = powf(1 - fabsf(vec3_dot(surface->normal, surface->view)), 5);
    return skin * (sinf(surface->position[0] * 9) * 0.1f + 1) + rim;
}

static Vec3 arithmetic_in_c(const Point *surface) {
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

static bool measure(const struct Case *test, Load *load, const Point *points) {
    Node node = graph_parse(load, source_from_text(test->name, test->program, load->arena));
    const Shader *shader = node ? shader_compile(load, &node, 1, NO_PLACE) : NULL;
    if (!shader || !texture_load_images(load)) {
        return false;
    }
    Vec3 values[POINTS];
    double program = AT_CHOSEN_WIDTH(time_shader)(shader, points, values);
    printf("| %s | %.1f | %.1f |", test->name, AT_CHOSEN_WIDTH(time_bound)(shader, points), program);
    Evaluator volatile evaluate = test->in_c; // through a pointer, as a material would call it
    if (!evaluate) {
        puts(" | |");
        return true;
    }
    double in_c = BEST_NANOSECONDS(i, POINTS, evaluate(&points[i]));
    printf(" %.1f | %.2f |\n", in_c, program / in_c);
    for (int i = 0; i < POINTS; i++) {
        if (vec3_largest(vec3_abs(values[i] - evaluate(&points[i]))) > 1e-4f) {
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
    Point *points = ARENA_ARRAY(arena, Point, POINTS);
    for (int i = 0; i < POINTS; i++) {
        Point *surface = &points[i];
        *surface = (Point){.position = 2 * rng_vec4(&rng) - 1, .view = {0, 1, 0}, .footprint = 0.002f};
        surface->normal = vec3_normalize(vec3_normalize(rng_vec4(&rng) - 0.5f) + surface->view); // as an eye meets them
        surface->dpdu = vec3_normalize(vec3_cross(surface->normal, surface->position));
        surface->dpdv = vec3_cross(surface->normal, surface->dpdu);
        surface->uv = rng_vec4(&rng);
    }
    puts("| Program | Bound, ns | Value, ns | In C, ns | Ratio |\n|---|---|---|---|---|");
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(cases); i++) {
        ok = measure(&cases[i], &load, points);
    }
    arena_destroy(arena);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
