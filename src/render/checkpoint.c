#include "render/checkpoint.h"

#include "render/sums.h"

#include <errno.h>
#include <unistd.h>

bool checkpoint_save(const char *path, const Trace *trace, Diag *diag) {
    Arena *scratch = arena_create(NULL);
    bool saved = file_replace_bytes(path, sums_encode(trace, scratch), diag);
    arena_destroy(scratch);
    return saved;
}

static const char *reason_to_refuse(const Trace *saved, const Trace *wanted, Arena *arena) {
    const char *difference = identity_difference(saved->identity, wanted->identity, arena);
    if (difference) {
        return difference;
    }
    if (saved->film.width != wanted->film.width || saved->film.height != wanted->film.height) {
        return "its picture has another size";
    }
    if (saved->ranges.count != 1 || saved->ranges.items[0].first != wanted->ranges.items[0].first) {
        return arena_format(arena, "its passes start at %u, not %u", saved->ranges.items[0].first,
                            wanted->ranges.items[0].first);
    }
    if (saved->film.wants_layers < wanted->film.wants_layers ||
        saved->film.wants_features < wanted->film.wants_features) {
        return "it lacks the layers that --layers, --denoise, --guides or a style need; start with --layers to keep "
               "these open";
    }
    return NULL;
}

bool checkpoint_resume(const char *path, Arena *arena, Diag *diag, Trace *trace) {
    if (!file_check_writable(path, diag) || !sums_check_size(&trace->film, diag)) {
        return false;
    }
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return true;
    }
    Arena *scratch = arena_create(arena);
    Bytes bytes;
    Trace saved;
    bool was_read = file_read(path, scratch, diag, NO_PLACE, &bytes) && sums_decode(path, bytes, arena, diag, &saved);
    arena_destroy(scratch);
    if (!was_read) {
        return false;
    }
    const char *reason = reason_to_refuse(&saved, trace, arena);
    if (reason) {
        return diag_error(diag, PLACE_FILE(path),
                          "this checkpoint is of another render: %s. Remove it, or name another, to start afresh",
                          reason);
    }
    trace->film.wants_features = saved.film.wants_features;
    trace->film.wants_layers = saved.film.wants_layers;
    trace->film.active = saved.film.active;
    trace->film.sums = saved.film.sums;
    trace->ranges.items[0] = saved.ranges.items[0];
    trace->passes = saved.passes;
    diag_note(diag, NO_PLACE, "resuming from '%s', which has %u samples a pixel", path, saved.passes);
    return true;
}
