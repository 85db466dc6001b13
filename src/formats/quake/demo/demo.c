// formats/quake/demo/demo.c: reads a demo: a line of text, and then blocks of a size, the view's angles and a server's
// message.
#include "formats/quake/demo/wire.h"
#include "formats/quake/vfs/fields.h"

enum { MOST_ENTITIES = 32768, MOST_MODELS = 8192, MOST_RECORDS = 3000000, LONGEST_MESSAGE = 65536, LONGEST_NAME = 64 };

// The commands that matter here.
enum {
    DISCONNECT = 2,
    VERSION = 4,
    SET_VIEW,
    SOUND,
    TIME,
    SET_ANGLES = 10,
    SERVER_INFO,
    LIGHT_STYLE,
    PLAYER = 15,
    COLORS = 17,
    STATIC = 20,
    BASELINE = 22,
    EFFECT,
    INTERMISSION = 30,
    FINALE,
    CUTSCENE = 34,
    LONG_BASELINE = 42,
    LONG_STATIC,
    LOCAL_SOUND = 56,
    UPDATE = 128
};

// The fields of the others, as for `wire_skip`.
static const char *const SKIPPED[] = {
    [1] = "",    [3] = "14", [8] = "t",  [9] = "t",   [13] = "1t", [14] = "12", [16] = "2",   [18] = "p41",
    [19] = "2p", [24] = "1", [25] = "1", [26] = "t",  [27] = "",   [28] = "",   [29] = "p12", [32] = "2",
    [33] = "",   [37] = "t", [40] = "",  [41] = "42", [44] = "p4", [52] = "t"};

typedef struct Slot {
    DemoState baseline;
    DemoTrack *track;
} Slot;

typedef struct Recorder {
    Demo *demo;
    Arena *arena;
    Diag *diag;
    Wire wire;
    Slot *slots;
    DemoTrack *weapon_track;
    DemoState weapon;
    DemoView view;
    uint8_t colors[UINT8_MAX + 1]; // of each player
    float clock;                   // the server's
    float last_time;               // of the message before
    size_t records;
    bool has_started, has_update, has_ended;
    const char *fault; // or NULL
} Recorder;

static DemoTrack *add_track(Recorder *recorder, TrackKind kind, int number) {
    DemoTrack *track = arena_copy(recorder->arena, &(DemoTrack){kind, number}, sizeof *track);
    ARRAY_PUSH(recorder->arena, &recorder->demo->tracks, track);
    recorder->records += 8; // for the room that its keys start with
    return track;
}

static Slot *slot_of(Recorder *recorder, int number) {
    recorder->fault = number >= MOST_ENTITIES ? "an entity's number is too high" : recorder->fault;
    Slot *slot = &recorder->slots[number % MOST_ENTITIES];
    slot->track = slot->track ? slot->track : add_track(recorder, TRACK_ENTITY, number);
    return slot;
}

static bool is_same(const DemoState *a, const DemoState *b) {
    return vec3_is_zero(a->origin - b->origin) && vec3_is_zero(a->angles - b->angles) && a->model == b->model &&
           a->frame == b->frame && a->colors == b->colors && a->skin == b->skin && a->effects == b->effects &&
           a->alpha == b->alpha && a->scale == b->scale;
}

static void add_key(Recorder *recorder, DemoTrack *track, DemoKey key) {
    key.state.model = key.state.model < recorder->demo->models.count ? key.state.model : 0;
    key.state.colors = key.state.colors ? 1 + recorder->colors[(key.state.colors - 1) & UINT8_MAX] : 0;
    size_t count = track->keys.count;
    key.follows = count > 0 && track->keys.items[count - 1].until >= recorder->last_time;
    if (key.follows && is_same(&track->keys.items[count - 1].state, &key.state)) {
        track->keys.items[count - 1].until = key.until;
    } else {
        ARRAY_PUSH(recorder->arena, &track->keys, key);
        recorder->records++;
    }
}

