// The two tabulated materials, with tables that are written here from lobes in closed form.
#include "fixture.h"

#include "materials/tabulated/warp.h"
#include "math/random.h"
#include "math/warp.h"

MATERIAL_SUITE(tables);

static ARRAY(uint8_t) file;

static void put(const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ARRAY_PUSH(workspace.arena, &file, ((const uint8_t *)data)[i]);
    }
}
#define PUT(Type, ...) put((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

// `lobe` includes the cosine.
static void expect_lobe(const Material *material, float (*lobe)(Vec3 view, Vec3 direction)) {
    enum { PAIRS = 300 };
    float squares = 0;
    Rng rng = rng_seeded(1, 0);
    for (int i = 0; i < PAIRS; i++) {
        Vec3 view = warp_direction(lerp(0.3f, 1, rng_float(&rng)), rng_float(&rng));
        Vec3 direction = warp_direction(lerp(0.3f, 1, rng_float(&rng)), rng_float(&rng));
        Bsdf bsdf;
        shade_flat(material, view, &bsdf);
        squares += square(vec3_largest(vec3_abs(bsdf_eval(&bsdf, direction).value / lobe(view, direction) - 1)));
    }
    cr_expect_lt(sqrtf(squares / PAIRS), 0.015f, "the rms error is %g", sqrtf(squares / PAIRS));
    MaterialReport report = {0};
    material_check(material, true, "a table", workspace.arena, &report);
    expect_passed(&report, "it");
}

static float forward_lobe(Vec3 view, Vec3 direction) {
    return 0.2f * (1 - 0.8f * (view[0] * direction[0] + view[1] * direction[1])) * direction[2];
}

Test(tables, a_fourier_table_gives_the_lobe_that_it_holds) {
    enum { NODES = 32, CELLS = NODES * NODES };
    float nodes[NODES];
    for (int i = 0; i < NODES; i++) {
        nodes[i] = -cosf(PI * (float)i / (NODES - 1));
    }
    put("SCATFUN\1", 8);
    PUT(uint32_t, 1, NODES, 2 * CELLS, 2, 1, 1, 0, 0, 0);
    PUT(float, 1, 0, 0, 0, 0);
    put(nodes, sizeof nodes);
    put((float[CELLS]){0}, CELLS * sizeof(float));
    for (uint32_t i = 0; i < CELLS; i++) {
        PUT(uint32_t, 2 * i, 2);
    }
    for (int i = 0; i < CELLS; i++) {
        float view = nodes[i / NODES], light = nodes[i % NODES], mean = view * light < 0 ? 0.2f * fabsf(light) : 0;
        PUT(float, mean, mean * 0.8f * sqrtf((1 - view * view) * (1 - light * light)));
    }
    workspace_write_bytes("lobe.bsdf", file.items, file.count);
    expect_lobe(make_material("fourier", "\"string bsdffile\" \"lobe.bsdf\""), forward_lobe);
}

enum { SIDE = 48, AREA = SIDE * SIDE, VIEWS = 24, BANDS = 2 };
static const float ALPHA = 0.4f, REFLECTANCE = 0.8f;

static float ggx_density(float cosine) {
    return square(ALPHA) / (PI * square(1 + (square(ALPHA) - 1) * square(cosine)));
}

static float ggx_reach(float cosine) {
    return sqrtf(lerp(square(ALPHA), 1, square(cosine)));
}

static float ggx_lobe(Vec3 view, Vec3 direction) {
    float masking = ggx_reach(view[2]) * direction[2] + ggx_reach(direction[2]) * view[2];
    return direction[2] > 0
               ? REFLECTANCE * ggx_density(vec3_normalize(view + direction)[2]) * direction[2] / (2 * masking)
               : 0;
}

static Vec2 grid_point(int i) {
    int row = i % AREA / SIDE;
    return (Vec2){(float)(i % SIDE) / (SIDE - 1), (float)row / (SIDE - 1)};
}

static Vec3 normal_at(Vec2 point) {
    return warp_direction(cosf(0.5f * PI * square(point.x)), point.y - 0.5f);
}

