// base/trial.h: tries work that a library may not survive, in a copy of this process.
#pragma once

#include "base/common.h"

// Whether `work(data)` returns, without crashing, within `seconds` of processor time. Its effects on memory and its
// messages are thrown away. It must not use OpenMP or a Diag. If no process can be started, the answer is true.
MUST_USE bool trial_survives(void (*work)(const void *), const void *data, unsigned seconds);
