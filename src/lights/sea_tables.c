// Decides which tables of sunlight under the waves are baked, and when.
#include "lights/sea_tables.h"

#include "math/widths.h"

#include <sched.h>
#include <stdatomic.h>

static const float REAL_SUN_RADIUS = 0.0035f; // under water; no sun is sharper than ours

// A low sun does not reach every facet that faces it. Scaling by the fraction that it does reach keeps the sum right.
static SunRays refract_lattice(const SeaSun *sun, const HeightField *field, float eta, int side, Arena *arena) {
    SunRays rays = {.side = side};
    float **planes[] = {&rays.crossing[0], &rays.crossing[1], &rays.tilt[0], &rays.tilt[1], &rays.flux};
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        *planes[i] = ARENA_ARRAY(arena, float, sun_rays_stride(&rays) * side);
    }
    __typeof__(sea_refract_row) *refract_row = AT_CHOSEN_WIDTH(sea_refract_row);
    float facing[SEA_LATTICE];
#pragma omp parallel for
    for (int z = 0; z < side; z++) {
        facing[z] = refract_row(sun, field, eta, &rays, z);
    }
    float total = 0;
    for (int z = 0; z < side; z++) {
        total += facing[z];
    }
    rays.scale = minf(sun->air_direction[1] * square((float)side) / total, 1);
    return rays;
}

// The depth at which the waves focus: 1 / ((1 - 1 / eta) rms curvature).
static float focal_depth(const HeightField *field, float eta) {
    int size = field->size;
    double sum = 0;
    for (int z = 0; z < size; z++) {
        for (int x = 0; x < size; x++) {
            Vec2 here = field->slopes[z * size + x];
            sum += square(field->slopes[z * size + ((x + 1) & (size - 1))].x - here.x +
                          field->slopes[((z + 1) & (size - 1)) * size + x].y - here.y);
        }
    }
    float curvature = (float)sqrt(sum) / field->tile;
    return 1 / maxf(fabsf(1 - 1 / eta) * curvature, 1e-3f / field->tile);
}

// Fine only where the light has fine lines: not before the waves begin to focus, nor once the sun's disc has blurred
// them.
static int fine_size(float blur, int slice) {
    if (blur * SEA_LATTICE > 2.6f) {
        return SEA_COARSE_SIZE;
    }
    return blur * SEA_LATTICE > 1.3f || slice < SEA_SLICES / 6 ? SEA_LATTICE / 2 : SEA_LATTICE;
}

static void describe_tables(const SeaSun *sun, const HeightField *field, Arena *arena) {
    for (int slice = 0; slice < SEA_SLICES; slice++) {
        SeaTable *coarse = &sun->bakery->tables[slice], *fine = coarse + SEA_SLICES;
        coarse->depth = fine->depth = sun->half_depth * (float)slice / ((float)(SEA_SLICES - slice) * field->tile);
        coarse->blur = fine->blur = 0.5f * maxf(sun->radius, REAL_SUN_RADIUS) * fine->depth / sun->direction[1];
        coarse->size = SEA_COARSE_SIZE;
        coarse->texels = ARENA_ARRAY(arena, SeaTexel, (size_t)SEA_COARSE_SIZE * SEA_COARSE_SIZE);
        fine->size = fine_size(fine->blur, slice);
        fine->state = fine->size == coarse->size ? TABLE_READY : TABLE_EMPTY;
        fine->texels =
            fine->size == coarse->size ? coarse->texels : ARENA_ARRAY(arena, SeaTexel, (size_t)fine->size * fine->size);
    }
}

// The first free buffer is taken, so that few are ever touched.
static void bake(SeaBakery *bakery, int table) {
    int buffer = 0;
    while (atomic_fetch_or(&bakery->sums_in_use, 1U << buffer) & 1U << buffer) {
        buffer = (buffer + 1) % MOST_BAKERS;
        sched_yield();
    }
    bakery->bake(&bakery->rays[table / SEA_SLICES], &bakery->tables[table], bakery->sums[buffer]);
    atomic_fetch_and(&bakery->sums_in_use, ~(1U << buffer));
    bakery->tables[table].state = TABLE_READY;
}

// What a texel cannot hold is carried to the next, so that the sum stays right.
static void store_flux(const SeaTexel *texels, uint8_t *coarse) {
    const int ratio = (int)(SEA_COARSE_STEP / SEA_FLUX_STEP);
    int carried = 0;
    for (int i = 0; i < SEA_COARSE_SIZE * SEA_COARSE_SIZE; i++) {
        carried += texels[i] & SEA_MOST_FLUX;
        coarse[i] = (uint8_t)MIN((unsigned)carried / ratio, UINT8_MAX);
        carried -= coarse[i] * ratio;
    }
}

typedef struct Recipe {
    const SeaSun *sun;
    const HeightField *field;
    float eta;
} Recipe;

static void *make_tables(const void *data, Arena *arena) {
    const Recipe *recipe = data;
    SeaSun *sun = arena_copy(arena, recipe->sun, sizeof *sun);
    const HeightField *field = recipe->field;
    float eta = recipe->eta;
    const size_t coarse_area = (size_t)SEA_COARSE_SIZE * SEA_COARSE_SIZE;
    sun->half_depth = 2 * focal_depth(field, eta);
    sun->coarse = ARENA_ARRAY(arena, uint8_t, SEA_SLICES * coarse_area);
    SeaBakery *bakery = sun->bakery = ARENA_NEW(arena, SeaBakery);
    bakery->bake = AT_CHOSEN_WIDTH(sea_bake);
    bakery->rays[0] = refract_lattice(sun, field, eta, 2 * SEA_COARSE_SIZE, arena);
    bakery->rays[1] = refract_lattice(sun, field, eta, SEA_LATTICE, arena);
    for (int i = 0; i < MOST_BAKERS; i++) {
        bakery->sums[i] = ARENA_ARRAY(arena, Vec4, (size_t)(SEA_LATTICE + 2) * (SEA_LATTICE + 2));
    }
    describe_tables(sun, field, arena);
#pragma omp parallel for schedule(dynamic)
    for (int slice = SEA_SLICES - 1; slice >= 0; slice--) {
        bake(bakery, slice);
        store_flux(bakery->tables[slice].texels, sun->coarse + slice * coarse_area);
    }
    return sun;
}

void sea_tables_create(SeaSun *sun, const HeightField *field, float eta, Cache *cache, Arena *arena) {
    Vec3 from = sun->air_direction;
    const char *key =
        arena_format(arena, "sun %a %a %a %a %a under %s", from[0], from[1], from[2], sun->radius, eta, field->key);
    const SeaSun *made = cache_fetch(cache, key, arena, make_tables, &(Recipe){sun, field, eta});
    sun->half_depth = made->half_depth;
    sun->bakery = made->bakery;
    sun->coarse = made->coarse;
}

// A thread takes on all that nobody has begun before it waits for any.
void sea_tables_need(SeaBakery *bakery, uint64_t slices) {
    for (uint64_t left = slices; left; left &= left - 1) {
        int table = SEA_SLICES + __builtin_ctzll(left);
        if (atomic_compare_exchange_strong(&bakery->tables[table].state, &(TableState){TABLE_EMPTY}, TABLE_BAKING)) {
            bake(bakery, table);
        }
    }
    for (uint64_t left = slices; left; left &= left - 1) {
        while (bakery->tables[SEA_SLICES + __builtin_ctzll(left)].state != TABLE_READY) {
            sched_yield();
        }
    }
}
