// Cryptomatte (Friedman and Jones 2015): for each pixel, the hashed names of what it shows, and how much of each.
#include "gbuffer/sight.h"

#include "math/sampler.h"
#include "math/warp.h"

#include <cJSON.h>
#include <murmurhash.h>

enum { OBJECTS, MATERIALS, KINDS, RANKS = 6, MOST_NAMES = 32 };

// A few samples find the pixels near an edge, and only those take the rest.
enum { SCOUTS = 6, SAMPLES = 128 };

static const char *const layer_names[KINDS] = {"CryptoObject", "CryptoMaterial"};

// The bits of a float that is finite and not subnormal.
static uint32_t id_of(const char *name) {
    uint32_t hash;
    lmmh_x86_32(name, (unsigned)strlen(name), 0, &hash);
    uint32_t exponent = hash >> 23 & 0xff;
    return exponent == 0 || exponent == 0xff ? hash ^ 1U << 23 : hash;
}

static const char *name_of(int kind, const Instance *instance, const Geometry *geometry) {
    const Appearance *appearance = appearance_of(geometry);
    const char *material = appearance->material->name ? appearance->material->name : "unnamed";
    return kind == MATERIALS  ? material
           : instance->name   ? instance->name
           : appearance->name ? appearance->name
                              : material;
}

typedef struct Tally {
    struct Entry {
        uint32_t id; // 0 for the background
        float weight;
    } entries[MOST_NAMES];
    int count;
    float total;
} Tally;

// It keeps them in falling order.
static void tally_add(Tally *tally, uint32_t id, float weight) {
    int at = 0;
    while (at < tally->count && tally->entries[at].id != id) {
        at++;
    }
    tally->total += weight;
    if (at == MOST_NAMES) {
        return;
    }
    tally->count = MAX(tally->count, at + 1);
    struct Entry entry = {id, tally->entries[at].weight + weight};
    for (; at > 0 && tally->entries[at - 1].weight < entry.weight; at--) {
        tally->entries[at] = tally->entries[at - 1];
    }
    tally->entries[at] = entry;
}

static void tally_pixel(const Scene *scene, int x, int y, int samples, Tally tallies[KINDS]) {
    bool is_transparent = params_bool(&scene->settings.view.film_params, "transparent");
    uint32_t seed = hash_pair(x, y);
    memset(tallies, 0, KINDS * sizeof *tallies);
    for (int i = 0; i < samples; i++) {
        Vec4 u = unit_from_bits4(sobol_point(i, seed));
        FilterSample filter = camera_sample_filter(scene->camera, u[0], u[1]);
        Vec2 raster = {(float)x + 0.5f + filter.offset.x, (float)y + 0.5f + filter.offset.y};
        CameraRay start = camera_ray(scene->camera, raster, warp_disk(u[2], u[3]), unit_from_bits(hash_pair(seed, i)));
        start.ray.time = minf(start.ray.time, scene->aggregate.shutter_close);
        Hit hit;
        Surface surface;
        bool is_seen = start.weight > 0 && sight_find(scene, start.ray, seed + i, &hit, &surface);
        const Material *material = is_seen ? appearance_of(surface.geometry)->material : NULL;
        is_seen = is_seen &&
                  !(is_transparent && (material_is_backdrop(material) || material->stands_for == STANDS_FOR_GROUND));
        for (int kind = 0; kind < KINDS; kind++) {
            uint32_t id =
                is_seen ? id_of(name_of(kind, &scene->aggregate.instances[hit.instance], surface.geometry)) : 0;
            tally_add(&tallies[kind], id, start.weight * filter.weight);
        }
    }
}

static void store_ranks(const Tally *tally, float *ranks) {
    memset(ranks, 0, sizeof(float[2 * RANKS]));
    for (int i = 0, rank = 0; i < tally->count && rank < RANKS && tally->total > 0; i++) {
        if (tally->entries[i].id) {
            ranks[2 * (size_t)rank] = float_from_bits(tally->entries[i].id);
            ranks[2 * (size_t)rank++ + 1] = saturate(tally->entries[i].weight / tally->total);
        }
    }
}

