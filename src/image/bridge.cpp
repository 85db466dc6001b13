// OpenImageIO behind the table of image/bridge.h.
#include "image/bridge.h"
#include "image/bridge_direct.hpp"

#include <ImfThreading.h>
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imagebuf.h>
#include <OpenImageIO/imagebufalgo.h>
#include <OpenImageIO/imageio.h>
#include <lcms2.h>
#include <openexr.h>

#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <sys/mman.h>
#include <unistd.h>

using OIIO::ImageSpec;
using OIIO::TypeDesc;

// OpenEXR has one pool of threads for the whole process, which OpenImageIO sizes by an attribute. Both are ours only
// while one of these lives. So a host program keeps its own setting, and a forked child waits for no thread that it
// lacks.
class ExrThreads {
  public:
    explicit ExrThreads(int threads) {
        const std::lock_guard<std::mutex> locked(lock);
        if (users == 0) {
            hosts_count = Imf::globalThreadCount();
            hosts_attribute = OIIO::get_int_attribute("exr_threads");
            Imf::setGlobalThreadCount(threads > 1 ? threads : 0);
            OIIO::attribute("exr_threads", threads > 1 ? threads : -1);
        }
        users++;
    }
    ~ExrThreads() {
        const std::lock_guard<std::mutex> locked(lock);
        if (--users == 0) {
            OIIO::attribute("exr_threads", hosts_attribute);
            try {
                Imf::setGlobalThreadCount(hosts_count);
            } catch (...) { // the pool then has fewer threads, and works all the same
            }
        }
    }
    ExrThreads(const ExrThreads &) = delete;
    ExrThreads &operator=(const ExrThreads &) = delete;

  private:
    static inline std::mutex lock;
    static inline int users, hosts_count, hosts_attribute;
};

struct BridgeReader {
    explicit BridgeReader(int count) : threads(count) {
    }
    ExrThreads threads;
    std::unique_ptr<OIIO::Filesystem::IOMemReader> source;
    std::unique_ptr<OIIO::ImageInput> input;
    DirectPicture direct; // in place of `input`, if it can decode
    ImageSpec spec;
    std::vector<BridgeChannel> channels; // of the description
};