static void add_flash(Recorder *recorder, Vec3 origin, bool is_explosion) {
    ARRAY_PUSH(recorder->arena, &recorder->demo->flashes, (DemoFlash){origin, recorder->view.time, is_explosion});
    recorder->records++;
}

static void read_update(Recorder *recorder, uint8_t command) {
    const float muzzle_height = 16, muzzle_reach = 18;
    if (!recorder->has_started) {
        recorder->has_started = true;
        recorder->demo->clock = recorder->clock;
    }
    int number;
    uint32_t bits = wire_update_bits(&recorder->wire, command, &number);
    Slot *slot = slot_of(recorder, number);
    DemoState state = wire_update(&recorder->wire, bits, slot->baseline);
    add_key(recorder, slot->track, (DemoKey){state, recorder->view.time, recorder->view.time});
    recorder->has_update = true;
    if (state.effects & EFFECT_MUZZLE_FLASH) {
        Vec3 ahead = angles_to_transform(state.angles * vec3(-1, 1, 1), vec3_splat(0)).x;
        add_flash(recorder, state.origin + vec3(0, 0, muzzle_height) + muzzle_reach * ahead, false);
    }
}

// A bolt of lightning is a chain of models.
static void read_beam(Recorder *recorder, const char *name) {
    enum { MOST_LINKS = 64 };
    const float link_length = 30, lasts = 0.1f;
    wire_skip(&recorder->wire, "2");
    Vec3 start = wire_point(&recorder->wire), way = wire_point(&recorder->wire) - start;
    uint16_t model = (uint16_t)recorder->demo->models.count;
    while (model > 0 && strcmp(recorder->demo->models.items[--model], name) != 0) {
    }
    for (int i = 0; model > 0 && i < MOST_LINKS && (float)i * link_length < vec3_length(way); i++) {
        Vec3 angles = angles_toward(way) * vec3(-1, 1, 0) + vec3(0, 0, 137.5f * (float)(recorder->records % 360));
        DemoState link = {start + vec3_normalize(way) * ((float)i * link_length), angles, model,
                          .effects = i % 4 == 2 ? EFFECT_DIM_LIGHT : 0};
        add_key(recorder, add_track(recorder, TRACK_ENTITY, 0),
                (DemoKey){link, recorder->view.time, recorder->view.time + lasts});
    }
}

static void read_effect(Recorder *recorder) {
    enum { EXPLOSION = 3, COLORED_EXPLOSION = 12, KINDS = 14 };
    static const char *const beams[KINDS] = {
        [5] = "progs/bolt.mdl", [6] = "progs/bolt2.mdl", [9] = "progs/bolt3.mdl", [13] = "progs/beam.mdl"};
    uint8_t kind = reader_u8(&recorder->wire.reader);
    if (kind >= KINDS) {
        recorder->fault = "an effect is of an unknown kind";
    } else if (beams[kind]) {
        read_beam(recorder, beams[kind]);
    } else if (kind == EXPLOSION || kind == COLORED_EXPLOSION) {
        add_flash(recorder, wire_point(&recorder->wire), true);
        wire_skip(&recorder->wire, kind == EXPLOSION ? "" : "2");
    } else {
        wire_point(&recorder->wire);
    }
}

static void read_protocol(Recorder *recorder) {
    int protocol = recorder->wire.protocol = recorder->demo->protocol = reader_i32(&recorder->wire.reader);
    if (protocol != PROTOCOL_QUAKE && protocol != PROTOCOL_FITZQUAKE && protocol != PROTOCOL_RMQ) {
        recorder->fault = arena_format(recorder->arena, "its protocol is %d, and not 15, 666 or 999", protocol);
    }
}

static const char *printable(const char *text, Arena *arena) {
    Reader field = {.bytes = {(const uint8_t *)text, MIN(strlen(text), (size_t)LONGEST_NAME)}};
    return field_name(&field, field.bytes.size, arena);
}

