// Makes views from parameter text.
#pragma once

#include "camera/view.h"
#include "support/workspace.h"

static inline Params *parsed(const char *text) {
    Params *params = ARENA_NEW(workspace.arena, Params);
    cr_assert(params_from_text(text, workspace.arena, &workspace.diag, params), "%s", workspace.messages);
    return params;
}

// The camera stands at the origin and looks along +z.
static inline View view_of(const char *camera_type, const char *camera_text, const char *film_text) {
    View view = view_default(&workspace.load);
    cr_assert(view_set_film(&view, &workspace.load, "rgb", parsed(film_text)) &&
                  view_set_camera(&view, &workspace.load, camera_type, parsed(camera_text),
                                  motion_still(transform_identity())),
              "%s", workspace.messages);
    return view;
}
