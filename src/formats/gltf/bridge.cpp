// Lays out tinygltf's model as the plain structs of document.h, which point into it.
#include "formats/gltf/bridge.hpp"

#include <cstring>
#include <memory>
#include <stdexcept>

namespace tinygltf {
std::string base64_decode(const std::string &text); // the library has it, but its header does not say so
}

namespace {

using tinygltf::Value;
using Properties = std::vector<GltfProperty>;

class Document : public GltfDocument {
  public:
    explicit Document(tinygltf::Model &&loaded) : GltfDocument{}, model(std::move(loaded)) {
        describe_file();
        describe_data();
        describe_nodes();
        describe_looks();
    }

  private:
    const tinygltf::Model model;
    std::vector<std::shared_ptr<void>> kept;

    template <typename Thing> const Thing &keep(Thing thing) {
        return *static_cast<Thing *>(kept.emplace_back(std::make_shared<Thing>(std::move(thing))).get());
    }

    template <typename List, typename Item> static List list(const std::vector<Item> &items) {
        return {items.data(), items.size()};
    }

    template <typename List, typename Sources, typename Convert>
    void fill(List &to, const Sources &sources, Convert convert) {
        std::vector<decltype(convert(*sources.begin()))> items;
        items.reserve(sources.size());
        for (const auto &source : sources) {
            items.push_back(convert(source));
        }
        to = list<List>(keep(std::move(items)));
    }

    GltfAttributes attributes_of(const std::map<std::string, int> &accessors_by_name) {
        GltfAttributes result{};
        fill(result, accessors_by_name, [](const auto &entry) {
            return GltfAttribute{entry.first.c_str(), entry.second};
        });
        return result;
    }

    void describe_file() {
        const auto name = [](const std::string &text) { return const_cast<char *>(text.c_str()); };
        fill(extensions_used, model.extensionsUsed, name);
        fill(extensions_required, model.extensionsRequired, name);
        fill(variants, member(extension(model.extensions, "KHR_materials_variants"), "variants").Get<Value::Array>(),
             [&](const Value &variant) { return name(member(variant, "name").Get<std::string>()); });
        is_from_blender = model.asset.generator.find("Blender") != std::string::npos;
        has_scene = !model.scenes.empty();
        if (has_scene) {
            roots = list<GltfIndices>(model.scenes.at(std::max(model.defaultScene, 0)).nodes);
        }
    }

    GltfPrimitive primitive_of(const tinygltf::Primitive &source) {
        GltfPrimitive result{attributes_of(source.attributes), {}, {}, source.indices, source.material, source.mode};
        fill(result.targets, source.targets, [&](const auto &target) { return attributes_of(target); });
        std::vector<GltfVariant> choices;
        for (const Value &mapping :
             member(extension(source.extensions, "KHR_materials_variants"), "mappings").Get<Value::Array>()) {
            for (const Value &variant : member(mapping, "variants").Get<Value::Array>()) {
                choices.push_back({integer(variant), integer(member(mapping, "material"))});
            }
        }
        result.variants = list<decltype(result.variants)>(keep(choices));
        return result;
    }

    void describe_data() {
        fill(views, model.bufferViews, [&](const tinygltf::BufferView &view) {
            return GltfView{model.buffers[view.buffer].data.data() + view.byteOffset, view.byteLength, view.byteStride};
        });
        fill(accessors, model.accessors, [](const tinygltf::Accessor &source) {
            GltfAccessor result{source.bufferView, source.componentType, tinygltf::GetNumComponentsInType(source.type),
                                source.byteOffset, source.count,         source.normalized};
            if (source.sparse.isSparse) {
                result.sparse_count = source.sparse.count;
                result.index_view = source.sparse.indices.bufferView;
                result.index_offset = source.sparse.indices.byteOffset;
                result.index_type = source.sparse.indices.componentType;
                result.value_view = source.sparse.values.bufferView;
                result.value_offset = source.sparse.values.byteOffset;
            }
            return result;
        });
        fill(meshes, model.meshes, [&](const tinygltf::Mesh &source) {
            GltfMesh result{source.name.c_str(), {}, list<GltfNumbers>(source.weights)};
            fill(result.primitives, source.primitives, [&](const auto &primitive) { return primitive_of(primitive); });
            return result;
        });
    }

    GltfNode node_of(const tinygltf::Node &source) {
        const Value &visible = member(extension(source.extensions, "KHR_node_visibility"), "visible");
        GltfNode result{source.name.c_str(),
                        source.mesh,
                        source.skin,
                        source.camera,
                        integer(member(extension(source.extensions, "KHR_lights_punctual"), "light")),
                        visible.IsBool() && !visible.Get<bool>(),
                        list<GltfIndices>(source.children),
                        list<GltfNumbers>(source.translation),
                        list<GltfNumbers>(source.rotation),
                        list<GltfNumbers>(source.scale),
                        list<GltfNumbers>(source.matrix),
                        list<GltfNumbers>(source.weights)};
        fill(result.instancing,
             member(extension(source.extensions, "EXT_mesh_gpu_instancing"), "attributes").Get<Value::Object>(),
             [](const auto &entry) {
                 return GltfAttribute{entry.first.c_str(), integer(entry.second)};
             });
        return result;
    }

