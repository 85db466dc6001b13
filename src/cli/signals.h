// cli/signals.h: what signals mean to a render.
#pragma once

#include "render/trace.h"

// From now on SIGUSR1 asks for a save, and no longer ends the program.
void signals_catch_save(void);

// From now on SIGINT, SIGTERM and SIGHUP ask to stop; the last not if it is ignored, as under nohup. A later SIGINT
// ends the program at once.
Requests *signals_catch_stop(void);

int signals_stopped_by(void); // the signal's number, or 0
