// Paper is octaves of solid noise. On surfaces, each octave stays where it is on the object, and the weights move
// from octave to octave with the logarithm of the pixel's width, so that it neither slides nor changes scale in the
// picture (dynamic solid textures: Benard, Bousseau and Thollot 2009).
#include "npr/canvas/paper.h"

typedef enum Anchor { ANCHOR_AUTO, ANCHOR_SCREEN, ANCHOR_SURFACE } Anchor;

enum { LATTICE = 32, OCTAVES = 9, BLENDS = 32, TURNS = 8 };

struct Paper {
    Vec4 lattice[LATTICE * LATTICE * LATTICE];
    Frame turns[TURNS];                // so that no two neighbouring octaves share their axes
    Vec4 weights[BLENDS + 1][OCTAVES]; // by how far the pixel's width is between two powers of two
    int octaves;
};

bool paper_prepare(Stage *stage, Load *load) {
    (void)load;
    stage->needs_guides |= stage_choice(stage, "anchor") == ANCHOR_SURFACE;
    return true;
}

bool paper_is_on_surfaces(const Stage *stage, const Canvas *canvas) {
    Anchor anchor = stage_choice(stage, "anchor");
    return canvas->guides && (anchor == ANCHOR_SURFACE || (anchor == ANCHOR_AUTO && canvas->guided->is_animated));
}

static void weigh_octaves(Paper *paper, PaperRecipe recipe) {
    const float lattice_deviation = 0.37f; // of noise interpolated between values in [-1, 1]
    for (int blend = 0; blend <= BLENDS; blend++) {
        Vec4 squares = {0};
        for (int octave = 0; octave < OCTAVES; octave++) {
            // The octave's cells are 2^level pixels wide. The first and last fade out, to make way for the next.
            float level = octave + 1 - (float)blend / BLENDS;
            float fade = saturate(level) * saturate(OCTAVES - level);
            for (int lane = 0; lane < 4; lane++) {
                float centre = clampf(log2f(recipe.sizes[lane]), 1, OCTAVES - 1);
                float weight = fade * saturate(1 - fabsf(level - centre) / recipe.spreads[lane]);
                paper->weights[blend][octave][lane] = square(weight);
                squares[lane] += square(square(weight));
                paper->octaves = weight > 0 ? MAX(paper->octaves, octave + 1) : paper->octaves;
            }
        }
        for (int octave = 0; octave < OCTAVES; octave++) {
            paper->weights[blend][octave] /= lattice_deviation * vec3_sqrt(squares);
        }
    }
}

const Paper *paper_create(PaperRecipe recipe, Arena *arena) {
    Paper *paper = ARENA_NEW(arena, Paper);
    Rng rng = rng_seeded(1, 0);
    for (size_t i = 0; i < COUNT_OF(paper->lattice); i++) {
        paper->lattice[i] = 2 * rng_vec4(&rng) - 1;
    }
    for (int i = 0; i < TURNS; i++) {
        Vec3 axis = vec3_normalize(rng_vec4(&rng) + 0.3f);
        paper->turns[i] = frame_along(axis, rng_vec4(&rng) - 0.5f);
    }
    weigh_octaves(paper, recipe);
    return paper;
}

static Vec4 lattice_noise(const Paper *paper, Vec3 point) {
    point = vec3_clamp(point, -1e9f, 1e9f);
    Int4 whole = __builtin_convertvector(point, Int4);
    whole += point < __builtin_convertvector(whole, Vec3);
    Vec3 t = point - __builtin_convertvector(whole, Vec3);
    t = t * t * (3 - 2 * t);
    const Int4 strides = {1, LATTICE, LATTICE * LATTICE, 0};
    Int4 low = (whole & (LATTICE - 1)) * strides;
    Int4 high = ((whole + 1) & (LATTICE - 1)) * strides;
    Vec4 planes[2];
    for (int z = 0; z < 2; z++) {
        const Vec4 *plane = paper->lattice + (z ? high[2] : low[2]);
        planes[z] = vec3_lerp(vec3_lerp(plane[low[1] + low[0]], plane[low[1] + high[0]], t[0]),
                              vec3_lerp(plane[high[1] + low[0]], plane[high[1] + high[0]], t[0]), t[1]);
    }
    return vec3_lerp(planes[0], planes[1], t[2]);
}

