#include "integrators/visibility.h"

#include "integrators/path/tracer.h"

// A larger picture shows finer shadows, and can afford more surveys.
enum { PIXELS_A_SURVEY = 1 << 17, MOST_SURVEYS = 8, FIRST_ROUND = 100 };

static float test_visibility(const void *scene, const LitPoint *point, Vec3 direction, float distance, uint32_t seed) {
    const LoggedVertex *vertex = point->user;
    Vec3 lift = vec3_facing(vertex->lift, direction);
    Shadow shadow = {{vertex->position + lift, direction, distance - 2 * vec3_length(lift),
                      ((const Scene *)scene)->aggregate.shutter_open},
                     vertex->region,
                     .sees_ocean = true};
    return vec3_mean(shadow_visibility(scene, &shadow, &(Stream){seed}, true, &(uint64_t){0}));
}

const LightSet *visibility_train(Survey *survey, Tracer tracer, Arena *arena) {
    Arena *scratch = arena_create(arena);
    ARRAY(LitPoint) points = {0};
    int surveys = (int)MIN(1 + (int64_t)survey->film->width * survey->film->height / PIXELS_A_SURVEY, MOST_SURVEYS);
    for (int round = 0; round < surveys && !halt_is_due(survey->halt); round++) {
        if (round > 0) {
            survey_run(survey, tracer, FIRST_ROUND + (uint32_t)round);
        }
        for (const TrainingLog *log = survey->logs; log < survey->logs + SURVEY_BATCHES; log++) {
            const LoggedVertex *kept = arena_copy(scratch, log->vertices, log->vertex_count * sizeof *kept);
            for (const LoggedVertex *vertex = kept; vertex < kept + log->vertex_count; vertex++) {
                if (vertex->is_non_delta) {
                    ARRAY_PUSH(scratch, &points,
                               (LitPoint){vertex->position, vertex->normal, vertex->is_sheltered, vertex});
                }
            }
        }
    }
    const LightSet *lights =
        lights_learn_visibility(tracer.scene->lights, points.items, points.count, test_visibility, tracer.scene, arena);
    arena_destroy(scratch);
    return lights;
}
