#include "lights/sea_bake.h"

#include "math/fresnel.h"

#include <omp.h>

enum { LATTICE = 1024, MOST_BAKERS = 8, WIDEST_BLUR = 24, MOST_DIVISIONS = 3 };
static const float REAL_SUN_RADIUS = 0.0035f; // under water; no sun is sharper than ours

// A refracted ray. `crossing` is where it meets y = 0, in tiles; `tilt` and `flux` are as in SeaTexel.
typedef struct SunRay {
    Vec2 crossing, tilt;
    float flux;
} SunRay;

typedef struct Bake {
    SeaSun *sun;
    const HeightField *field;
    const SunRay *rays;
} Bake;

// The flux is weighted by Fresnel and by the facet's area toward the sun.
static SunRay refract_ray(const SeaSun *sun, const HeightField *field, float eta, float x, float z) {
    Vec3 normal = height_field_normal(field, x, z);
    float height = height_field_height(field, x, z);
    float cosine = vec3_dot(normal, sun->air_direction);
    Vec3 down;
    if (cosine <= 0 || !refract(sun->air_direction, normal, eta, &down) || down[1] > -0.1f) {
        return (SunRay){0};
    }
    float flat_cosine = sun->air_direction[1];
    float flat_flux = flat_cosine * (1 - fresnel_dielectric(flat_cosine, eta));
    Vec3 lean = down / down[1];
    Vec3 tilt = lean - sun->direction / sun->direction[1];
    return (SunRay){
        .crossing = {(x - lean[0] * height) / field->tile, (z - lean[2] * height) / field->tile},
        .tilt = {tilt[0], tilt[2]},
        .flux = cosine / normal[1] * (1 - fresnel_dielectric(cosine, eta)) / flat_flux,
    };
}

// A low sun does not reach every facet that faces it. Scaling by the fraction that it does reach keeps the sum right.
static const SunRay *refract_lattice(const SeaSun *sun, const HeightField *field, float eta, Arena *arena) {
    SunRay *rays = ARENA_ARRAY(arena, SunRay, (size_t)LATTICE * LATTICE);
    float *facing = ARENA_ARRAY(arena, float, LATTICE);
    float spacing = field->tile / LATTICE;
#pragma omp parallel for
    for (int z = 0; z < LATTICE; z++) {
        for (int x = 0; x < LATTICE; x++) {
            Vec3 normal = height_field_normal(field, (float)x * spacing, (float)z * spacing);
            facing[z] += maxf(vec3_dot(normal, sun->air_direction), 0) / normal[1];
            rays[z * LATTICE + x] = refract_ray(sun, field, eta, (float)x * spacing, (float)z * spacing);
        }
    }
    float total = 0;
    for (int z = 0; z < LATTICE; z++) {
        total += facing[z];
    }
    float reached = minf(sun->air_direction[1] * LATTICE * LATTICE / total, 1);
    for (int i = 0; i < LATTICE * LATTICE; i++) {
        rays[i].flux *= reached;
    }
    return rays;
}

// The depth at which the waves focus: 1 / ((1 - 1 / eta) rms curvature).
static float focal_depth(const HeightField *field, float eta) {
    int size = field->size;
    double sum = 0;
    for (int z = 0; z < size; z++) {
        for (int x = 0; x < size; x++) {
            Vec2 here = field->slopes[z * size + x];
            sum += square(field->slopes[z * size + (x + 1) % size].x - here.x +
                          field->slopes[(z + 1) % size * size + x].y - here.y);
        }
    }
    float curvature = (float)sqrt(sum) / field->tile;
    return 1 / maxf(fabsf(1 - 1 / eta) * curvature, 1e-3f / field->tile);
}

static float slice_depth(const SeaSun *sun, int slice) {
    return sun->half_depth * (float)slice / (float)(SEA_SLICES - slice);
}

// The sun's disc blurs the light by this standard deviation, in tiles.
static float slice_blur(const SeaSun *sun, const HeightField *field, int slice) {
    return 0.5f * maxf(sun->radius, REAL_SUN_RADIUS) * slice_depth(sun, slice) / (sun->direction[1] * field->tile);
}

static Vec3 spline_weights(float offset) {
    return vec3(0.5f * square(0.5f - offset), 0.75f - square(offset), 0.5f * square(0.5f + offset));
}

