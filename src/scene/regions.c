#include "scene/regions.h"

#include "math/random.h"
#include "math/warp.h"
#include "media/sum.h"
#include "scene/boundaries.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { SPARE_REGIONS = 4096, PROBES = 5, MOST_CROSSINGS = 1024 };

// Compared and hashed by its bytes.
typedef struct Region {
    int32_t ambient, count;
    uint16_t members[MOST_NESTED]; // boundaries, in the order in which they were entered; the rest are 0
} Region;

typedef struct Stored {
    Region region;
    MediumSum sum;
} Stored;

struct Regions {
    Boundaries boundaries;
    const Medium **media;
    int first_id, capacity, count;
    Stored *stored;
    _Atomic int32_t *slots; // a hash table of ids, twice as long as `stored`; 0 is empty
    atomic_flag is_adding;
    atomic_bool has_overflowed;
};

bool regions_create(const Aggregate *aggregate, Arena *arena, Diag *diag, Regions **regions) {
    Boundaries boundaries = {0};
    if (!boundaries_find(aggregate, arena, diag, &boundaries)) {
        return false;
    }
    if (boundaries.count > 0) {
        *regions = ARENA_NEW(arena, Regions);
        (*regions)->boundaries = boundaries;
        (*regions)->capacity = SPARE_REGIONS + 8 * (int)boundaries.count;
    }
    return true;
}

int regions_capacity(const Regions *regions) {
    return regions->capacity;
}

void regions_start(Regions *regions, const Medium **media, int medium_count, Arena *arena) {
    regions->media = media;
    regions->first_id = medium_count;
    regions->stored = ARENA_ARRAY(arena, Stored, regions->capacity);
    regions->slots = ARENA_ARRAY(arena, _Atomic int32_t, 2 * (size_t)regions->capacity);
}

bool regions_hold_media(const Regions *regions) {
    bool holds = false;
    for (size_t i = 0; i < regions->boundaries.count; i++) {
        holds |= regions->boundaries.items[i].inside != NULL;
    }
    return holds;
}

bool regions_overflowed(const Regions *regions) {
    return regions->has_overflowed;
}

static Region region_of(const Regions *regions, int32_t id) {
    return abs(id) < regions->first_id ? (Region){id} : regions->stored[abs(id) - regions->first_id].region;
}

int32_t region_ambient(const Regions *regions, int32_t region) {
    return region_of(regions, region).ambient;
}

static bool is_solid(const Boundary *boundary) {
    return boundary->kind == BOUNDARY_SOLID || boundary->kind == BOUNDARY_OCEAN;
}

// Of equal priorities the later in the scene wins, so that light meets the same faces both ways. 0 is the lowest.
static bool outranks(const Regions *regions, int solid, int other) {
    int difference = regions->boundaries.items[solid].priority - regions->boundaries.items[other].priority;
    return difference != 0 ? difference > 0 : solid > other;
}

static int highest_solid(const Regions *regions, const Region *region) {
    int highest = 0;
    for (int i = 0; i < region->count; i++) {
        int member = region->members[i];
        highest = is_solid(&regions->boundaries.items[member]) && outranks(regions, member, highest) ? member : highest;
    }
    return highest;
}

// Without the additive ones.
static const Medium *own_medium(const Regions *regions, const Region *region) {
    int highest = highest_solid(regions, region);
    for (int i = region->count - 1; i >= 0; i--) {
        const Boundary *member = &regions->boundaries.items[region->members[i]];
        bool is_there = member->kind == BOUNDARY_SOLID
                            ? region->members[i] == highest
                            : member->kind == BOUNDARY_FILLED || member->kind == BOUNDARY_PLAIN;
        if (is_there) {
            return member->inside;
        }
    }
    return regions->media[region->ambient];
}

// Returns its id.
static int32_t store(Regions *regions, const Region *region) {
    int32_t id = regions->first_id + regions->count;
    Stored *stored = &regions->stored[regions->count++];
    stored->region = *region;
    medium_sum_add(&stored->sum, own_medium(regions, region));
    for (int i = 0; i < region->count; i++) {
        const Boundary *member = &regions->boundaries.items[region->members[i]];
        medium_sum_add(&stored->sum, member->kind == BOUNDARY_ADDITIVE ? member->inside : NULL);
    }
    regions->media[id] = medium_sum_finish(&stored->sum, id);
    return regions->media[id] ? id : -id;
}

// The slot that has the region, or the empty one where it belongs.
static _Atomic int32_t *find_slot(const Regions *regions, const Region *region, int32_t *id) {
    uint32_t hash = (uint32_t)region->ambient;
    for (int i = 0; i < region->count; i++) {
        hash = hash_pair(hash, region->members[i]);
    }
    for (;; hash++) {
        _Atomic int32_t *slot = &regions->slots[hash % (2 * (uint32_t)regions->capacity)];
        *id = *slot;
        if (*id == 0 || memcmp(&regions->stored[abs(*id) - regions->first_id].region, region, sizeof *region) == 0) {
            return slot;
        }
    }
}

static int32_t id_of(Regions *regions, const Region *region) {
    int32_t id = region->ambient;
    if (region->count == 0 || (find_slot(regions, region, &id), id != 0)) {
        return id;
    }
    while (atomic_flag_test_and_set(&regions->is_adding)) {
    }
    _Atomic int32_t *slot = find_slot(regions, region, &id);
    if (id == 0 && regions->count < regions->capacity) {
        *slot = id = store(regions, region);
    }
    atomic_flag_clear(&regions->is_adding);
    regions->has_overflowed = regions->has_overflowed || id == 0;
    return id != 0 ? id : region->ambient;
}

