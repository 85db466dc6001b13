// formats/mesh/assimp_files.h: holds the files that Assimp opens for a model, such as an .mtl or .bin, to the scope.
#pragma once

#include "shaderlang/load.h"

#include <assimp/cfileio.h>

typedef struct ModelFiles ModelFiles;

// For the model at `path`, which has been admitted. It lives in the load's arena.
MUST_USE ModelFiles *model_files_create(const char *path, Load *load);

// Its functions report nothing, so they may run in a trial.
struct aiFileIO *model_files_for_assimp(ModelFiles *files);

// After an import: records the files that it opened. If it was kept from one, reports and returns false.
MUST_USE bool model_files_admit(ModelFiles *files, Place place);