    void describe_nodes() {
        fill(nodes, model.nodes, [&](const tinygltf::Node &node) { return node_of(node); });
        fill(skins, model.skins, [](const tinygltf::Skin &skin) {
            return GltfSkin{list<GltfIndices>(skin.joints), skin.inverseBindMatrices};
        });
        fill(animations, model.animations, [&](const tinygltf::Animation &source) {
            GltfAnimation result{source.name.c_str()};
            fill(result.channels, source.channels, [&](const tinygltf::AnimationChannel &channel) {
                const tinygltf::AnimationSampler &sampler = source.samplers.at(channel.sampler);
                return GltfChannel{channel.target_node, sampler.input, sampler.output, channel.target_path.c_str(),
                                   sampler.interpolation.c_str()};
            });
            return result;
        });
        fill(cameras, model.cameras, [](const tinygltf::Camera &camera) {
            const bool is_flat = camera.type == "orthographic";
            return GltfCamera{camera.name.c_str(), is_flat, camera.perspective.yfov,
                              is_flat ? camera.orthographic.xmag / camera.orthographic.ymag
                                      : camera.perspective.aspectRatio,
                              camera.orthographic.ymag};
        });
        fill(lights, model.lights, [](const tinygltf::Light &light) {
            return GltfLight{light.type.c_str(), list<GltfNumbers>(light.color), light.intensity,
                             light.range,        light.spot.innerConeAngle,      light.spot.outerConeAngle};
        });
    }

    void add(Properties &to, const std::string &path, std::vector<double> numbers) {
        to.push_back({keep(path).c_str(), list<GltfNumbers>(keep(std::move(numbers)))});
    }

    void add_value(Properties &to, const std::string &path, const Value &value) {
        std::vector<double> numbers(value.IsNumber() ? 1 : 0, value.GetNumberAsDouble());
        for (const Value &item : value.Get<Value::Array>()) {
            numbers.push_back(item.GetNumberAsDouble());
        }
        add(to, path, numbers);
        for (const auto &[name, inner] : value.Get<Value::Object>()) {
            add_value(to, name == "extensions" ? path : std::string(path).append(".").append(name), inner);
        }
    }

    template <typename Info> void add_texture(Properties &to, const std::string &path, const Info &info) {
        add(to, path + ".index", {static_cast<double>(info.index)});
        add(to, path + ".texCoord", {static_cast<double>(info.texCoord)});
        add_value(to, path, Value(info.extensions));
    }

    GltfMaterial material_of(const tinygltf::Material &source) {
        const tinygltf::PbrMetallicRoughness &base = source.pbrMetallicRoughness;
        Properties all;
        add(all, "baseColorFactor", base.baseColorFactor);
        add(all, "metallicFactor", {base.metallicFactor});
        add(all, "roughnessFactor", {base.roughnessFactor});
        add(all, "emissiveFactor", source.emissiveFactor);
        add(all, "alphaCutoff", {source.alphaCutoff});
        add(all, "doubleSided", {source.doubleSided ? 1.0 : 0.0});
        add(all, "normalTexture.scale", {source.normalTexture.scale});
        add_texture(all, "baseColorTexture", base.baseColorTexture);
        add_texture(all, "metallicRoughnessTexture", base.metallicRoughnessTexture);
        add_texture(all, "normalTexture", source.normalTexture);
        add_texture(all, "emissiveTexture", source.emissiveTexture);
        for (const auto &[name, value] : source.extensions) {
            add_value(all, name, value);
        }
        return {source.name.c_str(), source.alphaMode.c_str(), list<decltype(GltfMaterial::properties)>(keep(all))};
    }

    GltfImage image_of(const tinygltf::Image &image) {
        if (image.uri.rfind("data:", 0) == 0) { // of a type that the library does not know, such as WebP
            const std::string &bytes = keep(tinygltf::base64_decode(image.uri.substr(image.uri.find(',') + 1)));
            return {"", {reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size()}};
        }
        const bool has_view = image.bufferView >= 0 && static_cast<size_t>(image.bufferView) < views.count;
        return {image.uri.c_str(),
                has_view ? views.items[image.bufferView] : GltfView{image.image.data(), image.image.size()}};
    }

    void describe_looks() {
        fill(materials, model.materials, [&](const tinygltf::Material &material) { return material_of(material); });
        fill(images, model.images, [&](const tinygltf::Image &image) { return image_of(image); });
        fill(textures, model.textures, [&](const tinygltf::Texture &texture) {
            const tinygltf::Sampler sampler =
                texture.sampler < 0 ? tinygltf::Sampler() : model.samplers.at(texture.sampler);
            return GltfTexture{
                integer(member(extension(texture.extensions, "EXT_texture_webp"), "source"), texture.source),
                sampler.wrapS, sampler.wrapT, sampler.magFilter};
        });
    }
};

GltfDocument *read_document(GltfRequest *request) {
    try {
        tinygltf::Model model = gltf_load(*request);
        gltf_unpack(model, request->most_unpacked_bytes);
        return new Document(std::move(model));
    } catch (const std::bad_alloc &) {
        snprintf(request->error, sizeof request->error, "out of memory");
    } catch (const std::out_of_range &) {
        snprintf(request->error, sizeof request->error, "it names a scene, a sampler or a buffer that is not there");
    } catch (const std::exception &exception) {
        const char *after_code = exception.what()[0] == '[' ? strstr(exception.what(), "] ") : nullptr;
        snprintf(request->error, sizeof request->error, "%s", after_code ? after_code + 2 : exception.what());
    }
    request->error[strcspn(request->error, "\n")] = '\0';
    return nullptr;
}

void release_document(void *document) {
    delete static_cast<Document *>(static_cast<GltfDocument *>(document));
}

} // namespace

extern "C" __attribute__((visibility("default")))
const GltfBridge shoal_gltf_bridge = {read_document, release_document};