static void enter(Regions *regions, Region *region, int boundary) {
    if (region->count == MOST_NESTED) {
        regions->has_overflowed = true;
    } else {
        region->members[region->count++] = (uint16_t)boundary;
    }
}

// False if it was not inside.
static bool leave(Region *region, int boundary) {
    for (int i = region->count - 1; i >= 0; i--) {
        if (region->members[i] == boundary) {
            memmove(region->members + i, region->members + i + 1, (size_t)(region->count - i - 1) * sizeof(uint16_t));
            region->members[--region->count] = 0;
            return true;
        }
    }
    return false;
}

// A plain boundary that names a shape's own medium as the one outside it, such as a bubble's in a drink, lies within
// that shape and says nothing of the ambient medium.
static void cross_plain(Regions *regions, Region *region, int number, bool goes_inside, bool crosses) {
    const Boundary *boundary = &regions->boundaries.items[number];
    Region without = *region;
    leave(&without, number);
    const Medium *about = own_medium(regions, &without);
    if (about && about == boundary->outside && about->id != region->ambient) {
        *region = crosses || !goes_inside ? without : *region;
        if (crosses && goes_inside) {
            enter(regions, region, number);
        }
    } else {
        *region = without;
        region->ambient = medium_id(goes_inside ? boundary->inside : boundary->outside);
    }
}

int32_t region_beyond(Regions *regions, int32_t id, int number, bool goes_inside, bool crosses) {
    const Boundary *boundary = &regions->boundaries.items[number];
    Region region = region_of(regions, id);
    if (boundary->kind == BOUNDARY_PLAIN) {
        cross_plain(regions, &region, number, goes_inside, crosses);
        return id_of(regions, &region);
    }
    if (!crosses) {
        return id;
    }
    if (boundary->kind == BOUNDARY_OCEAN) { // there is only one, so a ray cannot be in it twice
        region.ambient = boundary->inside == boundary->outside
                             ? region.ambient
                             : medium_id(goes_inside ? boundary->inside : boundary->outside);
        leave(&region, number);
    }
    if (goes_inside != boundary->is_inverted) {
        enter(regions, &region, number);
    } else {
        leave(&region, number);
    }
    return id_of(regions, &region);
}

Face region_face(const Regions *regions, int32_t id, int number, bool from_inside) {
    const Boundary *boundary = &regions->boundaries.items[number];
    Region region = region_of(regions, id);
    if (from_inside != boundary->is_inverted || boundary->kind == BOUNDARY_OCEAN) {
        leave(&region, number);
    }
    int outer = highest_solid(regions, &region);
    const Boundary *about = &regions->boundaries.items[outer];
    return (Face){outranks(regions, number, outer), outer ? about->eta : 1, about->dispersion};
}

// The shapes that the ray leaves without having entered them, the last first.
static Region shapes_left(Regions *regions, const Aggregate *aggregate, Ray ray, int except) {
    Region entered = {0}, left = {0};
    Hit hit;
    for (int i = 0; i < MOST_CROSSINGS && aggregate_intersect_solids(aggregate, &ray, &hit); i++) {
        Surface surface;
        aggregate_surface_on_ray(aggregate, &hit, &ray, &surface);
        int number = appearance_of(surface.geometry)->boundary;
        const Boundary *boundary = &regions->boundaries.items[number];
        if (boundary->kind > BOUNDARY_OCEAN && number != except) {
            if ((vec3_dot(ray.direction, surface.geom_normal) < 0) != boundary->is_inverted) {
                enter(regions, &entered, number);
            } else if (!leave(&entered, number) && left.count < MOST_NESTED) {
                memmove(left.members + 1, left.members, (size_t)left.count++ * sizeof(uint16_t));
                left.members[0] = (uint16_t)number;
            }
        }
        ray = surface_ray(&surface, ray.direction);
    }
    return left;
}

// A closed shape is left in every direction, and a pane seen from behind in only some.
int32_t region_at(Regions *regions, const Aggregate *aggregate, const Medium *ambient, Vec3 position, int except) {
    Region fewest = {.count = MOST_NESTED + 1};
    for (int i = 0; i < PROBES && fewest.count > 0; i++) {
        Vec3 direction = warp_sphere(((float)i + 0.47f) / PROBES, fmodf(((float)i + 0.5f) * 0.618034f, 1));
        Region left =
            shapes_left(regions, aggregate, (Ray){position, direction, INFINITY, aggregate->shutter_open}, except);
        fewest = left.count < fewest.count ? left : fewest;
    }
    for (int i = fewest.count - 1; i >= 0; i--) {
        const Boundary *member = &regions->boundaries.items[fewest.members[i]];
        ambient = ambient && ambient == member->inside ? member->outside : ambient;
    }
    fewest.ambient = medium_id(ambient);
    const Geometry *ocean = aggregate->field_geometry;
    if (ocean && appearance_of(ocean)->may_be_absent && aggregate_is_under_field(aggregate, position)) {
        enter(regions, &fewest, appearance_of(ocean)->boundary);
    }
    return id_of(regions, &fewest);
}
