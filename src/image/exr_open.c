// Reads the headers of EXR files.
#include "image/exr_source.h"

#include "base/limits.h"

#include <unistd.h>

static int64_t read_bytes(exr_const_context_t context, void *data, void *to, uint64_t size, uint64_t offset,
                          exr_stream_error_func_ptr_t report) {
    (void)context, (void)report;
    return offset <= INT64_MAX ? pread(((const ExrSource *)data)->descriptor, to, size, (off_t)offset) : -1;
}

static int64_t count_bytes(exr_const_context_t context, void *data) {
    (void)context;
    return (int64_t)((const ExrSource *)data)->size;
}

static void stay_silent(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

static void close_source(void *source) {
    exr_finish(&((ExrSource *)source)->context);
    close(((ExrSource *)source)->descriptor);
}

static void keep_floats(ExrPart *part, Arena *arena, const char *name, const void *floats, int count) {
    double *numbers = ARENA_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++) {
        float number;
        memcpy(&number, (const char *)floats + i * sizeof number, sizeof number);
        numbers[i] = number;
    }
    ARRAY_PUSH(arena, &part->attributes, (ExrAttribute){name, NULL, numbers, count});
}

// A list of floats is stored as a vector or a matrix if it has the length of one.
static void keep_attribute(const exr_attribute_t *attribute, ExrPart *part, Arena *arena) {
    const char *name = attribute->name;
    switch (attribute->type) {
    case EXR_ATTR_STRING:
        return exr_set_text(part, arena, name, attribute->string->str ? attribute->string->str : "");
    case EXR_ATTR_DOUBLE:
        return exr_set_numbers(part, arena, name, &attribute->d, 1);
    case EXR_ATTR_V2F:
        return keep_floats(part, arena, name, attribute->v2f, 2);
    case EXR_ATTR_V3F:
        return keep_floats(part, arena, name, attribute->v3f, 3);
    case EXR_ATTR_BOX2F:
        return keep_floats(part, arena, name, attribute->box2f, 4);
    case EXR_ATTR_CHROMATICITIES:
        return keep_floats(part, arena, name, attribute->chromaticities, 8);
    case EXR_ATTR_M33F:
        return keep_floats(part, arena, name, attribute->m33f, 9);
    case EXR_ATTR_M44F:
        return keep_floats(part, arena, name, attribute->m44f, 16);
    case EXR_ATTR_FLOAT_VECTOR:
        return keep_floats(part, arena, name, attribute->floatvector->arr, attribute->floatvector->length);
    default:
        return;
    }
}

static bool describe_part(const ExrSource *source, int index, ExrFile *file) {
    static const ExrType types[] = {
        [EXR_PIXEL_UINT] = EXR_UINT, [EXR_PIXEL_HALF] = EXR_HALF, [EXR_PIXEL_FLOAT] = EXR_FLOAT};
    Arena *arena = source->arena;
    exr_attr_box2i_t window, display;
    const exr_attr_chlist_t *channels;
    int32_t attribute_count;
    if (exr_get_data_window(source->context, index, &window) ||
        exr_get_display_window(source->context, index, &display) ||
        exr_get_channels(source->context, index, &channels) ||
        exr_get_attribute_count(source->context, index, &attribute_count)) {
        return exr_refuse(source, "its EXR header is damaged or cut short");
    }
    int64_t width = (int64_t)window.max.x - window.min.x + 1, height = (int64_t)window.max.y - window.min.y + 1;
    if (!image_check_size(width, height, source->diag, PLACE_FILE(source->path))) {
        return false;
    }
    file->full_width = (int)((int64_t)display.max.x - display.min.x + 1);
    file->full_height = (int)((int64_t)display.max.y - display.min.y + 1);
    ExrPart *part = exr_new_part(file, arena, "", (int)width, (int)height);
    part->x0 = window.min.x;
    part->y0 = window.min.y;
    part->source = source;
    part->index = index;
    for (int i = 0; i < channels->num_channels; i++) {
        const exr_attr_chlist_entry_t *channel = &channels->entries[i];
        if ((size_t)channel->pixel_type >= COUNT_OF(types) || !channel->name.str) {
            return exr_refuse(source, "its EXR header is damaged or cut short");
        }
        exr_new_channel(part, arena, channel->name.str, types[channel->pixel_type], NULL, 1);
    }
    for (int i = 0; i < attribute_count; i++) {
        const exr_attribute_t *attribute;
        if (!exr_get_attribute_by_index(source->context, index, EXR_ATTR_LIST_FILE_ORDER, i, &attribute)) {
            keep_attribute(attribute, part, arena);
        }
    }
    part->name = exr_text(part, "name") ? exr_text(part, "name") : "";
    return true;
}

bool exr_is_one(const char *path, Arena *arena) {
    return strncmp((const char *)file_read_start(path, arena).data, "v/1\1", 4) == 0;
}

bool exr_open(const char *path, Arena *arena, Diag *diag, ExrFile *file) {
    *file = (ExrFile){0};
    ExrSource *source = ARENA_NEW(arena, ExrSource);
    *source = (ExrSource){.path = path, .arena = arena, .diag = diag};
    source->descriptor = file_open(path, diag, NO_PLACE, &source->size);
    if (source->descriptor < 0) {
        return false;
    }
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = source;
    setup.read_fn = read_bytes;
    setup.size_fn = count_bytes;
    setup.error_handler_fn = stay_silent;
    arena_defer(arena, close_source, source);
    int count;
    if (exr_start_read(&source->context, "file", &setup) || exr_get_count(source->context, &count) || count < 1) {
        return exr_refuse(source, source->size == 0 ? "the file is empty" : "its EXR header is damaged or cut short");
    }
    uint64_t unpacked_bytes = 0;
    for (int i = 0; i < count; i++) {
        if (!describe_part(source, i, file)) {
            return false;
        }
        const ExrPart *part = file->parts.items[i];
        unpacked_bytes += (uint64_t)part->width * part->height * part->channels.count * sizeof(ExrValue);
        if (unpacked_bytes > LIMIT_FILE_BYTES) {
            return diag_error(diag, PLACE_FILE(path), "unpacked, it is past the limit of %d GiB",
                              (int)(LIMIT_FILE_BYTES >> 30));
        }
    }
    return true;
}
