// render/styling.h: joins a render, or a saved trace, to its style.
//
// Functions that can fail report and return false.
#pragma once

#include "npr/style/style.h"
#include "render/guiding.h"
#include "render/output.h"

// Zeroed, it asks for the scene's own style.
typedef struct StyleRequest {
    const char *style;           // a preset, a file or "none"
    const char *const *settings; // each STAGE.PARAMETER=VALUE
    size_t setting_count;
    const char *only, *except; // names with commas between, that limit the whole style; or NULL
    bool guides;               // keep the EXR unstyled, with all that `stylize` needs
    bool svg;                  // the output also gets the style's lines, or plain ones if it has none
    bool is_partial;           // any style is left for `merge`, which then needs the guides
    bool is_cropped;           // set by `styling_prepare`
    bool is_animation;         // paper and hatching then ride on the surfaces
} StyleRequest;

typedef struct Styling {
    StyleRequest request;
    Style style;       // bound
    Style svg_only;    // lines for the SVG alone, if the style draws none
    const char *saved; // the style as a saved trace keeps it, or NULL
    bool needs_guides;
    bool has_met;               // its scene
    const GuidedPicture *meter; // of the shot, if the caller has one
    PixelRect kept;             // the part of the traced picture that is wanted; empty for all of it
} Styling;

// Before the scene is frozen: checks the style, and adds what it needs to `options`. It lives as long as the job.
MUST_USE bool styling_prepare(Styling *styling, const StyleRequest *request, Job *job, TraceOptions *options);

// After each frame is traced, and before its files are written: changes the photoreal `output` to the styled one.
MUST_USE bool styling_apply(const Styling *styling, const Trace *trace, Arena *arena, Diag *diag, Output *output);

// Applies the request's `only` and `except` to a style that is not yet bound.
MUST_USE bool styling_limit(Style *style, const StyleRequest *request, Load *load);

// Whether it has any stage.
bool styling_is_painted(const Styling *styling);

// Adds a margin to the view's crop, so that the part that is `kept` is styled as it would be in the whole picture.
void styling_widen_crop(Styling *styling, View *view);

// Before each frame is traced: checks the style's names, and flattens the bitmaps if the style asks for that and the
// trace is not kept for others.
MUST_USE bool styling_meet_scene(Styling *styling, const Scene *scene, bool is_kept, Arena *arena, Diag *diag);

// The second half of `styling_apply`, for a picture that has its guides.
MUST_USE bool styling_finish(const Styling *styling, const GuidedPicture *guided, const char *name, Arena *arena,
                             Diag *diag, Output *output);

// For a picture without its scene: by default, the style is the one that it was saved with.
MUST_USE bool styling_prepare_saved(Styling *styling, const StyleRequest *request, const GuidedPicture *guided,
                                    Load *load);

// What it will read of a trace that has guides.
GuideParts styling_guides_read(const Styling *styling);

// Styles a trace that has no scene, such as a sum of parts, with any guides that `stored`, the file called `name`,
// holds. If the trace has its layers, the light is taken from them and not from the file.
MUST_USE bool styling_apply_stored(const StyleRequest *request, const Trace *trace, const ExrFile *stored,
                                   const char *name, Load *load, Output *output);

// The photoreal output of a picture that was read.
Output styling_output_of(const GuidedPicture *guided, Arena *arena);

// What a style needs where no scene is loaded: a new graph, and a load that may read `allowed` too.
Load *styling_load_create(const char *const *allowed, size_t allowed_count, Arena *arena, Diag *diag);

// What `styling_apply` and writing the outputs need for each pixel, in bytes, with the EXR's `layers` or without.
size_t styling_memory(const Styling *styling, bool layers);
