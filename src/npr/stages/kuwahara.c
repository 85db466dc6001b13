// Kuwahara's filter, which flattens texture and keeps edges, in three forms: the classic one with four square
// quadrants, Papari's with eight smooth sectors (2007), and Kyprianidis's, whose disc follows the picture (2009).
#include "npr/style/stage.h"

typedef enum Mode { MODE_CLASSIC, MODE_GENERALIZED, MODE_ANISOTROPIC } Mode;

// The three channels, then the sum of their squares.
static Vec4 with_square(Vec3 color) {
    color[3] = vec3_dot(color, color);
    return color;
}

// A summed-area table, with a row and a column of zeros before the picture's.
static const Double4 *sum_areas(const Raster *raster, Arena *arena) {
    size_t stride = raster->width + 1;
    Double4 *table = ARENA_ARRAY(arena, Double4, stride * (raster->height + 1));
    for (int y = 0; y < raster->height; y++) {
        Double4 row = {0};
        for (int x = 0; x < raster->width; x++) {
            Double4 color = __builtin_convertvector(raster_row(raster, y)[x], Double4);
            color[3] = color[0] * color[0] + color[1] * color[1] + color[2] * color[2];
            row += color;
            table[(y + 1) * stride + x + 1] = table[y * stride + x + 1] + row;
        }
    }
    return table;
}

static Vec3 calmest_quadrant(const Double4 *table, const Raster *raster, int x, int y, int radius) {
    size_t stride = raster->width + 1;
    double least = INFINITY;
    Double4 calmest = {0};
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int x0 = quadrant % 2 ? x : MAX(x - radius, 0);
        int y0 = quadrant / 2 ? y : MAX(y - radius, 0);
        int x1 = 1 + (quadrant % 2 ? MIN(x + radius, raster->width - 1) : x);
        int y1 = 1 + (quadrant / 2 ? MIN(y + radius, raster->height - 1) : y);
        Double4 mean =
            table[y1 * stride + x1] - table[y1 * stride + x0] - table[y0 * stride + x1] + table[y0 * stride + x0];
        mean *= 1 / ((double)(x1 - x0) * (y1 - y0));
        double variance = mean[3] - mean[0] * mean[0] - mean[1] * mean[1] - mean[2] * mean[2];
        if (variance < least) {
            least = variance;
            calmest = mean;
        }
    }
    return __builtin_convertvector(calmest, Vec3);
}

static void filter_classic(Raster *raster, int radius, Arena *scratch) {
    const Double4 *table = sum_areas(raster, scratch);
#pragma omp parallel for
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            raster_row(raster, y)[x] = calmest_quadrant(table, raster, x, y, radius);
        }
    }
}

// The disc is sampled along spokes, two to a sector, at four distances.
enum { SECTORS = 8, SPOKES = 2 * SECTORS };

typedef struct Disc {
    Raster source; // display values with their squares, with a margin so that taps need no clamping
    int margin;
    Vec4 cosines[SPOKES], sines[SPOKES]; // times each distance
    Vec4 weights;                        // of the distances
    float centre_weight;
    int hardness;
} Disc;

static const float MOST_STRETCH = 2;

static Disc make_disc(const Raster *picture, float radius, Arena *arena) {
    Disc disc = {
        .margin = (int)(MOST_STRETCH * radius) + 2, .weights = {0.2f, 0.28f, 0.26f, 0.18f}, .centre_weight = 0.08f};
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        Vec4 distances = (Vec4){0.25f, 0.5f, 0.75f, 1} - (spoke % 2 ? 0 : 0.1f);
        disc.cosines[spoke] = radius * distances * cosf(2 * PI * spoke / SPOKES);
        disc.sines[spoke] = radius * distances * sinf(2 * PI * spoke / SPOKES);
    }
    disc.source = raster_create(arena, picture->width + 2 * disc.margin, picture->height + 2 * disc.margin);
#pragma omp parallel for
    for (int y = 0; y < disc.source.height; y++) {
        for (int x = 0; x < disc.source.width; x++) {
            raster_row(&disc.source, y)[x] =
                with_square(to_display(raster_at(picture, x - disc.margin, y - disc.margin)));
        }
    }
    // In a wide disc, each tap stands for the pixels round it.
    raster_blur(&disc.source, radius > 4 ? 0.1f * radius : 0, arena);
    return disc;
}

