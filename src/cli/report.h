// cli/report.h: figures and names for standard output, as JSON or for people.
#pragma once

#include "base/arena.h"

#include <cJSON.h>

// An empty object, which lasts as long as `arena`.
MUST_USE cJSON *report_create(Arena *arena);

// With the fewest digits that give the float back: 0.1, not 0.10000000149. JSON has null for infinity.
MUST_USE cJSON *report_number(float value);

void report_print(const cJSON *report, bool as_json);
