// Reads ordinary pictures.
#include "image/bridge.h"
#include "image/image.h"
#include "math/spectrum.h"

#include <strings.h>

enum { MOST_CHANNELS = 4, MOST_PARTS = 256 };
static const float LARGEST_HALF = 65504;

// Grey or RGB, and then any alpha.
typedef struct Choice {
    int channels[MOST_CHANNELS], count;
    int rank; // the higher, the likelier to be the picture itself
} Choice;

// The channel of the layer whose name is the first `length` characters of `layer`, by either of its names; or -1.
static int find_channel(const BridgePart *part, const char *layer, size_t length, const char *letter,
                        const char *word) {
    for (int i = 0; i < part->channel_count; i++) {
        const char *name = part->channels[i].name;
        if (strncmp(name, layer, length) == 0 &&
            (strcasecmp(name + length, letter) == 0 || strcasecmp(name + length, word) == 0)) {
            return i;
        }
    }
    return -1;
}

// The layer that this channel is in. Blender calls the finished picture "Combined", in the compositor's layer if there
// is one.
static Choice choose_layer(const BridgePart *part, const char *name) {
    size_t length = strrchr(name, '.') ? (size_t)(strrchr(name, '.') + 1 - name) : 0;
    Choice choice = {{find_channel(part, name, length, "R", "red"), find_channel(part, name, length, "G", "green"),
                      find_channel(part, name, length, "B", "blue")},
                     3,
                     4};
    if (choice.channels[0] < 0 || choice.channels[1] < 0 || choice.channels[2] < 0) {
        choice = (Choice){{find_channel(part, name, length, "Y", "luminance")}, 1, length == 0 ? 3 : 0};
    } else if (length > 0) {
        choice.rank = strcasestr(name, "Composite.Combined.")                                                     ? 3
                      : strcasestr(name, "Combined.") || strcasestr(name, "beauty.") || strcasestr(name, "rgba.") ? 2
                                                                                                                  : 1;
    }
    choice.rank = choice.count == 1 && (choice.channels[0] < 0 || find_channel(part, name, length, "X", "X") >= 0)
                      ? 0
                      : choice.rank;
    choice.channels[choice.count] = find_channel(part, name, length, "A", "alpha");
    choice.count += choice.channels[choice.count] >= 0;
    return choice;
}

static Choice choose_channels(const BridgePart *part) {
    Choice best = {{0, 1, 2}, MIN(part->channel_count, 3)}; // for those with no known names
    for (int i = 0; i < MIN(part->channel_count, 1024); i++) {
        Choice choice = choose_layer(part, part->channels[i].name);
        best = choice.rank > best.rank ? choice : best;
    }
    return best;
}

// Leaves the reader at the best part.
static bool choose_part(const BridgeFile *file, BridgePart *part) {
    int best = 0, best_rank = -1;
    for (int i = 0; i < MOST_PARTS && best_rank < 3 && file->bridge->describe(file->reader, i, part); i++) {
        int rank = choose_channels(part).rank;
        best = rank > best_rank ? i : best;
        best_rank = MAX(rank, best_rank);
    }
    return file->bridge->describe(file->reader, best, part) && part->channel_count > 0;
}

// The display window is the picture. What is stored may be less of it, or more.
static RawImage displayed(const RawImage *stored, const BridgePart *part, Arena *arena) {
    RawImage image = *stored;
    image.width = part->full_width;
    image.height = part->full_height;
    image.floats = ARENA_ARRAY(arena, float, (size_t)image.width *image.height *image.channels);
    int64_t left = MAX(part->x0, 0), right = MIN((int64_t)part->x0 + part->width, image.width);
    for (int64_t y = MAX(part->y0, 0); left < right && y < MIN((int64_t)part->y0 + part->height, image.height); y++) {
        memcpy(image.floats + (y * image.width + left) * image.channels,
               stored->floats + ((y - part->y0) * part->width + left - part->x0) * image.channels,
               (right - left) * image.channels * sizeof(float));
    }
    return image;
}

