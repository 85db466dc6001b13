// shaderlang/journal.h: the programs that a load has read, for an editor: where each stands, what replaces it, and what
// it has on its stack at any point. Use it from one thread.
#pragma once

#include "base/limits.h"
#include "shaderlang/graph.h"

typedef struct Listing {
    const char *id;    // stays the same for as long as its file has this text; NULL if it is only a texture's name
    const char *label; // its parameter's name
    Place written;     // in the file
    Place run;         // after any edit, and with the values of variables
    Place owner;       // the directive
    Node node;         // NO_NODE for definitions of words
    const struct Binding *scope, *scope_after;
    Vec3 origin;
} Listing;

// Set the first member.
typedef struct Journal {
    const Map *edits; // from an id to the text that takes its place
    ARRAY(Listing) listings;
    Map places;
} Journal;

// These two do as their namesakes in graph.h, and keep the load's journal if it has one.
MUST_USE Node journal_parse(Load *load, const Param *param, Place owner);
MUST_USE bool journal_define_words(Load *load, Place definitions);

void journal_note_texture(Load *load, Node node, Place owner);

typedef ARRAY(const Listing *) Listings;

// The programs of these directives, then those of their textures, then the definitions that all those use.
Listings journal_programs_of(const Load *load, const Place *owners, size_t count, Arena *arena);

typedef struct Watch {
    Place cursor;
    bool was_reached;
    int depth;
    Node stack[LIMIT_SHADER_STACK];
    const struct Binding *scope;
} Watch;

// Reads the `programs` again, with `text` in the place of one of them, and stops to look at the byte `cursor` of that.
// A cursor in a word's definition sees its first use. Returns whether all of them are sound; the load's diag has any
// errors.
bool journal_watch(Load *load, const Listings *programs, const Listing *edited, const char *text, size_t cursor,
                   Watch *watch);
