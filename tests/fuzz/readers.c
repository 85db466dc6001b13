#include "fuzz/readers.h"

#include "formats/quake/vfs/archive.h"
#include "render/identity.h"
#include "render/styling.h"
#include "render/sums.h"

#include <endian.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#define CORPUS SHOAL_SOURCE_DIR "/tests/fuzz/corpus/"
#define ROOM CORPUS "bsp/good-quake3"

enum { PICTURE_SIDE = 6, MOST_BOUNCES = 4 };

static void require(bool holds, const char *promise) {
    if (!holds) {
        fprintf(stderr, "broken promise: %s\n", promise);
        abort();
    }
}

static void require_finite(const Image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height * image->channels; i++) {
        require(isfinite(image->pixels[i]), "a picture is finite");
    }
}

// `name` may have one folder in front.
static const char *save(const char *name, Bytes bytes, const Load *load) {
    const char *path = arena_format(load->arena, "%s/%s", load->finder.folder, name);
    mkdir(path_folder(path, load->arena), ACCESSPERMS);
    FILE *file = fopen(path, "wb");
    require(file != NULL, "the folder is writable");
    fwrite(bytes.data, 1, bytes.size, file);
    fclose(file);
    return path;
}

static Bytes read_file(const char *path, const Load *load) {
    Bytes bytes = {0};
    return file_read(path, load->arena, load->diag, NO_PLACE, &bytes) ? bytes : (Bytes){(const uint8_t *)"", 0};
}

static Bytes joined(Bytes first, const void *second, size_t second_size, Arena *arena) {
    uint8_t *both = arena_alloc(arena, 1, first.size + second_size);
    memcpy(both, first.data, first.size);
    memcpy(both + first.size, second, second_size);
    return (Bytes){both, first.size + second_size};
}

static bool render_in_style(const char *path, const char *style, Load *load) {
    JobOptions options = {
        .path = path,
        .width = PICTURE_SIDE,
        .height = PICTURE_SIDE,
    };
    params_set_int(&options.transport, load->arena, "maxdepth", TYPE_INTEGER, MOST_BOUNCES);
    Job job;
    Styling styling;
    TraceOptions tracing = {.samples = 1};
    if (!job_load(&options, load->arena, load->diag, &job) ||
        !styling_prepare(&styling, &(StyleRequest){.style = style}, &job, &tracing)) {
        return false;
    }
    const Scene *scene = job_freeze(&job, 0, load->arena);
    Trace trace;
    if (!scene || !trace_scene(scene, &tracing, load->arena, load->diag, &trace)) {
        return false;
    }
    require_finite(&trace.picture.color);
    Output output = output_create(&trace, true, load->arena);
    return styling_apply(&styling, &trace, load->arena, load->diag, &output);
}

static bool render_input(const char *path, Load *load) {
    return render_in_style(path, NULL, load);
}

static bool apply_style(const char *path, Load *load) {
    static const char scene[] = "Integrator \"path\" WorldBegin LightSource \"point\" Translate 0 0 2 Shape \"sphere\"";
    return render_in_style(save("ball.pbrt", (Bytes){(const uint8_t *)scene, strlen(scene)}, load), path, load);
}

// `format` is a scene with %s for the file's name.
static bool render_scene_about(const char *format, const char *path, Load *load) {
    const char *mark = strstr(format, "%s");
    const char *text =
        arena_format(load->arena, "%.*s\"%s\"%s LightSource \"infinite\" Translate 0 0 2 Shape \"sphere\"",
                     (int)(mark - format), format, path, mark + 2);
    return render_input(save("about.pbrt", (Bytes){(const uint8_t *)text, strlen(text)}, load), load);
}

static bool render_volume(const char *path, Load *load) {
    return render_scene_about("WorldBegin MakeNamedMedium \"m\" \"string type\" \"nanovdb\" \"string filename\" %s "
                              "MediumInterface \"m\" \"\" Material \"interface\"",
                              path, load);
}

static bool render_fourier(const char *path, Load *load) {
    return render_scene_about("WorldBegin Material \"fourier\" \"string bsdffile\" %s", path, load);
}

static bool render_measured(const char *path, Load *load) {
    return render_scene_about("WorldBegin Material \"measured\" \"string filename\" %s", path, load);
}

static bool render_ies(const char *path, Load *load) {
    return render_scene_about("WorldBegin LightSource \"point\" \"string ies\" %s", path, load);
}

static bool render_lens(const char *path, Load *load) {
    return render_scene_about("Camera \"realistic\" \"string lensfile\" %s WorldBegin", path, load);
}

static bool render_mtl(const char *path, Load *load) {
    (void)path; // the model names it
    static const char model[] =
        "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 1\nusemtl a\nf 1/1 2/2 3/1\n";
    return render_input(save("wearer.obj", (Bytes){(const uint8_t *)model, strlen(model)}, load), load);
}

// The palette makes the folder a game.
static bool render_in_game(const char *path, Load *load) {
    uint8_t palette[3 * 256];
    for (size_t i = 0; i < sizeof palette; i++) {
        palette[i] = (uint8_t)i;
    }
    save("gfx/palette.lmp", (Bytes){palette, sizeof palette}, load);
    return render_input(path, load);
}

static bool render_room_with_script(const char *path, Load *load) {
    (void)path; // the game finds it
    return render_in_game(save("maps/room.bsp", read_file(ROOM, load), load), load);
}

static bool render_demo(const char *path, Load *load) {
    save("maps/a.bsp", read_file(CORPUS "bsp/good-quake", load), load);
    save("progs/a.mdl", read_file(CORPUS "mdl/good-groups", load), load);
    return render_in_game(path, load);
}

