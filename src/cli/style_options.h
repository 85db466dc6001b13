// cli/style_options.h: the options that choose a style, and the files that it goes to.
#pragma once

#include "cli/command.h"
#include "render/deliver.h"
#include "render/styling.h"

extern const Option style_options[];

extern const Option grade_options[];

// On failure, reports and returns false.
MUST_USE bool grade_from(const Arguments *arguments, Arena *arena, Diag *diag, Grade *grade);

// The pixels of such a picture that --crop keeps. If there are none, reports and returns false.
MUST_USE bool crop_from(const Arguments *arguments, int width, int height, Diag *diag, PixelRect *part);

StyleRequest style_request_from(const Arguments *arguments, Arena *arena);

// The presets' names, parted by commas.
const char *style_preset_list(Arena *arena);

// For a command that styles a picture, and loads no scene.
Load *style_load_from(const Arguments *arguments, Arena *arena, Diag *diag);

// Claims the files of `-o`, each of which must name a format. On failure, reports and returns false.
MUST_USE bool claim_pictures(const char *const *paths, size_t count, Destinations *destinations);
