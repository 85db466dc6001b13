// Refracts the sun's rays through the waves, and bins them at one depth.
#include "lights/sea_tables.h"
#include "math/fresnel.h"

enum { WIDEST_BLUR = 24, MOST_DIVISIONS = 3 };

// The flux is weighted by Fresnel and by the facet's area toward the sun.
float sea_refract_row(const SeaSun *sun, const HeightField *field, float eta, const SunRays *rays, int z) {
    Float flat_cosine = splat(sun->air_direction[1]);
    Float flat_flux = flat_cosine * (1 - fresnel_dielectric(flat_cosine, splat(eta)));
    Vec3 flat_lean = sun->direction / sun->direction[1];
    float spacing = field->tile / (float)rays->side;
    Float facing = splat(0);
    for (int first = 0; first <= rays->side; first += LANES) {
        Float across = to_float(lane_numbers() + first) * spacing, along = splat((float)z * spacing);
        Float3 normal = height_field_normal(field, across, along);
        Float height = height_field_height(field, across, along);
        Float cosine = vmax(dot3(normal, sun->air_direction), 0);
        Float3 down;
        Mask enters = refract(splat3(sun->air_direction), normal, splat(eta), &down) & (cosine > 0);
        enters &= vy(down) <= -0.1f;
        Float3 lean = select3(enters, mul3(down, 1 / vy(down)), flat_lean);
        size_t at = z * sun_rays_stride(rays) + first;
        vstore(rays->crossing[0] + at, (across - vx(lean) * height) / field->tile);
        vstore(rays->crossing[1] + at, (along - vz(lean) * height) / field->tile);
        vstore(rays->tilt[0] + at, vx(lean) - flat_lean[0]);
        vstore(rays->tilt[1] + at, vz(lean) - flat_lean[2]);
        vstore(rays->flux + at,
               vselect(enters, cosine / vy(normal) * (1 - fresnel_dielectric(cosine, splat(eta))) / flat_flux, 0));
        facing += first < rays->side ? cosine / vy(normal) : splat(0);
    }
    float total = 0;
    for (int i = 0; i < LANES; i++) {
        total += LANE(facing, i);
    }
    return total;
}

static ALWAYS_INLINE Float3 spline_weights(Float offset) {
    return float3(0.5f * vsquare(0.5f - offset), 0.75f - vsquare(offset), 0.5f * vsquare(0.5f + offset));
}

// `at` is in texels. Quadratic splines hide the lattice, where bilinear weights would show it as moire.
static ALWAYS_INLINE void splat_points(Float2 at, const Unpacked *values, Mask active, int size, Vec4 *sums) {
    Float column = vfloor(at.x + 0.5f), row = vfloor(at.y + 0.5f);
    Int corner = (to_int(row) & (size - 1)) * (size + 2) + (to_int(column) & (size - 1));
    Unpacked across, along;
    unpack3(spline_weights(at.x - column), &across);
    unpack3(spline_weights(at.y - row), &along);
    FOR_LANES (i, active) {
        Vec4 *texels = sums + LANE(corner, i);
        Vec4 value = values->lanes[i], weights = across.lanes[i], fractions = along.lanes[i];
        Vec4 left = value * weights[0], middle = value * weights[1], right = value * weights[2];
#pragma GCC unroll 3
        for (int j = 0; j < 3; j++, texels += size + 2) {
            texels[0] += left * fractions[j];
            texels[1] += middle * fractions[j];
            texels[2] += right * fractions[j];
        }
    }
}

// In tiles.
static ALWAYS_INLINE Float2 landing(const SunRays *rays, size_t at, float depth) {
    return (Float2){vload(rays->crossing[0] + at) - vload(rays->tilt[0] + at) * depth,
                    vload(rays->crossing[1] + at) - vload(rays->tilt[1] + at) * depth};
}

// From where rays land to where their neighbours do, in texels.
static ALWAYS_INLINE Float2 gap_to(const SunRays *rays, size_t neighbours, Float2 from, const SeaTable *table) {
    Float2 to = landing(rays, neighbours, table->depth);
    Float scale = vselect(vload(rays->flux + neighbours) > 0, (float)table->size, 0);
    return (Float2){(vfract(to.x - from.x + 0.5f) - 0.5f) * scale, (vfract(to.y - from.y + 0.5f) - 0.5f) * scale};
}

static ALWAYS_INLINE Float divisions(Float2 gap, float widest) {
    return vmin(1 + vfloor(vsqrt(vsquare(gap.x) + vsquare(gap.y)) * (1 / widest)), (float)MOST_DIVISIONS);
}

