#include "render/checkpoint.h"

#include "render/identity.h"
#include "render/sums.h"

#include <errno.h>
#include <unistd.h>

static const char *reason_to_refuse(const Trace *saved, const Trace *wanted, PassRange passes, Arena *arena) {
    const char *difference = identity_difference(saved->identity, wanted->identity, arena);
    if (difference) {
        return difference;
    }
    if (saved->film.width != wanted->film.width || saved->film.height != wanted->film.height) {
        return "its picture has another size";
    }
    uint32_t lowest = saved->ranges.items[0].first; // later than the first, if a rank dropped that
    if (lowest < passes.first || lowest >= passes.end) {
        return arena_format(arena, "its passes start at %u, not %u", lowest, passes.first);
    }
    if (saved->film.wants_layers < wanted->film.wants_layers ||
        saved->film.wants_features < wanted->film.wants_features) {
        return "it lacks the layers that --layers, --denoise, --guides or a style need; start with --layers to keep "
               "these open";
    }
    const Aovs *has = &saved->film.aovs, *wants = &wanted->film.aovs;
    if (has->group_count != (has->group_count > 0 ? wanted->scene->light_group_count : wants->group_count)) {
        return "it lacks the layers of --light-groups";
    }
    if (has->is_transparent != wants->is_transparent || has->has_catcher != wants->has_catcher) {
        return "only one of them is --transparent";
    }
    return NULL;
}

bool checkpoint_resume(const char *path, PassRange wanted, Arena *arena, Diag *diag, Trace *trace) {
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return true;
    }
    Trace saved;
    if (!sums_read(path, arena, diag, &saved)) {
        return false;
    }
    if (!identity_is_of_this_release(saved.identity)) {
        return diag_error(
            diag, PLACE_FILE(path),
            "another version of Shoal made this checkpoint, and this one would trace other paths, so it "
            "cannot go on. `shoal merge %s -o picture.exr` gives its picture; name another to start afresh",
            path_for_shell(path, arena));
    }
    const char *reason = reason_to_refuse(&saved, trace, wanted, arena);
    if (reason) {
        return diag_error(diag, PLACE_FILE(path),
                          "this checkpoint is of another render: %s. Remove it, or name another, to start afresh",
                          reason);
    }
    trace->film.wants_features = saved.film.wants_features;
    trace->film.wants_layers = saved.film.wants_layers;
    trace->film.aovs.has_lobes = saved.film.aovs.has_lobes;
    trace->film.aovs.group_count = saved.film.aovs.group_count;
    trace->film.active = saved.film.active;
    trace->film.sums = saved.film.sums;
    trace->ranges = saved.ranges;
    trace->passes = saved.passes;
    diag_note(diag, NO_PLACE, "resuming from '%s', which has %u samples a pixel", path, saved.passes);
    return true;
}
