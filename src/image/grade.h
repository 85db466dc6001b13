// image/grade.h: the user's say in how pictures are shown and stored.
#pragma once

#include "image/look.h"

// Zeroed, it changes nothing.
typedef struct GradeRequest {
    const char *view;   // a curve's name, or a view of the configuration
    const char *config; // OpenColorIO's; if NULL, $OCIO
    const char *space;  // of an EXR
    int bits;           // a channel of a PNG or TIFF
    float exposure;     // is added to the film's
} GradeRequest;

typedef struct Grade {
    GradeRequest request;
    bool has_curve;
    ToneCurve curve;
    const ColorTransform *view;  // or NULL
    const ColorTransform *space; // or NULL
    const float *primaries;      // of that, as x and y of red, green, blue and white; NULL if they are not known
} Grade;

// On failure, reports and returns false.
MUST_USE bool grade_prepare(GradeRequest request, Arena *arena, Diag *diag, Grade *grade);

Look grade_look(const Grade *grade, Look look);

// A copy of the part with its colours in the grade's space.
ExrPart *grade_part(const Grade *grade, const ExrPart *part, Arena *arena);
