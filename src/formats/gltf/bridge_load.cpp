// Hands a file to tinygltf 2.7, which as packaged refuses three things that the format allows: a buffer's file that is
// longer than the buffer, meshopt's buffer without contents, and Draco's indices without a view.
#include "formats/gltf/bridge.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include <stdexcept>

namespace {

using nlohmann::json;

constexpr size_t GLB_JSON_AT = 20;

struct Files {
    const GltfRequest &request;
    std::vector<size_t> lengths; // of the buffers in files, which are asked for first and in order
    size_t next = 0;
};

// Pictures are left for when they are needed.
bool file_exists(const std::string & /*name*/, void *user) {
    return static_cast<Files *>(user)->next < static_cast<Files *>(user)->lengths.size();
}

bool read_file(std::vector<unsigned char> *contents, std::string *error, const std::string &name, void *user) {
    Files &files = *static_cast<Files *>(user);
    const uint8_t *bytes = nullptr;
    size_t size = 0;
    if (!files.request.open(files.request.user, name.c_str(), &bytes, &size)) {
        *error = "it cannot be found";
        return false;
    }
    contents->assign(bytes, bytes + std::min(size, files.lengths.at(files.next++)));
    return true;
}

// One in a view is left there, and the view is not yet known to be sound.
bool keep_image(tinygltf::Image *image, int /*index*/, std::string * /*error*/, std::string * /*warning*/,
                int /*width*/, int /*height*/, const unsigned char *bytes, int size, void * /*user*/) {
    if (image->bufferView < 0) {
        image->image.assign(bytes, bytes + size);
    }
    return true;
}

// Returns whether it has changed the document.
bool ease(json &document, Files &files) {
    bool is_changed = false;
    for (json &buffer : document["buffers"]) {
        const std::string uri = buffer.value("uri", "");
        if (buffer.value("/extensions/EXT_meshopt_compression/fallback"_json_pointer, false)) {
            buffer = {{"byteLength", 1}, {"uri", "data:application/octet-stream;base64,AA=="}};
            is_changed = true;
        } else if (!uri.empty() && uri.rfind("data:", 0) != 0) {
            files.lengths.push_back(buffer.value("byteLength", size_t{0}));
        }
    }
    for (json &mesh : document["meshes"]) {
        for (json &primitive : mesh["primitives"]) {
            if (primitive.contains("/extensions/KHR_draco_mesh_compression"_json_pointer)) {
                primitive.erase("indices");
                is_changed = true;
            }
        }
    }
    return is_changed;
}

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    memcpy(&word, bytes.data() + offset, sizeof word);
    return le32toh(word);
}

std::string glb_with(std::string text, std::string_view rest) {
    text.append((4 - text.size() % 4) % 4, ' ');
    const uint32_t header[] = {htole32(0x46546c67), htole32(2), htole32(GLB_JSON_AT + text.size() + rest.size()),
                               htole32(text.size()), htole32(0x4e4f534a)};
    return std::string(reinterpret_cast<const char *>(header), sizeof header).append(text).append(rest);
}

} // namespace

tinygltf::Model gltf_load(const GltfRequest &request) {
    std::string_view file(reinterpret_cast<const char *>(request.bytes), request.size);
    const bool is_binary = file.substr(0, 4) == "glTF";
    if (is_binary && (file.size() < GLB_JSON_AT || word_at(file, 8) > file.size() ||
                      word_at(file, 12) > file.size() - GLB_JSON_AT)) {
        throw std::runtime_error("it is cut short");
    }
    const std::string_view text = is_binary ? file.substr(GLB_JSON_AT, word_at(file, 12)) : file;
    json document = is_binary && word_at(file, 4) == 1 ? json{{"asset", {{"version", "1.0"}}}} : json::parse(text);
    const std::string version = document.value("/asset/version"_json_pointer, "");
    if (version.rfind("2.", 0) != 0) {
        throw std::runtime_error(version.empty() ? "it is JSON, but not glTF"
                                                 : "it is glTF " + version + ", and only version 2 is read");
    }
    Files files{request};
    std::string eased;
    if (ease(document, files)) {
        file = eased = is_binary ? glb_with(document.dump(), file.substr(GLB_JSON_AT + text.size())) : document.dump();
    }
    document = nullptr;

    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(
        {file_exists, [](const std::string &name, void *) { return name; }, read_file, nullptr, &files});
    loader.SetImageLoader(keep_image, nullptr);
    tinygltf::Model model;
    std::string error, warning;
    const auto size = static_cast<unsigned>(file.size());
    if (is_binary ? !loader.LoadBinaryFromMemory(&model, &error, &warning,
                                                 reinterpret_cast<const uint8_t *>(file.data()), size)
                  : !loader.LoadASCIIFromString(&model, &error, &warning, file.data(), size, "")) {
        throw std::runtime_error(error.empty() ? "it is damaged" : error);
    }
    return model;
}
