// Reads a table of lens surfaces, focuses it, and finds where rays get through.
#include "camera/lens.h"

#include "base/limits.h"

// One row of the table, from the scene's side inward. A radius of 0 marks the aperture stop.
enum { RADIUS, THICKNESS, INDEX, DIAMETER, COLUMNS };
enum { SCAN_POINTS = 64, MOST_SCAN_POINTS = 1 << 14, GRID_SIDE = 32 };
static const float SEARCH_REACH = 1.5f; // times the rear surface's radius, as in pbrt

// Returns the number of rows, or 0 after reporting why there are none. ISET's files start with a focal length.
static int read_rows(Load *load, const Params *params, float rows[][COLUMNS]) {
    Place place = params_place(params, "lensfile");
    const char *path = finder_find(&load->finder, params_string(params, "lensfile"), place);
    const SourceFile *file = path ? file_read_text(path, load->arena, load->diag, place) : NULL;
    if (!file) {
        return 0;
    }
    Tokens tokens = tokens_open(file, load->diag);
    float numbers[LIMIT_LENS_SURFACES * COLUMNS + 1];
    size_t count = 0;
    for (Token token = tokens_next(&tokens); token.kind != TOKEN_END; token = tokens_next(&tokens)) {
        if (token.kind != TOKEN_NUMBER || !(fabs(token.number) < 1e9)) {
            return token.kind != TOKEN_ERROR &&
                   diag_error(load->diag, token.place,
                              "a lens file holds only numbers, of millimetres, with spaces between");
        }
        if (count == COUNT_OF(numbers)) {
            return diag_error(load->diag, token.place, "a lens may have at most %d surfaces", LIMIT_LENS_SURFACES);
        }
        numbers[count++] = (float)token.number;
    }
    if (count < COLUMNS || count % COLUMNS > 1) {
        return diag_error(load->diag, (Place){file, file->length},
                          "a lens surface needs four numbers: radius, thickness, index and diameter");
    }
    memcpy(rows, numbers + count % COLUMNS, count / COLUMNS * sizeof *rows);
    return (int)(count / COLUMNS);
}

static float index_after(float rows[][COLUMNS], int row) {
    return row >= 0 && rows[row][INDEX] > 0 ? rows[row][INDEX] : 1;
}

// The rear vertex is left at z = 0.
static LensSurface *stack(float rows[][COLUMNS], int count, float stop_diameter, Arena *arena) {
    LensSurface *surfaces = ARENA_ARRAY(arena, LensSurface, count);
    for (int i = 0; i < count; i++) {
        const float *row = rows[count - 1 - i];
        bool is_stop = row[RADIUS] == 0;
        surfaces[i] = (LensSurface){i > 0 ? surfaces[i - 1].z + row[THICKNESS] : 0, is_stop ? 0 : 1 / row[RADIUS],
                                    is_stop ? 1 : index_after(rows, count - 2 - i) / index_after(rows, count - 1 - i),
                                    0.5f * (is_stop ? minf(row[DIAMETER], stop_diameter) : row[DIAMETER]), is_stop};
    }
    return surfaces;
}

// The focal length and the two principal planes, for rays near the axis.
typedef struct ThickLens {
    double focal_length, front, rear;
} ThickLens;

static ThickLens thick_lens(const LensSurface *surfaces, int count) {
    double heights[2] = {1, 0}, slopes[2] = {0, 1}; // of two rays that start at the rear vertex
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++) {
            heights[k] += slopes[k] * (surfaces[i].z - surfaces[MAX(i - 1, 0)].z);
            slopes[k] = (slopes[k] + heights[k] * surfaces[i].curvature * (surfaces[i].eta - 1)) / surfaces[i].eta;
        }
    }
    return (ThickLens){-1 / slopes[0], surfaces[count - 1].z + (1 - heights[0]) / slopes[0],
                       (slopes[1] - 1) / slopes[0]};
}

static bool gets_out(const Lens *lens, float film_x, float x, float y) {
    Ray ray = {vec3(film_x, 0, 0), vec3_normalize(vec3(x - film_x, y, lens->surfaces[0].z))};
    return lens_trace(lens, false, &ray) > 0;
}

static float find_middle_radius(const Lens *lens) {
    float radius = 0, step = SEARCH_REACH * lens->surfaces[0].radius;
    for (int i = 0; i < 40; i++) {
        step /= 2;
        radius += gets_out(lens, 0, radius + step, 0) ? step : 0;
    }
    return radius;
}

