// live/watcher.h: a thread that announces changes to files. Call it from one other thread.
//
// It compares what `stat` says, which also works on network drives, and with editors that save by renaming.
#pragma once

#include "base/inputs.h"
#include "live/board.h"

typedef struct FileWatcher FileWatcher;

// It ends with the arena. NULL if there is no thread for it.
MUST_USE FileWatcher *watcher_start(Board *board, Arena *arena);

// Adds the files that were read, and those that were missed. With `replaces`, it forgets all others of that change.
void watcher_follow(FileWatcher *watcher, const Inputs *inputs, Change change, bool replaces);
