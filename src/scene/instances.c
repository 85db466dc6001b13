// Turns a builder's instances into those of one picture.
#include "scene/records.h"

#include "math/frame.h"

// An instance, and the one of its parent that carries it, or NULL.
typedef struct Nest {
    const InstanceRecord *own, *outer;
} Nest;

typedef struct Placer {
    Moment moment;
    Aggregate *aggregate;
    ARRAY(Instance) instances;
    bool any_moves;
    Arena *arena;
    Diag *diag;
    const View *view;
} Placer;

static Transform facing_camera(Transform own, Facing facing, Transform camera) {
    Vec3 up = vec3_normalize_or(facing == FACING_UPRIGHT ? own.z : camera.y, vec3(0, 0, 1));
    Frame frame = frame_along(up, facing == FACING_UPRIGHT ? camera.origin - own.origin : -camera.z);
    return (Transform){frame.x * vec3_length(own.x),
                       frame.y * copysignf(vec3_length(own.y), transform_determinant(&own)),
                       frame.z * vec3_length(own.z), own.origin};
}

// A model's own animation stands still in a still, however long the shutter is open.
static Transform nest_at(const Placer *placer, Nest nest, float time) {
    Transform transform = motion_at(&nest.own->to_world, time);
    if (nest.own->inner) {
        Transform inner = mover_at(nest.own->inner, placer->moment.is_frame ? (Moment){time, true} : placer->moment);
        transform = transform_compose(&transform, &inner);
    }
    if (nest.outer) {
        Transform outer = motion_at(&nest.outer->to_world, time);
        transform = transform_compose(&outer, &transform);
    }
    return nest.own->facing
               ? facing_camera(transform, nest.own->facing, motion_at(&placer->view->camera_to_world, time))
               : transform;
}

// NULL if it stands still while the shutter is open.
static const Transform *motion_steps(const Placer *placer, Nest nest) {
    const Aggregate *aggregate = placer->aggregate;
    bool may_move = nest.own->to_world.key_count > 0 || (nest.own->inner && nest.own->inner->at) ||
                    (nest.outer && nest.outer->to_world.key_count > 0);
    if (!may_move || aggregate->shutter_close <= aggregate->shutter_open) {
        return NULL;
    }
    Transform steps[MOTION_STEPS];
    bool moves = false;
    for (int i = 0; i < MOTION_STEPS; i++) {
        steps[i] = nest_at(placer, nest,
                           lerp(aggregate->shutter_open, aggregate->shutter_close, (float)i / (MOTION_STEPS - 1)));
        moves |= !transform_equal(&steps[i], &steps[0]);
    }
    return moves ? arena_copy(placer->arena, steps, sizeof steps) : NULL;
}

// False if the instance must be left out. One with too little reach would hide the whole scene from most rays.
static bool fit_instance(Instance *instance, Diag *diag, Place place) {
    const float least_reach = 1e8f;
    Instance still = {.to_world = instance->to_world};
    if (!transform_invert(&instance->to_world, &instance->to_object) || instance_reach(&still) < least_reach) {
        diag_warning(diag, place, "this instance's transform flattens it, so it is left out");
        return false;
    }
    if (instance->steps && instance_reach(instance) < least_reach) {
        diag_warning(diag, place,
                     "this flattens or spins too fast while the shutter is open, so it gets no motion blur");
        instance->steps = NULL;
    }
    return true;
}

// Models hide a part by scaling it to nothing, so that is worth no warning.
static void place(Placer *placer, Nest nest) {
    const InstanceRecord *named = nest.outer ? nest.outer : nest.own;
    Instance instance = {.to_world = nest_at(placer, nest, placer->aggregate->shutter_open),
                         .object = nest.own->object,
                         .values = named->values,
                         .name = named->name,
                         .steps = motion_steps(placer, nest)};
    Diag silent = diag_silent();
    bool is_hidden = nest.own->inner && transform_determinant(&instance.to_world) == 0;
    if (fit_instance(&instance, is_hidden ? &silent : placer->diag, nest.own->place)) {
        ARRAY_PUSH(placer->arena, &placer->instances, instance);
        placer->any_moves |= instance.steps != NULL;
    }
}

void instances_place(const Builder *builder, Moment moment, const View *view, Aggregate *aggregate, Arena *arena) {
    Placer placer = {moment, aggregate, .arena = arena, .diag = builder->load->diag, .view = view};
    ARRAY_PUSH(arena, &placer.instances,
               (Instance){.to_world = transform_identity(), .to_object = transform_identity()});
    const InstanceRecord *records = builder->instances.items;
    // Each object has a chain of the records that lie in it, counted from 1.
    Arena *scratch = arena_create(arena);
    size_t *first = ARENA_ARRAY(scratch, size_t, builder->object_count),
           *next = ARENA_ARRAY(scratch, size_t, builder->instances.count);
    for (size_t i = builder->instances.count; i > 0; i--) {
        next[i - 1] = first[records[i - 1].parent];
        first[records[i - 1].parent] = i;
    }
    for (size_t i = first[0]; i; i = next[i - 1]) {
        uint32_t object = records[i - 1].object;
        if (aggregate->objects[object].geometry_count > 0 || !first[object]) {
            place(&placer, (Nest){&records[i - 1]});
        }
        for (size_t child = first[object]; child; child = next[child - 1]) {
            place(&placer, (Nest){&records[child - 1], &records[i - 1]});
        }
    }
    arena_destroy(scratch);
    aggregate->instances = placer.instances.items;
    aggregate->instance_count = placer.instances.count;
    if (!placer.any_moves) { // pbrt's shutter is open for a second by default, which must not smear programs that read
                             // `time`
        aggregate->shutter_close = aggregate->shutter_open;
    }
}
