// Marches rays through shells of air, haze and ozone, in twelve bands of the spectrum. Light that has scattered more
// than once is taken to be even in all directions, and summed as a geometric series (Hillaire 2020). Lengths are in
// kilometres.
#include "lights/atmosphere.h"

#include "lights/environment_map.h"
#include "math/spectrum.h"
#include "math/warp.h"
#include "media/phase.h"

enum { QUADS = 3, BANDS = 4 * QUADS, FIRST_NM = 405, BAND_NM = 25 };
enum {
    HEIGHTS = 24,
    ANGLES = 96,
    GLOW_HEIGHTS = 12,
    GLOW_ANGLES = 32,
    GLOW_RAYS = 34,
    STEPS = 32,
    ROWS = 256,
    COLUMNS = 256
};
enum { AIR, HAZE, OZONE };
static const float EARTH = 6371, TOP = 80, VIEWER = 0.1f, HAZE_ALBEDO = 0.92f, HAZE_G = 0.72f;

typedef struct Bands {
    Vec4 quads[QUADS];
} Bands;

typedef struct Atmosphere {
    Bands depths[3]; // optical, of each layer straight up
    Bands ground;
    Vec3 colors[BANDS];                     // of the sunlight in each band
    Vec3 columns[HEIGHTS][ANGLES];          // of the three layers toward the sun, as multiples of those straight up
    Bands glows[GLOW_HEIGHTS][GLOW_ANGLES]; // the radiance that has scattered before
} Atmosphere;

// Of the three layers; each sums to 1 over all heights.
static Vec3 densities_at(float height) {
    return vec3(expf(-height / 8) / 8, expf(-height / 1.2f) / 1.2f, maxf(1 - fabsf(height - 25) / 15, 0) / 15);
}

static Vec4 depth_of(const Atmosphere *air, Vec3 amounts, int quad) {
    return air->depths[AIR].quads[quad] * amounts[AIR] + air->depths[HAZE].quads[quad] * amounts[HAZE] +
           air->depths[OZONE].quads[quad] * amounts[OZONE];
}

static Vec4 exp4(Vec4 x) {
    return (Vec4){vexp(x[0]), vexp(x[1]), vexp(x[2]), vexp(x[3])};
}

// A ray from some height, at an angle to the vertical there.
typedef struct Sight {
    float height, cosine;
    float length;
    bool meets_ground;
} Sight;

static Sight sight_from(float height, float cosine) {
    float along = (EARTH + height) * cosine, below = along * along - height * (2 * EARTH + height);
    bool meets_ground = cosine < 0 && below >= 0;
    return (Sight){height, cosine,
                   meets_ground ? -along - sqrtf(below)
                                : sqrtf(along * along + (TOP - height) * (2 * EARTH + TOP + height)) - along,
                   meets_ground};
}

static float height_along(const Sight *sight, float distance) {
    float radius = EARTH + sight->height, rise = distance * (distance + 2 * radius * sight->cosine);
    return maxf(sight->height + rise / (sqrtf(radius * radius + rise) + radius), 0);
}

// Steps are short near the start, where the air is thickest.
static float step_edge(const Sight *sight, float step) {
    return sight->length * square(step / STEPS);
}

static Vec3 columns_along(const Sight *sight) {
    Vec3 sum = vec3_splat(sight->meets_ground ? 1e3f : 0);
    for (int i = 0; i < STEPS; i++) {
        float start = step_edge(sight, (float)i), end = step_edge(sight, (float)i + 1);
        sum += densities_at(height_along(sight, 0.5f * (start + end))) * (end - start);
    }
    return sum;
}

// Tables crowd toward the ground and toward the horizon.
static float row_height(int row, int rows) {
    return TOP * square(square((float)row / (float)(rows - 1))) + 1e-3f;
}
static float column_cosine(int column, int columns) {
    float signed_root = 2 * (float)column / (float)(columns - 1) - 1;
    return signed_root * fabsf(signed_root);
}

