// formats/quake/files.h: tiny files in each of the games' formats, made in the test's workspace.
#pragma once

#include "support/render.h"
#include "support/scene_text.h"

typedef ARRAY(uint8_t) Blob;

void put_bytes(Blob *blob, const void *bytes, size_t size);
void put_fill(Blob *blob, uint8_t value, size_t size);
void put_integer(Blob *blob, int64_t value, size_t size);
void put_floats(Blob *blob, const float *values, size_t count);
void put_vector(Blob *blob, Vec3 vector);
void put_name(Blob *blob, const char *name, size_t size);
#define PUT_INTS(blob, ...) put_ints(blob, (const int64_t[]){__VA_ARGS__}, COUNT_OF(((const int64_t[]){__VA_ARGS__})))
void put_ints(Blob *blob, const int64_t *values, size_t count);

Blob blob_of_text(const char *text); // with ' for "
const char *save(const char *name, Blob blob);

typedef struct Member {
    const char *name;
    Blob contents;
} Member;

// `members` end with a zeroed one.
Blob make_pak(const Member *members);
Blob make_zip(const Member *members);

// Indices in the palette of `make_palette`.
enum { INDEX_GREY = 1, INDEX_RED, INDEX_GREEN, INDEX_BLUE, INDEX_GLOWING = 230, INDEX_CLEAR = 255 };
Blob make_palette(void);
Blob make_tga(Vec3 color, float alpha_of_left_half);

// One triangle that faces +x, with corners (x, 0, 0), (x, 0, 10) and (x, 10, 0), and a second that faces back.
// Frames "run1", "run2" and "stand" have x = 0, 10 and 20, and then comes a group of two with x = 30 and 40.
// Skin 0 is red on its left half and green on its right; skin 1 is a group: blue, then glowing.
Blob make_mdl(void);

// The same front triangle, wearing `shader`, at x = its frame's number. Each tag is at z = `tag_height`, plus the
// frame.
Blob make_md3(const char *shader, int frame_count, const char *tag, float tag_height);

// Its front is the side of `across` x `along`.
typedef struct Wall {
    const char *texture;
    Vec3 corner, across, along;
    int submodel;
    float bulge; // in Quake III, makes it a patch whose middle controls stand out so far
} Wall;

typedef struct Room {
    const char *entities; // with ' for "; the world first
    const char *ceiling;  // its texture, or NULL for the same as the walls
    const Wall *extras;   // in order of submodel, ending with a zeroed one; or NULL
    int baked;            // the value of all its lightmaps; with 0 it has none
    const char *magic;    // of a Quake map: "BSP2" or "2PSB", or NULL for BSP29
} Room;

// Both are a room from (-128, -128, 0) to (128, 128, 128). The wall at y = 128 is red and the rest grey. In Quake, a
// texture's colour goes by its name, and water lies below z = 16. In Quake III they are "textures/grey" and so on.
Blob make_bsp(Room room);
Blob make_ibsp(Room room);

// Loads a file of the workspace with the workspace's folder "game", which has a palette and the textures.
const Scene *try_in_game(const char *name, InputOptions options, float time, InputInfo *info);
const Scene *load_in_game(const char *name, InputOptions options, float time);

// The colour of the surface that a ray meets.
Vec3 color_along(const Scene *scene, Vec3 origin, Vec3 direction);

// Direct, and as a fraction of the light that shows a texture as it is.
float light_on_floor(const Scene *scene, float x, float y);

#define WORLD "{ 'classname' 'worldspawn' } "
#define SPAWN "{ 'classname' 'info_player_start' 'origin' '-100 0 24' } "

// Frames of 8 x 16 texels about the origin: red, and then green.
Blob make_sprite(void);

// Five messages, 0.1 s apart, on maps/a.bsp. The player is at (-100 + 100 t, 0, 24) and looks along x. progs/a.mdl is
// at (50, 100 t, 0) and changes from frame 0 to 2 at 0.2 s, when it fires; the map's first door rises by 100 t; and
// style 32 is switched on at 0.3 s.
Blob make_demo(int protocol);