static void read_server_info(Recorder *recorder) {
    Wire *wire = &recorder->wire;
    Names *models = &recorder->demo->models;
    if (models->count > 0) {
        diag_warning(recorder->diag, PLACE_FILE(recorder->demo->file.shown),
                     "it goes on to another level after %.1f s; only the first is played", recorder->view.time);
        recorder->has_ended = true;
        return;
    }
    read_protocol(recorder);
    wire->flags = wire->protocol == PROTOCOL_RMQ ? reader_u32(&wire->reader) : 0;
    wire_skip(wire, "2");
    recorder->demo->title = printable(wire_text(wire), recorder->arena);
    ARRAY_PUSH(recorder->arena, models, "");
    for (const char *name = wire_text(wire); *name && models->count < MOST_MODELS; name = wire_text(wire)) {
        ARRAY_PUSH(recorder->arena, models, printable(name, recorder->arena));
    }
    while (*wire_text(wire)) { // the sounds
    }
}

static void read_style(Recorder *recorder) {
    uint8_t style = reader_u8(&recorder->wire.reader);
    DemoStyle change = {recorder->view.time, wire_text(&recorder->wire)};
    ARRAY_PUSH(recorder->arena, &recorder->demo->styles[style], change);
    recorder->records++;
}

// Returns false if the command is not about the player.
static bool read_of_player(Recorder *recorder, uint8_t command) {
    Wire *wire = &recorder->wire;
    if (command == SET_VIEW) {
        recorder->view.viewer = slot_of(recorder, reader_u16(&wire->reader))->track;
    } else if (command == SET_ANGLES) {
        wire_angles(wire); // the block has them too
        recorder->view.was_turned = true;
    } else if (command == PLAYER) {
        wire_player(wire, &recorder->view, &recorder->weapon);
    } else if (command == COLORS) {
        uint8_t player = reader_u8(&wire->reader);
        recorder->colors[player] = reader_u8(&wire->reader);
    } else if (command == INTERMISSION || command == FINALE || command == CUTSCENE) {
        wire_skip(wire, command == INTERMISSION ? "" : "t");
        recorder->view.is_intermission = true;
    } else {
        return false;
    }
    return true;
}

static void read_command(Recorder *recorder) {
    enum { LARGE_SOUND = 16 };
    Wire *wire = &recorder->wire;
    uint8_t command = reader_u8(&wire->reader);
    if (command & UPDATE) {
        read_update(recorder, command & ~UPDATE);
    } else if (command < COUNT_OF(SKIPPED) && SKIPPED[command]) {
        wire_skip(wire, SKIPPED[command]);
    } else if (command == TIME) {
        recorder->clock = field_number(&wire->reader);
        recorder->last_time = recorder->view.time;
        recorder->view.time =
            recorder->has_started ? maxf(recorder->clock - recorder->demo->clock, recorder->view.time) : 0;
    } else if (command == BASELINE || command == LONG_BASELINE) {
        Slot *slot = slot_of(recorder, reader_u16(&wire->reader));
        slot->baseline = wire_baseline(wire, command == LONG_BASELINE);
    } else if (command == STATIC || command == LONG_STATIC) {
        add_key(recorder, add_track(recorder, TRACK_STATIC, 0),
                (DemoKey){wire_baseline(wire, command == LONG_STATIC), -INFINITY, INFINITY});
    } else if (command == SOUND) {
        wire_skip_sound(wire);
    } else if (command == LOCAL_SOUND) {
        wire_skip(wire, reader_u8(&wire->reader) & LARGE_SOUND ? "2" : "1");
    } else if (command == EFFECT) {
        read_effect(recorder);
    } else if (command == LIGHT_STYLE) {
        read_style(recorder);
    } else if (command == SERVER_INFO) {
        read_server_info(recorder);
    } else if (command == VERSION) {
        read_protocol(recorder);
    } else if (command == DISCONNECT) {
        recorder->has_ended = true;
    } else if (!read_of_player(recorder, command)) {
        recorder->fault = arena_format(recorder->arena, "a message has the unknown command %d", command);
    }
}

