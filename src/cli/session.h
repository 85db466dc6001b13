// cli/session.h: one run of `shoal render`: what was asked for, and the pictures and frames that it makes.
#pragma once

#include "render/display.h"
#include "render/styling.h"

enum { TOTAL_SAMPLES, TOTAL_RAYS, TOTAL_PHOTONS, TOTALS };

typedef struct Session {
    Job job;
    Styling styling;
    TraceOptions options;
    const char **paths;
    size_t path_count;
    bool layers, guides;  // whether the user asked for them
    double write_seconds; // 0 to write only at the end
    Display *display;     // or NULL
    Arena *arena;
    Diag *diag;

    // So far.
    double totals[TOTALS]; // doubles, so that ranks can add them as they add films
    double trace_seconds;
    uint32_t passes; // of the last picture
    float noise;     // of the last picture
    bool was_stopped;
} Session;

// Where one picture goes.
typedef struct Shot {
    float time;
    const char *label;       // before the progress bar
    const char **paths;      // as many as the session has
    const char **unfinished; // where it goes while it is not finished; may be the same
    const char *checkpoint;  // or NULL
} Shot;

// With a cluster in the session's options, all ranks make these calls. Each reports its failure.
MUST_USE bool session_render(Session *session, const Shot *shot);

// Frames `first` to `last`, both included, but for those whose files exist.
MUST_USE bool session_animate(Session *session, int first, int last, double frames_a_second);

// "shark.png" becomes "shark_0012.png", unless its name has a place for the number: "####" or "%04d".
MUST_USE const char *frame_path(const char *pattern, int frame, Arena *arena);
