// Reads the pictures that shaders use, and makes their mip maps.
#include "shaderlang/picture.h"

#include "math/color.h"
#include "shaderlang/nodes.h"

const RawImage *texture_file_pixels(Load *load, PictureFile *file) {
    Arena *arena = load->graph->arena;
    if (!file->is_read) {
        file->is_read = file->bytes.data ? image_decode_raw(file->name, file->bytes, arena, load->diag, &file->raw)
                                         : image_read_raw(file->name, arena, load->diag, file->place, &file->raw);
        if (file->is_read && !file->is_upright) {
            file->raw = raw_upright(&file->raw, arena);
        }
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

static bool is_wanted(const Picture *picture) {
    return picture->uses > 0 && !picture->is_loaded;
}

typedef struct LoadJob {
    Load *load;
    PictureFile *file;
} LoadJob;

static bool load_pictures(void *data) {
    const LoadJob *job = data;
    Arena *arena = job->load->graph->arena;
    const RawImage *raw = texture_file_pixels(job->load, job->file);
    for (Picture *picture = job->file->pictures; raw && picture; picture = picture->next) {
        if (!is_wanted(picture)) {
            continue;
        }
        MipEncoding encoding =
            picture->encoding.curve.gamma != 0 ? picture->encoding.curve : (MipEncoding){raw->is_srgb, 1};
        encoding.decodes_alpha = picture->encoding.decodes_alpha;
        encoding.is_cutout = job->file->is_cutout && !picture->encoding.is_opaque;
        RawImage own = picture->encoding.is_luma && !is_grey(raw) ? luma_of(raw, arena) : *raw;
        mipmap_build(&picture->map, &own, encoding, arena);
        picture->is_loaded = true;
    }
    return raw != NULL;
}

static void find_range_of_tiles(Picture *set) {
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
        const Picture *picture = file->pictures;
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
