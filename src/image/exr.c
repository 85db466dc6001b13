// Puts EXR files together in memory, and looks things up in them.
#include "image/exr.h"

#include "math/spectrum.h"

ExrPart *exr_new_part(ExrFile *file, Arena *arena, const char *name, int width, int height) {
    ExrPart *part = ARENA_NEW(arena, ExrPart);
    *part = (ExrPart){.name = name, .width = width, .height = height};
    ARRAY_PUSH(arena, &file->parts, part);
    return part;
}

void exr_new_channel(ExrPart *part, Arena *arena, const char *name, ExrType type, const void *values, size_t stride) {
    ARRAY_PUSH(arena, &part->channels, (ExrChannel){name, type, (void *)values, stride});
}

static ExrAttribute *find_attribute(const ExrPart *part, const char *name) {
    for (size_t i = 0; i < part->attributes.count; i++) {
        if (strcmp(part->attributes.items[i].name, name) == 0) {
            return &part->attributes.items[i];
        }
    }
    return NULL;
}

static void set_attribute(ExrPart *part, Arena *arena, ExrAttribute attribute) {
    ExrAttribute *earlier = find_attribute(part, attribute.name);
    if (earlier) {
        *earlier = attribute;
    } else {
        ARRAY_PUSH(arena, &part->attributes, attribute);
    }
}

void exr_set_text(ExrPart *part, Arena *arena, const char *name, const char *text) {
    set_attribute(part, arena, (ExrAttribute){.name = name, .text = text});
}

void exr_set_numbers(ExrPart *part, Arena *arena, const char *name, const double *numbers, int count) {
    const double *copy = arena_copy(arena, numbers, count * sizeof(double));
    set_attribute(part, arena, (ExrAttribute){.name = name, .numbers = copy, .count = count});
}

static const char *channel_name(const char *layer, char letter, Arena *arena) {
    return arena_format(arena, "%s%s%c", layer, layer[0] ? "." : "", letter);
}

void exr_add_image(ExrPart *part, Arena *arena, const char *layer, const char *letters, ExrType type,
                   const Image *image) {
    assert(image->width == part->width && image->height == part->height && (int)strlen(letters) <= image->channels);
    for (int i = 0; letters[i]; i++) {
        exr_new_channel(part, arena, channel_name(layer, letters[i], arena), type, image->pixels + i, image->channels);
    }
}

ExrPart *exr_find_part(const ExrFile *file, const char *name) {
    for (size_t i = 0; i < file->parts.count; i++) {
        if (strcmp(file->parts.items[i]->name, name) == 0) {
            return file->parts.items[i];
        }
    }
    return NULL;
}

const ExrChannel *exr_find_channel(const ExrPart *part, const char *name, bool is_uint) {
    for (size_t i = 0; i < part->channels.count; i++) {
        const ExrChannel *channel = &part->channels.items[i];
        if (strcmp(channel->name, name) == 0 && (channel->type == EXR_UINT) == is_uint) {
            return channel;
        }
    }
    return NULL;
}

const float *exr_floats(const ExrPart *part, const char *channel) {
    const ExrChannel *found = exr_find_channel(part, channel, false);
    return found ? found->values : NULL;
}

const uint32_t *exr_uints(const ExrPart *part, const char *channel) {
    const ExrChannel *found = exr_find_channel(part, channel, true);
    return found ? found->values : NULL;
}

const char *exr_text(const ExrPart *part, const char *name) {
    const ExrAttribute *attribute = find_attribute(part, name);
    return attribute ? attribute->text : NULL;
}

const double *exr_numbers(const ExrPart *part, const char *name, int count) {
    const ExrAttribute *attribute = find_attribute(part, name);
    return attribute && attribute->count == count ? attribute->numbers : NULL;
}

void exr_settle_colors(const ExrPart *part, Image *image) {
    const double *numbers = exr_numbers(part, "chromaticities", 8);
    float primaries[8];
    for (size_t i = 0; numbers && i < COUNT_OF(primaries); i++) {
        primaries[i] = (float)numbers[i];
    }
    Transform to_rec709;
    if (numbers && color_space_from_primaries(primaries, &to_rec709)) {
        for (float *pixel = image->pixels; pixel < image->pixels + 3 * image_area(image); pixel += 3) {
            vec3_store(pixel, vec3_clamp(transform_vector(&to_rec709, vec3_load(pixel)), -1e30f, 1e30f));
        }
    }
}

Image exr_take_image(const ExrPart *part, const char *layer, const char *letters, Arena *arena) {
    Image image = {0};
    for (int k = 0; letters[k]; k++) {
        const float *values = exr_floats(part, arena_format(arena, "%s%s%c", layer, *layer ? "." : "", letters[k]));
        if (!values) {
            return (Image){0};
        }
        image = k == 0 ? image_create(arena, part->width, part->height, (int)strlen(letters)) : image;
        for (size_t i = 0; i < image_area(&image); i++) {
            image.pixels[i * image.channels + k] = isfinite(values[i]) ? values[i] : 0;
        }
    }
    if (strcmp(letters, "RGB") == 0) {
        exr_settle_colors(part, &image);
    }
    return image;
}
