// render/destinations.h: the one place that decides what may be written.
//
// - A file that was read is never written, and no two outputs go to one file.
// - A name that the user gave is replaced, or refused. Any other name is taken only if it is free, or holds a picture
// that
//   Shoal marked as its own.
// - An unfinished picture never replaces a finished one.
//
// Files are compared by their real paths. Use it from one thread. Functions that give NULL or false have reported why.
#pragma once

#include "base/inputs.h"
#include "camera/view.h"

// Start with the first two members.
typedef struct Destinations {
    Arena *arena;
    Diag *diag;
    const Inputs *inputs;             // once they are known
    const struct Destinations *outer; // whose claims stand too, or NULL
    Map claims;                       // by real path
    Map tidied;                       // folders
} Destinations;

// Claims a name that the user gave with `option`, checks that it can be written, and tidies its folder.
MUST_USE bool destinations_claim(Destinations *destinations, const char *path, const char *option);

// Claims a file that is to stay as it is, so that no other output takes it.
MUST_USE bool destinations_keep(Destinations *destinations, const char *path, const char *purpose);

// Removes what killed runs have left in the folder of `path`, unless this or the outer one has done so.
void destinations_tidy(Destinations *destinations, const char *path);

// Says what the run reads, which may still grow, and checks the claims so far against it.
MUST_USE bool destinations_spare(Destinations *destinations, const Inputs *inputs);

// What the scene asks its picture to be called: the Film's `filename`, else the input's own name as a PNG. It is always
// a picture's name inside the working folder.
MUST_USE const char *destinations_wished_by(const View *view, const char *input_path, Arena *arena, Diag *diag);

// "a.png", then "a.render.png", "a.render-2.png" and so on.
MUST_USE const char *destinations_variant(const char *wished, int attempt, Arena *arena);

// Claims the first variant of a name that the user did not give which may be taken.
MUST_USE const char *destinations_choose(Destinations *destinations, const char *wished);

// Whether a name that the user did not give may be taken. Says nothing.
bool destinations_may_take(const Destinations *destinations, const char *path, Arena *arena);

// Where an unfinished picture for the claimed `path` goes: there, unless that holds a finished one or `always_apart`.
MUST_USE const char *destinations_unfinished(const Destinations *destinations, const char *path, bool always_apart,
                                             Arena *arena);

// Removes the unfinished picture that a finished one at `path`, of so many samples, has overtaken.
void destinations_retire_unfinished(const Destinations *destinations, const char *path, uint32_t samples);

// A name at which nothing is, such as "a.rescued.png" for "a.png", in `folder`.
MUST_USE const char *destinations_rescue_name(const Destinations *destinations, const char *path, const char *folder,
                                              Arena *arena);

// Every file is written through this.
MUST_USE bool destinations_write(const Destinations *destinations, const char *path, const Bytes *pieces, size_t count,
                                 Diag *diag);