// Quadratic splines hide the lattice, where bilinear weights would show it as moire.
static ALWAYS_INLINE void splat_point(Vec3 at, Vec3 value, int size, Vec3 *sums) {
    Vec3 nearest = vec3_floor(at + 0.5f);
    Int4 cell = __builtin_convertvector(nearest, Int4);
    Vec3 across = spline_weights(at[0] - nearest[0]);
    Vec3 along = spline_weights(at[1] - nearest[1]);
#pragma GCC unroll 3
    for (int j = 0; j < 3; j++) {
        Vec3 *row = sums + (size_t)((cell[1] + j - 1) & (size - 1)) * size;
        row[(cell[0] - 1) & (size - 1)] += value * along[j] * across[0];
        row[cell[0] & (size - 1)] += value * along[j] * across[1];
        row[(cell[0] + 1) & (size - 1)] += value * along[j] * across[2];
    }
}

// In tiles.
static ALWAYS_INLINE Vec3 landing(const SunRay *ray, float depth_tiles) {
    return vec3(ray->crossing.x - ray->tilt.x * depth_tiles, ray->crossing.y - ray->tilt.y * depth_tiles, 0);
}

// From where one ray lands to where its neighbour does, in texels.
static ALWAYS_INLINE Vec3 gap_to(const SunRay *neighbour, Vec3 at, float depth_tiles, int size) {
    Vec3 gap = landing(neighbour, depth_tiles) - at;
    return neighbour->flux > 0 ? (gap - vec3_floor(gap + 0.5f)) * (float)size : vec3_splat(0);
}

// Where the waves spread the rays more than `widest_gap` texels apart, they would show as ribs. So each is divided.
static void splat_rays(const Bake *bake, float depth_tiles, int size, float widest_gap, Vec3 *sums) {
    int stride = size > SEA_COARSE_SIZE ? 1 : 2;
    float fraction = square((float)(size * stride) / LATTICE);
    memset(sums, 0, sizeof(Vec3) * size * size);
    for (int z = 0; z < LATTICE; z += stride) {
        for (int x = 0; x < LATTICE; x += stride) {
            const SunRay *ray = &bake->rays[z * LATTICE + x];
            Vec3 at = landing(ray, depth_tiles);
            Vec3 across = gap_to(&bake->rays[z * LATTICE + (x + stride) % LATTICE], at, depth_tiles, size);
            Vec3 along = gap_to(&bake->rays[(z + stride) % LATTICE * LATTICE + x], at, depth_tiles, size);
            int columns = MIN(1 + (int)(vec3_length(across) / widest_gap), MOST_DIVISIONS);
            int rows = MIN(1 + (int)(vec3_length(along) / widest_gap), MOST_DIVISIONS);
            Vec3 value = vec3(1, ray->tilt.x, ray->tilt.y) * (ray->flux * fraction / (float)(columns * rows));
            Vec3 first = at * (float)size - 0.5f * (across + along);
            across /= (float)columns;
            along /= (float)rows;
            for (int row = 0; row < rows; row++) {
                for (int column = 0; column < columns; column++) {
                    splat_point(first + across * ((float)column + 0.5f) + along * ((float)row + 0.5f), value, size,
                                sums);
                }
            }
        }
    }
}

// A Gaussian along the axis whose step is (`step_x`, `step_z`).
static void blur_axis(const Vec3 *from, Vec3 *to, int size, float sigma, int step_x, int step_z) {
    int reach = MIN((int)(2.5f * sigma) + 1, WIDEST_BLUR);
    float weights[2 * WIDEST_BLUR + 1];
    float total = 0;
    for (int i = -reach; i <= reach; i++) {
        total += weights[i + reach] = expf(-0.5f * square((float)i / sigma));
    }
    for (int z = 0; z < size; z++) {
        Vec3 *row = to + (size_t)z * size;
        memset(row, 0, sizeof(Vec3) * size);
        for (int i = -reach; i <= reach; i++) {
            const Vec3 *source = from + (size_t)((z + i * step_z) & (size - 1)) * size;
            float weight = weights[i + reach] / total;
            for (int x = 0; x < size; x++) {
                row[x] += source[(x + i * step_x) & (size - 1)] * weight;
            }
        }
    }
}

