#include "shaderlang/graph.h"

Load *load_create(Arena *arena, Diag *diag) {
    Load *load = ARENA_NEW(arena, Load);
    *load = (Load){arena, diag, finder_create(arena, diag), graph_create(arena)};
    load->defines = arena_copy(arena, &(Defines){arena, diag}, sizeof(Defines));
    return load;
}

bool load_stand_in(const Load *load, Place place, const char *what, const char *instead) {
    if (!load->allows_stand_ins) {
        return diag_error(load->diag, place, "Shoal cannot draw %s; with --stand-ins, %s", what, instead);
    }
    diag_warning(load->diag, place, "Shoal cannot draw %s, so %s", what, instead);
    return true;
}
