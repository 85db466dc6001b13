// npr/trace/tables.h: the layout of a saved trace. One table for each kind of record says how it is rounded, written
// and read; docs/styles.md describes the format. Private to this folder.
#pragma once

#include "math/lanes.h"
#include "npr/trace/guided.h"

enum { TRACE_VERSION = 2, CAMERA_NUMBERS = 12, SHADOW_NUMBERS = 14, TABLES = 11 };

static const float LARGEST_HALF = 65504, LARGEST_FLOAT = 1e18f;

typedef struct Field {
    const char *name;
    const char *letters; // one for each component of a vector, or NULL
    size_t offset;
    ExrType type;
    int bits;  // of the mantissa that are kept; those that are dropped compress to nothing
    int since; // the version that brought it, if that is not the first
} Field;

// An array of records, which is one part of the file.
typedef struct Table {
    const char *name;
    GuideParts part;
    const Field *fields;
    void *records;
    size_t size, count;
    int width;
    int since; // as in Field
} Table;

// A meter's parts have this before their names.
#define METER_PREFIX "meter."

void guided_list_tables(const GuidedPicture *guided, Table tables[TABLES]);

static inline int component_count(const Field *field) {
    return field->letters ? (int)strlen(field->letters) : 1;
}

static inline const char *channel_name(const Field *field, int component, Arena *arena) {
    return field->letters ? arena_format(arena, "%s.%c", field->name, field->letters[component]) : field->name;
}

static inline char *field_at(const Table *table, size_t record, const Field *field, int component) {
    return (char *)table->records + record * table->size + field->offset + sizeof(float) * component;
}

// The result is finite, whatever the value.
static ALWAYS_INLINE float round_value(float value, Field field) {
    const float smallest_half = 0x1p-14f;
    float smallest = field.type == EXR_HALF ? smallest_half : 1 / LARGEST_FLOAT;
    float largest = field.type == EXR_HALF ? LARGEST_HALF / 2 : LARGEST_FLOAT;
    uint32_t unit = 1U << (23 - field.bits);
    float rounded = float_from_bits((float_bits(clampf(value, -largest, largest)) + unit / 2) & ~(unit - 1));
    return fabsf(value) >= smallest ? rounded : 0;
}