static Vec4 look_up(const Vec4 *table, size_t stride, int rows, int columns, float height, float cosine) {
    float y = sqrtf(sqrtf(saturate(height / TOP))) * (float)(rows - 1);
    float x = saturate(0.5f + 0.5f * copysignf(sqrtf(fabsf(cosine)), cosine)) * (float)(columns - 1);
    int row = MIN((int)y, rows - 2), column = MIN((int)x, columns - 2);
    const Vec4 *low = table + (size_t)(row * columns + column) * stride, *high = low + columns * stride;
    return vec3_lerp(vec3_lerp(low[0], low[stride], x - (float)column),
                     vec3_lerp(high[0], high[stride], x - (float)column), y - (float)row);
}

static Vec4 glow_at(const Atmosphere *air, float height, float sun_cosine, int quad) {
    return look_up(&air->glows[0][0].quads[quad], QUADS, GLOW_HEIGHTS, GLOW_ANGLES, height, sun_cosine);
}

// What a ray brings; and in `*returned`, what it would bring if the sun were off and all about had a radiance of 1.
// `phases` are those of air and haze toward the sun.
static Bands march(const Atmosphere *air, const Sight *sight, float sun_cosine, float sun_along, Vec2 phases,
                   Bands *returned) {
    Bands light = {0}, passed;
    for (int quad = 0; quad < QUADS; quad++) {
        passed.quads[quad] = (Vec4){1, 1, 1, 1};
    }
    for (int i = 0; i < STEPS + sight->meets_ground; i++) {
        float start = step_edge(sight, (float)i), end = i < STEPS ? step_edge(sight, (float)i + 1) : start;
        float height = height_along(sight, 0.5f * (start + end));
        float cosine = ((EARTH + sight->height) * sun_cosine + 0.5f * (start + end) * sun_along) / (EARTH + height);
        Vec3 amounts = densities_at(height) * (end - start),
             columns = look_up(air->columns[0], 1, HEIGHTS, ANGLES, height, cosine);
        for (int quad = 0; quad < QUADS; quad++) {
            Vec4 sun = exp4(-depth_of(air, columns, quad)), glow = glow_at(air, height, cosine, quad);
            if (i == STEPS) {
                light.quads[quad] +=
                    passed.quads[quad] * air->ground.quads[quad] * (sun * (maxf(cosine, 0) * INV_PI) + glow);
                continue;
            }
            Vec4 depth = depth_of(air, amounts, quad) + 1e-8f, kept = exp4(-depth);
            Vec4 weight = passed.quads[quad] * vec3_select(depth < 1e-2f, 1 - 0.5f * depth, (1 - kept) / depth);
            Vec4 by_air = weight * air->depths[AIR].quads[quad] * amounts[AIR],
                 by_haze = weight * air->depths[HAZE].quads[quad] * (amounts[HAZE] * HAZE_ALBEDO);
            light.quads[quad] += (by_air * phases.x + by_haze * phases.y) * sun + (by_air + by_haze) * glow;
            returned->quads[quad] += by_air + by_haze;
            passed.quads[quad] *= kept;
        }
    }
    return light;
}

static Bands find_glow(const Atmosphere *air, float height, float sun_cosine) {
    Bands sum = {0}, returned = {0};
    for (int i = 0; i < GLOW_RAYS; i++) {
        Vec3 direction = warp_sphere(((float)i + 0.5f) / GLOW_RAYS, fmodf((float)i * 0.618034f, 1));
        Sight sight = sight_from(height, direction[2]);
        float sun_along = direction[0] * safe_sqrt(1 - square(sun_cosine)) + direction[2] * sun_cosine;
        Bands light = march(air, &sight, sun_cosine, sun_along, (Vec2){0.25f * INV_PI, 0.25f * INV_PI}, &returned);
        for (int quad = 0; quad < QUADS; quad++) {
            sum.quads[quad] += light.quads[quad];
        }
    }
    for (int quad = 0; quad < QUADS; quad++) {
        sum.quads[quad] /= (float)GLOW_RAYS - returned.quads[quad];
    }
    return sum;
}

