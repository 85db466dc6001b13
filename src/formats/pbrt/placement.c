#include "formats/pbrt/placement.h"

Placement placement_from_motion(Motion motion) {
    return (Placement){.base = motion};
}

Placement placement_copy(const Placement *placement, Arena *arena) {
    Placement copy = *placement;
    if (copy.keys.count > 0) {
        copy.keys.items = arena_copy(arena, copy.keys.items, copy.keys.count * sizeof(MotionKey));
        copy.keys.capacity = copy.keys.count;
    }
    return copy;
}

void placement_apply(Placement *placement, const Transform *transform, Arena *arena) {
    if (placement->keys.count > 0) {
        Transform *key = &placement->keys.items[placement->selected].transform;
        *key = transform_compose(key, transform);
        return;
    }
    Motion *base = &placement->base;
    base->still = transform_compose(&base->still, transform);
    if (base->key_count > 0) {
        MotionKey *keys = ARENA_ARRAY(arena, MotionKey, base->key_count);
        for (int i = 0; i < base->key_count; i++) {
            keys[i] = (MotionKey){transform_compose(&base->keys[i].transform, transform), base->keys[i].time};
        }
        base->keys = keys;
    }
}

void placement_replace(Placement *placement, const Transform *transform) {
    if (placement->keys.count == 0) {
        placement->base = motion_still(*transform);
        return;
    }
    MotionKey *key = &placement->keys.items[placement->selected];
    Transform base = motion_at(&placement->base, key->time);
    Transform undo_base;
    transform_invert(&base, &undo_base);
    key->transform = transform_compose(&undo_base, transform);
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
    MotionKey fresh = {transform_identity(), time};
    ARRAY_PUSH(arena, &placement->keys, fresh);
    MotionKey *keys = placement->keys.items;
    memmove(keys + index + 1, keys + index, (placement->keys.count - 1 - index) * sizeof *keys);
    keys[index] = fresh;
}

void placement_select_all(Placement *placement, Arena *arena) {
    *placement = placement_from_motion(placement_motion(placement, arena));
}

Motion placement_motion(const Placement *placement, Arena *arena) {
    const Motion *base = &placement->base;
    if (placement->keys.count == 0) {
        return *base;
    }
    Motion own = {.keys = placement->keys.items, .key_count = (int)placement->keys.count};
    MotionKey *keys = ARENA_ARRAY(arena, MotionKey, base->key_count + own.key_count);
    int count = 0;
    bool moves = false;
    for (int next_base = 0, next_own = 0; next_base < base->key_count || next_own < own.key_count; count++) {
        float base_time = next_base < base->key_count ? base->keys[next_base].time : INFINITY;
        float own_time = next_own < own.key_count ? own.keys[next_own].time : INFINITY;
        float time = minf(base_time, own_time);
        Transform outer = base_time == time ? base->keys[next_base++].transform : motion_at(base, time);
        Transform inner = own_time == time ? own.keys[next_own++].transform : motion_at(&own, time);
        keys[count] = (MotionKey){transform_compose(&outer, &inner), time};
        moves |= !transform_equal(&keys[count].transform, &keys[0].transform);
    }
    return moves ? (Motion){keys[0].transform, keys, count} : motion_still(keys[0].transform);
}

bool motion_invert(const Motion *motion, Arena *arena, Motion *inverse) {
    MotionKey *keys = motion->key_count > 0 ? ARENA_ARRAY(arena, MotionKey, motion->key_count) : NULL;
    *inverse = (Motion){.keys = keys, .key_count = motion->key_count};
    bool ok = transform_invert(&motion->still, &inverse->still);
    for (int i = 0; i < motion->key_count; i++) {
        keys[i].time = motion->keys[i].time;
        ok &= transform_invert(&motion->keys[i].transform, &keys[i].transform);
    }
    return ok;
}
