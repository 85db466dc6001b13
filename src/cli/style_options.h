// cli/style_options.h: the options that choose a style.
#pragma once

#include "cli/command.h"
#include "render/styling.h"

extern const Option style_options[];

StyleRequest style_request_from(const Arguments *arguments, Arena *arena);

// The presets' names, parted by commas.
const char *style_preset_list(Arena *arena);

// Reports and returns false if writing `output` would replace `input`.
MUST_USE bool check_is_not_input(const char *output, const char *input, Diag *diag);