// Rayleigh's depth at sea level; Angstrom's law, with Preetham, Shirley and Smits' (1999) coefficient for a turbidity;
// and the Chappuis band of 300 Dobson units of ozone. The sun is a black body of 5778 K, and the colours are balanced
// so that it is white in space.
static void set_bands(Atmosphere *air, float turbidity, Vec3 ground) {
    Vec3 sunlight = vec3_splat(0);
    for (int band = 0; band < BANDS; band++) {
        float nm = (float)(FIRST_NM + BAND_NM * band);
        air->depths[AIR].quads[band / 4][band % 4] = 0.0973f * powf(550 / nm, 4.05f);
        air->depths[HAZE].quads[band / 4][band % 4] = (0.04608f * turbidity - 0.04586f) * powf(nm / 1000, -1.3f);
        air->depths[OZONE].quads[band / 4][band % 4] = 0.041f * expf(-0.5f * square((nm - 590) / 52));
        air->ground.quads[band / 4][band % 4] = ground[nm < 490 ? 2 : nm < 590 ? 1 : 0];
        float planck = powf(550 / nm, 5) / expm1f(1.4388e7f / (5778 * nm));
        air->colors[band] =
            spectrum_from_samples((float[]){nm - BAND_NM, 0, nm, planck, nm + BAND_NM, 0}, 3, SPECTRUM_EMISSION);
        sunlight += air->colors[band];
    }
    for (int band = 0; band < BANDS; band++) {
        air->colors[band] *= PI / sunlight;
    }
}

static Vec3 color_of(const Atmosphere *air, const Bands *light) {
    Vec3 color = vec3_splat(0);
    for (int band = 0; band < BANDS; band++) {
        color += air->colors[band] * light->quads[band / 4][band % 4];
    }
    return vec3_max(color, vec3_splat(0));
}

static void tabulate(Atmosphere *air, Arena *scratch) {
    for (int i = 0; i < HEIGHTS * ANGLES; i++) {
        Sight sight = sight_from(minf(row_height(i / ANGLES, HEIGHTS), TOP), column_cosine(i % ANGLES, ANGLES));
        air->columns[i / ANGLES][i % ANGLES] = columns_along(&sight);
    }
    Bands *glows = ARENA_ARRAY(scratch, Bands, GLOW_HEIGHTS * GLOW_ANGLES);
#pragma omp parallel for
    for (int i = 0; i < GLOW_HEIGHTS * GLOW_ANGLES; i++) {
        glows[i] = find_glow(air, minf(row_height(i / GLOW_ANGLES, GLOW_HEIGHTS), TOP),
                             column_cosine(i % GLOW_ANGLES, GLOW_ANGLES));
    }
    memcpy(air->glows, glows, sizeof air->glows);
}

Sky atmosphere_render(float sun_height, float turbidity, Vec3 ground_color, Arena *arena) {
    Arena *scratch = arena_create(arena);
    Atmosphere *air = ARENA_NEW(scratch, Atmosphere);
    set_bands(air, turbidity, ground_color);
    tabulate(air, scratch);
    Sky sky = {image_create(arena, COLUMNS, ROWS, 3)};
    Vec3 sun = vec3(safe_sqrt(1 - square(sun_height)), 0, sun_height);
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS / 2; column++) {
            Vec3 direction = environment_map_direction(
                &(EnvironmentMap){0}, (Vec2){((float)column + 0.5f) / COLUMNS, ((float)row + 0.5f) / ROWS});
            float along = vec3_dot(direction, sun);
            Sight sight = sight_from(VIEWER, direction[2]);
            Vec2 phases = {phase_rayleigh.eval(NULL, along), phase_hg.eval(&(Phase){.g = HAZE_G}, along)};
            Bands light = march(air, &sight, sun_height, along, phases, &(Bands){0});
            vec3_store(image_pixel(&sky.picture, column, row), color_of(air, &light));
            vec3_store(image_pixel(&sky.picture, COLUMNS - 1 - column, row), color_of(air, &light));
        }
    }
    Sight to_sun = sight_from(VIEWER, sun_height);
    Bands passed;
    for (int quad = 0; quad < QUADS; quad++) {
        passed.quads[quad] = exp4(-depth_of(air, columns_along(&to_sun), quad));
    }
    sky.sunlight = to_sun.meets_ground ? vec3_splat(0) : color_of(air, &passed);
    arena_destroy(scratch);
    return sky;
}