// `flow` is as from `raster_flow`.
static Vec3 blend_sectors(const Disc *disc, int x, int y, Vec3 flow) {
    float stretch = 1 + flow[2] * (MOST_STRETCH - 1);
    Vec2 along = {flow[0] * stretch, flow[1] * stretch};
    Vec2 across = {-flow[1] / stretch, flow[0] / stretch};
    const Vec4 *corner = raster_row(&disc->source, y) + x;
    float middle = disc->margin + 0.5f;
    Vec4 centre = disc->centre_weight * corner[disc->margin * disc->source.width + disc->margin];
    Vec4 spokes[SPOKES];
    for (int i = 0; i < SPOKES; i++) {
        Int4 tap_x = __builtin_convertvector(middle + along.x * disc->cosines[i] + across.x * disc->sines[i], Int4);
        Int4 tap_y = __builtin_convertvector(middle + along.y * disc->cosines[i] + across.y * disc->sines[i], Int4);
        Int4 taps = tap_y * disc->source.width + tap_x;
        spokes[i] = centre + disc->weights[0] * corner[taps[0]] + disc->weights[1] * corner[taps[1]] +
                    disc->weights[2] * corner[taps[2]] + disc->weights[3] * corner[taps[3]];
    }
    // Weights are relative to the calmest sector, or far above white they would all vanish.
    const float calm_variance = 1e-4f;
    Vec4 means[SECTORS];
    float variances[SECTORS], least = INFINITY;
    for (int i = 0; i < SECTORS; i++) {
        means[i] = 0.5f * spokes[2 * i] + 0.25f * (spokes[2 * i + 1] + spokes[(2 * i + SPOKES - 1) % SPOKES]);
        variances[i] = calm_variance + maxf(means[i][3] - vec3_dot(means[i], means[i]), 0);
        least = minf(least, variances[i]);
    }
    Vec4 sum = {0};
    float total = 0;
    for (int i = 0; i < SECTORS; i++) {
        float calmness = least / variances[i], weight = calmness;
        for (int k = 1; k < disc->hardness; k++) {
            weight *= calmness;
        }
        sum += weight * means[i];
        total += weight;
    }
    return sum / total;
}

static void filter_sectors(const Stage *stage, Canvas *canvas, bool follows_picture) {
    Raster *raster = &canvas->raster;
    float radius = params_float(&stage->params, "radius"), detail = params_float(&stage->params, "detail");
    Raster calm = raster_create(canvas->scratch, raster->width, raster->height);
    raster_despeckle(raster, 1, &calm);
    Disc disc = make_disc(&calm, radius, canvas->scratch);
    Raster flow = {0};
    if (follows_picture) {
        Raster display = raster_display(&calm, canvas->scratch);
        flow = raster_flow(&display, maxf(2, radius / 3), canvas->scratch);
    }
    bool is_limited = stage_is_limited(stage);
    disc.hardness = params_int(&stage->params, "hardness");
#pragma omp parallel for schedule(static, 8)
    for (int y = 0; y < raster->height; y++) {
        for (int x = 0; x < raster->width; x++) {
            size_t pixel = (size_t)y * raster->width + x;
            if (is_limited && canvas_chosen_fraction(canvas, pixel) == 0) {
                continue;
            }
            float size = detail > 0 && canvas->guides ? 1 - detail * canvas_model_fraction(canvas, pixel) : 1;
            Vec3 direction = flow.pixels ? flow.pixels[pixel] : vec3(1, 0, 0);
            raster->pixels[pixel] = from_display(blend_sectors(&disc, x, y, direction * vec3(size, size, 1)));
        }
    }
}

static void run(const Stage *stage, Canvas *canvas) {
    Mode mode = stage_choice(stage, "mode");
    if (mode == MODE_CLASSIC) {
        filter_classic(&canvas->raster, (int)roundf(params_float(&stage->params, "radius")), canvas->scratch);
    } else {
        filter_sectors(stage, canvas, mode == MODE_ANISOTROPIC);
    }
}

const StageType stage_kuwahara = {
    .info = {"kuwahara", "Flattens detail into patches of paint, and keeps edges sharp.",
             (const ParamSpec[]){
                 {"mode", PARAM_STRING, "anisotropic",
                  "Square patches, round ones, or strokes along the picture's edges.",
                  .choices = "classic generalized anisotropic"},
                 {"radius", PARAM_FLOAT, "5", "In pixels.", .max = 256, .in_pixels = true},
                 {"detail", PARAM_FLOAT, "0",
                  "How much smaller the patches are on models, if there are guides; not for `classic`.", .max = 1},
                 {"hardness", PARAM_INT, "3", "How sharply patches meet; not for `classic`.", .min = 1, .max = 6},
                 {0},
             }},
    .run = run,
};
