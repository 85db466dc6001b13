// formats/mesh/obj.h: what the lines of an OBJ file say. Private to its reader.
#pragma once

#include "formats/mesh/model.h"

// Counted from 1; 0 if it is absent.
typedef struct ObjCorner {
    uint32_t vertex, uv, normal;
} ObjCorner;

typedef struct ObjFace {
    uint32_t size; // of corners
    uint32_t part, smoothing_group;
} ObjFace;

typedef struct ObjPart {
    const char *name, *material; // or NULL
    bool has_uvs;
} ObjPart;

typedef struct Obj {
    const ModelRequest *request;
    Arena *scratch; // holds all of this
    ARRAY(double) positions;
    ARRAY(float) colors, uvs, normals; // the first is empty, or has -1 for the vertices without one
    ARRAY(ObjCorner) corners;
    ARRAY(ObjFace) faces;
    ARRAY(uint32_t) lines; // pairs of vertices, counted from 0
    ARRAY(ObjPart) parts;
    ARRAY(const char *) libraries;
    bool has_smoothing_groups, lacks_normals, has_flat_faces_only;
} Obj;

// On failure, reports and returns false.
MUST_USE bool obj_parse(const SourceFile *file, Obj *obj);
