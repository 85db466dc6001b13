// integrators/survey.h: a few thousand seeded camera paths, spread over the film, for training to learn from.
// The same on any number of threads. Private to this folder.
#pragma once

#include "base/halt.h"
#include "integrators/path/path.h"
#include "integrators/path/training_log.h"

// The film is cut into a grid, and two paths go through one pixel of each cell.
enum { SURVEY_SIDE = 64, SURVEY_PATHS = 2 * SURVEY_SIDE * SURVEY_SIDE, SURVEY_BATCHES = SURVEY_PATHS / BATCH_PATHS };

// For each path.
typedef struct SurveyTotals {
    float variance; // but for its first merge, over the square of the brightness
    float rays, beam_steps;
    float cut_short; // in a medium, by the limit on depth
} SurveyTotals;

typedef struct Survey {
    const Film *film;
    Wave *const *waves;
    SamplePlan plan;
    TrainingLog logs[SURVEY_BATCHES];
    float light[SURVEY_BATCHES][BATCH_PATHS];
    // The mean light about each cell, plus a fraction of the whole picture's. Errors are taken relative to it.
    float brightness[SURVEY_SIDE * SURVEY_SIDE];
    SurveyTotals totals;
    Halt halt; // for those who run it, between runs
} Survey;

MUST_USE Survey *survey_create(const Scene *scene, const Film *film, Wave *const *waves, Arena *arena);

// Traces as `tracer` says, but for its plan, wave and logs. Each `round` has other paths. One with no
// branches sees only part of the light, and leaves the brightness as it was.
void survey_run(Survey *survey, Tracer tracer, uint32_t round);

// The number of branches at which variance times cost is least. `with_one` is of a run with `tracer`.
int survey_best_branches(Survey *survey, Tracer tracer, SurveyTotals with_one);

float survey_brightness(const Survey *survey, int batch, int sample);
