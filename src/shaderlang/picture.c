#include "shaderlang/picture.h"

#include "math/color.h"
#include "shaderlang/nodes.h"

#include <stdatomic.h>
#include <sys/stat.h>

static PictureFile *shared_file(Graph *graph, const char *key, PictureFile wanted) {
    PictureFile *file = map_get(&graph->picture_files, key);
    if (!file) {
        file = arena_copy(graph->arena, &wanted, sizeof wanted);
        map_put(&graph->picture_files, graph->arena, key, file);
    }
    return file;
}

// One file has many spellings, and links.
static PictureFile *file_at(Graph *graph, const char *path, bool is_upright, Place place) {
    struct stat status = {0};
    const char *key = stat(path, &status) != 0 ? path
                                               : arena_format(graph->arena, "%jx %jx %d", (uintmax_t)status.st_dev,
                                                              (uintmax_t)status.st_ino, is_upright);
    return shared_file(graph, key, (PictureFile){path, .place = place, .is_upright = is_upright});
}

PictureFile *texture_model_file(Graph *graph, const char *path, Place place) {
    return file_at(graph, path, true, place);
}

PictureFile *texture_embedded_file(Graph *graph, const char *name, Bytes bytes, Place place) {
    return shared_file(graph, arena_format(graph->arena, "%p %zu", (const void *)bytes.data, bytes.size),
                       (PictureFile){name, bytes, place, .is_upright = true});
}

PictureFile *texture_file_of_pixels(Graph *graph, const RawImage *image) {
    const void *pixels = image->bytes ? (const void *)image->bytes : image->floats;
    const char *key = arena_format(graph->arena, "%d %d %d %p", image->is_srgb, image->width, image->height, pixels);
    return shared_file(graph, key, (PictureFile){.raw = *image, .is_read = true});
}

TexturePicture *picture_of(Graph *graph, PictureFile *file, PictureEncoding encoding) {
    for (TexturePicture *picture = file->pictures; picture; picture = picture->next) {
        const PictureEncoding *own = &picture->encoding;
        if (own->curve.is_srgb == encoding.curve.is_srgb && own->curve.gamma == encoding.curve.gamma &&
            own->decodes_alpha == encoding.decodes_alpha && own->is_luma == encoding.is_luma &&
            own->is_opaque == encoding.is_opaque) {
            return picture;
        }
    }
    file->pictures =
        arena_copy(graph->arena, &(TexturePicture){file, file->pictures, .encoding = encoding, .arena = graph->arena},
                   sizeof(TexturePicture));
    return file->pictures;
}

static TexturePicture *find_tiles(Load *load, const char *name, const char *token, PictureEncoding encoding,
                                  Place place) {
    Graph *graph = load->graph;
    TexturePicture *set = ARENA_NEW(graph->arena, TexturePicture);
    set->tiles = ARENA_ARRAY(graph->arena, TexturePicture *, UDIM_TILES);
    bool has_any = false;
    for (int i = 0; i < UDIM_TILES; i++) {
        const char *tile =
            arena_format(graph->arena, "%.*s%d%s", (int)(token - name), name, FIRST_UDIM + i, token + strlen("<UDIM>"));
        Lookup lookup = finder_look_beside(&load->finder, tile);
        if (!lookup.path && (has_any || !lookup.outside || i + 1 < UDIM_TILES)) {
            continue;
        }
        const char *path = finder_find(&load->finder, tile, place);
        if (!path) {
            return NULL;
        }
        set->tiles[i] = picture_of(graph, file_at(graph, path, false, place), encoding);
        has_any = true;
    }
    ARRAY_PUSH(graph->arena, &graph->tile_sets, set);
    return has_any || diag_error(load->diag, place, "cannot find any tile of '%s', from %d to %d", name, FIRST_UDIM,
                                 FIRST_UDIM + UDIM_TILES - 1)
               ? set
               : NULL;
}

TexturePicture *picture_find(Load *load, const char *name, PictureEncoding encoding, Place place) {
    const char *token = strcasestr(name, "<UDIM>");
    if (token) {
        return find_tiles(load, name, token, encoding, place);
    }
    const char *path = finder_find(&load->finder, name, place);
    return path ? picture_of(load->graph, file_at(load->graph, path, false, place), encoding) : NULL;
}

void picture_count_use(const PictureView *view, int change) {
    view->picture->uses += change;
    for (int i = 0; view->picture->tiles && i < UDIM_TILES; i++) {
        if (view->picture->tiles[i]) {
            view->picture->tiles[i]->uses += change;
        }
    }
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

Node texture_from_file(Graph *graph, PictureFile *file, TextureOptions options) {
    static const PictureChannel channels[] = {
        [TEXTURE_COLOR] = PICTURE_COLOR,       [TEXTURE_ALPHA] = PICTURE_ALPHA, [TEXTURE_RED] = PICTURE_RED,
        [TEXTURE_GREEN] = PICTURE_GREEN,       [TEXTURE_BLUE] = PICTURE_BLUE,   [TEXTURE_MEAN] = PICTURE_MEAN,
        [TEXTURE_MASK] = PICTURE_ALPHA_OR_MEAN};
    PictureView view = {
        .picture =
            picture_of(graph, file, (PictureEncoding){.curve.gamma = options.is_data, .is_opaque = options.is_opaque}),
        .channel = channels[options.channel],
        .sampler = {.wrap = options.wrap, .nearest = options.nearest, .max_anisotropy = 8},
    };
    return picture_node(graph, view, options.uv ? options.uv : node_input(graph, op_uv));
}

Node texture_from_image(Graph *graph, const RawImage *image, TextureOptions options) {
    return texture_from_file(graph, texture_file_of_pixels(graph, image), options);
}

void texture_mark_cutouts(Graph *graph, Node alpha) {
    NodeRecord *record = node_record(graph, alpha);
    if (record->is_in_cutout) {
        return;
    }
    record->is_in_cutout = true;
    const PictureView *view = record->key.op == op_image ? record->key.data : NULL;
    bool reads_alpha = view && (view->channel == PICTURE_ALPHA || view->channel == PICTURE_ALPHA_OR_MEAN);
    for (int i = 0; reads_alpha && i < (view->picture->tiles ? UDIM_TILES : 1); i++) {
        const TexturePicture *picture = view->picture->tiles ? view->picture->tiles[i] : view->picture;
        if (picture) {
            picture->file->is_cutout = true;
        }
    }
    for (int i = 0; i < MAX_OPERANDS && record->key.operands[i]; i++) {
        texture_mark_cutouts(graph, record->key.operands[i]);
    }
}

static _Thread_local bool reads_flat;

void pictures_read_flat(bool on_this_thread) {
    reads_flat = on_this_thread;
}

Vec3 picture_sample(const PictureView *view, Vec3 at, Vec3 across, Vec3 along) {
    const TexturePicture *picture = view->picture;
    MipSampler sampler = view->sampler;
    if (picture->tiles) {
        Vec3 tile = vec3_floor(at);
        bool is_inside = tile[0] >= 0 && tile[0] < UDIM_COLUMNS && tile[1] >= 0 && tile[1] * UDIM_COLUMNS < UDIM_TILES;
        picture = is_inside ? picture->tiles[(int)(tile[0] + UDIM_COLUMNS * tile[1])] : NULL;
        if (!picture) {
            return vec3_splat(0);
        }
        at -= tile;
        sampler.wrap = MIP_CLAMP;
    }
    assert(picture->is_loaded);
    const MipMap *flat = atomic_load_explicit(&picture->flat, memory_order_acquire);
    sampler.map = flat && reads_flat ? flat : &picture->map;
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