static void settle_floats(const BridgeFile *file, const BridgePart *part, RawImage *image) {
    size_t count = (size_t)image->width * image->height * image->channels;
    bool has_infinity = false, has_nan = false;
    for (size_t i = 0; i < count; i++) {
        float value = image->floats[i];
        has_infinity |= isinf(value);
        has_nan |= isnan(value);
        value = isnan(value) ? 0 : isinf(value) ? copysignf(LARGEST_HALF, value) : value;
        image->floats[i] = part->is_white_zero && i % image->channels == 0 ? 1 - value : value;
    }
    if (has_infinity || has_nan) {
        diag_warning(file->diag, file->place,
                     has_infinity ? "'%s' has infinite pixels, which become 65504, the largest half value"
                                  : "'%s' has pixels that are not numbers, which become black",
                     file->name);
    }
    Transform to_rec709;
    if (image->channels >= 3 && part->has_primaries && color_space_from_primaries(part->primaries, &to_rec709)) {
        for (size_t i = 0; i < count; i += image->channels) {
            vec3_store(image->floats + i,
                       vec3_clamp(transform_vector(&to_rec709, vec3_load(image->floats + i)), -1e37f, 1e37f));
        }
    }
}

// libjpeg fills in what is missing. A marker cannot occur within the scans, but a thumbnail before them has its own.
static bool is_jpeg_cut_short(Bytes bytes) {
    const uint8_t *data = bytes.data;
    if (bytes.size < 4 || data[0] != 0xff || data[1] != 0xd8) {
        return false;
    }
    size_t at = 2;
    while (at + 4 <= bytes.size && data[at] == 0xff && data[at + 1] != 0xda) {
        at += data[at + 1] == 0xff ? 1 : 2 + (data[at + 2] << 8 | data[at + 3]);
    }
    return at >= bytes.size || !memmem(data + at, bytes.size - at, "\xff\xd9", 2);
}

// As EXIF would number the order that a Radiance file's rows and columns are in; 0 for any other file.
static int radiance_orientation(Bytes bytes) {
    static const char *const orders[] = {"-Y+X", "-Y-X", "+Y-X", "+Y+X", "+X-Y", "-X-Y", "-X+Y", "+X+Y"};
    const char *line =
        bytes.size > 2 && memcmp(bytes.data, "#?", 2) == 0 ? memmem(bytes.data, bytes.size, "\n\n", 2) : NULL;
    char order[5] = "";
    size_t length = 0;
    for (line = line ? line + 2 : NULL;
         line && line < (const char *)bytes.data + bytes.size && *line != '\n' && length < 4; line++) {
        order[length] = *line;
        length += *line && strchr("+-XY", *line);
    }
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (strcmp(order, orders[i]) == 0) {
            return (int)i + 1;
        }
    }
    return 0;
}

// With a `window`, the picture is what is stored.
static bool decode(const BridgeFile *file, Bytes bytes, Arena *arena, RawImage *image, Window *window) {
    BridgePart part;
    if (!choose_part(file, &part)) {
        return diag_error(file->diag, file->place, "'%s' holds no picture", file->name);
    }
    if (is_jpeg_cut_short(bytes)) {
        return diag_error(file->diag, file->place, "cannot read '%s': the JPEG is cut short", file->name);
    }
    Place place = file->place.file ? file->place : PLACE_FILE(file->name);
    if (!image_check_size(part.width, part.height, file->diag, place) ||
        !image_check_size(part.full_width, part.full_height, file->diag, place)) {
        return false;
    }
    Choice choice = choose_channels(&part);
    BridgeType stored = part.channels[choice.channels[0]].stored;
    *image = (RawImage){part.width,
                        part.height,
                        choice.count,
                        .is_srgb = stored != BRIDGE_HALF && stored != BRIDGE_FLOAT,
                        .is_premultiplied = part.is_premultiplied,
                        .orientation = part.orientation};
    if (window) {
        *window = (Window){part.x0, part.y0, part.full_width, part.full_height};
        image->profile =
            part.profile ? (Bytes){arena_copy(arena, part.profile, part.profile_size), part.profile_size} : (Bytes){0};
    }
    BridgeType held = stored == BRIDGE_BYTE ? BRIDGE_BYTE : BRIDGE_FLOAT;
    size_t value_bytes = held == BRIDGE_BYTE ? 1 : sizeof(float);
    void *values = arena_alloc(arena, (size_t)part.width * part.height * image->channels, value_bytes);
    image->bytes = held == BRIDGE_BYTE ? values : NULL;
    image->floats = held == BRIDGE_BYTE ? NULL : values;
    BridgeChannel *channels = ARENA_ARRAY(arena, BridgeChannel, part.channel_count);
    for (int i = 0; i < image->channels; i++) {
        channels[choice.channels[i]] = (BridgeChannel){
            .held = held, .values = (char *)values + i * value_bytes, .stride_bytes = image->channels * value_bytes};
    }
    if (!bridge_read(file, channels, part.channel_count)) {
        return false;
    }
    if (image->floats) {
        settle_floats(file, &part, image);
        bool is_whole =
            part.x0 == 0 && part.y0 == 0 && part.width == part.full_width && part.height == part.full_height;
        *image = is_whole || window ? *image : displayed(image, &part, arena);
    }
    if (radiance_orientation(bytes)) { // part of the format, and not a wish as in EXIF
        image->orientation = radiance_orientation(bytes);
        *image = raw_upright(image, arena);
    }
    return true;
}

