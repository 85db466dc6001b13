#include "render/output.h"

#define LARGEST_HALF 65504.0f
#define DIMMEST_FOR_HALF 0x1p-8f // half loses digits below 2^-14, and a picture's shadows lie six stops under its peak

static const char *const layer_names[LIGHT_LAYERS] = {[LAYER_DIRECT] = "direct",
                                                      [LAYER_INDIRECT] = "indirect",
                                                      [LAYER_CAUSTIC] = "caustic",
                                                      [LAYER_INSCATTER] = "inscatter"};

static void add_light(ExrPart *part, Arena *arena, const char *layer, const Image *light, bool half_floats) {
    exr_add_image(part, arena, layer, "RGB", half_floats ? EXR_HALF : EXR_FLOAT, light);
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
    ExrPart *part = exr_new_part(&output.exr, arena, "picture", film->width, film->height);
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

bool output_is_page(const char *path) {
    return path_has_extension(path, ".html") || path_has_extension(path, ".htm");
}

bool output_check_format(const char *path, int width, int height, Diag *diag) {
    return path_has_extension(path, ".svg") || image_check_format(path, width, height, diag);
}

static float largest_value(const ExrPart *part, const ExrChannel *channel) {
    const float *values = channel->values;
    float largest = 0;
    for (size_t i = 0; i < (size_t)part->width * part->height; i++) {
        largest = maxf(largest, fabsf(values[i * channel->stride]));
    }
    return largest;
}

// The file, with floats for all of its picture if half cannot hold it.
static ExrFile without_loss(const ExrFile *file, Arena *arena) {
    ExrPart *part = arena_copy(arena, file->parts.items[0], sizeof *part);
    float brightest = 0, largest = 0;
    for (size_t i = 0; i < part->channels.count; i++) {
        const ExrChannel *channel = &part->channels.items[i];
        largest = channel->type == EXR_HALF ? maxf(largest, largest_value(part, channel)) : largest;
        brightest = i < 3 ? largest : brightest;
    }
    if (largest <= LARGEST_HALF && (brightest == 0 || brightest >= DIMMEST_FOR_HALF)) {
        return *file;
    }
    part->channels.items = arena_copy(arena, part->channels.items, part->channels.count * sizeof(ExrChannel));
    for (size_t i = 0; i < part->channels.count; i++) {
        part->channels.items[i].type = EXR_FLOAT;
    }
    ExrFile wider = *file;
    wider.parts.items = arena_copy(arena, file->parts.items, file->parts.count * sizeof(ExrPart *));
    wider.parts.items[0] = part;
    return wider;
}

static bool encode_with(const Output *output, const char *path, const char *comment, Arena *arena, Diag *diag,
                        Bytes *file) {
    if (path_has_extension(path, ".svg") || (output_is_page(path) && output->page.data)) {
        Bytes markup = output_is_page(path) ? output->page : output->svg;
        if (!markup.data) {
            return diag_error(diag, PLACE_FILE(path), "no lines were traced for this picture");
        }
        const char *text = arena_format(arena, "%s<!-- %s -->\n", (const char *)markup.data, comment);
        *file = (Bytes){(const uint8_t *)text, strlen(text)};
        return true;
    }
    if (path_has_extension(path, ".exr") && output->exr.parts.count > 0) {
        ExrFile exr = without_loss(&output->exr, arena);
        return exr_encode(path, &exr, comment, arena, diag, file);
    }
    return image_encode(path, &output->shown, comment, arena, diag, file);
}

bool output_encode(const Output *output, const char *path, Mark mark, Arena *arena, Diag *diag, Bytes *file) {
    const char *text = mark_text(mark, arena);
    if (!encode_with(output, path, text, arena, diag, file)) {
        return false;
    }
    *file = mark_seal(*file, text, arena);
    return true;
}
