// Lines within surfaces. A flow-based difference of Gaussians (Kang, Lee and Chui 2007) finds dark streaks, and its
// ridges are followed into strokes. In the albedo those are eyes, mortar and planks. In the shading of a lamp at the
// camera, they are suggestive contours (DeCarlo et al. 2003).
#include "npr/trace/guided.h"

#include "math/color.h"
#include "npr/canvas/canvas.h"

// The lanes of a field.
enum { ALONG_X, ALONG_Y, RESPONSE, SIGMA };

enum { GATHERED_STEPS = 4, LONGEST = 400, KEPT_EVERY = 3, SHORTEST = 4 };
static const float WEAKEST = 0.025f, STARTS_OVER_WEAKEST = 1.6f, DARKEST_ALBEDO = 0.006f;

typedef ARRAY(GuideLinePoint) LinePoints;

// Whether the normal turns all at once, on the way from `back` points earlier.
static bool is_creased(const Guides *guides, size_t pixel, size_t back) {
    const GuidePoint *point = &guides->points[pixel];
    float turn = pixel >= 2 * back ? vec3_length(point->normal - (point - back)->normal) : 0;
    return turn > 0.05f && vec3_length((point - back)->normal - (point - 2 * back)->normal) < 0.25f * turn;
}

// The second lane marks where one surface ends, which has its own line.
static Raster picture_of(const Guides *guides, bool is_form, Arena *arena) {
    Raster raster = raster_create(arena, guides->width, guides->height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&raster); i++) {
        const GuidePoint *point = &guides->points[i], *before = &guides->points[i - (i > 0)];
        const GuidePoint *above = &guides->points[i >= (size_t)guides->width ? i - guides->width : i];
        bool is_border = point->material == GUIDE_BACKGROUND || point->object != above->object ||
                         (point->object != before->object && i % guides->width);
        raster.pixels[i] = vec3(
            is_form ? 2 * sqrtf(fabsf(vec3_dot(point->normal, point->view)))
                    : logf(maxf(color_luminance(point->albedo), 0) + DARKEST_ALBEDO),
            is_border || (is_form && (point->next || is_creased(guides, i, 1) || is_creased(guides, i, guides->width))),
            0);
    }
    return raster;
}

static Vec3 heading_from(const Raster *flow, Vec3 at, Vec3 heading) {
    Vec3 next = raster_at(flow, (int)(at[0] + 0.5f), (int)(at[1] + 0.5f)) * vec3(1, 1, 0);
    return vec3_dot(next, heading) < 0 ? -next : next;
}

// Keeps in `best` whichever scale answers most at each pixel.
static void add_scale(const Raster *picture, float sigma, Raster *best, Arena *arena) {
    const float across = 1.8f * sigma, border_nearness = 0.16f / sigma;
    Arena *scratch = arena_create(arena);
    Raster smooth = raster_copy(picture, scratch), plain = raster_create(scratch, picture->width, picture->height);
    raster_blur(&smooth, sigma, scratch);
    for (size_t i = 0; i < raster_area(&plain); i++) {
        plain.pixels[i][0] = smooth.pixels[i][0];
    }
    Raster flow = raster_flow(&plain, 1.6f * sigma, scratch);
#pragma omp parallel for
    for (int y = 0; y < flow.height; y++) {
        for (int x = 0; x < flow.width; x++) {
            Vec3 step = raster_row(&flow, y)[x] * across, own = raster_row(&smooth, y)[x];
            Vec3 left = raster_sample(&smooth, (float)x - step[1], (float)y + step[0]) - own;
            Vec3 right = raster_sample(&smooth, (float)x + step[1], (float)y - step[0]) - own;
            float border = own[1] + maxf(maxf(left[1], right[1]), 0);
            // A step answers too, on its dark side, but less than a streak.
            raster_row(&plain, y)[x][0] = (0.35f * (left[0] + right[0]) + 0.3f * minf(left[0], right[0])) *
                                          saturate(1 - border / border_nearness);
        }
    }
#pragma omp parallel for
    for (int y = 0; y < flow.height; y++) {
        for (int x = 0; x < flow.width; x++) {
            Vec3 along = raster_row(&flow, y)[x] * vec3(1, 1, 0);
            float sum = raster_row(&plain, y)[x][0];
            for (int side = -1; side <= 1 && raster_row(&plain, y)[x][0] > 0; side += 2) {
                Vec3 at = vec3((float)x, (float)y, 0), heading = along * (float)side;
                for (int i = 0; i < GATHERED_STEPS; i++, heading = heading_from(&flow, at, heading)) {
                    at += 0.8f * sigma * heading;
                    sum += (1 - (float)i / GATHERED_STEPS) * raster_sample(&plain, at[0], at[1])[0];
                }
            }
            sum /= 2 + GATHERED_STEPS;
            Vec4 *kept = raster_row(best, y) + x;
            *kept = sum > (*kept)[RESPONSE] ? (Vec4){along[0], along[1], sum, sigma} : *kept;
        }
    }
    arena_destroy(scratch);
}