typedef struct Field {
    const char *name;
    const void *values;
    uint64_t sizes[6]; // ends with 0
    bool is_bytes;
} Field;

static void write_tensors(const char *name, const Field *fields, uint32_t count) {
    enum { DATA_AT = 1024 };
    put("tensor_file\0\1\0", 14);
    PUT(uint32_t, count);
    size_t ends[16] = {DATA_AT};
    for (uint32_t i = 0; i < count; i++) {
        uint16_t axes = 0;
        size_t size = fields[i].is_bytes ? 1 : sizeof(float);
        while (fields[i].sizes[axes]) {
            size *= fields[i].sizes[axes++];
        }
        PUT(uint16_t, strlen(fields[i].name));
        put(fields[i].name, strlen(fields[i].name));
        PUT(uint16_t, axes);
        PUT(uint8_t, fields[i].is_bytes ? 1 : 10);
        PUT(uint64_t, ends[i]);
        put(fields[i].sizes, axes * sizeof(uint64_t));
        ends[i + 1] = ends[i] + size;
    }
    put((uint8_t[DATA_AT]){0}, DATA_AT - file.count);
    for (uint32_t i = 0; i < count; i++) {
        put(fields[i].values, ends[i + 1] - ends[i]);
    }
    workspace_write_bytes(name, file.items, file.count);
}

// As Dupuy and Jakob (2018) lay it out: the reflectance is stored against the numbers that draw a visible normal.
Test(tables, a_measured_table_gives_the_lobe_that_it_was_made_from) {
    static float angles[VIEWS], normals[AREA], areas[AREA], visible[VIEWS * AREA], even[VIEWS * AREA],
        spectra[VIEWS][BANDS][AREA];
    for (int i = 0; i < VIEWS * AREA; i++) {
        int row = i / AREA;
        angles[row] = 0.499f * PI * (float)row / (VIEWS - 1);
        Vec3 normal = normal_at(grid_point(i)), view = warp_direction(cosf(angles[row]), 0);
        normals[i % AREA] = ggx_density(normal[2]);
        areas[i % AREA] = 0.5f * (normal[2] + ggx_reach(normal[2]));
        visible[i] =
            normals[i % AREA] * maxf(vec3_dot(normal, view), 0) * grid_point(i).x * safe_sqrt(1 - square(normal[2]));
        even[i] = 1;
    }
    Sheets warp = {SIDE, SIDE, visible};
    sheets_make_warp(&warp, VIEWS, workspace.arena);
    for (int i = 0; i < VIEWS * AREA; i++) {
        Vec2 point = {clampf(grid_point(i).x, 1e-4f, 0.9999f), clampf(grid_point(i).y, 1e-4f, 0.9999f)};
        Vec3 normal = normal_at(warp_forward(&warp, &(Blend){{i / AREA}, {1}}, point));
        Vec3 view = warp_direction(cosf(angles[i / AREA]), 0);
        spectra[i / AREA][0][i % AREA] = spectra[i / AREA][1][i % AREA] =
            ggx_lobe(view, vec3_reflect(view, normal)) * 2 * (view[2] + ggx_reach(view[2])) / ggx_density(normal[2]);
    }
    const Field fields[] = {
        {"description", "GGX", {3}, true},
        {"jacobian", "\1", {1}, true},
        {"phi_i", (float[]){0}, {1}},
        {"theta_i", angles, {VIEWS}},
        {"wavelengths", (float[]){360, 830}, {BANDS}},
        {"ndf", normals, {SIDE, SIDE}},
        {"sigma", areas, {SIDE, SIDE}},
        {"vndf", visible, {1, VIEWS, SIDE, SIDE}},
        {"luminance", even, {1, VIEWS, SIDE, SIDE}},
        {"spectra", spectra, {1, VIEWS, BANDS, SIDE, SIDE}},
    };
    write_tensors("lobe.bsdf", fields, COUNT_OF(fields));
    expect_lobe(make_material("measured", "\"string filename\" \"lobe.bsdf\""), ggx_lobe);
}
