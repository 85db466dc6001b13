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
    static const char *const lobe_names[LOBE_LAYERS] = {"emission", "diffuse", "glossy", "transmission", "volume"};
    for (int i = 0; i < LOBE_LAYERS && trace->film.aovs.has_lobes; i++) {
        add_light(part, arena, lobe_names[i], &picture->lobes[i], trace->half_floats);
    }
    if (trace->film.wants_features) {
        exr_add_image(part, arena, "albedo", "RGB", EXR_HALF, &picture->albedo);
        exr_add_image(part, arena, "normal", "XYZ", EXR_HALF, &picture->normal);
        exr_add_image(part, arena, "depth", "Z", EXR_FLOAT, &picture->depth);
    }
}

Output output_create(const Trace *trace, bool layers, Arena *arena) {
    const Film *film = &trace->film;
    Shown shown = matte_develop(&trace->picture.matte, &trace->picture.color, &trace->look, arena);
    Output output = {shown.color, shown.alpha, .exr = {film->full_width, film->full_height}};
    ExrPart *part = exr_new_part(&output.exr, arena, "picture", film->width, film->height);
    part->x0 = film->x0;
    part->y0 = film->y0;
    add_light(part, arena, "", &trace->picture.color, trace->half_floats);
    matte_store(&trace->picture.matte, trace->half_floats ? EXR_HALF : EXR_FLOAT, part, arena);
    for (int i = 0; i < film->aovs.group_count; i++) {
        add_light(part, arena, arena_format(arena, "group_%s", film->aovs.groups[i]), &trace->picture.groups[i],
                  trace->half_floats);
    }
    if (layers) {
        add_layers(part, arena, trace);
    }
    look_store(&trace->look, part, arena);
    exr_set_numbers(part, arena, "shoal:samples", (double[]){trace->passes}, 1);
    return output;
}

void output_restyle(Output *output, const Image *styled, const Matte *matte, const Look *look, bool keeps_exr,
                    Arena *arena) {
    Shown shown = matte_show(matte, styled, look, arena);
    output->shown = shown.color;
    output->alpha = shown.alpha;
    if (keeps_exr) {
        return;
    }
    ExrPart *part = output->exr.parts.items[0];
    assert(styled->width == part->width && styled->height == part->height);
    Image stored = styled->channels == 4 ? image_copy(styled, arena) : *styled;
    for (size_t i = 0; stored.channels == 4 && i < image_area(&stored); i++) {
        float *pixel = stored.pixels + 4 * i;
        vec3_store(pixel, vec3_load(pixel) * pixel[3]);
        pixel[3] = saturate(pixel[3] + (matte->shadow.pixels ? matte->shadow.pixels[i] : 0));
    }
    for (int i = 0; i < stored.channels; i++) {
        part->channels.items[i].values = stored.pixels + i;
        part->channels.items[i].stride = stored.channels;
    }
    Look neutral = look_neutral();
    look_store(&neutral, part, arena);
}

static Image cropped(const Image *image, size_t stride, PixelRect part, Arena *arena) {
    Image result = image_create(arena, part.width, part.height, image->channels);
    for (size_t i = 0; i < image_area(&result); i++) {
        size_t from = (part.y0 + i / part.width) * image->width + part.x0 + i % part.width;
        memcpy(result.pixels + i * image->channels, image->pixels + from * stride, image->channels * sizeof(float));
    }
    return result;
}

void output_crop(Output *output, PixelRect part, Arena *arena) {
    output->shown = cropped(&output->shown, 3, part, arena);
    output->alpha = output->alpha.pixels ? cropped(&output->alpha, 1, part, arena) : output->alpha;
    if (output->exr.parts.count == 0) {
        return;
    }
    ExrPart *picture = output->exr.parts.items[0];
    for (ExrChannel *channel = picture->channels.items; channel < picture->channels.items + picture->channels.count;
         channel++) {
        channel->values =
            cropped(&(Image){picture->width, picture->height, 1, channel->values}, channel->stride, part, arena).pixels;
        channel->stride = 1;
    }
    picture->x0 += part.x0;
    picture->y0 += part.y0;
    picture->width = part.width;
    picture->height = part.height;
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
    if (output->document.data) { // a PDF may have any bytes, and ends where it likes
        const char *end = arena_format(arena, path_has_extension(path, ".pdf") ? "%% %s\n" : "<!-- %s -->\n", comment);
        uint8_t *whole = arena_alloc(arena, output->document.size + strlen(end) + 1, 1);
        memcpy(mempcpy(whole, output->document.data, output->document.size), end, strlen(end) + 1);
        *file = (Bytes){whole, output->document.size + strlen(end)};
        return true;
    }
    if (path_has_extension(path, ".svg")) {
        Bytes markup = output->svg;
        if (!markup.data) {
            return diag_error(diag, PLACE_FILE(path), "no lines were traced for this picture");
        }
        const char *text = arena_format(arena, "%s<!-- %s -->\n", (const char *)markup.data, comment);
        *file = (Bytes){(const uint8_t *)text, strlen(text)};
        return true;
    }
    if (path_has_extension(path, ".exr") && output->exr.parts.count > 0) {
        ExrFile exr = output->exr;
        if (output->grade) {
            exr.parts.items = arena_copy(arena, exr.parts.items, exr.parts.count * sizeof(ExrPart *));
            exr.parts.items[0] = grade_part(output->grade, exr.parts.items[0], arena);
        }
        exr = without_loss(&exr, arena);
        return exr_encode(path, &exr, comment, arena, diag, file);
    }
    return image_encode_as(path, &output->shown,
                           (Encoding){comment, &output->alpha, output->grade && output->grade->request.bits > 8}, arena,
                           diag, file);
}

bool output_encode(const Output *output, const char *path, Mark mark, Arena *arena, Diag *diag, Bytes *file) {
    const char *text = mark_text(mark, arena);
    if (!encode_with(output, path, text, arena, diag, file)) {
        return false;
    }
    *file = mark_seal(*file, text, arena);
    return true;
}
