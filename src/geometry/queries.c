#include "geometry/queries.h"

#include "math/frame.h"
#include "math/stream.h"
#include "math/warp.h"

static const uint32_t *corners_of(const Surface *surface, int lane) {
    return LANE(surface->geometry, lane)->mesh->indices + 3 * (size_t)LANE(surface->primitive, lane);
}

static Vec4 interpolated(const Surface *surface, int lane, const float *values, size_t size) {
    const uint32_t *corners = corners_of(surface, lane);
    float u = LANE(surface->weights.x, lane), v = LANE(surface->weights.y, lane);
    Vec4 at[3];
    for (int i = 0; i < 3; i++) {
        at[i] = size == 1 ? vec3_splat(values[corners[i]]) : vec3_load_padded(values + size * corners[i]);
    }
    return (1 - u - v) * at[0] + u * at[1] + v * at[2];
}

static bool find_value(const UserValue *values, uint64_t key, Vec3 *found) {
    for (; values && values->key; values++) {
        if (values->key == key) {
            *found = values->value;
            return true;
        }
    }
    return false;
}

static const Instance *instance_of(const Surface *surface, int lane) {
    return &surface->aggregate->instances[LANE(surface->instance, lane)];
}

Float3 surface_attribute(const Surface *surface, uint64_t key, Float3 fallback, Mask active) {
    Unpacked values;
    unpack3(fallback, &values);
    FOR_LANES (i, active & mask_if(surface_geometry(surface))) {
        const Geometry *geometry = LANE(surface->geometry, i);
        if ((surface->aggregate && find_value(instance_of(surface, i)->values, key, &values.lanes[i])) ||
            find_value(geometry->values, key, &values.lanes[i])) {
            continue;
        }
        for (int k = 0; geometry->mesh && k < geometry->mesh->data_count; k++) {
            const VertexData *data = &geometry->mesh->data[k];
            values.lanes[i] = data->key == key ? interpolated(surface, i, data->values, data->size) : values.lanes[i];
        }
    }
    return pack3(&values);
}

void surface_shift_weights(Surface *surface, Float du, Float dv, Mask active) {
    FOR_LANES (i, active & mask_if(surface_geometry(surface) && surface_geometry(surface)->mesh)) {
        const float *uvs = LANE(surface->geometry, i)->mesh->uvs;
        const uint32_t *corners = corners_of(surface, i);
        Vec4 first = {1, 0}, second = {1, 1};
        if (uvs) {
            first = vec3_load_padded(uvs + 2 * (size_t)corners[1]) - vec3_load_padded(uvs + 2 * (size_t)corners[0]);
            second = vec3_load_padded(uvs + 2 * (size_t)corners[2]) - vec3_load_padded(uvs + 2 * (size_t)corners[0]);
        }
        float determinant = first[0] * second[1] - first[1] * second[0];
        if (fabsf(determinant) > 1e-14f) {
            LANE(surface->weights.x, i) += (LANE(du, i) * second[1] - LANE(dv, i) * second[0]) / determinant;
            LANE(surface->weights.y, i) += (LANE(dv, i) * first[0] - LANE(du, i) * first[1]) / determinant;
        }
    }
}

void surface_tangents(const Surface *surface, Float3 *tangent, Float3 *bitangent) {
    const Geometry *geometry = surface_geometry(surface);
    *tangent = surface->dpdu;
    *bitangent = surface->dpdv;
    if (!geometry || !geometry->mesh || !geometry->mesh->tangents || !surface->aggregate) {
        return;
    }
    Unpacked own;
    FOR_LANES (i, ALL_LANES) {
        const Transform *to_world = &instance_of(surface, i)->to_world;
        Vec4 local = interpolated(surface, i, LANE(surface->geometry, i)->mesh->tangents, 4);
        own.lanes[i] = transform_vector(to_world, local);
        own.lanes[i][3] = LANE(surface->instance, i) != 0 && transform_determinant(to_world) < 0 ? -local[3] : local[3];
    }
    Float4 given = GATHER4(i, &own.lanes[i]);
    Mask is_signed = vw(given) != 0;
    *tangent = normalize3_or(select3(is_signed, xyz(given), facing3(xyz(given), surface->dpdu)), surface->dpdu);
    Float3 across = mul3(cross3(surface->normal, *tangent), geometry->flipped ? -vw(given) : vw(given));
    *bitangent = select3(is_signed, across, surface->dpdv);
}

Float3 surface_object_normal(const Surface *surface) {
    if (!surface_geometry(surface) || !surface->aggregate) {
        return surface->normal;
    }
    Affine to_world = GATHER_AFFINE(i, &instance_of(surface, i)->to_world);
    Affine to_object = GATHER_AFFINE(i, &LANE(surface->geometry, i)->to_object);
    return normalize3_or(move_normal(&to_object, move_normal(&to_world, surface->normal)), surface->normal);
}