namespace {

constexpr int JPEG_QUALITY = 92;

template <typename Work> bool guarded(BridgeError *error, Work work) noexcept {
    try {
        work();
        return true;
    } catch (const std::bad_alloc &) {
        snprintf(error->text, sizeof error->text, "out of memory");
    } catch (const std::exception &exception) {
        snprintf(error->text, sizeof error->text, "%s", exception.what());
    } catch (...) {
        snprintf(error->text, sizeof error->text, "OpenImageIO failed");
    }
    error->text[strcspn(error->text, "\n")] = '\0';
    return false;
}

template <typename Source> void require(bool succeeded, const Source &source) {
    if (!succeeded) {
        const std::string reason = source.geterror();
        throw std::runtime_error(reason.empty() ? "it is damaged or cut short" : reason);
    }
}

TypeDesc type_to_library(BridgeType type) {
    static const TypeDesc::BASETYPE types[] = {TypeDesc::HALF, TypeDesc::FLOAT, TypeDesc::UINT32, TypeDesc::UINT8,
                                               TypeDesc::UINT16};
    return types[type];
}

BridgeType type_from_library(const TypeDesc &type) {
    if (type.is_floating_point()) {
        return type == TypeDesc::HALF ? BRIDGE_HALF : BRIDGE_FLOAT;
    }
    if (type.size() == 1) {
        return BRIDGE_BYTE;
    }
    return type.size() == 2 ? BRIDGE_SHORT : BRIDGE_UINT;
}

void convert_channel(const ImageSpec &spec, const void *from, const TypeDesc &from_type, size_t from_stride, void *to,
                     const TypeDesc &to_type, size_t to_stride) {
    const auto from_step = static_cast<OIIO::stride_t>(from_stride);
    const auto to_step = static_cast<OIIO::stride_t>(to_stride);
    OIIO::convert_image(1, spec.width, spec.height, 1, from, from_type, from_step, from_step * spec.width,
                        OIIO::AutoStride, to, to_type, to_step, to_step * spec.width, OIIO::AutoStride);
}

// OpenImageIO aborts on some damaged EXR headers, and allocates whatever size others claim. OpenEXR's core library
// checks them properly.
void check_exr_headers(OIIO::Filesystem::IOMemReader &source) {
    uint32_t magic = 0;
    if (source.pread(&magic, sizeof magic, 0) != sizeof magic || memcmp(&magic, "v/1\1", sizeof magic) != 0) {
        return;
    }
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &source;
    setup.error_handler_fn = [](exr_const_context_t, exr_result_t, const char *) {};
    setup.size_fn = [](exr_const_context_t, void *data) {
        return static_cast<int64_t>(static_cast<OIIO::Filesystem::IOMemReader *>(data)->size());
    };
    setup.read_fn = [](exr_const_context_t, void *data, void *to, uint64_t size, uint64_t offset,
                       exr_stream_error_func_ptr_t) {
        auto *from = static_cast<OIIO::Filesystem::IOMemReader *>(data);
        return static_cast<int64_t>(offset < from->size() ? from->pread(to, size, static_cast<int64_t>(offset)) : 0);
    };
    exr_context_t context = nullptr;
    const exr_result_t result = exr_start_read(&context, "memory", &setup);
    exr_finish(&context);
    if (result != EXR_ERR_SUCCESS) {
        throw std::runtime_error("its EXR header is damaged or cut short");
    }
}

// Null if the bytes are not of this format. Given a file's name, `create` would look for it on disk.
std::unique_ptr<OIIO::ImageInput> open_as(const std::string &format, const char *name,
                                          OIIO::Filesystem::IOProxy *source) {
    std::unique_ptr<OIIO::ImageInput> input = OIIO::ImageInput::create(format);
    ImageSpec wishes;
    wishes.attribute("oiio:UnassociatedAlpha", 1);
    ImageSpec found;
    source->seek(0);
    if (input) {
        input->threads(1); // its own pool is as large as the machine, and lasts as long as the process
        input->set_ioproxy(source);
    }
    if (!input || !input->open(name, found, wishes)) {
        (void)OIIO::geterror();
        (void)(input ? input->geterror() : "");
        input.reset();
    }
    return input;
}

// The extension's own format comes first. A "movie" may be a playlist, which FFmpeg would follow to any file or host.
std::vector<std::string> formats_to_try(const char *name) {
    const std::string extension = OIIO::Strutil::lower(OIIO::Filesystem::extension(name, false));
    std::vector<std::string> formats;
    for (const auto &[format, extensions] : OIIO::get_extension_map()) {
        const bool is_likely = std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
        if (format != "ffmpeg" && format != "null" && format != "socket" && format != "term") {
            formats.insert(is_likely ? formats.begin() : formats.end(), format);
        }
    }
    return formats;
}

BridgeReader *open_reader(const char *name, const void *bytes, size_t size, int threads, BridgeError *error) {
    std::unique_ptr<BridgeReader> reader;
    const bool opened = guarded(error, [&] {
        reader = std::make_unique<BridgeReader>(threads);
        reader->source = std::make_unique<OIIO::Filesystem::IOMemReader>(const_cast<void *>(bytes), size);
        check_exr_headers(*reader->source);
        reader->direct = direct_open(bytes, size);
        if (reader->direct.decode) {
            return;
        }
        for (const std::string &format : formats_to_try(name)) {
            reader->input = open_as(format, name, reader->source.get());
            if (reader->input) {
                return;
            }
        }
        throw std::runtime_error("it is damaged, or in no format that OpenImageIO reads");
    });
    return opened ? reader.release() : nullptr;
}

ImageSpec spec_of_direct(const DirectPicture &direct) {
    ImageSpec spec(direct.width, direct.height, 4, direct.is_half ? TypeDesc::HALF : TypeDesc::UINT8);
    spec.x = direct.x0;
    spec.y = direct.y0;
    spec.full_width = direct.full_width;
    spec.full_height = direct.full_height;
    spec.attribute("oiio:UnassociatedAlpha", direct.is_half ? 0 : 1);
    return spec;
}

void describe_meaning(const ImageSpec &spec, const std::string &format, BridgePart *part) {
    const float rec709[] = {0.64F, 0.33F, 0.3F, 0.6F, 0.15F, 0.06F, 0.3127F, 0.329F};
    const bool has_windows = format == "openexr";
    part->x0 =
        has_windows ? static_cast<int>(std::clamp<int64_t>(int64_t{spec.x} - spec.full_x, INT32_MIN, INT32_MAX)) : 0;
    part->y0 =
        has_windows ? static_cast<int>(std::clamp<int64_t>(int64_t{spec.y} - spec.full_y, INT32_MIN, INT32_MAX)) : 0;
    part->full_width = has_windows ? spec.full_width : spec.width;
    part->full_height = has_windows ? spec.full_height : spec.height;
    const OIIO::ParamValue *profile = spec.find_attribute("ICCProfile");
    part->profile = profile ? profile->data() : nullptr;
    part->profile_size = profile ? profile->datasize() : 0;
    part->orientation = spec.get_int_attribute("Orientation", 1);
    part->is_premultiplied = (has_windows || format == "tiff") && spec.get_int_attribute("oiio:UnassociatedAlpha") == 0;
    // The library turns round only those of up to 8 bits.
    part->is_white_zero = format == "tiff" && spec.get_int_attribute("tiff:PhotometricInterpretation", 1) == 0 &&
                          spec.format != TypeDesc::UINT8;
    part->has_primaries =
        has_windows && spec.getattribute("chromaticities", TypeDesc(TypeDesc::FLOAT, 8), part->primaries) &&
        !std::equal(rec709, rec709 + 8, part->primaries, [](float a, float b) { return std::abs(a - b) < 1e-4F; });
}

// Only an EXR's further pictures are layers. In other formats they are pages, frames or thumbnails.
bool describe_picture(BridgeReader *reader, int index, BridgePart *part) {
    BridgeError ignored;
    return guarded(&ignored, [&] {
        const DirectPicture &direct = reader->direct;
        const std::string format = direct.decode ? (direct.is_half ? "openexr" : "webp") : reader->input->format_name();
        const bool has_parts = format == "openexr" && !direct.decode;
        if (has_parts ? !reader->input->seek_subimage(index, 0) : index > 0) {
            throw std::runtime_error(reader->input ? reader->input->geterror() : "");
        }
        const ImageSpec &spec = reader->spec = direct.decode ? spec_of_direct(direct) : reader->input->spec();
        reader->channels.clear();
        for (int i = 0; i < spec.nchannels; i++) {
            const BridgeType type = type_from_library(spec.channelformat(i));
            reader->channels.push_back({spec.channelnames.at(i).c_str(), type, type, nullptr, 0});
        }
        *part = {};
        part->width = spec.width;
        part->height = spec.height;
        part->channels = reader->channels.data();
        part->channel_count = spec.nchannels;
        describe_meaning(spec, format, part);
    });
}

std::vector<char> read_stored(BridgeReader *reader) {
    if (reader->direct.decode) {
        return reader->direct.decode(reader->source->buffer().data(), reader->source->size());
    }
    OIIO::ImageInput &input = *reader->input;
    std::vector<char> stored(reader->spec.image_bytes(true));
    require(input.read_image(input.current_subimage(), 0, 0, reader->spec.nchannels, TypeDesc::UNKNOWN, stored.data()),
            input);
    return stored;
}

bool read_channels(BridgeReader *reader, const BridgeChannel *channels, int count, BridgeError *error) {
    return guarded(error, [&] {
        const ImageSpec &spec = reader->spec;
        if (spec.deep || spec.depth != 1) {
            throw std::runtime_error("it is a deep or three-dimensional image");
        }
        const std::vector<char> stored = read_stored(reader);
        for (int i = 0; i < count; i++) {
            if (channels[i].values) {
                convert_channel(spec, stored.data() + spec.pixel_bytes(0, i, true), spec.channelformat(i),
                                spec.pixel_bytes(true), channels[i].values, type_to_library(channels[i].held),
                                channels[i].stride_bytes);
            }
        }
    });
}

void close_reader(void *reader) {
    delete static_cast<BridgeReader *>(reader);
}

void write_attribute(ImageSpec &spec, const BridgeAttribute &attribute) {
    if (attribute.text) {
        spec.attribute(attribute.name, attribute.text);
    } else if (attribute.count == 1) {
        spec.attribute(attribute.name, TypeDesc::DOUBLE, attribute.numbers);
    } else {
        const std::vector<float> numbers(attribute.numbers, attribute.numbers + attribute.count);
        spec.attribute(attribute.name, TypeDesc(TypeDesc::FLOAT, attribute.count), numbers.data());
    }
}

ImageSpec spec_of_part(const BridgePart &part, const std::string &format) {
    ImageSpec spec(part.width, part.height, part.channel_count, type_to_library(part.channels[0].stored));
    spec.alpha_channel = -1;
    for (int i = 0; i < part.channel_count; i++) {
        spec.channelnames[i] = part.channels[i].name;
    }
    if (format == "openexr") {
        spec.x = part.x0;
        spec.y = part.y0;
        spec.full_width = part.full_width;
        spec.full_height = part.full_height;
        for (int i = 0; i < part.channel_count; i++) {
            spec.channelformats.push_back(type_to_library(part.channels[i].stored));
        }
    } else if (part.channel_count == 4) {
        spec.alpha_channel = 3;
        spec.attribute("oiio:UnassociatedAlpha", 1);
    } else if (format == "jpeg") {
        spec.attribute("compression", "jpeg:" + std::to_string(JPEG_QUALITY));
        spec.attribute("jpeg:subsampling", "4:4:4"); // coloured lines stay sharp
    }
    if (part.channels[0].stored == BRIDGE_BYTE || part.channels[0].stored == BRIDGE_SHORT) {
        spec.attribute("oiio:ColorSpace", "sRGB");
    }
    if (part.name && part.name[0]) {
        spec.attribute("oiio:subimagename", part.name);
    }
    for (int i = 0; i < part.attribute_count; i++) {
        write_attribute(spec, part.attributes[i]);
    }
    return spec;
}

// In bands, so that no second copy of a large picture is made.
void write_pixels(OIIO::ImageOutput &output, const ImageSpec &spec, const BridgePart &part) {
    constexpr int BAND = 128;
    const TypeDesc layout = spec.channelformats.empty() ? spec.format : TypeDesc(TypeDesc::UNKNOWN);
    std::vector<char> stored(spec.scanline_bytes(true) * std::min(BAND, spec.height));
    ImageSpec band = spec;
    for (int y = 0; y < spec.height; y += BAND) {
        band.height = std::min(BAND, spec.height - y);
        for (int i = 0; i < part.channel_count; i++) {
            const BridgeChannel &channel = part.channels[i];
            convert_channel(band, static_cast<const char *>(channel.values) + channel.stride_bytes * spec.width * y,
                            type_to_library(channel.held), channel.stride_bytes,
                            stored.data() + spec.pixel_bytes(0, i, true), spec.channelformat(i),
                            spec.pixel_bytes(true));
        }
        require(output.write_scanlines(spec.y + y, spec.y + y + band.height, 0, layout, stored.data()), output);
    }
}

// OpenImageIO 2.4 writes a file of several parts to its name, whatever proxy it is given, and spoils a TIFF in one; so
// these get a file in memory.
struct MemoryFile {
    const int first = memfd_create("shoal", MFD_CLOEXEC);
    const int descriptor = fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1); // never a closed standard stream's number
    const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
    MemoryFile() {
        close(first);
    }
    ~MemoryFile() {
        close(descriptor);
    }
};

