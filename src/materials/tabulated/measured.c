#include "materials/tabulated/measured.h"

#include "math/search.h"

static const float EVEN_FRACTION = 0.02f; // of the draws, for colour where the luminance is 0

static bool is_isotropic(const Measured *table) {
    return table->azimuths.count <= 2;
}

static Vec2 angles_of(Vec3 direction) {
    return (Vec2){atan2f(hypotf(direction[0], direction[1]), direction[2]), atan2f(direction[1], direction[0])};
}

static Vec2 point_of(float polar, float azimuth) {
    float turns = azimuth * (0.5f * INV_PI) + 0.5f;
    return (Vec2){sqrtf(polar * (2 * INV_PI)), turns - floorf(turns)};
}

static int step_of(const ViewAxis *axis, float angle, float *fraction) {
    int step = SEARCH_LAST(i, 0, MAX(axis->count - 2, 0), axis->angles[i] <= angle);
    *fraction =
        axis->count > 1 ? saturate((angle - axis->angles[step]) / (axis->angles[step + 1] - axis->angles[step])) : 0;
    return step;
}

static Blend blend_of(const Measured *table, Vec2 view) {
    float s, t;
    int first =
        step_of(&table->azimuths, view.y, &s) * table->polar_angles.count + step_of(&table->polar_angles, view.x, &t);
    int next = table->polar_angles.count > 1, beside = table->azimuths.count > 1 ? table->polar_angles.count : 0;
    return (Blend){{first, first + next, first + beside, first + beside + next},
                   {(1 - s) * (1 - t), (1 - s) * t, s * (1 - t), s * t}};
}

Vec4 measured_eval(const Tabulated *base, Vec3 view, float side, Vec3 direction) {
    (void)side;
    const Measured *table = (const Measured *)base;
    const Blend only = {.weights = {1}};
    Vec3 half = vec3_normalize_or(view + direction, vec3(0, 0, 1));
    Vec2 angles = angles_of(view), facet = angles_of(half);
    Blend blend = blend_of(table, angles);
    Vec2 point = point_of(facet.x, is_isotropic(table) ? facet.y - angles.y : facet.y);
    float visible, luminous;
    Vec2 uniform = warp_back(&table->visible, &blend, point, &visible);
    warp_back(&table->luminance, &blend, uniform, &luminous);
    float model = sheets_at(&table->normals, &only, 1, 0, point) /
                  (4 * maxf(sheets_at(&table->areas, &only, 1, 0, point_of(angles.x, angles.y)), 1e-6f));
    Vec4 value = {0};
    for (int channel = 0; channel < 3 && visible > 0; channel++) {
        value[channel] = maxf(sheets_at(&table->colors, &blend, 3, channel, uniform), 0) * maxf(model, 0);
    }
    float stretch =
        4 * vec3_dot(view, half) * 2 * PI * PI * point.x * sinf(facet.x); // solid angle, over the square's area
    value[3] = visible * lerp(luminous, 1, EVEN_FRACTION) / maxf(stretch, 1e-12f);
    return value;
}

Vec3 measured_draw(const Tabulated *base, Vec3 view, float side, Vec3 u) {
    (void)side;
    const Measured *table = (const Measured *)base;
    Vec2 angles = angles_of(view), uniform = {u[0], u[1]};
    Blend blend = blend_of(table, angles);
    Vec2 point = warp_forward(&table->visible, &blend,
                              u[2] < EVEN_FRACTION ? uniform : warp_forward(&table->luminance, &blend, uniform));
    float polar = 0.5f * PI * square(point.x), azimuth = (2 * point.y - 1) * PI + (is_isotropic(table) ? angles.y : 0);
    Vec3 direction = vec3_reflect(view, vec3(sinf(polar) * cosf(azimuth), sinf(polar) * sinf(azimuth), cosf(polar)));
    return direction[2] > 0 ? direction : vec3_splat(0);
}
