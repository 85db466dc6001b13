#include "formats/mesh/ply.h"
#include "support/scene_text.h"

#include <stdio.h>
#include <zlib.h>

TestSuite(ply, .init = workspace_open, .fini = workspace_close);

typedef enum Form { TEXT, LITTLE, BIG } Form;

typedef struct Writer {
    Form encoding;
    ARRAY(uint8_t) bytes;
} Writer;

static void put_text(Writer *writer, const char *text) {
    for (; *text; text++) {
        ARRAY_PUSH(workspace.arena, &writer->bytes, (uint8_t)*text);
    }
}

// `type` is 'b' for a byte, 'i' for an int, 'f' for a float or 'd' for a double.
static void put_number(Writer *writer, char type, double value) {
    if (writer->encoding == TEXT) {
        put_text(writer, arena_format(workspace.arena, "%g ", value));
        return;
    }
    uint64_t bits = (uint32_t)(int32_t)value;
    if (type == 'f') {
        uint32_t single;
        memcpy(&single, &(float){(float)value}, sizeof single);
        bits = single;
    } else if (type == 'd') {
        memcpy(&bits, &value, sizeof bits);
    }
    int size = 4;
    if (type == 'b' || type == 'd') {
        size = type == 'b' ? 1 : 8;
    }
    for (int i = 0; i < size; i++) {
        ARRAY_PUSH(workspace.arena, &writer->bytes,
                   (uint8_t)(bits >> 8 * (writer->encoding == BIG ? size - 1 - i : i)));
    }
}

// A triangle of area 1/2 and a concave quad of area 1. The plain file is what the fast paths take.
static Bytes sample_file(Form encoding, bool is_plain, const char *line_end) {
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    static const double points[][2] = {{0, 0}, {1, 0}, {0, 1}, {2, 0}, {0.5, 0.5}, {0, 2}};
    static const int faces[][5] = {{3, 0, 1, 2}, {4, 3, 4, 5, 0}};
    const char *header = arena_format(
        workspace.arena,
        "ply|format %s 1.0|comment by a tool|element vertex 6|property float x|property %s y|property float z|"
        "property float s|property float t|property uchar red|property uchar green|property uchar blue|"
        "element edge 1|property list uchar int ends|element face 2|property list uchar int %s|end_header|",
        formats[encoding], is_plain ? "float" : "double", is_plain ? "vertex_indices" : "vertex_index|property int id");
    Writer writer = {encoding};
    for (const char *c = header; *c; c++) {
        put_text(&writer, *c == '|' ? line_end : (char[]){*c, 0});
    }
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const double values[] = {points[i][0], points[i][1], 7, 0.25, (double)i, 255, 188, 0};
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            put_number(&writer, (is_plain ? "fffffbbb" : "fdfffbbb")[j], values[j]);
        }
    }
    put_number(&writer, 'b', 1);
    put_number(&writer, 'i', 5);
    for (size_t i = 0; i < COUNT_OF(faces); i++) {
        for (int j = 0; j <= faces[i][0] + !is_plain; j++) {
            put_number(&writer, j == 0 ? 'b' : 'i', j <= faces[i][0] ? faces[i][j] : 9);
        }
    }
    return (Bytes){(const uint8_t *)arena_string(workspace.arena, (const char *)writer.bytes.items, writer.bytes.count),
                   writer.bytes.count};
}

static bool parse(Bytes file, Mesh *mesh) {
    return ply_read(workspace_write_bytes("test.ply", file.data, file.size), workspace.arena, &workspace.diag, NO_PLACE,
                    mesh, &(PlyPictures){0});
}

static bool parse_text(const char *text, Mesh *mesh) {
    return parse((Bytes){(const uint8_t *)text, strlen(text)}, mesh);
}

static void expect_sample(const Mesh *mesh) {
    cr_assert(mesh->vertex_count == 6 && mesh->triangle_count == 3 && mesh->uvs && mesh->colors && !mesh->normals);
    cr_expect_float_eq(mesh_area(mesh), 1.5, 1e-6);
    expect_near(mesh_position(mesh, 5), vec3(0, 2, 7), 0, "position");
    cr_expect(mesh->uvs[10] == 0.25f && mesh->uvs[11] == 5);
    expect_near(vec3_load(mesh->colors + 15), vec3(1, 0.503f, 0), 1e-3f, "colour");
}

Test(ply, every_encoding_gives_the_same_mesh) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (int variant = 0; variant < 3 * 2 * 3; variant++) {
        Mesh mesh;
        Bytes file = sample_file(variant % 3, variant / 3 % 2, line_ends[variant / 6]);
        cr_assert(parse(file, &mesh), "variant %d: %s", variant, workspace.messages);
        expect_sample(&mesh);
    }
}

Test(ply, gzip_is_unpacked) {
    Bytes bytes = sample_file(LITTLE, true, "\n");
    gzFile file = gzopen(workspace_path("a.ply.gz"), "wb");
    gzwrite(file, bytes.data, bytes.size);
    gzclose(file);
    expect_sample(
        aggregate_geometry(&load_scene("WorldBegin Shape 'plymesh' 'string filename' 'a.ply.gz'")->aggregate, 0, 0)
            ->mesh);
}

