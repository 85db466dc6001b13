// image/bridge_direct.hpp: two kinds of file that OpenImageIO 2.4 gets wrong, from their own libraries. These may throw.
#pragma once

#include <cstddef>
#include <vector>

struct DirectPicture {
    int x0 = 0, y0 = 0, width = 0, height = 0, full_width = 0, full_height = 0; // the first two within the display window
    bool is_half = false; // RGBA, of halves or else of bytes
    std::vector<char> (*decode)(const void *bytes, size_t size) = nullptr; // null if the file is of another kind
};

// A WebP with alpha, which it would multiply in; and an EXR of luminance and chroma, which it would refuse.
DirectPicture direct_open(const void *bytes, size_t size);
