#include "live/json.h"

#include "base/text.h"

static void delete_json(void *json) {
    cJSON_Delete(json);
}

cJSON *json_own(cJSON *json, Arena *arena) {
    if (!json) {
        memory_exhausted();
    }
    arena_defer(arena, delete_json, json);
    return json;
}

const char *json_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(json_get(object, name));
    return text ? text : "";
}

double json_number(const cJSON *object, const char *name, double least, double most, double fallback) {
    double number = cJSON_GetNumberValue(json_get(object, name));
    return isnan(number) ? fallback : fmin(fmax(number, least), most);
}

bool json_point(const cJSON *object, const char *name, double point[3]) {
    const double farthest = 1e15;
    bool ok = true;
    for (int i = 0; i < 3; i++) {
        point[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(json_get(object, name), i));
        ok &= fabs(point[i]) <= farthest;
    }
    return ok;
}

const char *json_key(const cJSON *object, const char *const *names, Arena *arena) {
    Text key = text_start(arena);
    for (; *names; names++) {
        const cJSON *member = json_get(object, *names);
        char *text = member && (member->child || !cJSON_IsObject(member)) ? cJSON_PrintUnformatted(member) : NULL;
        text_format(&key, "%s\n", text ? text : "");
        cJSON_free(text);
    }
    return key.chars;
}

void json_add_vector(cJSON *object, const char *name, Vec3 vector, int count) {
    cJSON_AddItemToObject(object, name,
                          cJSON_CreateFloatArray((const float[]){vector[0], vector[1], vector[2]}, count));
}

cJSON *json_append(cJSON *array) {
    cJSON *item = cJSON_CreateObject();
    cJSON_AddItemToArray(array, item);
    return item;
}

void json_add_word(void *array, const char *word, const char *effect, const char *doc) {
    cJSON_AddItemToArray(array, cJSON_CreateStringArray((const char *const[]){word, effect, doc}, 3));
}
