// lights/light_set.c: gathers a frame's lights and chooses among them.
//
// Lights that have a place are in the tree: first the lamps, then the glowing shapes. Those at infinity share the
// samples with the tree as a whole, because nothing here knows how much of the sky a receiver can see.
#include "base/limits.h"
#include "lights/area.h"
#include "lights/cone.h"

enum { MOST_BEAMS = 16 };
static const float NARROW_COSINE = 0.7f;

typedef struct FarLight {
    const Light *light;
    float weight;    // against 1 for the tree
    Vec3 toward;     // a sun's direction; zero for a sky
    float set_below; // the cosine to the receiver's normal below which none of it shows
} FarLight;

struct LightSet {
    Geometry geometry;
    LightTree tree;
    const Light **lamps;
    uint32_t lamp_count;
    AreaLight *areas;
    uint32_t *instance_starts; // where each instance's area lights start
    uint32_t **part_starts;    // for each object, where each part's start within an instance; then their number
    FarLight *far;             // those that a ray can hit come first
    int far_count, visible_count;
    Cone beams[MOST_BEAMS]; // of the first lamps that have a narrow one
    int beam_count;
};

// Returns the number of area lights.
static uint32_t number_areas(LightSet *set, Arena *arena) {
    const Geometry *geometry = &set->geometry;
    set->part_starts = ARENA_ARRAY(arena, uint32_t *, geometry->object_count);
    for (uint32_t i = 0; i < geometry->object_count; i++) {
        const Object *object = &geometry->objects[i];
        uint32_t *starts = set->part_starts[i] = ARENA_ARRAY(arena, uint32_t, object->part_count + 1);
        for (uint32_t part = 0; part < object->part_count; part++) {
            starts[part + 1] = (uint32_t)MIN((uint64_t)starts[part] + area_count(&object->parts[part]), UINT32_MAX);
        }
    }
    set->instance_starts = ARENA_ARRAY(arena, uint32_t, geometry->instance_count);
    uint64_t total = 0;
    for (uint32_t i = 0; i < geometry->instance_count; i++) {
        uint32_t object = geometry->instances[i].object;
        set->instance_starts[i] = (uint32_t)total;
        total += set->part_starts[object][geometry->objects[object].part_count];
    }
    if (total > LIMIT_MESH_ELEMENTS) {
        memory_exhausted();
    }
    return (uint32_t)total;
}

static void create_areas(LightSet *set, Glow *glows) {
    const Geometry *geometry = &set->geometry;
    for (uint32_t instance = 0; instance < geometry->instance_count; instance++) {
        uint32_t object = geometry->instances[instance].object;
        const uint32_t *starts = set->part_starts[object];
        uint32_t part_count = geometry->objects[object].part_count;
        for (uint32_t part = 0; part < part_count && starts[part] < starts[part_count]; part++) {
            uint32_t first = set->instance_starts[instance] + starts[part];
            if (starts[part + 1] > starts[part]) {
                area_create(geometry, instance, part, set->areas + first, glows + first);
            }
        }
    }
}

static void add_far_light(LightSet *set, const Light *light) {
    FarLight far = {.light = light, .weight = light->type->strength(light), .set_below = -1};
    if (!(far.weight > 0)) {
        return;
    }
    Sun sun;
    bool is_sun = light_as_sun(light, &sun);
    if (is_sun) {
        far.toward = sun.direction;
        far.set_below = -sinf(sun.radius);
    }
    int index = set->far_count++;
    if (!is_sun || (sun.radius > 0 && !light->openings)) {
        set->far[index] = set->far[set->visible_count];
        index = set->visible_count++;
    }
    set->far[index] = far;
}

// Mostly by strength, but where the strongest is in shadow the others are all that there is.
static void share_far_weights(LightSet *set) {
    const float even_share = 0.4f;
    float total = 0;
    for (int i = 0; i < set->far_count; i++) {
        total += set->far[i].weight;
    }
    for (int i = 0; i < set->far_count; i++) {
        FarLight *far = &set->far[i];
        far->weight = lerp(far->weight / total, 1 / (float)set->far_count, even_share) * far->light->importance;
    }
}

static void note_beam(LightSet *set, const Glow *glow) {
    if (glow->cos_cutoff > NARROW_COSINE && glow->intensity > 0 && set->beam_count < MOST_BEAMS) {
        set->beams[set->beam_count++] = (Cone){glow->bounds.low, glow->axis, glow->cos_cutoff};
    }
}

