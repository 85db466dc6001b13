// support/near.h: assertions on numbers and colours.
#pragma once

#include "math/vec.h"

#include <criterion/criterion.h>

// Fails the running test unless every component is within `tolerance` of the wanted one.
void expect_near(Vec3 got, Vec3 wanted, float tolerance, const char *what);

// The same, with `tolerance` a fraction of the wanted value.
void expect_relative(Vec3 got, Vec3 wanted, float tolerance, const char *what);
