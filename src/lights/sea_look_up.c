// Reads the tables of sunlight under the waves.
#include "lights/sea.h"
#include "lights/sea_tables.h"
#include "math/fresnel.h"
#include "math/warp.h"

Float3 sea_clear_fraction(const SeaLight *sea, Float3 entry, Float time, Float u, Mask active) {
    const Geometry *ocean = sea->geometry;
    const Appearance *appearance = appearance_of(ocean);
    Float3 point = move_point(&ocean->to_shape, entry);
    Hit hit = {
        .u = vx(point), .v = vz(point), .geometry = bsplat((uint32_t)(ocean - sea->aggregate.objects[0].geometries))};
    Surface surface;
    aggregate_surface_detail(&sea->aggregate, &hit, splat3(-sea->up), time, &surface);
    surface.view = facing3(surface.normal, splat3(sea->up));
    Float3 clear = ZERO3;
    MaterialChoice choice;
    material_choice_start(appearance->material, u, active, &choice);
    for (const Material *material; (material = material_choose(&choice, &surface));) {
        if ((material->lobes & LOBE_SPECULAR) && (material->lobes & LOBE_TRANSMIT)) {
            Bsdf bsdf;
            bsdf.prepared = NULL;
            material_shade(material, &surface, choice.lanes, &bsdf);
            clear = add3(clear, bsdf_specular(&bsdf).transmitted.weight);
        }
    }
    Float solid =
        appearance->alpha ? vsaturate(mean3(shader_eval_where(active, appearance->alpha, &surface))) : splat(1);
    return mul3(clear, solid / (1 - fresnel_dielectric(splat(1), splat(appearance->material->eta))));
}

// Where the flat sea's ray through `point` meets y = 0, in tiles.
static ALWAYS_INLINE Float2 on_tile(const SeaLight *sea, const SeaSun *sun, Float3 point) {
    Vec3 lean = sun->direction / sun->direction[1];
    float scale = 1 / sea->geometry->field->tile;
    return (Float2){(vx(point) - lean[0] * vy(point)) * scale, (vz(point) - lean[2] * vy(point)) * scale};
}

static ALWAYS_INLINE Float slice_position(const SeaSun *sun, Float height) {
    Float depth = vmax(-height, 0);
    return vmin((float)SEA_SLICES * depth / (depth + sun->half_depth), (float)(SEA_SLICES - 1));
}

// Flux, and flux times each tilt.
static ALWAYS_INLINE Float3 texel_sums(const SeaTexel *const texels[LANES], Int index) {
    Int texel = GATHER(Int, i, texels[i][LANE(index, i)]);
    Float flux = to_float(texel & (int)SEA_MOST_FLUX);
    const int top = SEA_TILT_SHIFT + SEA_TILT_BITS;
    return float3(flux, flux * to_float((Int)((Bits)texel << (int)SEA_TILT_BITS) >> top),
                  flux * to_float(texel >> top));
}

static Float3 table_sums(const SeaTable *tables, Int table, Float2 within_tile) {
    const SeaTexel *const texels[LANES] = {LANE_LIST(i, tables[LANE(table, i)].texels)};
    Int size = GATHER(Int, i, tables[LANE(table, i)].size);
    Float across = within_tile.x * to_float(size), down = within_tile.y * to_float(size);
    Int column = to_int(across), row = to_int(down);
    Int left = column & (size - 1), right = (column + 1) & (size - 1);
    Int near = (row & (size - 1)) * size, far = ((row + 1) & (size - 1)) * size;
    Float fraction = across - to_float(column);
    Float3 first = lerp3(texel_sums(texels, near + left), texel_sums(texels, near + right), fraction);
    Float3 second = lerp3(texel_sums(texels, far + left), texel_sums(texels, far + right), fraction);
    return lerp3(first, second, down - to_float(row));
}

