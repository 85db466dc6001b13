// formats/quake/demo/wire.h: the fields and records of the messages that a Quake server sends.
#pragma once

#include "base/reader.h"
#include "formats/quake/demo/demo.h"

enum { PROTOCOL_QUAKE = 15, PROTOCOL_FITZQUAKE = 666, PROTOCOL_RMQ = 999 };

// What is missing, or is no number, reads as 0 and sets the reader's `overrun`.
typedef struct Wire {
    Reader reader;
    int protocol;
    uint32_t flags; // of protocol 999, which say how wide coordinates and angles are
} Wire;

const char *wire_text(Wire *wire); // within the file's bytes
Vec3 wire_point(Wire *wire);
Vec3 wire_angles(Wire *wire);

// Passes over fields, a letter for each: 1, 2 or 4 bytes, a point, or a text.
void wire_skip(Wire *wire, const char *fields);
void wire_skip_sound(Wire *wire);

// In these, the state's `colors` is the number of the player whose colours it wears.
DemoState wire_baseline(Wire *wire, bool is_extended);

// An update starts with its bits, the first of which are in the command, and its entity's number.
uint32_t wire_update_bits(Wire *wire, uint8_t command, int *number);
DemoState wire_update(Wire *wire, uint32_t bits, DemoState baseline);

// Sets what the message says of the player's view and weapon.
void wire_player(Wire *wire, DemoView *view, DemoState *weapon);
