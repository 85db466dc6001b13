// integrators/path/wave.h: the paths that one thread has in flight, and their way into lanes.
//
// A path is kept as a row of numbers. Each stage sorts the rows by what they need, so that those in one packet need the
// same, and transposes a packet's rows into lanes.
#pragma once

#include "integrators/path/path.h"

// A path branches only up to its first non-delta vertex, and older paths all end. So a branch that waits for a row gets
// one in the end.
enum { MOST_PATHS = (3 + 2 * MOST_BRANCHES) * MOST_PIXELS, SPARE_ROW = MOST_PATHS };
enum { MOST_PATH_BYTES = 256, MOST_HIT_BYTES = 32, MOST_FIRST_SCATTERS = 1024 };

// What a path meets next, by which it is sorted. The ids of media follow these, and then the groups of geometries.
enum { KEY_NONE, KEY_SKY, KEY_MEDIA };

typedef struct RowList {
    int count;
    int32_t rows[MOST_PATHS + 16]; // with room for a packet's spare lanes
} RowList;

// Rows that have the same key, up to `end` in a list.
typedef struct Run {
    int32_t key, end;
} Run;

typedef struct Features {
    Vec3 albedo, normal;
    float clearness, depth;
} Features;

struct Wave {
    _Alignas(32) unsigned char paths[(MOST_PATHS + 1) * MOST_PATH_BYTES];
    unsigned char hits[(MOST_PATHS + 1) * MOST_HIT_BYTES];
    int32_t keys[MOST_PATHS + 1];        // set when a row's ray is traced
    int32_t medium_keys[MOST_PATHS + 1]; // twice its region's id, plus 1 if it has scattered; KEY_NONE in vacuum
    RowList live, next, sorted, unused;
    bool keeps_rest, keeps_marks; // of the paths' rows; see Path
    int rows_used;                // the rest are as good as in `unused`
    Run runs[MOST_PATHS];
    int run_count;
    int32_t *counts;                // by key; 0 between sorts
    Vec4 filters[MOST_PIXELS + 16]; // each sample's offset in its pixel, and its weight
    Features features[MOST_PIXELS];
    Vec4 *aovs; // those of each sample in turn
    // The layers of each sample's light, and then of each entry in the log.
    Vec3 light[(MOST_PIXELS + MOST_FIRST_SCATTERS) * LIGHT_LAYERS];
};

// The sample of the pixel that had this place in the last `path_trace`.
static ALWAYS_INLINE FilmSample tracer_sample(Tracer *tracer, int place) {
    const Wave *wave = tracer->wave;
    Features features = tracer->wants_features ? wave->features[place] : (Features){0};
    Vec4 filter = wave->filters[place];
    FilmSample sample = {.albedo = features.albedo,
                         .normal = features.normal,
                         .clearness = features.clearness,
                         .depth = features.depth,
                         .weight = filter[2],
                         .offset = {filter[0], filter[1]},
                         .aovs = tracer->aovs ? wave->aovs + (size_t)place * aovs_count(tracer->aovs) : NULL};
    memcpy(sample.light, wave->light + (size_t)place * LIGHT_LAYERS, sizeof sample.light);
    // One sample that overflowed would spoil its pixel for good.
    if (!vec3_is_finite((sample.light[0] + sample.light[1]) + (sample.light[2] + sample.light[3]))) {
        memset(sample.light, 0, sizeof sample.light);
        tracer->dropped++;
    }
    return sample;
}

// Makes the paths that went on the live ones, and lists them for `FOR_PACKETS` as they are. False if there are none.
bool wave_turn(Wave *wave);

// Lists the live paths by their keys instead, without those that have KEY_NONE.
void wave_sort(Wave *wave, const int32_t *keys);

static inline int wave_room(const Wave *wave) {
    return MOST_PATHS - wave->rows_used + wave->unused.count;
}

typedef struct Packet {
    Int rows;    // the inactive lanes repeat an active one's
    Mask active; // the first lanes
    Mask ends;   // at first all that are active; `wave_keep` clears it
    int32_t key;
    int run, position; // in the list
} Packet;

static ALWAYS_INLINE bool wave_next_packet(const Wave *wave, Packet *packet) {
    packet->run += packet->run < wave->run_count && packet->position == wave->runs[packet->run].end;
    if (packet->run == wave->run_count) {
        return false;
    }
    Run run = wave->runs[packet->run];
    int count = MIN(run.end - packet->position, LANES);
    const int32_t *rows = wave->sorted.rows + packet->position;
    memcpy(&packet->rows, rows, sizeof packet->rows);
    packet->ends = packet->active = lane_numbers() < count;
    packet->rows = iselect(packet->active, packet->rows, rows[0]);
    packet->key = run.key;
    packet->position += count;
    return true;
}

#define FOR_PACKETS(packet, wave) for (Packet packet = {0}; wave_next_packet(wave, &(packet));)

// Adds the rows of some lanes to a list. Without a branch, because which those are is a matter of chance.
static ALWAYS_INLINE void rows_append(RowList *list, Int rows, Mask mask) {
    unsigned lanes = mask_lanes(mask);
    int count = list->count;
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        list->rows[count] = LANE(rows, i);
        count += (int)(lanes >> i & 1);
    }
    list->count = count;
}

static ALWAYS_INLINE void keys_set(int32_t *keys, Int rows, Int values, Mask active) {
    rows = iselect(active, rows, SPARE_ROW);
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        keys[LANE(rows, i)] = LANE(values, i);
    }
}

// New rows for these lanes, for which there must be room.
static inline Packet wave_claim(Wave *wave, Mask active) {
    Packet packet = {isplat(SPARE_ROW), active, active};
    FOR_LANES (i, active) {
        LANE(packet.rows, i) = wave->unused.count > 0 ? wave->unused.rows[--wave->unused.count] : wave->rows_used++;
    }
    return packet;
}

// `lanes` points to a `Type` or to its first members.
#define ROWS_LOAD(array, Type, rows, lanes)                                                                            \
    rows_load(lanes, sizeof *(lanes),                                                                                  \
              (const void *const[LANES]){LANE_LIST(i, (array) + (size_t)LANE(rows, i) * ROW_BYTES(Type))})

#define ROWS_STORE(array, Type, rows, mask, lanes)                                                                     \
    do {                                                                                                               \
        Int rows_ = iselect(mask, rows, SPARE_ROW);                                                                    \
        rows_store((void *const[LANES]){LANE_LIST(i, (array) + (size_t)LANE(rows_, i) * ROW_BYTES(Type))}, lanes,      \
                   sizeof *(lanes));                                                                                   \
    } while (0)
