#include "formats/quake/demo/wire.h"

#include "formats/quake/vfs/fields.h"

enum { SHORT_ANGLES = 2, FLOAT_ANGLES = 4, FINE_COORDINATES = 8, FLOAT_COORDINATES = 16, LONG_COORDINATES = 128 };

static bool has(uint32_t bits, int bit) {
    return bits >> bit & 1;
}

static uint8_t byte_if(Wire *wire, bool is_there, uint8_t fallback) {
    return is_there ? reader_u8(&wire->reader) : fallback;
}

static float signed_if(Wire *wire, bool is_there, float fallback) {
    return is_there ? (float)(int8_t)reader_u8(&wire->reader) : fallback;
}

const char *wire_text(Wire *wire) {
    Reader *reader = &wire->reader;
    size_t left = reader_left(reader);
    const char *text = left > 0 ? (const char *)reader->bytes.data + reader->offset : "";
    return reader_take(reader, strnlen(text, left) + 1, 1) ? text : "";
}

static float coordinate(Wire *wire) {
    Reader *reader = &wire->reader;
    if (wire->flags & (FLOAT_COORDINATES | LONG_COORDINATES)) {
        return wire->flags & FLOAT_COORDINATES ? field_number(reader) : (float)reader_i32(reader) / 16;
    }
    float whole = reader_i16(reader);
    return wire->flags & FINE_COORDINATES ? whole + (float)reader_u8(reader) / 255 : whole / 8;
}

static float angle(Wire *wire) {
    if (wire->flags & FLOAT_ANGLES) {
        return field_number(&wire->reader);
    }
    return wire->flags & SHORT_ANGLES ? (float)reader_i16(&wire->reader) * (360.0f / 65536)
                                      : signed_if(wire, true, 0) * (360.0f / 256);
}

static Vec3 triple(Wire *wire, float (*read)(Wire *)) {
    float x = read(wire), y = read(wire);
    return vec3(x, y, read(wire));
}

Vec3 wire_point(Wire *wire) {
    return triple(wire, coordinate);
}

Vec3 wire_angles(Wire *wire) {
    return triple(wire, angle);
}

void wire_skip(Wire *wire, const char *fields) {
    for (; *fields; fields++) {
        if (*fields == 'p') {
            wire_point(wire);
        } else if (*fields == 't') {
            wire_text(wire);
        } else {
            field_skip(&wire->reader, (size_t)(*fields - '0'));
        }
    }
}

void wire_skip_sound(Wire *wire) {
    enum { VOLUME, FALLOFF, LARGE_ENTITY = 3, LARGE_SOUND };
    uint8_t bits = reader_u8(&wire->reader);
    field_skip(&wire->reader,
               3U + has(bits, VOLUME) + has(bits, FALLOFF) + has(bits, LARGE_ENTITY) + has(bits, LARGE_SOUND));
    wire_point(wire);
}

DemoState wire_baseline(Wire *wire, bool is_extended) {
    enum { LARGE_MODEL, LARGE_FRAME, ALPHA, SCALE };
    Reader *reader = &wire->reader;
    uint8_t bits = byte_if(wire, is_extended, 0);
    DemoState state = {0};
    state.model = has(bits, LARGE_MODEL) ? reader_u16(reader) : reader_u8(reader);
    state.frame = has(bits, LARGE_FRAME) ? reader_u16(reader) : reader_u8(reader);
    state.colors = reader_u8(reader);
    state.skin = reader_u8(reader);
    for (int axis = 0; axis < 3; axis++) {
        state.origin[axis] = coordinate(wire);
        state.angles[axis] = angle(wire);
    }
    state.alpha = byte_if(wire, has(bits, ALPHA), 0);
    state.scale = byte_if(wire, has(bits, SCALE), 0);
    return state;
}

// The bits of an update.
enum {
    U_MORE,
    U_X,
    U_Y,
    U_Z,
    U_YAW,
    U_STEPS,
    U_FRAME,
    U_PITCH = 8,
    U_ROLL,
    U_MODEL,
    U_COLORS,
    U_SKIN,
    U_EFFECTS,
    U_LONG_NUMBER,
    U_THIRD_BYTE,
    U_ALPHA,
    U_HIGH_FRAME,
    U_HIGH_MODEL,
    U_THINK,
    U_SCALE,
    U_FOURTH_BYTE = 23
};

