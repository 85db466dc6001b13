// Moves paths between their rows and lanes.
#include "integrators/path/tracer.h"

// The parts of a path: what every scene needs, the rest, and its marks.
typedef struct Plain {
    Float4 quads[offsetof(Path, merges) / sizeof(Float4)];
} Plain;
typedef struct __attribute__((may_alias)) Rest {
    Float4 quads[(offsetof(Path, marks) - sizeof(Plain)) / sizeof(Float4)];
} Rest;
typedef struct __attribute__((may_alias)) Marked {
    Float4 quad;
} Marked;

enum { MARKS_AT = ROW_BYTES(Plain) + ROW_BYTES(Rest) };

void path_load(const Wave *wave, const Packet *packet, Path *path) {
    ROWS_LOAD(wave->paths, Path, packet->rows, (Plain *)path);
    if (wave->keeps_rest) {
        ROWS_LOAD(wave->paths + ROW_BYTES(Plain), Path, packet->rows, (Rest *)&path->merges);
    }
    if (wave->keeps_marks) {
        ROWS_LOAD(wave->paths + MARKS_AT, Path, packet->rows, (Marked *)&path->marks);
    }
}

void path_store(Wave *wave, const Packet *packet, const Path *path, Mask mask) {
    ROWS_STORE(wave->paths, Path, packet->rows, mask, (const Plain *)path);
    if (wave->keeps_rest) {
        ROWS_STORE(wave->paths + ROW_BYTES(Plain), Path, packet->rows, mask, (const Rest *)&path->merges);
    }
    if (wave->keeps_marks) {
        ROWS_STORE(wave->paths + MARKS_AT, Path, packet->rows, mask, (const Marked *)&path->marks);
    }
}

void path_keep(const Tracer *tracer, Packet *packet, const Path *path, Mask goes_on) {
    if (!vany(goes_on)) {
        return;
    }
    Wave *wave = tracer->wave;
    path_store(wave, packet, path, goes_on);
    rows_append(&wave->next, packet->rows, goes_on);
    packet->ends &= vnot(goes_on);
    if (tracer->scene->has_media) {
        Int key = 2 * path->region + one_where(path->non_delta_count > 0);
        keys_set(wave->medium_keys, packet->rows, iselect(path->region <= 0, KEY_NONE, key), goes_on);
    }
}
