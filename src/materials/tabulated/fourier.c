#include "materials/tabulated/fourier.h"

#include "math/search.h"
#include "math/warp.h"

static const float EVEN_FRACTION = 0.02f; // of the draws, since the spline may be positive where its nodes are not
enum { CHUNK = 128 };

// A cosine between the nodes `below` and `below + 1`.
typedef struct Between {
    int below;
    float fraction;
} Between;

static Between between(const Fourier *table, float cosine) {
    const float *nodes = table->nodes;
    int below = SEARCH_LAST(i, 0, table->node_count - 2, nodes[i] <= cosine);
    return (Between){below, saturate((cosine - nodes[below]) / (nodes[below + 1] - nodes[below]))};
}

// Of the four nodes from `below - 1`, in Catmull and Rom's spline. Those that do not exist get 0.
static Vec4 spline_weights(const Fourier *table, Between at) {
    const float *nodes = table->nodes + at.below;
    float t = at.fraction, rise = t * t * (3 - 2 * t), width = nodes[1] - nodes[0];
    int before = at.below > 0 ? -1 : 0, after = at.below + 2 < table->node_count ? 2 : 1;
    float start_slope = t * square(1 - t) * width / maxf(nodes[1] - nodes[before], 1e-20f);
    float end_slope = t * t * (t - 1) * width / maxf(nodes[after] - nodes[0], 1e-20f);
    Vec4 weights = {0, 1 - rise - end_slope, rise + start_slope, 0};
    weights[1 + before] -= start_slope;
    weights[1 + after] += end_slope;
    return weights;
}