// Half the divergence of the unit gradient of |A x|, where A takes the world to the sphere's own space.
static float ellipsoid_curvature(const Transform *to_shape, Vec3 on_sphere) {
    Vec3 gradient = transform_normal(to_shape, on_sphere);
    float length = vec3_length(gradient);
    Vec3 image = transform_vector(to_shape, gradient / length);
    float trace =
        vec3_dot(to_shape->x, to_shape->x) + vec3_dot(to_shape->y, to_shape->y) + vec3_dot(to_shape->z, to_shape->z);
    return (trace - vec3_dot(image, image)) / (2 * length);
}

static Float field_curvature(const Geometry *ocean, Float3 at) {
    float step = ocean->field->tile / (float)ocean->field->size;
    Float along_x = vx(height_field_normal(ocean->field, vx(at) + step, vz(at))) -
                    vx(height_field_normal(ocean->field, vx(at) - step, vz(at)));
    Float along_z = vz(height_field_normal(ocean->field, vx(at), vz(at) + step)) -
                    vz(height_field_normal(ocean->field, vx(at), vz(at) - step));
    return (along_x + along_z) / (4 * step * vec3_length(ocean->to_object.x));
}

Float surface_curvature(const Surface *surface, Mask active) {
    const Geometry *kind = surface_geometry(surface);
    Float curvature = kind && kind->field ? field_curvature(kind, surface->object_position) : splat(0);
    FOR_LANES (i, active & mask_if(kind && surface->aggregate)) {
        const Geometry *geometry = LANE(surface->geometry, i);
        const Instance *instance = instance_of(surface, i);
        if (geometry->kind == GEOMETRY_SPHERE) {
            Transform to_shape = transform_compose(&geometry->to_shape, &instance->to_object);
            LANE(curvature, i) = ellipsoid_curvature(&to_shape, lane3(surface->object_position, i));
        } else if (geometry->curvatures) {
            LANE(curvature, i) = interpolated(surface, i, geometry->curvatures, 1)[0] /
                                 cbrtf(fabsf(transform_determinant(&instance->to_world)));
        }
    }
    return kind && kind->flipped ? -curvature : curvature;
}

static Mask is_blocked(const Aggregate *aggregate, Ray ray, Mask active) {
    enum { MOST_CLEAR_FACES = 8 };
    ray = ray_where(active, ray);
    if (!aggregate->has_clear) {
        return aggregate_occluded_by_solids(aggregate, &ray);
    }
    Mask blocked = NO_LANES;
    for (int face = 0; face < MOST_CLEAR_FACES && vany(active); face++) {
        Hit hit;
        Mask found = aggregate_intersect_solids(aggregate, &ray, &hit);
        active = GATHER_MASK(
            i, LANE(found, i) && aggregate_geometry(aggregate, LANE(hit.instance, i), LANE(hit.geometry, i))->is_clear);
        blocked |= found & vnot(active);
        Float past = hit.distance + 1e-5f * (hit.distance + largest3(abs3(ray.origin)));
        ray = ray_where(active, (Ray){ray_at(&ray, past), ray.direction, ray.length - past, ray.time});
    }
    return blocked;
}

// The rays form a spiral, turned at random. Where the whole radius is about one footprint, fewer will do.
Float surface_openness(const Surface *surface, Float radius, Mask active) {
    enum { RAYS = 16, FEW_RAYS = 4 };
    static _Thread_local bool is_tracing; // a cut-out that these rays meet may itself ask
    if (!surface_geometry(surface) || !surface->aggregate || is_tracing) {
        return splat(1);
    }
    is_tracing = true;
    Float3 side = surface_side(surface, radius < 0);
    Frame frame = frame_about(facing3(surface->normal, side));
    Float3 start = add3(surface->position, aggregate_smooth_lift(surface->aggregate, surface, side));
    Bits seed = hash3(surface->position);
    Float count = vselect(surface->footprint > vabs(radius), FEW_RAYS, RAYS), blocked = splat(0);
    for (int i = 0; vany(active & (count > (float)i)); i++) {
        Float3 direction = frame_to_world(&frame, warp_cosine(vmin(((float)i + to_unit(seed)) / count, ONE_BELOW),
                                                              vfract(to_unit(hash_bits(seed)) + 0.618034f * (float)i)));
        direction = madd3(side, -2 * vmin(dot3(direction, side), 0), direction);
        Ray ray = {madd3(side, surface->offset, start), direction, vabs(radius), surface->time};
        blocked += vselect(is_blocked(surface->aggregate, ray, active & (count > (float)i)), 1, 0);
    }
    is_tracing = false;
    return 1 - blocked / count;
}

Float ocean_height_at(const Geometry *ocean, Float3 point) {
    Float3 local = move_point(&ocean->to_shape, point);
    local = float3(vx(local), height_field_height(ocean->field, vx(local), vz(local)), vz(local));
    return vy(move_point(&ocean->to_object, local));
}
