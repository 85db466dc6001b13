// The "SCATFUN" files of layerlab, with one material and no extrapolation, as pbrt-v3 reads them.
#include "materials/tabulated/fourier.h"

enum { MOST_NODES = 2048, LONGEST_SERIES = 1 << 16, HEADER_BYTES = 64 };

static void sum_bins(const Fourier *table, const FourierCell *cell, const float *sines, float *sums) {
    float integrals[AZIMUTH_BINS + 1] = {0};
    for (uint32_t order = 0; order < cell->length; order++) {
        for (int edge = 0; edge <= AZIMUTH_BINS; edge++) {
            integrals[edge] += table->series[cell->first + order] * sines[order * (AZIMUTH_BINS + 1) + edge];
        }
    }
    for (int bin = 0; bin < AZIMUTH_BINS; bin++) {
        sums[bin + 1] = sums[bin] + maxf(integrals[bin + 1] - integrals[bin], 0);
    }
}

// Returns whether it transmits.
static bool tabulate(Fourier *table, uint32_t longest, Arena *arena) {
    Arena *scratch = arena_create(arena);
    float *sines = ARENA_ARRAY(scratch, float, (size_t)longest *(AZIMUTH_BINS + 1)); // the integrals of the cosines
    for (uint32_t i = 0; i < longest * (AZIMUTH_BINS + 1); i++) {
        uint32_t order = i / (AZIMUTH_BINS + 1);
        double edge = bin_edge((int)(i % (AZIMUTH_BINS + 1)));
        sines[i] = (float)(order == 0 ? edge : sin(order * edge) / order);
    }
    size_t count = table->node_count;
    float *bin_sums = ARENA_ARRAY(arena, float, count *count *(AZIMUTH_BINS + 1));
    float *cell_sums = ARENA_ARRAY(arena, float, count *(count + 1));
    double through = 0, all = 0;
    for (size_t i = 0; i < count * count; i++) {
        size_t view = i / count, light = i % count;
        sum_bins(table, &table->cells[i], sines, bin_sums + i * (AZIMUTH_BINS + 1));
        float mass = bin_sums[i * (AZIMUTH_BINS + 1) + AZIMUTH_BINS] * node_width(table, (int)light);
        cell_sums[i + view + 1] = cell_sums[i + view] + mass;
        through += table->nodes[view] * table->nodes[light] > 0 ? mass : 0;
        all += mass;
    }
    table->bin_sums = bin_sums;
    table->cell_sums = cell_sums;
    arena_destroy(scratch);
    return through > 1e-5 * all;
}

static bool check(const Fourier *table, uint32_t series_count, uint32_t *longest) {
    for (int i = 0; i < table->node_count; i++) {
        if (fabsf(table->nodes[i]) > 1 || (i > 0 && table->nodes[i] < table->nodes[i - 1])) {
            return false;
        }
    }
    uint64_t total = 0;
    for (const FourierCell *cell = table->cells; cell < table->cells + (size_t)table->node_count * table->node_count;
         cell++) {
        uint64_t size = (uint64_t)cell->length * table->channels;
        total += size;
        if (cell->length > LONGEST_SERIES || (size > 0 && cell->first + size > series_count)) {
            return false;
        }
        *longest = MAX(*longest, cell->length);
    }
    return total <= series_count;
}

Tabulated *fourier_read(Bytes bytes, Arena *arena, const char **fault) {
    Reader reader = {bytes};
    const uint8_t *magic = reader_take(&reader, 8, 1);
    uint32_t flags = reader_u32(&reader), nodes = reader_u32(&reader), series_count = reader_u32(&reader);
    reader_u32(&reader); // the longest series
    uint32_t channels = reader_u32(&reader), bases = reader_u32(&reader);
    reader_take(&reader, 3, sizeof(uint32_t));
    float eta = reader_f32(&reader);
    if (!magic || memcmp(magic, "SCATFUN\1", 8) != 0) {
        *fault = "is not a table of a Fourier BSDF";
        return NULL;
    }
    if (flags != 1 || bases != 1 || (channels != 1 && channels != 3) || nodes < 2 || nodes > MOST_NODES) {
        *fault = "must hold one untextured BSDF, with one or three channels and 2 to 2048 angles";
        return NULL;
    }
    reader_take(&reader, HEADER_BYTES - MIN(reader.offset, HEADER_BYTES), 1);
    size_t cell_count = (size_t)nodes * nodes;
    Fourier *table = ARENA_NEW(arena, Fourier);
    *table = (Fourier){{fourier_eval, fourier_draw}, (int)nodes, (int)channels, table_floats(&reader, nodes, arena)};
    reader_take(&reader, cell_count, sizeof(float)); // another renderer's table for sampling
    const uint8_t *cells = reader_take(&reader, cell_count, sizeof(FourierCell));
    table->cells = cells ? arena_copy(arena, cells, cell_count * sizeof(FourierCell)) : NULL;
    table->series = table_floats(&reader, series_count, arena);
    uint32_t longest = 0;
    if (reader.overrun || !table->nodes || !table->cells || !table->series || !check(table, series_count, &longest)) {
        *fault = "is damaged or cut short";
        return NULL;
    }
    table->base.eta = tabulate(table, longest, arena) ? index_of(vec3_splat(eta)) : 0;
    return &table->base;
}
