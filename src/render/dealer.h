// render/dealer.h: hands out numbers, of passes or of frames, in order and each once. Safe from any thread.
#pragma once

#include "render/pass_set.h"

// Why no more are dealt, from the mildest reason to the gravest.
typedef enum Closure {
    CLOSURE_NONE,
    CLOSURE_TIMER, // a watcher is due, and waits for the passes in hand
    CLOSURE_SAVE,  // the user wants the picture so far
    CLOSURE_TIME,  // the time is up
    CLOSURE_STOP,  // the user has had enough
} Closure;

// Set the first three members. All may be read, and only the functions change them.
typedef struct Dealer {
    _Atomic uint32_t next;
    uint32_t end;
    const PassSet *skipped; // or NULL
    _Atomic Closure closure;
} Dealer;

// False if there are no more.
MUST_USE bool dealer_deal(Dealer *dealer, uint32_t *number);

// The graver of this and any earlier reason stands.
void dealer_close(Dealer *dealer, Closure closure);