void *encode_file(const char *name, const BridgePart *parts, int count, const char *comment, int threads, size_t *size,
                  BridgeError *error) {
    void *file = nullptr;
    guarded(error, [&] {
        const ExrThreads pool(threads);
        OIIO::Filesystem::IOVecOutput sink;
        const MemoryFile several;
        const bool takes_proxy = count == 1 && !OIIO::Strutil::istarts_with(OIIO::Filesystem::extension(name), ".tif");
        const std::unique_ptr<OIIO::ImageOutput> output =
            OIIO::ImageOutput::create(name, takes_proxy ? &sink : nullptr);
        if (!output) {
            throw std::runtime_error(OIIO::geterror());
        }
        output->threads(1);
        std::vector<ImageSpec> specs;
        specs.reserve(count);
        for (int i = 0; i < count; i++) {
            specs.push_back(spec_of_part(parts[i], output->format_name()));
        }
        if (comment) {
            specs[0].attribute("ImageDescription", comment);
        }
        require(count == 1 ? output->open(takes_proxy ? name : several.path, specs[0])
                           : output->open(several.path, count, specs.data()),
                *output);
        for (int i = 0; i < count; i++) {
            require(i == 0 || output->open(several.path, specs[i], OIIO::ImageOutput::AppendSubimage), *output);
            write_pixels(*output, specs[i], parts[i]);
        }
        require(output->close(), *output);
        *size = takes_proxy ? sink.buffer().size() : OIIO::Filesystem::file_size(several.path);
        file = malloc(*size);
        if (!file) {
            throw std::bad_alloc();
        }
        if (takes_proxy) {
            memcpy(file, sink.buffer().data(), *size);
        } else {
            *size = OIIO::Filesystem::read_bytes(several.path, file, *size);
        }
    });
    return file;
}

