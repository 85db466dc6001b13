// NanoVDB files are images of memory. Their library trusts every offset in them and reads only its own version, so the
// tree is walked here, by a table of the layouts.
#include "base/limits.h"
#include "base/reader.h"
#include "media/vdb/files.h"

#include <blosc.h>
#include <zlib.h>

enum { CODEC_NONE, CODEC_ZIP, CODEC_BLOSC, TYPE_FLOAT_GRID = 1, CLASS_LEVEL_SET = 1 };
enum { LEAF, LOWER, UPPER, ROOT, LEAF_BYTES = 2144, ROOT_TILES_AT = 64, ROOT_TILE_BYTES = 32 };

// Offsets in bytes. Those of nodes are for LOWER and UPPER.
typedef struct Layout {
    uint32_t version;
    int meta_bytes, name_size_at;
    int matrix_at, origin_at, tree_at;
    int tile_count_at, leaf_values_at;
    int masks_at, table_at[2], entry_bytes;
    int node_bytes[3]; // of each level, if children are given by their number in it; 0 if by their distance
} Layout;

static const Layout layouts[] = {
    {19, 144, 40, 400, 544, 608, 32, 64, 0, {1024, 8192}, 4, {LEAF_BYTES, 17472, 139328}},
    {32, 176, 136, 384, 528, 672, 24, 96, 32, {1088, 8256}, 8},
};

typedef struct Walk {
    const Layout *layout;
    Reader grid;
    int64_t levels[ROOT + 1]; // where each starts
    int64_t budget;           // bytes of nodes not yet visited, which ends a tree that is no tree
    ARRAY(SparseCube) cubes;
    Arena *arena;
} Walk;

static Reader at(Walk *walk, int64_t offset, size_t size) {
    Reader reader = reader_slice(&walk->grid, offset, 1, size);
    walk->grid.overrun |= reader.overrun;
    return reader;
}

static void walk_node(Walk *walk, int level, int64_t offset, SparseCube cube);

static void walk_child(Walk *walk, int level, int64_t parent, Reader *entry, SparseCube cube) {
    int bytes = walk->layout->node_bytes[level];
    uint64_t offset = bytes ? walk->levels[level] + (uint64_t)reader_u32(entry) * bytes : parent + reader_u64(entry);
    walk_node(walk, level, (int64_t)MIN(offset, walk->grid.bytes.size), cube);
}

static void walk_node(Walk *walk, int level, int64_t offset, SparseCube cube) {
    const Layout *layout = walk->layout;
    int bits = level + 3, count = 1 << 3 * bits;
    walk->budget -= count * (int64_t)sizeof(float);
    walk->grid.overrun |= walk->budget < 0;
    if (level == LEAF) {
        cube.values = at(walk, offset + layout->leaf_values_at, count * sizeof(float)).bytes.data;
        ARRAY_PUSH(walk->arena, &walk->cubes, cube);
        return;
    }
    const uint8_t *masks = at(walk, offset + layout->masks_at, count / 4).bytes.data;
    Reader table = at(walk, offset + layout->table_at[level - LOWER], (size_t)count * layout->entry_bytes);
    for (int i = 0; i < count && !walk->grid.overrun; i++) {
        int side = cube.side >> bits, last = (1 << bits) - 1;
        SparseCube part = {{cube.origin[0] + (i >> 2 * bits) * side, cube.origin[1] + (i >> bits & last) * side,
                            cube.origin[2] + (i & last) * side},
                           side};
        table.offset = (size_t)i * layout->entry_bytes;
        if (masks[(count + i) / 8] >> i % 8 & 1) {
            walk_child(walk, level - 1, offset, &table, part);
        } else if (masks[i / 8] >> i % 8 & 1 && (part.value = reader_f32(&table)) > 0) {
            ARRAY_PUSH(walk->arena, &walk->cubes, part);
        }
    }
}

static void walk_root(Walk *walk) {
    const Layout *layout = walk->layout;
    Reader tree = at(walk, layout->tree_at, (ROOT + 1) * sizeof(uint64_t));
    for (int level = LEAF; level <= ROOT; level++) {
        uint64_t offset = reader_u64(&tree);
        walk->levels[level] = layout->tree_at + (int64_t)MIN(offset, walk->grid.bytes.size);
    }
    int64_t root = walk->levels[ROOT];
    Reader count = at(walk, root + layout->tile_count_at, sizeof(uint32_t));
    for (int64_t i = 0, end = reader_u32(&count); i < end && !walk->grid.overrun; i++) {
        Reader tile = at(walk, root + ROOT_TILES_AT + i * ROOT_TILE_BYTES, ROOT_TILE_BYTES);
        uint64_t key = reader_u64(&tile);
        SparseCube cube = {{(int32_t)((uint32_t)(key >> 42) << 12), (int32_t)((uint32_t)(key >> 21) << 12),
                            (int32_t)((uint32_t)key << 12)},
                           1 << 12};
        Reader child = tile;
        // A tile of the root's own is 4096 voxels across, and past the limit.
        if (layout->node_bytes[UPPER] ? reader_i32(&tile) >= 0 : reader_u64(&tile) != 0) {
            walk_child(walk, UPPER, root, &child, cube);
        }
    }
}

