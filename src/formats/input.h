// formats/input.h: loads any input that Shoal takes, recognised by its content.
#pragma once

#include "scene/builder.h"

typedef enum Dialect { DIALECT_DETECT, DIALECT_V3, DIALECT_V4 } Dialect;

typedef struct InputOptions {
    Dialect dialect;
    const char *const *games; // Quake folders and archives; later ones win
    size_t game_count;
    const char *camera; // in a Quake map: the number of one of its cameras, or "X Y Z PITCH YAW [ROLL]"; or NULL
    const char *pose;   // of a Quake model: a frame's number or name, or an animation's; or NULL
    int skin;
    bool nearest;           // Quake textures are not smoothed
    float turntable_period; // seconds in which a lone model turns once; 0 if it stands still
} InputOptions;

typedef struct InputFact {
    const char *name;
    double value;
} InputFact;

typedef struct InputList {
    const char *name; // such as "cameras"
    ARRAY(const char *) items;
} InputList;

// What `shoal info` tells beyond the scene itself.
typedef struct InputInfo {
    const char *format;
    bool has_own_figures; // `triangles` and `bounds` are the file's own, and stand in for the scene's
    bool is_listing;      // a game folder or archive, which has lists and no scene
    uint64_t triangles;
    Bounds bounds;
    ARRAY(InputFact) facts;
    ARRAY(InputList) lists;
} InputInfo;

// Sets the load's folder and describes the input to `builder`. Inputs that are not scenes get a camera and light.
MUST_USE bool input_load(const char *path, const InputOptions *options, Builder *builder, InputInfo *info);

// The same for a pbrt scene held in memory; `name` is for messages. Relative names start at the load's folder.
// `options` and `info` may be NULL.
MUST_USE bool input_load_text(const char *name, const char *text, const InputOptions *options, Builder *builder,
                              InputInfo *info);
