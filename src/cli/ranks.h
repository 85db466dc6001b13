// cli/ranks.h: whether processes that were launched together mean the same render. All ranks make these calls.
#pragma once

#include "cli/command.h"
#include "cli/session.h"

// Whether all have the same command, but for the input's folder and the options that are local to a machine.
bool ranks_have_one_command(Cluster *cluster, const Arguments *arguments, Arena *arena);

// For ranks that share a render: whether all have read the same. If not, reports.
MUST_USE bool ranks_check_same_scene(Cluster *cluster, const Session *session);

// For ranks that each render alone: whether no two would write the same file. If two would, reports.
MUST_USE bool ranks_check_apart(Cluster *cluster, const Session *session);
