// lights/light_set.c: gathers a frame's lights and chooses among them.
//
// Lights that have a place are in the tree: first the lamps, then the glowing shapes. Those at infinity share the
// samples with the tree as a whole, because nothing here knows how much of the sky a shaded point can see.
#include "base/limits.h"
#include "lights/area.h"
#include "lights/cone.h"
#include "lights/sea.h"

enum { MOST_BEAMS = 16 };
static const float NARROW_COSINE = 0.7f;

typedef struct InfiniteLight {
    const Light *light;
    float weight;    // against 1 for the tree
    Vec3 toward;     // a sun's direction; zero for a sky
    float set_below; // the cosine to the shaded point's normal below which none of it shows
} InfiniteLight;

struct LightSet {
    Aggregate aggregate;
    LightTree tree;
    const SeaLight *sea; // or NULL
    const Light **lamps;
    const Medium **lamp_media;
    uint32_t lamp_count;
    AreaLight *areas;
    uint32_t *instance_starts;  // where each instance's area lights start
    uint32_t **geometry_starts; // for each object, where each geometry's start within an instance; then their number
    InfiniteLight *infinite;    // those that a ray can hit come first
    int infinite_count, visible_count;
    Cone beams[MOST_BEAMS]; // of the first lamps that have a narrow one
    int beam_count;
};

// Returns the number of area lights.
static uint32_t number_areas(LightSet *set, Arena *arena) {
    const Aggregate *aggregate = &set->aggregate;
    set->geometry_starts = ARENA_ARRAY(arena, uint32_t *, aggregate->object_count);
    for (uint32_t i = 0; i < aggregate->object_count; i++) {
        const Object *object = &aggregate->objects[i];
        uint32_t *starts = set->geometry_starts[i] = ARENA_ARRAY(arena, uint32_t, object->geometry_count + 1);
        for (uint32_t geometry = 0; geometry < object->geometry_count; geometry++) {
            starts[geometry + 1] =
                (uint32_t)MIN((uint64_t)starts[geometry] + area_count(&object->geometries[geometry]), UINT32_MAX);
        }
    }
    set->instance_starts = ARENA_ARRAY(arena, uint32_t, aggregate->instance_count);
    uint64_t total = 0;
    for (uint32_t i = 0; i < aggregate->instance_count; i++) {
        uint32_t object = aggregate->instances[i].object;
        set->instance_starts[i] = (uint32_t)total;
        total += set->geometry_starts[object][aggregate->objects[object].geometry_count];
    }
    if (total > LIMIT_MESH_ELEMENTS) {
        memory_exhausted();
    }
    return (uint32_t)total;
}

static const Medium *medium_of(const Medium *stated, MediumFinder finder, Bounds bounds) {
    return stated || !finder.at ? stated : finder.at(finder.scene, 0.5f * (bounds.low + bounds.high));
}

static void create_areas(LightSet *set, MediumFinder finder, LightBounds *all_bounds) {
    const Aggregate *aggregate = &set->aggregate;
    for (uint32_t instance = 0; instance < aggregate->instance_count; instance++) {
        uint32_t object = aggregate->instances[instance].object;
        const uint32_t *starts = set->geometry_starts[object];
        uint32_t geometry_count = aggregate->objects[object].geometry_count;
        for (uint32_t geometry = 0; geometry < geometry_count && starts[geometry] < starts[geometry_count];
             geometry++) {
            uint32_t first = set->instance_starts[instance] + starts[geometry];
            if (starts[geometry + 1] > starts[geometry]) {
                area_create(aggregate, instance, geometry, set->areas + first, all_bounds + first);
                const Medium *medium =
                    medium_of(appearance_of(set->areas[first].geometry)->outside, finder, all_bounds[first].bounds);
                for (uint32_t i = starts[geometry]; i < starts[geometry + 1]; i++) {
                    set->areas[set->instance_starts[instance] + i].medium = medium;
                }
            }
        }
    }
}

