// formats/gltf/bridge.hpp: the parts of the module that calls tinygltf, Draco and meshoptimizer. These throw on failure.
#pragma once

#include "formats/gltf/document.h"

#include <tiny_gltf.h>

// bridge_load.cpp
tinygltf::Model gltf_load(const GltfRequest &request);

// bridge_unpack.cpp: leaves plain buffers, and views that lie within them.
void gltf_unpack(tinygltf::Model &model, size_t most_bytes);

// A member of an extension. It is a null value if either is absent.
inline const tinygltf::Value &member(const tinygltf::Value &object, const char *name) {
    static const tinygltf::Value none;
    return object.Has(name) ? object.Get(name) : none;
}

inline const tinygltf::Value &extension(const tinygltf::ExtensionMap &extensions, const char *name) {
    static const tinygltf::Value none;
    const auto found = extensions.find(name);
    return found == extensions.end() ? none : found->second;
}

inline int integer(const tinygltf::Value &value, int fallback = -1) {
    return value.IsInt() ? value.Get<int>() : fallback;
}
