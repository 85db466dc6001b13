// Points on lamps, and how their light falls off.
#include "lights/light_set.h"
#include "lights/profile.h"
#include "math/warp.h"

Float lamps_falloff(const LightSet *set, Int index, Float3 position) {
    const Light *lamps[LANES] = {LANE_LIST(i, set->lamps[LANE(index, i)])};
    Float4 sizes = GATHER4(i, &lamps[i]->bulb.radius);
    Float radius = vx(sizes), core = vy(sizes), range = vz(sizes);
    Float3 offset = sub3(GATHER3(i, &lamps[i]->bulb.position), position);
    Float distance2 = dot3(offset, offset);
    Float fade = 1 - vsquare(distance2 / vsquare(range)); // as glTF's KHR_lights_punctual advises
    return vmax(fade, 0) / (distance2 + vsquare(core) + vsquare(radius));
}

LightSample lamps_sample(const LightSet *set, Int index, Float3 position, Float2 u, Mask active) {
    const Light *lamps[LANES] = {LANE_LIST(i, set->lamps[LANE(index, i)])};
    Float radius = GATHER(Float, i, lamps[i]->bulb.radius);
    Float3 offset = sub3(GATHER3(i, &lamps[i]->bulb.position), position);
    if (vany(radius > 0)) {
        offset = madd3(warp_sphere(u.x, u.y), radius, offset);
    }
    Float distance = length3(offset);
    LightSample sample = {mul3(offset, 1 / distance), GATHER3(i, &lamps[i]->bulb.intensity),
                          distance * (1 - LAMP_SHORTFALL), vselect(distance > 0, 1, 0), .is_delta = ALL_LANES};
    Mask has_pattern =
        set->has_patterns ? active & GATHER_MASK(i, lamps[i]->type->pattern || lamps[i]->profile) : NO_LANES;
    FOR_DISTINCT (each, index, has_pattern) {
        const Light *lamp = set->lamps[each.value];
        Float3 outward = negate3(sample.direction);
        Float3 pattern = lamp->type->pattern ? light_types[lamp->kind]->pattern(lamp, outward) : splat3(1.0f);
        pattern = lamp->profile ? mul3(pattern, profile_at(lamp->profile, outward)) : pattern;
        sample.radiance = select3(each.lanes, mul3(sample.radiance, pattern), sample.radiance);
    }
    return sample;
}