static void store_texels(const Vec3 *sums, const SeaSlice *slice) {
    for (int i = 0; i < slice->size * slice->size; i++) {
        Vec3 tilt = vec3_floor(vec3_clamp(sums[i] / (maxf(sums[i][0], 1e-6f) * SEA_TILT_STEP), -127, 127) + 0.5f);
        slice->texels[i] = (int)minf(sums[i][0] / SEA_FLUX_STEP + 0.5f, UINT16_MAX) | ((int)tilt[1] & 0xff) << 16 |
                           (int)tilt[2] * (1 << 24);
    }
}

// What a texel cannot hold is carried to the next, so that the sum stays right.
static void store_coarse(const Vec3 *sums, int size, uint8_t *coarse) {
    int block = size / SEA_COARSE_SIZE;
    float carried = 0;
    for (int i = 0; i < SEA_COARSE_SIZE * SEA_COARSE_SIZE; i++) {
        const Vec3 *corner = sums + (size_t)(i / SEA_COARSE_SIZE * size + i % SEA_COARSE_SIZE) * block;
        for (int j = 0; j < block * block; j++) {
            carried += corner[j / block * size + j % block][0] / (SEA_COARSE_STEP * (float)(block * block));
        }
        coarse[i] = (uint8_t)clampf(carried + 0.5f, 0, UINT8_MAX);
        carried -= (float)coarse[i];
    }
}

static void bake_slice(const Bake *bake, int index, Vec3 *sums, Vec3 *spare) {
    const SeaSlice *slice = &bake->sun->slices[index];
    float blur = slice_blur(bake->sun, bake->field, index) * (float)slice->size;
    splat_rays(bake, slice_depth(bake->sun, index) / bake->field->tile, slice->size, 2 * maxf(blur, 0.75f), sums);
    const float filters_variance = 0.25f + 1.0f / 6; // the splat and the bilinear look-up already blur this much
    float sigma = safe_sqrt(square(blur) - filters_variance);
    if (sigma > 0.4f) {
        blur_axis(sums, spare, slice->size, sigma, 1, 0);
        blur_axis(spare, sums, slice->size, sigma, 0, 1);
    }
    store_texels(sums, slice);
    store_coarse(sums, slice->size, bake->sun->coarse + (size_t)index * SEA_COARSE_SIZE * SEA_COARSE_SIZE);
}

// Fine only where the light has fine lines: not before the waves begin to focus, nor once the sun's disc has blurred
// them.
static int slice_size(const SeaSun *sun, const HeightField *field, int slice) {
    float blur = slice_blur(sun, field, slice);
    if (blur * LATTICE > 2.6f) {
        return SEA_COARSE_SIZE;
    }
    return blur * LATTICE > 1.3f || slice < SEA_SLICES / 6 ? LATTICE / 2 : LATTICE;
}

void sea_bake(SeaSun *sun, const HeightField *field, float eta, Arena *arena) {
    sun->half_depth = 2 * focal_depth(field, eta);
    sun->coarse = ARENA_ARRAY(arena, uint8_t, (size_t)SEA_SLICES * SEA_COARSE_SIZE * SEA_COARSE_SIZE);
    for (int i = 0; i < SEA_SLICES; i++) {
        int size = slice_size(sun, field, i);
        sun->slices[i] = (SeaSlice){ARENA_ARRAY(arena, SeaTexel, (size_t)size * size), size};
    }
    Arena *scratch = arena_create(arena);
    Bake bake = {sun, field, refract_lattice(sun, field, eta, scratch)};
    int bakers = MIN(omp_get_max_threads(), MOST_BAKERS);
    size_t area = (size_t)LATTICE * LATTICE;
    Vec3 *buffers = ARENA_ARRAY(scratch, Vec3, 2 * area * bakers);
    int taken = 0;
    // The other threads stand by: a smaller team would make OpenMP end them, and start them again unchecked.
#pragma omp parallel
    for (int i; omp_get_thread_num() < bakers && (i = __atomic_fetch_add(&taken, 1, __ATOMIC_RELAXED)) < SEA_SLICES;) {
        Vec3 *mine = buffers + 2 * area * omp_get_thread_num();
        bake_slice(&bake, i, mine, mine + area);
    }
    arena_destroy(scratch);
}
