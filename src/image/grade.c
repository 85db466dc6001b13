#include "image/grade.h"

#include "base/module.h"
#include "image/ocio/bridge.h"
#include "math/spectrum.h"

#include <stdlib.h>

static const struct {
    const char *name;
    float primaries[8];
} spaces[] = {
    {"ACEScg", {0.713f, 0.293f, 0.165f, 0.830f, 0.128f, 0.044f, 0.32168f, 0.33767f}},
    {"ACES2065-1", {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f}},
    {"Rec2020", {0.708f, 0.292f, 0.170f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.3290f}},
    {"P3-D65", {0.680f, 0.320f, 0.265f, 0.690f, 0.150f, 0.060f, 0.3127f, 0.3290f}},
    {"Rec709", {0.64f, 0.33f, 0.30f, 0.60f, 0.15f, 0.06f, 0.3127f, 0.3290f}},
};

static const ColorTransform *open_ocio(OcioRequest *request, Arena *arena, Diag *diag) {
    const OcioBridge *bridge = module_load("shoal_ocio.so", "shoal_ocio_bridge", diag);
    void *transform = bridge ? bridge->open(request) : NULL;
    if (!transform) {
        return NULL;
    }
    arena_defer(arena, bridge->close, transform);
    return arena_copy(arena, &(ColorTransform){bridge->apply, transform}, sizeof(ColorTransform));
}

// A configuration's view comes before a curve of the same name.
static bool find_view(const char *view, const char *config, Arena *arena, Diag *diag, Grade *grade) {
    OcioRequest request = {config, view, .is_unknown = !config};
    grade->view = config ? open_ocio(&request, arena, diag) : NULL;
    grade->has_curve = !grade->view && request.is_unknown && tone_curve_find(view, &grade->curve);
    return grade->view || grade->has_curve ||
           (config
                ? diag_error(diag, PLACE_FILE(config), "cannot use this OpenColorIO configuration: %s", request.error)
                : diag_error(
                      diag, NO_PLACE,
                      "unknown view '%s'; expected agx, filmic, vivid, reinhard or none, or one from --ocio FILE",
                      view));
}

static void apply_matrix(const void *matrix, float rgb[3]) {
    vec3_store(rgb, transform_vector(matrix, vec3_load(rgb)));
}

static bool find_space(const char *name, const char *config, Arena *arena, Diag *diag, Grade *grade) {
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        Transform to_rec709, *matrix = ARENA_NEW(arena, Transform);
        if (strcasecmp(name, spaces[i].name) == 0 && color_space_from_primaries(spaces[i].primaries, &to_rec709) &&
            transform_invert(&to_rec709, matrix)) {
            grade->primaries = spaces[i].primaries;
            grade->space = arena_copy(arena, &(ColorTransform){apply_matrix, matrix}, sizeof(ColorTransform));
            return true;
        }
    }
    if (!config) {
        return diag_error(diag, NO_PLACE,
                          "unknown colour space '%s'; expected ACEScg, ACES2065-1, Rec2020, P3-D65 or Rec709, or one "
                          "from --ocio FILE",
                          name);
    }
    OcioRequest request = {config, .space = name};
    grade->space = open_ocio(&request, arena, diag);
    return grade->space ||
           diag_error(diag, PLACE_FILE(config), "cannot use this OpenColorIO configuration: %s", request.error);
}

bool grade_prepare(GradeRequest request, Arena *arena, Diag *diag, Grade *grade) {
    *grade = (Grade){request};
    const char *inherited = getenv("OCIO");
    const char *config = request.config ? request.config : inherited && *inherited ? inherited : NULL;
    const char *view = request.view ? request.view : request.config && !request.space ? "" : NULL;
    return (!view || find_view(view, config, arena, diag, grade)) &&
           (!request.space || find_space(request.space, config, arena, diag, grade));
}

Look grade_look(const Grade *grade, Look look) {
    look.exposure += grade->request.exposure;
    look.curve = grade->has_curve ? grade->curve : look.curve;
    look.view = grade->view;
    return look;
}

static bool starts_a_color(const ExrPart *part, size_t first) {
    const char *name = part->channels.items[first].name;
    size_t length = strlen(name);
    return first + 2 < part->channels.count && name[length - 1] == 'R' &&
           strncmp(name, "Crypto", strlen("Crypto")) != 0;
}

ExrPart *grade_part(const Grade *grade, const ExrPart *part, Arena *arena) {
    ExrPart *copy = arena_copy(arena, part, sizeof *part);
    copy->channels.items = arena_copy(arena, part->channels.items, part->channels.count * sizeof(ExrChannel));
    memset(&copy->attributes, 0, sizeof copy->attributes);
    for (size_t i = 0; i < part->attributes.count; i++) {
        ARRAY_PUSH(arena, &copy->attributes, part->attributes.items[i]);
    }
    for (size_t first = 0; grade->space && first < part->channels.count; first++) {
        if (!starts_a_color(part, first)) {
            continue;
        }
        ExrChannel *channels = copy->channels.items + first;
        Image image = image_create(arena, part->width, part->height, 3);
#pragma omp parallel for
        for (size_t i = 0; i < image_area(&image); i++) {
            for (int k = 0; k < 3; k++) {
                image.pixels[3 * i + k] = ((const float *)channels[k].values)[i * channels[k].stride];
            }
            grade->space->apply(grade->space->data, image.pixels + 3 * i);
        }
        for (int k = 0; k < 3; k++) {
            channels[k].values = image.pixels + k;
            channels[k].stride = 3;
        }
    }
    double numbers[8];
    for (size_t i = 0; grade->primaries && i < COUNT_OF(numbers); i++) {
        numbers[i] = grade->primaries[i];
    }
    if (grade->primaries) {
        exr_set_numbers(copy, arena, "chromaticities", numbers, COUNT_OF(numbers));
    } else if (grade->space) {
        exr_set_text(copy, arena, "shoal:colorSpace", grade->request.space);
    }
    return copy;
}
