// formats/mesh/assimp.h: the parts of the reader that calls Assimp. Private to this folder.
#pragma once

#include "formats/mesh/model.h"
#include "formats/mesh/side_files.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

// assimp_files.c
struct aiFileIO assimp_file_functions(SideFiles *files);

// assimp_materials.c. `embedded` has a place for each of the scene's pictures. On failure, reports and returns false.
MUST_USE bool assimp_look(const ModelRequest *request, const struct aiScene *scene, const struct aiMaterial *material,
                          bool has_colors, PictureFile **embedded, ModelLook *look);
