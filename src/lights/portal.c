#include "lights/portal.h"

#include "math/frame.h"
#include "math/search.h"
#include "math/warp.h"

enum { SIDE = 512, STRIDE = SIDE + 1, PROBES = 3 }; // cells along the table's side; looks along a cell's

struct Portal {
    Frame frame; // z points out of the room
    Vec3 corner, opposite;
    double *sums;
};

// A rectangle of the table, in cells.
typedef struct Window {
    Vec2 low, high;
} Window;

const Portal *portal_create(const Vec3 corners[4], Arena *arena) {
    Portal *portal = ARENA_NEW(arena, Portal);
    const float tolerance = 0.02f;
    Vec3 x = vec3_normalize(corners[3] - corners[0]);
    Vec3 y = vec3_normalize(corners[1] - corners[0]);
    float gap = vec3_length(corners[1] + corners[3] - corners[0] - corners[2]);
    *portal =
        (Portal){frame_along(vec3_normalize_or(vec3_cross(x, y), vec3(0, 0, 1)), x), corners[0], corners[2], NULL};
    return fabsf(vec3_dot(x, y)) < tolerance && gap < tolerance * vec3_length(corners[2] - corners[0]) ? portal : NULL;
}

static Vec2 cell_of(Vec3 local) {
    return (Vec2){clampf((vatan2(local[0], local[2]) * INV_PI + 0.5f) * SIDE, 0, SIDE * ONE_BELOW),
                  clampf((vatan2(local[1], local[2]) * INV_PI + 0.5f) * SIDE, 0, SIDE * ONE_BELOW)};
}

static Vec3 direction_of(Vec2 cell) {
    Vec2 a = warp_circle(cell.x / (2 * SIDE));
    Vec2 b = warp_circle(cell.y / (2 * SIDE));
    return vec3_normalize_or(vec3(-a.x * b.y, -b.x * a.y, a.y * b.y), vec3(1, 0, 0));
}

// The solid angle of one cell about a unit direction.
static float cell_solid_angle(Vec3 local) {
    float z2 = square(local[2]);
    return square(PI / SIDE) * (square(local[0]) + z2) * (square(local[1]) + z2) / maxf(local[2], 1e-12f);
}

const Portal *portal_tabulated(const Portal *bare, float (*luminance)(const void *sky, Vec3 direction), const void *sky,
                               Arena *arena) {
    Portal *portal = arena_copy(arena, bare, sizeof *bare);
    double *sums = ARENA_ARRAY(arena, double, (size_t)STRIDE *STRIDE);
    for (int y = 0; y < SIDE; y++) {
        double row = 0;
        for (int x = 0; x < SIDE; x++) {
            for (int j = 0; j < PROBES; j++) {
                for (int i = 0; i < PROBES; i++) {
                    Vec2 cell = {(float)x + ((float)i + 0.5f) / PROBES, (float)y + ((float)j + 0.5f) / PROBES};
                    Vec3 local = direction_of(cell);
                    row += luminance(sky, frame_to_world(&portal->frame, local)) * cell_solid_angle(local);
                }
            }
            sums[(y + 1) * STRIDE + x + 1] = sums[y * STRIDE + x + 1] + row;
        }
    }
    portal->sums = sums;
    return portal;
}

bool portal_is_inside(const Portal *portal, Vec3 position) {
    return vec3_dot(portal->corner - position, portal->frame.z) > 0;
}

static Window window_from(const Portal *portal, Vec3 position) {
    return (Window){cell_of(frame_to_local(&portal->frame, portal->corner - position)),
                    cell_of(frame_to_local(&portal->frame, portal->opposite - position))};
}

static inline double between(const double *sums, ptrdiff_t step, float position) {
    int whole = (int)position;
    const double *before = sums + whole * step;
    return before[0] + (before[step] - before[0]) * (position - (float)whole);
}

// The light of the window's rows, in the columns before `x`.
static inline double columns_before(const Portal *portal, const Window *window, int x) {
    return between(portal->sums + x, STRIDE, window->high.y) - between(portal->sums + x, STRIDE, window->low.y);
}

static double columns_up_to(const Portal *portal, const Window *window, float x) {
    double before = columns_before(portal, window, (int)x);
    return before + (columns_before(portal, window, (int)x + 1) - before) * (x - floorf(x));
}

// The light of column `x`, in the rows before `y`.
static inline double rows_before(const Portal *portal, int x, int y) {
    return portal->sums[y * STRIDE + x + 1] - portal->sums[y * STRIDE + x];
}

static float draw_column(const Portal *portal, const Window *window, double wanted) {
    int low = SEARCH_LAST(x, (int)window->low.x, (int)window->high.x, columns_before(portal, window, x) <= wanted);
    double before = columns_before(portal, window, low);
    float fraction = (float)((wanted - before) / (columns_before(portal, window, low + 1) - before));
    return clampf((float)low + saturate(fraction), window->low.x, window->high.x);
}

static float draw_row(const Portal *portal, const Window *window, int x, float u) {
    const double *column = portal->sums + x;
    double first = between(column + 1, STRIDE, window->low.y) - between(column, STRIDE, window->low.y);
    double last = between(column + 1, STRIDE, window->high.y) - between(column, STRIDE, window->high.y);
    double wanted = first + u * (last - first);
    int low = SEARCH_LAST(y, (int)window->low.y, (int)window->high.y, rows_before(portal, x, y) <= wanted);
    double before = rows_before(portal, x, low);
    float fraction = (float)((wanted - before) / (rows_before(portal, x, low + 1) - before));
    return clampf((float)low + saturate(fraction), window->low.y, window->high.y);
}

static float density_at(const Portal *portal, Vec2 cell, Vec3 local, double total) {
    double light = rows_before(portal, (int)cell.x, (int)cell.y + 1) - rows_before(portal, (int)cell.x, (int)cell.y);
    return total > 0 && light > 0 ? (float)(light / total) / cell_solid_angle(local) : 0;
}

Vec3 portal_sample(const Portal *portal, Vec3 position, Vec2 u, float *density) {
    Window window = window_from(portal, position);
    double first = columns_up_to(portal, &window, window.low.x);
    double total = columns_up_to(portal, &window, window.high.x) - first;
    Vec2 cell;
    cell.x = draw_column(portal, &window, first + u.x * total);
    cell.y = draw_row(portal, &window, (int)cell.x, u.y);
    Vec3 local = direction_of(cell);
    *density = density_at(portal, cell, local, total);
    return frame_to_world(&portal->frame, local);
}

float portal_density(const Portal *portal, Vec3 position, Vec3 direction) {
    Vec3 local = frame_to_local(&portal->frame, direction);
    Window window = window_from(portal, position);
    Vec2 cell = cell_of(local);
    if (local[2] <= 0 || cell.x < window.low.x || cell.x > window.high.x || cell.y < window.low.y ||
        cell.y > window.high.y) {
        return 0;
    }
    double total = columns_up_to(portal, &window, window.high.x) - columns_up_to(portal, &window, window.low.x);
    return density_at(portal, cell, local, total);
}