// That of the nearest texel of the coarse table, which is fine enough for the width of a penumbra.
static Float spread_at(const SeaSun *sun, Float2 tiles, Float height) {
    Int slice = to_index(slice_position(sun, height) + 0.5f, SEA_SLICES - 1);
    Int column = to_int(vsaturate(vfract(tiles.x)) * (float)SEA_COARSE_SIZE + 0.5f) & (SEA_COARSE_SIZE - 1);
    Int row = to_int(vsaturate(vfract(tiles.y)) * (float)SEA_COARSE_SIZE + 0.5f) & (SEA_COARSE_SIZE - 1);
    Int index = row * (int)SEA_COARSE_SIZE + column;
    Int texel = GATHER(Int, i, sun->bakery->tables[LANE(slice, i)].texels[LANE(index, i)]);
    return to_float(texel >> (int)SEA_SPREAD_SHIFT & (int)SEA_MOST_SPREAD) * SEA_SPREAD_STEP;
}

// The way through the water ends at the waves' own height, since under a crest more light is lost.
static RefractedSample sample_along(const SeaLight *sea, const SeaSun *sun, Float3 point, Float3 direction,
                                    Float3 flux) {
    const Transform *to_world = &sea->geometry->to_object;
    Float secant = 1 / vy(direction);
    Float3 entry = madd3(direction, -vy(point) * secant, point);
    Float depth = height_field_height(sea->geometry->field, vx(entry), vz(entry)) - vy(point);
    return (RefractedSample){
        .direction = mul3(move_vector(to_world, direction), 1 / sea->unit),
        .distance = vmax(depth, 0) * secant * sea->unit,
        .irradiance = mul3(sun->flux, mul3(flux, secant)),
        .air_direction = transform_vector(to_world, sun->air_direction) * (1 / sea->unit),
        .water = sea->water,
        .air = sea->air,
    };
}

// Of the two slices from `above` on, the first table that rays so wide need.
static Int choose_table(const SeaLight *sea, const SeaSun *sun, Int above, Float footprint, Mask active) {
    Mask is_fine = active & (footprint < sea->unit * sea->geometry->field->tile / SEA_COARSE_SIZE);
    uint64_t missing = 0;
    FOR_LANES (i, is_fine) {
        const SeaTable *fine = &sun->bakery->tables[SEA_SLICES + LANE(above, i)];
        missing |= (uint64_t)(fine[0].state == TABLE_READY && fine[1].state == TABLE_READY ? 0 : 3) << LANE(above, i);
    }
    if (missing) {
        sea_tables_need(sun->bakery, missing);
    }
    return above + iselect(is_fine, SEA_SLICES, 0);
}

// The flux, and the flux times each tilt, in the table's units.
static ALWAYS_INLINE Float3 sums_at(const SeaLight *sea, const SeaSun *sun, Float2 tiles, Float height, Float footprint,
                                    Mask active) {
    Float2 within = {vsaturate(vfract(tiles.x)), vsaturate(vfract(tiles.y))};
    Float slice = slice_position(sun, height);
    Int above = to_index(slice, SEA_SLICES - 2);
    Int table = choose_table(sea, sun, above, footprint, active);
    const SeaTable *tables = sun->bakery->tables;
    return lerp3(table_sums(tables, table, within), table_sums(tables, table + 1, within), slice - to_float(above));
}

// Another index moves the flat sea's ray, and the pattern with it. It also scales the turn that each facet gives, which
// is the same as scaling the depth.
static Float3 dispersed_sums(const SeaLight *sea, const SeaSun *sun, Float3 point, Float shift, Float footprint,
                             Mask active) {
    Float eta = sea->eta + sea->dispersion * shift;
    Float reach = -vy(point) / vsqrt(vmax(eta * eta - 1 + square(sun->air_direction[1]), 1e-4f));
    float scale = 1 / sea->geometry->field->tile;
    Float2 tiles = {(vx(point) + sun->air_direction[0] * reach) * scale,
                    (vz(point) + sun->air_direction[2] * reach) * scale};
    Float turn = fabsf(sea->eta - 1) > 1e-3f ? (1 - 1 / eta) / (1 - 1 / sea->eta) : splat(1);
    return sums_at(sea, sun, tiles, vy(point) * turn, footprint, active);
}