static void add_infinite_light(LightSet *set, const Light *light) {
    InfiniteLight infinite = {.light = light, .weight = light->type->strength(light), .set_below = -1};
    if (!(infinite.weight > 0)) {
        return;
    }
    Sun sun;
    bool is_sun = light_as_sun(light, &sun);
    if (is_sun) {
        infinite.toward = sun.direction;
        infinite.set_below = -sinf(sun.radius);
    }
    int index = set->infinite_count++;
    if (!is_sun || (sun.radius > 0 && !light->openings)) {
        set->infinite[index] = set->infinite[set->visible_count];
        index = set->visible_count++;
    }
    set->infinite[index] = infinite;
}

// Mostly by strength, but where the strongest is in shadow the others are all that there is.
static void weigh_infinite_lights(LightSet *set) {
    const float even_fraction = 0.4f;
    float total = 0;
    for (int i = 0; i < set->infinite_count; i++) {
        total += set->infinite[i].weight;
    }
    for (int i = 0; i < set->infinite_count; i++) {
        InfiniteLight *infinite = &set->infinite[i];
        infinite->weight =
            lerp(infinite->weight / total, 1 / (float)set->infinite_count, even_fraction) * infinite->light->importance;
    }
}

static void note_beam(LightSet *set, const LightBounds *light_bounds) {
    if (light_bounds->cos_cutoff > NARROW_COSINE && light_bounds->intensity > 0 && set->beam_count < MOST_BEAMS) {
        set->beams[set->beam_count++] = (Cone){light_bounds->bounds.low, light_bounds->axis, light_bounds->cos_cutoff};
    }
}

const LightSet *lights_build(Light *const *lights, size_t count, const Aggregate *aggregate, MediumFinder finder,
                             Arena *arena) {
    LightSet *set = ARENA_NEW(arena, LightSet);
    set->aggregate = *aggregate;
    uint32_t area_total = number_areas(set, arena);
    set->areas = ARENA_ARRAY(arena, AreaLight, area_total);
    set->lamps = ARENA_ARRAY(arena, const Light *, count);
    set->lamp_media = ARENA_ARRAY(arena, const Medium *, count);
    set->infinite = ARENA_ARRAY(arena, InfiniteLight, count);
    set->sea = sea_light_create(aggregate, lights, count, arena);

    Arena *scratch = arena_create(arena);
    LightBounds *all_bounds = ARENA_ARRAY(scratch, LightBounds, count + area_total);
    for (size_t i = 0; i < count; i++) {
        const LightType *type = lights[i]->type;
        const Light *light = type->prepare ? type->prepare(lights[i], aggregate->shutter_open, arena) : lights[i];
        if (type->light_bounds) {
            all_bounds[set->lamp_count] = type->light_bounds(light);
            all_bounds[set->lamp_count].intensity *= light->importance;
            note_beam(set, &all_bounds[set->lamp_count]);
            set->lamp_media[set->lamp_count] = medium_of(light->medium, finder, all_bounds[set->lamp_count].bounds);
            set->lamps[set->lamp_count++] = light;
        } else {
            add_infinite_light(set, light);
        }
    }
    weigh_infinite_lights(set);
    create_areas(set, finder, all_bounds + set->lamp_count);
    set->tree = tree_build(all_bounds, set->lamp_count + area_total, arena);
    arena_destroy(scratch);
    return set;
}

const SeaLight *lights_sea(const LightSet *lights) {
    return lights->sea;
}

static inline float infinite_weight(const InfiniteLight *infinite, const SampleContext *context) {
    return context->is_sheltered || vec3_dot(infinite->toward, context->normal) < infinite->set_below
               ? 0
               : infinite->weight;
}

static inline float total_weight(const LightSet *set, const SampleContext *context) {
    float total = set->tree.count > 0 ? 1 : 0;
    for (int i = 0; i < set->infinite_count; i++) {
        total += infinite_weight(&set->infinite[i], context);
    }
    return total;
}

bool lights_may_reach(const LightSet *lights, const SampleContext *context) {
    return total_weight(lights, context) > 0;
}