bool apply_profile(const void *profile, size_t size, float *rgb, size_t pixel_count) {
    const cmsCIExyY white = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1), cmsFreeToneCurve);
    cmsToneCurve *const curves[] = {line.get(), line.get(), line.get()};
    const Profile from(cmsOpenProfileFromMem(profile, size), cmsCloseProfile),
        to(cmsCreateRGBProfile(&white, &primaries, curves), cmsCloseProfile);
    cmsHTRANSFORM transform = from && to ? cmsCreateTransform(from.get(), TYPE_RGB_FLT, to.get(), TYPE_RGB_FLT,
                                                              INTENT_RELATIVE_COLORIMETRIC, 0)
                                         : nullptr;
    if (transform) {
        cmsDoTransform(transform, rgb, rgb, pixel_count);
        cmsDeleteTransform(transform);
    }
    return transform != nullptr;
}

bool draw_text(float *rgb, int width, int height, const BridgeText *text, BridgeError *error) {
    return guarded(error, [&] {
        OIIO::ImageBuf picture(ImageSpec(width, height, 3, TypeDesc::FLOAT), rgb);
        require(OIIO::ImageBufAlgo::render_text(picture, text->x, text->y, text->text, text->size, SHOAL_FONT,
                                                text->color, OIIO::ImageBufAlgo::TextAlignX::Left,
                                                OIIO::ImageBufAlgo::TextAlignY::Baseline, 0, {}, 1),
                picture);
    });
}

} // namespace

extern "C" __attribute__((visibility("default"))) const ImageBridge shoal_image_bridge = {
    open_reader, describe_picture, read_channels, close_reader, encode_file, apply_profile, draw_text};
