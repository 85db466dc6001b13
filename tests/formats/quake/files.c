#include "formats/quake/files.h"
#include "math/color.h"
#include "math/sampler.h"

#include <zlib.h>

void put_bytes(Blob *blob, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ARRAY_PUSH(workspace.arena, blob, ((const uint8_t *)bytes)[i]);
    }
}

void put_fill(Blob *blob, uint8_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        put_bytes(blob, &value, 1);
    }
}

void put_integer(Blob *blob, int64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        put_fill(blob, (uint8_t)((uint64_t)value >> 8 * i), 1);
    }
}

void put_ints(Blob *blob, const int64_t *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_integer(blob, values[i], 4);
    }
}

void put_floats(Blob *blob, const float *values, size_t count) {
    put_bytes(blob, values, count * sizeof(float));
}

void put_vector(Blob *blob, Vec3 vector) {
    put_floats(blob, (float[]){vector[0], vector[1], vector[2]}, 3);
}

void put_name(Blob *blob, const char *name, size_t size) {
    put_bytes(blob, name, strlen(name));
    put_fill(blob, 0, size - strlen(name));
}

Blob blob_of_text(const char *text) {
    Blob blob = {0};
    put_bytes(&blob, with_double_quotes(text), strlen(text));
    return blob;
}

const char *save(const char *name, Blob blob) {
    return workspace_write_bytes(name, blob.items, blob.count);
}

Blob make_pak(const Member *members) {
    enum { HEADER_SIZE = 12 };
    Blob data = {0};
    Blob directory = {0};
    for (const Member *member = members; member->name; member++) {
        put_name(&directory, member->name, 56);
        PUT_INTS(&directory, HEADER_SIZE + data.count, member->contents.count);
        put_bytes(&data, member->contents.items, member->contents.count);
    }
    Blob pak = blob_of_text("PACK");
    PUT_INTS(&pak, HEADER_SIZE + data.count, directory.count);
    put_bytes(&pak, data.items, data.count);
    put_bytes(&pak, directory.items, directory.count);
    return pak;
}

// What a ZIP file says of a member both before it and in its directory.
static void put_zip_entry(Blob *blob, const Member *member) {
    const Blob *contents = &member->contents;
    put_integer(blob, 10, 2); // version
    put_fill(blob, 0, 8);     // flags, method and time
    PUT_INTS(blob, crc32(0, contents->items, (uInt)contents->count), contents->count, contents->count,
             strlen(member->name));
}

Blob make_zip(const Member *members) {
    Blob zip = {0};
    Blob directory = {0};
    int count = 0;
    for (const Member *member = members; member->name; member++, count++) {
        put_bytes(&directory, "PK\1\2\12\0", 6);
        put_zip_entry(&directory, member);
        put_fill(&directory, 0, 10);
        PUT_INTS(&directory, zip.count);
        put_bytes(&directory, member->name, strlen(member->name));
        put_bytes(&zip, "PK\3\4", 4);
        put_zip_entry(&zip, member);
        put_bytes(&zip, member->name, strlen(member->name));
        put_bytes(&zip, member->contents.items, member->contents.count);
    }
    size_t start = zip.count;
    put_bytes(&zip, directory.items, directory.count);
    put_bytes(&zip, "PK\5\6", 4);
    PUT_INTS(&zip, 0, count << 16 | count, directory.count, start);
    put_fill(&zip, 0, 2);
    return zip;
}

Blob make_palette(void) {
    static const uint8_t colors[256][3] = {
        [INDEX_GREY] = {60, 60, 60}, [INDEX_RED] = {255, 0, 0},       [INDEX_GREEN] = {0, 255, 0},
        [INDEX_BLUE] = {0, 0, 255},  [INDEX_GLOWING] = {255, 255, 0}, [INDEX_CLEAR] = {255, 0, 255},
    };
    Blob blob = {0};
    put_bytes(&blob, colors, sizeof colors);
    return blob;
}

Blob make_tga(Vec3 color, float alpha_of_left_half) {
    enum { SIDE = 8 };
    Blob tga = {0};
    PUT_INTS(&tga, 2 << 16, 0, 0, SIDE << 16 | SIDE);
    put_bytes(&tga, (uint8_t[]){32, 8}, 2);
    for (int i = 0; i < SIDE * SIDE; i++) {
        Vec4 pixel = 255 * (Vec4){color[2], color[1], color[0], i % SIDE < SIDE / 2 ? alpha_of_left_half : 1};
        put_bytes(&tga, (uint8_t[]){(uint8_t)pixel[0], (uint8_t)pixel[1], (uint8_t)pixel[2], (uint8_t)pixel[3]}, 4);
    }
    return tga;
}

static void put_mdl_pose(Blob *mdl, const char *name, uint8_t x) {
    put_fill(mdl, 0, 8);
    put_name(mdl, name, 16);
    put_bytes(mdl, (uint8_t[]){x, 0, 0, 0, x, 0, 10, 0, x, 10, 0, 0, x, 20, 0, 0}, 16);
}

