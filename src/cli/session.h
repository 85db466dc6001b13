// cli/session.h: one run of `shoal render`: what was asked for, and the pictures and frames that it makes.
//
// With a cluster in the session's options, all ranks call these functions, and only the leader touches a file. Each
// reports its failure.
#pragma once

#include "cli/job_options.h"
#include "cli/video.h"
#include "render/deliver.h"
#include "render/display.h"
#include "render/styling.h"

enum { TOTAL_SAMPLES, TOTAL_RAYS, TOTAL_PHOTONS, TOTAL_DROPPED, TOTALS };

// From `first` to `last`, both included.
typedef struct Frames {
    int first, last;
    double rate;    // a second
    bool overwrite; // those of another render
} Frames;

typedef struct Session {
    Job job;
    Styling styling;
    TraceOptions options;
    const char **paths; // of the pictures; in an animation, the patterns of their names
    size_t path_count;
    bool is_named;                    // by the user
    const Frames *frames;             // or NULL
    Destinations destinations;        // has all but the frames' files
    bool layers, guides, cryptomatte; // whether the user asked for them
    Grade grade;
    ARRAY(Video) videos;
    double checkpoint_seconds;
    double write_seconds; // 0 to write only at the end
    Display *display;     // or NULL
    Arena *arena;
    Diag *diag;

    // So far.
    double totals[TOTALS]; // doubles, so that ranks can add them as they add films
    double trace_seconds;
    uint32_t passes; // of the last picture
    float noise;     // of the last picture
    bool was_stopped, is_misused;
} Session;

// One picture to make.
typedef struct Shot {
    float time;
    const char *label;  // before the progress bar
    const char **paths; // those that are to be written
    size_t path_count;
    const char *checkpoint;           // or NULL
    const Destinations *destinations; // in which all of these are claimed
} Shot;

// session.c

// Whether the trace may be given another style later.
bool session_keeps_trace(const Session *session);

MUST_USE bool session_render(Session *session, const Shot *shot);

// shot_files.c: on the leader only.

// What the mark of a picture at `time` says of its render.
uint32_t shot_digest(const Session *session, float time, const char *path);

// These two are on the way, so trouble is only a warning: there are more chances to come.
bool shot_save_checkpoint(const Session *session, const Shot *shot, const Trace *trace);
void shot_refresh(const Session *session, const Shot *shot, const Trace *trace);

// Saves the checkpoint, unless it `is_saved`, and writes the pictures. What cannot be written is rescued.
MUST_USE bool shot_finish(const Session *session, const Shot *shot, const Trace *trace, bool is_saved);

// frame_files.c: on the leader only.

// The pattern for the frames of a user who gave none.
const char *frames_choose_pattern(const Session *session, const char *wished);

// Before any is traced: whether every frame could be written, and none would mix with another render's.
MUST_USE bool frames_check(Session *session);

// Claims the frame's files, and makes a shot of those that are not finished yet. It may have none.
MUST_USE bool frame_plan(const Session *session, int frame, Destinations *destinations, Shot *shot);

// Whether the session would write a frame's file at this real path.
bool frames_write(const Session *session, const char *real);

// animation.c

// Fixes the exposure and the style's measures from the whole first picture, for frames and crops to share.
MUST_USE bool session_meter(Session *session);

MUST_USE bool session_animate(Session *session);
