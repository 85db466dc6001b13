// formats/quake/materials/substance.h: what a wall is made of, as guessed from its texture or told by a file of rules.
#pragma once

#include "formats/quake/materials/description.h"

typedef struct Substance {
    float roughness; // GGX's alpha
    float gloss;     // the fraction of the light that the highlight takes, where it is not metal
    float metalness;
    float relief; // times the description's own
} Substance;

typedef struct Rule {
    const char *pattern;   // as for fnmatch
    const Substance *kind; // or NULL, to keep the guess
    Substance changes;     // negative where there is none
} Rule;

// Later ones win.
typedef ARRAY(Rule) Rules;

// Adds the game's `shoal.materials` and then the map's `.materials`, if it has them, and then the file `named`, unless
// that is NULL. On failure, reports and returns false.
MUST_USE bool rules_read(Rules *rules, Assets *assets, const char *map, const SourceFile *named);

Substance substance_of(const MaterialDescription *description, const Rules *rules);