const LightSet *lights_build(Light *const *lights, size_t count, const Geometry *geometry, Arena *arena) {
    LightSet *set = ARENA_NEW(arena, LightSet);
    set->geometry = *geometry;
    uint32_t area_total = number_areas(set, arena);
    set->areas = ARENA_ARRAY(arena, AreaLight, area_total);
    set->lamps = ARENA_ARRAY(arena, const Light *, count);
    set->far = ARENA_ARRAY(arena, FarLight, count);

    Arena *scratch = arena_create(arena);
    Glow *glows = ARENA_ARRAY(scratch, Glow, count + area_total);
    for (size_t i = 0; i < count; i++) {
        const LightType *type = lights[i]->type;
        const Light *light = type->prepare ? type->prepare(lights[i], geometry->shutter_open, arena) : lights[i];
        if (type->glow) {
            glows[set->lamp_count] = type->glow(light);
            glows[set->lamp_count].intensity *= light->importance;
            note_beam(set, &glows[set->lamp_count]);
            set->lamps[set->lamp_count++] = light;
        } else {
            add_far_light(set, light);
        }
    }
    share_far_weights(set);
    create_areas(set, glows + set->lamp_count);
    set->tree = tree_build(glows, set->lamp_count + area_total, arena);
    arena_destroy(scratch);
    return set;
}

static inline float far_weight(const FarLight *far, const Receiver *receiver) {
    return receiver->sheltered || vec3_dot(far->toward, receiver->normal) < far->set_below ? 0 : far->weight;
}

static inline float total_weight(const LightSet *set, const Receiver *receiver) {
    float total = set->tree.count > 0 ? 1 : 0;
    for (int i = 0; i < set->far_count; i++) {
        total += far_weight(&set->far[i], receiver);
    }
    return total;
}

bool lights_may_reach(const LightSet *lights, const Receiver *receiver) {
    return total_weight(lights, receiver) > 0;
}

static inline bool sample_light(const Light *light, const Receiver *receiver, Vec2 u, LightSample *sample) {
    bool found = light->type->sample(light, receiver, u, sample);
    sample->medium = light->medium;
    return found;
}

// Returns the chance of the chosen light, or 0 if it brings nothing.
static inline float sample_tree(const LightSet *set, const Receiver *receiver, Vec2 u, float pick,
                                LightSample *sample) {
    uint32_t index = 0;
    float chance = set->tree.count > 0 ? tree_sample(&set->tree, receiver, pick, &index) : 0;
    if (!(chance > 0)) {
        return 0;
    }
    bool found = index < set->lamp_count
                     ? sample_light(set->lamps[index], receiver, u, sample)
                     : area_sample(&set->areas[index - set->lamp_count], &set->geometry, receiver, u, sample);
    return found ? chance : 0;
}

static inline float sample_any(const LightSet *set, const Receiver *receiver, Vec3 u, LightSample *sample) {
    Vec2 point = {u[0], u[1]};
    float total = total_weight(set, receiver);
    float rest = u[2] * total;
    for (int i = 0; i < set->far_count; i++) {
        float weight = far_weight(&set->far[i], receiver);
        if (rest < weight) {
            return sample_light(set->far[i].light, receiver, point, sample) ? weight / total : 0;
        }
        rest -= weight;
    }
    return sample_tree(set, receiver, point, minf(rest, ONE_BELOW), sample) / maxf(total, 1);
}

bool lights_sample(const LightSet *lights, const Receiver *receiver, Vec3 u, LightSample *sample) {
    float chance = sample_any(lights, receiver, u, sample);
    if (!(chance > 0)) {
        return false;
    }
    sample->pdf *= chance;
    return vec3_dot(sample->direction, receiver->normal) >= 0 && mask_any(sample->radiance > 0) && sample->pdf > 0;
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

LightHit lights_at_surface(const LightSet *lights, const Surface *surface, const Receiver *from) {
    const Part *part = surface->part;
    if (part->kind == PART_HEIGHT_FIELD) { // endless, so never sampled
        AreaLight field = {.part = part, .radiance = part->emitter->radiance};
        return area_hit_by_ray(&field, &lights->geometry, surface, NULL);
    }
    uint32_t object = lights->geometry.instances[surface->instance].object;
    uint32_t index = lights->instance_starts[surface->instance] +
                     lights->part_starts[object][part - lights->geometry.objects[object].parts] +
                     (part->kind == PART_MESH ? surface->primitive : 0);
    LightHit hit = area_hit_by_ray(&lights->areas[index], &lights->geometry, surface, from);
    if (hit.pdf > 0) {
        hit.pdf *= tree_chance(&lights->tree, from, lights->lamp_count + index) / maxf(total_weight(lights, from), 1);
    }
    return hit;
}

int lights_infinite_count(const LightSet *lights) {
    return lights->visible_count;
}

LightHit lights_at_infinity(const LightSet *lights, int index, Vec3 direction, const Receiver *from) {
    const FarLight *far = &lights->far[index];
    LightHit hit = far->light->type->escape(far->light, direction, from);
    if (hit.pdf > 0) {
        float weight = far_weight(far, from);
        hit.pdf = weight > 0 ? hit.pdf * weight / total_weight(lights, from) : 0;
    }
    return hit;
}
