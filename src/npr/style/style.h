// npr/style/style.h: a style is a list of stages, run in order on a finished picture.
//
// Put one together, adjust it, bind it, then apply it to any number of pictures. It lives in the load's arena.
// Functions that can fail report to the load's `diag` and return false.
#pragma once

#include "npr/strokes/strokes.h"
#include "npr/style/stage.h"

// Empty, and so photoreal, when zeroed.
typedef struct Style {
    ARRAY(Stage) stages;
    int include_count;
} Style;

// Adds one `Stylize` line. `folder` is as in Stage.
MUST_USE bool style_add(Style *style, const char *stage, const Params *params, const char *folder, Load *load);

// Adds the lines of a preset, or of a file; "none" adds nothing.
MUST_USE bool style_read(Style *style, const char *name_or_path, Load *load);
MUST_USE bool style_parse(Style *style, const SourceFile *file, const char *folder, Load *load);

// Takes STAGE.PARAMETER=VALUE, where STAGE is a type, a label or a number from 1; or one of the games'
// NAME=VALUE. A `shot` stage is added if it is named.
MUST_USE bool style_set(Style *style, const char *setting, Load *load);

// Limits the whole style to some names, or keeps it off them, as `parameter` is "materials" or "except".
MUST_USE bool style_limit(Style *style, const char *parameter, const char *names, Load *load);

// Whether the style has a line that a setting is meant for.
bool style_has_target(const Style *style, const char *setting, Arena *arena);

// Checks the parameters, reads the files that they name, and drops the stages that are not enabled.
MUST_USE bool style_bind(Style *style, Load *load);

GuideParts style_guides_read(const Style *style);              // of a bound style
const Stage *style_find(const Style *style, const char *name); // the last of that type, or NULL

// Warns of the names in its limits that match nothing, or fails if they come from the command line.
MUST_USE bool style_check_names(const Style *style, const Guides *guides, Arena *arena, Diag *diag);

// What its lengths in pixels are multiplied by, in a whole picture of this height.
float style_scale(const Style *style, int height);

// Whether `style_apply` can run it on this picture.
bool style_suits(const Style *style, const GuidedPicture *guided);

// As `Stylize` lines.
const char *style_to_text(const Style *style, Arena *arena);

// The names of the presets that come with Shoal, sorted, ending with NULL.
const char *const *style_presets(Arena *arena);

// Makes a new linear RGB picture, with a straight alpha as a fourth channel if it has one, and adds any lines to
// `strokes`, which may be NULL. Traces no rays. It fails if a stage needs guides that the picture, called `name` in the
// message, does not have.
MUST_USE bool style_apply(const Style *style, const GuidedPicture *guided, const char *name, Arena *arena, Diag *diag,
                          Image *result, Strokes *strokes);
