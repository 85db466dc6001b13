// formats/mesh/ply_file.h: a PLY file's header, and the numbers after it. Private to the PLY reader.
#pragma once

#include "base/reader.h"
#include "formats/mesh/ply.h"

enum { PLY_PARALLEL_COUNT = 1 << 16 }; // more vertices or faces than this are copied on all threads

typedef enum PlyType { PLY_I8, PLY_U8, PLY_I16, PLY_U16, PLY_I32, PLY_U32, PLY_F32, PLY_F64, PLY_TYPES } PlyType;

typedef struct PlyProperty {
    const char *name; // in lower case
    PlyType type;
    bool is_list;
    bool follows_another; // in its element
    PlyType count_type;
} PlyProperty;

typedef struct PlyElement {
    const char *name; // in lower case
    size_t count;
    ARRAY(PlyProperty) properties;
} PlyElement;

typedef struct PlyFile {
    SourceFile source;
    Diag *diag;
    Arena *scratch;
    Reader reader;
    bool is_text;
    Place bad_number; // the first word of a text file that is not a number; the reader then has `overrun` set
    ARRAY(PlyElement) elements;
    PlyPictures *pictures;
    const bool *is_lost; // for each vertex, whether it is not finite; or NULL
} PlyFile;

// Leaves the reader at the first number, or reports and returns false. The pictures' names go to `arena`.
MUST_USE bool ply_read_header(PlyFile *file, Arena *arena);

// What a colour of this type runs to.
float ply_full_color(PlyType type);

// The places of the properties that hold red, green and blue. False if it has none.
bool ply_find_colors(const PlyElement *element, int found[3]);

size_t ply_type_size(PlyType type);

// These set the reader's `overrun` and give 0 when the file ends too soon.
double ply_number(PlyFile *file, PlyType type);
size_t ply_list_length(PlyFile *file, const PlyProperty *list); // never more than the bytes that are left
void ply_skip(PlyFile *file, const PlyProperty *property);

// Whether the reader has not overrun; if it has, reports that `element` is cut short or spoiled.
MUST_USE bool ply_check(PlyFile *file, const PlyElement *element);

// The same, after checking that the file has room for the element at all. Call it before allocating.
MUST_USE bool ply_check_room(PlyFile *file, const PlyElement *element);

// An error about the file as a whole.
#define PLY_ERROR(ply, ...) diag_error((ply)->diag, PLACE_FILE((ply)->source.name), __VA_ARGS__)

// Each reads one element into the mesh, with arrays in `arena`, or reports and returns false. Faces need the vertices.
MUST_USE bool ply_read_vertices(PlyFile *file, const PlyElement *element, Arena *arena, Mesh *mesh);
MUST_USE bool ply_read_faces(PlyFile *file, const PlyElement *element, Arena *arena, Mesh *mesh);
