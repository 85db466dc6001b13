// lights/list.h: the kinds of light.
#pragma once

// A new light is a file in types/ and a line here.
// clang-format off
#define LIGHTS(X) \
    X(distant) \
    X(goniometric) \
    X(infinite) \
    X(point) \
    X(projection) \
    X(sky) \
    X(spot)
// clang-format on
