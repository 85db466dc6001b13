// The ".bsdf" files of the RGL's material database, spectral or RGB: a list of named arrays.
#include "materials/tabulated/measured.h"
#include "math/spectrum.h"

enum { MOST_AXES = 5, LONGEST_AXIS = 4096, TYPE_FLOAT32 = 10, FIELDS_AT = 18 };

typedef struct Field {
    const float *values; // NULL if it is absent, or not as wanted
    int sizes[MOST_AXES];
} Field;

static Field find_field(Bytes bytes, const char *name, int axes, Arena *arena) {
    Reader reader = {bytes, FIELDS_AT - sizeof(uint32_t)};
    for (uint32_t left = reader_u32(&reader); left > 0 && !reader.overrun; left--) {
        size_t length = reader_u16(&reader);
        const uint8_t *own = reader_take(&reader, length, 1);
        int own_axes = reader_u16(&reader), type = reader_u8(&reader);
        uint64_t offset = reader_u64(&reader);
        if (!own || length != strlen(name) || memcmp(own, name, length) != 0 || own_axes != axes ||
            type != TYPE_FLOAT32) {
            reader_take(&reader, own_axes, sizeof(uint64_t));
            continue;
        }
        Field field = {0};
        uint64_t count = 1;
        for (int axis = 0; axis < axes; axis++) {
            uint64_t size = reader_u64(&reader);
            field.sizes[axis] = size <= LONGEST_AXIS ? (int)size : 0;
            count *= field.sizes[axis];
        }
        reader.offset = MIN(offset, bytes.size);
        field.values = count > 0 ? table_floats(&reader, count, arena) : NULL;
        return field;
    }
    return (Field){0};
}

static bool rises(const Field *field) {
    for (int i = 1; field->values && i < field->sizes[0]; i++) {
        if (field->values[i] <= field->values[i - 1]) {
            return false;
        }
    }
    return field->values != NULL;
}

// Its last two axes are the sheet's. Any before them start with those of the view.
static bool set_sheets(const Measured *table, Field field, int axes, Sheets *sheets) {
    *sheets = (Sheets){field.sizes[axes - 1], field.sizes[axes - 2], field.values};
    return field.values && sheets->width > 1 && sheets->height > 1 &&
           (axes == 2 || (field.sizes[0] == table->azimuths.count && field.sizes[1] == table->polar_angles.count));
}

// What a spectrum that is 1 at one of the wavelengths, and 0 at the others, adds to a colour. The ends are held.
static Vec3 wavelength_color(const Field *wavelengths, int place) {
    const float *at = wavelengths->values + place;
    bool is_first = place == 0, is_last = place + 1 == wavelengths->sizes[0];
    const float pairs[] = {is_first ? minf(at[0], 0) - 1 : at[-1],        is_first, at[0], 1,
                           is_last ? maxf(at[0], LONGEST_NM) + 1 : at[1], is_last};
    return spectrum_from_samples(pairs, 3, SPECTRUM_REFLECTANCE);
}

static bool read_colors(Measured *table, Bytes bytes, Arena *arena, Arena *scratch) {
    Field rgb = find_field(bytes, "rgb", 5, arena);
    if (rgb.values) {
        return set_sheets(table, rgb, 5, &table->colors) && rgb.sizes[2] == 3;
    }
    Field spectra = find_field(bytes, "spectra", 5, scratch),
          wavelengths = find_field(bytes, "wavelengths", 1, scratch);
    if (!set_sheets(table, spectra, 5, &table->colors) || !rises(&wavelengths) ||
        spectra.sizes[2] != wavelengths.sizes[0]) {
        return false;
    }
    size_t area = (size_t)table->colors.width * table->colors.height,
           views = (size_t)spectra.sizes[0] * spectra.sizes[1];
    float *colors = ARENA_ARRAY(arena, float, 3 * views * area);
    for (int place = 0; place < wavelengths.sizes[0]; place++) {
        Vec3 color = wavelength_color(&wavelengths, place);
        for (size_t slice = 0; slice < 3 * views; slice++) {
            const float *from = spectra.values + (slice / 3 * wavelengths.sizes[0] + place) * area;
            for (size_t i = 0; i < area; i++) {
                colors[slice * area + i] += color[slice % 3] * from[i];
            }
        }
    }
    table->colors.values = colors;
    return true;
}

Tabulated *measured_read(Bytes bytes, Arena *arena, const char **fault) {
    if (bytes.size < FIELDS_AT || memcmp(bytes.data, "tensor_file\0\1\0", 14) != 0) {
        *fault = "is not a measured BRDF in the RGL's format";
        return NULL;
    }
    Arena *scratch = arena_create(arena);
    Field azimuths = find_field(bytes, "phi_i", 1, arena), polar_angles = find_field(bytes, "theta_i", 1, arena);
    Measured *table = ARENA_NEW(arena, Measured);
    *table = (Measured){{measured_eval, measured_draw},
                        {azimuths.values, azimuths.sizes[0]},
                        {polar_angles.values, polar_angles.sizes[0]}};
    bool is_whole = rises(&azimuths) && rises(&polar_angles) &&
                    set_sheets(table, find_field(bytes, "ndf", 2, arena), 2, &table->normals) &&
                    set_sheets(table, find_field(bytes, "sigma", 2, arena), 2, &table->areas) &&
                    set_sheets(table, find_field(bytes, "vndf", 4, scratch), 4, &table->visible) &&
                    set_sheets(table, find_field(bytes, "luminance", 4, scratch), 4, &table->luminance) &&
                    read_colors(table, bytes, arena, scratch);
    int count = azimuths.sizes[0];
    bool goes_round = is_whole && (count <= 2 || azimuths.values[count - 1] - azimuths.values[0] > 4 * PI / 3);
    if (goes_round) {
        sheets_make_warp(&table->visible, (size_t)count * polar_angles.sizes[0], arena);
        sheets_make_warp(&table->luminance, (size_t)count * polar_angles.sizes[0], arena);
    }
    arena_destroy(scratch);
    *fault = is_whole ? "holds only a part of the azimuths, which pbrt-v4 refuses too" : "is damaged or cut short";
    return goes_round ? &table->base : NULL;
}
