// formats/quake/demo/demo.h: a recorded game of Quake, as what each thing is like at any time.
//
// Times are in seconds from the first picture. Once read, it is safe from any thread.
#pragma once

#include "formats/quake/scene/viewpoint.h"

enum { DEMO_WORLD = 1, DEMO_STYLES = 256 };
enum { EFFECT_MUZZLE_FLASH = 2, EFFECT_BRIGHT_LIGHT = 4, EFFECT_DIM_LIGHT = 8 };

typedef struct DemoState {
    Vec3 origin, angles;
    uint16_t model, frame; // model 0 is none
    uint16_t colors;       // as in FigureChoice
    uint8_t skin, effects;
    uint8_t alpha, scale; // in 254ths from 1, and in sixteenths; 0 for the usual
    bool steps;           // it moves ten times a second, as monsters do
} DemoState;

// A stretch of the server's messages in which an entity does not change.
typedef struct DemoKey {
    DemoState state;
    float from, until;
    bool follows; // the key before, with no message between
} DemoKey;

typedef enum TrackKind { TRACK_ENTITY, TRACK_STATIC, TRACK_WEAPON } TrackKind;

typedef struct DemoTrack {
    TrackKind kind;
    int number; // of an entity
    ARRAY(DemoKey) keys;
} DemoTrack;

// What one message says of the player.
typedef struct DemoView {
    float time, height;
    Vec3 angles, punch, velocity;
    const DemoTrack *viewer;
    bool is_on_ground, is_dead, is_intermission, was_turned;
} DemoView;

typedef struct DemoFlash {
    Vec3 origin;
    float time;
    bool is_explosion; // else a muzzle's
} DemoFlash;

typedef struct DemoStyle {
    float time;
    const char *pattern; // a letter for each tenth of a second, in which 'a' is dark and 'm' normal
} DemoStyle;

typedef struct Demo {
    GameFile file;
    int protocol;
    const char *title; // of its level
    float clock;       // the server's, at the first picture
    Names models;      // by number; the first is ""
    ARRAY(DemoTrack *) tracks;
    ARRAY(DemoView) views; // at least one
    ARRAY(DemoFlash) flashes;
    ARRAY(DemoStyle) styles[DEMO_STYLES];
} Demo;

// Reads the first level of a demo of protocol 15, 666 or 999. One that is cut short gets a warning. On failure, reports
// and returns NULL.
MUST_USE const Demo *demo_read(const GameFile *file, Arena *arena, Diag *diag);

// The rest is in playback.c.
float demo_duration(const Demo *demo);

// The player's eye, with the bob of a walk, the lean of a turn and the kick of a weapon.
Viewpoint demo_viewpoint(const Demo *demo, float time);

// Where the weapon is held: from its own space to the map's.
Transform demo_weapon_place(const Demo *demo, float time);

// The entity through whose eyes it is seen.
const DemoTrack *demo_viewer(const Demo *demo, float time);

// An entity between its messages, as the game shows it.
typedef struct DemoPose {
    DemoState state;
    int old_frame;
    float fraction; // of the way from that to its frame
} DemoPose;

// Returns false if it is not there then.
bool demo_pose(const DemoTrack *track, float time, DemoPose *pose);

// How bright the lamps of a style are, as displayed; 1 is normal.
float demo_style(const Demo *demo, int style, float time);