bool image_read_raw(const char *path, Arena *arena, Diag *diag, Place place, RawImage *image) {
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    BridgeFile file;
    bool succeeded = file_read(path, scratch, diag, place, &bytes) &&
                     bridge_open(path, bytes, scratch, diag, place, &file) && decode(&file, bytes, arena, image, NULL);
    arena_destroy(scratch);
    return succeeded;
}

bool image_decode_raw(const char *name, Bytes file, Arena *arena, Diag *diag, RawImage *image) {
    Arena *scratch = arena_create(arena);
    BridgeFile opened;
    bool succeeded =
        bridge_open(name, file, scratch, diag, NO_PLACE, &opened) && decode(&opened, file, arena, image, NULL);
    arena_destroy(scratch);
    return succeeded;
}

bool image_read(const char *path, Arena *arena, Diag *diag, Place place, Image *image) {
    Arena *scratch = arena_create(arena);
    RawImage raw = {0};
    bool succeeded = image_read_raw(path, scratch, diag, place, &raw);
    if (succeeded) {
        raw = raw_upright(&raw, scratch);
        *image = raw_linear(&raw, arena);
    }
    arena_destroy(scratch);
    return succeeded;
}

static Image color_by_profile(const BridgeFile *file, RawImage raw, Arena *arena) {
    if (!raw.profile.data || !raw.is_srgb || raw.channels < 3) {
        return raw_linear(&raw, arena);
    }
    raw.is_srgb = false;
    Image color = raw_linear(&raw, arena);
    if (!file->bridge->apply_profile(raw.profile.data, raw.profile.size, color.pixels, image_area(&color))) {
        diag_warning(file->diag, PLACE_FILE(file->name), "its colour profile cannot be used, so it is taken as sRGB");
        raw.is_srgb = true;
        return raw_linear(&raw, arena);
    }
    return color;
}

bool plate_read(const char *path, Arena *arena, Diag *diag, Plate *plate) {
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    BridgeFile file;
    RawImage raw = {0};
    *plate = (Plate){0};
    if (!file_read(path, scratch, diag, NO_PLACE, &bytes) ||
        !bridge_open(path, bytes, scratch, diag, NO_PLACE, &file) ||
        !decode(&file, bytes, scratch, &raw, &plate->window)) {
        arena_destroy(scratch);
        return false;
    }
    int stored_width = raw.width;
    raw = raw_upright(&raw, scratch);
    raw = raw.is_srgb && raw.is_premultiplied ? raw_straight_copy(&raw, scratch) : raw;
    plate->window = raw.width == stored_width ? plate->window : (Window){0, 0, raw.width, raw.height};
    plate->is_scene_light = !raw.is_srgb;
    plate->color = color_by_profile(&file, raw, arena);
    Image alpha = raw.channels % 2 == 0 ? image_create(scratch, raw.width, raw.height, 1) : (Image){0};
    bool is_opaque = true;
    for (size_t i = 0; i < image_area(&alpha); i++) {
        alpha.pixels[i] = saturate(raw_value(&raw, (i + 1) * raw.channels - 1));
        is_opaque &= alpha.pixels[i] == 1;
        vec3_store(plate->color.pixels + 3 * i,
                   vec3_load(plate->color.pixels + 3 * i) * (raw.is_premultiplied ? 1 : alpha.pixels[i]));
    }
    plate->alpha = is_opaque ? (Image){0} : image_copy(&alpha, arena);
    arena_destroy(scratch);
    return true;
}
