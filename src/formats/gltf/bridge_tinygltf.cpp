// tinygltf is compiled here, with hidden symbols. Debian's Draco exports another version under the same names, which
// would take the place of a shared library's.
#include <nlohmann/json.hpp>

#include <fstream> // which it forgets when it has no file system

#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_INCLUDE_JSON
#include <tiny_gltf.h>
