// Reads accessors of any component type, sparse or not.
#include "formats/gltf/gltf.h"

#include "base/limits.h"
#include "base/reader.h"

enum { SIGNED_BYTE = 5120, BYTE, SIGNED_SHORT, SHORT, SIGNED_WORD, WORD, FLOAT };

static size_t component_bytes(int type) {
    return type == SIGNED_BYTE || type == BYTE     ? 1
           : type == SIGNED_SHORT || type == SHORT ? 2
           : type >= SIGNED_WORD && type <= FLOAT  ? 4
                                                   : 0;
}

static double read_component(Reader *reader, int type, bool is_normalized) {
    switch (type) {
    case SIGNED_BYTE:
        return is_normalized ? fmax((int8_t)reader_u8(reader) / 127.0, -1) : (int8_t)reader_u8(reader);
    case BYTE:
        return reader_u8(reader) / (is_normalized ? 255.0 : 1);
    case SIGNED_SHORT:
        return is_normalized ? fmax(reader_i16(reader) / 32767.0, -1) : reader_i16(reader);
    case SHORT:
        return reader_u16(reader) / (is_normalized ? 65535.0 : 1);
    case FLOAT:
        return reader_f32(reader);
    default:
        return reader_u32(reader);
    }
}

bool gltf_spend(Gltf *gltf, size_t bytes) {
    if (bytes > gltf->room) {
        return GLTF_ERROR(gltf, "its meshes take more than %d times its size", LIMIT_MODEL_GROWTH);
    }
    gltf->room -= bytes;
    return true;
}

// Items in a view.
typedef struct Run {
    Reader reader;
    size_t start, stride;
} Run;

static bool open_run(Gltf *gltf, int accessor, int view_index, size_t offset, size_t count, size_t item_bytes,
                     Run *run) {
    if (!GLTF_HAS(gltf, views, view_index)) {
        return false;
    }
    const GltfView *view = &gltf->document->views.items[view_index];
    *run = (Run){{{view->bytes, view->size}}, offset, view->stride ? view->stride : item_bytes};
    bool fits = count == 0 || (item_bytes > 0 && offset <= view->size && item_bytes <= view->size - offset &&
                               count - 1 <= (view->size - offset - item_bytes) / run->stride);
    return fits || GLTF_ERROR(gltf, "accessors[%d] reaches past the end of its view", accessor);
}

static void read_item(const GltfAccessor *accessor, Run *run, size_t from, bool as_indices, void *values, size_t to) {
    run->reader.offset = run->start + from * run->stride;
    for (size_t i = to * accessor->width; i < (to + 1) * accessor->width; i++) {
        double value = read_component(&run->reader, accessor->component_type, accessor->is_normalized);
        if (as_indices) {
            ((uint32_t *)values)[i] = value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
        } else {
            ((float *)values)[i] = (float)value;
        }
    }
}

static bool read_sparse(Gltf *gltf, int index, bool as_indices, void *values) {
    const GltfAccessor *accessor = &gltf->document->accessors.items[index];
    size_t count = accessor->sparse_count, index_bytes = component_bytes(accessor->index_type);
    Run places, run;
    if (!open_run(gltf, index, accessor->index_view, accessor->index_offset, count, index_bytes, &places) ||
        !open_run(gltf, index, accessor->value_view, accessor->value_offset, count,
                  accessor->width * component_bytes(accessor->component_type), &run)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        places.reader.offset = places.start + i * places.stride;
        double place = read_component(&places.reader, accessor->index_type, false);
        if (!(place >= 0 && place < (double)accessor->count)) {
            return GLTF_ERROR(gltf, "accessors[%d] has a sparse value past its end", index);
        }
        read_item(accessor, &run, i, as_indices, values, (size_t)place);
    }
    return true;
}

static void *read_values(Gltf *gltf, int index, bool as_indices) {
    const GltfAccessor *accessor = &gltf->document->accessors.items[index];
    size_t item_bytes = accessor->width * component_bytes(accessor->component_type);
    Run run = {0};
    if (item_bytes == 0 || accessor->count > 3 * (size_t)LIMIT_MESH_ELEMENTS) {
        GLTF_ERROR(gltf, "accessors[%d] has an unknown type, or a count past the limit", index);
        return NULL;
    }
    if ((accessor->view >= 0 &&
         !open_run(gltf, index, accessor->view, accessor->offset, accessor->count, item_bytes, &run)) ||
        !gltf_spend(gltf, accessor->count * accessor->width * sizeof(float))) {
        return NULL;
    }
    void *values = arena_alloc(gltf->scratch, accessor->count * accessor->width, sizeof(float));
    for (size_t i = 0; accessor->view >= 0 && i < accessor->count; i++) {
        read_item(accessor, &run, i, as_indices, values, i);
    }
    return accessor->sparse_count <= 0 || read_sparse(gltf, index, as_indices, values) ? values : NULL;
}

static bool check_width(Gltf *gltf, int accessor, int least, int most) {
    if (!GLTF_HAS(gltf, accessors, accessor)) {
        return false;
    }
    int width = gltf->document->accessors.items[accessor].width;
    return (width >= least && width <= most) ||
           GLTF_ERROR(gltf, "accessors[%d] has %d numbers an item, where %d are needed", accessor, width, least);
}

bool gltf_floats(Gltf *gltf, int accessor, int least, int most, Floats *floats) {
    if (!check_width(gltf, accessor, least, most)) {
        return false;
    }
    gltf->values[accessor] = gltf->values[accessor] ? gltf->values[accessor] : read_values(gltf, accessor, false);
    *floats = (Floats){gltf->values[accessor], gltf->document->accessors.items[accessor].count,
                       gltf->document->accessors.items[accessor].width};
    return floats->values != NULL;
}

uint32_t *gltf_indices(Gltf *gltf, int accessor, size_t *count) {
    if (!check_width(gltf, accessor, 1, 1)) {
        return NULL;
    }
    *count = gltf->document->accessors.items[accessor].count;
    return read_values(gltf, accessor, true);
}

int gltf_attribute(GltfAttributes attributes, const char *name) {
    for (size_t i = 0; i < attributes.count; i++) {
        if (strcmp(attributes.items[i].name, name) == 0) {
            return attributes.items[i].accessor;
        }
    }
    return -1;
}
