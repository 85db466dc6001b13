// Reads the pictures that shaders use, and makes their mip maps.
#include "shaderlang/picture.h"

#include "geometry/islands.h"
#include "image/flatten.h"
#include "math/color.h"
#include "shaderlang/nodes.h"

typedef struct LoadJob {
    Load *load;
    PictureFile *file;
} LoadJob;

static void *decode(const void *data, Arena *arena) {
    const LoadJob *job = data;
    const PictureFile *file = job->file;
    RawImage *raw = ARENA_NEW(arena, RawImage);
    if (!(file->bytes.data ? image_decode_raw(file->name, file->bytes, arena, job->load->diag, raw)
                           : image_read_raw(file->name, arena, job->load->diag, file->place, raw))) {
        return NULL;
    }
    *raw = file->is_upright ? *raw : raw_upright(raw, arena);
    return raw;
}

const RawImage *texture_file_pixels(Load *load, PictureFile *file) {
    Arena *arena = load->graph->arena;
    if (!file->is_read && load->cache) {
        Digest digest = file->bytes.data ? digest_of(file->bytes.data, file->bytes.size) : digest_of_file(file->name);
        file->key = arena_format(arena, "picture %s %d", digest.text, file->is_upright);
    }
    const RawImage *raw =
        file->is_read ? NULL : cache_fetch(load->cache, file->key, arena, decode, &(LoadJob){load, file});
    if (raw) {
        file->raw = *raw;
        file->is_read = true;
    }
    return file->is_read ? &file->raw : NULL;
}

static bool is_grey(const RawImage *image) {
    size_t count = (size_t)image->width * image->height * image->channels;
    for (size_t i = 0; image->channels >= 3 && i < count; i += image->channels) {
        if (!image->bytes || image->bytes[i] != image->bytes[i + 1] || image->bytes[i] != image->bytes[i + 2]) {
            return false;
        }
    }
    return true;
}

static RawImage luma_of(const RawImage *image, Arena *arena) {
    size_t count = (size_t)image->width * image->height;
    RawImage luma = {image->width, image->height, 1, .floats = ARENA_ARRAY(arena, float, count),
                     .is_srgb = image->is_srgb};
    for (size_t i = 0; i < count; i++) {
        size_t first = i * image->channels;
        luma.floats[i] =
            color_luminance(vec3(raw_value(image, first), raw_value(image, first + 1), raw_value(image, first + 2)));
    }
    return luma;
}

static bool is_wanted(const TexturePicture *picture) {
    return picture->uses > 0 && !picture->is_loaded;
}

static MipEncoding encoding_of(const TexturePicture *picture) {
    const PictureFile *file = picture->file;
    MipEncoding encoding =
        picture->encoding.curve.gamma != 0 ? picture->encoding.curve : (MipEncoding){file->raw.is_srgb, 1};
    encoding.decodes_alpha = picture->encoding.decodes_alpha;
    encoding.is_cutout = file->is_cutout && !picture->encoding.is_opaque;
    return encoding;
}

static void *make_map(const void *data, Arena *arena) {
    const TexturePicture *picture = data;
    const RawImage *raw = &picture->file->raw;
    RawImage own = picture->encoding.is_luma && !is_grey(raw) ? luma_of(raw, arena) : *raw;
    MipMap *map = ARENA_NEW(arena, MipMap);
    mipmap_build(map, &own, encoding_of(picture), arena);
    return map;
}

static bool load_pictures(void *data) {
    const LoadJob *job = data;
    Arena *arena = job->load->graph->arena;
    const RawImage *raw = texture_file_pixels(job->load, job->file);
    for (TexturePicture *picture = job->file->pictures; raw && picture; picture = picture->next) {
        if (!is_wanted(picture)) {
            continue;
        }
        MipEncoding as = encoding_of(picture);
        const char *key = job->file->key
                              ? arena_format(arena, "%s as %d %a %d %d %d", job->file->key, as.is_srgb, as.gamma,
                                             as.decodes_alpha, as.is_cutout, picture->encoding.is_luma)
                              : NULL;
        picture->map = *(const MipMap *)cache_fetch(job->load->cache, key, arena, make_map, picture);
        picture->is_loaded = true;
    }
    return raw != NULL;
}

void picture_flatten(TexturePicture *picture, const Mesh *const *meshes, size_t count, bool for_good) {
    for (int i = 0; picture->tiles && i < UDIM_TILES; i++) {
        if (picture->tiles[i]) {
            picture_flatten(picture->tiles[i], NULL, 0, for_good);
        }
    }
    const RawImage *raw = picture->file ? &picture->file->raw : NULL;
    if (raw && raw->bytes && picture->is_loaded && !picture->flat && !picture->encoding.is_luma &&
        encoding_of(picture).is_srgb) {
        Arena *scratch = arena_create(picture->arena);
        RawImage flat =
            raw_flattened(raw, meshes_map_islands(meshes, count, raw->width, raw->height, scratch), picture->arena);
        arena_destroy(scratch);
        MipMap *map = ARENA_NEW(picture->arena, MipMap);
        mipmap_build(map, &flat, encoding_of(picture), picture->arena);
        picture->flat = map;
    }
    if (for_good && picture->flat) {
        picture->map = *picture->flat;
    }
}

static void find_range_of_tiles(TexturePicture *set) {
    for (int i = 0; i < UDIM_TILES; i++) {
        set->map.least = set->tiles[i] ? minf(set->map.least, set->tiles[i]->map.least) : set->map.least;
        set->map.most = set->tiles[i] ? maxf(set->map.most, set->tiles[i]->map.most) : set->map.most;
    }
}

bool texture_load_images(Load *load) {
    Graph *graph = load->graph;
    Arena *scratch = arena_create(graph->arena);
    ARRAY(LoadJob) jobs = {0};
    for (size_t i = 0; i < graph->picture_files.entries.count; i++) {
        PictureFile *file = graph->picture_files.entries.items[i].value;
        const TexturePicture *picture = file->pictures;
        while (picture && !is_wanted(picture)) {
            picture = picture->next;
        }
        if (picture) {
            ARRAY_PUSH(scratch, &jobs, (LoadJob){load, file});
        }
    }
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (jobs.count > 1)
    for (size_t i = 0; i < jobs.count; i++) {
        ok = memory_guard(load->diag, "reading a texture", load_pictures, &jobs.items[i]) && ok;
    }
    for (size_t i = 0; i < graph->tile_sets.count; i++) {
        find_range_of_tiles(graph->tile_sets.items[i]);
    }
    arena_destroy(scratch);
    return ok;
}
