// lights/profile.h: the measured intensities of a real luminaire. Private to this folder.
#pragma once

#include "lights/environment_map.h"
#include "lights/light_type.h"

typedef struct Profile {
    EnvironmentMap map; // with the nadir on +z, and a peak of 1
    Transform to_map;
} Profile;

// Gives a lamp the profile that its `params` name, if any. On failure, reports and returns false.
MUST_USE bool profile_attach(Light *light, Load *load, const Params *params, const Transform *to_world);

static inline Float profile_at(const Profile *profile, Float3 outward) {
    return vx(environment_map_texel(
        &profile->map, environment_map_point(&profile->map, normalize3(move_vector(&profile->to_map, outward)))));
}

// ies.c: reads an IES LM-63 file to such a map, in candelas. On failure, reports and returns false.
MUST_USE bool ies_read(const SourceFile *file, Arena *arena, Diag *diag, Image *candelas);
