// render/display.h: streams pictures to the tev viewer, over TCP.
//
// A thread of its own connects and sends, so a viewer that is absent or slow holds nothing up: it only misses pictures.
// Call these from one thread.
#pragma once

#include "image/image.h"

typedef struct Display Display;

// `address` is HOST:PORT. If it is not, reports and returns NULL. Nothing is sent until there is a picture.
MUST_USE Display *display_open(const char *address, Diag *diag);

// Copies an RGB picture, which takes the place of any that is still waiting. Warns if the viewer could not be reached.
void display_show(Display *display, const char *name, const Image *image);

// Gives the last picture up to half a second to leave. `display` may be NULL.
void display_close(Display *display);
