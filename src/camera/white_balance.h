// camera/white_balance.h: adapts colours to the light that they were seen in.
#pragma once

#include "math/transform.h"

// The linear map of Rec. 709 colour that makes daylight of this temperature white, and as bright as it was.
// Under 4000 K, where daylight is not defined, it is a black body's light.
Transform white_balance(float kelvin);