static bool read_tree(const Layout *layout, Bytes bytes, Arena *arena, SparseGrid *grid) {
    Walk walk = {layout, {bytes}, .budget = (int64_t)bytes.size, .arena = arena};
    Reader matrix = at(&walk, layout->matrix_at, 9 * sizeof(double)),
           origin = at(&walk, layout->origin_at, 3 * sizeof(double));
    for (int i = 0; i < 12; i++) {
        *(i < 9 ? &grid->to_medium[i % 3][i / 3] : &grid->to_medium[3][i - 9]) = reader_f64(i < 9 ? &matrix : &origin);
    }
    walk_root(&walk);
    grid->cubes = walk.cubes.items;
    grid->cube_count = walk.cubes.count;
    return !walk.grid.overrun;
}

// Blosc's data come in chunks, and zlib's in one. Each has its size before it.
static bool unpack(Reader packed, int codec, uint64_t size, Arena *arena, Bytes *bytes) {
    if (codec == CODEC_NONE) {
        *bytes = packed.bytes;
        return true;
    }
    const uint64_t best_ratio = 1 << 16;
    if (codec > CODEC_BLOSC || size > LIMIT_FILE_BYTES || size / best_ratio > packed.bytes.size) {
        return false;
    }
    uint8_t *data = arena_alloc(arena, size, 1);
    *bytes = (Bytes){data, size};
    for (uint64_t done = 0; done < size;) {
        uint64_t chunk_size = reader_u64(&packed);
        const uint8_t *chunk = reader_take(&packed, chunk_size, 1);
        size_t got = size - done;
        bool is_sound =
            chunk && (codec == CODEC_ZIP ? uncompress(data + done, &got, chunk, chunk_size) == Z_OK
                                         : blosc_cbuffer_validate(chunk, chunk_size, &got) == 0 && got <= size - done &&
                                               blosc_decompress_ctx(chunk, data + done, got, 1) == (int)got);
        if (!is_sound || got == 0) {
            return false;
        }
        done += got;
    }
    return true;
}

// A header, then each grid's description and name, and then the grids. A file is any number of these.
static bool read_segment(Reader *file, const Layout *layout, const char *name, Arena *arena, SparseGrid *grid) {
    int count = reader_u16(file), codec = reader_u16(file);
    uint64_t skipped = 0, start = 0, packed_size = 0, size = 0;
    for (int i = 0; i < count && !file->overrun; i++) {
        Reader meta = reader_slice(file, (int64_t)file->offset, 1, layout->meta_bytes);
        reader_take(file, 1, layout->meta_bytes);
        Reader name_size = reader_slice(&meta, layout->name_size_at, 1, sizeof(uint32_t));
        uint32_t length = reader_u32(&name_size);
        const char *own = (const char *)reader_take(file, length, 1);
        uint64_t own_size = reader_u64(&meta), own_packed = reader_u64(&meta);
        reader_take(&meta, 2, sizeof(uint64_t));
        own = own ? arena_string(arena, own, strnlen(own, MIN(length, 256))) : "";
        grid->names = strlen(grid->names) > 256 ? grid->names : arena_format(arena, "%s '%s'", grid->names, own);
        if (!grid->is_found && strcmp(own, name) == 0) {
            grid->is_found = true;
            grid->is_float = reader_u32(&meta) == TYPE_FLOAT_GRID;
            grid->is_level_set = reader_u32(&meta) == CLASS_LEVEL_SET;
            start = skipped, packed_size = MIN(own_packed, file->bytes.size), size = own_size;
        }
        skipped += MIN(own_packed, file->bytes.size);
    }
    Reader packed = reader_slice(file, (int64_t)(file->offset + start), (int64_t)packed_size, 1);
    reader_take(file, skipped, 1);
    Bytes bytes;
    return !file->overrun &&
           (!grid->is_float || (unpack(packed, codec, size, arena, &bytes) && read_tree(layout, bytes, arena, grid)));
}

bool nanovdb_read(const char *path, const char *name, Arena *arena, Diag *diag, Place place, SparseGrid *grid) {
    Reader file = {0};
    *grid = (SparseGrid){.names = ""};
    if (!file_read(path, arena, diag, place, &file.bytes)) {
        return false;
    }
    while (!grid->is_found && reader_left(&file) > 0) {
        const uint8_t *magic = reader_take(&file, 8, 1);
        uint32_t version = reader_u32(&file);
        version = version >> 21 ? version >> 21 : version & 0xffff; // its major part has moved
        const Layout *layout = version == layouts[0].version ? &layouts[0] : &layouts[1];
        bool is_header = magic && (memcmp(magic, "NanoVDB0", 8) == 0 || memcmp(magic, "NanoVDB2", 8) == 0);
        if (is_header && version != layout->version) {
            return diag_error(diag, place, "'%s' is NanoVDB %u, and Shoal reads 19 and 32; give it the .vdb instead",
                              path, version);
        }
        if (!is_header || !read_segment(&file, layout, name, arena, grid)) {
            return diag_error(diag, place, "'%s' is damaged or cut short", path);
        }
    }
    return true;
}