static Vec4 paper_at(const Paper *paper, Vec3 point, float footprint) {
    float level = log2f(clampf(footprint, 1e-18f, 1e18f));
    int first = (int)floorf(level) + 1;
    const Vec4 *weights = paper->weights[(int)((level - floorf(level)) * BLENDS + 0.5f)];
    point *= ldexpf(1, -first);
    Vec4 sum = {0};
    for (int octave = 0; octave < paper->octaves; octave++, point *= 0.5f) {
        int turn = (first + octave) & (TURNS - 1);
        sum += weights[octave] * lattice_noise(paper, frame_to_world(&paper->turns[turn], point) + 3.7f * turn);
    }
    return sum;
}

// A slanted surface squeezes its paper one way; coarser paper keeps that from aliasing.
static float paper_footprint(const GuidePoint *point) {
    const float least_cosine = 0.1f;
    return point->footprint / sqrtf(clampf(vec3_dot(point->normal, point->view), least_cosine, 1));
}

Vec4 paper_on_surface(const Paper *paper, const Guides *guides, const GuidePoint *point) {
    return paper_at(paper, guides_rest_position(guides, point), paper_footprint(point));
}

static float mirrored(float at, int length) {
    float period = 2 * (float)length;
    return (float)length - fabsf(at - period * floorf(at / period) - (float)length) - 0.5f;
}

Vec4 paper_sheet_at(const Canvas *canvas, int x, int y) {
    const Raster *sheet = &canvas->sheet;
    return raster_sample(sheet, mirrored(((float)(x + canvas->window.x0) + 0.5f) / canvas->scale, sheet->width),
                         mirrored(((float)(y + canvas->window.y0) + 0.5f) / canvas->scale, sheet->height));
}

Vec3 paper_rest_slope(const Canvas *canvas, size_t pixel, int axis) {
    size_t before = canvas_neighbour(canvas, pixel, axis, -1);
    size_t after = canvas_neighbour(canvas, pixel, axis, 1);
    const Guides *guides = canvas->guides;
    Vec3 change =
        guides_rest_position(guides, &guides->points[after]) - guides_rest_position(guides, &guides->points[before]);
    return before != pixel && after != pixel ? change / 2 : change;
}

Raster paper_wholeness(const Stage *stage, const Canvas *canvas) {
    if (!paper_is_on_surfaces(stage, canvas)) {
        return (Raster){0};
    }
    const float sigma = 3.5f * canvas->scale;
    const float most_stretch = 4;
    const float deep_haze = 0.2f;
    Raster wholeness = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for
    for (size_t i = 0; i < raster_area(&wholeness); i++) {
        const GuidePoint *point = &canvas->guides->points[i];
        bool is_broken = point->next ||
                         (point->via && vec3_length(paper_rest_slope(canvas, i, 1)) > most_stretch * point->footprint);
        // The background of an orthographic camera has no width to go by.
        wholeness.pixels[i][0] =
            is_broken || !(point->footprint > 0) ? 0 : saturate(color_luminance(point->throughput) / deep_haze);
    }
    raster_blur(&wholeness, sigma, canvas->scratch);
    return wholeness;
}

Raster paper_make(const Canvas *canvas, Raster wholeness, PaperRecipe recipe) {
    const Paper *paper = paper_create(recipe, canvas->scratch);
    Raster sheet = raster_create(canvas->scratch, canvas->raster.width, canvas->raster.height);
#pragma omp parallel for schedule(static, 8)
    for (int y = 0; y < sheet.height; y++) {
        for (int x = 0; x < sheet.width; x++) {
            size_t pixel = (size_t)y * sheet.width + x;
            const GuidePoint *point = wholeness.pixels ? &canvas->guides->points[pixel] : NULL;
            float carried = point && point->footprint > 0 ? smoothstep(0.45f, 0.7f, wholeness.pixels[pixel][0]) : 0;
            // The two are unrelated, so roots keep their sum as rough as either.
            if (point && carried > 0) {
                sheet.pixels[pixel] = sqrtf(carried) * paper_on_surface(paper, canvas->guides, point);
            }
            if (carried < 1) {
                sheet.pixels[pixel] +=
                    sqrtf(1 - carried) * paper_at(paper, vec3(x + canvas->window.x0, y + canvas->window.y0, 0), 1);
            }
        }
    }
    return sheet;
}
