#include "formats/quake/bsp/probe.h"

#include "math/warp.h"

const Aggregate *aggregate_of_mesh(const Mesh *mesh, Arena *arena, Diag *diag) {
    Transform identity = transform_identity();
    Geometry geometry = {.kind = GEOMETRY_MESH, .mesh = mesh, .to_object = identity, .to_shape = identity};
    Object object = {arena_copy(arena, &geometry, sizeof geometry), mesh->triangle_count > 0};
    Instance world = {.to_world = identity, .to_object = identity};
    Aggregate *aggregate = ARENA_NEW(arena, Aggregate);
    *aggregate = (Aggregate){arena_copy(arena, &object, sizeof object), arena_copy(arena, &world, sizeof world), 1, 1};
    return aggregate_build(aggregate, arena, diag) ? aggregate : NULL;
}

bool probe_create(const Level *level, Arena *arena, Diag *diag, Probe *probe) {
    Mesh *mesh = mesh_create(arena, (uint32_t)level->vertices.count, (uint32_t)level->triangles.count, 0);
    for (size_t i = 0; i < level->vertices.count; i++) {
        vec3_store(mesh->positions + 3 * i, level->vertices.items[i].position);
    }
    uint32_t *triangles = ARENA_ARRAY(arena, uint32_t, level->triangles.count);
    mesh->triangle_count = 0;
    for (uint32_t i = 0; i < level->triangles.count; i++) {
        const MaterialDescription *description = level_description(level, i);
        if (description->kind != DESCRIPTION_GLOW && !description->alpha && !description->is_decal) {
            memcpy(mesh->indices + (size_t)3 * mesh->triangle_count, level->triangles.items[i].corners,
                   sizeof(uint32_t[3]));
            triangles[mesh->triangle_count++] = i;
        }
    }
    *probe = (Probe){level, aggregate_of_mesh(mesh, arena, diag), triangles};
    return probe->aggregate != NULL;
}

bool probe_cast(const Probe *probe, Vec3 origin, Vec3 direction, float length, ProbeHit *hit) {
    Hit found;
    if (!aggregate_intersect(probe->aggregate, &(Ray){origin, direction, length}, &found)) {
        return false;
    }
    uint32_t triangle = probe->triangles[found.primitive];
    Vec3 corners[3];
    level_corners(probe->level, triangle, corners);
    Vec3 normal = vec3_normalize_or(vec3_cross(corners[1] - corners[0], corners[2] - corners[0]), -direction);
    *hit = (ProbeHit){found.distance, normal, vec3_dot(normal, direction) > 0, triangle,
                      level_description(probe->level, triangle)};
    return true;
}

bool probe_sees(const Probe *probe, Vec3 from, Vec3 to) {
    float distance = vec3_length(to - from);
    return !(distance > 0) || !aggregate_occluded(probe->aggregate, &(Ray){from, (to - from) / distance, distance});
}

const MaterialDescription *probe_liquid_at(const Probe *probe, Vec3 point) {
    enum { LOOKS = 96 };
    for (int i = 0; i < LOOKS; i++) {
        Vec2 u = lattice_point(i, LOOKS, 0);
        ProbeHit hit;
        if (probe_cast(probe, point, i == 0 ? vec3(0, 0, 1) : warp_sphere(u.x, u.y), INFINITY, &hit) &&
            description_is_liquid(hit.description)) {
            return hit.is_back ? hit.description : NULL;
        }
    }
    return NULL;
}

// A map has no faces on its outside, so from there, or from within a wall, one sees backs or nothing.
bool probe_is_inside(const Probe *probe, Vec3 point) {
    enum { LOOKS = 64 };
    int fronts = 0, backs = 0;
    for (int i = 0; i < LOOKS; i++) {
        Vec2 u = lattice_point(i, LOOKS, 0);
        ProbeHit hit;
        if (probe_cast(probe, point, warp_sphere(u.x, u.y), INFINITY, &hit)) {
            *(hit.is_back && !description_is_liquid(hit.description) ? &backs : &fronts) += 1;
        }
    }
    return fronts > backs && fronts > LOOKS / 4;
}

float probe_clearance(const Probe *probe, Vec3 point, float most) {
    enum { LOOKS = 14 };
    for (int i = 0; i < LOOKS; i++) {
        Vec2 u = lattice_point(i, LOOKS, 0);
        ProbeHit hit;
        most = probe_cast(probe, point, warp_sphere(u.x, u.y), most, &hit) ? hit.distance : most;
    }
    return most;
}
