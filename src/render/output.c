#include "render/output.h"

#include <limits.h>
#include <stdlib.h>

#define LARGEST_HALF 65504.0f

static const char *const layer_names[LIGHT_LAYERS] = {[LAYER_DIRECT] = "direct",
                                                      [LAYER_INDIRECT] = "indirect",
                                                      [LAYER_CAUSTIC] = "caustic",
                                                      [LAYER_INSCATTER] = "inscatter"};

static void add_light(ExrPart *part, Arena *arena, const char *layer, const Image *light, bool half_floats) {
    Image stored = half_floats ? image_copy(light, arena) : *light;
    for (size_t i = 0; half_floats && i < image_area(&stored) * stored.channels; i++) {
        stored.pixels[i] = clampf(stored.pixels[i], -LARGEST_HALF, LARGEST_HALF);
    }
    exr_add_image(part, arena, layer, "RGB", half_floats ? EXR_HALF : EXR_FLOAT, &stored);
}

static void add_layers(ExrPart *part, Arena *arena, const Trace *trace) {
    const Picture *picture = &trace->picture;
    for (int i = 0; i < LIGHT_LAYERS && trace->film.wants_layers; i++) {
        add_light(part, arena, layer_names[i], &picture->layers[i], trace->half_floats);
    }
    if (trace->film.wants_features) {
        exr_add_image(part, arena, "albedo", "RGB", EXR_HALF, &picture->albedo);
        exr_add_image(part, arena, "normal", "XYZ", EXR_HALF, &picture->normal);
        exr_add_image(part, arena, "depth", "Z", EXR_FLOAT, &picture->depth);
    }
}

Output output_create(const Trace *trace, bool layers, Arena *arena) {
    const Film *film = &trace->film;
    Output output = {.shown = look_apply(&trace->look, &trace->picture.color, arena),
                     .exr = {film->full_width, film->full_height}};
    ExrPart *part = exr_add_part(&output.exr, arena, "picture", film->width, film->height);
    part->x0 = film->x0;
    part->y0 = film->y0;
    add_light(part, arena, "", &trace->picture.color, trace->half_floats);
    if (layers) {
        add_layers(part, arena, trace);
    }
    look_store(&trace->look, part, arena);
    exr_set_numbers(part, arena, "shoal:samples", (double[]){trace->passes}, 1);
    return output;
}

void output_restyle_exr(Output *output, const Image *styled, Arena *arena) {
    ExrPart *part = output->exr.parts.items[0];
    assert(styled->width == part->width && styled->height == part->height);
    for (int i = 0; i < 3; i++) {
        part->channels.items[i].values = styled->pixels + i;
        part->channels.items[i].stride = styled->channels;
    }
    Look neutral = look_neutral();
    look_store(&neutral, part, arena);
}

bool output_check_writable(const char *path, Diag *diag) {
    return path_has_extension(path, ".svg") ? file_check_writable(path, diag) : image_check_writable(path, diag);
}

bool output_write(const Output *output, const char *path, Diag *diag) {
    if (path_has_extension(path, ".svg")) {
        return output->svg.data ? file_replace_bytes(path, output->svg, diag)
                                : diag_error(diag, PLACE_FILE(path), "no lines were traced for this picture");
    }
    if (path_has_extension(path, ".exr")) {
        return exr_write(path, &output->exr, diag);
    }
    return image_write(path, &output->shown, diag);
}

static const char *last_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++) {
        name = *c == '/' || *c == '\\' ? c + 1 : name;
    }
    return name;
}

static const char *with_extension(const char *name, const char *extension, Arena *arena) {
    const char *dot = strrchr(last_name(name), '.');
    return arena_format(arena, "%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name, extension);
}

// Follows links, so that none leads out. The file itself may be one: it is replaced, not followed.
static bool is_in_working_folder(const char *path, Arena *arena) {
    char working[PATH_MAX];
    char folder[PATH_MAX];
    if (strchr(path, '\\') || !realpath(".", working) || !realpath(path_folder(path, arena), folder)) {
        return false;
    }
    size_t length = strlen(working);
    return strncmp(folder, working, length) == 0 && (folder[length] == '\0' || folder[length] == '/');
}

const char *output_default_path(const View *view, const char *input_path, Arena *arena, Diag *diag) {
    const char *path = params_string(&view->film_params, "filename");
    if (!path || !last_name(path)[0]) {
        return with_extension(last_name(input_path), ".png", arena);
    }
    Place place = params_place(&view->film_params, "filename");
    if (!is_in_working_folder(path, arena)) {
        path = last_name(path);
        diag_warning(diag, place, "a scene may write only inside the working folder, so this is taken as '%s'", path);
    }
    if (!image_can_encode(path)) {
        path = with_extension(path, ".exr", arena);
        diag_warning(diag, place, "Shoal does not write this format, so the picture goes to '%s'", path);
    }
    return path;
}