RefractedSample sea_sample(const SeaLight *sea, int sun_index, Float3 position, Float footprint, Float contrast,
                           Float spectral_shift, Float3 u, Mask active) {
    const SeaSun *sun = &sea->suns[sun_index];
    Float3 point = move_point(&sea->geometry->to_shape, position);
    Float2 disk = warp_disk(vx(u), vy(u));
    Float3 lean = mul3(madd3(float3(disk.x, 0, disk.y), sun->radius, sun->direction), 1 / sun->direction[1]);
    Float3 flux = splat3(1.0f);
    if (sun->coarse && vany(active & (contrast > 0))) {
        Float3 sums;
        if (sea->wavelengths) {
            Float3 shifts =
                select3(spectral_shift != 0, spectral_shift, wavelengths_by_channel(sea->wavelengths, vz(u)));
            Float3 red = dispersed_sums(sea, sun, point, vx(shifts), footprint, active);
            Float3 green = dispersed_sums(sea, sun, point, vy(shifts), footprint, active);
            Float3 blue = dispersed_sums(sea, sun, point, vz(shifts), footprint, active);
            flux = float3(vx(red), vx(green), vx(blue));
            sums = mul3(add3(add3(red, green), blue), 1.0f / 3);
        } else {
            sums = sums_at(sea, sun, on_tile(sea, sun, point), vy(point), footprint, active);
            flux = splat3(vx(sums));
        }
        sums = lerp3(vec3(1 / SEA_FLUX_STEP, 0, 0), sums, contrast);
        flux = lerp3(1.0f, mul3(flux, SEA_FLUX_STEP), contrast);
        lean = madd3(float3(vy(sums), 0, vz(sums)), SEA_TILT_STEP / vmax(vx(sums), 1e-3f), lean);
        // A disc's points lie at an rms distance of its radius over the root of 2.
        float own = sun->radius / sun->direction[1];
        Float wider = vsqrt(square(own) + 2 * vsquare(spread_at(sun, on_tile(sea, sun, point), vy(point)))) - own;
        lean = madd3(float3(disk.x, 0, disk.y), wider, lean);
    }
    return sample_along(sea, sun, point, normalize3(lean), flux);
}

RefractedSample sea_sample_flat(const SeaLight *sea, int sun_index, Float3 position) {
    const SeaSun *sun = &sea->suns[sun_index];
    return sample_along(sea, sun, move_point(&sea->geometry->to_shape, position), splat3(sun->direction), splat3(1.0f));
}

static ALWAYS_INLINE Int coarse_cell(Float tiles) {
    return to_index(vfract(tiles) * (float)SEA_COARSE_SIZE, SEA_COARSE_SIZE - 1);
}

// Taking the nearest texel after a jitter of one texel averages to linear interpolation.
void sea_pattern(const SeaLight *sea, int sun_index, const Ray *ray, const Float *distances, int count, Float3 jitter,
                 Float *pattern) {
    const SeaSun *sun = &sea->suns[sun_index];
    Float3 origin = move_point(&sea->geometry->to_shape, ray->origin);
    Float3 direction = move_vector(&sea->geometry->to_shape, ray->direction);
    Float2 start = on_tile(sea, sun, origin);
    start.x = vfract(start.x) + vx(jitter) / (float)SEA_COARSE_SIZE;
    start.y = vfract(start.y) + vz(jitter) / (float)SEA_COARSE_SIZE;
    Float2 step = on_tile(sea, sun, direction);
    for (int k = 0; k < count; k++) {
        Int slice =
            to_index(slice_position(sun, vy(origin) + vy(direction) * distances[k]) + vy(jitter), SEA_SLICES - 1);
        Int row = slice * (int)SEA_COARSE_SIZE + coarse_cell(start.y + step.y * distances[k]);
        Int index = row * (int)SEA_COARSE_SIZE + coarse_cell(start.x + step.x * distances[k]);
        pattern[k] = sun->coarse ? to_float(GATHER(Int, i, sun->coarse[LANE(index, i)])) * SEA_COARSE_STEP : splat(1);
    }
}