// How far across the heading the ridge lies, at most a pixel.
static float ridge_offset(const Raster *field, Vec3 at, Vec3 across) {
    float before = raster_sample(field, at[0] - across[0], at[1] - across[1])[RESPONSE];
    float after = raster_sample(field, at[0] + across[0], at[1] + across[1])[RESPONSE];
    float bend = 2 * raster_sample(field, at[0], at[1])[RESPONSE] - before - after;
    return clampf(0.5f * (after - before) / maxf(bend, 1e-9f), -1, 1);
}

// Fills `path` from after `at`, and returns the count. A line ends where it meets another.
static int follow(const Raster *field, const bool *is_taken, Vec3 at, Vec3 heading, Vec3 path[LONGEST]) {
    const float sharpest_turn = 0.75f;
    Vec3 start = at;
    for (int count = 0; count < LONGEST; count++) {
        Vec3 across = vec3(-heading[1], heading[0], 0);
        at += heading;
        at += 0.5f * ridge_offset(field, at, across) * across;
        int x = (int)floorf(at[0] + 0.5f), y = (int)floorf(at[1] + 0.5f);
        Vec3 next = heading_from(field, at, heading);
        if (!raster_holds(field, x, y) || raster_row(field, y)[x][RESPONSE] < WEAKEST ||
            is_taken[(size_t)y * field->width + x] || vec3_dot(next, heading) < sharpest_turn ||
            (count > SHORTEST && vec3_length(at - start) < 1)) {
            return count;
        }
        path[count] = at;
        heading = vec3_normalize(heading + next);
    }
    return LONGEST;
}

static void keep_point(const Raster *field, bool *is_taken, Vec3 at, uint32_t flags, LinePoints *points, Arena *arena) {
    int x = clampi((int)(at[0] + 0.5f), 0, field->width - 1), y = clampi((int)(at[1] + 0.5f), 0, field->height - 1);
    Vec4 found = raster_row(field, y)[x];
    int reach = (int)(found[SIGMA] + 0.7f);
    for (int i = -2 * reach; i <= 2 * reach; i++) {
        int column = (int)(at[0] + 0.5f - 0.5f * (float)i * found[ALONG_Y]),
            row = (int)(at[1] + 0.5f + 0.5f * (float)i * found[ALONG_X]);
        if (raster_holds(field, column, row)) {
            is_taken[(size_t)row * field->width + column] = true;
        }
    }
    if (points) {
        ARRAY_PUSH(
            arena, points,
            (GuideLinePoint){
                y * field->width + x, flags, {at[0] - (float)x, at[1] - (float)y}, found[RESPONSE], 2 * found[SIGMA]});
    }
}

static void trace_line(const Raster *field, bool *is_taken, Vec3 at, uint32_t kind, LinePoints *points, Arena *arena) {
    Vec3 heading = heading_from(field, at, vec3_splat(0)), back[LONGEST], on[LONGEST];
    int before = follow(field, is_taken, at, -heading, back);
    bool is_ring = before > 2 * SHORTEST && vec3_length(back[before - 1] - at) < 2.5f;
    int count = before + 1 + (is_ring ? 0 : follow(field, is_taken, at, heading, on));
    for (int i = 0; i < count && count >= SHORTEST; i++) {
        keep_point(field, is_taken,
                   i < before    ? back[before - 1 - i]
                   : i == before ? at
                                 : on[i - before - 1],
                   kind | (i == 0 ? GUIDE_LINE_BEGINS : 0), i % KEPT_EVERY == 0 || i == count - 1 ? points : NULL,
                   arena);
    }
}

// The strongest lines go first, so that the weaker end at them.
static void trace_lines(const Raster *field, uint32_t kind, LinePoints *points, Arena *arena, Arena *scratch) {
    bool *is_taken = ARENA_ARRAY(scratch, bool, raster_area(field));
    for (int round = 3; round >= 0; round--) {
        float least = STARTS_OVER_WEAKEST * WEAKEST * (float)(1 << round);
        for (int y = 0; y < field->height; y++) {
            for (int x = 0; x < field->width; x++) {
                Vec4 found = raster_row(field, y)[x];
                Vec3 at = vec3((float)x, (float)y, 0), across = vec3(-found[ALONG_Y], found[ALONG_X], 0);
                if (found[RESPONSE] > least && !is_taken[(size_t)y * field->width + x] &&
                    fabsf(ridge_offset(field, at, across)) < 0.55f) {
                    trace_line(field, is_taken, at + ridge_offset(field, at, across) * across, kind, points, arena);
                }
            }
        }
    }
}

void guided_find_inner_lines(Guides *guides, Arena *arena) {
    static const float sigmas[2][3] = {{0.9f, 1.8f, 3.4f}, {1.2f, 2.4f}};
    LinePoints points = {0};
    for (int is_form = 0; is_form < 2; is_form++) {
        Arena *scratch = arena_create(arena);
        Raster picture = picture_of(guides, is_form, scratch),
               field = raster_create(scratch, guides->width, guides->height);
        for (int i = 0; i < 3 && sigmas[is_form][i] > 0; i++) {
            add_scale(&picture, sigmas[is_form][i], &field, scratch);
        }
        trace_lines(&field, is_form ? GUIDE_LINE_OF_FORM : 0, &points, arena, scratch);
        arena_destroy(scratch);
    }
    guides->inner_lines = points.items;
    guides->inner_count = points.count;
}
