#include "scene/boundaries.h"

static BoundaryKind kind_of(const Geometry *geometry, bool has_solids) {
    const Appearance *look = appearance_of(geometry);
    bool parts_media = appearance_is_boundary(look);
    if (geometry->kind == GEOMETRY_HEIGHT_FIELD) {
        return has_solids ? BOUNDARY_OCEAN : parts_media ? BOUNDARY_PLAIN : BOUNDARY_NONE;
    }
    if (look->material->priority > 0) {
        return BOUNDARY_SOLID;
    }
    if (!parts_media) {
        return look->material->filling ? BOUNDARY_FILLED : BOUNDARY_NONE;
    }
    bool adds = (look->inside && look->inside->is_additive) || (look->outside && look->outside->is_additive);
    return adds ? BOUNDARY_ADDITIVE : BOUNDARY_PLAIN;
}

static Boundary describe(const Geometry *geometry, BoundaryKind kind) {
    const Appearance *look = appearance_of(geometry);
    const Material *material = look->material;
    bool refracts = (material->lobes & (LOBE_TRANSMIT | LOBE_SUBSURFACE)) == LOBE_TRANSMIT && material->is_shiny;
    Boundary boundary = {kind,
                         look->inside,
                         look->outside,
                         .priority = material->priority,
                         .eta = refracts ? material->eta : 1,
                         .dispersion = material->dispersion};
    if (kind != BOUNDARY_OCEAN && !appearance_is_boundary(look)) { // the one medium named is that about the shape
        boundary.inside = material->filling ? material->filling->medium : NULL;
    }
    if (kind == BOUNDARY_ADDITIVE && !(look->inside && look->inside->is_additive)) {
        boundary = (Boundary){kind, look->outside, look->inside, .is_inverted = true};
    }
    if (kind == BOUNDARY_OCEAN && geometry->flipped) {
        boundary.is_inverted = true;
        boundary.eta = boundary.eta > 0 ? 1 / boundary.eta : 0;
    }
    return boundary;
}

#define FOR_GEOMETRIES(geometry, aggregate)                                                                            \
    for (const Object *object_ = (aggregate)->objects; object_ < (aggregate)->objects + (aggregate)->object_count;     \
         object_++)                                                                                                    \
        for (const Geometry *(geometry) = object_->geometries;                                                         \
             (geometry) < object_->geometries + object_->geometry_count; (geometry)++)

static bool check(const Boundaries *boundaries, Diag *diag) {
    int solids = 0, without_index = 0;
    for (const Boundary *boundary = boundaries->items; boundary < boundaries->items + boundaries->count; boundary++) {
        bool is_solid = boundary->kind == BOUNDARY_SOLID || boundary->kind == BOUNDARY_OCEAN;
        solids += is_solid;
        without_index += is_solid && boundary->eta == 0;
    }
    if (solids > 1 && without_index > 0) {
        return diag_error(diag, NO_PLACE,
                          "solids with a \"priority\", and an ocean among them, must each have one index of "
                          "refraction, not a texture or a mix");
    }
    return boundaries->count <= UINT16_MAX ||
           diag_error(diag, NO_PLACE, "the scene has more than %d kinds of solid or boundary between media",
                      UINT16_MAX - 1);
}

bool boundaries_find(const Aggregate *aggregate, Arena *arena, Diag *diag, Boundaries *boundaries) {
    bool has_solids = false, needs_any = false;
    FOR_GEOMETRIES(geometry, aggregate) {
        has_solids |= kind_of(geometry, false) == BOUNDARY_SOLID;
        needs_any |= kind_of(geometry, false) > BOUNDARY_PLAIN;
    }
    if (!needs_any) {
        return true;
    }
    Arena *scratch = arena_create(arena);
    Map firsts = {0};
    ARRAY_PUSH(arena, boundaries, (Boundary){0});
    FOR_GEOMETRIES(geometry, aggregate) {
        Appearance *look = (Appearance *)appearance_of(geometry);
        BoundaryKind kind = kind_of(geometry, has_solids);
        if (kind == BOUNDARY_NONE) {
            continue;
        }
        const char *key =
            arena_format(scratch, "%d %p %d %d", kind, kind == BOUNDARY_PLAIN ? NULL : (const void *)look->material,
                         medium_id(look->inside), medium_id(look->outside));
        const Appearance *first = map_get(&firsts, key);
        look->boundary = first ? first->boundary : (int)boundaries->count;
        look->may_be_absent = kind == BOUNDARY_SOLID || kind == BOUNDARY_OCEAN;
        if (!first) {
            map_put(&firsts, scratch, key, look);
            ARRAY_PUSH(arena, boundaries, describe(geometry, kind));
        }
        if (kind > BOUNDARY_OCEAN) {
            look->holds_medium = boundaries->items[look->boundary].inside != NULL;
            look->inside = look->outside = boundaries->items[look->boundary].outside;
        }
    }
    arena_destroy(scratch);
    return check(boundaries, diag);
}