// A scan of the x axis finds the pupil, and a grid about that measures it.
static Pupil find_pupil(const Lens *lens, float film_x, Pupil last) {
    float reach = SEARCH_REACH * lens->surfaces[0].radius;
    int points = (int)clampf(8 * reach / lens->middle_radius, SCAN_POINTS, MOST_SCAN_POINTS);
    float low = INFINITY, high = -INFINITY;
    for (int i = -points; i <= points; i++) {
        float x = reach * (float)i / (float)points;
        if (gets_out(lens, film_x, x, 0)) {
            low = minf(low, x);
            high = maxf(high, x);
        }
    }
    if (low > high) {
        return (Pupil){last.x, 0};
    }
    Pupil pupil = {0.5f * (low + high), 0.5f * (high - low)};
    float cell = 1.6f * maxf(maxf(pupil.radius, last.radius), lens->middle_radius) / GRID_SIDE;
    for (int row = 0; row <= GRID_SIDE; row++) {
        for (int column = -GRID_SIDE; column <= GRID_SIDE; column++) {
            float x = (float)column * cell, y = (float)row * cell;
            pupil.radius =
                hypotf(x, y) > pupil.radius && gets_out(lens, film_x, pupil.x + x, y) ? hypotf(x, y) : pupil.radius;
        }
    }
    pupil.radius += cell + reach / (float)points;
    return pupil;
}

// pbrt-v3's simple weighting divides by the area of a padded box about the pupils of the middle of the film.
static float middle_gain(const Lens *lens, bool is_simple) {
    float side = 2 * lens->middle_radius + 4 * sqrtf(2) * 2 * SEARCH_REACH * lens->surfaces[0].radius / 1024;
    float drift = 0.5f * fabsf(lens->pupils[1].x - lens->pupils[0].x);
    return PI * square(lens->middle_radius) / (is_simple ? side * (side + drift) : square(lens->surfaces[0].z));
}

// As in pbrt, the distance is from the film.
static bool focus(Lens *lens, LensSurface *surfaces, Diag *diag, const Params *params) {
    ThickLens thick = thick_lens(surfaces, lens->count);
    if (!(thick.focal_length > 0 && thick.focal_length < 1e9)) {
        return diag_error(diag, params_place(params, "lensfile"), "this lens forms no image");
    }
    double between = thick.front - thick.rear, span = 1000.0 * params_float(params, "focusdistance") - between;
    lens->image_distance = (float)(2 * thick.focal_length / (1 + sqrt(1 - 4 * thick.focal_length / span)));
    float shift = lens->image_distance - (float)thick.rear;
    for (int i = 0; i < lens->count; i++) {
        surfaces[i].z += shift;
    }
    if (!(span > 4 * thick.focal_length)) {
        return diag_error(diag, params_place(params, "focusdistance"), "this lens cannot focus nearer than %.3g m",
                          (4 * thick.focal_length + between) / 1000);
    }
    return shift > 0 || diag_error(diag, params_place(params, "lensfile"), "this lens forms its image inside itself");
}

const Lens *lens_create(const View *view, Load *load, const Params *params) {
    float rows[LIMIT_LENS_SURFACES][COLUMNS] = {0};
    Lens *lens = ARENA_NEW(load->arena, Lens);
    lens->count = read_rows(load, params, rows);
    if (lens->count == 0) {
        return NULL;
    }
    LensSurface *surfaces = stack(rows, lens->count, params_float(params, "aperturediameter"), load->arena);
    lens->surfaces = surfaces;
    if (!focus(lens, surfaces, load->diag, params) || !aperture_create(load, params, &lens->mask)) {
        return NULL;
    }
    lens->middle_radius = find_middle_radius(lens);
    if (!(lens->middle_radius > 1e-9f)) {
        diag_error(load->diag, params_place(params, "lensfile"), "no light gets through this lens");
        return NULL;
    }
    lens->film_radius = 0.5f * params_float(&view->film_params, "diagonal");
    for (int i = 0; i <= PUPIL_STEPS; i++) {
        lens->pupils[i] = find_pupil(lens, lens->film_radius * (float)i / PUPIL_STEPS, lens->pupils[MAX(i - 1, 0)]);
    }
    lens->gain = middle_gain(lens, params_bool(params, "simpleweighting"));
    return lens;
}
