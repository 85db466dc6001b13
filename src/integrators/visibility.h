// integrators/visibility.h: teaches a scene's lights which of them reach where the camera's paths go.
#pragma once

#include "integrators/survey.h"

// `survey` has been run with `tracer`, and may be run again. The result lives in `arena`.
MUST_USE const LightSet *visibility_train(Survey *survey, Tracer tracer, Arena *arena);
