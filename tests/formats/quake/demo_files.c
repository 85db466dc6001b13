#include "formats/quake/files.h"

#define PUT_BYTES(blob, ...) put_bytes(blob, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

Blob make_sprite(void) {
    Blob blob = blob_of_text("IDSP");
    PUT_INTS(&blob, 1, 2, 0, 8, 16, 2, 0, 0);
    for (int frame = 0; frame < 2; frame++) {
        PUT_INTS(&blob, 0, -4, 8, 8, 16);
        put_fill(&blob, frame ? INDEX_GREEN : INDEX_RED, (size_t)8 * 16);
    }
    return blob;
}

static void put_text(Blob *blob, const char *text) {
    put_bytes(blob, text, strlen(text) + 1);
}

// Protocol 999 has the flags for long coordinates and short angles here.
static void put_coordinate(Blob *blob, int protocol, int value) {
    put_integer(blob, (int64_t)value * (protocol == 999 ? 16 : 8), protocol == 999 ? 4 : 2);
}

static void put_baseline(Blob *blob, int protocol, uint8_t number, uint8_t model, Vec3 origin) {
    PUT_BYTES(blob, 22, number, 0, model, 0, 0, 0);
    for (int axis = 0; axis < 3; axis++) {
        put_coordinate(blob, protocol, (int)origin[axis]);
        put_fill(blob, 0, protocol == 999 ? 2 : 1);
    }
}

static void put_block(Blob *demo, Blob message) {
    PUT_INTS(demo, message.count, 0, 0, 0);
    put_bytes(demo, message.items, message.count);
}

static Blob opening(int protocol) {
    Blob message = {0};
    PUT_BYTES(&message, 11);
    PUT_INTS(&message, protocol);
    if (protocol == 999) {
        PUT_INTS(&message, 0x82);
    }
    PUT_BYTES(&message, 1, 0);
    const char *const texts[] = {"A room", "maps/a.bsp", "*1", "progs/a.mdl", "", "a.wav", ""};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_text(&message, texts[i]);
    }
    PUT_BYTES(&message, 5, 1, 0, 12, 32, 'a', 0, 8, 'h', 'i', 0);
    put_baseline(&message, protocol, 1, 3, vec3(0, 0, 24));
    put_baseline(&message, protocol, 2, 3, vec3(50, 0, 0));
    put_baseline(&message, protocol, 3, 2, vec3_splat(0));
    return message;
}

Blob make_demo(int protocol) {
    Blob demo = blob_of_text("-1\n");
    put_block(&demo, opening(protocol));
    for (int i = 0; i < 5; i++) {
        Blob message = {0};
        PUT_BYTES(&message, 7);
        put_floats(&message, (float[]){2 + 0.1f * (float)i}, 1);
        PUT_BYTES(&message, 15, 0, 0x40, 0, 0, 0, 0, 3, 100, 0, 0, 0, 0, 0, 0, 0); // alive, with a weapon
        PUT_BYTES(&message, 0x82, 1);
        put_coordinate(&message, protocol, 10 * i - 100);
        PUT_BYTES(&message, 0xc5, 0x20, 2, i < 2 ? 0 : 2, i == 2 ? 2 : 0);
        put_coordinate(&message, protocol, 10 * i);
        PUT_BYTES(&message, 0x88, 3);
        put_coordinate(&message, protocol, 10 * i);
        PUT_BYTES(&message, 12, 32, i < 3 ? 'a' : 'm', 0);
        put_block(&demo, message);
    }
    return demo;
}
