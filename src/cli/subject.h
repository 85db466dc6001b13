// cli/subject.h: one input of `shoal compare`, traced or read, and shown in each style.
#pragma once

#include "cli/style_options.h"
#include "figure/metrics.h"

typedef struct Showing {
    const char *name; // of its style
    Measured picture;
} Showing;

typedef struct Subject {
    // Given.
    const char *input;
    const char *integrator; // or NULL
    bool takes_all_presets; // unless --styles names some

    const Grade *grade;

    ARRAY(Showing) showings; // the photoreal one first
    uint32_t passes;
    bool was_stopped, is_misused;
} Subject;

// On failure, reports and returns false.
MUST_USE bool subject_show(Subject *subject, const Arguments *arguments, Destinations *destinations, Arena *arena,
                           Diag *diag);
