#include "formats/mesh/ply.h"

#include "formats/mesh/ply_file.h"

static bool skip_element(PlyFile *file, const PlyElement *element) {
    for (size_t i = 0; i < element->count && element->properties.count > 0 && !file->reader.overrun; i++) {
        for (size_t property = 0; property < element->properties.count; property++) {
            ply_skip(file, &element->properties.items[property]);
        }
    }
    return ply_check(file, element);
}

static bool holds_faces(const PlyElement *element) {
    return element->count > 0 && (strcmp(element->name, "face") == 0 || strcmp(element->name, "tristrips") == 0);
}

// Faces are read last, wherever they stand, because cutting a polygon needs its vertices.
static bool read_elements(PlyFile *file, Arena *arena, Mesh *mesh) {
    const PlyElement *faces = NULL;
    size_t faces_offset = 0;
    for (size_t i = 0; i < file->elements.count && !(faces && mesh->positions); i++) {
        const PlyElement *element = &file->elements.items[i];
        if (!ply_check_room(file, element)) {
            return false;
        }
        if (!faces && holds_faces(element)) {
            faces = element;
            faces_offset = file->reader.offset;
        }
        if (!mesh->positions && strcmp(element->name, "vertex") == 0) {
            if (!ply_read_vertices(file, element, arena, mesh)) {
                return false;
            }
        } else if (!mesh->positions || !faces) {
            if (!skip_element(file, element)) {
                return false;
            }
        }
    }
    if (!mesh->positions) {
        return PLY_ERROR(file, "the PLY file has no 'vertex' element");
    }
    file->reader.offset = faces_offset;
    return !faces || ply_read_faces(file, faces, arena, mesh);
}

static bool parse(const char *name, Bytes file, Arena *arena, Diag *diag, Mesh *mesh, PlyPictures *pictures) {
    text_decode(file, arena, &file); // one that breaks off is reported as cut short
    PlyFile ply = {
        .source = {.name = name, .text = (const char *)file.data, .length = file.size},
        .diag = diag,
        .scratch = arena_create(arena),
        .reader = {.bytes = file},
        .pictures = pictures,
    };
    *mesh = (Mesh){0};
    *pictures = (PlyPictures){0};
    bool ok = ply_read_header(&ply, arena) && read_elements(&ply, arena, mesh);
    arena_destroy(ply.scratch);
    return ok;
}

bool ply_read(const char *path, Arena *arena, Diag *diag, Place place, Mesh *mesh, PlyPictures *pictures) {
    Arena *scratch = arena_create(arena);
    Bytes file;
    bool ok = file_read(path, scratch, diag, place, &file) && parse(path, file, arena, diag, mesh, pictures);
    arena_destroy(scratch);
    return ok;
}