// `scouted` has a number for what each pixel's scouts saw, or 1 if they differ.
static bool is_near_edge(const uint32_t *scouted, int width, int height, int x, int y) {
    uint32_t own = scouted[(size_t)y * width + x];
    bool differs = own == 1;
    for (int i = 0; i < 9; i++) {
        differs |=
            scouted[(size_t)clampi(y + i / 3 - 1, 0, height - 1) * width + clampi(x + i % 3 - 1, 0, width - 1)] != own;
    }
    return differs;
}

static void delete_json(void *json) {
    cJSON_Delete(json);
}

static const char *list_names(const Aggregate *aggregate, int kind, Arena *arena) {
    Arena *scratch = arena_create(arena);
    cJSON *manifest = cJSON_CreateObject();
    arena_defer(scratch, delete_json, manifest);
    Map seen = {0};
    for (const Instance *instance = aggregate->instances; instance < aggregate->instances + aggregate->instance_count;
         instance++) {
        const Object *object = &aggregate->objects[instance->object];
        for (uint32_t i = 0; i < object->geometry_count; i++) {
            const char *name = name_of(kind, instance, &object->geometries[i]);
            if (!map_get(&seen, name)) {
                map_put(&seen, scratch, name, &seen);
                cJSON_AddStringToObject(manifest, name, arena_format(scratch, "%08x", id_of(name)));
            }
        }
    }
    char *text = cJSON_PrintUnformatted(manifest);
    if (!text) {
        memory_exhausted();
    }
    arena_defer(scratch, cJSON_free, text);
    const char *kept = arena_format(arena, "%s", text);
    arena_destroy(scratch);
    return kept;
}

static void add_layer(const Scene *scene, int kind, const Image *ranks, ExrPart *part, Arena *arena) {
    const char *layer = layer_names[kind];
    for (int i = 0; i < 2 * RANKS; i++) {
        exr_new_channel(part, arena, arena_format(arena, "%s%02d.%c", layer, i / 4, "RGBA"[i % 4]), EXR_FLOAT,
                        ranks->pixels + i, ranks->channels);
    }
    const char *const attributes[][2] = {{"name", layer},
                                         {"hash", "MurmurHash3_32"},
                                         {"conversion", "uint32_to_float32"},
                                         {"manifest", list_names(&scene->aggregate, kind, arena)}};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        exr_set_text(part, arena, arena_format(arena, "cryptomatte/%07x/%s", id_of(layer) >> 4, attributes[i][0]),
                     attributes[i][1]);
    }
}

void cryptomatte_trace(const Scene *scene, ExrPart *part, Arena *arena) {
    int width = part->width, height = part->height;
    const Image ranks[KINDS] = {image_create(arena, width, height, 2 * RANKS),
                                image_create(arena, width, height, 2 * RANKS)};
    uint32_t *scouted = ARENA_ARRAY(arena, uint32_t, (size_t)width * height);
    for (int is_scouting = 1; is_scouting >= 0; is_scouting--) {
#pragma omp parallel for schedule(dynamic)
        for (int y = 0; y < height; y++) {
            geometry_prepare_thread();
            for (int x = 0; x < width; x++) {
                if (!is_scouting && !is_near_edge(scouted, width, height, x, y)) {
                    continue;
                }
                Tally tallies[KINDS];
                tally_pixel(scene, part->x0 + x, part->y0 + y, is_scouting ? SCOUTS : SAMPLES, tallies);
                store_ranks(&tallies[OBJECTS], image_pixel(&ranks[OBJECTS], x, y));
                store_ranks(&tallies[MATERIALS], image_pixel(&ranks[MATERIALS], x, y));
                if (is_scouting) {
                    scouted[(size_t)y * width + x] =
                        tallies[OBJECTS].count + tallies[MATERIALS].count > KINDS
                            ? 1
                            : hash_pair(tallies[OBJECTS].entries[0].id, tallies[MATERIALS].entries[0].id);
                }
            }
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        add_layer(scene, kind, &ranks[kind], part, arena);
    }
}
