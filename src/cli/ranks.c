#include "cli/ranks.h"

#include "base/text.h"
#include "cli/frame_names.h"
#include "render/identity.h"

bool ranks_have_one_command(Cluster *cluster, const Arguments *arguments, Arena *arena) {
    Text command = text_start(arena);
    text_add(&command, path_last_name(arguments->operands.items[0]));
    for (const Option *const *table = arguments->command->options; *table; table++) {
        for (const Option *option = *table; option->name; option++) {
            size_t count = 0;
            const char **values = option->is_local ? NULL : arguments_all(arguments, option->name, arena, &count);
            for (size_t i = 0; i < count; i++) {
                text_format(&command, "\n%s %s", option->name, values[i] ? values[i] : "");
            }
        }
    }
    return cluster_agrees(cluster, command.chars);
}

bool ranks_check_same_scene(Cluster *cluster, const Session *session) {
    const char *own = job_identity(&session->job, 0, false, session->arena);
    const char *difference = identity_difference(own, cluster_tell(cluster, 0, own, session->arena), session->arena);
    if (difference) {
        diag_error(session->diag, NO_PLACE, "this rank's render differs from that of rank 0: %s", difference);
    }
    return cluster_agrees(cluster, difference ? "differs" : "") && !difference;
}

// Two runs of frames that overlap share the first or the last of one.
static const char *files_to_tell(const Session *session) {
    Arena *arena = session->arena;
    const Map *claims = &session->destinations.claims;
    Text files = text_start(arena);
    for (size_t i = 0; i < claims->entries.count; i++) {
        text_format(&files, "%s\n", claims->entries.items[i].name);
    }
    for (size_t i = 0; session->frames && i < 2 * session->path_count; i++) {
        int frame = i % 2 ? session->frames->last : session->frames->first;
        const char *real = path_resolve(frame_path(session->paths[i / 2], frame, arena), arena);
        text_format(&files, "%s\n", real ? real : "");
    }
    return files.chars;
}

bool ranks_check_apart(Cluster *cluster, const Session *session) {
    const char *own = files_to_tell(session);
    bool is_apart = true;
    for (int rank = 0; rank < cluster_size(cluster); rank++) {
        char *files = arena_format(session->arena, "%s", cluster_tell(cluster, rank, own, session->arena));
        for (const char *file; is_apart && rank != cluster_rank(cluster) && (file = strsep(&files, "\n"));) {
            if (map_get(&session->destinations.claims, file) || (session->frames && frames_write(session, file))) {
                is_apart =
                    diag_error(session->diag, NO_PLACE,
                               "ranks %d and %d have different commands, so they cannot share a render, and both "
                               "would write '%s'",
                               rank, cluster_rank(cluster), file);
            }
        }
    }
    return cluster_agrees(cluster, is_apart ? "" : "clashes") && is_apart;
}
