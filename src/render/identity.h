// render/identity.h: the text that tells one render from another, which `job_identity` writes.
//
// Its lines are "NAME=VALUE" for settings, and then "file CHECKSUM NAME" for what was read. A file's name is only for
// messages: its checksum covers what the scene calls it.
#pragma once

#include "base/inputs.h"

// The lines for the files.
MUST_USE const char *identity_of_files(const Inputs *inputs, Arena *arena);

bool identity_is_of_this_release(const char *identity);

// How the first differs from the second, such as "its --seed is 1, not 2"; NULL if it does not.
MUST_USE const char *identity_difference(const char *identity, const char *other, Arena *arena);

// The same for identities that do not differ, and never 0.
uint32_t identity_digest(const char *identity);
