// live/json.h: small aids to cJSON. What a page sends may be anything, so a member of the wrong type counts as absent.
#pragma once

#include "base/arena.h"
#include "math/vec.h"

#include <cJSON.h>

// It then lasts as long as the arena. NULL means that memory has run out.
cJSON *json_own(cJSON *json, Arena *arena);

static inline const cJSON *json_get(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *json_text(const cJSON *object, const char *name); // "" if absent
double json_number(const cJSON *object, const char *name, double least, double most, double fallback);
MUST_USE bool json_point(const cJSON *object, const char *name, double point[3]);

// Equal for members that are equal.
const char *json_key(const cJSON *object, const char *const *names, Arena *arena); // the names end with NULL

void json_add_vector(cJSON *object, const char *name, Vec3 vector, int count);

// Appends an empty object, and returns it.
cJSON *json_append(cJSON *array);

// For `describe_each_word`.
void json_add_word(void *array, const char *word, const char *effect, const char *doc);