static void read_block(Recorder *recorder, Reader *file) {
    int32_t size = reader_i32(file);
    recorder->view.angles = field_vector(file);
    const uint8_t *message = size >= 0 && size <= LONGEST_MESSAGE ? reader_take(file, (size_t)size, 1) : NULL;
    Reader *reader = &recorder->wire.reader;
    *reader = (Reader){.bytes = {message, message ? (size_t)size : 0}, .overrun = !message || file->overrun};
    recorder->has_update = false;
    while (reader_left(reader) > 0 && !reader->overrun && !recorder->fault && !recorder->has_ended &&
           recorder->records <= MOST_RECORDS) {
        read_command(recorder);
    }
    recorder->fault = reader->overrun && !recorder->fault ? "it is cut short or damaged" : recorder->fault;
    if (recorder->has_update && recorder->view.viewer && !recorder->fault) {
        DemoState weapon = recorder->view.is_intermission ? (DemoState){0} : recorder->weapon;
        add_key(recorder, recorder->weapon_track, (DemoKey){weapon, recorder->view.time, recorder->view.time});
        ARRAY_PUSH(recorder->arena, &recorder->demo->views, recorder->view);
        recorder->records++;
        recorder->view.was_turned = false;
    }
}

// What is there at the end stays, for frames that come after it.
static void hold_end(Demo *demo) {
    for (size_t i = 0; i < demo->tracks.count; i++) {
        const DemoTrack *track = demo->tracks.items[i];
        DemoKey *last = track->keys.count > 0 ? &track->keys.items[track->keys.count - 1] : NULL;
        if (last && last->until >= demo_duration(demo)) {
            last->until = INFINITY;
        }
    }
}

const Demo *demo_read(const GameFile *file, Arena *arena, Diag *diag) {
    enum { LONGEST_HEADER = 16 }; // the number of a track of music
    Place place = PLACE_FILE(file->shown);
    const uint8_t *line_end =
        file->bytes.size > 0 ? memchr(file->bytes.data, '\n', MIN(file->bytes.size, (size_t)LONGEST_HEADER)) : NULL;
    if (!line_end) {
        diag_error(diag, place, "not a demo of Quake: it does not start with a line that holds a number");
        return NULL;
    }
    Reader reader = {.bytes = file->bytes, .offset = (size_t)(line_end + 1 - file->bytes.data)};
    Demo *demo = ARENA_NEW(arena, Demo);
    demo->file = *file;
    Recorder recorder = {demo, arena, diag, .wire.protocol = PROTOCOL_QUAKE,
                         .slots = ARENA_ARRAY(arena, Slot, MOST_ENTITIES)};
    recorder.weapon_track = add_track(&recorder, TRACK_WEAPON, 0);
    size_t offset = 0;
    while (reader_left(&reader) > 0 && !recorder.fault && !recorder.has_ended && recorder.records <= MOST_RECORDS) {
        offset = reader.offset;
        read_block(&recorder, &reader);
    }
    if (recorder.records > MOST_RECORDS) {
        diag_error(diag, place, "the demo is too long: things change in it more than %d times", MOST_RECORDS);
        return NULL;
    }
    if (demo->views.count == 0 || demo->models.count <= DEMO_WORLD) {
        diag_error(diag, place, "at byte %zu: %s", offset,
                   recorder.fault ? recorder.fault : "the demo ends before its first picture");
        return NULL;
    }
    if (recorder.fault) {
        diag_warning(diag, place, "at byte %zu: %s; the demo ends there, after %.1f s", offset, recorder.fault,
                     demo_duration(demo));
    }
    hold_end(demo);
    return demo;
}
