// What one path vertex costs in each material (make the Bsdf, evaluate one light, sample once), against diffuse.
#include "lanes/loops.h"
#include "math/random.h"
#include "math/warp.h"
#include "math/widths.h"

#include <stdio.h>

static const char *const cases[][2] = {
    {"diffuse", ""},
    {"diffuse", "\"string reflectance\" \"uv x\""},
    {"conductor", ""},
    {"conductor", "\"float roughness\" 0.05"},
    {"dielectric", ""},
    {"dielectric", "\"float roughness\" 0.05"},
    {"openpbr", "\"float specular_roughness\" 0"},
    {"openpbr", ""},
    {"openpbr", "\"string base_color\" \"uv x\""},
    {"openpbr", "\"float base_metalness\" 1"},
    {"openpbr", "\"float coat_weight\" 1 \"float fuzz_weight\" 1"},
    {"coateddiffuse", ""},
    {"coateddiffuse", "\"float roughness\" 0.05"},
    {"coateddiffuse", "\"float roughness\" 0.05 \"string reflectance\" \"uv x\""},
    {"coatedconductor", "\"float conductor.roughness\" 0.05"},
    {"plastic", ""},
    {"shader", "\"float Kd\" 0.5 \"float Ks\" 0.1"},
    {"shader", "\"string Kd\" \"uv x\" \"float Ks\" 0.1"},
    {"shader", "\"string Kd\" \"uv x\" \"string bump\" \"uv y 0.1 *\""},
};

static Point *points_create(Arena *arena) {
    Point *points = ARENA_ARRAY(arena, Point, POINTS);
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < POINTS; i++) {
        Vec4 u = rng_vec4(&rng);
        points[i] = (Point){.normal = {0, 0, 1},
                            .view = warp_cosine(u[0], u[1]),
                            .dpdu = {1, 0, 0},
                            .dpdv = {0, 1, 0},
                            .uv = {u[1], u[3]},
                            .light = warp_cosine(u[2], u[3]),
                            .u = rng_vec4(&rng)};
    }
    return points;
}

static bool run(void *diag) {
    Arena *arena = arena_create(NULL);
    Load load = *load_create(arena, diag);
    const Point *points = points_create(arena);

    double diffuse = 0;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Params params = {0};
        const Material *material =
            params_from_text(cases[i][1], arena, diag, &params) ? material_create(&load, cases[i][0], &params) : NULL;
        if (!material) {
            break;
        }
        double cost = AT_CHOSEN_WIDTH(time_vertex)(material, points);
        diffuse = i == 0 ? cost : diffuse;
        printf("%6.1f ns %5.1f x  %s %s\n", cost, cost / diffuse, cases[i][0], cases[i][1]);
    }
    arena_destroy(arena);
    return true;
}

int main(void) {
    Diag diag = {0};
    return memory_guard(&diag, "timing materials", run, &diag) && diag.errors == 0 ? 0 : 1;
}
