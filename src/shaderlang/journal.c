#include "shaderlang/journal.h"

#include "shaderlang/reader.h"

// Its file's name, its text, and how many places before it have both.
static const char *id_of(Journal *journal, Place written, Arena *arena) {
    const char *key =
        arena_format(arena, "%s %s", digest_of(place_text(written), written.length).text, written.file->name);
    Map *offsets = map_get(&journal->places, key);
    offsets = offsets ? offsets : ARENA_NEW(arena, Map);
    map_put(&journal->places, arena, key, offsets);
    const char *offset = arena_format(arena, "%zu", written.offset);
    if (!map_get(offsets, offset)) {
        map_put(offsets, arena, offset,
                arena_format(arena, "%s-%zu", digest_of(key, strlen(key)).text, offsets->entries.count));
    }
    return map_get(offsets, offset);
}

static bool read_edit(Load *load, const char *label, const char *text, Place *run) {
    Place edit = source_from_text(arena_format(load->arena, "%s, as edited", label), text, load->arena);
    const SourceFile *expanded = defines_expand(load->defines, edit, true);
    *run = (Place){expanded, 0, expanded ? expanded->length : 0};
    return expanded != NULL;
}

static bool start_listing(Load *load, const char *label, Place program, Listing *listing) {
    *listing = (Listing){NULL,    arena_format(load->arena, "%s", label), place_as_written(program),
                         program, .scope = load->graph->shared_names,     .origin = load->graph->origin};
    listing->id = id_of(load->journal, listing->written, load->arena);
    const char *edit = map_get(load->journal->edits, listing->id);
    return !edit || read_edit(load, label, edit, &listing->run);
}

Node journal_parse(Load *load, const Param *param, Place owner) {
    Place program = graph_program_place(load, param);
    if (!load->journal || program.file != param->value_place.file) {
        return graph_parse(load, program);
    }
    Listing listing;
    if (!start_listing(load, param->name, program, &listing) || !(listing.node = graph_parse(load, listing.run))) {
        return NO_NODE;
    }
    listing.owner = owner;
    ARRAY_PUSH(load->arena, &load->journal->listings, listing);
    return listing.node;
}

bool journal_define_words(Load *load, Place definitions) {
    if (!load->journal) {
        return graph_define_words(load, definitions);
    }
    Listing listing;
    if (!start_listing(load, "ShaderWords", definitions, &listing) || !graph_define_words(load, listing.run)) {
        return false;
    }
    listing.scope_after = load->graph->shared_names;
    ARRAY_PUSH(load->arena, &load->journal->listings, listing);
    return true;
}

void journal_note_texture(Load *load, Node node, Place owner) {
    if (load->journal && node != NO_NODE) {
        ARRAY_PUSH(load->arena, &load->journal->listings, (Listing){.owner = owner, .node = node});
    }
}

static void mark_tree(Graph *graph, Node node) {
    if (node != NO_NODE && !node_mark(graph, node)) {
        node_set_mark(graph, node, 1);
        for (int i = 0; i < MAX_OPERANDS; i++) {
            mark_tree(graph, node_record(graph, node)->key.operands[i]);
        }
    }
}

static void take(const Listing *listing, Listings *found, Map *taken, Map *words, Arena *arena) {
    if (!listing->id || map_get(taken, listing->id)) {
        return;
    }
    map_put(taken, arena, listing->id, taken);
    ARRAY_PUSH(arena, found, listing);
    ProgramReader reader = {.rest = listing->run};
    for (Place word; (word = reader_next_word(&reader)).length > 0;) {
        map_put(words, arena, arena_string(arena, place_text(word), word.length), words);
    }
}

static bool defines_any_of(const Listing *listing, const Map *words) {
    for (const Binding *binding = listing->scope_after; binding && binding != listing->scope;
         binding = binding->previous) {
        if (map_get(words, binding->name)) {
            return true;
        }
    }
    return false;
}

static bool is_named_texture(const Graph *graph, Node node) {
    for (int kind = 0; kind < 2; kind++) {
        for (size_t i = 0; i < graph->textures[kind].entries.count; i++) {
            if (*(const Node *)graph->textures[kind].entries.items[i].value == node) {
                return !graph_constant(graph, node, &(Vec3){0});
            }
        }
    }
    return false;
}

Listings journal_programs_of(const Load *load, const Place *owners, size_t count, Arena *arena) {
    const Listing *first = load->journal->listings.items;
    size_t total = load->journal->listings.count;
    Listings found = {0};
    Map taken = {0}, words = {0};
    graph_begin_walk(load->graph);
    for (const Place *owner = owners; owner < owners + count; owner++) {
        for (size_t i = 0; i < total; i++) {
            if (owner->file && first[i].owner.file == owner->file && first[i].owner.offset == owner->offset) {
                take(&first[i], &found, &taken, &words, arena);
                mark_tree(load->graph, first[i].node);
            }
        }
    }
    for (size_t i = 0; i < total; i++) {
        if (first[i].node && node_mark(load->graph, first[i].node) && is_named_texture(load->graph, first[i].node)) {
            take(&first[i], &found, &taken, &words, arena);
        }
    }
    for (size_t i = total; i-- > 0;) { // a definition can use only earlier ones
        if (defines_any_of(&first[i], &words)) {
            take(&first[i], &found, &taken, &words, arena);
        }
    }
    return found;
}

// Where a byte of the text as written lies once the values are in.
static size_t expanded_offset(const SourceFile *file, size_t offset) {
    const Splice *splice = file->splices;
    while (splice + 1 < file->splices + file->splice_count && splice[1].original_offset < offset) {
        splice++;
    }
    size_t end = splice->original_offset + splice->original_length;
    return splice->offset + splice->length + (MAX(offset, end) - end);
}

static bool is_among(const Listings *programs, const Listing *listing) {
    for (size_t i = 0; i < programs->count; i++) {
        if (programs->items[i] == listing) {
            return true;
        }
    }
    return false;
}

static bool replay(Load *load, const Listings *programs, const Listing *edited, Place text) {
    const Listing *end = load->journal->listings.items + load->journal->listings.count;
    bool ok = true;
    load->graph->shared_names = edited->scope;
    for (const Listing *listing = edited; ok && listing < (edited->node ? edited + 1 : end); listing++) {
        Place run = listing == edited ? text : listing->run;
        load->graph->origin = listing->origin;
        ok = !listing->node ? graph_define_words(load, run) : !is_among(programs, listing) || graph_parse(load, run);
    }
    return ok;
}

bool journal_watch(Load *load, const Listings *programs, const Listing *edited, const char *text, size_t cursor,
                   Watch *watch) {
    Graph *graph = load->graph;
    Defines defines = *load->defines;
    defines.diag = load->diag;
    defines.arena = load->arena;
    Load own = *load;
    own.defines = &defines;
    Place run;
    *watch = (Watch){.scope = edited->scope};
    if (!read_edit(&own, edited->label, text, &run)) {
        return false;
    }
    watch->cursor = (Place){run.file, expanded_offset(run.file, MIN(cursor, strlen(text)))};
    const Graph before = *graph;
    graph->watch = watch;
    bool ok = replay(&own, programs, edited, run);
    graph->watch = NULL;
    graph->shared_names = before.shared_names;
    graph->definitions.count = before.definitions.count;
    graph->origin = before.origin;
    return ok;
}
