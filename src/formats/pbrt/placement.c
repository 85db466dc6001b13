#include "formats/pbrt/placement.h"

static bool are_equal(const Transform64 *a, const Transform64 *b) {
    bool equal = true;
    for (int i = 0; i < 12; i++) {
        equal &= a->columns[i / 3].at[i % 3] == b->columns[i / 3].at[i % 3];
    }
    return equal;
}

// Between keys only the position needs the precision.
Transform64 motion64_at(const Motion64 *motion, float time) {
    if (motion->key_count == 0) {
        return motion->still;
    }
    const MotionKey64 *key = motion->keys;
    const MotionKey64 *last = key + motion->key_count - 1;
    while (key < last && key[1].time <= time) {
        key++;
    }
    if (key == last || time <= key->time) {
        return key->transform;
    }
    MotionKey ends[2] = {{transform64_about(&key[0].transform, vec3_splat(0)), key[0].time},
                         {transform64_about(&key[1].transform, vec3_splat(0)), key[1].time}};
    Transform64 between = transform64_from(motion_at(&(Motion){.keys = ends, .key_count = 2}, time));
    double t = ((double)time - key[0].time) / ((double)key[1].time - key[0].time);
    for (int i = 0; i < 3; i++) {
        between.columns[3].at[i] = key[0].transform.columns[3].at[i] * (1 - t) + key[1].transform.columns[3].at[i] * t;
    }
    return between;
}

static Transform rounded(Transform64 transform, Vec3 anchor, Vec3 origin) {
    transform.columns[3] = transform64_point(&transform, point64_from(anchor));
    return transform64_about(&transform, origin);
}

Motion motion64_about(const Motion64 *motion, Vec3 anchor, Vec3 origin, Arena *arena) {
    MotionKey *keys = motion->key_count > 0 ? ARENA_ARRAY(arena, MotionKey, motion->key_count) : NULL;
    for (int i = 0; i < motion->key_count; i++) {
        keys[i] = (MotionKey){rounded(motion->keys[i].transform, anchor, origin), motion->keys[i].time};
    }
    return (Motion){rounded(motion->still, anchor, origin), keys, motion->key_count};
}

Placement placement_from_motion(Motion64 motion) {
    return (Placement){.base = motion};
}

Placement placement_copy(const Placement *placement, Arena *arena) {
    Placement copy = *placement;
    if (copy.keys.count > 0) {
        copy.keys.items = arena_copy(arena, copy.keys.items, copy.keys.count * sizeof(MotionKey64));
        copy.keys.capacity = copy.keys.count;
    }
    return copy;
}

void placement_apply(Placement *placement, const Transform64 *transform, Arena *arena) {
    if (placement->keys.count > 0) {
        Transform64 *key = &placement->keys.items[placement->selected].transform;
        *key = transform64_compose(key, transform);
        return;
    }
    Motion64 *base = &placement->base;
    base->still = transform64_compose(&base->still, transform);
    if (base->key_count > 0) {
        MotionKey64 *keys = ARENA_ARRAY(arena, MotionKey64, base->key_count);
        for (int i = 0; i < base->key_count; i++) {
            keys[i] = (MotionKey64){transform64_compose(&base->keys[i].transform, transform), base->keys[i].time};
        }
        base->keys = keys;
    }
}

void placement_replace(Placement *placement, const Transform64 *transform) {
    if (placement->keys.count == 0) {
        placement->base = motion64_still(*transform);
        return;
    }
    MotionKey64 *key = &placement->keys.items[placement->selected];
    Transform64 base = motion64_at(&placement->base, key->time);
    Transform64 undo_base;
    transform64_invert(&base, &undo_base);
    key->transform = transform64_compose(&undo_base, transform);
}

void placement_select_key(Placement *placement, float time, Arena *arena) {
    size_t index = 0;
    while (index < placement->keys.count && placement->keys.items[index].time < time) {
        index++;
    }
    placement->selected = index;
    if (index < placement->keys.count && placement->keys.items[index].time == time) {
        return;
    }
    MotionKey64 fresh = {transform64_from(transform_identity()), time};
    ARRAY_PUSH(arena, &placement->keys, fresh);
    MotionKey64 *keys = placement->keys.items;
    memmove(keys + index + 1, keys + index, (placement->keys.count - 1 - index) * sizeof *keys);
    keys[index] = fresh;
}

void placement_select_all(Placement *placement, Arena *arena) {
    *placement = placement_from_motion(placement_motion(placement, arena));
}

Motion64 placement_motion(const Placement *placement, Arena *arena) {
    const Motion64 *base = &placement->base;
    if (placement->keys.count == 0) {
        return *base;
    }
    Motion64 own = {.keys = placement->keys.items, .key_count = (int)placement->keys.count};
    MotionKey64 *keys = ARENA_ARRAY(arena, MotionKey64, base->key_count + own.key_count);
    int count = 0;
    bool moves = false;
    for (int next_base = 0, next_own = 0; next_base < base->key_count || next_own < own.key_count; count++) {
        float base_time = next_base < base->key_count ? base->keys[next_base].time : INFINITY;
        float own_time = next_own < own.key_count ? own.keys[next_own].time : INFINITY;
        float time = minf(base_time, own_time);
        Transform64 outer = base_time == time ? base->keys[next_base++].transform : motion64_at(base, time);
        Transform64 inner = own_time == time ? own.keys[next_own++].transform : motion64_at(&own, time);
        keys[count] = (MotionKey64){transform64_compose(&outer, &inner), time};
        moves |= !are_equal(&keys[count].transform, &keys[0].transform);
    }
    return moves ? (Motion64){keys[0].transform, keys, count} : motion64_still(keys[0].transform);
}

bool motion64_invert(const Motion64 *motion, Arena *arena, Motion64 *inverse) {
    MotionKey64 *keys = motion->key_count > 0 ? ARENA_ARRAY(arena, MotionKey64, motion->key_count) : NULL;
    *inverse = (Motion64){.keys = keys, .key_count = motion->key_count};
    bool ok = transform64_invert(&motion->still, &inverse->still);
    for (int i = 0; i < motion->key_count; i++) {
        keys[i].time = motion->keys[i].time;
        ok &= transform64_invert(&motion->keys[i].transform, &keys[i].transform);
    }
    return ok;
}
