// npr/comparison.h: several pictures of one size side by side, as a sheet or a web page.
//
// Results live in `arena`. On failure, these report and return false.
#pragma once

#include "image/image.h"

typedef struct Exhibit {
    const char *name;
    Image image; // linear RGB
} Exhibit;

typedef struct Comparison {
    const char *title;
    ARRAY(Exhibit) exhibits; // at least one
} Comparison;

// 0 leaves either to be chosen.
typedef struct SheetLayout {
    int columns, tile_width;
} SheetLayout;

MUST_USE bool comparison_sheet(const Comparison *comparison, SheetLayout layout, Arena *arena, Diag *diag,
                               Image *sheet);

// One HTML file that needs no other. The title and names stay text, whatever they hold.
MUST_USE bool comparison_page(const Comparison *comparison, Arena *arena, Diag *diag, Bytes *page);