uint32_t wire_update_bits(Wire *wire, uint8_t command, int *number) {
    uint32_t bits = command | (uint32_t)byte_if(wire, has(command, U_MORE), 0) << 8;
    bits |= (uint32_t)byte_if(wire, wire->protocol != PROTOCOL_QUAKE && has(bits, U_THIRD_BYTE), 0) << 16;
    bits |= (uint32_t)byte_if(wire, has(bits, U_FOURTH_BYTE), 0) << 24;
    *number = has(bits, U_LONG_NUMBER) ? reader_u16(&wire->reader) : reader_u8(&wire->reader);
    return bits;
}

static uint16_t with_high_byte(Wire *wire, bool is_there, uint16_t value) {
    return is_there ? (uint16_t)((value & UINT8_MAX) | reader_u8(&wire->reader) << 8) : value;
}

DemoState wire_update(Wire *wire, uint32_t bits, DemoState baseline) {
    static const int angle_bits[] = {U_PITCH, U_YAW, U_ROLL};
    Reader *reader = &wire->reader;
    DemoState state = baseline;
    state.model = has(bits, U_MODEL) ? reader_u8(reader) : state.model;
    state.frame = has(bits, U_FRAME) ? reader_u8(reader) : state.frame;
    state.colors = has(bits, U_COLORS) ? reader_u8(reader) : state.colors;
    state.skin = byte_if(wire, has(bits, U_SKIN), state.skin);
    state.effects = byte_if(wire, has(bits, U_EFFECTS), 0);
    for (int axis = 0; axis < 3; axis++) {
        state.origin[axis] = has(bits, U_X + axis) ? coordinate(wire) : state.origin[axis];
        state.angles[axis] = has(bits, angle_bits[axis]) ? angle(wire) : state.angles[axis];
    }
    state.steps = has(bits, U_STEPS);
    if (wire->protocol == PROTOCOL_QUAKE && has(bits, U_THIRD_BYTE)) { // Nehahra's opacity
        float fields = field_number(reader), alpha = field_number(reader);
        field_skip(reader, fields == 2 ? sizeof(float) : 0);
        state.alpha = alpha == 0 ? 0 : (uint8_t)(1 + 254 * saturate(alpha));
    }
    state.alpha = byte_if(wire, has(bits, U_ALPHA), state.alpha);
    state.scale = byte_if(wire, has(bits, U_SCALE), state.scale);
    state.frame = with_high_byte(wire, has(bits, U_HIGH_FRAME), state.frame);
    state.model = with_high_byte(wire, has(bits, U_HIGH_MODEL), state.model);
    field_skip(reader, has(bits, U_THINK));
    return state;
}

void wire_player(Wire *wire, DemoView *view, DemoState *weapon) {
    enum {
        HEIGHT,
        IDEAL_PITCH,
        PUNCH,
        VELOCITY = 5,
        ON_GROUND = 10,
        FRAME = 12,
        ARMOR,
        WEAPON,
        THIRD_BYTE,
        HIGH_WEAPON,
        HIGH_COUNTS,
        FOURTH_BYTE = 23,
        HIGH_FRAME,
        ALPHA
    };
    enum { INVISIBILITY = 19, USUAL_HEIGHT = 22, COUNTS = 6 };
    Reader *reader = &wire->reader;
    uint32_t bits = reader_u16(reader);
    bits |= (uint32_t)byte_if(wire, has(bits, THIRD_BYTE), 0) << 16;
    bits |= (uint32_t)byte_if(wire, has(bits, FOURTH_BYTE), 0) << 24;
    view->height = signed_if(wire, has(bits, HEIGHT), USUAL_HEIGHT);
    field_skip(reader, has(bits, IDEAL_PITCH));
    for (int axis = 0; axis < 3; axis++) {
        view->punch[axis] = signed_if(wire, has(bits, PUNCH + axis), 0);
        view->velocity[axis] = 16 * signed_if(wire, has(bits, VELOCITY + axis), 0);
    }
    uint32_t items = reader_u32(reader);
    view->is_on_ground = has(bits, ON_GROUND);
    *weapon = (DemoState){.frame = byte_if(wire, has(bits, FRAME), 0)};
    field_skip(reader, has(bits, ARMOR));
    weapon->model = byte_if(wire, has(bits, WEAPON), 0);
    view->is_dead = reader_i16(reader) <= 0;
    field_skip(reader, COUNTS);
    weapon->model = with_high_byte(wire, has(bits, HIGH_WEAPON), weapon->model);
    for (int i = 0; i < COUNTS; i++) {
        field_skip(reader, has(bits, HIGH_COUNTS + i));
    }
    weapon->frame = with_high_byte(wire, has(bits, HIGH_FRAME), weapon->frame);
    weapon->alpha = byte_if(wire, has(bits, ALPHA), 0);
    weapon->model = view->is_dead || has(items, INVISIBILITY) ? 0 : weapon->model;
}