Blob make_mdl(void) {
    enum { WIDTH = 16, HEIGHT = 4, ON_SEAM = 32 };
    Blob mdl = blob_of_text("IDPO");
    PUT_INTS(&mdl, 6);
    put_vector(&mdl, vec3_splat(1));
    put_fill(&mdl, 0, 28);
    PUT_INTS(&mdl, 2, WIDTH, HEIGHT, 4, 2, 4, 0, 0, 0);
    PUT_INTS(&mdl, 0);
    for (int half = 0; half < 2 * HEIGHT; half++) {
        put_fill(&mdl, half % 2 ? INDEX_GREEN : INDEX_RED, WIDTH / 2);
    }
    PUT_INTS(&mdl, 1, 2);
    put_floats(&mdl, (float[]){0.5f, 1}, 2);
    put_fill(&mdl, INDEX_BLUE, (size_t)WIDTH * HEIGHT);
    put_fill(&mdl, INDEX_GLOWING, (size_t)WIDTH * HEIGHT);
    PUT_INTS(&mdl, ON_SEAM, 2, 1, ON_SEAM, 2, 2, ON_SEAM, 4, 1, 0, 12, 1);
    PUT_INTS(&mdl, 1, 0, 1, 2, 0, 2, 3, 1);
    const char *const names[] = {"run1", "run2", "stand"};
    for (int i = 0; i < 3; i++) {
        PUT_INTS(&mdl, 0);
        put_mdl_pose(&mdl, names[i], (uint8_t)(10 * i));
    }
    PUT_INTS(&mdl, 1, 2, 0, 0);
    put_floats(&mdl, (float[]){1, 2}, 2);
    put_mdl_pose(&mdl, "flame1", 30);
    put_mdl_pose(&mdl, "flame2", 40);
    return mdl;
}

Blob make_md3(const char *shader, int frame_count, const char *tag, float tag_height) {
    enum { HEADER = 108, FRAME = 56, TAG = 112, UNIT = 64, FACING_X = 64 };
    int tags_start = HEADER + frame_count * FRAME;
    int surface_start = tags_start + (tag ? frame_count * TAG : 0);
    int surface_size = HEADER + 12 + 68 + 24 + 24 * frame_count;
    Blob md3 = blob_of_text("IDP3");
    PUT_INTS(&md3, 15);
    put_fill(&md3, 0, 68);
    PUT_INTS(&md3, frame_count, tag != NULL, 1, 0, HEADER, tags_start, surface_start, surface_start + surface_size);
    put_fill(&md3, 0, (size_t)frame_count * FRAME);
    for (int i = 0; tag && i < frame_count; i++) {
        put_name(&md3, tag, 64);
        put_floats(&md3, (float[]){0, 0, tag_height + (float)i, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 12);
    }
    put_bytes(&md3, "IDP3", 4);
    put_name(&md3, "Body_1", 68);
    PUT_INTS(&md3, frame_count, 1, 3, 1, HEADER, HEADER + 12, HEADER + 80, HEADER + 104, surface_size, 0, 1, 2);
    put_name(&md3, shader, 68);
    put_floats(&md3, (float[]){0, 1, 0, 0, 1, 1}, 6);
    for (int i = 0; i < 3 * frame_count; i++) {
        const int values[] = {i / 3 * UNIT, i % 3 == 2 ? 10 * UNIT : 0, i % 3 == 1 ? 10 * UNIT : 0, FACING_X};
        for (int j = 0; j < 4; j++) {
            put_integer(&md3, values[j], 2);
        }
    }
    return md3;
}

const Scene *try_in_game(const char *name, InputOptions options, float time, InputInfo *info) {
    save("game/gfx/palette.lmp", make_palette());
    save("game/textures/grey.tga", make_tga(vec3_splat(0.3f), 1));
    save("game/textures/red.tga", make_tga(vec3(1, 0, 0), 1));
    save("game/textures/green.tga", make_tga(vec3(0, 1, 0), 0));
    const char *game = workspace_path("game");
    options.games = &game;
    options.game_count = 1;
    return try_scene_file(name, &options, time, info);
}

const Scene *load_in_game(const char *name, InputOptions options, float time) {
    const Scene *scene = try_in_game(name, options, time, NULL);
    cr_assert_not_null(scene, "%s", workspace.messages);
    return scene;
}

Vec3 color_along(const Scene *scene, Vec3 origin, Vec3 direction) {
    Surface surface = surface_along(scene, origin, direction);
    Bsdf bsdf;
    material_bsdf(appearance_of(surface.geometry)->material, &surface, 0.5f, &bsdf);
    return bsdf_albedo(&bsdf);
}

float light_on_floor(const Scene *scene, float x, float y) {
    enum { SAMPLES = 1024 };
    SampleContext context = {vec3(x, y, 0.01f), vec3(0, 0, 1)};
    float sum = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        LightSample light;
        if (lights_sample(scene->lights, &context, unit_from_bits4(sobol_point(i, 1)), true, &light) &&
            !aggregate_occluded(&scene->aggregate, &(Ray){context.position, light.direction, light.distance})) {
            sum += color_luminance(light.radiance) * light.direction[2] / light.pdf;
        }
    }
    return sum / (SAMPLES * PI);
}