// Where the waves spread the rays far apart, they would show as ribs. So each is divided.
static void splat_row(const SunRays *rays, const SeaTable *table, int z, Vec4 *sums) {
    float size = (float)table->size;
    float widest_gap = 2 * maxf(table->blur * size, 0.75f);
    size_t row = z * sun_rays_stride(rays), next_row = (z + 1) % rays->side * sun_rays_stride(rays);
    for (int x = 0; x < rays->side; x += LANES) {
        Float2 at = landing(rays, row + x, table->depth);
        Float2 across = gap_to(rays, row + x + 1, at, table);
        Float2 along = gap_to(rays, next_row + x, at, table);
        Float columns = divisions(across, widest_gap), rows = divisions(along, widest_gap);
        Float flux = vload(rays->flux + row + x) * (rays->scale * square(size / (float)rays->side)) / (columns * rows);
        Unpacked values;
        Float tilt_x = vload(rays->tilt[0] + row + x), tilt_z = vload(rays->tilt[1] + row + x);
        unpack4((Float4){flux, flux * tilt_x, flux * tilt_z, flux * (vsquare(tilt_x) + vsquare(tilt_z))}, &values);
        at = (Float2){vfract(at.x) * size, vfract(at.y) * size};
        for (int j = 0; vany(rows > (float)j); j++) {
            Float down = ((float)j + 0.5f) / rows - 0.5f;
            for (int i = 0; vany((rows > (float)j) & (columns > (float)i)); i++) {
                Float right = ((float)i + 0.5f) / columns - 0.5f;
                splat_points(
                    (Float2){at.x + across.x * right + along.x * down, at.y + across.y * right + along.y * down},
                    &values, (rows > (float)j) & (columns > (float)i), table->size, sums);
            }
        }
    }
}

// Adds what fell on the border to the other side of the tile.
static void wrap_border(Vec4 *sums, size_t size) {
    size_t stride = size + 2;
    for (size_t x = 0; x < stride; x++) {
        sums[size * stride + x] += sums[x];
        sums[stride + x] += sums[(size + 1) * stride + x];
    }
    for (Vec4 *row = sums + stride; row <= sums + size * stride; row += stride) {
        row[size] += row[0];
        row[1] += row[size + 1];
    }
}

typedef struct Blur {
    int reach;
    float weights[2 * WIDEST_BLUR + 1];
} Blur;

static Blur blur_for(const SeaTable *table) {
    const float filters_variance = 0.25f + 1.0f / 6; // the splat and the bilinear look-up already blur this much
    float sigma = safe_sqrt(square(table->blur * (float)table->size) - filters_variance);
    if (sigma <= 0.4f) {
        return (Blur){0, {1}};
    }
    Blur blur = {(int)minf(2.5f * sigma + 1, WIDEST_BLUR)};
    float total = 0;
    for (int i = 0; i <= 2 * blur.reach; i++) {
        total += blur.weights[i] = expf(-0.5f * square((float)(i - blur.reach) / sigma));
    }
    for (int i = 0; i <= 2 * blur.reach; i++) {
        blur.weights[i] /= total;
    }
    return blur;
}

static void add_weighted(Vec4 *to, const Vec4 *from, float weight, int count) {
    for (int i = 0; i < 4 * count; i += LANES) {
        vstore((float *)to + i, vload((float *)to + i) + vload((const float *)from + i) * weight);
    }
}

// Sets `result` to row `z` of the sums, blurred along both axes.
static void blur_row(const Blur *blur, const Vec4 *sums, int size, int z, Vec4 *result) {
    Vec4 line[SEA_LATTICE + 2 * WIDEST_BLUR];
    int reach = blur->reach;
    memset(line + reach, 0, size * sizeof *line);
    for (int i = 0; i <= 2 * reach; i++) {
        add_weighted(line + reach, sums + (size_t)(((z + i - reach) & (size - 1)) + 1) * (size + 2) + 1,
                     blur->weights[i], size);
    }
    memcpy(line, line + size, reach * sizeof *line);
    memcpy(line + reach + size, line + reach, reach * sizeof *line);
    memset(result, 0, size * sizeof *result);
    for (int i = 0; i <= 2 * reach; i++) {
        add_weighted(result, line + i, blur->weights[i], size);
    }
}

static ALWAYS_INLINE Bits tilt_bits(Float tilt) {
    const float most = (1 << (SEA_TILT_BITS - 1)) - 1;
    return (Bits)to_int(vfloor(vclamp(tilt / SEA_TILT_STEP, -most, most) + 0.5f)) & ((1U << SEA_TILT_BITS) - 1);
}

static void store_texels(const Vec4 *sums, int count, SeaTexel *texels) {
    for (int x = 0; x < count; x += LANES) {
        Float4 sum = GATHER4(i, sums + x + i);
        Float scale = 1 / vmax(vx(sum), 1e-6f), tilt_x = vy(sum) * scale, tilt_z = vz(sum) * scale;
        Float spread = vsqrt(vmax(vw(sum) * scale - vsquare(tilt_x) - vsquare(tilt_z), 0));
        Bits texel = (Bits)to_index(vx(sum) / SEA_FLUX_STEP + 0.5f, SEA_MOST_FLUX) |
                     (Bits)to_index(spread / SEA_SPREAD_STEP + 0.5f, SEA_MOST_SPREAD) << (int)SEA_SPREAD_SHIFT |
                     tilt_bits(tilt_x) << (int)SEA_TILT_SHIFT | tilt_bits(tilt_z) << (SEA_TILT_SHIFT + SEA_TILT_BITS);
        memcpy(texels + x, &texel, sizeof texel);
    }
}

void sea_bake(const SunRays *rays, const SeaTable *table, Vec4 *sums) {
    int size = table->size;
    memset(sums, 0, sizeof *sums * (size + 2) * (size + 2));
    for (int z = 0; z < rays->side; z++) {
        splat_row(rays, table, z, sums);
    }
    wrap_border(sums, size);
    Blur blur = blur_for(table);
    for (int z = 0; z < size; z++) {
        Vec4 blurred[SEA_LATTICE];
        blur_row(&blur, sums, size, z, blurred);
        store_texels(blurred, size, table->texels + (size_t)z * size);
    }
}
