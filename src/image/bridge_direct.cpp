#include "image/bridge_direct.hpp"

#include <ImfIO.h>
#include <ImfRgbaFile.h>
#include <webp/decode.h>

#include <cstring>
#include <stdexcept>

namespace {

class MemoryStream : public Imf::IStream {
  public:
    MemoryStream(const void *data, size_t count)
        : Imf::IStream("memory"), bytes(static_cast<const char *>(data)), size(count) {
    }
    bool read(char to[], int count) override {
        if (count < 0 || offset > size || static_cast<uint64_t>(count) > size - offset) {
            throw std::runtime_error("it is damaged or cut short");
        }
        memcpy(to, bytes + offset, count);
        offset += count;
        return offset < size;
    }
    uint64_t tellg() override {
        return offset;
    }
    void seekg(uint64_t position) override {
        offset = position;
    }

  private:
    const char *bytes;
    uint64_t size, offset = 0;
};

std::vector<char> decode_chroma(const void *bytes, size_t size) {
    MemoryStream stream(bytes, size);
    Imf::RgbaInputFile file(stream, 0);
    const Imath::Box2i window = file.dataWindow();
    const ptrdiff_t width = window.size().x + 1;
    std::vector<char> pixels(width * (window.size().y + 1) * sizeof(Imf::Rgba));
    file.setFrameBuffer(reinterpret_cast<Imf::Rgba *>(pixels.data()) - window.min.x - window.min.y * width, 1, width);
    file.readPixels(window.min.y, window.max.y);
    return pixels;
}

std::vector<char> decode_webp(const void *bytes, size_t size) {
    int width = 0, height = 0;
    WebPGetInfo(static_cast<const uint8_t *>(bytes), size, &width, &height);
    std::vector<char> pixels(4UL * width * height);
    if (!WebPDecodeRGBAInto(static_cast<const uint8_t *>(bytes), size, reinterpret_cast<uint8_t *>(pixels.data()),
                            pixels.size(), 4 * width)) {
        throw std::runtime_error("it is damaged or cut short");
    }
    return pixels;
}

} // namespace

DirectPicture direct_open(const void *bytes, size_t size) {
    WebPBitstreamFeatures webp;
    if (size > 12 && memcmp(bytes, "RIFF", 4) == 0 &&
        WebPGetFeatures(static_cast<const uint8_t *>(bytes), size, &webp) == VP8_STATUS_OK && webp.has_alpha &&
        !webp.has_animation) {
        return {0, 0, webp.width, webp.height, webp.width, webp.height, false, decode_webp};
    }
    const size_t header_bytes = 4096;
    if (size < 4 || memcmp(bytes, "v/1\1", 4) != 0 || !memmem(bytes, std::min(size, header_bytes), "RY", 3)) {
        return {};
    }
    MemoryStream stream(bytes, size);
    const Imf::RgbaInputFile file(stream, 0);
    const Imath::Box2i &data = file.dataWindow(), &shown = file.displayWindow();
    return {data.min.x - shown.min.x,
            data.min.y - shown.min.y,
            data.size().x + 1,
            data.size().y + 1,
            shown.size().x + 1,
            shown.size().y + 1,
            true,
            file.channels() & Imf::WRITE_C ? decode_chroma : nullptr};
}