static float dot_product(const float *a, const float *b, int count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

// Luminance, red and blue.
static Vec3 sum_series(const Fourier *table, Between view, Between light, double cosine) {
    Vec4 view_weights = spline_weights(table, view), light_weights = spline_weights(table, light);
    FourierCell cells[16] = {0};
    uint32_t longest = 0;
    for (int i = 0; i < 16; i++) {
        if (view_weights[i / 4] * light_weights[i % 4] != 0) {
            cells[i] = table->cells[(view.below - 1 + i / 4) * table->node_count + light.below - 1 + i % 4];
            longest = MAX(longest, cells[i].length);
        }
    }
    Vec3 sum = vec3_splat(0);
    double last = cosine, now = 1; // Chebyshev's recurrence, which floats cannot hold
    for (uint32_t start = 0; start < longest; start += CHUNK) {
        float cosines[CHUNK];
        for (uint32_t order = 0; order < MIN(longest - start, CHUNK); order++) {
            cosines[order] = (float)now;
            double next = 2 * cosine * now - last;
            last = now;
            now = next;
        }
        for (int i = 0; i < 16; i++) {
            for (int channel = 0; channel < table->channels && start < cells[i].length; channel++) {
                const float *series = table->series + cells[i].first + (size_t)channel * cells[i].length + start;
                sum[channel] += view_weights[i / 4] * light_weights[i % 4] *
                                dot_product(series, cosines, (int)MIN(cells[i].length - start, CHUNK));
            }
        }
    }
    return sum;
}

static const float *cell_sums_of(const Fourier *table, int view) {
    return table->cell_sums + (size_t)view * (table->node_count + 1);
}

static const float *bin_sums_of(const Fourier *table, int view, int light) {
    return table->bin_sums + ((size_t)view * table->node_count + light) * (AZIMUTH_BINS + 1);
}

// The light that the view's two nodes bring to it.
static Vec2 view_masses(const Fourier *table, Between view) {
    return (Vec2){(1 - view.fraction) * cell_sums_of(table, view.below)[table->node_count],
                  view.fraction * cell_sums_of(table, view.below + 1)[table->node_count]};
}

static float density(const Fourier *table, Between view, Between light, float azimuth) {
    int bin = SEARCH_LAST(i, 0, AZIMUTH_BINS - 1, bin_edge(i) <= azimuth);
    float sum = 0;
    for (int i = 0; i < 4; i++) {
        const float *sums = bin_sums_of(table, view.below + i / 2, light.below + i % 2);
        sum += (i / 2 ? view.fraction : 1 - view.fraction) * (i % 2 ? light.fraction : 1 - light.fraction) *
               (sums[bin + 1] - sums[bin]);
    }
    Vec2 masses = view_masses(table, view);
    float tabulated = sum / (2 * (bin_edge(bin + 1) - bin_edge(bin)) * maxf(masses.x + masses.y, 1e-20f));
    return lerp(tabulated, table->base.eta > 0 ? 0.25f * INV_PI : 0.5f * INV_PI, EVEN_FRACTION);
}

// The way that light travels on if it is mirrored or goes straight through, seen from above.
static Vec2 onward(Vec3 view) {
    float length = hypotf(view[0], view[1]);
    return length > 1e-12f ? (Vec2){-view[0] / length, -view[1] / length} : (Vec2){1, 0};
}

Vec4 fourier_eval(const Tabulated *base, Vec3 view, float side, Vec3 direction) {
    const Fourier *table = (const Fourier *)base;
    Between at_view = between(table, side * view[2]), at_light = between(table, -side * direction[2]);
    Vec2 axis = onward(view);
    double azimuth =
        atan2f(fabsf(axis.x * direction[1] - axis.y * direction[0]), axis.x * direction[0] + axis.y * direction[1]);
    Vec3 sums = sum_series(table, at_view, at_light, cos(azimuth));
    float luminance = maxf(sums[0], 0);
    Vec3 value = table->channels == 1
                     ? vec3_splat(luminance)
                     : vec3(sums[1], (luminance - 0.212671f * sums[1] - 0.072169f * sums[2]) / 0.71516f, sums[2]);
    value = vec3_max(value, vec3_splat(0)) *
            (direction[2] > 0 || base->eta == 0 ? 1 : square(side > 0 ? 1 / base->eta : base->eta));
    value[3] = density(table, at_view, at_light, (float)azimuth);
    return value;
}

// Chooses a step of running sums, and stretches `u` back over [0, 1).
static int choose_step(const float *sums, int count, float *u) {
    float target = *u * sums[count];
    int step = SEARCH_LAST(i, 0, count - 1, sums[i] <= target && sums[i] < sums[count]);
    *u = clampf((target - sums[step]) / (sums[step + 1] - sums[step]), 0, ONE_BELOW);
    return step;
}

// By the node's part in a linear interpolation.
static float draw_about(const Fourier *table, int node, float u) {
    float middle = table->nodes[node], low = table->nodes[MAX(node - 1, 0)],
          high = table->nodes[MIN(node + 1, table->node_count - 1)];
    return u * (high - low) < middle - low ? low + sqrtf(u * (high - low) * (middle - low))
                                           : high - sqrtf((1 - u) * (high - low) * (high - middle));
}

Vec3 fourier_draw(const Tabulated *base, Vec3 view, float side, Vec3 u) {
    const Fourier *table = (const Fourier *)base;
    if (u[2] < EVEN_FRACTION) {
        return warp_direction(1 - (base->eta > 0 ? 2 : 1) * u[0], u[1]);
    }
    Between at_view = between(table, side * view[2]);
    Vec2 masses = view_masses(table, at_view);
    if (!(masses.x + masses.y > 1e-20f)) {
        return vec3_splat(0);
    }
    int node = at_view.below +
               ((u[2] - EVEN_FRACTION) / (1 - EVEN_FRACTION) * (masses.x + masses.y) >= masses.x && masses.y > 0);
    float along = u[0], around = fabsf(2 * u[1] - 1);
    int light = choose_step(cell_sums_of(table, node), table->node_count, &along);
    int bin = choose_step(bin_sums_of(table, node, light), AZIMUTH_BINS, &around);
    float azimuth = copysignf(lerp(bin_edge(bin), bin_edge(bin + 1), around), u[1] - 0.5f);
    float cosine = -side * draw_about(table, light, along), sine = safe_sqrt(1 - cosine * cosine);
    Vec2 axis = onward(view), turn = {sine * cosf(azimuth), sine * sinf(azimuth)};
    return vec3(axis.x * turn.x - axis.y * turn.y, axis.y * turn.x + axis.x * turn.y, cosine);
}
