// npr/trace/guided.h: a finished picture with all that styles need, in memory and as an EXR file.
#pragma once

#include "base/halt.h"
#include "camera/film.h"
#include "image/guides.h"
#include "image/look.h"

// Never changed by a style, so any number may read one trace.
typedef struct GuidedPicture {
    Image color; // RGB, before the look
    Matte matte;
    Window window; // zeroed if it is whole
    Look look;
    bool is_for_display; // it came from a file of integers
    bool is_animated;    // one frame of several
    float time;
    const char *style; // the `Stylize` lines that it was rendered with, or NULL

    // The rest is absent from a plain picture, whose guides have no points.
    Guides guides;
    // For each pixel, without noise, and with the look's gain but not its curve:
    // What reaches the camera from the surface, over `guided_reflectance`. The fourth lane is the factor that the sea's
    // caustics put on it, which has a mean of 1.
    Vec4 *light;
    Vec3 *haze; // what media add in front of it

    // A small picture of the whole shot at its start. Styles measure this, so that crops and frames agree. If it is
    // NULL, they measure the picture itself.
    struct GuidedPicture *meter;
    bool is_meter;
    float draft; // for a preview, its size over that of the picture; else 0
} GuidedPicture;

static inline bool has_guides(const GuidedPicture *guided) {
    return guided->guides.points != NULL;
}

// A little above albedo times throughput, so that light can be recovered on black surfaces.
static inline Vec3 guided_reflectance(Vec3 albedo, Vec3 throughput) {
    return (albedo + 0.004f) * (throughput + 0.002f);
}

// Call once on guides that were just traced: evens out their throughput, if it `is_estimated`.
void guided_settle(GuidedPicture *guided, bool is_estimated, Arena *arena);

// Sets the light and haze of a picture that has its colour, look and guides, from the film's layers.
void guided_develop(GuidedPicture *guided, const Picture *picture, Halt halt, Arena *arena);

// Finds the lines within the surfaces. The second makes do for a trace of version 1, which has no meshes to smooth
// over.
void guided_find_inner_lines(Guides *guides, Arena *arena);
void guided_guess_relief(Guides *guides, Arena *arena);

// Rounds to what the file holds, so that a style gives the same picture from either. Both of the above end with it.
void guided_round(GuidedPicture *guided);

// In a transparent picture, gives each pixel that a surface shares with the background to the surface. Call it before
// storing.
void guided_drop_background(GuidedPicture *guided);

// A copy that owns all that it points to.
GuidedPicture guided_copy_meter(const GuidedPicture *meter, Arena *arena);

// Gives it the look that a grade makes of its own.
void guided_set_look(GuidedPicture *guided, Look look);

// The names of the light groups in an opened file, ending with NULL.
const char *const *guided_light_groups(const ExrFile *file, Arena *arena);

// Remakes the picture from the file's light groups. Each setting is NAME=GAIN or NAME=R,G,B. On failure, reports and
// returns false.
MUST_USE bool guided_relight(GuidedPicture *guided, const ExrFile *file, const char *const *settings, size_t count,
                             const char *path, Arena *arena, Diag *diag);

// Adds the guides as further parts of a file whose first part is the picture.
void guided_store(const GuidedPicture *guided, ExrFile *file, Arena *arena);

// Takes the style, the time and the `wanted` parts from an opened file, if it has guides. False, after reporting, if
// they are damaged or of a later version.
MUST_USE bool guided_restore(GuidedPicture *guided, const ExrFile *file, GuideParts wanted, const char *path,
                             Arena *arena, Diag *diag);

// Reads a saved trace, or any plain picture, but for its guides. `file` is left empty unless it is an EXR.
MUST_USE bool guided_open(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided, ExrFile *file);

// Both of the above, with all parts.
MUST_USE bool guided_read(const char *path, Arena *arena, Diag *diag, GuidedPicture *guided);
