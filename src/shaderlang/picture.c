#include "shaderlang/picture.h"

#include "math/color.h"
#include "shaderlang/nodes.h"
#include "shaderlang/texture.h"

static const Picture *picture_fraction(Graph *graph, const char *key, const Picture *wanted) {
    Picture *picture = map_get(&graph->pictures, key);
    if (!picture) {
        picture = arena_copy(graph->arena, wanted, sizeof *wanted);
        map_put(&graph->pictures, graph->arena, key, picture);
    }
    return picture;
}

const Picture *picture_from_file(Graph *graph, const char *path, const MipEncoding *encoding, Place place) {
    Picture picture = {.path = path, .place = place, .has_encoding = encoding};
    if (encoding) {
        picture.encoding = *encoding;
    }
    const char *key =
        arena_format(graph->arena, "file %d %g %s", picture.encoding.is_srgb, picture.encoding.gamma, path);
    return picture_fraction(graph, key, &picture);
}

Node picture_node(Graph *graph, PictureView view, Node at) {
    // Equal views get one address, which lets equal nodes be shared.
    const char *key = arena_format(graph->arena, "%p %d %d %d %g", (const void *)view.picture, view.channel,
                                   view.sampler.wrap, view.sampler.nearest, view.sampler.max_anisotropy);
    PictureView *shared = map_get(&graph->picture_views, key);
    if (!shared) {
        shared = arena_copy(graph->arena, &view, sizeof view);
        map_put(&graph->picture_views, graph->arena, key, shared);
    }
    NodeKey node = {.op = op_image, .is_vector = view.channel == PICTURE_COLOR, .operands = {at}, .data = shared};
    return node_make(graph, node);
}

Node texture_from_image(Graph *graph, const RawImage *image, TextureOptions options) {
    static const PictureChannel channels[] = {[TEXTURE_COLOR] = PICTURE_COLOR,
                                              [TEXTURE_ALPHA] = PICTURE_ALPHA,
                                              [TEXTURE_RED] = PICTURE_RED,
                                              [TEXTURE_GREEN] = PICTURE_GREEN,
                                              [TEXTURE_BLUE] = PICTURE_BLUE};
    const void *pixels = image->bytes ? (const void *)image->bytes : image->floats;
    const char *key =
        arena_format(graph->arena, "memory %d %d %d %p", image->is_srgb, image->width, image->height, pixels);
    PictureView view = {
        .picture = picture_fraction(graph, key, &(Picture){.raw = *image}),
        .channel = channels[options.channel],
        .sampler = {.wrap = options.clamp ? MIP_CLAMP : MIP_REPEAT, .nearest = options.nearest, .max_anisotropy = 8},
    };
    return picture_node(graph, view, options.uv ? options.uv : node_input(graph, op_uv));
}

Vec3 picture_sample(const PictureView *view, Vec3 at, Vec3 across, Vec3 along) {
    assert(view->picture->is_loaded);
    MipSampler sampler = view->sampler;
    sampler.map = &view->picture->map;
    sampler.alpha =
        view->channel == PICTURE_ALPHA || (view->channel == PICTURE_ALPHA_OR_MEAN && !sampler.map->is_opaque);
    Vec3 value = mipmap_sample(&sampler, at, across, along);
    if (sampler.alpha || view->channel == PICTURE_COLOR) {
        return value;
    }
    if (view->channel >= PICTURE_RED) {
        return vec3_splat(value[view->channel - PICTURE_RED]);
    }
    return vec3_splat(view->channel == PICTURE_LUMINANCE ? color_luminance(value) : vec3_mean(value));
}

typedef struct LoadJob {
    Load *load;
    Picture *picture;
} LoadJob;

static bool load_picture(void *data) {
    const LoadJob *job = data;
    Picture *picture = job->picture;
    Arena *arena = job->load->graph->arena;
    if (picture->path && !image_read_raw(picture->path, arena, job->load->diag, picture->place, &picture->raw)) {
        return false;
    }
    MipEncoding implied = {.is_srgb = picture->raw.is_srgb, .gamma = 1};
    mipmap_build(&picture->map, &picture->raw, picture->has_encoding ? picture->encoding : implied, arena);
    picture->is_loaded = true;
    return true;
}

bool texture_load_images(Load *load) {
    Graph *graph = load->graph;
    size_t count = graph->pictures.entries.count;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (count > graph->pictures_loaded + 1)
    for (size_t i = graph->pictures_loaded; i < count; i++) {
        LoadJob job = {load, graph->pictures.entries.items[i].value};
        ok = memory_guard(load->diag, "reading a texture", load_picture, &job) && ok;
    }
    if (ok) {
        graph->pictures_loaded = count;
    }
    return ok;
}