static bool render_room_with_entities(const char *path, Load *load) {
    const size_t entities_lump = 8; // where its offset and size are in the header
    Bytes room = read_file(ROOM, load), text = read_file(path, load);
    Bytes map = joined(room, text.data, text.size, load->arena);
    const uint32_t lump[] = {htole32(room.size), htole32(text.size)};
    memcpy((uint8_t *)map.data + entities_lump, lump, sizeof lump);
    return render_in_game(save("maps/room.bsp", map, load), load);
}

// The corpus leaves out the checksum, which would turn away every changed input at the door.
static bool develop_checkpoint(const char *path, Load *load) {
    Bytes bytes = read_file(path, load);
    uint32_t checksum = htole32(crc32_z(0, bytes.data, bytes.size));
    Trace trace;
    if (!sums_decode(path, joined(bytes, &checksum, sizeof checksum, load->arena), load->arena, load->diag, &trace)) {
        return false;
    }
    require(!identity_difference(trace.identity, trace.identity, load->arena), "an identity is its own");
    require(identity_difference(trace.identity, arena_format(load->arena, "?=\n%s", trace.identity), load->arena) ||
                strncmp(trace.identity, "?=", 2) == 0,
            "a further setting makes another identity");
    trace_develop(&trace, load->arena, load->diag);
    output_create(&trace, true, load->arena);
    return true;
}

static bool unpack_archive(const char *path, Load *load) {
    const Archive *archive = archive_open(path, load->arena, load->diag);
    bool is_sound = archive != NULL;
    for (size_t i = 0; is_sound && i < archive->entries.entries.count; i++) {
        Arena *scratch = arena_create(load->arena);
        Bytes bytes;
        is_sound = archive_read(archive, archive->entries.entries.items[i].name, scratch, load->diag, &bytes);
        require(!is_sound || bytes.data[bytes.size] == 0, "an entry is followed by a NUL");
        arena_destroy(scratch);
    }
    return is_sound;
}

static bool read_mark(const char *path, Load *load) {
    Mark mark;
    return mark_read(path, &mark) || diag_error(load->diag, NO_PLACE, "no mark");
}

static bool style_saved_trace(const char *path, Load *load) {
    GuidedPicture guided;
    Styling styling;
    Image styled;
    return guided_read(path, load->arena, load->diag, &guided) &&
           styling_prepare_saved(&styling, &(StyleRequest){0}, &guided, load) &&
           style_apply(&styling.style, &guided, path, load->arena, load->diag, &styled, NULL);
}

static bool run_program(const char *path, Load *load) {
    const SourceFile *file = file_read_text(path, load->arena, load->diag, NO_PLACE);
    if (!file) {
        return false;
    }
    Place place = {file, 0, file->length};
    Node node = graph_parse(load, place);
    const Shader *shader = node == NO_NODE ? NULL : shader_compile(load, &node, 1, place);
    if (!shader) {
        return false;
    }
    Surface surface = {.position = {0.3f, -2, 7}, .normal = {0, 1, 0}, .uv = {0.25f, 0.5f}, .footprint = 0.01f};
    Vec3 value = shader_eval(shader, &surface);
    require(!isnan(value[0]) && !isnan(value[1]) && !isnan(value[2]), "a program never gives NaN");
    shader_bound(shader, &(Box){vec3_splat(-1), vec3_splat(2)}, 0, true);
    return true;
}

const FuzzReader fuzz_readers[] = {
    {"scene", "input.pbrt", render_input},
    {"rpn", "input.rpn", run_program},
    {"ply", "input.ply", render_input},
    {"obj", "input.obj", render_input},
    {"mtl", "input.mtl", render_mtl},
    {"stl", "input.stl", render_input},
    {"gltf", "input.gltf", render_input},
    {"style", "input.style", apply_style},
    {"bsp", "maps/input.bsp", render_in_game},
    {"mdl", "progs/input.mdl", render_in_game},
    {"sprite", "progs/input.spr", render_in_game},
    {"demo", "input.dem", render_demo},
    {"materials", "shoal.materials", render_room_with_script},
    {"md3", "models/input.md3", render_in_game},
    {"q3shader", "scripts/input.shader", render_room_with_script},
    {"entities", "input.ent", render_room_with_entities},
    {"archive", "input.pak", unpack_archive},
    {"mark", "input.png", read_mark},
    {"checkpoint", "input.sums", develop_checkpoint},
    {"trace", "input.exr", style_saved_trace},
    {"vdb", "input.vdb", render_volume},
    {"nanovdb", "input.nvdb", render_volume},
    {"fourier", "input.bsdf", render_fourier},
    {"measured", "input.bsdf", render_measured},
    {"ies", "input.ies", render_ies},
    {"lens", "input.dat", render_lens},
    {0},
};

typedef struct Attempt {
    const FuzzReader *reader;
    Bytes bytes;
    Load load;
} Attempt;

static bool save_and_read(void *data) {
    Attempt *attempt = data;
    const char *path = save(attempt->reader->file_name, attempt->bytes, &attempt->load);
    return attempt->reader->read(path, &attempt->load);
}

bool fuzz_read(const FuzzReader *reader, const char *folder, Bytes bytes) {
    Diag diag = diag_silent();
    Attempt attempt = {reader, bytes, *load_create(arena_create(NULL), &diag)};
    attempt.load.finder.folder = folder;
    omp_set_num_threads(1);
    bool accepted = memory_guard(&diag, "fuzzing", save_and_read, &attempt);
    require(accepted || diag.errors > 0, "a refusal comes with a message");
    arena_destroy(attempt.load.arena);
    return accepted;
}
