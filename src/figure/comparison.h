// figure/comparison.h: several pictures side by side, as a sheet, a paper's figure or a web page.
//
// Results live in `arena`. On failure, these report and return false. Names stay text, whatever they hold.
#pragma once

#include "image/image.h"

typedef struct Exhibit {
    const char *name;
    Image image;         // linear RGB, as it should be shown
    const char *caption; // or NULL
    Image map;           // of its difference from a reference; or none
    bool ends_row;
} Exhibit;

// As fractions of a picture, from its top left.
typedef struct Inset {
    float x0, y0, x1, y1;
} Inset;

typedef struct Comparison {
    const char *title;
    ARRAY(Exhibit) exhibits; // at least one
    ARRAY(Inset) insets;
    int columns;    // 0 to follow the exhibits' rows, or to choose if they form only one
    int tile_width; // 0 for the first picture's
    bool is_light;  // its ground
} Comparison;

MUST_USE bool comparison_sheet(const Comparison *comparison, Arena *arena, Diag *diag, Image *sheet);
MUST_USE bool comparison_document(const Comparison *comparison, bool is_pdf, Arena *arena, Diag *diag,
                                  Bytes *pdf_or_svg);

// One HTML file that needs no other.
MUST_USE bool comparison_page(const Comparison *comparison, Arena *arena, Diag *diag, Bytes *page);

// As 0xRRGGBB.
static inline uint32_t inset_color(size_t index) {
    static const uint32_t colors[] = {0xff8c1a, 0x1ac8ff, 0x6fdc3c, 0xff4fb0};
    return colors[index % COUNT_OF(colors)];
}
