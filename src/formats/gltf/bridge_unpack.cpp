// Unpacks meshopt's views and Draco's primitives into buffers of their own.
#include "formats/gltf/bridge.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <stdexcept>

namespace {

using tinygltf::Value;

void require(bool holds, const char *reason) {
    if (!holds) {
        throw std::runtime_error(reason);
    }
}

const unsigned char *bytes_of(const tinygltf::Model &model, int buffer, size_t offset, size_t size) {
    require(buffer >= 0 && static_cast<size_t>(buffer) < model.buffers.size(),
            "a view names a buffer that is not there");
    const std::vector<unsigned char> &data = model.buffers[buffer].data;
    require(offset <= data.size() && size <= data.size() - offset, "a view reaches past the end of its buffer");
    return data.data() + offset;
}

unsigned char *add_buffer(tinygltf::Model &model, size_t size, size_t &room, tinygltf::BufferView &view) {
    require(size <= room, "its compressed data unpack to more than the limit for a file of its size");
    room -= size;
    view.buffer = static_cast<int>(model.buffers.size());
    view.byteOffset = 0;
    view.byteLength = size;
    model.buffers.emplace_back().data.resize(size);
    return model.buffers.back().data.data();
}

// The library asserts what is required here.
void unpack_view(tinygltf::Model &model, const Value &packed, size_t &room, tinygltf::BufferView &view) {
    const size_t size = integer(member(packed, "byteLength")), stride = integer(member(packed, "byteStride")),
                 count = integer(member(packed, "count"));
    const std::string mode = member(packed, "mode").Get<std::string>(),
                      filter = member(packed, "filter").Get<std::string>();
    const bool is_vertices = mode == "ATTRIBUTES";
    require(count <= INT32_MAX &&
                (is_vertices ? stride > 0 && stride <= 256 && stride % 4 == 0 : stride == 2 || stride == 4) &&
                (mode != "TRIANGLES" || count % 3 == 0) && (filter != "OCTAHEDRAL" || stride == 4 || stride == 8) &&
                (filter != "QUATERNION" || stride == 8) && (filter != "EXPONENTIAL" || is_vertices),
            "a meshopt view has a count or a stride that its mode does not allow");
    unsigned char *to = add_buffer(model, count * stride, room, view);
    const unsigned char *from =
        bytes_of(model, integer(member(packed, "buffer")), integer(member(packed, "byteOffset"), 0), size);
    const int failure = is_vertices           ? meshopt_decodeVertexBuffer(to, count, stride, from, size)
                        : mode == "TRIANGLES" ? meshopt_decodeIndexBuffer(to, count, stride, from, size)
                                              : meshopt_decodeIndexSequence(to, count, stride, from, size);
    require(failure == 0, "its meshopt data are damaged");
    const auto undo = filter == "OCTAHEDRAL"    ? meshopt_decodeFilterOct
                      : filter == "QUATERNION"  ? meshopt_decodeFilterQuat
                      : filter == "EXPONENTIAL" ? meshopt_decodeFilterExp
                                                : nullptr;
    if (undo) {
        undo(to, count, stride);
    }
}

// Sets `index` to a new accessor like `accessor`, and returns its values.
template <typename Number>
Number *add_accessor(tinygltf::Model &model, tinygltf::Accessor accessor, size_t values, size_t &room, int &index) {
    accessor.bufferView = static_cast<int>(model.bufferViews.size());
    accessor.byteOffset = 0;
    accessor.sparse.isSparse = false;
    index = static_cast<int>(model.accessors.size());
    model.accessors.push_back(accessor);
    return reinterpret_cast<Number *>(
        add_buffer(model, values * sizeof(Number), room, model.bufferViews.emplace_back()));
}

void unpack_attribute(tinygltf::Model &model, const draco::Mesh &mesh, const draco::PointAttribute *attribute,
                      size_t &room, int &index) {
    require(attribute && index >= 0 && static_cast<size_t>(index) < model.accessors.size(),
            "its Draco data lack an attribute");
    tinygltf::Accessor accessor = model.accessors[index];
    const int width = tinygltf::GetNumComponentsInType(accessor.type),
              bits = 8 * draco::DataTypeLength(attribute->data_type());
    require(width >= 1 && width <= 4, "a Draco attribute is no vector");
    const bool is_signed = attribute->data_type() == draco::DT_INT8 || attribute->data_type() == draco::DT_INT16;
    const float unit = accessor.normalized && !attribute->normalized() && bits <= 16
                           ? 1 / static_cast<float>((1 << (bits - is_signed)) - 1)
                           : 1;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_FLOAT;
    accessor.normalized = false;
    accessor.count = mesh.num_points();
    auto *values = add_accessor<float>(model, accessor, accessor.count * width, room, index);
    for (uint32_t point = 0; point < mesh.num_points(); point++, values += width) {
        require(attribute->ConvertValue<float>(attribute->mapped_index(draco::PointIndex(point)),
                                               static_cast<int8_t>(width), values),
                "its Draco data are damaged");
        std::transform(values, values + width, values, [unit](float value) { return value * unit; });
    }
}

void unpack_primitive(tinygltf::Model &model, const Value &packed, size_t &room, tinygltf::Primitive &primitive) {
    const size_t view_index = integer(member(packed, "bufferView"));
    require(view_index < model.bufferViews.size(), "its Draco data have no view");
    const tinygltf::BufferView &view = model.bufferViews[view_index];
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes_of(model, view.buffer, view.byteOffset, view.byteLength)),
                view.byteLength);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    require(decoded.ok(), "its Draco data are damaged");
    const draco::Mesh &mesh = *decoded.value();
    for (auto &[name, index] : primitive.attributes) {
        const int id = integer(member(member(packed, "attributes"), name.c_str()));
        if (id >= 0) {
            unpack_attribute(model, mesh, mesh.GetAttributeByUniqueId(id), room, index);
        }
    }
    tinygltf::Accessor accessor;
    accessor.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    accessor.type = TINYGLTF_TYPE_SCALAR;
    accessor.count = 3 * static_cast<size_t>(mesh.num_faces());
    auto *indices = add_accessor<uint32_t>(model, accessor, accessor.count, room, primitive.indices);
    for (size_t i = 0; i < accessor.count; i++) {
        indices[i] = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
    }
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
}

} // namespace

void gltf_unpack(tinygltf::Model &model, size_t most_bytes) {
    for (tinygltf::BufferView &view : model.bufferViews) {
        const Value &packed = extension(view.extensions, "EXT_meshopt_compression");
        if (packed.IsObject()) {
            unpack_view(model, packed, most_bytes, view);
        }
        bytes_of(model, view.buffer, view.byteOffset, view.byteLength);
    }
    for (tinygltf::Mesh &mesh : model.meshes) {
        for (tinygltf::Primitive &primitive : mesh.primitives) {
            const Value &packed = extension(primitive.extensions, "KHR_draco_mesh_compression");
            if (packed.IsObject()) {
                unpack_primitive(model, packed, most_bytes, primitive);
            }
        }
    }
}
