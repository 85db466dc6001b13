// Finds the thin lens that stands in for a table of lens surfaces.
#include "camera/optics.h"

// One row of the table, from the scene's side inward, in millimetres. A radius of 0 marks the aperture stop.
enum { RADIUS, THICKNESS, INDEX, DIAMETER, LENS_COLUMNS };

// A ray that came in parallel to the axis, at height 1.
typedef struct ParaxialRay {
    double height, slope, index;
    double pupil_radius; // the greatest height at which such a ray gets through
} ParaxialRay;

static void cross_surface(ParaxialRay *ray, const double row[LENS_COLUMNS], double stop_diameter) {
    bool is_stop = row[RADIUS] == 0;
    double diameter = is_stop ? fmin(row[DIAMETER], stop_diameter) : row[DIAMETER];
    ray->pupil_radius = fmin(ray->pupil_radius, 0.5 * diameter / fabs(ray->height));
    if (!is_stop) {
        double index = row[INDEX] > 0 ? row[INDEX] : 1;
        ray->slope = (ray->index * ray->slope - ray->height * (index - ray->index) / row[RADIUS]) / index;
        ray->index = index;
    }
    ray->height += ray->slope * row[THICKNESS];
}

bool lens_read(View *view, Load *load, const Params *params) {
    Place place = params_place(params, "lensfile");
    const char *path = finder_find(&load->finder, params_string(params, "lensfile"), place);
    const SourceFile *file = path ? file_read_text(path, load->arena, load->diag, place) : NULL;
    if (!file) {
        return false;
    }
    Tokens tokens = tokens_open(file, load->diag);
    ParaxialRay ray = {.height = 1, .index = 1, .pupil_radius = INFINITY};
    while (tokens_peek(&tokens).kind != TOKEN_END) {
        double row[LENS_COLUMNS];
        for (int column = 0; column < LENS_COLUMNS; column++) {
            Token token = tokens_next(&tokens);
            if (token.kind != TOKEN_NUMBER) {
                return token.kind != TOKEN_ERROR &&
                       diag_error(load->diag, token.place,
                                  "a lens surface needs four numbers: radius, thickness, index and diameter");
            }
            row[column] = token.number;
        }
        cross_surface(&ray, row, params_float(params, "aperturediameter"));
    }
    view->focal_length = (float)(-1 / ray.slope);
    view->pupil_radius = (float)ray.pupil_radius;
    if (!(view->focal_length > 0 && isfinite(view->focal_length) && view->pupil_radius > 0)) {
        return diag_error(load->diag, place, "this lens forms no image");
    }
    diag_warning(load->diag, place, "the realistic camera is drawn as a thin lens of %.3g mm, without distortion",
                 view->focal_length);
    return true;
}