Test(ply, every_truncation_is_reported) {
    for (int variant = 0; variant < 6; variant++) {
        Bytes whole = sample_file(variant % 3, variant / 3, "\n");
        for (size_t size = 0; size + 1 < whole.size; size++) {
            Mesh mesh;
            int errors = workspace.diag.errors;
            const char *cut = arena_string(workspace.arena, (const char *)whole.data, size);
            cr_assert(!parse((Bytes){(const uint8_t *)cut, size}, &mesh), "variant %d cut at %zu", variant, size);
            cr_assert_eq(workspace.diag.errors, errors + 1);
        }
    }
}

Test(ply, a_damaged_byte_never_gives_an_invalid_mesh) {
    Bytes whole = sample_file(LITTLE, true, "\n");
    for (size_t at = 0; at < 3 * whole.size; at++) {
        uint8_t *damaged = arena_copy(workspace.arena, whole.data, whole.size + 1);
        damaged[at / 3] = (uint8_t[]){0xFF, '9', 0}[at % 3];
        Mesh mesh;
        bool parsed = parse((Bytes){damaged, whole.size}, &mesh);
        for (size_t i = 0; parsed && i < 3 * (size_t)mesh.triangle_count; i++) {
            cr_assert(mesh.indices[i] < mesh.vertex_count && vec3_is_finite(mesh_position(&mesh, mesh.indices[i])));
        }
    }
}

#define START "ply\nformat ascii 1.0\n"
#define VERTICES "element vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
#define FACE "element face 1\nproperty list uchar int vertex_indices\n"
#define SQUARE "0 0 0\n1 0 0\n0 1 0\n1 1 0\n"

Test(ply, unusual_layouts_are_read) {
    const char *const files[] = {
        START FACE VERTICES "end_header\n4 0 1 3 2\n" SQUARE,
        START VERTICES "element tristrips 1\nproperty list int int vertex_indices\nend_header\n" SQUARE "5 0 1 2 3 -1",
        START VERTICES "property list uchar int unwritten\n" FACE "end_header\n" SQUARE "4 0 1 3 2",
        "\xEF\xBB\xBFPLY\nFORMAT ASCII 1.0\n\nMade by hand\n" VERTICES FACE "END_HEADER \n\n" SQUARE "\t4 0 1 3 2",
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Mesh mesh;
        cr_assert(parse_text(files[i], &mesh), "file %zu: %s", i, workspace.messages);
        Transform raise = transform_translate(vec3(0, 0, 3));
        mesh_transform(&mesh, &raise);
        cr_expect_float_eq(mesh_volume(&mesh), 1, 1e-6, "file %zu must be a unit square that faces +z", i);
    }
}

Test(ply, mistakes_are_named) {
    const char *const cases[][2] = {
        {START VERTICES FACE "end_header\n" SQUARE "3 0 1 4", "names vertex 4, but the file has only 4"},
        {START VERTICES "end_header\n0 0 0\n1,5 0 0\n0 1 0\n1 1 0", "test.ply:9:1: error: expected a number"},

        {START "element vertex 200000000\nproperty float x\nend_header\n1", "truncated"},
        {START "element vertex 99999999999\n", "the limit is"},
        {START "element vertex 1\nproperty half x\n", "unknown type of PLY property 'half'"},
        {START "element vertex 1\nproperty float x\nend_header\n1", "no x, y and z"},
        {"solid cube", "not a PLY file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Mesh mesh;
        cr_expect(!parse_text(cases[i][0], &mesh));
        expect_message(cases[i][1]);
    }
}

Test(ply, a_quad_among_very_many_triangles_is_found) {
    enum { COUNT = 100000, QUAD = 70000 };
    char *text = ARENA_ARRAY(workspace.arena, char, (size_t)32 * COUNT);
    char *end = text + sprintf(text,
                               "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\n"
                               "property float y\nproperty float z\nelement face %d\n"
                               "property list uchar int vertex_indices\nend_header\n",
                               COUNT, COUNT);
    for (int i = 0; i < COUNT; i++) {
        end = mempcpy(end, (float[]){(float)i, (float)(i % 2), 0}, 3 * sizeof(float));
    }
    for (int i = 0; i < COUNT; i++) {
        size_t corners = i == QUAD ? 4 : 3;
        *end++ = (char)corners;
        end = mempcpy(end, (int32_t[]){0, 1, i, 2}, corners * sizeof(int32_t));
    }
    Mesh mesh;
    cr_assert(parse((Bytes){(const uint8_t *)text, (size_t)(end - text)}, &mesh), "%s", workspace.messages);
    cr_assert_eq(mesh.triangle_count, COUNT + 1);
    int wrong = 0;
    for (size_t i = 0; i < COUNT; i++) {
        wrong += mesh.positions[3 * i] != (float)i || (i != QUAD && mesh.indices[3 * (i + (i > QUAD)) + 2] != i);
    }
    cr_expect_eq(wrong, 0);
}
