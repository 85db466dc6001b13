#include "integrators/filter/path_filter.h"

#include "math/morton.h"

// The widths of the first pass's blocks, in pixels; but no wider than so many radians, or mean free paths.
static const float SURFACE_BLOCK = 12, MEDIUM_BLOCK = 16;
static const float WIDEST_SURFACE_ANGLE = 0.025f, WIDEST_MEDIUM_ANGLE = 0.06f, WIDEST_DEPTH = 0.05f;
static const float STEADY_PASSES = 32; // before the blocks shrink much

// How alike the members of a cell are: steps to a unit of a direction, and to a doubling of a distance.
static const float NORMAL_STEPS = 1, DIRECTION_STEPS = 4, DEPTH_STEPS = 2, LENGTH_STEPS = 0.7f;

void tile_plan_init(TilePlan *plan) {
    *plan = (TilePlan){0};
    for (uint32_t i = 0; i < TILE * TILE; i++) {
        plan->offsets[i] = (Pixel){(int)morton_decode2(i), (int)morton_decode2(i >> 1)};
    }
}

// Each pixel counts as lying up to `reach` from where it is, which hides the blocks' edges. The pattern repeats with
// the tiles, so every pixel is still in exactly one. The order is a Z curve.
static void scatter_pixels(TilePlan *plan, float reach, Rng *rng) {
    enum { SPAN = 2 * TILE, MARGIN = TILE / 2 };
    bool is_taken[SPAN * SPAN] = {0};

    for (int y = 0; y < TILE; y++) {
        for (int x = 0; x < TILE; x++) {
            Vec4 moved = vec3_floor(vec3((float)x, (float)y, 0) + 0.5f + (2 * rng_vec4(rng) - 1) * reach);
            Pixel place = {((int)moved[0] + TILE) % TILE, ((int)moved[1] + TILE) % TILE};
            plan->places[(y + TILE - plan->shift.y) % TILE * TILE + (x + TILE - plan->shift.x) % TILE] = place;
            is_taken[morton_encode2(x + place.x - (int)moved[0] + MARGIN, y + place.y - (int)moved[1] + MARGIN)] = true;
        }
    }
    int count = 0;
    for (uint32_t code = 0; code < SPAN * SPAN; code++) {
        if (is_taken[code]) {
            plan->offsets[count++] =
                (Pixel){(int)morton_decode2(code) - MARGIN, (int)morton_decode2(code >> 1) - MARGIN};
        }
    }
}

// A block's area shrinks as the cube root of the pass number, like the photons' cells.
void tile_plan_set_pass(TilePlan *plan, uint32_t seed, uint32_t pass, float spread) {
    Vec4 u = unit_from_bits4(sobol_point(pass, hash_pair(~seed, 1)));
    plan->shift = (Pixel){(int)(u[0] * TILE), (int)(u[1] * TILE)};
    plan->u_blocks = u[2];
    plan->jitter = unit_from_bits4(sobol_point(pass, hash_pair(~seed, 2)));
    plan->narrowing = powf(1 + (float)pass / STEADY_PASSES, -1.0f / 6);
    Rng rng = rng_seeded(seed, pass);
    scatter_pixels(plan, minf(0.5f * WIDEST_SURFACE_ANGLE / spread, RAGGED) * plan->narrowing, &rng);
}

// Which block of its tile a pixel is in, where blocks should be `width` pixels wide.
static uint32_t block_key(const TilePlan *plan, Pixel pixel, float width) {
    int across = (int)minf(TILE / maxf(width * plan->narrowing, 1) + plan->u_blocks, TILE);
    Pixel place = plan->places[pixel.y % TILE * TILE + pixel.x % TILE];
    int x = place.x * across / TILE;
    int y = place.y * across / TILE;
    return (uint32_t)((across * TILE + y) * TILE + x);
}

// A first scatter's cell: its block of pixels, and its place in steps. That is rounded differently in each pass, so
// that no border stays put.
static uint64_t cell_key(const TilePlan *plan, const FirstScatter *entry) {
    float width = minf(WIDEST_SURFACE_ANGLE / entry->spread, SURFACE_BLOCK);
    Vec4 place = entry->direction * NORMAL_STEPS;
    place[3] = log2f(entry->distance + 1e-30f) * DEPTH_STEPS;
    if (!entry->material) {
        Vec3 sigma_t = entry->medium->sigma_a + entry->medium->sigma_s;
        width = minf(minf(WIDEST_MEDIUM_ANGLE / entry->spread, WIDEST_DEPTH / (entry->width * vec3_largest(sigma_t))),
                     MEDIUM_BLOCK);
        place = entry->depth > 0 ? entry->direction * DIRECTION_STEPS : vec3_splat(0);
        place[3] = log2f(1 / (entry->distance + 1e-30f) + 0.5f * vec3_mean(sigma_t)) * LENGTH_STEPS;
    }
    Bits4 steps = (Bits4) __builtin_convertvector(vec3_floor(place + plan->jitter), Int4) & 0xff;
    uint32_t block =
        block_key(plan, entry->pixel, width) << 16 | (entry->depth & 0xff) << 8 | (entry->boundary_count & 0xff);
    return (uint64_t)block << 32 | steps[0] | steps[1] << 8 | steps[2] << 16 | steps[3] << 24;
}

typedef struct Cell {
    Vec3 light[LIGHT_LAYERS], throughput; // summed over its members
    uint64_t key;
    const void *matter; // the material or medium
} Cell;

typedef struct CellTable {
    int count;
    uint16_t slots[2 * MOST_FIRST_SCATTERS]; // 1 more than a cell's index
    Cell cells[MOST_FIRST_SCATTERS];
} CellTable;

static Cell *find_cell(CellTable *table, uint64_t key, const void *matter) {
    uint32_t slot = hash_pair((uint32_t)key, (uint32_t)(key >> 32)) % COUNT_OF(table->slots);
    for (; table->slots[slot]; slot = (slot + 1) % COUNT_OF(table->slots)) {
        Cell *cell = &table->cells[table->slots[slot] - 1];
        if (cell->key == key && cell->matter == matter) {
            return cell;
        }
    }
    Cell *cell = &table->cells[table->count++];
    table->slots[slot] = (uint16_t)table->count;
    *cell = (Cell){.key = key, .matter = matter};
    return cell;
}

int path_filter_apply(const TilePlan *plan, const ScatterLog *log) {
    CellTable table;
    table.count = 0;
    memset(table.slots, 0, sizeof table.slots);
    Cell *cells[MOST_FIRST_SCATTERS];
    int dropped = 0;
    for (int i = 0; i < log->count; i++) {
        const FirstScatter *entry = &log->entries[i];
        cells[i] = NULL;
        if (!vec3_is_finite(entry->light[0] + entry->light[1] + entry->light[2] + entry->light[3] +
                            entry->throughput)) {
            dropped++;
            continue;
        }
        cells[i] =
            find_cell(&table, cell_key(plan, entry), entry->material ? (const void *)entry->material : entry->medium);
        cells[i]->throughput += entry->throughput;
        for (int layer = 0; layer < LIGHT_LAYERS; layer++) {
            cells[i]->light[layer] += entry->light[layer];
        }
    }
    for (int i = 0; i < log->count; i++) {
        const FirstScatter *entry = &log->entries[i];
        for (int layer = 0; layer < LIGHT_LAYERS && cells[i]; layer++) {
            entry->sample_light[layer] += cells[i]->light[layer] * (entry->throughput / cells[i]->throughput);
        }
    }
    return dropped;
}
