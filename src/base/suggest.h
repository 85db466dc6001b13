// base/suggest.h: finds the valid name that a user probably meant.
#pragma once

#include "base/diag.h"

// Start as `(Suggester){.wrong = name}`, and offer it every valid name.
typedef struct Suggester {
    const char *wrong;
    const char *best; // NULL until something has been offered
    int best_distance, offered;
    char listed[200]; // the names so far, for when none is near and they are few
    char hint[256];
} Suggester;

void suggest_offer(Suggester *suggester, const char *valid);

// Whether `best` is close enough to be a slip of the hand.
bool suggest_is_near(const Suggester *suggester);

// "; did you mean 'x'?", or "; expected one of a, b, c", or "". Lives in the suggester.
const char *suggest_hint(Suggester *suggester);

// Reports "unknown `what` 'wrong'" with the hint, and returns false.
bool suggest_error(Suggester *suggester, Diag *diag, Place place, const char *what);