static inline bool sample_light(const Light *light, const Medium *medium, const SampleContext *context, Vec2 u,
                                LightSample *sample) {
    bool found = light->type->sample(light, context, u, sample);
    sample->medium = medium;
    return found;
}

// Returns the probability of the chosen light, or 0 if it brings nothing.
static inline float sample_tree(const LightSet *set, const SampleContext *context, Vec2 u, float pick,
                                LightSample *sample) {
    uint32_t index = 0;
    float probability = set->tree.count > 0 ? tree_sample(&set->tree, context, pick, &index) : 0;
    if (!(probability > 0)) {
        return 0;
    }
    bool found = index < set->lamp_count
                     ? sample_light(set->lamps[index], set->lamp_media[index], context, u, sample)
                     : area_sample(&set->areas[index - set->lamp_count], &set->aggregate, context, u, sample);
    return found ? probability : 0;
}

static inline float sample_any(const LightSet *set, const SampleContext *context, Vec3 u, LightSample *sample) {
    Vec2 point = {u[0], u[1]};
    float total = total_weight(set, context);
    float rest = u[2] * total;
    for (int i = 0; i < set->infinite_count; i++) {
        float weight = infinite_weight(&set->infinite[i], context);
        if (rest < weight) {
            const Light *light = set->infinite[i].light;
            return sample_light(light, light->medium, context, point, sample) ? weight / total : 0;
        }
        rest -= weight;
    }
    return sample_tree(set, context, point, minf(rest, ONE_BELOW), sample) / maxf(total, 1);
}

bool lights_sample(const LightSet *lights, const SampleContext *context, Vec3 u, LightSample *sample) {
    float probability = sample_any(lights, context, u, sample);
    if (!(probability > 0)) {
        return false;
    }
    sample->pdf *= probability;
    return vec3_dot(sample->direction, context->normal) >= 0 && mask_any(sample->radiance > 0) && sample->pdf > 0;
}

bool lights_cross_beam(const LightSet *lights, const Ray *ray, float u, LampSpan *span) {
    LampSpan spans[MOST_BEAMS];
    int count = 0;
    for (int i = 0; i < lights->beam_count; i++) {
        spans[count].position = lights->beams[i].apex;
        count += cone_clip(&lights->beams[i], ray, &spans[count].enter, &spans[count].leave);
    }
    if (count > 0) {
        *span = spans[(int)(u * (float)count)];
    }
    return count > 0;
}

LightHit lights_at_surface(const LightSet *lights, const Surface *surface, const SampleContext *from) {
    const Geometry *geometry = surface->geometry;
    if (geometry->kind == GEOMETRY_HEIGHT_FIELD) { // endless, so never sampled
        AreaLight field = {.geometry = geometry, .radiance = appearance_of(geometry)->emitter->radiance};
        return area_hit_by_ray(&field, &lights->aggregate, surface, NULL);
    }
    uint32_t object = lights->aggregate.instances[surface->instance].object;
    uint32_t index = lights->instance_starts[surface->instance] +
                     lights->geometry_starts[object][geometry - lights->aggregate.objects[object].geometries] +
                     (geometry->kind == GEOMETRY_MESH ? surface->primitive : 0);
    LightHit hit = area_hit_by_ray(&lights->areas[index], &lights->aggregate, surface, from);
    if (hit.pdf > 0) {
        hit.pdf *=
            tree_probability(&lights->tree, from, lights->lamp_count + index) / maxf(total_weight(lights, from), 1);
    }
    return hit;
}

int lights_infinite_count(const LightSet *lights) {
    return lights->visible_count;
}

LightHit lights_at_infinity(const LightSet *lights, int index, Vec3 direction, const SampleContext *from) {
    const InfiniteLight *infinite = &lights->infinite[index];
    LightHit hit = infinite->light->type->escape(infinite->light, direction, from);
    if (hit.pdf > 0) {
        float weight = infinite_weight(infinite, from);
        hit.pdf = weight > 0 ? hit.pdf * weight / total_weight(lights, from) : 0;
    }
    return hit;
}
