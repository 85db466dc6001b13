// formats/input.h: loads any input that Shoal takes, recognised by its content.
#pragma once

#include "scene/builder.h"

typedef enum Dialect { DIALECT_DETECT, DIALECT_V3, DIALECT_V4 } Dialect;

typedef struct InputOptions {
    Dialect dialect;
    const char *const *games; // Quake folders and archives; later ones win
    size_t game_count;
    const char *camera; // the number or name of one of its cameras, or in a Quake map "X Y Z PITCH YAW [ROLL]"; or NULL
    const char *pose;   // of a model: a frame's number or name, or an animation's; or NULL
    int skin;
    const char *const *flight; // two or more cameras that a map's animation passes, from one of its times to the other
    size_t flight_count;
    float flight_times[2];
    const char *materials; // of a Quake map: "guessed", "relief" or a file of rules; or NULL
    float haze;            // of a Quake map, if it `has_haze`
    bool has_haze;
    bool has_skin, is_animation;
    bool may_be_part;       // of a scene, with no WorldBegin
    bool nearest;           // Quake textures are not smoothed
    float turntable_period; // seconds in which a lone model turns once; 0 if it stands still
    bool is_transparent;    // a lone model then stands on a shadow catcher
} InputOptions;

typedef struct InputFact {
    const char *name;
    double value;
} InputFact;

typedef struct InputList {
    const char *name; // such as "cameras"
    ARRAY(const char *) items;
} InputList;

// Which of the options have an effect on an input.
typedef enum Takes {
    TAKES_CAMERA = 1,
    TAKES_POSE = 2,
    TAKES_SKIN = 4,
    TAKES_TURNTABLE = 8,
    TAKES_FLIGHT = 16,
    TAKES_MOOD = 32
} Takes;

// What `shoal info` tells beyond the scene itself.
typedef struct InputInfo {
    const char *format;
    unsigned takes;
    bool has_own_figures; // `triangles` and `bounds` are the file's own, and stand in for the scene's
    bool is_listing;      // a game folder or archive, which has lists and no scene
    uint64_t triangles;
    Bounds bounds;
    Map materials; // a scene's named ones
    ARRAY(InputFact) facts;
    ARRAY(InputList) lists;
} InputInfo;

// Sets the load's folder and describes the input to `builder`. Inputs that are not scenes get a camera and light.
MUST_USE bool input_load(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);

// The same for a pbrt scene held in memory; `name` is for messages. Relative names start at the load's folder.
// `options` and `info` may be NULL.
MUST_USE bool input_load_text(const char *name, const char *text, const InputOptions *options, Builder *builder,
                              InputInfo *info);

// A message about an option that was given and has no effect on the input, or NULL.
const char *input_idle_option(const InputOptions *options, const InputInfo *info);

// After any comments, which scenes and OBJ files write alike.
const char *input_first_word(Bytes start, Arena *arena);

// foreign.c: if the file is of a format that Shoal knows and does not read, reports that and returns false.
MUST_USE bool input_refuse_foreign(const char *path, Bytes start, Diag *diag, Place place);
