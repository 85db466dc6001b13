// Gathers a frame's lights.
#include "lights/light_set.h"

#include "lights/sea_tables.h"

#include "base/limits.h"
#include "math/widths.h"

static const float NARROW_COSINE = 0.7f;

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

static int32_t region_of(const Medium *stated, RegionFinder finder, Bounds bounds, const Geometry *on) {
    return finder.at ? finder.at(finder.scene, stated, 0.5f * (bounds.low + bounds.high), on) : medium_id(stated);
}

static void create_areas(LightSet *set, RegionFinder finder, LightBounds *all_bounds) {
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
                const Geometry *on = set->areas[first].geometry;
                int32_t regions[2];
                regions[0] = regions[1] = region_of(appearance_of(on)->outside, finder, all_bounds[first].bounds, on);
                if (appearance_is_boundary(appearance_of(on))) {
                    regions[1] = region_of(appearance_of(on)->inside, finder, all_bounds[first].bounds, on);
                }
                for (uint32_t i = starts[geometry]; i < starts[geometry + 1]; i++) {
                    memcpy(set->areas[set->instance_starts[instance] + i].regions, regions, sizeof regions);
                }
            }
        }
    }
}

static void add_infinite_light(LightSet *set, const Light *light) {
    InfiniteLight infinite = {.light = light, .weight = light->type->irradiance(light), .set_below = -1};
    if (!(infinite.weight > 0)) {
        return;
    }
    infinite.irradiance = infinite.weight * light->importance;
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

const LightSet *lights_build(Light *const *lights, size_t count, const Aggregate *aggregate, RegionFinder finder,
                             Arena *arena) {
    LightSet *set = ARENA_NEW(arena, LightSet);
    set->aggregate = *aggregate;
    uint32_t area_total = set->area_count = number_areas(set, arena);
    set->areas = ARENA_ARRAY(arena, AreaLight, area_total);
    set->lamps = ARENA_ARRAY(arena, const Light *, count);
    set->lamp_regions = ARENA_ARRAY(arena, int32_t, count);
    set->infinite = ARENA_ARRAY(arena, InfiniteLight, count);
    set->sea = sea_light_create(aggregate, lights, count, arena);

    Arena *scratch = arena_create(arena);
    LightBounds *all_bounds = ARENA_ARRAY(scratch, LightBounds, count + area_total);
    const LightType *const *types = *AT_CHOSEN_WIDTH(light_types); // so that a sky's program runs in lanes
    for (size_t i = 0; i < count; i++) {
        const LightType *type = types[lights[i]->kind];
        const Light *light = type->prepare ? type->prepare(lights[i], aggregate->shutter_open, arena) : lights[i];
        if (!light_is_infinite(lights[i])) {
            all_bounds[set->lamp_count] = type->light_bounds(light);
            all_bounds[set->lamp_count].intensity *= light->importance;
            note_beam(set, &all_bounds[set->lamp_count]);
            set->lamp_regions[set->lamp_count] =
                region_of(light->medium, finder, all_bounds[set->lamp_count].bounds, NULL);
            set->has_patterns |= type->pattern || light->profile;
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

int32_t lights_region(const LightSet *lights, int32_t source) {
    if (source < 0) {
        return medium_id(lights->infinite[~source].light->medium);
    }
    uint32_t index = (uint32_t)source / 2;
    return index < lights->lamp_count ? lights->lamp_regions[index]
                                      : lights->areas[index - lights->lamp_count].regions[source % 2];
}

LightTraits lights_traits(const LightSet *lights, int32_t source) {
    if (source < 0) {
        return lights->infinite[~source].light->traits;
    }
    uint32_t index = (uint32_t)source / 2;
    return source == NO_SOURCE ? (LightTraits){0}
           : index < lights->lamp_count
               ? lights->lamps[index]->traits
               : appearance_light_traits(appearance_of(lights->areas[index - lights->lamp_count].geometry));
}

LightTraits lights_refracted_traits(const LightSet *lights, int sun) {
    return lights->sea->suns[sun].light->traits;
}

int lights_infinite_count(const LightSet *lights) {
    return lights->visible_count;
}

int lights_refracted_count(const LightSet *lights) {
    return lights->sea ? lights->sea->sun_count : 0;
}

bool lights_refract_at(const LightSet *lights, const Geometry *geometry) {
    return lights->sea && lights->sea->geometry == geometry;
}

Vec3 lights_refracted_direction(const LightSet *lights) {
    return lights->sea->brightest;
}
