// cli/style_options.h: the options that choose a style.
#pragma once

#include "cli/command.h"
#include "render/styling.h"

extern const Option style_options[];

StyleRequest style_request_from(const Arguments *arguments, Arena *arena);
