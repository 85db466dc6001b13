// The only code that calls OpenVDB. No exception leaves it.
#include "media/vdb/sparse.h"

#include <openvdb/io/File.h>
#include <openvdb/openvdb.h>
#include <tbb/task_arena.h>

#include <array>
#include <cstdio>
#include <new>
#include <string>
#include <vector>

namespace {

struct Handle {
    openvdb::FloatGrid::Ptr grid;
    std::vector<SparseCube> cubes;
    std::string names;
    std::array<char, 256> error{};
};

void list_cubes(const openvdb::FloatTree &tree, std::vector<SparseCube> &cubes) {
    for (auto leaf = tree.cbeginLeaf(); leaf; ++leaf) {
        const openvdb::Coord &at = leaf->origin();
        cubes.push_back({{at.x(), at.y(), at.z()}, 8, 0, leaf->buffer().data()});
    }
    auto tile = tree.cbeginValueOn();
    tile.setMaxDepth(openvdb::FloatTree::ValueOnCIter::LEAF_DEPTH - 1);
    for (; tile; ++tile) {
        const openvdb::CoordBBox box = tile.getBoundingBox();
        if (*tile > 0) {
            cubes.push_back({{box.min().x(), box.min().y(), box.min().z()}, box.dim().x(), *tile, nullptr});
        }
    }
}

void read_into(Handle &handle, const char *path, const char *name, SparseGrid &result) {
    openvdb::initialize();
    openvdb::io::File file(path);
    file.open(false);
    for (auto each = file.beginName(); each != file.endName(); ++each) {
        handle.names += " '" + each.gridName() + "'";
    }
    result.names = handle.names.c_str();
    result.is_found = file.hasGrid(name);
    handle.grid = result.is_found ? openvdb::gridPtrCast<openvdb::FloatGrid>(file.readGrid(name)) : nullptr;
    result.is_float = handle.grid != nullptr;
    if (!result.is_float) {
        return;
    }
    if (!handle.grid->transform().isLinear()) {
        throw std::runtime_error("its grid is a frustum, not a box");
    }
    result.is_level_set = handle.grid->getGridClass() == openvdb::GRID_LEVEL_SET;
    const openvdb::Mat4d matrix = handle.grid->transform().baseMap()->getAffineMap()->getMat4();
    for (int i = 0; i < 12; i++) {
        result.to_medium[i / 3][i % 3] = matrix(i / 3, i % 3);
    }
    list_cubes(handle.grid->constTree(), handle.cubes);
    result.cubes = handle.cubes.data();
    result.cube_count = handle.cubes.size();
}

// Each call stays on its own thread: OpenVDB's would outlast it.
void *read_grid(const char *path, const char *name, SparseGrid *grid, const char **error) noexcept {
    *grid = {};
    *error = "out of memory";
    auto *handle = new (std::nothrow) Handle;
    try {
        if (handle) {
            tbb::task_arena(1).execute([&] { read_into(*handle, path, name, *grid); });
            *error = nullptr;
        }
    } catch (const std::exception &exception) {
        (void)snprintf(handle->error.data(), handle->error.size(), "%s", exception.what());
        *error = handle->error.data();
    }
    return handle;
}

void release(void *handle) noexcept {
    tbb::task_arena(1).execute([&] { delete static_cast<Handle *>(handle); });
}

} // namespace

extern "C" __attribute__((visibility("default"))) const VdbBridge shoal_vdb_bridge = {read_grid, release};
