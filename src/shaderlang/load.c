#include "shaderlang/graph.h"

Load *load_create(Arena *arena, Diag *diag) {
    Load *load = ARENA_NEW(arena, Load);
    *load = (Load){arena, diag, finder_create(arena, diag), graph_create(arena)};
    return load;
}
