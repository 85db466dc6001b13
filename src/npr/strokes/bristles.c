// A dab is a ribbon. Across it run bristles, each with its own load of paint, which gives out toward the end. It
// presses the paint beneath it flat, and pushes a ridge to each side (after Hertzmann 2002).
#include "npr/strokes/bristles.h"

#include "math/random.h"

enum { BAND = 32, BRISTLES = 256 };

// The lanes of a bristle.
enum { LOAD, HEIGHT, TINT, REACH };

typedef struct Brush {
    Vec4 bristles[2 * BRISTLES];
    const float *subject;
    Raster *paint;
    int y0, y1;
} Brush;

// Where the ribbon crosses one of its points.
typedef struct Rung {
    Vec2 at, heading;
    float along; // from 0 to 1
} Rung;

static Rung rung_at(const Dab *dab, int i) {
    Vec2 before = dab->points[MAX(i - 1, 0)], after = dab->points[MIN(i + 1, dab->count - 1)];
    float length = maxf(hypotf(after.x - before.x, after.y - before.y), 1e-6f);
    return (Rung){dab->points[i],
                  {(after.x - before.x) / length, (after.y - before.y) / length},
                  (float)i / (float)(dab->count - 1)};
}

// `across` is in pixels from the middle, and `ends` in pixels from the start and to the finish.
static ALWAYS_INLINE void touch(const Brush *brush, const Dab *dab, size_t pixel, float along, float across, Vec2 ends,
                                float pitch) {
    float half = dab->radius * (1 - 0.3f * square(along)), side = fabsf(across) / half;
    float at = (across + dab->radius) * pitch + 0.8f * along + 8 + (float)(dab->hash % BRISTLES);
    if (fabsf(across) > half + 0.5f) {
        return;
    }
    Vec4 bristle = vec3_lerp(brush->bristles[(int)at], brush->bristles[(int)at + 1], at - (float)(int)at);
    float cover = saturate(half - fabsf(across) + 0.5f) *
                  saturate(ends.x - dab->radius * (0.7f * square(square(side)) + 0.2f * bristle[REACH])) *
                  saturate(ends.y - dab->radius * (0.5f * square(side) + 1.1f * bristle[REACH]));
    cover *=
        dab->opacity * saturate(1.35f + 0.5f * bristle[LOAD] - along * (1.25f - bristle[LOAD]) - 0.35f * square(side));
    if (brush->subject && dab->subject >= 0) {
        cover *= saturate(1.5f - 2 * fabsf(brush->subject[pixel] - dab->subject));
    }
    Vec4 laid = dab->color * (0.955f + 0.09f * bristle[TINT]);
    laid[3] =
        minf(0.3f * dab->radius, 1) * ((1.1f - 0.7f * along) * (0.55f + 0.45f * square(side)) + 0.5f * bristle[HEIGHT]);
    brush->paint->pixels[pixel] += cover * (laid - brush->paint->pixels[pixel]);
}

static void paint_segment(const Brush *brush, const Dab *dab, Rung a, Rung b, float length) {
    float reach_x = dab->radius * maxf(fabsf(a.heading.y), fabsf(b.heading.y)) + 1,
          reach_y = dab->radius * maxf(fabsf(a.heading.x), fabsf(b.heading.x)) + 1;
    int x0 = MAX((int)(minf(a.at.x, b.at.x) - reach_x), 0),
        x1 = MIN((int)(maxf(a.at.x, b.at.x) + reach_x) + 1, brush->paint->width);
    int y0 = MAX((int)(minf(a.at.y, b.at.y) - reach_y), brush->y0),
        y1 = MIN((int)(maxf(a.at.y, b.at.y) + reach_y) + 1, brush->y1);
    float pitch = minf(0.6f, 7 / dab->radius);
    for (int y = y0; y < y1; y++) {
        for (int x = x0; x < x1; x++) {
            Vec2 from_a = {(float)x + 0.5f - a.at.x, (float)y + 0.5f - a.at.y},
                 from_b = {(float)x + 0.5f - b.at.x, (float)y + 0.5f - b.at.y};
            float past = from_a.x * a.heading.x + from_a.y * a.heading.y,
                  short_of = -from_b.x * b.heading.x - from_b.y * b.heading.y;
            if (past >= 0 && short_of > 0) {
                float t = past / (past + short_of), along = lerp(a.along, b.along, t);
                float across = lerp(from_a.y * a.heading.x - from_a.x * a.heading.y,
                                    from_b.y * b.heading.x - from_b.x * b.heading.y, t);
                touch(brush, dab, (size_t)y * brush->paint->width + x, along, across,
                      (Vec2){along * length, (1 - along) * length}, pitch);
            }
        }
    }
}

static void paint_dab(const Brush *brush, const Dab *dab) {
    float top = INFINITY, bottom = -INFINITY;
    for (int i = 0; i < dab->count; i++) {
        top = minf(top, dab->points[i].y);
        bottom = maxf(bottom, dab->points[i].y);
    }
    if (bottom + dab->radius + 1 < (float)brush->y0 || top - dab->radius - 1 > (float)brush->y1) {
        return;
    }
    float length =
        (float)(dab->count - 1) * hypotf(dab->points[1].x - dab->points[0].x, dab->points[1].y - dab->points[0].y);
    Rung before = rung_at(dab, 0);
    for (int i = 1; i < dab->count; i++) {
        Rung next = rung_at(dab, i);
        paint_segment(brush, dab, before, next, length);
        before = next;
    }
}

void dabs_paint(const Dab *dabs, size_t count, const float *subject, Raster *paint) {
    Brush fresh = {.subject = subject, .paint = paint};
    Rng rng = rng_seeded(2, 0);
    for (size_t i = 0; i < COUNT_OF(fresh.bristles); i++) {
        fresh.bristles[i] = rng_vec4(&rng);
    }
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < paint->height; y += BAND) {
        Brush brush = fresh;
        brush.y0 = y;
        brush.y1 = MIN(y + BAND, paint->height);
        for (size_t i = 0; i < count; i++) {
            paint_dab(&brush, &dabs[i]);
        }
    }
}
